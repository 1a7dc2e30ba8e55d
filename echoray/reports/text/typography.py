"""What printing and wrong encodings do to words: ligatures, hyphens at a line's end, mojibake."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from echoray.reports.text.aligned import Edit, PlainText
from echoray.reports.text.spelling import is_word, words

_NOT_ASCII = re.compile(r"[^\0-\x7f]{1,200}")
_LOST = r"[\ufffd?¿â€□\x80-\x9f]"
_LOST_DASH = re.compile(rf"{_LOST}(?<=\b(\d\d).){_LOST}{{0,2}}(?=(\d\d) ?%)")
_OTHER_BREAK = re.compile(r"[\v\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"\xad(?:[ \t]*+\r?\n[ \t]*+)?|[\u200c-\u200f\u2060\ufeff\u200b]")
_TYPESET_HYPHEN = re.compile(r"\u2010(?=[ \t]*+[\r\n])")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Text taken from a PDF may have a space on either side of what was a ligature.
_SPACED_LIGATURE = re.compile(r"\b([A-Za-z]{0,20})( ?)(ffi|ffl|ff|fi|fl)( ?)([a-z]{1,20})\b")
_LIGATURE_AT_WORD_END = re.compile(r"f[fil] [a-z]")
_LINE_END_HYPHEN = re.compile(r"-(?<=\w-)[ \t]*+(?:\r\n?|\n)[ \t]*+(?=(\w{1,30})([.)] )?)")
# Lines that were joined with a space keep their hyphens: "regurgi- tation".
_JOINED_HYPHEN = re.compile(r"- (?<=[a-z]{2}- )(?=([a-z]{2,30}))")
_WORD_END = re.compile(r"[^\W_]*$")


def undo_mojibake(plain: PlainText) -> PlainText:
    if not plain.text.isascii():
        plain = plain.edited(_decoded_again(plain.text))
    if "?" in plain.text or not plain.text.isascii():
        # Only a rising pair of percentages shows that the lost character was a dash, and not a ± or a point.
        plain = plain.replaced(_LOST_DASH, lambda match: "-" if match[1] < match[2] else match[0])
    return plain


def _decoded_again(text: str) -> Iterator[Edit]:
    done = 0
    for match in _NOT_ASCII.finditer(text):
        # ftfy judges by the neighbours too.
        start = max(match.start() - 1, done)
        broken = text[start : match.end() + 1]
        if (fixed := _fix_encoding(broken)) != broken:
            head = int(start < match.start() and broken[0] == fixed[0])
            tail = int(match.end() < len(text) and broken[-1] == fixed[-1])
            done = start + len(broken) - tail
            yield start + head, done, fixed[head : len(fixed) - tail]


@lru_cache(maxsize=4096)
def _fix_encoding(text: str) -> str:
    import ftfy  # slow to load, and ASCII never needs it

    return ftfy.fix_encoding(text)


def undo_typesetting(plain: PlainText) -> PlainText:
    if "\v" in plain.text or not plain.text.isascii():
        plain = plain.replaced(_OTHER_BREAK, lambda match: "\n")
    if not plain.text.isascii():
        plain = plain.replaced(_INVISIBLE, lambda match: "")
        plain = plain.replaced(_TYPESET_HYPHEN, lambda match: "-")
        plain = plain.replaced(_LIGATURE, lambda match: unicodedata.normalize("NFKC", match[0]))
    if _LIGATURE_AT_WORD_END.search(plain.text):
        plain = plain.edited(_ligature_spaces(plain.text))
    if _JOINED_HYPHEN.search(plain.text):
        plain = plain.replaced(_JOINED_HYPHEN, _joined_line_end)
    return plain.replaced(_LINE_END_HYPHEN, _line_end) if _LINE_END_HYPHEN.search(plain.text) else plain


def _ligature_spaces(text: str) -> Iterator[Edit]:
    for match in _SPACED_LIGATURE.finditer(text):
        left, space, ligature, _, right = match.groups()
        if is_word(left + ligature + right):
            yield *match.span(2), ""
            yield *match.span(4), ""
        elif (space or not left) and is_word(ligature + right):
            yield *match.span(4), ""


def _halves(hyphen: re.Match[str]) -> tuple[str, str]:
    before = _WORD_END.search(hyphen.string, max(hyphen.start() - 30, 0), hyphen.start())
    return before[0] if before else "", hyphen[1]


def _joined_line_end(match: re.Match[str]) -> str:
    return "" if is_word("".join(_halves(match))) else match[0]


def _line_end(match: re.Match[str]) -> str:
    left, right = _halves(match)
    if left[-1:].isdigit() and right[0].isdigit():
        return match[0] if match[2] else "-"
    if not (left + right).isalpha():
        return match[0]
    if is_word(left + right) and (right.islower() or (left.isupper() and right.isupper())):
        return ""
    if left.lower() in words("before_a_hyphen"):
        return "-"
    # After a whole word it is a dash, or the minus that denies a finding.
    return "" if right.islower() and not left.isupper() and not is_word(left) else match[0]
