"""The contour model against labelled end-diastolic and end-systolic frames, and its intervals' calibration."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from echoray.config import Hardware
from echoray.video.contour import geometry
from echoray.video.engines import Engine
from echoray.video.measures.interval import (
    Factors,
    biplane_difficulty,
    conformal_factor,
    difficulty,
    strain_difficulty,
)
from echoray.video.measures.stills import Stills, measure_stills, record_of_contours
from echoray.video.measures.study import StudyResult, measure_study
from echoray.video.model_folder import ContourModel
from echoray.video.records import EfRecord
from echoray.video.settings import EfSettings
from echoray.video.training.heartbeat import Heartbeat
from echoray.video.training.masks import ATRIUM
from echoray.video.views.naming import View

# Of the frames, their view and their spacing.
Measure = Callable[[np.ndarray, str, float | None], Stills]


class Compared(NamedTuple):
    """One view of a patient, as the model and as the labels have it."""

    beat: Heartbeat
    traced: Stills
    reference: EfRecord

    @property
    def masks(self) -> Sequence[np.ndarray] | np.ndarray:
        beat = self.beat
        return [self._filled(contour) for contour in beat.contours] if beat.masks is None else beat.masks

    @property
    def dice(self) -> list[float]:
        """At ED and ES."""
        pairs = zip(self.traced.contours, self.masks, strict=True)
        return [geometry.dice(self._filled(contour), mask) for contour, mask in pairs]

    @property
    def atrium_dice(self) -> float | None:
        """At ES, also where the atrium's volume is withheld."""
        if self.traced.atrium is None or self.beat.tissues is None:
            return None
        return geometry.dice(self._filled(self.traced.atrium), self.beat.tissues[1] == ATRIUM)

    def _filled(self, contour: np.ndarray) -> np.ndarray:
        return geometry.fill(contour, self.beat.frames.shape[1:])


class Study(NamedTuple):
    """A patient who has both views."""

    views: tuple[Compared, Compared]
    traced: StudyResult
    reference: StudyResult


class Residuals(NamedTuple):
    """What an interval is calibrated on."""

    patients: np.ndarray
    errors: np.ndarray
    difficulties: np.ndarray


class ContourScores(NamedTuple):
    """Means over the four-chamber views. EF errors are in points, against the EF of the labelled contours."""

    patients: int
    dice_ed: float | None = None
    dice_es: float | None = None
    ef_error: float | None = None
    ef_bias: float | None = None
    interval_factor: float | None = None  # this and the next two are from both views
    biplane_factor: float | None = None
    strain_factor: float | None = None

    @property
    def overlap(self) -> float:
        return (self.dice_ed or 0) + (self.dice_es or 0)

    @property
    def factors(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name.endswith("_factor")}


def compare(measure: Measure, heartbeats: Iterable[Heartbeat]) -> list[Compared]:
    compared = []
    for beat in (beat for beat in heartbeats if beat.extremes):
        traced = measure(beat.frames, beat.view.value, beat.mm_per_pixel)
        # Labels outline even an atrium that the sector cuts off, so the volumes compared are of the same views.
        whole = traced.record.plane is not None and traced.record.plane.atrium is not None
        atrium = beat.atria[1] if whole and beat.atria is not None else None
        reference = record_of_contours(beat.contours, beat.view.value, atrium, beat.mm_per_pixel)
        compared.append(Compared(beat, traced, reference))
    return compared


def compare_model(
    model: ContourModel, heartbeats: Iterable[Heartbeat], settings: EfSettings
) -> list[Compared]:
    engine, factors = Engine(model, settings.precision, Hardware()), Factors.of(model)
    return compare(lambda frames, view, mm: measure_stills(engine, frames, view, factors, mm), heartbeats)


def studies(compared: Sequence[Compared]) -> list[Study]:
    four, two = (
        {each.beat.name: each for each in compared if each.beat.view is view} for view in (View.A4C, View.A2C)
    )
    return [
        Study(views, _study(view.traced.record for view in views), _study(view.reference for view in views))
        for views in ((four[name], two[name]) for name in four if name in two)
    ]


def residuals(compared: Sequence[Compared]) -> dict[str, Residuals]:
    """By the name of the factor that they calibrate."""

    def of_ef(view: Compared) -> float:
        return difficulty(view.traced.record.ef or 0, *view.traced.doubts)

    paired = studies(compared)
    names = np.array([view.beat.name for view in compared])
    records = [(view.traced.record, view.reference) for view in compared]
    return {
        "interval_factor": Residuals(names, _errors(records, "ef"), np.array(list(map(of_ef, compared)))),
        "biplane_factor": Residuals(
            np.array([study.views[0].beat.name for study in paired]),
            _errors([(study.traced, study.reference) for study in paired], "ef"),
            np.array([biplane_difficulty(*map(of_ef, study.views)) for study in paired]),
        ),
        "strain_factor": Residuals(
            names,
            _errors(records, "gls"),
            np.array([strain_difficulty(*view.traced.doubts) for view in compared]),
        ),
    }


def score_contours(model: ContourModel, heartbeats: list[Heartbeat], settings: EfSettings) -> ContourScores:
    compared = compare_model(model, heartbeats, settings)
    four_chamber = [view for view in compared if view.beat.view is View.A4C]
    if not four_chamber:
        return ContourScores(patients=0)
    dice_ed, dice_es = np.mean([view.dice for view in four_chamber], axis=0).round(4).tolist()
    errors = _errors([(view.traced.record, view.reference) for view in four_chamber], "ef")
    factors = {
        name: conformal_factor(each.errors, each.difficulties) for name, each in residuals(compared).items()
    }
    return ContourScores(
        len(four_chamber),
        dice_ed,
        dice_es,
        ef_error=round(float(np.abs(errors).mean()), 2),
        ef_bias=round(float(errors.mean()), 2),
        **{name: factor and round(factor, 3) for name, factor in factors.items()},
    )


def _study(records: Iterable[EfRecord]) -> StudyResult:
    return measure_study([record.model_dump() | {"id": record.view} for record in records])


def _errors(pairs: Sequence[tuple[object, object]], column: str) -> np.ndarray:
    return np.array([getattr(ours, column) - getattr(theirs, column) for ours, theirs in pairs], float)
