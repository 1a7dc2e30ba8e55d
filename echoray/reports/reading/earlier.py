"""A value from before a treatment is history, in a report that also gives the value since."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from echoray.reports.reading import cues
from echoray.reports.reading.model import Objection, Sentence
from echoray.reports.records import IMPLANTS, UNGRADED, Fact, Finding, is_abnormal, is_current

_PARTING = re.compile(r"[,;(]|\b(?:and|but|now|versus|vs)\b", re.I)
_CLAUSE_OPENING = re.compile(r"(?:^|[\n.;,:]|  )[\W\d]*\Z")
_LONGEST_SENTENCE, _LONGEST_BULLET, _MOST_LABELS = 400, 8, 30
_WHY = "it held before a treatment or an admission, and the report gives a later value"
_OLD_FINDING = Objection("earlier state", _WHY, "historical")
_OLD_NUMBER = Objection("earlier state", _WHY, "nothing")
_MAYBE_TREATED = Objection(
    "earlier state", "it held before a treatment that may have been for it", "uncertain"
)
_VAGUE = ("heart", "valves")


class _Staged(NamedTuple):
    """`stage` counts the treatments that a fact follows. It is not `labelled` if no label stands before it."""

    sentence: Sentence
    fact: Fact
    stage: int
    labelled: bool


def settle_earlier_states(text: str, sentences: list[Sentence]) -> None:
    if cues.may_look_back(text):
        _settle_stages(text, sentences)
        _settle_mentions(sentences)


def as_at_its_stage(sentence: Sentence) -> list[Fact]:
    """Its facts as they held then, for a sentence that is quoted with its label: "Baseline: severe MR"."""
    old = [ruling.fact for ruling in sentence.rulings if ruling.why == _WHY]
    kept = [fact for fact in sentence.facts if not any(fact is each for each in old)]
    return kept + [_as_stated(fact, sentence) if isinstance(fact, Finding) else fact for fact in old]


def _as_stated(finding: Finding, sentence: Sentence) -> Finding:
    hedged = any(frame.uncertain for each, frame in sentence.origins if each is finding)
    assertion = "absent" if finding.value == "none" else "uncertain" if hedged else "present"
    return finding.model_copy(update={"assertion": assertion})


def _settle_stages(text: str, sentences: list[Sentence]) -> None:
    """ "Pre-op: severe MR. Post-op: trace MR." """
    if not (labels := _labels(text)) or not any(stage for _, stage in labels):
        return
    staged = list(_staged(labels, sentences))
    last = {
        (_topic(each.fact), _state(each.fact)): each for each in sorted(staged, key=lambda each: each.stage)
    }
    restated = {_topic(each.fact) for each in staged if each.stage}
    for sentence, fact, stage, labelled in staged:
        later = [each for each in last.values() if each.stage > stage]
        if not labelled:
            later = [each for each in later if each.sentence.section == sentence.section]
        if any(_supersedes(each.fact, fact, labelled) for each in later):
            _give_way(sentence, fact)
        elif labelled and not stage and _is_treatable(fact) and _topic(fact) not in restated:
            sentence.overrule(fact, *_MAYBE_TREATED)


def _labels(text: str) -> list[tuple[int, int]]:
    """Where each label stands, and its stage."""
    labels: list[tuple[int, int]] = []
    count = 0
    for label in cues.STAGE.finditer(text):
        opens = _CLAUSE_OPENING.search(text, max(0, label.start() - _LONGEST_BULLET), label.start())
        if opens and not (label["plain"] and cues.STRESS_TEST.search(text)):
            is_later = not cues.BEFORE.match(label[0])
            count += is_later
            labels.append((label.start(), count * is_later))
    return labels[:_MOST_LABELS]


def _staged(labels: list[tuple[int, int]], sentences: list[Sentence]) -> Iterator[_Staged]:
    """A label holds up to the next one, within the kind of section that it opens."""
    sections: dict[int, str] = {}
    for sentence in sentences:
        for fact in filter(is_current, () if sentence.addendum else sentence.facts):
            index = bisect_left(labels, (fact.end,)) - 1
            if index < 0:
                yield _Staged(sentence, fact, 0, False)
            elif sections.setdefault(index, sentence.section) == sentence.section:
                yield _Staged(sentence, fact, labels[index][1], True)


def _supersedes(new: Fact, old: Fact, labelled: bool) -> bool:
    if not (isinstance(new, Finding) and isinstance(old, Finding)):
        return _topic(new) == _topic(old) and _state(new) != _state(old)
    if new.structure not in (old.structure, *_VAGUE) or new.value == "not assessed":
        return False
    if labelled and new.aspect in IMPLANTS and new.assertion == "present" and new.structure == old.structure:
        return is_abnormal(old) and old.aspect not in IMPLANTS and old.structure.endswith(("valve", "septum"))
    differs = new.value != old.value and not (new.value in UNGRADED and is_abnormal(old))
    return differs and _topic(new)[1:] == _topic(old)[1:] and (labelled or new.parts == old.parts)


def _is_treatable(fact: Fact) -> bool:
    return (
        isinstance(fact, Finding)
        and fact.assertion == "present"
        and cues.TREATABLE.search(f"{fact.value} {fact.aspect}") is not None
    )


def _settle_mentions(sentences: list[Sentence]) -> None:
    """Alone, "preoperative EF 30%" is this study's. Beside "EF 55%" it is not."""
    earlier = {id(fact): (sentence, fact) for sentence in sentences for fact in _earlier_facts(sentence)}
    if not earlier:
        return
    current = {
        _subject(fact)
        for sentence in sentences
        for fact in sentence.facts
        if id(fact) not in earlier and is_current(fact)
    }
    for sentence, fact in earlier.values():
        if _subject(fact) in current:
            _give_way(sentence, fact)


def _earlier_facts(sentence: Sentence) -> Iterator[Fact]:
    """Those from the clause of a cue up to the first clause that holds one."""
    facts = sentence.facts
    for cue in cues.EARLIER_STATE.finditer(sentence.text, 0, _LONGEST_SENTENCE) if facts else ():
        partings = [sentence.start + each.start() for each in _PARTING.finditer(sentence.text)]
        start = max((at for at in partings if at < sentence.start + cue.start()), default=sentence.start)
        first = min((fact.end for fact in facts if fact.end > start), default=sentence.end)
        end = min((at for at in partings if at >= first), default=sentence.end)
        if not cues.THIS_STUDY.search(sentence.text, start - sentence.start, end - sentence.start):
            yield from (fact for fact in facts if start < fact.end <= end)


def _give_way(sentence: Sentence, fact: Fact) -> None:
    sentence.overrule(fact, *(_OLD_FINDING if isinstance(fact, Finding) else _OLD_NUMBER))


def _topic(fact: Fact) -> tuple[object, ...]:
    if isinstance(fact, Finding):
        return fact.structure, fact.aspect, fact.value == "measured", fact.phase
    return fact.name, fact.phase


def _subject(fact: Fact) -> tuple[object, ...]:
    return *_topic(fact), isinstance(fact, Finding) and fact.value in UNGRADED


def _state(fact: Fact) -> tuple[object, ...]:
    return (fact.value, fact.assertion, *fact.parts) if isinstance(fact, Finding) else (fact.low, fact.high)
