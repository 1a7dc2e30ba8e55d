"""Sees which line breaks only wrap a sentence."""

import re

import yaml

from echoray.config import ASSETS
from echoray.reports.ontology.terms import any_of, spell_out

SOURCE = (ASSETS / "reading" / "lines.yaml").read_bytes()
_PHRASES = {
    name: [phrase for pattern in listed.split(", ") for phrase, _ in spell_out(pattern)]
    for name, listed in yaml.load(SOURCE, yaml.CBaseLoader).items()
}
WORDS = {name: any_of(phrases) for name, phrases in _PHRASES.items()}

ABBREVIATION = re.compile(rf"\b{WORDS['abbreviation']}$", re.I)
_WRAPPED_REST = re.compile(r"\r?\n[ \t]*(?:[a-z]{2}|\d+(?![.)]\s)\b)")
_CHAMBER = re.compile(rf"\b{WORDS['chamber']}$", re.I)
_NEW_ITEM = re.compile(r"[ \t]*(?:[\r\n]|$|[-•*·]\s|\(?\d\d?[.)]\s|[^\n:.,]{1,40}:)")
_DANGLING = re.compile(rf"(?:\b{WORDS['dangling']}|\d-)$", re.I)
_INSIDE_NAME = re.compile(rf"(?:\b{WORDS['inside name']}|[a-z)],|, patent)$", re.I)
_MODIFIER = re.compile(rf"\b{WORDS['modifier']}$|,$", re.I)
_CONNECTIVE = re.compile(rf"{WORDS['connective']}\b(?! the| a )", re.I)
_ANSWER = re.compile(
    rf"(?:{WORDS['answer']}|{WORDS['grade']}(?:(?: to |[-/])\w+)?"
    r"|[<>]? ?\d[\d.,]*(?: ?- ?[\d.]+)? ?(?:%|[cm]m\S{0,3}|c?m/s)?)\.?",
    re.I,
)
_ANSWERED_NO = re.compile(r"(?:[:?\t|]|\w  | -) *no$", re.I)
_VERDICT = rf"(?:{WORDS['grade']}|{WORDS['verdict']}|grade \w+)"
_OPENS_ANSWER = re.compile(
    rf"[<>~]? ?\d.{{0,18}}$|(?!no \w)(?:{WORDS['answer']}|not|{_VERDICT})\b[^:]{{0,30}}$", re.I
)
_NAMES_ITS_OWN = re.compile(
    r"\b[A-Z]{2,5}\b.*[a-z\d]|[a-z].*\b[A-Z]{2,5}\b|\w\s+\w+(?:ion|osis|us)\b", re.ASCII
)
_ONLY_TOPIC = re.compile(rf"(?:(?!{_VERDICT}|no\b)[a-z]+ ){{0,3}}{WORDS['topic']}", re.I)
_ONLY_VERDICT = re.compile(rf"{_VERDICT}(?: to {_VERDICT})?(?: \w+ed)?(?:[,.]| \(|$)", re.I)
_OPEN_DENIAL = re.compile(r"\b(?:no|not|without|negative for)\b[^.:;]*$", re.I)
_REST_OF_LIST = re.compile(
    rf"(?:(?!\b(?:no|is|are|normal|{WORDS['grade']})\b)(?:[^.:;]|\.\d)){{0,160}}?\bn?or\b", re.I
)
_AWAITS_NAME = re.compile(
    rf"(?:\b(?:(?:no|without)(?:\s{{1,3}}{WORDS['unnamed']}){{1,6}}|{WORDS['open doubt']}|{WORDS['binding']})"
    rf"|^\s*{WORDS['lone doubt']})$",
    re.I,
)
_LAST_OF_AWAITING = frozenset(
    phrase.split()[-1]
    for name in ("unnamed", "open doubt", "lone doubt", "binding")
    for phrase in _PHRASES[name]
)
_OWN_STATEMENT = re.compile(rf"\s*(?:{_VERDICT}|no|the|there)\b", re.I)
_ANSWERS_LABEL = re.compile(r"(?::|\t|\w  ) *no \w+$", re.I)
_ENDS_IN_UNIT = re.compile(r"\d ?(?:[cm]m|c?m/s|mmHg|m[lL])$")
_MEASURED = re.compile(r"\d+(?:\.\d+)? ?(?:%|[cm]m|c?m/s)")
_PERCENTAGE = re.compile(r"[<>≥≤~]? ?\d\d(?: ?- ?\d\d)? ?%[.,;]")
_LAST_WORDS = re.compile(r"[a-z]+(?: [a-z]+){0,2}\.")
_LOWER_CASE_WORD = re.compile(r"[a-z]{2,}(?:[ ,.)]|$)(?![\d:])")
_EMPTY_LINE = re.compile(r"\r?\n")
_CLOSES_BRACKET = re.compile(r"[ \t]*(?!\d\d?\))[^()\n]{1,100}\)")
_COLUMNS = re.compile(r"[\t|]|[^.:\s]   ")
_FULL_STOP = re.compile(r"[^\d\s]\.(?!\w)|\d\.(?:\s*\n|$)")
_SHORTEST_WIDTH, _LONG_LINE, _LONGEST_LINE, _TAIL = 36, 50, 130, 20


