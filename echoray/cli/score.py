"""`echoray ef`, `map`, `summarize`, `run` and `apply`."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from echoray.cli.options import add_command, add_key_option, add_report_options, settings_from
from echoray.cli.status import describe, duration
from echoray.errors import JobError
from echoray.results.garbage import loading

if TYPE_CHECKING:
    from echoray.pipelines.jobs import Job
    from echoray.pipelines.runner import Outcome
    from echoray.pipelines.sampling import Projection

_REPORTS = "a CSV, TSV, XLSX, JSON, JSON Lines or Parquet file, or a folder of .txt"
_PERMITS = {
    "prune": "drop the rows of inputs that have vanished",
    "force": "let --prune drop more than a tenth of a table",
    "replace": "let these inputs replace rows that came from another source",
    "rescore": "score a table again if it was made with other weights or settings; verdicts are kept",
    "retry_failed": "redo failed rows, as after raising a limit",
}
_PRUNED_LISTED = 20


def register(commands: Any) -> None:
    run = _add(
        commands, "run", "score an archive's videos and reports", "ARCHIVE", "a folder or URI", _archive
    )
    run.add_argument("--videos", metavar="PATH", help="default: all of ARCHIVE but its reports")
    run.add_argument("--reports", metavar="PATH", help="default: ARCHIVE/reports/ or ARCHIVE/reports.*")
    run.add_argument(
        "--only", metavar="STAGES", default="ef,findings,impressions", help="default: ef,findings,impressions"
    )
    _add(commands, "ef", "videos to ejection fractions", "VIDEOS", "a folder, file or URI", _videos)
    _add(commands, "apply", "run your own video model", "VIDEOS", "a folder, file or URI", _own_model)
    mapping = _add(commands, "map", "reports to findings and measurements", "REPORTS", _REPORTS, _findings)
    summary = _add(commands, "summarize", "reports to checked impressions", "REPORTS", _REPORTS, _impressions)
    for parser in (run, mapping, summary):
        add_report_options(parser)


def _archive(job: "Job", args: argparse.Namespace) -> None:
    job.add_archive(args.source, args.videos, args.reports, args.only.lower().replace(",", " ").split())


def _videos(job: "Job", args: argparse.Namespace) -> None:
    job.add_videos(args.source)


def _own_model(job: "Job", args: argparse.Namespace) -> None:
    job.add_model(args.model, args.source)


def _findings(job: "Job", args: argparse.Namespace) -> None:
    job.add_reports(args.source, ["findings"])


def _impressions(job: "Job", args: argparse.Namespace) -> None:
    job.add_reports(args.source, ["impressions"])


def _add(
    commands: Any, name: str, summary: str, source: str, source_help: str, add_inputs: Callable[..., None]
) -> argparse.ArgumentParser:
    parser = add_command(commands, name, summary, _score)
    parser.set_defaults(add_inputs=add_inputs)
    if add_inputs is _own_model:
        parser.add_argument("model", metavar="MODULE:CLASS", help="looked for in the working folder too")
    parser.add_argument("source", metavar=source, help=source_help)
    parser.add_argument(
        "out", metavar="OUT", help="the folder or URI for result tables; a rerun continues there"
    )
    for permit, meaning in _PERMITS.items():
        parser.add_argument(f"--{permit.replace('_', '-')}", action="store_true", help=meaning)
    add_key_option(parser)
    parser.add_argument(
        "--sample",
        type=int,
        metavar="N",
        help="score N inputs drawn at random, and project the whole job's time and yield",
    )
    parser.add_argument(
        "--max-failed",
        type=_ceiling,
        metavar="N",
        help="exit with status 1 if a table has more failed rows than this number, or this share (5%%)",
    )
    return parser


def _ceiling(text: str) -> Callable[[int], float]:
    """The most failed rows allowed, given a table's size."""
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = -1
    if not number >= 0:
        raise argparse.ArgumentTypeError(f"{text} is neither a number of rows nor a share such as 5%")
    if text.endswith("%"):
        return lambda rows: rows * number / 100
    return lambda rows: rows * number if number < 1 else number


