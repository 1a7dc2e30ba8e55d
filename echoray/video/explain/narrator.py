"""Attributes and explanations for the video model. By default it loads neither torch nor transformers."""

from collections.abc import Sequence

import numpy as np

from echoray.config import ASSETS, ONE_CORE, Hardware, digest
from echoray.video.contour.tracing import Steps, Tracer
from echoray.video.explain import rules, wording
from echoray.video.explain.altered import retraced
from echoray.video.explain.attributes import measure_beat
from echoray.video.explain.facts import Facts
from echoray.video.explain.labels import label, needs_confirming
from echoray.video.explain.settings import NarrationSettings
from echoray.video.explain.thresholds import Thresholds
from echoray.video.records import Attribute, EfRecord

# Raise this when the same contours and settings would give other attributes or words.
VERSION = 2
_MOST_BEATS = 5


def fingerprint(settings: NarrationSettings, model: str | None, device: str = "cpu") -> str:
    """Checks the settings, and downloads a named model that is missing."""
    parts = [
        Thresholds.load(model).model_dump(),
        (ASSETS / "narration/phrases.yaml").read_bytes(),
        rules.FILE.read_bytes(),
    ]
    if settings.uses_llm:
        from echoray.video.explain import writer

        parts.append(writer.fingerprint(settings, device))
    return digest(VERSION, *parts)


class Narrator:
    """`model` is the contour model's folder, which holds its thresholds."""

    def __init__(self, settings: NarrationSettings, model: str | None, hardware: Hardware = ONE_CORE) -> None:
        self._thresholds = Thresholds.load(model)
        self._writer = None
        if settings.uses_llm:
            from echoray.video.explain.writer import Writer

            self._writer = Writer(settings, hardware)

    def attributes(
        self, frames: np.ndarray, contours: np.ndarray, sector: np.ndarray, view: str = "a4c"
    ) -> list[Attribute]:
        """Of end-diastole and end-systole: uint8 [2, H, W], their contours [2, 41, 2] and the sector [N, 2]."""
        return label(self._thresholds, [measure_beat(frames, contours, sector, view)])

    def confirmed_attributes(
        self, tracer: Tracer, strokes: Sequence[Sequence[int]], sector: np.ndarray, view: str
    ) -> Steps[list[Attribute]]:
        """With only the findings that hold over these (ED, ES) frames, and when the first are altered a little."""
        pairs = [list(stroke) for stroke in dict.fromkeys(map(tuple, strokes))][:_MOST_BEATS]
        beats = [measure_beat(tracer.frames[pair], tracer.contours[pair], sector, view) for pair in pairs]
        attributes = label(self._thresholds, beats)
        if not needs_confirming(attributes):
            return attributes
        frames = tracer.frames[pairs[0]]
        others = yield from retraced(frames, tracer.window)
        return label(self._thresholds, beats, [measure_beat(frames, each, sector, view) for each in others])

    def explain(self, records: Sequence[EfRecord]) -> list[str]:
        """For `ok` records with attributes. A model's wording is used only if it passes the check.

        It states findings flatly, so it is not asked where the interval calls for doubt.
        """
        cases = [Facts.of(record) for record in records]
        sure = [index for index, record in enumerate(records) if not wording.is_in_doubt(record)]
        written = (
            dict(zip(sure, self._writer([cases[at] for at in sure]), strict=True)) if self._writer else {}
        )
        return list(map(wording.explanation, records, cases, map(written.get, range(len(cases)))))
