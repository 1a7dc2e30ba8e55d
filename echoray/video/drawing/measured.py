"""Which frames of a clip may carry a contour. The model would outline a ventricle in any picture."""

from collections.abc import Callable

import numpy as np

from echoray.video.clip import Clip
from echoray.video.measures.continuity import longest_stretch
from echoray.video.records import EfRecord

Trace = Callable[[np.ndarray], np.ndarray]


def measured_frames(clip: Clip, record: EfRecord) -> np.ndarray:
    """For each frame, whether it lies in the stretch that the row was measured on."""
    measured = np.isin(np.arange(len(clip.frames)), longest_stretch(clip).numbers)
    # Earlier releases measured the whole clip.
    scored = [frame for frame in (record.ed_frame, record.es_frame) if frame is not None]
    return measured if np.isin(scored, np.flatnonzero(measured)).all() else np.ones_like(measured)


def trace_measured(trace: Trace, frames: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """A contour for each frame, which is NaN where it is not `measured`."""
    seen = trace(frames[measured])
    contours = np.full((len(frames), *seen.shape[1:]), np.nan)
    contours[measured] = seen
    return contours
