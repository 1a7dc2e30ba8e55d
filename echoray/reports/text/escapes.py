"""What interfaces and exports write in place of a line break or a reserved character."""

import re
from functools import cache

import hl7

from echoray.reports.text.aligned import PlainText
from echoray.reports.text.rtf import RTF_START
from echoray.reports.text.spelling import is_word, words

_HL7 = re.compile(
    r"\\(?:[HNFSTRE]|X(?:[0-9A-Fa-f]{2}){1,200}|(?i:\.?br|\.(?:fi|nf|ce)|\.(?:sp|sk|in|ti)(?: ?[+-]?\d\d?)?))\\"
)
_HL7_FORMATTING = {"H": "", "N": "", "br": "\n", ".in": "", ".ti": ""}
_CELL = re.compile(r"_x000[Dd]_(?:_x000[Aa]_|\r?\n)?|_x00[0-7][0-9A-Fa-f]_")
_BACKSLASHED = re.compile(r"\\{1,2}(?:r\\{1,2}n|(?:par|line)\b ?|[nrt](?=([a-z]{0,30})))")
_TILDE = re.compile("~")
_NUMBER_AHEAD = re.compile(r" ?[-+<>]?\.?\d")
_LIST_NUMBER_AHEAD = re.compile(r" *\d{1,2}[.)] +[A-Za-z]")


def undo_hl7_escapes(plain: PlainText) -> PlainText:
    if "\\" not in plain.text or RTF_START in plain.text:
        return plain
    return plain.replaced(_HL7, lambda match: hl7_character(match[0]))


def hl7_character(escape: str) -> str:
    """What one escape sequence of a message with the usual separators stands for."""
    if escape[1] in ".bB":
        escape = escape.lower().replace(" ", "")
    return re.sub("\r\n?", "\n", _usual_message().unescape(escape, _HL7_FORMATTING))


@cache
def _usual_message() -> hl7.Message:
    return hl7.parse("MSH|^~\\&|")


def undo_cell_escapes(plain: PlainText) -> PlainText:
    if "_x00" not in plain.text:
        return plain
    from openpyxl.utils.escape import unescape as unescape_cell  # slow to load, and seldom needed

    return plain.replaced(_CELL, lambda match: unescape_cell(match[0][:7]).replace("\r", "\n"))


def undo_backslashes(plain: PlainText) -> PlainText:
    return plain.replaced(_BACKSLASHED, _backslashed) if "\\" in plain.text else plain


def _backslashed(match: re.Match[str]) -> str:
    letter, rest = match[0][-1], match[1]
    if rest and is_word(letter + rest) and not is_word(rest):
        return match[0]  # "mitral\tricuspid"
    return "\t" if letter == "t" else "\n"


def undo_tildes(plain: PlainText) -> PlainText:
    """HL7 puts a tilde between lines. People write one for "about" and for "to"."""
    if "~" not in plain.text:
        return plain
    verdicts = {match.start(): _ends_line(plain.text, match.start()) for match in _TILDE.finditer(plain.text)}
    has_lines = True in verdicts.values()
    return plain.edited(
        (at, at + 1, "\n") for at, verdict in verdicts.items() if verdict or (verdict is None and has_lines)
    )


def _ends_line(text: str, at: int) -> bool | None:
    """None where only the text's other tildes can tell."""
    before, after = text[max(at - 20, 0) : at], text[at + 1 : at + 21]
    if _LIST_NUMBER_AHEAD.match(after) and not re.search(r"(?:[ (=]|\d)$", before):
        return True
    if _NUMBER_AHEAD.match(after):
        return False if re.search(r"(?:^|[\s(=]|\d%?)$", before) else None
    left, right = re.search("([a-z]*) ?$", before.lower()), re.match(" ?([a-z]*)", after.lower())
    if left and right and {left[1], right[1]} <= words("ends_of_a_range"):
        return False
    return None if before.endswith((" ", "(")) and after[:1].islower() else True
