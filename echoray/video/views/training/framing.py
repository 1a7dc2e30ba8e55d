"""Showing a real picture as another sonographer, with another scanner, would have framed it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from echoray.video.contour.geometry import APEX, base
from echoray.video.contour.window import INPUT_SIZE
from echoray.video.decoding.sector import sector_mask
from echoray.video.training.artefacts import with_ecg
from echoray.video.training.looks import X, Y, burn_in_text, restyle, smooth_field
from echoray.video.views.training.stills import Still
from echoray.video.views.window import ASPECT, in_window

_SIDE, _REACH = 176, 1.4  # of a canvas: in pixels, and from its middle in half depths of the sector
_PROBE = np.array([0, -1])


class Shot(NamedTuple):
    picture: np.ndarray  # uint8 [96, 96], with tissue everywhere
    real: np.ndarray  # which of its pixels lay in the sector
    contour: np.ndarray | None  # in the window's coordinates


@dataclass(frozen=True)
class Canvas:
    """A still's frames, with the tissue mirrored past the sector's edge, which would give away its source.

    The probe is at (0, -1), and the sector ends at a height of 1.
    """

    frames: np.ndarray
    inside: np.ndarray
    contours: np.ndarray | None

    @classmethod
    def of(cls, still: Still) -> "Canvas":
        low, high = still.sector.min(axis=0), still.sector.max(axis=0)
        half = (high[1] - low[1] + 1) / 2
        to_frame = np.column_stack([np.eye(2) * half, (low + high) / 2])
        step = half * 2 * _REACH / _SIDE
        to_pixels = np.column_stack([np.eye(2) / step, _SIDE / 2 - 0.5 - to_frame[:, 2] / step])
        inside = sector_mask(still.sector @ to_pixels[:, :2] + to_pixels[:, 2], (_SIDE, _SIDE))
        rows, columns = _reflections(inside)
        frames = [
            cv2.warpAffine(cv2.GaussianBlur(frame, (0, 0), 0.3 * step), to_pixels, (_SIDE, _SIDE))[
                rows, columns
            ]
            for frame in still.frames
        ]
        contours = None if still.contours is None else in_window(still.contours, to_frame)
        return cls(np.stack(frames), inside.astype(np.uint8), contours)

    @cached_property
    def heart(self) -> np.ndarray:
        """Its middle."""
        if self.contours is None:
            return np.array([0, 0.05])
        return 0.75 * base(self.contours[0]) + 0.25 * self.contours[0, APEX]

    def as_meant(self, rng: np.random.Generator, shallowest: float = 0.93) -> np.ndarray:
        """A map from the window to the canvas that keeps the view. The base may lie this far down."""
        depth = np.exp(rng.uniform(-0.22, 0.15))
        if self.contours is not None and rng.random() < 0.7:
            depth = np.clip((base(self.contours[0])[1] + 1) / 2 / rng.uniform(0.52, shallowest), 0.5, 1.25)
        probe = _PROBE + rng.normal([0, -0.02], 0.05)
        matrix = moved(rng.normal(0, 0.09), depth * np.exp([rng.normal(0, 0.1), 0]), probe, _PROBE)
        turn = _turn(rng.normal(0, 0.11))
        return np.column_stack([turn @ matrix[:, :2], turn @ (matrix[:, 2] - self.heart) + self.heart])

    def onto(self, contour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Any one frame, with its ventricle laid on this contour. One that runs backwards mirrors it."""
        assert self.contours is not None
        frame = int(rng.integers(len(self.frames)))
        matrix, *_ = np.linalg.lstsq(np.column_stack([contour, np.ones(len(contour))]), self.contours[frame])
        return self._through(matrix.T, frame, rng).picture

    def shot(self, matrix: np.ndarray, rng: np.random.Generator) -> Shot:
        """Any one frame, through a map from the window to the canvas."""
        return self._through(matrix, int(rng.integers(len(self.frames))), rng)

    def _through(self, matrix: np.ndarray, frame: int, rng: np.random.Generator) -> Shot:
        bent = [grid + rng.uniform(0, 0.025) * smooth_field(rng, 4) for grid in (X, Y)]
        maps = [
            (a * bent[0] + b * bent[1] + c + _REACH) * (_SIDE / 2 / _REACH) - 0.5
            for a, b, c in matrix.tolist()
        ]
        picture = cv2.remap(self.frames[frame], maps[0], maps[1], cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
        real = cv2.remap(self.inside, maps[0], maps[1], cv2.INTER_NEAREST).astype(bool)
        return Shot(picture, real, None if self.contours is None else in_window(self.contours[frame], matrix))


def moved(angle: float, scale: np.ndarray | float, place: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """The map that has the canvas's point `shown` at the window's `place`, turned clockwise about it."""
    linear = _turn(-angle) * scale * [ASPECT, 1]
    return np.column_stack([linear, shown - linear @ place])


def random_sector(rng: np.random.Generator) -> np.ndarray:
    """As deep as the window. Some are cropped, and a dark corner is often not found."""
    if rng.random() < 0.03:
        return np.abs(X) < rng.uniform(0.7, 1.4)
    half_angle, depth = rng.triangular(0.42, 0.74, 0.88), 2 + max(0, rng.uniform(-0.6, 0.3))
    across, down = (X - rng.normal(0, 0.04)) * ASPECT, Y + (depth - 1)
    inside = np.abs(across) < down * float(np.tan(half_angle))
    inside &= np.hypot(across, down) < depth * max(1, rng.uniform(0.8, 1.12))
    if rng.random() < 0.2:
        inside &= np.abs(X) < rng.uniform(0.6, 1)
    for angle in rng.uniform(0, 2 * np.pi, rng.integers(3)).tolist():
        inside &= X * float(np.cos(angle)) + Y * float(np.sin(angle)) < rng.uniform(0.75, 1.3)
    return inside


def displayed(picture: np.ndarray, inside: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With a scanner's grey map and marks, in its sector."""
    grey = picture.astype(np.float32)
    if rng.random() < 0.5:  # edge enhancement
        grey += rng.uniform(0.3, 1.5) * (grey - cv2.GaussianBlur(grey, (0, 0), rng.uniform(1, 3)))
        np.maximum(grey, 0, out=grey)
    if rng.random() < 0.3:  # the edges get less of the beam
        grey *= np.exp(-rng.uniform(0, 1.5) * (X - rng.normal(0, 0.3)) ** 2)
    if contrasted := rng.random() < 0.45:
        levels = np.sort(grey[20::3, 20:76:3], axis=None)
        black, white = levels[(rng.uniform([0, 0.96], [0.25, 1]) * len(levels)).astype(int)]
        grey = np.clip((grey - black) / max(white - black, 20), 0, 1) ** rng.uniform(0.8, 1.6) * 230
    if rng.random() < 0.5:  # speckle, which is wider than it is deep
        speckle = rng.standard_normal((rng.integers(60, 96), rng.integers(25, 70)), np.float32)
        grey *= 1 + cv2.resize(speckle, X.shape) * rng.uniform(0.04, 0.2)
    pair = np.dstack([cv2.convertScaleAbs(grey)] * 2)
    if not contrasted or rng.random() < 0.25:
        pair = restyle(pair, rng)
    pair *= inside[..., None]
    if loose := rng.random() < 0.1:  # an outline that took in some of the screen around the sector
        zoom = cv2.getRotationMatrix2D(rng.uniform(20, 76, 2).tolist(), 0, rng.uniform(0.75, 1))
        pair = cv2.warpAffine(pair, zoom, X.shape)
    if rng.random() < 0.12:
        burn_in_text(pair, rng)
    if rng.random() < 0.06:
        pair = with_ecg(pair, rng)
    return pair[..., 0] if loose else pair[..., 0] * inside


def scrambled(picture: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A heart's walls and chambers in no heart's order, which stands for the views that the data lacks."""
    moves = [
        cv2.getRotationMatrix2D(rng.uniform(20, 76, 2).tolist(), rng.uniform(0, 360), rng.uniform(0.8, 1.6))
        for _ in range(3)
    ]
    pieces = [
        cv2.warpAffine(picture, move, (INPUT_SIZE,) * 2, borderMode=cv2.BORDER_REFLECT) for move in moves
    ]
    shares = np.exp([4 * smooth_field(rng, 4) for _ in pieces])
    return np.average(pieces, axis=0, weights=shares).astype(np.uint8)


def _turn(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _reflections(inside: np.ndarray) -> np.ndarray:
    """For each pixel, the row and column of its mirror image in the sector's edge, or its own if it is inside."""
    inside = cv2.erode(inside.astype(np.uint8), np.ones((5, 5), np.uint8)).astype(bool)
    own = np.indices(inside.shape)
    if not inside.any():
        return own
    _, nearest = cv2.distanceTransformWithLabels(
        (~inside).astype(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    edge = np.argwhere(inside)[nearest - 1].transpose(2, 0, 1)
    mirrored = np.clip(2 * edge - own, 0, _SIDE - 1)
    return np.where(inside[mirrored[0], mirrored[1]], mirrored, edge)
