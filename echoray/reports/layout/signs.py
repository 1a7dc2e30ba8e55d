"""Writes out a form's signs, so that a sentence can be read from them: `(-)`, `++`, `(x)`, dotted leaders."""

import re
from collections.abc import Iterator

from echoray.reports.reading.cues import STRESS_TEST
from echoray.reports.text.aligned import Edit, PlainText

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ONE_FOR_ONE = _FULL_WIDTH | str.maketrans("\xa0\u2009\u202f\u3000≧≦", "    ≥≤")
_SIGN = r"(?P<absent>[-–−](?:ve)?)|(?P<present>\+(?:ve)?)|(?P<count>\+{2,4})|\+ ?/ ?-|±"
_ANY_SIGN = re.compile(_SIGN)
_BRACKETED_SIGN = re.compile(rf"[(\[] ?(?P<sign>{_SIGN}) ?[)\]](?! ?\d)")
_BARE_SIGN = re.compile(
    r"[-+](?<=[ :][-+])ve\b|\+(?<=[A-Za-z]\+|[ :]\+)(?<!\d \+)(?<![-+ ] \+)\+{0,3}(?=[ \t]*(?:[,.;\r\n]|$)| / )"
)
_LIST_START = re.compile(r"(?:^|[\n,;.])[\s•*-]*\Z|:\s*\Z")
_WORD_NEXT = re.compile(r" ?[A-Za-z]")
_GRADE_NEXT = re.compile(r"\s*(?:mild|moderate|severe|trace|trivial|grade|small|large)", re.I)
_CAPITAL_NEXT = re.compile(r"[ \t]+[A-Z]")
_AFTER_GLUED_UNIT = re.compile(
    r"[A-Z](?<=[lLsmg2²c%].)(?=[A-Z]|[a-z]{2})(?!(?<=H)[Gg])"
    r"(?:(?<=\d%.)|(?<=\d %.)|(?<=\d[cm]..)|(?<=\d [cm]..)|(?<=mmHg.)|(?<=cm[2²].)|(?<=m/s.)|(?<=m/sec.))"
)
_DASH_ALONE = re.compile(
    r"[-–—](?:(?<=[A-Za-z] .)|(?<=[A-Z]{2}.))(?=[,;\t]| {2,}[A-Z]| *(?:\Z|\r?\n(?![a-z\d])))"
)
# A sign before a word, at the start of a line or of an item in it.
_LEADING_SIGN = re.compile(
    r"(?:^(?P<indent>[ \t]{0,20})|(?<=[,;:/.])[ \t]{0,9}|(?<=\S)[ \t]{2,9}|(?<=[A-Za-z])(?P<spaced> )(?=[-+]\w))"
    r"(?P<sign>(?<!\+/)[-–−+]) ?(?!ve\b)(?=[A-Za-z])",
    re.M,
)
_MAY_LEAD = re.compile(r"\+ ?[A-Za-z]|, -[A-Za-z]")
_BARE_ITEM = re.compile(r"(?:[A-Za-z]+ ?){1,4}+(?=[-–−+,;/.\t\r\n ]|$)(?![.]\d)")
_STATEMENT = re.compile(
    r"\b(?:no|not|is|are|normal|with|mild|moderate|severe|trace|trivial|small|large|grade|\w+ly|\w+ed)\b",
    re.I,
)
_PARAGRAPH = re.compile(r"(?:^[^\S\n]*+\S.*+\n?)++", re.M)
_ARROW = re.compile(r"(?<=[\d%]) ?(?:--?>|→) ?(?=\d)")
_EITHER_WAY = re.compile(r"(?:\+ ?/ ?-|±) ?(?=[A-Za-z]{2})")
_BOX, _CHOICE = r"(\[[ xX]?\]|[☐☑☒])", r"(yes|no|present|absent)"
_BOXED_PAIR = re.compile(
    rf"(?<=[\w:?)]):?[ \t]{{1,40}}(?:{_BOX} ?{_CHOICE}[ \t/]{{1,9}}{_BOX} ?{_CHOICE}\b"
    rf"|{_CHOICE} ?{_BOX}[ \t/]{{1,9}}{_CHOICE} ?{_BOX})",
    re.I,
)
_WORDS_BEFORE = 20
# Each pattern, with a character that it needs and what takes its place.
_PLAIN_EDITS = (
    # Markdown's bold, unlike the brackets that stand for a redacted name.
    ("**", re.compile(r"\*\*(?<![\[*]\*\*)(?![*\]])"), ""),
    ("...", re.compile(r"(?<=[A-Za-z)])(?: \.{3,}|\.{4,}) ?"), ": "),
    ("( )", re.compile(r"\( \)"), "[ ]"),
    ("(", re.compile(r"\([xX✓√]\)"), "[x]"),
    ("(", re.compile(r"\((?i:no|-/-)\)"), "(-)"),
    # "LVID (s)".
    *(
        (f"({phase})", re.compile(rf"(?:(?<=VID)|(?<=LVD)|(?<=IVS)|(?<=PW)) ?\({phase}\)"), phase)
        for phase in "dsDS"
    ),
    # "RVD 1: 38 mm".
    ("RVD ", re.compile(r"(?<=RVD) (?=[123](?: ?[:=]|\s+\d))"), ""),
    # Here AV is not the aortic valve.
    ("V)", re.compile(r"(?i:atrio[- ]?ventricular) \(A-?V\)"), "atrioventricular"),
    # A unit that has run into the next label.
    ("", _AFTER_GLUED_UNIT, r" \g<0>"),
    # Whether a dash alone means "no" or "not filled in", it asserts nothing.
    ("", _DASH_ALONE, ":"),
)


