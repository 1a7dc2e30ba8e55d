"""Applies a report's addenda and dictated corrections to what it said before them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from echoray.reports.ontology.lexicon import Lexicon
from echoray.reports.ontology.terms import Meaning, Ontology
from echoray.reports.reading import cues
from echoray.reports.reading.model import Reading, Sentence
from echoray.reports.records import UNGRADED, Fact, Finding, Measurement, is_abnormal, is_current
from echoray.reports.text.sections import NOT_RESULTS

_VAGUE = ("heart", "valves")
_CLAUSE_END = re.compile("[;:,]|$")
_NUMBERED = re.compile(r"(?:addendum|amendment) ?(?:#|no\.? ?)?(\d)(?![\d/.-]|:\d| \w{3,9} \d{4})", re.I)
_MOST_CORRECTIONS = 60
# A number that changes by more than this share may no longer fit the words that stood beside it.
_LARGE_CHANGE = 0.15


class _Said(NamedTuple):
    sentence: Sentence
    fact: Fact

    @property
    def stands(self) -> bool:
        return any(fact is self.fact for fact in self.sentence.facts)


class Corrections:
    def __init__(self, ontology: Ontology, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._subjects = {name: Meaning.parse(m.of)[:2] for name, m in ontology.measurements.items() if m.of}

    def apply(self, reading: Reading) -> None:
        if not (any(section.addendum for section in reading.sections) or cues.may_correct(reading.text)):
            return
        # Wherever an addendum is printed, it was written last.
        numbers = _addendum_numbers(reading)
        ordered = sorted(reading.sentences, key=lambda each: (bool(each.addendum), numbers.get(each, 0)))
        correcting = [index for index, each in enumerate(ordered) if _may_correct(each)]
        reading.unclear_correction = any(
            _retracts(ordered[index]) for index in correcting[_MOST_CORRECTIONS:]
        )
        for index in correcting[:_MOST_CORRECTIONS]:
            sentence = ordered[index]
            earlier = [each for each in ordered[:index] if not _same_addendum(reading, each, sentence)]
            before = [_Said(each, fact) for each in earlier for fact in each.facts if is_current(fact)]
            if before and not self._correct(sentence, before):
                reading.unclear_correction = True

    def _correct(self, sentence: Sentence, before: list[_Said]) -> bool:
        """False if it takes something back, and it is not clear what."""
        error = cues.ERROR.search(sentence.text)
        error = error or (cues.EXPLAINED_AWAY.search(sentence.text) if sentence.addendum else None)
        for fact in list(_near_error(sentence, error)) if error else ():
            if quoted := [said for said in before if _is_quoted(fact, said.fact)]:
                sentence.overrule(fact, "named as wrong", "the correction only quotes it", "withdrawn")
                self._withdraw(sentence, quoted)
        for fact in filter(is_current, sentence.facts):
            self._replace(sentence, fact, before)
        if sentence.corrects:
            return True
        if sentence.addendum and cues.REWORDING.search(sentence.text):
            return bool(cues.PAPERWORK.search(sentence.text))
        if sentence.facts or not error:
            self._correct_loosely(sentence, before)
            return True
        if (named := self._named(sentence, before)) is None:
            # Outside an addendum, "incorrect" is more often said of a probe than of the report.
            return bool(cues.PAPERWORK.search(sentence.text)) or not (
                sentence.addendum or cues.DISREGARD.search(sentence.text)
            )
        self._withdraw(sentence, named)  # "the mitral finding was entered in error"
        return bool(named) or not sentence.addendum

    def _replace(self, sentence: Sentence, new: Fact, before: list[_Said]) -> None:
        if isinstance(new, Finding) and new.structure in _VAGUE and is_abnormal(new):
            meant = [said for said in before if _same_subject(said.fact, new) and _is_abnormal(said.fact)]
            structures = {self._subject(said.fact)[0] or "" for said in meant}
            if len(structures) > 1 and new.value not in UNGRADED:
                self._doubt(sentence, meant, "a correction changes one of several such findings")
                return
            new.structure = structures.pop() if len(structures) == 1 else new.structure
        rivals = [said for said in before if _contradicts(new, said.fact, _retracts(sentence))]
        self._withdraw(sentence, rivals)
        if isinstance(new, Measurement) and any(_differs_much(new, said.fact) for said in rivals):
            worded = [said for said in before if self._subject(said.fact) == self._subject(new)]
            self._doubt(sentence, worded, "a correction changes the number that it rests on")

    def _correct_loosely(self, sentence: Sentence, before: list[_Said]) -> None:
        """For a correction that contradicts nothing in so many words."""
        if cues.SLIP.match(sentence.text) and not sentence.addendum:  # "Severe TR. Correction: severe MR."
            aspects = {self._subject(fact)[1] for fact in sentence.facts}
            last = [said for said in before if said.sentence is before[-1].sentence]
            self._withdraw(sentence, [said for said in last if self._subject(said.fact)[1] in aspects])
        elif sentence.addendum and (
            cues.CORRECTION.search(sentence.text)
            or cues.CONTRAST.search(sentence.text)
            or (not sentence.facts and cues.DENIES_GRADE.search(sentence.text))
        ):
            restated = {(f.structure, f.aspect) for f in sentence.findings if f.assertion == "present"}
            named = self._named(sentence, before) or []
            doubted = [
                said for said in named if _is_abnormal(said.fact) and self._subject(said.fact) not in restated
            ]
            if cues.OTHER_SITE.search(sentence.text):  # "the mass is in the right atrium, not the left"
                moved = {f.aspect for f in sentence.findings if f.assertion == "present" and is_abnormal(f)}
                subjects = ((said, self._subject(said.fact)) for said in before if _is_abnormal(said.fact))
                elsewhere = [said for said, subject in subjects if subject[1] in moved]
                doubted += [said for said in elsewhere if self._subject(said.fact) not in restated]
            self._doubt(sentence, doubted, "an addendum questions it, in words that were not understood")

    def _named(self, sentence: Sentence, before: list[_Said]) -> list[_Said] | None:
        """What was said of the things that a sentence names. None if it names nothing."""
        terms = [item.term for item in self._lexicon.scan(sentence.text, 0, len(sentence.text))]
        structures = {name for term in terms if not term.vague for site in term.sites for name in site}
        aspects = {sense.aspect for term in terms for sense in term.senses if not sense.hint}
        if (names := {name for term in terms for name in term.measures}) and not aspects:
            return [said for said in before if getattr(said.fact, "name", "") in names]
        if not (structures or aspects):
            return None
        subjects = ((said, *self._subject(said.fact)) for said in before)
        return [
            said
            for said, structure, aspect in subjects
            if (not structures or structure in structures) and (not aspects or aspect in aspects)
        ]

    def _withdraw(self, correction: Sentence, wrong: Sequence[_Said]) -> None:
        for sentence, fact in (said for said in wrong if said.stands):
            facts = [fact]
            if isinstance(fact, Measurement):
                facts += [
                    f
                    for f in sentence.findings
                    if f.value == "measured" and self._subject(f) == self._subject(fact)
                ]
            for each in facts:
                sentence.overrule(each, "corrected", "a later correction takes it back", "withdrawn")
            _note(correction, sentence)

    def _doubt(self, correction: Sentence, doubted: Sequence[_Said], why: str) -> None:
        for sentence, fact in (said for said in doubted if said.stands):
            if isinstance(fact, Finding) and fact.assertion == "present" and fact.value != "measured":
                sentence.overrule(fact, "corrected", why, "uncertain")
                _note(correction, sentence)

    def _subject(self, fact: Fact) -> tuple[str | None, str]:
        if isinstance(fact, Finding):
            return fact.structure, fact.aspect
        return self._subjects.get(fact.name, (None, fact.name))


def _addendum_numbers(reading: Reading) -> dict[Sentence, int]:
    """The number of each sentence's addendum, where they are numbered: the newest may be printed first."""
    numbers: dict[Sentence, int] = {}
    number = end = 0
    for sentence in reading.sentences:
        if sentence.addendum:
            if mark := _NUMBERED.search(reading.text, end, sentence.start):
                number = int(mark[1])
            numbers[sentence] = number
        end = sentence.end
    return numbers


