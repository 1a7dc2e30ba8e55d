"""Finds a report's headings, and the kind of section that each opens."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from echoray.reports.text.sentences import WORD

_MAJOR = frozenset({"findings", "impression", "recommendation"})
_UNFINISHED = re.compile(r"(?:[a-z,;] ?\r?\n|[a-z]: )[ ]*\Z")
_LABEL_CHARS = 60
_LABEL_WORDS = 6
_DOUBLED = re.compile(r"(.)\1+")
# A pattern that opens with a set of characters is searched for much faster than one that opens with a choice.
_LABEL_END = re.compile(
    r"[-–—:\n\r,.)](?:(?<=(?:sion|mary)\))|(?<=[:\n\r])"
    r"|(?<=[A-Za-z]{3} [-–—])[-–—]* |(?<=[A-Za-z]{3}\.)(?=,)|(?<=[A-Z]{4}[,.]))"
)
_LABEL_START = re.compile(r".*(?![a-z])(?:[\n\r:;,|•>\]]|\.(?!\w)|\s{3}|\t|- - |--|==|__)", re.DOTALL)
_CAPITALS = re.compile(r"(?<![^\s.])(?:[A-Z][A-Z/&()-]+ ?){1,4}$")
_BARE_CAPITALS = re.compile(
    r"\b(?:IMPRESSIONS?|CONCLUSIONS?|FINDINGS)(?= +(?:[A-Z][a-z]|1[.)] ))|In (?:summary|conclusion),"
)
_BARE_OPENINGS = ("IMPRESSION", "CONCLUSION", "FINDINGS", "In summary", "In conclusion")
_NOT_IN_LABEL = re.compile(r"\b(?:is|are|was|were|no|with|see|as|in|has|normal|mild|moderate|severe)\b", re.I)
_VALUE_NEXT = re.compile(r"[ \t]*[<>~]?\d+(?![.)]\s|[/\dDd]|-[Dd])")
_DATED_STUDY = re.compile(r"\s*echo\w*\W.*(?:19|20)\d\d", re.I)
# A field's value, whatever words follow it: "55% (prior 30%)".
_RESULT = re.compile(r"\s*[<>~]?\d[\d. -]{0,12}(?:%|[cm]m|c?m/s|m[lL]|[(\[])")
_LOWER_CASE_WORD = re.compile(r"(?<![\w(])(?!and\b)[a-z]")
# The same, in Title Case, after the end of a statement or a title.
_INLINE_HEADING = re.compile(
    r"(?:\d \S+|[,.] [a-z]+ [a-z]+|\d|REPORT|(?<=: )[a-z]+) "
    r"(Measurements|Findings|Impressions?|Conclusions?|Summary|Indications?|Recommendations?)$"
)
_AT_REST = ("rest", "resting", "baseline")
_AROUND_PROCEDURE = re.compile(r"\W*(?:pre|post)[- ]?(?:procedur(?:e|al)|operative)\W*$", re.I)


class Heading(NamedTuple):
    start: int
    end: int
    kind: str
    key: str


def _key(label: str) -> tuple[str, ...]:
    words = WORD.findall(label.lower().replace("(s)", ""))
    if len(words) > 4 and all(len(word) == 1 for word in words):
        words = ["".join(words)]
    return tuple([_stem(word) for word in words if not word.isdigit()])


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", word).removesuffix("s")


def _label_ends(text: str) -> Iterator[tuple[int, int]]:
    for mark in _LABEL_END.finditer(text):
        start, end = mark.span()
        yield start - (text[start] in "-–—"), end  # a dash counts from the space before it
    yield len(text), len(text)


def _only_wraps(text: str, start: int) -> bool:
    """Whether a word such as "peak" or "findings" stands alone only because its sentence wraps around it."""
    if not text[start].islower() or text[max(0, start - 4 * _LABEL_CHARS) : start].islower():
        return False
    return _UNFINISHED.search(text, max(0, start - _LABEL_CHARS), start) is not None


class Headings:
    def __init__(self, headings: Mapping[str, Mapping[Any, Sequence[str]]]) -> None:
        self._labels = {_key(label): kind for kind, of in headings.items() for label in of.get("labels", ())}
        self._words = {kind: {_key(word)[0] for word in of.get("words", ())} for kind, of in headings.items()}
        self._kind = lru_cache(maxsize=4096)(self._classify)

    def __call__(self, text: str) -> list[Heading]:
        bare = _BARE_CAPITALS.finditer(text) if any(word in text for word in _BARE_OPENINGS) else ()
        found = [Heading(*match.span(), self._kind(match[0]) or "", "") for match in bare]
        floor = 0
        for end, after in _label_ends(text):
            if heading := self._ending_at(text, max(floor, end - _LABEL_CHARS), end, after):
                found.append(heading)
            floor = after
        apart: list[Heading] = []
        for heading in sorted(found):
            if heading.kind and (not apart or heading.start >= apart[-1].end):
                apart.append(heading)
        return apart

    def _ending_at(self, text: str, lowest: int, end: int, after: int) -> Heading | None:
        """The heading that a colon, a dash or a line break from `end` to `after` closes, if there is one."""
        mark, cut_off = text[end:after], end - lowest == _LABEL_CHARS
        if mark in "\r\n" and cut_off and text[lowest].isalnum():
            return None  # a long line with no colon
        window = text[lowest:end].rstrip(" \t*#=_-.]>")
        before = _LABEL_START.match(window)
        label = window[before.end() :] if before else window
        if mark in "\r\n" and before and WORD.search(before[0]):
            return None
        kind = self._kind(label) if before or not cut_off else None
        if mark == ":" and kind in (None, "anatomy") and (inner := self._run_in(window, label)):
            label, kind = inner, self._kind(inner)
        if kind is None or not (mark == ":" or self._stands_alone(label, kind, mark)):
            return None
        if kind not in ("anatomy", "impression", "indication") and _VALUE_NEXT.match(text, after):
            return None
        start = lowest + len(window) - len(label.lstrip())
        return None if _only_wraps(text, start) else Heading(start, after, kind, " ".join(_key(label)))

    def _run_in(self, window: str, label: str) -> str | None:
        """A heading whose line break was lost: "no effusion IMPRESSION:"."""
        if capitals := _CAPITALS.search(label):
            for candidate in (capitals[0], capitals[0].split()[-1]):
                if _key(candidate) not in self._labels and self._kind(candidate) in _MAJOR:
                    return candidate
        return inline[1] if (inline := _INLINE_HEADING.search(window)) else None

    def _stands_alone(self, label: str, kind: str, mark: str) -> bool:
        """With no colon, "History of stroke" and "Trace findings" are sentences, not headings."""
        key = _key(label)
        if kind == "anatomy":
            bare = mark in "\r\n" and not any(map(str.isdigit, label[3:]))
            listed = key in self._labels and "quality" not in key
            return bare and (listed or self._words["anatomy"].issuperset(set(key) - {"left", "right"}))
        if key[0] == "reason" or (
            len(key) == 2 and mark in "\r\n" and (key[0] in _AT_REST or key[1] == "measurement")
        ):
            return key[0] != "reason" or mark not in ",."
        if key in self._labels:
            return mark in "\r\n" or (kind not in ("stress", "findings") and len(key[0]) > 7)
        return len(key) == 1 or (len(key) <= 4 and mark in "\r\n" and not _LOWER_CASE_WORD.search(label))

    def _classify(self, label: str) -> str | None:
        key = _key(label)
        if not key or len(key) > _LABEL_WORDS or _DATED_STUDY.match(label) or _RESULT.match(label):
            return None
        if _AROUND_PROCEDURE.match(label):
            return "anatomy"  # it stays in the text, where it says when the findings held
        if key in self._labels:
            return self._labels[key]
        if _NOT_IN_LABEL.search(label):
            return None
        kinds = [kind for kind, words in self._words.items() if not words.isdisjoint(key)]
        if "recommendation" in kinds and "impression" in kinds:
            return "impression"
        if "anatomy" in kinds and kinds[0] != "indication":
            return "anatomy"
        return kinds[0] if kinds else None
