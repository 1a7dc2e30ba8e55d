"""Finds the names, numbers and dates of people in a sentence, so that they are not copied into a table."""

import re
from collections.abc import Iterator
from functools import cache

import yaml

from echoray.config import ASSETS
from echoray.reports.ontology.kinds import Kind
from echoray.reports.ontology.lexicon import Item, Lexicon
from echoray.reports.ontology.terms import Ontology, any_of

SOURCE = (ASSETS / "reading" / "people.yaml").read_bytes()
_WORD = re.compile(r"[^\W\d_]+")
_CAPITALISED = re.compile(r"[^\W\d_a-z][^\W\d_]+(?:['’-][^\W\d_]+)*")
_ACTS_NEXT = re.compile(r"['’]s\b|, an? |,? (?:has|had|is a|was a|who|presents|underwent|[A-Z][a-z]+\b)")
# It may be an ordinary word: "John Small".
_SURNAME = re.compile(r" [A-Z][a-z]+(?=[.,;)]|$)")
_LAST_WORD = re.compile(r" [^\W\d_]+(?=[.,;:)]|['’]s\b|$)")
_INFLECTIONS = ("s", "es", "d", "ed", "ing", "ly", "er", "est")
_LOOK_BACK = 40
_NUMBERS = r"\b[A-Z]{0,3}\d[\d-]{5,}\b(?![.%])|\d{1,4}[/.-]\d\d?[/.-]\d{4}\b|\d\d?/\d\d?/\d\d\b|(?<!\S)[^\s@]{1,64}@\S+"
_TELEPHONE = r"\(?\b\d{3}\)?[ .]\d{3}[ .-]\d{4}\b|\bx\d{4,5}\b"


class People:
    def __init__(self, ontology: Ontology, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        titles = ontology.layout["title"]
        # In capitals, MR and MS are lesions.
        written = [title.title() for title in titles] + [
            title.upper() for title in titles if title not in ("mr", "ms")
        ]
        self._cued = re.compile(
            rf"\b(?:{any_of(written)}\b\.?|M[RS]\.(?= ?[A-Z]{{2}})|dr\b\.?)\s*(?:[A-Z]\.\s*)*[^\W\d_][\w'’-]*"
            rf"|\b(?i:{any_of(ontology.layout['identifier'])})\b[\s:#.]*[A-Z]{{0,3}}\d[\w/.-]*|{_NUMBERS}|{_TELEPHONE}"
        )

    def spans(self, sentence: str) -> list[tuple[int, int]]:
        """In order, and apart. An unknown word with a capital counts as a name."""
        merged: list[tuple[int, int]] = []
        for start, end in sorted(
            [*(match.span() for match in self._cued.finditer(sentence)), *self._names(sentence)]
        ):
            if merged and not sentence[merged[-1][1] : start].strip(" ,.()"):
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return merged

    def _names(self, sentence: str) -> Iterator[tuple[int, int]]:
        unknown = [
            item for item in self._lexicon.scan(sentence, 0, len(sentence)) if item.kind == Kind.UNKNOWN
        ]
        yield from _unmarked_names(sentence, unknown, self._lexicon.ontology.vocabulary)
        for item in unknown:
            if not (word := _CAPITALISED.match(sentence, item.start)):
                continue
            if word[0].isupper():
                # Among capitals, only what follows a title or comes before a record number can be told.
                if len(word[0]) > 5 and (not sentence.isupper() or self._cued.search(sentence)):
                    yield word.span()
            elif item.start or _ACTS_NEXT.match(sentence, word.end()):
                surname = _SURNAME.match(sentence, word.end())
                yield word.start(), (surname or word).end()


def _unmarked_names(sentence: str, unknown: list[Item], terms: frozenset[str]) -> Iterator[tuple[int, int]]:
    """In any case: "thrombus in john smith", "phoned to okafor"."""
    runs: list[list[Item]] = []
    for item in unknown:
        word = sentence[item.start : item.end].casefold()
        if word.isalpha() and (word in _lists()["given names"] or not (word in terms or _is_ordinary(word))):
            if not runs or sentence[runs[-1][-1].end : item.start] not in (" ", "-", "'", "’"):
                runs.append([])
            runs[-1].append(item)
    for run in runs:
        start, end = run[0].start, run[-1].end
        words = _WORD.findall(sentence[start:end].casefold())
        if not _lists()["given names"].isdisjoint(words):
            surname = _LAST_WORD.match(sentence, end) if words[-1] in _lists()["given names"] else None
            yield start, surname.end() if surname else end
        elif _stands_for_person(sentence, start, end) or (len(words) > 1 and any(map(_is_strange, words))):
            yield start, end


def _is_ordinary(word: str) -> bool:
    stems = {word, *(word.removesuffix(ending) for ending in _INFLECTIONS)}
    stems |= {stem + "e" for stem in stems} | {stem[:-1] + "y" for stem in stems if stem.endswith("i")}
    stems |= {stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]}
    return not _lists()["ordinary"].isdisjoint(stems) or _ends_with(word, "endings")


def _is_strange(word: str) -> bool:
    return len(word) > 2 and not _ends_with(word, "weak endings")


def _ends_with(word: str, endings: str) -> bool:
    word = word.removesuffix("s") if not word.endswith(("ss", "us", "is")) else word
    return any(word[at:] in _lists()[endings] for at in range(3, len(word)))


def _stands_for_person(sentence: str, start: int, end: int) -> bool:
    lists = _lists()
    *earlier, before = ["", *_WORD.findall(sentence[max(0, start - _LOOK_BACK) : start].casefold())]
    after = _WORD.search(sentence, end, end + _LOOK_BACK)
    follows = before in lists["before"] and (
        before not in lists["after telling"] or not lists["telling"].isdisjoint(earlier)
    )
    leads = sentence.startswith(("'s", "’s"), end) or (after and after[0].casefold() in lists["after"])
    return bool(follows or leads) and _is_strange(sentence[start:end].casefold())


@cache
def _lists() -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in yaml.load(SOURCE, yaml.CBaseLoader).items()}
