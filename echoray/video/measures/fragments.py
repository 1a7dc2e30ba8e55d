"""Whether a clip's only beat is a whole one, told without a clock, since a frame rate may be missing or wrong.

The volume also falls and rises in a part of a beat: around end-systole, or between the two phases of filling.
But the valves and walls are then not where they began, so the picture does not come back.
"""

import numpy as np

from echoray.video.measures.beats import DEEPEST_PAUSE, GENTLE, OPENING, Stroke
from echoray.video.measures.continuity import THUMBNAIL, Stretch

_FEWEST_PICTURES, _LONGEST_FRAGMENT = 10, 100
# A cycle lasts this many of its strokes, or this share of the clip. It may leave out the stroke's flat ends.
_SHORTEST_CYCLE, _MOST_OF_THE_CLIP, _FLAT_END = 1.7, 0.7, 0.3
# How near the picture must come back, as a share of the farthest it goes: breathing keeps it from closing.
# Scanners take 25 pictures a second or more, so the fewer there are, the likelier is a fragment.
_PICTURES, _NEAR = (_FEWEST_PICTURES, 30), (0.52, 0.92)
_LEEWAY = 0.17  # less for a clip that opens in mid-systole; more if it shows a systole too deep for a pause
# Of the stroke. A short clip that ends this far below its end-systole has missed the true one. So may any that
# ends this near it at speed, unless its picture comes back closely, as when the next beat replays the first.
_EMPTIER, _REPLAYED = 0.15, 0.4


def may_be_fragment(stretch: Stretch, volumes: np.ndarray, stroke: Stroke) -> bool:
    """`volumes` has a value for each frame."""
    fresh = stretch.fresh
    if len(fresh) > _LONGEST_FRAGMENT:
        return False
    (full, emptied), ends = volumes[list(stroke)], volumes[[0, -1]]
    depth = full - emptied
    ends_emptier = emptied - ends.min() > _EMPTIER * depth
    if len(fresh) < _FEWEST_PICTURES or (len(fresh) < _PICTURES[1] and ends_emptier):
        return True
    # The wall rests at a true extreme. Scanners cut at the R wave, and never at end-systole.
    reach, last = OPENING * abs(stroke.es - stroke.ed), len(volumes) - 1
    inward = np.interp([reach, last - reach], np.arange(len(volumes)), volumes) - ends
    if stroke.es < reach and inward[0] > GENTLE * depth:
        return True
    if ends[1] < emptied + _EMPTIER * depth and inward[1] > GENTLE * depth:
        return _gap(stretch, fresh, stroke) > _REPLAYED
    near = float(np.interp(len(fresh), _PICTURES, _NEAR))
    if -inward[0] > GENTLE * depth:
        return _gap(stretch, fresh, stroke) > near - _LEEWAY
    whole_systole = reach <= stroke.ed < stroke.es and depth > DEEPEST_PAUSE * full
    return not stretch.is_loop and _gap(stretch, fresh, stroke) > near + _LEEWAY * whole_systole


def _gap(stretch: Stretch, fresh: np.ndarray, stroke: Stroke) -> float:
    """The least difference between two pictures that lie a cycle apart, over the greatest in between."""
    pictures = stretch.thumbnails[fresh] - stretch.thumbnails[0]
    # What a shift of the whole picture explains does not count: the probe or the breath moved it.
    usual = stretch.thumbnails.mean(axis=0).reshape(THUMBNAIL, THUMBNAIL)
    shifts, _ = np.linalg.qr(np.reshape(np.gradient(usual), (2, -1)).T)
    pictures -= pictures @ shifts @ shifts.T
    products = pictures @ pictures.T
    apart = np.sqrt(np.maximum(np.add.outer(products.diagonal(), products.diagonal()) - 2 * products, 0))
    start, end = sorted(stroke)
    first, last, span = fresh[:, None], fresh, end - start
    around = (first <= start + _FLAT_END * span) & (last >= end - _FLAT_END * span)
    cycles = around & (last - first >= min(_SHORTEST_CYCLE * span, _MOST_OF_THE_CLIP * fresh[-1]))
    widest = np.maximum.accumulate(np.maximum.accumulate(np.triu(apart), axis=1)[::-1])[::-1]
    return float((apart[cycles] / widest[cycles]).min(initial=1))
