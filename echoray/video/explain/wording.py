"""Attributes in words: basic sentences for a model to read, and explanations put together from phrases."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

import numpy as np
import yaml

from echoray.config import ASSETS
from echoray.video.contour.segments import ABNORMAL_MOTION, NORMAL, NOT_SEEN, SEGMENTS
from echoray.video.explain.facts import Facts
from echoray.video.explain.rules import SCALES
from echoray.video.records import EfRecord

Choose = Callable[[Sequence[str]], str]
_first: Choose = itemgetter(0)

_VALUE_NAMES = {
    "septal_bulge": "Bulge {:.0f}",
    "basal_descent": "Descent {:.0f}",
    "apex_movement": "Apex travel {:.0f}",
    "length_width_ratio": "Ratio {:.1f}",
    "sector_intersection": "Intersection {:.0f}",
    "image_quality": "Contrast {:.0f}",
}


@cache
def phrases() -> dict[str, Any]:
    return yaml.safe_load((ASSETS / "narration" / "phrases.yaml").read_bytes())


def explanation(record: EfRecord, facts: Facts, findings: str | None = None) -> str:
    """A row's whole text, with a model's wording of the findings if there is one."""
    limits = phrases()["limits"]
    closing = [limits["scope"].format(view=limits["views"]["a4c" if facts.walls is SEGMENTS else "a2c"])]
    if unseen := facts.segments(NOT_SEEN):
        closing.insert(0, limits["unseen"].format(segments=_listed(unseen)))
    rhythm = [limits["irregular"]] if record.irregular else []
    findings = findings or composed(facts, hedged=is_in_doubt(record))
    parts = _paragraph([_headline(record, facts)]), findings, _paragraph(rhythm + closing)
    return " ".join(filter(None, parts))


def is_in_doubt(record: EfRecord) -> bool:
    """Whether the interval holds both a normal and a reduced ejection fraction."""
    return NORMAL in record.categories and len(record.categories) > 1


def _hedged(clause: str) -> str:
    hedges = phrases()["hedges"]
    return re.sub(rf"\b(?:{'|'.join(hedges)})\b", lambda plain: hedges[plain[0]], clause)


def _headline(record: EfRecord, facts: Facts) -> str:
    """The numbers. No model words these."""
    wordings = phrases()["headline"]
    text = wordings["estimate"].format(grade=_grade(facts), ef=facts.ef)
    if record.ef_low is None:
        return text
    straddles = is_in_doubt(record)
    text = _hedged(text) if straddles else text
    reach = {True: wordings["may_be_normal"], False: wordings["may_be_reduced"], None: ""}[
        facts.abnormal["ef"]
    ]
    return f"{text} (90% interval {record.ef_low:.0f} to {record.ef_high:.0f}%{reach * straddles})"


def composed(facts: Facts, choose: Choose = _first, hedged: bool = False) -> str:
    """What is abnormal and why it matters. Empty if nothing is: a contour is too coarse to rule a finding out."""
    motion = _motion(facts, choose, explained=not hedged)
    sentences = list(map(_hedged, motion) if hedged else motion)
    for name in facts.scales:
        if facts.abnormal[name] and hedged and SCALES[name].when_failing is not None:
            sentences.append(_hedged(_finding(facts, name, choose)))
        elif facts.abnormal[name]:
            sentences.append(f"{_finding(facts, name, choose)}, {choose(phrases()['consequences'][name])}")
    return _paragraph(sentences)


def synthetic(facts: Facts, rng: np.random.Generator) -> str:
    """A text to learn from, in any of the wordings."""

    def choose(wordings: Sequence[str]) -> str:
        return wordings[int(rng.integers(len(wordings)))]

    return composed(facts, choose) or _paragraph([choose(phrases()["findings"]["motion"][NORMAL])])


def basic_sentences(facts: Facts) -> str:
    """What a language model is told: each value and its meaning, one a line."""
    meaning = "may be normal or not" if facts.abnormal["ef"] is None else f"is {_grade(facts)}"
    motion = list(_motion(facts, _first, explained=False)) or phrases()["findings"]["motion"][NORMAL][:1]
    lines = [f"EF {facts.ef:.0f}% {meaning}", *motion]
    for name in facts.scales:
        lines.append(f"{_VALUE_NAMES[name].format(facts.values[name])} means {_finding(facts, name, _first)}")
    return "\n".join(_paragraph([line]) for line in lines)


def _finding(facts: Facts, name: str, choose: Choose) -> str:
    return choose(phrases()["findings"][name][facts.labels[name]])


def _motion(facts: Facts, choose: Choose, explained: bool) -> Iterator[str]:
    wordings = phrases()["findings"]["motion"]
    clauses = [choose(wordings["global"])] if facts.is_global else []
    for label in reversed(ABNORMAL_MOTION):
        if names := [name for name in facts.regional if facts.labels[name] == label]:
            clauses.append(choose(wordings[label]).format(segments=_listed(names)))
    if clauses and explained and facts.abnormal["ef"]:
        clauses[0] += f", {choose(phrases()['consequences']['motion'])}"
    if facts.is_global and (spared := facts.segments(NORMAL)):
        clauses.append(choose(wordings["spared"]).format(segments=_listed(spared)))
    yield from clauses


def _listed(segments: list[str]) -> str:
    *others, last = (name.replace("_", " ") for name in segments)
    if not others:
        return f"the {last}" if last.endswith("cap") else f"the {last} segment"
    return f"the {', '.join(others)} and {last} segments"


def _grade(facts: Facts) -> str:
    return phrases()["headline"]["grades"]["borderline" if len(facts.grades) > 1 else facts.grades[0]]


def _paragraph(sentences: list[str]) -> str:
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)
