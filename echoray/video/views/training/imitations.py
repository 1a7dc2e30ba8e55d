"""Each view that can be made from a real picture of another, and the picture as itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

import numpy as np

from echoray.video.contour.geometry import APEX, base
from echoray.video.training import drawings
from echoray.video.training.looks import X, Y, smooth_field
from echoray.video.views.naming import MEASURED, View
from echoray.video.views.training.framing import Canvas, Shot, moved, scrambled
from echoray.video.views.training.grafts import Part, Surgery
from echoray.video.views.window import ASPECT

# The share of the depth above which the ventricle's base must lie for the atria to be seen.
_ATRIA_IN_SIGHT = 0.76
_OUTFLOW_IN_SIGHT = 0.86


@dataclass(frozen=True)
class Imitator:
    """All but `itself`, `stood_up` and `askew` need the canvas to have contours."""

    canvas: Canvas
    view: View
    donor: Callable[[View], Canvas | None]  # another patient's canvas, with contours
    rng: np.random.Generator

    def itself(self) -> Shot:
        """Often after surgery that leaves the view as it was."""
        rng = self.rng
        shot = self.canvas.shot(self.canvas.as_meant(rng), rng)
        if shot.contour is None or rng.random() < 0.15:
            return shot
        surgery = self._surgery(shot)
        if self.view in (View.A3C, View.A5C):  # the side that has no outflow tract
            three = self.view is View.A3C
            self._transplant(
                surgery, shot.contour, View.A2C if three else View.A4C, "left" if three else "right"
            )
            return shot._replace(picture=surgery.picture)
        if rng.random() < 0.6:
            self._transplant(surgery, shot.contour, self.view, rng.choice(get_args(Part)))
        if rng.random() < 0.12:
            surgery.light_right_wall(ventricle_beyond=False)
        surgery.lean_atrium(rng.normal(0, 0.13), rng.normal(0, 0.12))
        surgery.add_neighbours(two_chamber=self.view is View.A2C)
        return shot._replace(picture=surgery.picture)

    def three_chamber(self) -> Shot:
        return self._long_axis(self.canvas.as_meant(self.rng, _OUTFLOW_IN_SIGHT))

    def five_chamber(self) -> Shot:
        """The plane cuts the aortic root aslant, so that it is short."""
        rng = self.rng
        shot = self.canvas.shot(self.canvas.as_meant(rng, _OUTFLOW_IN_SIGHT), rng)
        assert shot.contour is not None
        surgery = self._surgery(shot)
        if not (rng.random() < 0.3 and self._transplant(surgery, shot.contour, View.A5C, "left")):
            if rng.random() < 0.4:
                self._transplant(surgery, shot.contour, View.A4C, rng.choice(get_args(Part)))
            surgery.lean_atrium(rng.normal(-0.1, 0.13), rng.normal(0.1, 0.12))
            heading, length, share, lit = rng.uniform([0, 0.12, 0.55, 0.5], [0.7, 0.36, 0.88, 1.2])
            surgery.add_outflow(-1, heading, length, share, lit)
        return shot._replace(picture=surgery.picture)

    def right_ventricle(self) -> Shot:
        """Four chambers, with the left ventricle at the sector's edge, where its side wall is lost."""
        rng, contour = self.rng, self._contour()
        along = base(contour) - contour[APEX]
        bearing, reach = rng.uniform([0.5, 1.05], [0.72, 1.55])
        place = np.array([reach * np.sin(bearing) / ASPECT, reach * np.cos(bearing) - 1])
        scale = np.linalg.norm(along) / (reach - rng.uniform(0.15, 0.4))
        angle = np.arctan2(*along) - bearing * rng.uniform(0.2, 1)
        matrix = moved(angle, scale * np.array([rng.uniform(0.65, 1), 1]), place, base(contour))
        return self.canvas.shot(matrix, rng)

    def parasternal(self) -> Shot:
        """The three-chamber plane, seen from the side."""
        angle = self.rng.uniform(0.95, 1.7) * (1 if self.view is View.A4C else -1)
        return self._behind(self._long_axis(self._turned(angle, (0.75, 1.15), (0, 0.15))), -0.65)

    def stood_up(self) -> Shot:
        """A real parasternal long axis with its apex turned to the probe is a three-chamber view."""
        return self.canvas.shot(self._turned(self.rng.uniform(1.1, 1.5), (0.8, 1.05), (0.05, 0.15)), self.rng)

    def askew(self) -> Shot:
        """For a view that is not apical: magnified and off centre, and a short axis or other organ turned too."""
        angle = self.rng.normal(0, 0.2 if self.view in (View.PLAX, View.SUBCOSTAL) else 0.9)
        return self.canvas.shot(self._turned(angle, (0.45, 1), tuple(self.rng.normal(0, 0.15, 2))), self.rng)

    def subcostal(self) -> Shot:
        """Four chambers that lie across, behind the liver."""
        matrix = self._turned(self.rng.uniform(0.8, 1.6), (1, 1.4), (0.1, 0.3))
        return self._behind(self.canvas.shot(matrix, self.rng), -0.3)

    def vena_cava(self) -> Shot:
        """A dark band behind the liver, which runs into the right atrium at one side."""
        rng = self.rng
        atrium = self.canvas.shot(self._turned(rng.uniform(0.8, 2.2), (0.7, 1.1), (0, 0.3)), rng).picture
        liver = drawings.tissue(rng) * (atrium.mean() * rng.uniform(0.6, 1.2) / 90)
        side, (depth, radius, start) = rng.choice([-1, 1]), rng.uniform([0, 0.04, 0.1], [0.45, 0.13, 0.5])
        below = Y - depth - side * rng.uniform(-0.1, 0.45) * X + 0.03 * smooth_field(rng, 4)
        share = np.clip((side * X - start + 0.5 * below) * 5, 0, 1)
        walls = 1 + rng.uniform(0.2, 1) * np.exp(-(((below - radius - 0.06) / 0.07) ** 2))
        lumen = np.clip((np.abs(below) - radius) * 10 + 0.5, rng.uniform(0.1, 0.5), 1)
        picture = liver * walls * lumen * (1 - share) + atrium * share
        return Shot(np.clip(picture, 0, 255).astype(np.uint8), np.ones(X.shape, bool), None)

    def short_axis(self) -> Shot:
        """The ventricle's tip and its reflection close to a ring, with no valve."""
        rng, contour = self.rng, self._contour()
        along = base(contour) - contour[APEX]
        middle, centre = contour[APEX] + rng.uniform(0.4, 0.55) * along, rng.normal([0.03, 0.08], 0.09)
        scale = rng.uniform(0.7, 1.2) * np.array([1, rng.uniform(1.3, 1.8)])
        matrix = moved(np.arctan2(*along), scale, np.zeros(2), middle)
        placed = np.vstack([moved(rng.normal(0.3, 0.4), 1, centre, np.zeros(2)), [0, 0, 1]])
        near, far = (self.canvas.shot(matrix * [1, down, 1] @ placed, rng) for down in (1, -1))
        a, b, c = placed[1].tolist()
        share = np.clip(0.5 + 6 * (a * X + b * Y + c), 0, 1)
        ring = near.picture * (1 - share) + far.picture * (share * rng.uniform(1, 1.6))
        return Shot(np.minimum(ring, 255).astype(np.uint8), np.ones_like(near.real), None)

    def no_view(self) -> Shot:
        """Scrambled, atria first as from the oesophagus, or with much of the ventricle out of sight."""
        rng, canvas, kind = self.rng, self.canvas, self.rng.random()
        if kind < 0.45:
            shot = canvas.shot(canvas.as_meant(rng), rng)
            picture = scrambled(shot.picture, rng)
            if kind < 0.2:  # a poor window, with one or two bright places
                picture = (picture * np.clip(0.5 + 0.6 * smooth_field(rng, 4), 0.15, 1)).astype(np.uint8)
            return shot._replace(picture=picture)
        if kind < 0.7:
            return canvas.shot(self._turned(np.pi + rng.uniform(-0.9, 0.9), (0.65, 1.1), (0, 0.05)), rng)
        contour = self._contour()
        part = contour[APEX] + (base(contour) - contour[APEX]) * rng.choice([0.3, rng.uniform(0.9, 1.3)])
        return canvas.shot(
            moved(rng.normal(0, 0.3), rng.uniform(0.2, 0.35), rng.normal(0, 0.1, 2), part), rng
        )

    def _long_axis(self, matrix: np.ndarray) -> Shot:
        """The septum and right ventricle of a mirrored four-chamber view, above a two-chamber view's one atrium."""
        rng, (picture, real, contour) = self.rng, self.canvas.shot(matrix, self.rng)
        assert contour is not None
        if self.view is View.A4C:
            picture, real, contour = picture[:, ::-1], real[:, ::-1], contour[::-1] * [-1, 1]
        surgery, kind = self._surgery(Shot(picture, real, contour)), rng.random()
        if kind < 0.25 and self._transplant(surgery, contour, View.A3C, "right"):
            return Shot(surgery.picture, real, contour)
        if self.view is View.A4C:  # a wide aorta can lie where the right atrium did
            has_septum = kind < 0.85 and self._transplant(surgery, contour, View.A2C, "right below the base")
        else:
            has_septum = kind < 0.75 and self._transplant(
                surgery, contour[::-1], View.A4C, "right above the base"
            )
            if not has_septum and rng.random() < 0.6:
                surgery.light_right_wall(ventricle_beyond=rng.random() < 0.8)
        surgery.lean_atrium(rng.uniform(0.1, 0.65), rng.uniform(0, 0.5))
        # In many a real one, the septum is plainer than the aorta.
        if not has_septum or base(contour)[1] > 2 * _ATRIA_IN_SIGHT - 1 or rng.random() < 0.8:
            least = [0.4, 0.18, 0.65, 0.1 if has_septum else 0.3]
            heading, length, share, lit = rng.uniform(least, [1.15, 0.55, 0.95, 1.15])
            surgery.add_outflow(1, heading, length, share, lit)
        return Shot(surgery.picture, real, contour)

    def _transplant(self, surgery: Surgery, contour: np.ndarray, view: View, part: Part) -> bool:
        """Whether there was a donor."""
        if donor := self.donor(view):
            surgery.transplant(donor.onto(contour, self.rng), part)
        return donor is not None

    def _surgery(self, shot: Shot) -> Surgery:
        assert shot.contour is not None
        surgery = Surgery(shot.picture, shot.contour, self.rng, self._with_atrium)
        if self.rng.random() < 0.3:
            surgery.clear_cavity()
        return surgery

    def _with_atrium(self, contour: np.ndarray) -> np.ndarray | None:
        """The deepest of a few donors' pictures."""
        donors = [donor for view in MEASURED * 2 if (donor := self.donor(view))]
        return min(donors, key=lambda donor: donor.heart[1]).onto(contour, self.rng) if donors else None

    def _contour(self) -> np.ndarray:
        assert self.canvas.contours is not None
        return self.canvas.contours[0]

    def _turned(self, angle: float, scales: tuple[float, float], place: tuple[float, float]) -> np.ndarray:
        return moved(angle, self.rng.uniform(*scales), self.rng.normal(place, 0.09), self.canvas.heart)

    def _behind(self, shot: Shot, depth: float) -> Shot:
        """With tissue between the probe and this depth."""
        rng, picture = self.rng, shot.picture
        share = np.clip((rng.normal(depth, 0.1) - Y - rng.uniform(0, 0.4) * X) * 6, 0, 1)
        tissue = drawings.tissue(rng) * (picture.mean() * rng.uniform(0.7, 1.5) / 90)
        return shot._replace(picture=np.clip(picture + share * (tissue - picture), 0, 255).astype(np.uint8))