def wraps(text: str, start: int, at: int, after: int, end: int) -> bool:
    """Whether the sentence that began at `start` goes on across the line break from `at` to `after`."""
    if at == start or text[at - 1] == ".":
        return at > start and wraps_abbreviation(text, at)
    if _ends_answer(text, start, at, after):
        return False
    if _awaits_name(text, start, at, after, end):
        return True
    lines = text[max(0, at - 2 * _LONGEST_LINE) : at].rsplit("\n", 2)
    line = lines[-1].rstrip()
    if not line:  # some exports put an empty line after each
        return len(lines) > 1 and _is_cut_short(lines[-2]) and _LOWER_CASE_WORD.match(text, after) is not None
    if empty := _EMPTY_LINE.match(text, after):
        return _is_cut_short(line) and _LOWER_CASE_WORD.match(text, empty.end()) is not None
    if line.rfind("(") > line.rfind(")") and _CLOSES_BRACKET.match(text, after, end):
        return True
    if line[-1] == "." or after >= end:
        return False
    if _NEW_ITEM.match(text, after):
        return _only_looks_new(line, text[after : after + _TAIL], all_lower_case=text[start:at].islower())
    ahead = text[after : min(after + 2 * _LONGEST_LINE, end)]
    by_words = _by_words(line, lines, ahead)
    return _by_width(line, lines, ahead) if by_words is None else by_words


def wraps_abbreviation(text: str, at: int) -> bool:
    """Whether the full stop before this line break is that of "vs." or "approx.", and its sentence goes on."""
    return bool(_WRAPPED_REST.match(text, at) and ABBREVIATION.search(text[max(0, at - 9) : at - 1]))


def _awaits_name(text: str, start: int, at: int, after: int, end: int) -> bool:
    """ "No significant" and "cannot exclude" go on, whatever the width and case of the lines."""
    said = text[max(start, at - _LONGEST_LINE) : at].rstrip()
    if (
        not said
        or said.rsplit(maxsplit=1)[-1].lower() not in _LAST_OF_AWAITING
        or not _AWAITS_NAME.search(said)
    ):
        return False
    ahead = text[after : min(after + _LONG_LINE, end)].lstrip()
    if _NEW_ITEM.match(ahead) or _OWN_STATEMENT.match(ahead):
        return False
    return not (_ANSWERS_LABEL.search(said) and ahead[:2].istitle())


def _ends_answer(text: str, start: int, at: int, after: int) -> bool:
    """Whether this line holds only the answer to the line above, as a form's "No" does."""
    line = text.rfind("\n", start, at) + 1
    answers = line > start and at - line < _TAIL and _ANSWER.fullmatch(text[line:at].strip()) is not None
    return (
        answers
        and text[after : after + 1].isupper()
        and not _DANGLING.search(text[start:line].rstrip()[-_TAIL:])
    )


