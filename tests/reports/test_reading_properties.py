"""What must change no finding, tried on synthetic reports and on real ones."""

import html
import json
import random
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from echoray.reports.records import is_abnormal
from echoray.reports.report import Report
from echoray.synthetic.reports import synthetic_report

LINE_BREAKS = ["\r\n", "<br>", "<br />\n", "\\.br\\", "_x000D_\n", "\\n", "~"]
SHORT_FORMS = {
    "left ventricular": "LV",
    "right ventricle": "RV",
    "left atrium": "LA",
    "mitral regurgitation": "MR",
    "aortic stenosis": "AS",
    "tricuspid regurgitation": "TR",
    "ejection fraction": "EF",
    "pericardial effusion": "PE",
    "wall motion abnormalities": "WMA",
}
RANGES = ["(normal 20-40)", "(ref <35)", "[N: 2.0 - 4.0]", "(normal <35, mildly abnormal 35-41, severe >48)"]
BLANK_FIELDS = [
    "MR EROA        cm2",
    "Vegetation:",
    "AR PHT:     ms",
    "Thrombus: ______",
    "EF (3D)      (53-73)%",
    "LV mass      g      MR Vmax",
    "Aortic stenosis: N/A",
]


@pytest.fixture(scope="module", params=["synthetic", "real"])
def reports(request, mapper):
    """Each text with its results."""
    if request.param == "real":
        lines = (
            (request.getfixturevalue("shared_data") / "reports" / "reports.jsonl").read_text().splitlines()
        )
        texts = [json.loads(line)["text"] for line in lines]
    else:
        texts = [synthetic_report(21, index).text for index in range(24)]
    return [(text, results(mapper, text)) for text in texts]


def results(mapper, text):
    (record,) = mapper([Report(text)])
    findings = {(f.structure, f.aspect, f.value, f.assertion, f.phase) for f in record.findings}
    return (
        findings
        | {(m.name, m.low, m.high) for m in record.measurements}
        | {(record.lvef_low, record.lvef_high)}
    )


def assert_unchanged(mapper, reports, change):
    chance = random.Random(0)
    changed = [(change(text, chance), text, expected) for text, expected in reports]
    assert sum(new != text for new, text, _ in changed) > len(reports) / 2
    for new, _, expected in changed:
        assert results(mapper, new) == expected, new


def wrapped(text, width):
    lines = (
        textwrap.fill(line, width, break_on_hyphens=False, expand_tabs=False) for line in text.splitlines()
    )
    return "\n".join(lines)


@pytest.mark.parametrize("line_break", ["\n", *LINE_BREAKS])
def test_wrapping_with_any_spelling_of_a_line_break(mapper, reports, line_break):
    assert_unchanged(
        mapper, reports, lambda text, chance: wrapped(text, chance.randint(40, 90)).replace("\n", line_break)
    )


def as_html(text, chance):
    bold = re.sub(
        r"\b[a-z]{5,}\b(?!;)",
        lambda word: f"<b>{word[0]}</b>" if chance.random() < 0.2 else word[0],
        html.escape(text),
    )
    return f"<html><body><pre>{bold}</pre></body></html>"


def as_rtf(text, _):
    return (
        "{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}\\f0 "
        + re.sub(r"\r?\n", r"\\par ", text).replace("\t", "\\tab ")
        + "}"
    )


def typeset(text, chance):
    text = text.replace("ff", "ﬀ").replace("fi", "ﬁ")
    return re.sub(r"(?<=[a-z]{4})(?=[a-z]{4})", lambda _: "\xad" * (chance.random() < 0.1), text)


@pytest.mark.parametrize("marked_up", [as_html, as_rtf, typeset])
def test_markup(mapper, reports, marked_up):
    assert_unchanged(mapper, reports, marked_up)


def test_an_abbreviation_in_brackets(mapper, reports):
    names = re.compile(rf"\b(?:{'|'.join(SHORT_FORMS)})\b", re.I)
    assert_unchanged(
        mapper,
        reports,
        lambda text, _: names.sub(lambda name: f"{name[0]} ({SHORT_FORMS[name[0].lower()]})", text),
    )


def test_a_reference_range(mapper, reports):
    number = re.compile(r"\d ?(?:%|[cm]m|mmHg)(?=[,.]?(?:\s*\n|  |$)|[,.] )")
    assert_unchanged(
        mapper,
        reports,
        lambda text, chance: number.sub(lambda value: f"{value[0]} {chance.choice(RANGES)}", text),
    )


def test_a_blank_field(mapper, reports):
    def with_blanks(text, chance):
        ends = [stop.end() for stop in re.finditer(r"[a-z]\.[ ]*\r?\n(?=\s*\n|[A-Z][A-Za-z ]+:)", text)]
        at = chance.choice(ends) if ends else len(text)
        return f"{text[:at].rstrip()}\n" + "\n".join(chance.sample(BLANK_FIELDS, 3)) + f"\n{text[at:]}"

    assert_unchanged(mapper, reports, with_blanks)


LESIONS = st.sampled_from(
    [
        "left ventricular (LV) thrombus",
        "vegetation",
        "pericardial effusion",
        "mitral regurgitation (MR)",
        "aortic stenosis (peak velocity 1.3 m/s)",
        "patent foramen ovale (PFO)",
        "intracardiac mass",
        "regional wall motion abnormality (RWMA)",
        "LVH",
        "right ventricular dilatation",
        "pulmonary hypertension",
        "cardiac amyloidosis",
        "zorbic change",
        "chest pain",
    ]
)
DENIALS = st.sampled_from(
    [
        "No {}.",
        "There is no {}.",
        "We found no evidence of {}.",
        "No {} is seen.",
        "The study is negative for {}.",
        "EF 60%, without {}.",
        "The images do not show any {} today.",
        "No obvious {} was identified on these views",
    ]
)


@settings(max_examples=300, derandomize=True)
@given(
    DENIALS,
    st.lists(LESIONS, min_size=1, max_size=4, unique=True),
    st.sampled_from([" or ", ", or ", " nor "]),
    st.data(),
)
def test_a_denied_finding_is_never_present(mapper, denial, lesions, joint, data):
    text = denial.format(joint.join(filter(None, [", ".join(lesions[:-1]), lesions[-1]])))
    text = data.draw(st.sampled_from([str, str.upper, str.lower]))(
        wrapped(text, data.draw(st.integers(40, 90)))
    )
    findings = mapper.read(text.replace("\n", data.draw(st.sampled_from(["\n", *LINE_BREAKS[:5]])))).findings
    assert not [f for f in findings if f.assertion == "present" and is_abnormal(f)]
