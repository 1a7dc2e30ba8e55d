"""The view model's batch for each training step, which depends on the seed alone."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from echoray.video.training import drawings
from echoray.video.training.heart import Heart
from echoray.video.views.naming import APICAL, MEASURED, UPSIDE_DOWN, View, score_index
from echoray.video.views.settings import ViewTraining
from echoray.video.views.training.framing import Canvas, Shot, displayed, random_sector
from echoray.video.views.training.imitations import Imitator
from echoray.video.views.training.stills import Still

_DRAWN_SHARE, _SYNTHETIC_SHARE, _OWN_SHARE = 0.06, 0.035, 0.35
# Alike for all apical views, or one would be the likelier guess for a clip the other way round.
_MIRRORED_SHARES = dict.fromkeys((*APICAL, View.OTHER), 0.5)
_UPSIDE_DOWN_SHARE = 0.025
_SYNTHETIC_HEARTS = 400
_DRAWINGS = [
    *[(drawings.short_axis, View.SAX)] * 4,
    *[(drawings.sweep, View.M_MODE), (drawings.tissue, View.OTHER)] * 2,
    (drawings.long_axis, View.PLAX),
    *[(draw, View.OTHER) for draw in (drawings.noise, drawings.patches, drawings.spectrum)],
]
# What is made of a picture of each view, and how often, when its ventricle's contour is known.
_RECIPES: dict[View, list[tuple[Callable[[Imitator], Shot], View, float]]] = {
    View.A4C: [
        (Imitator.itself, View.A4C, 0.52),
        (Imitator.three_chamber, View.A3C, 0.17),
        (Imitator.five_chamber, View.A5C, 0.11),
        (Imitator.parasternal, View.PLAX, 0.03),
        (Imitator.short_axis, View.SAX, 0.03),
        (Imitator.subcostal, View.SUBCOSTAL, 0.03),
        (Imitator.vena_cava, View.SUBCOSTAL, 0.02),
        (Imitator.right_ventricle, View.OTHER, 0.04),
        (Imitator.no_view, View.OTHER, 0.05),
    ],
    View.A2C: [
        (Imitator.itself, View.A2C, 0.58),
        (Imitator.three_chamber, View.A3C, 0.29),
        (Imitator.parasternal, View.PLAX, 0.03),
        (Imitator.short_axis, View.SAX, 0.03),
        (Imitator.no_view, View.OTHER, 0.07),
    ],
}
_STOOD_UP_SHARE = 0.2  # of parasternal long axes
_ASKEW_SHARE = 0.3  # of views that are not apical
# Keeps the hearts that training sees apart from those of `echoray synth`.
_STREAM = 2**41


@dataclass
class _Pool:
    """A view is drawn by the root of its number of subjects, so that a rare one is seen but not learnt by heart."""

    stills: list[Still]
    _canvases: dict[int, Canvas] = field(default_factory=dict)

    @cached_property
    def _views(self) -> tuple[list[list[int]], np.ndarray]:
        groups = defaultdict(list)
        for index, still in enumerate(self.stills):
            groups[still.view].append(index)
        weights = np.sqrt([len({self.stills[index].subject for index in group}) for group in groups.values()])
        return list(groups.values()), weights / weights.sum()

    def draw(self, rng: np.random.Generator) -> tuple[Canvas, View]:
        groups, shares = self._views
        group = groups[rng.choice(len(groups), p=shares)]
        index = group[rng.integers(len(group))]
        return self._canvas(index), self.stills[index].view

    def donor(self, view: View, rng: np.random.Generator) -> Canvas | None:
        traced = self._traced.get(view)
        return self._canvas(traced[rng.integers(len(traced))]) if traced else None

    @cached_property
    def _traced(self) -> dict[View, list[int]]:
        traced = [(index, still) for index, still in enumerate(self.stills) if still.contours is not None]
        return {view: [index for index, still in traced if still.view is view] for view in APICAL}

    def _canvas(self, index: int) -> Canvas:
        if index not in self._canvases:
            self._canvases[index] = Canvas.of(self.stills[index])
        return self._canvases[index]


@dataclass
class ViewBatches:
    """`own` are the stills that the model is for; `extra` ones add patients from elsewhere."""

    own: list[Still]
    extra: list[Still]
    settings: ViewTraining
    rank: int = 0
    _hearts: dict[int, tuple[Canvas, View]] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.settings.steps

    def __getitem__(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        """Pictures [N, 96, 96] and the places of their scores."""
        rng = np.random.default_rng([self.settings.seed, _STREAM, self.rank, step])
        pictures, scores = zip(
            *(self._example(rng) for _ in range(self.settings.pictures_per_step)), strict=True
        )
        return np.stack(pictures), np.array(scores)

    @cached_property
    def _pools(self) -> list[_Pool]:
        """Extra stills of one view alone would swamp the rest, so they join them."""
        if len({still.view for still in self.extra}) > 1:
            return [_Pool(self.own), _Pool(self.extra)]
        return [_Pool(self.own + self.extra)] * 2

    def _example(self, rng: np.random.Generator) -> tuple[np.ndarray, int]:
        inside = random_sector(rng)
        if rng.random() < _DRAWN_SHARE:
            draw, view = _DRAWINGS[rng.integers(len(_DRAWINGS))]
            boxed = draw in (drawings.sweep, drawings.spectrum) or (view is View.OTHER and rng.random() < 0.4)
            return displayed(draw(rng), inside | boxed, rng), score_index(view)
        shot, view = self._imitation(rng)
        if rng.random() < 0.35 and (inside & shot.real).sum() > 0.7 * inside.sum():
            inside &= shot.real
        picture = displayed(shot.picture, shot.real if view is View.M_MODE else inside, rng)
        if mirrored := rng.random() < _MIRRORED_SHARES.get(view, 0.1):
            picture = picture[:, ::-1]
        if view in APICAL and rng.random() < _UPSIDE_DOWN_SHARE:
            return picture[::-1], UPSIDE_DOWN
        return picture, score_index(view, mirrored)

    def _imitation(self, rng: np.random.Generator) -> tuple[Shot, View]:
        pool, spare = self._pools[:: 1 if rng.random() < _OWN_SHARE else -1]
        synthetic = rng.random() < _SYNTHETIC_SHARE
        canvas, view = self._heart(int(rng.integers(_SYNTHETIC_HEARTS))) if synthetic else pool.draw(rng)
        imitator = Imitator(canvas, view, lambda like: pool.donor(like, rng) or spare.donor(like, rng), rng)
        if view in _RECIPES and canvas.contours is not None:
            recipes = _RECIPES[view]
            recipe, view, _ = recipes[rng.choice(len(recipes), p=[share for *_, share in recipes])]
            return recipe(imitator), view
        if view is View.PLAX and rng.random() < _STOOD_UP_SHARE:
            return imitator.stood_up(), View.A3C
        askew = view not in (*APICAL, View.M_MODE) and rng.random() < _ASKEW_SHARE
        return imitator.askew() if askew else imitator.itself(), view

    def _heart(self, number: int) -> tuple[Canvas, View]:
        if number not in self._hearts:
            rng, view = np.random.default_rng([self.settings.seed, _STREAM, number]), MEASURED[number % 2]
            heart = replace(Heart.varied(rng, 112), two_chamber=view is View.A2C)
            frames = np.clip([heart.tissue(phase) for phase in rng.random(2)], 0, 255).astype(np.uint8)
            self._hearts[number] = Canvas.of(Still(frames, heart.sector(), view, "")), view
        return self._hearts[number]
