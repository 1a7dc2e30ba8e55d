import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoray.evaluation.explanations import judge
from echoray.evaluation.explanations.evaluate import compare, reading_ease
from echoray.llm.generator import Completion
from echoray.video.contour.segments import SEGMENTS, TWO_CHAMBER_SEGMENTS
from echoray.video.explain import wording
from echoray.video.explain.check import objections
from echoray.video.explain.facts import TOPICS, Facts, random_facts
from echoray.video.explain.reader import without_negatives
from echoray.video.explain.rules import SCALES
from echoray.video.explain.settings import NarratorTraining
from echoray.video.measures.categories import categories
from echoray.video.records import Attribute, EfRecord
from echoray.video.training.self_instruction import Explained, self_instruct

seeds = st.integers(0, 2**32 - 1)


def case(ef=60, grades=("normal",), **labels):
    return Facts(
        ef, grades, dict.fromkeys([*SEGMENTS, *SCALES], "normal") | labels, dict.fromkeys(SCALES, 1.9)
    )


HEALTHY = case()
INFARCT = case(44, ("mild",), apical_septal="akinetic", septal_bulge="mild")
WEAK = case(25, ("severe",), **dict.fromkeys(SEGMENTS, "hypokinetic"))
INFERIOR = Facts(
    44,
    ("mild",),
    dict.fromkeys([*TWO_CHAMBER_SEGMENTS, *list(SCALES)[1:]], "normal") | {"mid_inferior": "akinetic"},
    HEALTHY.values,
)
STILL, BULGE = "The apical septal segment is akinetic. ", "There is a small septal bulge. "


def explained(ef, low, high, sex="male", irregular=False, **labels):
    walls = SEGMENTS if labels.keys() <= {*SEGMENTS, *SCALES} else TWO_CHAMBER_SEGMENTS
    labels = dict.fromkeys([*walls, *SCALES], "normal") | labels
    record = EfRecord(
        ef=ef,
        ef_low=low,
        ef_high=high,
        sex=sex,
        irregular=irregular,
        categories=categories(low, high, sex),
        attributes=[Attribute(name=name, value=1, label=label) for name, label in labels.items()],
    )
    return wording.explanation(record, Facts.of(record))


def test_an_explanation_in_full():
    assert explained(44, 35, 50, irregular=True, apical_septal="akinetic", septal_bulge="mild") == (
        "The ejection fraction is mildly reduced at 44% (90% interval 35 to 50%). "
        "There is akinesia of the apical septal segment, which lowers the ejection fraction. "
        "There is a mild septal bulge, which narrows the cavity and can bias its volume. "
        "The rhythm is irregular, so the estimate varies from beat to beat. "
        "Only the outline of the left ventricle was assessed, in the four-chamber view."
    )


def test_weak_contraction_is_not_asserted_while_the_interval_reaches_normal():
    weak = dict.fromkeys(SEGMENTS[:5], "hypokinetic") | {"basal_descent": "reduced"}
    assert explained(40, 22, 58, image_quality="reduced", **weak) == (
        "The ejection fraction appears moderately reduced at 40% "
        "(90% interval 22 to 58%, which reaches the normal range). There may be global hypokinesia. "
        "Motion appears preserved in the mid anterolateral and basal anterolateral segments. "
        "Basal descent appears reduced. Image contrast is reduced, so the outline is less certain. "
        "Only the outline of the left ventricle was assessed, in the four-chamber view."
    )
    assert "There is global hypokinesia, which lowers" in explained(40, 32, 48, **weak)


def test_a_healthy_heart_gets_no_list_of_negatives():
    assert explained(62, 55, 69) == (
        "The ejection fraction is normal at 62% (90% interval 55 to 69%). "
        "Only the outline of the left ventricle was assessed, in the four-chamber view."
    )


def test_a_two_chamber_view_has_its_own_walls():
    text = explained(35, 28, 42, basal_inferior="akinetic", mid_inferior="akinetic")
    assert "akinesia of the basal inferior and mid inferior segments" in text
    assert text.endswith("in the two-chamber view.")


@pytest.mark.parametrize(
    ("ef", "sex", "expected"),
    [
        (48, "male", "mildly reduced at 48% (90% interval 39 to 57%, which reaches the normal range)"),
        (53, "male", "normal at 53% (90% interval 44 to 62%, which reaches below normal)"),
        (53, "female", "mildly reduced at 53%"),
        (53.6, "female", "normal at 54%"),
        (53, None, "borderline at 53% (90% interval 44 to 62%)"),
        (35, None, "moderately reduced at 35% (90% interval 26 to 44%)"),
    ],
)
def test_the_grade_is_the_estimates(ef, sex, expected):
    assert expected in explained(ef, ef - 9, ef + 9, sex)


def test_a_draft_loses_its_negatives():
    draft = "There is no septal bulge. There is global hypokinesia. The shape is normal. There is fluid."
    assert without_negatives(draft) == "There is global hypokinesia. There is fluid."


@given(seeds)
def test_composed_and_synthetic_texts_pass_the_check(seed):
    rng = np.random.default_rng(seed)
    for facts in (random_facts(rng) for _ in range(3)):
        text = wording.composed(facts)
        assert bool(text) == any(facts.abnormal[topic] for topic in TOPICS[1:])
        assert not (text and objections(text, facts))
        assert not (text and objections(wording.composed(facts, hedged=True), facts))
        assert not objections(wording.synthetic(facts, rng), facts)


