"""Which view a clip shows, which way round, and whether it may be measured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from echoray.config import Hardware
from echoray.video.contour.window import cut
from echoray.video.decoding.lazy import lit_spread
from echoray.video.decoding.sector import tip_is_down
from echoray.video.engines import Engine, softmax
from echoray.video.model_folder import ViewModel
from echoray.video.refusal import Withheld
from echoray.video.views.naming import (
    APICAL,
    IN_A_MIRROR,
    MEASURED,
    SCORES,
    UPSIDE_DOWN,
    VIEWS,
    View,
    either_way,
    score_index,
)
from echoray.video.views.vocabulary import vocabulary
from echoray.video.views.window import sector_in_window, view_window

Orientation = Literal["standard", "mirrored"]

# Most of a study's clips are plainly another view. The rest are seen across the beat.
_FIRST_LOOKS, _ALL_LOOKS, _MIRROR_LOOKS = 3, 8, 4
_PLAIN = 0.8
_BLANK = 2  # grey levels between a look's darkest and brightest pixel
_APICAL, _MEASURED = either_way(*APICAL), either_way(*MEASURED)


@dataclass(frozen=True)
class Verdict:
    """The flips that give the standard picture are a best guess when there is a refusal."""

    view: View
    mirrored: bool
    apex_down: bool
    refusal: Withheld | None  # None only for a view that may be measured


class _Viewing:
    """One clip, and the probabilities [looks, SCORES] of the frames seen so far."""

    def __init__(self, frames: np.ndarray, sector: np.ndarray, stretched: bool, mirrored: bool) -> None:
        self._frames, self._matrix = frames, view_window(sector, stretched)
        self._inside = sector_in_window(sector, self._matrix)
        self.mirrored, self.apex_down = mirrored, tip_is_down(self._inside)
        self._forget()

    @property
    def mean(self) -> np.ndarray:
        """The looks in a mirror, if there were any, count for half."""
        means = [seen.mean(axis=0) for seen in (self.seen, self.reflected) if len(seen)]
        return np.mean(means, axis=0) if means else np.zeros(SCORES)

    def turn_over(self) -> None:
        self.apex_down = not self.apex_down
        self._forget()

    def new_pictures(self, looks: int) -> list[np.ndarray]:
        """Those that it takes to have had this many looks. A blank frame says nothing."""
        indices = [index for index in lit_spread(self._frames, looks) if index not in self._taken]
        self._taken.update(indices)
        pictures = [cut(self._frames[index], self._matrix) * self._inside for index in indices]
        down, across = (-1 if flip else 1 for flip in (self.apex_down, self.mirrored))
        new = [
            picture[::down, ::across]
            for picture in pictures
            if self._inside.any() and np.ptp(picture[self._inside]) > _BLANK
        ]
        self._pictures += new
        return new

    def mirror_images(self) -> list[np.ndarray]:
        return [picture[:, ::-1] for picture in self._pictures[:_MIRROR_LOOKS]]

    def _forget(self) -> None:
        self._taken: set[int] = set()
        self._pictures: list[np.ndarray] = []
        self.seen = self.reflected = np.empty((0, SCORES))


class ViewGate:
    def __init__(
        self, model: ViewModel, orientation: Orientation, precision: str, hardware: Hardware
    ) -> None:
        self._engine = Engine(model, precision, hardware)
        self._first_format, self._mirrored = model.format == 1, orientation == "mirrored"

    def __call__(self, clips: Sequence[tuple[np.ndarray, np.ndarray]]) -> list[Verdict]:
        """For each clip's frames, uint8 [T, H, W], and sector outline. It reads only the preview's frames."""
        viewings = [_Viewing(*clip, self._first_format, self._mirrored) for clip in clips]
        self._look(viewings, _FIRST_LOOKS)
        # The outline of a dark or cropped sector can hide which end is its tip.
        for viewing in (overturned := [each for each in viewings if each.mean[UPSIDE_DOWN] > 0.5]):
            viewing.turn_over()
        self._look(overturned, _FIRST_LOOKS)
        self._look([each for each in viewings if np.delete(each.mean, _MEASURED).max() < _PLAIN], _ALL_LOOKS)
        if not self._first_format:
            self._reflect([each for each in viewings if each.mean[_MEASURED].sum() > 0.5])
        return [_verdict(viewing) for viewing in viewings]

    def _look(self, viewings: list[_Viewing], looks: int) -> None:
        scores = self._scores([viewing.new_pictures(looks) for viewing in viewings])
        for viewing, seen in zip(viewings, scores, strict=True):
            viewing.seen = np.concatenate([viewing.seen, seen])

    def _reflect(self, viewings: list[_Viewing]) -> None:
        """A view must hold in a mirror too, where the network makes other mistakes."""
        scores = self._scores([viewing.mirror_images() for viewing in viewings])
        for viewing, seen in zip(viewings, scores, strict=True):
            viewing.reflected = seen[:, IN_A_MIRROR]

    def _scores(self, pictures: list[list[np.ndarray]]) -> list[np.ndarray]:
        if not any(pictures):
            return [np.empty((0, SCORES))] * len(pictures)
        (logits,) = self._engine(np.stack([picture for some in pictures for picture in some]))
        probabilities = np.pad(softmax(logits), [(0, 0), (0, SCORES - logits.shape[1])])
        return np.split(probabilities, np.cumsum([len(some) for some in pictures])[:-1])


def _shares(mean: np.ndarray) -> dict[View, float]:
    """The evidence for each view. Those with four chambers must lie as the lab's orientation says."""
    shares = {view: mean[either_way(view)].sum() for view in VIEWS}
    # No lab mirrors its five-chamber view alone, and a three-chamber view is laid out like one that is.
    shares[View.A3C] += mean[score_index(View.A5C, mirrored=True)]
    return shares | {view: mean[score_index(view)] for view in (View.A4C, View.A5C)}


