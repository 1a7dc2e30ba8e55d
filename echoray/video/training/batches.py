"""The batch for each training step, which depends on the seed alone, so a resumed run sees the same data."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from echoray.video.contour.geometry import ejection_fraction, fill, volume
from echoray.video.settings import ContourTraining
from echoray.video.training.augment import UNLABELLED, Example, augment, augment_aligned
from echoray.video.training.heart import SYSTOLE, Heart, contraction
from echoray.video.training.heartbeat import Heartbeat
from echoray.video.training.masks import MYOCARDIUM
from echoray.video.views.naming import View

# Keeps the hearts that training sees apart from those of `echoray synth`.
_SYNTHETIC_STREAM = 2**40
_UNMOVED_SHARE = 0.04
_MID_SYSTOLE_SHARE = 0.06
# Failing hearts are few and matter most, so they are drawn more often: by EF, how many times.
_WEIGHT_BY_EF = ((30, 50), (2.5, 1))


@dataclass
class Batches:
    heartbeats: list[Heartbeat]
    settings: ContourTraining
    rank: int = 0

    _augment = staticmethod(augment)

    def __len__(self) -> int:
        return self.settings.steps

    def __getitem__(self, step: int) -> tuple[np.ndarray, ...]:
        """Pictures [N, 96, 96], contours [N, 41, 2], poses [N], tissues and atria; ED and ES alternate."""
        rng = np.random.default_rng([self.settings.seed, _SYNTHETIC_STREAM, self.rank, step])
        examples = [self._draw(rng) for _ in range(self.settings.patients_per_step)]
        pictures, contours, views, tissues, atria = zip(*examples, strict=True)
        return (
            np.concatenate(pictures),
            np.concatenate(contours),
            np.repeat(views, 2),
            np.concatenate(tissues),
            np.concatenate(atria),
        )

    @cached_property
    def _pools(self) -> dict[tuple[View, bool], tuple[list[Heartbeat], np.ndarray]]:
        """By view and `extremes`, the heartbeats and each one's chance."""
        pools = {}
        for kind in {(beat.view, beat.extremes) for beat in self.heartbeats}:
            beats = [beat for beat in self.heartbeats if (beat.view, beat.extremes) == kind]
            weights = np.interp([ejection_fraction(*volume(beat.contours)) for beat in beats], *_WEIGHT_BY_EF)
            pools[kind] = beats, weights / weights.sum()
        return pools

    def _pick(self, view: View, extremes: bool, rng: np.random.Generator) -> Heartbeat:
        beats, chances = self._pools.get((view, extremes)) or self._pools[view, True]
        return beats[rng.choice(len(beats), p=chances)]

    def _draw(self, rng: np.random.Generator) -> Example:
        if rng.random() < self.settings.synthetic_share:
            return self._augment(synthetic_heartbeat(rng), rng)
        two_chamber = (View.A2C, True) in self._pools and rng.random() < self.settings.two_chamber_share
        view = View.A2C if two_chamber else View.A4C
        heartbeat, partner = (
            self._pick(view, rng.random() > _MID_SYSTOLE_SHARE, rng),
            self._pick(view, True, rng),
        )
        if rng.random() < _UNMOVED_SHARE:
            return self._augment(_unmoved(heartbeat, rng), rng)
        return self._augment(heartbeat, rng, partner if rng.random() < self.settings.blend_share else None)


class AlignedBatches(Batches):
    """The second network's."""

    _augment = staticmethod(augment_aligned)

    def __getitem__(self, step: int) -> tuple[np.ndarray, ...]:
        """Pictures [N, 112, 112], contours, atria, and masks [N, 3, 56, 56], which are NaN without a label."""
        pictures, contours, _, tissues, atria = super().__getitem__(step)
        side = tissues.shape[-1]
        chambers = [[_covered(outline, side) for outline in chamber] for chamber in (contours, atria)]
        muscle = np.where(tissues == UNLABELLED, np.nan, tissues == MYOCARDIUM)
        return pictures, contours, atria, np.stack([*chambers, muscle], axis=1, dtype=np.float32)


def _covered(outline: np.ndarray, side: int) -> np.ndarray:
    """The share of each pixel that lies inside an outline in window coordinates."""
    if np.isnan(outline).any():
        return np.full((side, side), np.nan)
    inside = fill((outline + 1) * side - 0.5, (2 * side, 2 * side))
    return cv2.resize(inside.astype(np.float32), (side, side), interpolation=cv2.INTER_AREA)


def _unmoved(heartbeat: Heartbeat, rng: np.random.Generator) -> Heartbeat:
    """One frame and the same one shifted, so that the model does not expect every pair to contract."""
    index = rng.integers(2)
    frame, contour = heartbeat.frames[index], heartbeat.contours[index]
    move = cv2.getRotationMatrix2D(contour.mean(axis=0).tolist(), rng.normal(0, 2), 1)
    move[:, 2] += rng.normal(0, 0.02 * np.ptp(contour, axis=0).max(), 2)
    frames = np.stack([frame, cv2.warpAffine(frame, move, frame.shape[::-1], flags=cv2.INTER_CUBIC)])
    contours = np.stack([contour, contour @ move[:, :2].T + move[:, 2]])
    return replace(heartbeat, frames=frames, contours=contours, masks=None, tissues=None, atria=None)


def synthetic_heartbeat(rng: np.random.Generator) -> Heartbeat:
    """Each valve is drawn open or shut, since real labels never show a frame in mid-filling."""
    heart = Heart.varied(rng, size=int(rng.choice([112, 112, 192])))
    heart = replace(heart, two_chamber=rng.random() < 0.3)
    phases = (rng.choice([0, 0.999]), SYSTOLE + rng.choice([0, 0.0501]))
    frames = np.stack([np.clip(heart.tissue(phase), 0, 255).astype(np.uint8) for phase in phases])
    squeezes = contraction(np.array(phases))
    contours, atria = (
        np.stack([drawn(squeeze) for squeeze in squeezes]) for drawn in (heart.contour, heart.atrium)
    )
    return Heartbeat(
        "synthetic", frames, contours, view=View.A2C if heart.two_chamber else View.A4C, atria=atria
    )