def _note(correction: Sentence, corrected: Sentence) -> None:
    if corrected not in correction.corrects:
        correction.corrects.append(corrected)


def _retracts(sentence: Sentence) -> bool:
    said = f"{sentence.addendum} {sentence.text}".lstrip()
    return cues.may_correct(said) and bool(cues.CORRECTION.search(said) or cues.ERROR.search(said))


def _may_correct(sentence: Sentence) -> bool:
    return sentence.section not in NOT_RESULTS and (bool(sentence.addendum) or _retracts(sentence))


def _same_addendum(reading: Reading, first: Sentence, second: Sentence) -> bool:
    """An addendum's sentences do not correct each other, unless they say so."""
    if not first.addendum or cues.CORRECTION.search(second.text):
        return False
    between = reading.text[min(first.end, second.end) : max(first.start, second.start)]
    return second.addendum.lower() not in between.lower()


def _is_abnormal(fact: Fact) -> bool:
    return isinstance(fact, Finding) and is_abnormal(fact)


def _near_error(sentence: Sentence, error: re.Match[str]) -> Iterator[Fact]:
    """The facts that "... should read", "... was an artifact" or "disregard ..." may speak of."""
    start = max(sentence.text.rfind(mark, 0, error.start()) for mark in ";:") + 1
    end = error.start()
    if cues.DISREGARD.match(error[0]) and (closing := _CLAUSE_END.search(sentence.text, error.end())):
        end = closing.start()
    for fact in sentence.facts:
        if not is_current(fact) or sentence.start + start <= fact.start < fact.end <= sentence.start + end:
            yield fact


