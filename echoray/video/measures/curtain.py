"""Whether a lung or a rib's shadow sweeps over a wall during a beat, as it may with a breath.

The contour model takes its edge for the wall, and a failing heart for a strong one. But a wall that moves keeps the
pattern around it, and a curtain wipes that out.
"""

import numpy as np

from echoray.video.contour.window import aligned, cut
from echoray.video.decoding.sector import sector_mask

_SIDE, _BROADER = 24, 1.25  # pixels, at which speckle averages out; times an aligned window's breadth
_FLANKS = np.s_[:, : _SIDE // 3], np.s_[:, -_SIDE // 3 :]
_FEWEST_PIXELS = 30
_LEAST_KEPT = 0.38  # of a flank's contrast; 3 of 900 real pairs of frames keep less


def is_curtained(frames: np.ndarray, ed_contour: np.ndarray, sector: np.ndarray) -> bool:
    """Of the end-diastolic and the end-systolic frame, uint8 [2, H, W]."""
    matrix = aligned(ed_contour) * [_BROADER, 1, 1]
    inside = cut(sector_mask(sector, frames.shape[1:]) * np.uint8(255), matrix, _SIDE) == 255
    pictures = np.stack([cut(frame, matrix, _SIDE) for frame in frames], axis=-1).astype(float)
    contrasts = [
        _contrasts(pictures[flank], inside[flank])
        for flank in _FLANKS
        if inside[flank].sum() >= _FEWEST_PIXELS
    ]
    return any(pair.min() < _LEAST_KEPT * pair.max() for pair in contrasts)


def _contrasts(pictures: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Of each of [H, W, 2], without an even slope, since a lung fades with depth too."""
    plane, greys = np.column_stack([np.argwhere(inside), np.ones(inside.sum())]), pictures[inside]
    return (greys - plane @ np.linalg.lstsq(plane, greys, rcond=None)[0]).std(axis=0)
