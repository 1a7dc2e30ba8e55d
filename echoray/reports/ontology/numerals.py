"""Numbers as reports write them: ranges, decimal commas, spelled-out values and units."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from echoray.reports.ontology.terms import Unit

_ONES = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_TEENS = [
    "ten",
    "eleven",
    "twelve",
    *(stem + "teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")),
]
_DIGITS = ["zero", *_ONES]
NUMBER_WORDS = {word: value for value, word in enumerate(_DIGITS + _TEENS)}
NUMBER_WORDS |= {word: 20 + 10 * index for index, word in enumerate(_TENS)}
_DIGIT = f"(?:{'|'.join(_DIGITS)})"
_SPELLED = rf"(?:(?:{'|'.join(_TENS + _TEENS)})(?:[ -]{_DIGIT})?|{_DIGIT}(?: point(?: {_DIGIT}){{1,2}})?)\b"
_NUMBER = rf"(?:\d{{1,6}}(?:\.\d{{1,6}}|,\d\d?(?!\d|\.\d))?(?!\d)|\.\d{{1,6}}(?!\d)|{_SPELLED})"
_DECADE = re.compile(r"(?<=\d0)['’]?s\b")  # "in the 50s"
_BETWEEN = re.compile(r"between\s{1,3}\Z", re.IGNORECASE)


class Number(NamedTuple):
    """A value, a range, or a bound with None at its open end. `worded` is a range written with "to"."""

    low: float | None
    high: float | None
    unit: str | None
    start: int
    end: int
    worded: bool = False

    @property
    def ends(self) -> list[float]:
        if self.low is None:
            return [] if self.high is None else [self.high]
        return [self.low] if self.high is None else [self.low, self.high]


def _value(text: str) -> float:
    if not text[0].isalpha():
        return float(text.replace(",", "."))
    whole, _, decimals = text.casefold().partition(" point ")
    units = sum(NUMBER_WORDS.get(word, 0) for word in re.split("[ -]", whole))
    return float(f"{units}.{''.join(str(NUMBER_WORDS.get(word, 0)) for word in decimals.split())}")


def _any_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest that fits. Grouping them by first letter spares trying each one."""
    branches = []
    ordered = sorted(spellings, key=lambda text: (text[0], -len(text)))
    for first, group in groupby(ordered, lambda text: text[0]):
        rests = (
            re.escape(text[1:]).replace(r"\ ", r"\s?" if text != "cm 2" else r"\ (?=2(?![.,]?\d))")
            for text in group
        )
        branches.append(f"{re.escape(first)}(?:{'|'.join(rests)})")
    return "|".join(branches)


class NumberReader:
    def __init__(self, units: Mapping[str, Unit]) -> None:
        spellings = {
            text.lower(): name for name, unit in units.items() if not unit.of_body for text in unit.spellings
        }
        self._units = {text.replace(" ", ""): name for text, name in spellings.items()} | {"m": "m"}
        # "50s" is a decade, not seconds.
        unit = rf"(?!(?<=\d)s\b)(?:{_any_of(spellings)})(?:(?<=%)|(?![a-z]))"
        self.unit_pattern = unit
        self._unit_before = re.compile(rf"[(\[,\s]({unit})[)\]]?[\s:=|]*\Z", re.IGNORECASE)
        self._plain = self._pattern(r"--?|[–—‑−~]|to\b|or(?= \d)|,? maybe\b")

    @cached_property
    def _between(self) -> re.Pattern[str]:
        return self._pattern(r"[-–]|to\b|and\b")

    def _pattern(self, joins: str) -> re.Pattern[str]:
        unit, gap = self.unit_pattern, r"\s{0,3}"
        return re.compile(
            rf"(?P<low>{_NUMBER})(?:[\s-]{{0,6}}(?P<low_unit>{unit}))?"
            rf"(?:{gap}(?P<join>{joins}){gap}-?(?P<high>{_NUMBER})(?:[\s-]{{0,6}}(?P<unit>{unit}))?"
            rf"|{gap}(?:±|\+/?-|plus or minus){gap}{_NUMBER}(?:{gap}(?P<spread_unit>{unit}))?)?"
            rf"(?:{gap}(?:or|and)\s(?:(?P<more>more|greater|higher|above|better)|(?P<less>less|lower|below))\b)?"
            r"(?P<plus>\+ ?%)?",
            re.IGNORECASE,
        )

    def read(self, text: str, at: int, end: int) -> Number | None:
        between = _BETWEEN.search(text, at - 10 if at > 10 else 0, at)
        match = (self._between if between else self._plain).match(text, at, end)
        if match is None:
            return None
        stop = match.end()
        first, first_unit, join, second, last_unit, spread_unit, more, less, plus = match.groups()
        if _DECADE.match(text, stop) or (first.isalpha() and match[0].lower() in _DIGITS):
            return None  # "in the 50s", or a count: "two jets"
        low = high = _value(first)
        written = last_unit or first_unit or spread_unit or (plus and "%")
        unit = (written and self.unit(written)) or self._label_unit(text, at)
        if second:
            if first_unit and self.unit(first_unit) != unit:
                return Number(low, low, self.unit(first_unit), at, match.end("low_unit"))
            high = _value(second)
        worded = join is not None and join.lower() == "to"
        return Number(None if less else low, None if more or plus else high, unit, at, stop, worded)

    def _label_unit(self, text: str, at: int) -> str | None:
        """ "LVIDd (cm): 4.8"."""
        label = self._unit_before.search(text, max(0, at - 30), at)
        if (
            not label
            or label[1].lower() == "s"
            or text[max(0, at - 40) : label.start()].rstrip()[-1:].isdigit()
        ):
            return None
        return self.unit(label[1])

    def unit(self, spelling: str) -> str | None:
        return self._units.get(spelling) or self._units.get("".join(spelling.lower().split()))
