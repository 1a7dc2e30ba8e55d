"""Splits text into sentences, list items and table rows."""

import re
from collections.abc import Iterator

from echoray.reports.text.wraps import ABBREVIATION, WORDS, wraps, wraps_abbreviation

WORD = re.compile(r"[^\W_]+")
_BREAK = re.compile(
    r"""(?:
        (?: [.!] | \?(?<=\w.)(?!\s{0,9}(?i:yes|no|none)\W{0,3}(?:\n|$)) )
        (?: (?=[\s,<]|$) | (?<=[a-z%)]{2}.)(?=[A-Z]) | (?<=[A-Z]{4}.)(?=[A-Z]{2}) )
      | [.)](?<=[ ][2-9].)(?=[ ]?[A-Z])
      | \r\n? | [\n\f\v\u2028•·▪●]
      # A comma that stands for a line break.
      | ,(?<!\b\d,)(?=\d\d?[.)]\s) | ,(?<=[^\s\d],)(?=[A-Z][a-z]+\s|[A-Z][A-Za-z /]{1,40}:)
      | -\ -\ (?:-\ )+ | [-=_*]{4,} )""",
    re.VERBOSE,
)
# Most characters end nothing, and searching for a plain set is the quickest way past them.
_MAY_BREAK = re.compile(r"[-.)!?\r\n\f\v\u2028•·▪●,=_*]")
_SHORTENED = re.compile(rf"\b{WORDS['shortened']}$", re.I)
_NUMBERED = re.compile(rf"\b{WORDS['numbered']} $", re.I)
_OPENING_GRADE = re.compile(r"[\s,-]{0,6}mod", re.I)
_GOES_ON = re.compile(r"\s{0,2}(?:[a-z(=:]|\d+(?![.)]\s)\b)")
_LEAD = re.compile(r"(?:[\s,:;*#=_|]|[-–—](?!\d)|\(?\d\d?[.)](?!\d)|\(?[a-h]\)|[a-h]\.\s)*")
_TITLE = re.compile(r"\b(?<!Mild )(?<!Trace )(?<!Moderate )(?<!Severe )(?<!No )M(?:r|rs|s)$")


def sentence_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Each sentence between two offsets, without its number or bullet."""
    for at, after in _breaks(text, start, end):
        first = text[at]
        if first == "." and _shortens(text, start, at, after):
            continue
        if first in "\r\n" and wraps(text, start, at, after, end):
            continue
        if first in ".)" and (number := _item_number(text, start, at)) > start:
            first, at = "", number
        elif first == ")":
            continue
        if sentence := _trimmed(text, start, after if first and first in ".!?" else at):
            yield sentence
        start = after
    if sentence := _trimmed(text, start, end):
        yield sentence


def _breaks(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while candidate := _MAY_BREAK.search(text, start, end):
        mark = _BREAK.match(text, candidate.start(), end)
        start = (mark or candidate).end()
        if mark:
            yield mark.span()


def _item_number(text: str, start: int, at: int) -> int:
    """Where the 2 of "1. Dilated LA 2. Mild MR" begins, if this mark follows the next number of a list."""
    if at - start < 3 or text[at - 2] != " " or text[at - 1] not in "23456789":
        return -1
    if _NUMBERED.search(text, max(start, at - 8), at - 1):
        return -1
    previous = f"{int(text[at - 1]) - 1}{text[at]}"
    return at - 1 if previous in text[max(0, start - 4) : start + 3] else -1


def _shortens(text: str, start: int, at: int, after: int) -> bool:
    """Whether this full stop only ends an abbreviation."""
    if text[after : after + 1] in (",", "\n", "\r"):
        return wraps_abbreviation(text, after)
    tail = text[max(start, at - 8) : at]
    if tail[-2:].lower() == "no" and text.startswith(" of", after):
        return True
    if _TITLE.search(text, max(start, at - 16), at):
        return True
    if tail.endswith("..."):
        return True  # dots that lead to a value
    if _OPENING_GRADE.fullmatch(text, start, at):
        return True
    goes_on = _GOES_ON.match(text, after) or (text.startswith(("   ", "\t"), after) and tail[-1:] != "m")
    return bool(ABBREVIATION.search(tail) or (_SHORTENED.search(tail) and goes_on))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int] | None:
    if start == end:
        return None
    lead = _LEAD.match(text, start, end)
    start = lead.end() if lead else start
    if not WORD.search(text, start, end):
        return None
    return start, start + len(text[start:end].rstrip(" \t\r\n,"))
