"""Finding the ultrasound sector among a scanner's text, scales and traces."""

import itertools

import cv2
import numpy as np

from echoray.video.contour.window import shrunk
from echoray.video.decoding.lazy import PREVIEW_FRAMES, lit_spread

_ANALYSIS_SIDE = 112
_SMALLEST_SHARE = 0.015
# Shares of the strongest change. Tissue near the probe, and with it the apex, moves only faintly.
_FAINT_MOVEMENT, _CLEAR_MOVEMENT = 0.025, 0.08
_TEXT_HEIGHT, _NEAR = 9, 7  # pixels of the small frames
_STRETCHED = 1.1  # times the area
_WIDEST_SECTOR = 1.9  # times its depth; a 120-degree sector has 1.73
_TIP_BANDS = (0.1, 0.38, 0.62, 0.9)  # of the width; side by side, the tips lie in the second and the fourth
_NOTCH = 0.15  # of the depth
_WIDEST_TIPS = 0.5  # of the width


Box = tuple[int, int, int, int]


class _Movement:
    """Masks of where small frames change: `clear`, and `any`, which has faint tissue too."""

    def __init__(self, sample: np.ndarray) -> None:
        darkest = sample.min(axis=0)
        change = sample.max(axis=0) - darkest
        noise, strongest = _percentiles(change, 10, 99)
        self.clear = change > max(2, _CLEAR_MOVEMENT * strongest)
        # In a noisy recording the margins flicker too, and they hold names.
        faint = change > max(2, 3 * noise, _FAINT_MOVEMENT * strongest)
        # Compression rings around the sector, but that falls back to black, and tissue does not.
        self.any = self.clear | (faint & _above_background(darkest))