def _verdict(viewing: _Viewing) -> Verdict:
    evidence, mean = vocabulary().evidence, viewing.mean
    verdict = Verdict(View.OTHER, viewing.mirrored, viewing.apex_down, None)
    elsewhere = (viewing.seen[:, _APICAL].sum(axis=1) <= 1 - evidence.changed).sum()
    if elsewhere >= max(2, evidence.changed_share * len(viewing.seen)) and mean[_MEASURED].sum() > 0.5:
        return replace(verdict, refusal=Withheld("wrong_view", "the view changes during the clip"))
    shares = _shares(mean)
    opposite = "standard" if viewing.mirrored else "mirrored"
    remedy = f"if your lab's orientation is {opposite}, set ef.orientation={opposite}"
    for view in MEASURED:
        # A lab that mirrors its four-chamber view may leave the two-chamber one as it is.
        free = viewing.mirrored and view is View.A2C
        right_way, other_way = mean[either_way(view)]
        if other_way >= evidence.mirrored[view] and not free:
            detail = f"the clip may be {vocabulary().views[view].description}, the other way round; {remedy}"
            return replace(verdict, mirrored=not viewing.mirrored, refusal=Withheld("mirrored", detail))
        if shares[view] >= evidence.measured[view] and mean[_APICAL].sum() >= evidence.apical:
            as_stored = free and other_way > right_way
            return replace(verdict, view=view, mirrored=viewing.mirrored and not as_stored)
    view = max((view for view in VIEWS if view not in MEASURED), key=shares.__getitem__)
    view = view if shares[view] >= evidence.named else View.OTHER
    detail = f"the clip looks like {vocabulary().views[view].description}"
    if mean[_APICAL].sum() > 0.5:
        detail += f"; {remedy}"
    return replace(verdict, view=view, refusal=Withheld("wrong_view", detail))
