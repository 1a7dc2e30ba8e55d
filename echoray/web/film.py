"""A clip as a browser can play it: JPEG frames of the sector alone, with the contours in their pixels."""

import base64
from typing import Any

import numpy as np
import simplejpeg

from echoray.video.clip import Clip
from echoray.video.contour import geometry, segments
from echoray.video.drawing.measured import Trace, measured_frames, trace_measured
from echoray.video.drawing.privacy import Screen
from echoray.video.records import EfRecord

_MOST_FRAMES = 200  # around the measured beat
# Mean distance from the scored contours, as a share of the ventricle's length, up to which a tracing is shown.
_SAME_TRACING = 0.04


def film(clip: Clip, record: EfRecord, trace: Trace | None = None) -> dict[str, Any]:
    """JSON for the player. `trace` is `EfModel.trace`, which adds a contour to each measured frame."""
    shown = _shown(clip, record)
    screen = Screen(clip)
    return {
        "first": shown.start,
        "fps": clip.fps,
        "width": clip.frames.shape[2],
        "height": clip.frames.shape[1],
        "frames": [_jpeg(screen[index]) for index in shown],
        "scored": {frame: contour.round(1).tolist() for frame, contour in _scored(clip, record).items()},
        "unmeasured": np.flatnonzero(~measured_frames(clip, record)).tolist() if record.ed_contour else [],
        "atrium": record.la_contour and clip.from_file(np.array(record.la_contour)).round(1).tolist(),
        "walls": _marked_walls(record),
        "contours": moving_contours(clip, record, trace) if trace else None,
    }


def picture(clip: Clip) -> str:
    """The middle frame."""
    return _jpeg(Screen(clip)[len(clip.frames) // 2])


def moving_contours(clip: Clip, record: EfRecord, trace: Trace) -> list[Any] | None:
    """A contour or None for each frame of the film, unless this tracing is not the one that was scored.

    A row keeps only two contours, so the others are traced anew, perhaps by other weights.
    """
    scored, shown = _scored(clip, record), _shown(clip, record)
    if not scored:
        return None
    part = slice(shown.start, shown.stop)
    measured = measured_frames(clip, record)[part]
    contours = trace_measured(trace, clip.frames[part], measured)
    for frame, contour in scored.items():
        apart = np.linalg.norm(contours[frame - shown.start] - contour, axis=1).mean()
        if not apart <= _SAME_TRACING * geometry.length(contour):
            return None
        contours[frame - shown.start] = contour
    return [each.tolist() if kept else None for each, kept in zip(contours.round(1), measured, strict=True)]


def _marked_walls(record: EfRecord) -> list[dict[str, Any]]:
    """The wall segments that do not move normally, each with its slice of the contour."""
    labels = {attribute.name: attribute.label for attribute in record.attributes}
    return [
        {
            "label": label,
            "colour": segments.COLOURS[label],
            "start": segments.segment_points(index).start,
            "stop": segments.segment_points(index).stop,
        }
        for index, name in enumerate(segments.segments_in(labels))
        if (label := labels.get(name, segments.NORMAL)) != segments.NORMAL
    ]


def _scored(clip: Clip, record: EfRecord) -> dict[int, np.ndarray]:
    phases = (record.ed_frame, record.ed_contour), (record.es_frame, record.es_contour)
    return {
        frame: clip.from_file(np.array(contour))
        for frame, contour in phases
        if frame is not None and contour and frame < len(clip.frames)
    }


def _shown(clip: Clip, record: EfRecord) -> range:
    measured = list(_scored(clip, record)) or [0]
    low, high = min(measured), max(measured)
    length = max(_MOST_FRAMES, high - low + 1)
    first = max(0, min((low + high + 1 - length) // 2, len(clip.frames) - length))
    return range(first, min(first + length, len(clip.frames)))


def _jpeg(frame: np.ndarray) -> str:
    data = simplejpeg.encode_jpeg(frame[..., None], quality=88, colorspace="GRAY", colorsubsampling="Gray")
    return base64.b64encode(data).decode()