def _only_looks_new(line: str, ahead: str, all_lower_case: bool) -> bool:
    """Whether the next line's label or number began on this one: "left" above "atrium: 3.9 cm"."""
    tail = line[-_TAIL:]
    if tail[-1] == ":":
        return _MEASURED.match(ahead) is not None
    if line.count(" ") < 2 or _ANSWERED_NO.search(tail):
        return False
    if _DANGLING.search(tail):
        return ahead[0].islower() or ahead[0].isdigit()
    named = (_MODIFIER.search(tail) or _CHAMBER.search(tail)) and not (
        all_lower_case or _ANSWER.fullmatch(tail.split()[-1])
    )
    return bool(named) and ahead[0].islower()


def _is_cut_short(line: str) -> bool:
    """A long line of prose that stops in mid-sentence."""
    return len(line) >= _LONG_LINE and line.rstrip()[-1:].isalpha() and not _COLUMNS.search(line.lstrip())


def _by_words(line: str, lines: list[str], ahead: str) -> bool | None:
    """What the words on either side of the break settle, if they do."""
    tail, following = line[-_TAIL:], ahead.partition("\n")[0].strip()
    if tail[-1] in ":=":
        answers = _OPENS_ANSWER.match(following) and not _NAMES_ITS_OWN.search(following)
        return bool(answers or _MEASURED.match(following))
    if _DANGLING.search(tail):
        long = len(line) >= _LONG_LINE and "  " not in tail[-4:]
        return following[:1].islower() or long or not _ANSWERED_NO.search(tail)
    if _CONNECTIVE.match(following) or _is_answered(line, following) or _is_unfinished(line, lines, ahead):
        return True
    if following[:1].isupper() and _ENDS_IN_UNIT.search(tail):
        return following.startswith("Hg")
    indented = ahead[0] in " \t" and line[0] not in " \t"
    closes = _LAST_WORDS.fullmatch(following) and not "".join(lines).islower()
    return True if following[:1].islower() and (indented or closes or _MODIFIER.search(tail)) else None


def _is_answered(line: str, following: str) -> bool:
    if line.endswith(("EF", "fraction")) and _PERCENTAGE.match(following):
        return True
    if _ANSWER.fullmatch(following) and ":" not in line and (line[-1].isalpha() or line[-1] == ")"):
        return True
    return bool(_ONLY_VERDICT.match(following) and _ONLY_TOPIC.fullmatch(line.lstrip()))


def _is_unfinished(line: str, lines: list[str], ahead: str) -> bool:
    """Whether a line of prose stops inside a name or a list. A denied list goes on to its "or"."""
    if line.count(" ") < 2 or _COLUMNS.search(line.lstrip()):
        return False
    denied = _OPEN_DENIAL.search(" ".join(lines[-2:]))
    return bool(_INSIDE_NAME.search(line[-_TAIL:]) or (denied and _REST_OF_LIST.match(ahead)))


def _by_width(line: str, lines: list[str], ahead: str) -> bool:
    """A wrapped line is as long as its neighbours, less the word that did not fit."""
    following = ahead.partition("\n")[0].strip()
    width = max(len(following), *(len(each.rstrip()) for each in lines[-2:]), _SHORTEST_WIDTH)
    full = len(line) + len(following.partition(" ")[0]) >= min(width, _LONGEST_LINE)
    if not (full or len(line) >= _LONG_LINE) or _COLUMNS.search(line.lstrip()):
        return False
    if following[:1].islower() or following[:1] in "(0123456789" or _MODIFIER.search(line[-_TAIL:]):
        return True
    # A new sentence would open with one capital, and follow a full stop if this text uses them.
    return full and following[:2].isupper() and _FULL_STOP.search(ahead) is not None
