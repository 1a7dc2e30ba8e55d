"""From measures to labels. A finding stands only if it is plausible, and holds however the heart is read."""

import math
from collections.abc import Callable, Sequence
from statistics import mean, median

from echoray.video.contour.segments import (
    ABNORMAL_MOTION,
    AKINETIC,
    DYSKINETIC,
    HYPOKINETIC,
    NORMAL,
    NOT_SEEN,
    segments_in,
)
from echoray.video.explain.attributes import BeatMeasures
from echoray.video.explain.rules import MOTION, RULES, SCALES
from echoray.video.explain.thresholds import Thresholds
from echoray.video.records import Attribute

_MOTIONS = (NORMAL, *ABNORMAL_MOTION)
# Places in the row of segments: one side, the apex, and the other side.
_WALLS = (slice(0, 2), slice(2, 5), slice(5, 7))
# By attribute, from 0 for nothing to see.
Grades = dict[str, int]


def label(
    thresholds: Thresholds, beats: Sequence[BeatMeasures], altered: Sequence[BeatMeasures] = ()
) -> list[Attribute]:
    """Values are medians over the `beats`. `altered` are one of them in other pictures, and only take findings away."""
    usual = _median(beats)
    needed = math.ceil(RULES.share_of_beats * len(beats))

    def held(grade: Callable[[BeatMeasures, bool], Grades]) -> Grades:
        """The medians' grades, as far as enough beats and all the altered pictures come near them.

        Were each reading held to the limit itself, the noisiest would decide.
        """
        in_beats, in_altered = ([grade(reading, True) for reading in group] for group in (beats, altered))
        return {
            name: min(
                found, sorted(each[name] for each in in_beats)[-needed], *(each[name] for each in in_altered)
            )
            for name, found in grade(usual, False).items()
        }

    seen = [name for name in segments_in(usual.values) if name not in usual.unseen]
    is_failing = usual.ef < MOTION.global_ef
    grades = held(lambda beat, near: _scale_grades(thresholds, beat, near))
    for name, grade in _scale_grades(thresholds, usual, near=False).items():
        scale = SCALES[name]
        if scale.of_picture:
            grades[name] = grade
        elif is_failing and scale.when_failing is not None:
            grades[name] = max(grade, scale.is_beyond(usual.values[name], scale.when_failing))
    labels = {name: (NORMAL, *SCALES[name].labels)[grade] for name, grade in grades.items()}

    motions = dict.fromkeys(seen, 0)
    if is_failing:
        spared = held(lambda beat, near: _spared(thresholds, beat, seen, near))
        motions = {name: 1 - spared[name] for name in seen}
    if usual.sharp and seen:
        alone = held(lambda beat, _: _weakness(thresholds, beat, seen, usual.ef))
        motions = {name: max(motions[name], alone[name]) for name in seen}
    labels |= {name: _MOTIONS[grade] for name, grade in motions.items()}
    return [
        Attribute(name=name, value=round(value, 2), label=labels.get(name, NOT_SEEN))
        for name, value in usual.values.items()
    ]


def needs_confirming(attributes: Sequence[Attribute]) -> bool:
    """Whether there is a regional or shape finding."""
    labels = {attribute.name: attribute.label for attribute in attributes}
    motions = {labels[name] for name in segments_in(labels)} - {NOT_SEEN}
    return len(motions) > 1 or any(
        labels.get(name, NORMAL) != NORMAL
        for name, scale in SCALES.items()
        if not scale.of_picture and (scale.when_failing is None or motions != {HYPOKINETIC})
    )


def _median(beats: Sequence[BeatMeasures]) -> BeatMeasures:
    return BeatMeasures(
        {name: median(beat.values[name] for beat in beats) for name in beats[0].values},
        median(beat.ef for beat in beats),
        [name for name in beats[0].values if 2 * sum(name in beat.unseen for beat in beats) >= len(beats)],
        2 * sum(beat.sharp for beat in beats) > len(beats),
    )


def _scale_grades(thresholds: Thresholds, beat: BeatMeasures, near: bool) -> Grades:
    return {
        name: sum(scale.is_beyond(beat.values[name], limit, near) for limit in thresholds.limits[name])
        for name, scale in SCALES.items()
        if name in beat.values
    }


def _spared(thresholds: Thresholds, beat: BeatMeasures, seen: list[str], near: bool) -> Grades:
    """1 for the segments of each wall that moves well while another hardly moves.

    One segment of an inferred contour says little, but a wall's mean agrees with an expert's tracing.
    """
    walls = [[name for name in segments_in(beat.values)[wall] if name in seen] for wall in _WALLS]
    shares = {
        place: mean(beat.values[name] / thresholds.of_segment(name).usual for name in wall)
        for place, wall in enumerate(walls)
        if len(wall) > 1
    }
    slack = MOTION.slack * near
    uneven = min(shares.values(), default=1) < MOTION.weak_wall + slack
    return {
        name: int(uneven and shares.get(place, 0) > MOTION.spared_wall - slack)
        for place, wall in enumerate(walls)
        for name in wall
    }


def _weakness(thresholds: Thresholds, beat: BeatMeasures, seen: list[str], ef: float) -> Grades:
    own, walls = median(beat.values[name] for name in seen), segments_in(beat.values)
    grades = {}
    for name in seen:
        motion, limits = beat.values[name], thresholds.of_segment(name)
        # The opposite wall makes up for this one when the heart shifts sideways.
        pair = {name, walls[-1 - walls.index(name)]}.intersection(seen)
        usual = sum(thresholds.of_segment(wall).usual for wall in pair)
        if sum(beat.values[wall] for wall in pair) > MOTION.narrowing_share * usual:
            found = NORMAL
        elif motion < min(limits.still, MOTION.still_share * own, own - MOTION.still_gap):
            found = DYSKINETIC if motion < -limits.still - MOTION.still_gap else AKINETIC
        elif motion < max(limits.weak, MOTION.weak_share * limits.usual * (ef < MOTION.weak_ef)):
            found = HYPOKINETIC
        else:
            found = NORMAL
        grades[name] = _MOTIONS.index(found)
    return grades
