"""The patterns of `assets/reading/cues.yaml`, with which the second opinion reads a sentence for itself."""

import re

from echoray.config import ASSETS
from echoray.reports.reading.cue_file import CueFile

SOURCE = (ASSETS / "reading" / "cues.yaml").read_bytes()
_CUES = CueFile(SOURCE)


HEDGE = _CUES.words("hedge")
NEGATION = _CUES.words("negation")
PLAIN_NEGATION = _CUES.words("plain negation")
SEVERITY = _CUES.words("severity")
ALTERNATIVE = _CUES.words("alternative")
EJECTION_FRACTION = _CUES.words("ejection fraction")
REMAINDER = _CUES.words("remainder")
FAULT = _CUES.words("fault")
ALARM = _CUES.words("alarm")
SHORT_OF_TARGET = _CUES.words("short of target")
NOTHING_NEW = _CUES.words("nothing new")
VERDICT = re.compile(f"{_CUES.words('stress verdict').pattern}|{SHORT_OF_TARGET.pattern}")
CRITICAL = {aspect: _CUES.words(aspect, "critical") for aspect in _CUES.groups["critical"]}
GRAVE = re.compile(
    "|".join(
        f"(?P<{name}>{cue.pattern})"
        for name, cue in {**CRITICAL, "fault": FAULT, "alarm": ALARM, "severity": SEVERITY}.items()
    )
)

CONTINUATION = _CUES.text("continuation")
AFTERTHOUGHT = _CUES.text("afterthought")
RETRACTION = _CUES.text("retraction")
LEAD_IN = _CUES.text("lead in")
DENIES_LIST = _CUES.text("denies list")
DOUBTS_LIST = _CUES.text("doubts list")
TIME_LABEL = _CUES.text("time label")
NOT_A_FINDING = _CUES.text("not a finding")
SPEAKER = _CUES.text("speaker")
EARLIER_TEST = _CUES.text("earlier test")
CORRECTION = _CUES.text("correction")
ERROR = _CUES.text("error")
DISREGARD = _CUES.text("disregard")
SLIP = _CUES.text("slip")
CONTRAST = _CUES.text("contrast")
EXPLAINED_AWAY = _CUES.text("explained away")
DENIES_GRADE = _CUES.text("denies grade")
THIS_STUDY = _CUES.text("this study")
OTHER_SITE = _CUES.text("other site")
REWORDING = _CUES.text("rewording")
EARLIER_STATE = _CUES.text("earlier state")
STAGE = _CUES.text("stage")
BEFORE = _CUES.text("before")
STRESS_TEST = _CUES.text("stress test")
TREATABLE = _CUES.text("treatable")
PAPERWORK = _CUES.text("paperwork")

_EXCEPTION = _CUES.words("exception")
_NEW_SUBJECT = _CUES.words("new subject")
_DENIED_AFTERWARDS = _CUES.text("denied afterwards")
_PIECE_END = re.compile(r" (?:[,;]|and|with|without) ")
_CORRECTION_STEMS = _CUES.groups["correction stems"].split(", ")
_EARLIER_STEMS = _CUES.groups["earlier stems"].split(", ")
_REACH = 200


def may_correct(text: str) -> bool:
    return any(map(text.lower().__contains__, _CORRECTION_STEMS))


def may_look_back(text: str) -> bool:
    return any(map(text.lower().replace("poster", "").__contains__, _EARLIER_STEMS))


def is_denied(words: str, start: int, end: int) -> bool:
    """Whether the sentence plainly says that the term at this span is not there. When unsure, it does not."""
    before = words[max(0, start - _REACH) : start].rpartition(" ; ")[2]
    after = words[end : end + _REACH].partition(" ; ")[0]
    rest_of_piece = _PIECE_END.split(after, maxsplit=1)[0]
    negations = list(NEGATION.finditer(before))
    reach = before[negations[-1].end() :] if negations else ""
    if negations and not _NEW_SUBJECT.search(reach):
        # Across a comma, only in a list: "no mass, thrombus or vegetation".
        plain = "," not in reach or bool(ALTERNATIVE.search(reach + after))
        scope = before[negations[-1].start() :] + after
    else:
        plain = bool(_DENIED_AFTERWARDS.search(rest_of_piece)) and len(NEGATION.findall(rest_of_piece)) == 1
        scope = _PIECE_END.split(before)[-1] + after
    return plain and not HEDGE.search(before + after) and not _EXCEPTION.search(scope)
