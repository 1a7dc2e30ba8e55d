"""Surgery on a real apical picture, guided by its ventricle's contour.

An outflow tract makes a three- or five-chamber view of it. The same brushes also paint what the other views
do hold, so that their strokes tell the network nothing.
"""

from collections.abc import Callable
from typing import Literal

import cv2
import numpy as np

from echoray.video.contour.geometry import APEX, base
from echoray.video.contour.window import INPUT_SIZE
from echoray.video.training.looks import X, Y, smooth_field

Part = Literal["left", "right", "right above the base", "right below the base"]

_REAL_TISSUE_SHARE = 0.7  # of grafted vessels; the rest are painted
_ATRIUM_LENGTH = 0.5  # in lengths of the ventricle


def _step(values: np.ndarray, softness: float) -> np.ndarray:
    """From 0 where `values` are negative to 1 where they are positive."""
    return np.clip(0.5 + values / float(softness), 0, 1)


def _ridge(values: np.ndarray, width: float) -> np.ndarray:
    return np.maximum(1 - (values / float(width)) ** 2 / 3, 0) ** 3


class Surgery:
    """Places are in lengths of the ventricle, from the middle of its base: `u` to the right, `v` to the atrium."""

    def __init__(
        self,
        picture: np.ndarray,
        contour: np.ndarray,
        rng: np.random.Generator,
        donor: Callable[[np.ndarray], np.ndarray | None] = lambda _: None,
    ) -> None:
        """`contour` is in the window's coordinates, with its first point on the left as the apex points up.

        `donor` gives another patient's picture, with its ventricle laid on any contour.
        """
        self._rng, self._grey, self._donor = rng, picture.astype(np.float32), donor
        self._middle = middle = base(contour)
        along = middle - contour[APEX]
        self._axes = np.array([[along[1], -along[0]], along])
        to_places = np.linalg.inv(self._axes)
        self._wall = (contour - middle) @ to_places
        (ux, vx), (uy, vy) = to_places.tolist()
        x, y = X - float(middle[0]), Y - float(middle[1])
        self._u, self._v = x * ux + y * uy, x * vx + y * vy
        pools = (np.abs(self._u) < 0.12) & (np.abs(np.abs(self._v + 0.05) - 0.25) < 0.12)
        around = (np.abs(self._u) < 0.45) & (np.abs(self._v) < 0.4)
        self._blood = self._level(pools, rng.uniform(0.15, 0.5))
        self._bright = max(self._level(around, rng.uniform(0.85, 0.98)), 1.3 * self._blood + 10)
        speckle = rng.standard_normal((rng.integers(60, 96), rng.integers(25, 60)), np.float32)
        self._grain = cv2.resize(speckle, X.shape, interpolation=cv2.INTER_CUBIC) * rng.uniform(0.06, 0.18)

    @property
    def picture(self) -> np.ndarray:
        return np.clip(self._grey, 0, 255).astype(np.uint8)

    def add_outflow(self, side: int, heading: float, length: float, mitral_share: float, lit: float) -> None:
        """The aortic root leaves the base on the right (1) or left (-1), at an angle to the long axis.

        The mitral valve keeps a share of its width, and the root's walls are `lit` from 0 to about 1.
        """
        rng, (far, near) = self._rng, self._wall[[0, -1]][::side]
        radius = rng.uniform(0.065, 0.15 if side > 0 else 0.115)
        # The anterior leaflet runs down into the root's wall, and the septum curves out to the other wall.
        hinge = far + (near - far) * mitral_share + [0, rng.uniform(0, 0.12)]
        across = np.array([side * np.cos(heading), -np.sin(heading)])
        self._push(near, hinge)
        flare = np.clip(side * (hinge + 2 * radius * across - near)[0], 0, 0.14) * rng.uniform(0.3, 1)
        septum = near + np.array([side * (flare + 0.04), -0.04])
        self._warp(_ridge(self._distance(septum), 0.13), np.array([-side * flare, 0]))
        start = hinge + radius * across
        if self._graft_atrium(start, side * heading, radius, length, mouth=0.15):
            return
        if rng.random() < 0.5:  # the fat and fibrous tissue in which it lies
            middle = start + (radius + 0.05) * np.array([side * np.sin(heading), np.cos(heading)])
            bed = _step(radius + rng.uniform(0.03, 0.1) - self._distance(middle), 0.1)
            self._echo(bed, lit * rng.uniform(0.5, 1))
        along, aside = self._paint_vessel(start, side * heading, radius, length, lit, mouth=0.2)
        if rng.random() < 0.75:  # the aortic valve, shut
            cusps = along - rng.uniform(-0.02, 0.07) + rng.uniform(-0.5, 0.5) * np.abs(aside)
            seen = _step(radius * rng.uniform(0.7, 1.4) - np.abs(aside), 0.06)
            self._echo(_ridge(cusps, rng.uniform(0.015, 0.035)) * seen, rng.uniform(0.4, 1.1))
        self._mitral_valve(far, hinge, redraw=rng.random() < 0.4)

    def lean_atrium(self, slope: float, narrowing: float = 0) -> None:
        """To the right with depth. In the long axis it is narrow, and runs along behind the aorta."""
        behind = np.maximum(self._v, 0)
        squeeze = narrowing * _step(self._v + 0.02, 0.2) * np.clip(self._u - slope * behind, -0.3, 0.3)
        self._warp(squeeze - slope * behind, np.array([1, 0]))

    def add_neighbours(self, two_chamber: bool) -> None:
        """The vessels beside any left atrium, none of which opens into the ventricle."""
        rng, (left, right) = self._rng, self._wall[[0, -1]]
        if rng.random() < 0.4:
            self._push(right, right + rng.normal(0, [0.05, 0.02]))
        if rng.random() < 0.4:
            self._push(left, left + rng.normal(0, [0.03, 0.03]))
        for hinge in (left, right):  # the wall and the atrium move together
            self._warp(_ridge(self._distance(hinge), rng.uniform(0.13, 0.25)), rng.normal(0, [0.06, 0.03]))
        if rng.random() < 0.4:  # the coronary sinus, or the right atrium
            radius = rng.uniform(0.03, 0.06) if two_chamber else rng.uniform(0.15, 0.24)
            start = left + np.array([-radius - rng.uniform(0.05, 0.09), rng.uniform(0, 0.08)])
            self._vessel(start, rng.normal(-0.1, 0.15), radius, radius * rng.uniform(1.8, 2.8))
        if two_chamber and rng.random() < 0.35:  # the appendage
            start = right + np.array([-0.02, rng.uniform(0.13, 0.22)])
            self._vessel(start, rng.uniform(1.3, 2.1), rng.uniform(0.035, 0.07), rng.uniform(0.1, 0.28))
        if rng.random() < 0.25:  # a pulmonary vein, or the descending aorta
            start = np.array([rng.uniform(-0.2, 0.3), rng.uniform(0.42, 0.6)])
            self._vessel(start, rng.normal(2 * start[0], 0.4), rng.uniform(0.04, 0.12), rng.uniform(0.1, 0.4))
        if rng.random() < 0.45:  # the atrium itself
            radius = np.ptp(self._wall[[0, -1], 0]) * rng.uniform(0.45, 0.6)
            self._vessel(np.zeros(2), rng.normal(0, 0.15), radius, rng.uniform(0.35, 0.65))
        self._mitral_valve(left, right, redraw=rng.random() < 0.3)

    def light_right_wall(self, ventricle_beyond: bool) -> None:
        """Make the wall stand out, as a septum does if the right ventricle lies beyond it."""
        rng, beyond = self._rng, self._beyond_right_wall()
        thickness, top = rng.uniform(0.07, 0.14), -rng.uniform(0.45, 1)
        self._echo(
            _ridge(beyond - thickness / 2, thickness / 2) * _step(self._v - top, 0.4) * _step(-self._v, 0.1),
            rng.uniform(0.4, 0.95),
        )
        if ventricle_beyond:
            top = -rng.uniform(0.5, 0.9)
            width = rng.uniform(0.12, 0.4) * np.sqrt(np.clip((self._v - top) / 0.5, 0, 1))
            span = _step(self._v - top, 0.1) * _step(-self._v - 0.1, 0.1)
            self._fill(_step(beyond - thickness, 0.05) * _step(thickness + width - beyond, 0.08) * span)
            self._echo(_ridge(beyond - thickness - width - 0.04, 0.04) * span, rng.uniform(0, 0.7))

    def transplant(self, donor: np.ndarray, part: Part) -> None:
        """Take a part of another picture, whose ventricle lies where this one's does."""
        rng, theirs = self._rng, donor.astype(np.float32)
        near = (np.abs(self._u) < 0.5) & (np.abs(self._v + 0.25) < 0.55)
        if near.any():
            ours, others = self._grey[near], theirs[near]
            theirs = (theirs - others.mean()) * (ours.std() / max(others.std(), 1)) + ours.mean()
        right, seam = _step(self._u, 0.2), self._v + rng.uniform(0, 0.2)
        below = _step(seam + rng.uniform(0, 0.5) * (self._u - 0.3), 0.15)
        beside = _step(self._beyond_right_wall() - rng.uniform(0.25, 0.7), 0.15)
        share = {
            "left": 1 - right,
            "right": right,
            "right above the base": right * (1 - below) * (1 - beside),
            "right below the base": np.maximum(
                below * _step(self._u - self._wall[-1, 0] + 0.05, 0.15), beside
            ),
        }[part]
        self._grey += share * (theirs - self._grey)

    def clear_cavity(self) -> None:
        """Take the haze out of the ventricle, as most scanners do."""
        cavity = cv2.fillPoly(np.zeros_like(X), [self._pixels(self._wall)], 1)
        self._grey *= 1 - self._rng.uniform(0.1, 0.5) * cv2.GaussianBlur(cavity, (0, 0), 2.5)

    def _mitral_valve(self, left: np.ndarray, right: np.ndarray, redraw: bool) -> None:
        """Traced frames are the beat's extremes, where it is shut. In most of diastole it is open."""
        if not redraw:
            return
        rng, span = self._rng, right - left
        middle, half = (left + right) / 2, max(abs(float(span[0])) / 2, 0.02)
        across = self._u - float(middle[0])
        depth = self._v - float(middle[1]) - across * float(np.sign(span[0]) * span[1]) / (2 * half)
        self._fill(_step(0.85 * half - np.abs(across), 0.06) * _step(0.11 - np.abs(depth + 0.02), 0.08))
        opening, layer = rng.choice([rng.uniform(-0.1, 0.5), rng.uniform(0.6, 1.5)]), np.zeros_like(X)
        share = rng.uniform(0.35, 0.65)
        for hinge, inward in ((left, share * span), (right, (share - 1) * span)):
            tip = hinge + np.cos(opening) * inward - [0, 1.1 * np.sin(opening) * np.linalg.norm(inward)]
            cv2.polylines(layer, [self._pixels(np.array([hinge, tip]))], False, 1.8)
        self._echo(np.minimum(cv2.GaussianBlur(layer, (0, 0), 1.1, sigmaY=0.7), 1), rng.uniform(0.4, 1))

    def _vessel(self, start: np.ndarray, heading: float, radius: float, length: float) -> None:
        if not self._graft_atrium(start, heading, radius, length):
            inward = 0.04 * np.array([np.sin(heading), np.cos(heading)])
            self._paint_vessel(start + inward, heading, radius, length)

    def _graft_atrium(
        self, start: np.ndarray, heading: float, radius: float, length: float, mouth: float = 0.04
    ) -> bool:
        """A donor's atrium and valve, shrunk to a vessel's size: a network soon tells paint from tissue.

        Returns False if the vessel is left to be painted.
        """
        if self._rng.random() >= _REAL_TISSUE_SHARE:
            return False
        rng, sin, cos = self._rng, float(np.sin(heading)), float(np.cos(heading))
        axes = np.array([[cos, -sin], [sin, cos]])
        scale = [2 * radius / max(np.ptp(self._wall[[0, -1], 0]), 0.1), max(length / _ATRIUM_LENGTH, 0.4)]
        places = (start + self._wall * scale @ axes)[:: rng.choice([1, -1])]
        if (theirs := self._donor(places @ self._axes + self._middle)) is None:
            return False
        u, v = self._u - float(start[0]), self._v - float(start[1])
        along, aside = u * sin + v * cos, u * cos - v * sin
        beyond = np.hypot(aside, np.maximum(along - float(length - radius), 0)) - float(radius)
        wall = rng.uniform(0.07, 0.12) * _step(along + 0.1, 0.15)
        share = _step(wall - beyond, 0.08) * _step(along + mouth, 0.08)
        theirs = cv2.GaussianBlur(theirs.astype(np.float32), (0, 0), rng.uniform(0.6, 1.2), sigmaY=0.4)
        levels = np.sort(theirs[share > 0.3])
        if len(levels) < 10:  # it lies out of sight
            return False
        blood, bright = levels[(np.array([0.15, 0.96]) * len(levels)).astype(int)]
        gain = rng.uniform(0.75, 1.2) * (self._bright - self._blood) / max(bright - blood, 10)
        self._grey += share * (self._blood + gain * (theirs - blood) - self._grey)
        return True

    def _paint_vessel(
        self,
        start: np.ndarray,
        heading: float,
        radius: float,
        length: float,
        lit: float = 0.8,
        mouth: float = 0.02,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Its blood begins a `mouth` before its start. Returns each pixel's place along and across it."""
        rng, sin, cos = self._rng, float(np.sin(heading)), float(np.cos(heading))
        u, v = self._u - float(start[0]), self._v - float(start[1])
        along = u * sin + v * cos
        aside = u * cos - v * sin + rng.normal(0, 0.25) * np.maximum(along, 0) ** 2
        swell = 1 + rng.uniform(0.05, 0.45) * _ridge(along - 0.2, 0.13)
        end = np.maximum(along - float(length - radius), 0)
        outside = np.hypot(aside, end) - float(radius) * swell + 0.018 * smooth_field(rng, 14)
        fading = _step(float(length) + 0.05 - along, rng.uniform(0.1, 0.5))
        thickness = rng.uniform(0.03, 0.075) * np.exp(0.35 * smooth_field(rng, 9))
        wall = _ridge((outside - 0.8 * thickness) / thickness, 1) * _step(along + 0.04, 0.1)
        if rng.random() < 0.55:  # the plane leaves it through its wall, so that it ends in a ring
            fading = _step(float(length) + 0.2 - along, 0.1)
        else:
            wall *= _step(float(length) - 0.08 - along, 0.4)
        self._echo(wall * fading, lit * rng.uniform(0.7, 1.2))
        haze = 1 - rng.uniform(0, 0.45) * _step(along, 0.1)
        self._fill(_step(-outside, rng.uniform(0.05, 0.13)) * _step(along + mouth, 0.1) * fading * haze)
        return along, aside

    def _push(self, source: np.ndarray, target: np.ndarray) -> None:
        """Move a hinge, and the atrial wall below it."""
        near = _ridge(self._u - float(target[0]), 0.22) * _step(self._v - float(target[1]) + 0.1, 0.2)
        self._warp(near, source - target)

    def _warp(self, share: np.ndarray, offset: np.ndarray) -> None:
        """Each pixel shows what lay its share of the offset away."""
        shift = (offset @ self._axes).tolist()
        maps = [
            (grid + share * by + 1) * (INPUT_SIZE / 2) - 0.5 for grid, by in zip((X, Y), shift, strict=True)
        ]
        self._grey = cv2.remap(self._grey, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    def _distance(self, place: np.ndarray) -> np.ndarray:
        return np.hypot(self._u - float(place[0]), self._v - float(place[1]))

    def _pixels(self, places: np.ndarray) -> np.ndarray:
        return ((places @ self._axes + self._middle + 1) * INPUT_SIZE / 2).astype(np.int32)

    def _beyond_right_wall(self) -> np.ndarray:
        u, v = self._wall[APEX:].T
        return self._u - np.interp(self._v, np.maximum.accumulate(v), u).astype(np.float32)

    def _fill(self, share: np.ndarray) -> None:
        self._paint(share * self._rng.uniform(0.85, 1), self._blood * self._rng.uniform(0.85, 1.1))

    def _echo(self, share: np.ndarray, strength: float) -> None:
        """A wall that comes and goes, as real ones do."""
        rng = self._rng
        patches = cv2.resize(rng.standard_normal(rng.integers([14, 8], [44, 22]), np.float32), X.shape)
        patchy = strength * (1 + rng.uniform(0.25, 0.55) * patches + 0.2 * smooth_field(rng, 7) + self._grain)
        share = cv2.GaussianBlur(share, (0, 0), rng.uniform(0.6, 1.8), sigmaY=0.4)  # the beam's width
        self._paint(share, np.maximum(self._grey, self._blood + (self._bright - self._blood) * patchy))

    def _paint(self, share: np.ndarray, level: np.ndarray | float) -> None:
        self._grey += share * (level * (1 + self._grain) - self._grey)

    def _level(self, region: np.ndarray, quantile: float) -> float:
        values = np.sort(self._grey[region] if region.any() else self._grey.ravel())
        return float(values[int(quantile * len(values))])