def _same_subject(old: Fact, new: Fact) -> bool:
    if isinstance(old, Measurement) or isinstance(new, Measurement):
        return getattr(old, "name", 0) == getattr(new, "name", 1) and old.phase == new.phase
    same_place = old.structure == new.structure or old.structure in _VAGUE or new.structure in _VAGUE
    elsewhere = old.parts and new.parts and set(old.parts).isdisjoint(new.parts)
    return same_place and not elsewhere and (old.aspect, old.phase) == (new.aspect, new.phase)


def _is_quoted(wrong: Fact, old: Fact) -> bool:
    if isinstance(wrong, Finding) and isinstance(old, Finding):
        names_it = wrong.value in UNGRADED and is_abnormal(old)
        return (
            _same_subject(old, wrong) and wrong.value != "measured" and (names_it or wrong.value == old.value)
        )
    return _same_subject(old, wrong) and _ends(old) == _ends(wrong)


def _ends(number: Fact) -> tuple[float | None, float | None]:
    return getattr(number, "low", None), getattr(number, "high", None)


def _contradicts(new: Fact, old: Fact, retracts: bool) -> bool:
    if isinstance(new, Measurement) and isinstance(old, Measurement):
        other_method = new.method and old.method and new.method != old.method and not retracts
        adds = new.name == "lesion_size" or other_method or _ends(new) == _ends(old)
        return _same_subject(old, new) and not adds
    if not (isinstance(new, Finding) and isinstance(old, Finding)) or "measured" in (new.value, old.value):
        return False
    if (new.aspect, new.value) == ("morphology", "normal") and not new.qualifiers:
        return old.structure == new.structure and is_abnormal(old) and (retracts or old.aspect == new.aspect)
    if new.value in UNGRADED and is_abnormal(old):
        # Naming it again takes nothing back, but it settles a doubt.
        return _same_subject(old, new) and (old.assertion, new.assertion) == ("uncertain", "present")
    return _same_subject(old, new) and (old.value, old.assertion) != (new.value, new.assertion)


def _differs_much(new: Measurement, old: Fact) -> bool:
    after = new.standard_low or new.standard_high
    before = getattr(old, "standard_low", None) or getattr(old, "standard_high", None)
    return bool(after and before and abs(after - before) > _LARGE_CHANGE * abs(before))