def _score(args: argparse.Namespace) -> None:
    with loading():
        from echoray.pipelines.jobs import Job
        from echoray.results.records import MODEL_ERROR

    job = Job(args.out, settings_from(args))
    args.add_inputs(job, args)
    outcomes = job.run(args.address, sample=args.sample, **{name: getattr(args, name) for name in _PERMITS})
    report(job, outcomes, args.json)

    scored = {table: outcome.counts.by_status for table, outcome in outcomes.items() if table != "studies"}
    if {status for counts in scored.values() for status, count in counts.items() if count} == {"failed"}:
        raise JobError("every input failed; the `detail` column says why")
    for table, counts in scored.items():
        if not counts["ok"] and MODEL_ERROR in outcomes[table].counts.reasons("failed"):
            raise JobError(
                f"{table} has no result, and its model raised errors; the `detail` column says why"
            )
        if args.max_failed and counts["failed"] > args.max_failed(sum(counts.values())):
            raise JobError(f"{counts['failed']:,} rows of {table} failed, which is over --max-failed")


def report(job: "Job", outcomes: dict[str, "Outcome"], as_json: bool) -> None:
    """The closing summary."""
    stream = sys.stderr if as_json else sys.stdout
    for table, outcome in outcomes.items():
        notes = [f"{outcome.resumed:,} from an earlier run"] if outcome.resumed else []
        notes += [f"{outcome.seconds:.1f} s"] if outcome.seconds else []
        print(describe(table, outcome.counts, notes), file=stream)
        if outcome.vanished:
            print(f"{'':<14} rows whose input is gone: {outcome.vanished:,}; --prune drops them", file=stream)
        if pruned := outcome.pruned:
            more = f", and {len(pruned) - _PRUNED_LISTED:,} more" if len(pruned) > _PRUNED_LISTED else ""
            names = "".join(filter(str.isprintable, ", ".join(pruned[:_PRUNED_LISTED])))
            print(f"{'':<14} rows dropped by --prune: {len(pruned):,}: {names}{more}", file=stream)
        if outcome.projection:
            print(*(f"{'':<14} {line}" for line in _forecast(outcome.projection)), sep="\n", file=stream)
    for note in job.notes:
        print(note, file=stream)
    if as_json:
        print(json.dumps({table: _summary(outcome) for table, outcome in outcomes.items()}))


def _summary(outcome: "Outcome") -> dict[str, Any]:
    summary: dict[str, Any] = outcome.counts.by_status | {"resumed": outcome.resumed}
    if whole := outcome.projection:
        summary["projection"] = {
            "sampled": whole.sampled,
            "inputs": whole.inputs,
            "remaining": whole.remaining,
            **{status: count._asdict() for status, count in whole.statuses.items()},
            "seconds": whole.seconds and whole.seconds._asdict(),
        }
    return summary


def _forecast(whole: "Projection") -> list[str]:
    counts = ", ".join(
        f"{count.estimate:,} {status} ({count.low:,} to {count.high:,})"
        for status, count in whole.statuses.items()
    )
    enough = whole.sampled < whole.size_for_timing < whole.inputs
    advice = f"; --sample {whole.size_for_timing} on a new OUT times it properly" if enough else ""
    if whole.seconds is None:
        time = f"too few were scored to tell the time{advice}"
    elif whole.seconds.low:
        low, estimate, high = map(duration, whole.seconds)
        time = f"about {estimate} ({low} to {high}) on these workers, after start-up"
    else:
        time = f"up to {duration(whole.seconds.high)} on these workers, after start-up{advice}"
    return [
        f"all {whole.inputs:,}, from a sample of {whole.sampled:,}, with 95% intervals: {counts}",
        f"the {whole.remaining:,} still to do: {time}",
    ]