def write_out_signs(plain: PlainText) -> PlainText:
    if not plain.text.isascii():
        plain = plain._replace(text=plain.text.translate(_ONE_FOR_ONE))
    for needed, pattern, new in _PLAIN_EDITS:
        if needed in plain.text and pattern.search(plain.text):
            plain = plain.edited((*match.span(), match.expand(new)) for match in pattern.finditer(plain.text))
    if "]" in plain.text or "☐" in plain.text:
        plain = plain.replaced(_BOXED_PAIR, _ticked)
    if "(" in plain.text or "[" in plain.text:
        plain = plain.edited(_bracketed(plain.text))
    if ("->" in plain.text or "→" in plain.text) and not STRESS_TEST.search(plain.text):
        plain = plain.replaced(_ARROW, lambda arrow: ", now ")
    if "±" in plain.text or "+" in plain.text:
        plain = plain.replaced(_EITHER_WAY, lambda sign: "; possible ")
    if ("+" in plain.text or ", -" in plain.text) and _MAY_LEAD.search(plain.text):
        plain = plain.edited(edit for each in _PARAGRAPH.finditer(plain.text) for edit in _leading(each))
    if "+" in plain.text or "-ve" in plain.text:
        plain = plain.replaced(_BARE_SIGN, lambda sign: _gap(sign.string, sign.start()) + meaning(sign[0]))
    return plain


def meaning(sign: str, leads: bool = False) -> str:
    """A sign in words that stand after a finding's name, or before it. Any other text stays as it is."""
    if not (match := _ANY_SIGN.fullmatch(sign)):
        return sign
    if match["count"]:
        return f"{len(sign)}+"
    if match["absent"]:
        return "no" if leads else "absent"
    return ("there is" if leads else "present") if match["present"] else "equivocal"


def _ticked(pair: re.Match[str]) -> str:
    """The answer of "☒ Yes ☐ No". With neither ticked, the field is blank."""
    marks = [each for each in pair.groups() if each]
    words, boxes = (marks[::2], marks[1::2]) if marks[0].isalpha() else (marks[1::2], marks[::2])
    ticked = [word.lower() for word, box in zip(words, boxes, strict=True) if box.strip("[ ]☐")]
    if len(ticked) != 1:
        return pair[0] if ticked else ":"
    return ": absent." if ticked[0] in ("no", "absent") else ": present."


def _bracketed(text: str) -> Iterator[Edit]:
    leading = -1
    for match in _BRACKETED_SIGN.finditer(text):
        start, end = match.span()
        # On one line, signs stand all before their words or all after them.
        follows_on = leading >= 0 and "\n" not in text[leading:start]
        graded = _GRADE_NEXT.match(text, end)
        opening = _LIST_START.search(text[max(0, start - _WORDS_BEFORE) : start])
        if _WORD_NEXT.match(text, end) and (follows_on or (opening and not (graded and ":" in opening[0]))):
            leading = start
            yield (
                start,
                end,
                "; " * follows_on + meaning(match["sign"], leads=True) + " " * (text[end] != " "),
            )
        else:
            new_field = _CAPITAL_NEXT.match(text, end) and not graded
            yield start, end, _gap(text, start) + meaning(match["sign"]) + ";" * bool(new_field)


def _leading(paragraph: re.Match[str]) -> Iterator[Edit]:
    """ "+ effusion, - thrombus". A minus is only a bullet, unless a plus like it or an item with no sign is near."""
    text = paragraph.string
    signs = list(_LEADING_SIGN.finditer(text, *paragraph.span()))
    if any(sign[0].endswith(" ") for sign in signs):  # then the plus of "- MR +TR" is only an "and"
        signs = [sign for sign in signs if sign["spaced"] is None]
    pluses = [sign for sign in signs if sign["sign"] == "+" and _BARE_ITEM.match(text, sign.end())]
    margins = {sign["indent"] for sign in pluses} - {None}
    lines = {text.rfind("\n", 0, sign.end()) for sign in pluses}
    for sign in signs:
        paired = sign["indent"] in margins or text.rfind("\n", 0, sign.end()) in lines
        alone = len(signs) == 1 and sign[0] == " -" and text[sign.start() - 1] == ","
        name = _BARE_ITEM.match(text, sign.end())
        if (paired or alone) and name and (sign["sign"] == "+" or not _STATEMENT.search(name[0])):
            opening = "; " * (sign["indent"] is None)
            yield sign.start("sign"), sign.end(), f"{opening}{meaning(sign['sign'], leads=True)} "


def _gap(text: str, at: int) -> str:
    return "" if text[at - 1 : at].isspace() else " "
