"""What `echoray calibrate` leaves in MODEL_DIR: the calibration, its report and the weights that it is for."""

from echoray.errors import UsageError
from echoray.storage import Location
from echoray.studies.fitting import Agreement, HeldOutReport
from echoray.video.explain import thresholds
from echoray.video.measures.calibration import FILE, Calibration
from echoray.video.model import weights_digest
from echoray.video.model_folder import SECOND, ContourModel
from echoray.video.settings import VideoSettings

REPORT = "calibration-report"


def write_folder(
    folder: Location, calibration: Calibration, report: HeldOutReport, settings: VideoSettings
) -> bool:
    """Whether the folder can serve as `ef.model`, which takes the weights that `settings` name to be the right ones."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, and MODEL_DIR must be a folder")
    has_weights = ContourModel.layout().is_in(folder)
    if has_weights:
        own = settings.model_copy(update={"ef": settings.ef.model_copy(update={"model": folder})})
        if weights_digest(own) != calibration.weights:
            raise UsageError(
                f"{folder} holds other weights than those that scored OUT; choose another MODEL_DIR"
            )
    _refuse_other_files(folder, has_weights)
    calibration.save(folder)
    (folder / f"{REPORT}.json").write_bytes(report.model_dump_json(indent=2).encode() + b"\n")
    (folder / f"{REPORT}.md").write_bytes(describe(calibration, report).encode() + b"\n")
    if not has_weights and weights_digest(settings) == calibration.weights:
        ContourModel.load(settings.ef.model).save(folder, {})
        _copy_thresholds(settings.ef.model, folder)
        return True
    return has_weights


def _copy_thresholds(model: str | None, folder: Location) -> None:
    """A site's refitted ones belong to its contour model. Without them, the shipped ones would label its hearts."""
    if model and (refitted := Location.parse(model) / thresholds.FILE).exists():
        refitted.copy_to(folder / thresholds.FILE)


def _refuse_other_files(folder: Location, has_weights: bool) -> None:
    """Only an earlier calibration is replaced."""
    names = [] if has_weights else [*ContourModel.layout().weights, SECOND, thresholds.FILE]
    try:
        Calibration.load(folder)
    except UsageError:
        names += [FILE, f"{REPORT}.json", f"{REPORT}.md"]
    for name in names:
        if (folder / name).exists():
            raise UsageError(
                f"{folder / name} would be overwritten; move it away, or choose another MODEL_DIR"
            )


def describe(calibration: Calibration, report: HeldOutReport) -> str:
    """Markdown that also reads well in a terminal."""
    sound = report.held_out - report.gross_errors
    rows = [("before", sound, report.before), ("after", sound, report.after)]
    if report.gross_errors:
        rows += [
            ("before, with gross errors", report.held_out, report.before_with_errors),
            ("after, with gross errors", report.held_out, report.after_with_errors),
        ]
    table = [
        ("Held out", "Studies", "Bias (95% CI)", "Mean difference", "Reports in interval", "Interval width"),
        ("---",) * 6,
        *((name, f"{studies:,}", *_cells(agreement)) for name, studies, agreement in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join(
        [
            f"Calibrated EF = {calibration.slope:.3f} x image EF {calibration.offset:+.1f}, with a 90% interval of "
            f"about {calibration.half_width:.1f} points each way; fitted on {report.fitted:,} studies.",
            "",
            *(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table),
            "",
            "Bias is image minus report, in points; the mean difference is absolute. "
            "A gross error is a report too far from the fit to be believed.",
        ]
    )


def _cells(agreement: Agreement) -> tuple[str, ...]:
    bias, margin = agreement.bias, agreement.bias_margin
    return (
        f"{bias:+.1f} ({bias - margin:+.1f} to {bias + margin:+.1f})",
        f"{agreement.mean_absolute_difference:.1f}",
        "-" if agreement.coverage is None else f"{agreement.coverage:.0%}",
        "-" if agreement.interval_width is None else f"{agreement.interval_width:.1f}",
    )