@given(seeds)
def test_the_text_of_a_case_that_differs_in_one_label_is_refused(seed):
    rng = np.random.default_rng(seed)
    facts = random_facts(rng)
    for name in facts.scales:
        scale = SCALES[name]
        for label in {"normal", *scale.labels} - {facts.labels[name]}:
            other = Facts(facts.ef, facts.grades, facts.labels | {name: label}, facts.values)
            # A finding without its grade is not false.
            if "normal" in (label, facts.labels[name]) or label == scale.labels[1]:
                assert objections(wording.synthetic(other, rng), facts)


@pytest.mark.parametrize(
    ("facts", "text"),
    [
        (HEALTHY, "The EF is normal at 60%. All segments contract normally. No bulge or foreshortening."),
        (HEALTHY, "Good image quality, with preserved systolic function."),
        (INFARCT, "The EF is mildly reduced due to akinesis of the septum. " + BULGE),
        (INFERIOR, "The inferior wall is akinetic."),
        (WEAK, "Severely reduced EF with diffuse hypokinesis. There is no regional wall motion abnormality."),
    ],
)
def test_true_statements_in_other_words_pass(facts, text):
    assert not objections(text, facts)


@pytest.mark.parametrize(
    ("facts", "text", "objection"),
    [
        (HEALTHY, "The EF is 55%.", "contradiction"),
        (HEALTHY, "The EF is reduced.", "contradiction"),
        (HEALTHY, "The EF is < 60%.", "unknown_word"),
        (HEALTHY, "Image quality is not good.", "contradiction"),
        (HEALTHY, "The septum is hypokinetic.", "contradiction"),
        (HEALTHY, "The shape is normal. There is mitral regurgitation.", "unknown_word"),
        (HEALTHY, "The shape is normal. There is hypertension.", "unknown_word"),
        (HEALTHY, "The shape is normal. The ventricle is large.", "unclear"),
        (HEALTHY, "The shape is normal. The septum does not move.", "unclear"),
        (HEALTHY, "The shape is normal, which can reflect remodelling.", "unclear"),
        (HEALTHY, "The shape is normal. " * 3, "repetition"),
        (HEALTHY, "", "unclear"),
        (INFARCT, STILL, "omission"),
        (INFARCT, BULGE, "omission"),
        (INFARCT, STILL + "There is a large septal bulge.", "contradiction"),
        (INFARCT, STILL + "There is no foreshortening, bulge or rounded shape.", "unclear"),
        (INFARCT, STILL + BULGE + "Wall motion is normal.", "contradiction"),
        (INFARCT, STILL + BULGE + "The EF is severely reduced.", "contradiction"),
        (INFARCT, BULGE + "The apical septal segment is hypokinetic.", "contradiction"),
        (INFARCT, BULGE + "The apical septal and apical lateral segments are akinetic.", "contradiction"),
        (INFERIOR, "The mid inferoseptal segment is akinetic.", "contradiction"),
        (INFERIOR, "The inferior wall is akinetic. The lateral wall is not hypokinetic.", "contradiction"),
        (INFERIOR, "The inferior wall is akinetic. There is no septal bulge.", "contradiction"),
        (INFARCT, BULGE + "The anterior wall is akinetic.", "contradiction"),
        (WEAK, "There is global akinesia.", "contradiction"),
        (WEAK, "There is mild global hypokinesia.", "contradiction"),
    ],
)
def test_the_check_objects(facts, text, objection):
    assert objection in objections(text, facts)


def test_composing_loads_no_torch():
    code = (
        "import sys; from echoray.video.explain.narrator import *; from echoray.settings import Settings;"
        "Narrator(Settings().explain, None); fingerprint(Settings().explain, None);"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


class Teacher:
    def __init__(self, reply):
        self.reply, self.prompts = reply, []

    def generate(self, prompts):
        self.prompts += prompts
        return [Completion(self.reply(prompt[-1].content), "stop") for prompt in prompts]


def test_self_instruction_keeps_what_agrees_until_it_has_ten_times_the_seeds():
    def reply(told):
        findings = [line.rpartition("means ")[2] for line in told.splitlines()[1:]]
        wrong = " There is an effusion." * (len(told) % 3 == 0)
        return "Reasoning: as above.\nExplanation: " + " ".join(findings) + wrong

    given_seeds = [Explained(facts, wording.composed(facts)) for facts in (HEALTHY, INFARCT, WEAK) * 2]
    teacher = Teacher(reply)
    examples, wanted, tried = self_instruct(teacher, given_seeds, NarratorTraining())
    assert len(examples) == wanted == 54 < tried
    assert not any("effusion" in example.text or "Reasoning" in example.text for example in examples)
    shown = [message.content for message in teacher.prompts[0] if message.role == "assistant"]
    assert len(shown) == 5
    assert all(text.startswith("Reasoning:") for text in shown)
    assert self_instruct(Teacher(str), given_seeds, NarratorTraining()) == ([], 54, 16)


def test_the_judges_counts():
    reference = "The EF is reduced with global hypokinesia. There is a septal bulge. Image quality is good."
    text = "The EF is reduced. There is no septal bulge. Image quality is poor. The view is foreshortened."
    said, truth = judge.RuleJudge()([text, reference])
    assert dict(zip(TOPICS, truth, strict=True))["global_motion"] == judge.ABNORMAL
    scores = {name: values.item() for name, values in compare(said[None], truth[None]).items()}
    assert scores == {"accuracy": 5 / 9, "hallucinations": 1, "contradictions": 2, "omissions": 1}


def test_reading_ease_follows_fleschs_formula():
    assert reading_ease("The cat sat on the mat.") == pytest.approx(206.835 - 1.015 * 6 - 84.6)
    assert reading_ease("The ventricle is wide. It is 1.5.") == pytest.approx(
        206.835 - 1.015 * 3 - 84.6 * 8 / 6
    )