class SectorSearch:
    """Looks at a few small frames of one clip. `within` is the box in which its header places the tissue."""

    def __init__(self, frames: np.ndarray, within: Box | None = None) -> None:
        self._shape, self._within = frames.shape, within
        self._sample = shrunk(frames[lit_spread(frames, PREVIEW_FRAMES)], _ANALYSIS_SIDE)
        self._lit = _above_background(self._sample.max(axis=0))
        self._movement = _Movement(self._sample)

    def moving(self) -> np.ndarray | None:
        """The outline [N, 2] around the largest area that moves, or None. Text stays put; speckle does not."""
        whole, tissue = self._outline(self._movement.any), self._tissue()
        hull = _hull(tissue)
        if whole is None or hull is None:
            return whole
        # A scrolling ECG or a shaking banner moves too, and stretches the outline where it touches the sector.
        near = cv2.dilate(_with_mirror_image(hull, tissue.shape), np.ones((_NEAR, _NEAR), np.uint8))
        trimmed = self._outline(self._movement.any & (near > 0))
        return trimmed if trimmed is not None and _area(whole) > _STRETCHED * _area(trimmed) else whole

    def tissue(self) -> np.ndarray:
        """A mask, of a frame's size, of the large pieces that move and are neither lines nor text."""
        area = np.zeros(self._lit.shape, np.uint8)
        cv2.drawContours(area, _large_pieces(self._tissue()), -1, 255, cv2.FILLED)
        return cv2.resize(area, self._shape[:0:-1]) > 0

    def lit(self) -> np.ndarray | None:
        """The outline around the largest area that is brighter than the background, or None."""
        return self._outline(self._lit)

    def is_split(self, sector: np.ndarray) -> bool:
        """Whether the moving area is several pictures, as in a stress study's side-by-side or quad screen."""
        width, height = np.ptp(sector, axis=0)
        if width > _WIDEST_SECTOR * height or _has_two_tips(self._lit):
            return True
        boxes = [cv2.boundingRect(piece) for piece in _large_pieces(self._movement.clear)]
        sizes = [np.array(box[2:]) for box in boxes if min(box[2:]) > 0.15 * _ANALYSIS_SIDE]
        return any(np.allclose(*pair, rtol=0.15) for pair in itertools.combinations(sizes, 2))

    def _outline(self, marked: np.ndarray) -> np.ndarray | None:
        scale = np.array(self._shape[:0:-1]) / marked.shape[::-1]
        if self._within:
            left, top, right, bottom = np.rint(np.array(self._within) / np.tile(scale, 2)).astype(int)
            marked = marked.copy()
            marked[:top] = marked[bottom + 1 :] = marked[:, :left] = marked[:, right + 1 :] = False
        return None if (hull := _hull(marked)) is None else (hull + 0.5) * scale - 0.5

    def _tissue(self) -> np.ndarray:
        """Tissue still moves once thin lines are removed, and is taller than a line of text."""
        stacked = cv2.morphologyEx(np.concatenate(self._sample), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        moving = _Movement(stacked.reshape(self._sample.shape)).any.astype(np.uint8)
        tall = np.ones((_TEXT_HEIGHT, 1), np.uint8)
        return cv2.morphologyEx(moving, cv2.MORPH_OPEN, tall, borderType=cv2.BORDER_CONSTANT, borderValue=0)


def moving_sector(frames: np.ndarray) -> np.ndarray | None:
    return SectorSearch(frames).moving()


def lit_sector(frames: np.ndarray) -> np.ndarray | None:
    return SectorSearch(frames).lit()


def any_sector(frames: np.ndarray) -> np.ndarray:
    """The outline of what moves, or else of what is lit, or else of the whole frame."""
    search = SectorSearch(frames)
    for find in (search.moving, search.lit):
        if (outline := find()) is not None:
            return outline
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * frames.shape[:0:-1] - 0.5


def tip_is_down(area: np.ndarray) -> bool:
    """Whether a sector has its narrow end at the bottom. `area` marks it, and is cut to its box."""
    third = len(area) // 3
    return bool(area[:third].sum() > 1.1 * area[len(area) - third :].sum())


def sector_mask(outline: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.fillConvexPoly(np.zeros(shape, np.uint8), np.rint(outline).astype(np.int32), 1).astype(bool)


def _has_two_tips(lit: np.ndarray) -> bool:
    """Whether two sectors touch, as in a biplane view: their tips stand level, with a deep notch between."""
    pieces = _large_pieces(lit)
    if not pieces:
        return False
    left, top, width, height = cv2.boundingRect(np.concatenate(pieces))
    area = cv2.fillPoly(np.zeros((height, width), np.uint8), pieces, 1, offset=(-left, -top))
    if tip_is_down(area):
        area = area[::-1]
    starts = np.where(area.any(axis=0), area.argmax(axis=0) / height, 1)
    outer, first, middle, second, other = np.split(starts, (width * np.array(_TIP_BANDS)).astype(int))
    if not len(outer):
        return False
    tips = max(first.min(), second.min())
    pointed = np.mean(starts < tips + _NOTCH / 2) < _WIDEST_TIPS
    sloping = min(np.median(outer), middle.max(), np.median(other)) > tips + _NOTCH
    return bool(tips < 0.08 and pointed and sloping)


def _above_background(picture: np.ndarray) -> np.ndarray:
    return picture > _percentiles(picture, 5)[0] + 6


def _percentiles(picture: np.ndarray, *ranks: float) -> np.ndarray:
    """Of uint8, by counting, which needs no sorting."""
    return np.bincount(picture.ravel()).cumsum().searchsorted(np.array(ranks) / 100 * picture.size)


def _hull(marked: np.ndarray) -> np.ndarray | None:
    pieces = _large_pieces(marked)
    return cv2.convexHull(np.concatenate(pieces))[:, 0] if pieces else None


def _with_mirror_image(hull: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """A mask of the hull and its reflection about the tip: a sector is symmetric, though one side be dark."""
    mask = sector_mask(hull, shape)
    area = mask[mask.any(axis=1)]
    tip = (area[::-1] if tip_is_down(area) else area)[:_NEAR].nonzero()[1].mean()
    return (mask | sector_mask(hull * [-1, 1] + [2 * tip, 0], shape)).astype(np.uint8)


def _area(outline: np.ndarray) -> float:
    return cv2.contourArea(outline.astype(np.float32))


def _large_pieces(marked: np.ndarray) -> list[np.ndarray]:
    # Opening drops the thin ECG trace and digits; closing bridges dark blood.
    opened = cv2.morphologyEx(marked.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    closed = cv2.morphologyEx(opened, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    outlines, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(outline) for outline in outlines]
    if not areas or max(areas) < _SMALLEST_SHARE * marked.size:
        return []
    # A dark picture falls into several large pieces.
    return [outline for outline, area in zip(outlines, areas, strict=True) if area > 0.25 * max(areas)]
