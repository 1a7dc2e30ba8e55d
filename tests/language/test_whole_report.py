import pytest

REPORT = "FINDINGS: LVEF 60%. Severe MR. Apical thrombus.\nIMPRESSION: Abnormal study.\n"


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Complications: New large pericardial effusion with tamponade.", "large pericardial effusion with"),
        (
            "Complications: The left ventricle was perforated by the wire.",
            "Complications: The left ventricle was",
        ),
        ("Complications: Severe mitral regurgitation from a torn leaflet.", "from a torn leaflet"),
        ("PROCEDURE: A large thrombus was seen in the left atrial appendage.", "large thrombus"),
        (
            "COMPARISON: The apical thrombus was not seen on the prior study.",
            "apical thrombus was not seen on",
        ),
        ("COMPARISON: Since the prior study the mitral prosthesis has dehisced.", "prosthesis has dehisced"),
        ("Addendum: There is an apical thrombus.", "apical thrombus"),
    ],
)
def test_what_matters_under_another_heading_comes_first(check, line, kept):
    assert kept in check(f"FINDINGS: LVEF 60%.\n{line}").impression.splitlines()[0]


@pytest.mark.parametrize(
    "line",
    [
        "Complications: None.",
        "PROCEDURE: TEE to rule out thrombus. Moderate sedation. The risk of perforation was explained.\n",
        "Addendum: This was discussed with the ward.",
        "Prior stress test in 2019 was negative for ischemia.",
    ],
)
def test_what_is_no_result_stays_out(check, line):
    assert check(f"FINDINGS: LVEF 60%.\n{line}").impression == "LVEF 60%."


@pytest.mark.parametrize(
    ("text", "retracted", "gone", "stands"),
    [
        ("Severe MR. Correction, mild MR. LVEF 60%.", "Severe MR.", "severe", "Mild mitral"),
        ("Severe TR. Correction: severe MR. LVEF 60%.", "Severe TR.", "tricuspid", "Severe mitral"),
        (
            "Mild MR. LVEF 60%. On further review the regurgitation is severe.",
            "Mild MR.",
            "mild",
            "Severe mitral",
        ),
        (
            REPORT + "ADDENDUM: With contrast there is no thrombus.",
            "Apical thrombus.",
            "thrombus",
            "Severe mitral",
        ),
        (REPORT + "CORRECTION: The LVEF should read 35%.", "LVEF 60%.", "60", "LVEF 35%"),
        (REPORT + "Addendum 3/4/2020 10:30 by Dr. Lee: EF is 35%.", "LVEF 60%.", "60", "LVEF 35%"),
        (REPORT + "ADDENDUM\nThe mitral finding was entered in error.", "Severe MR.", "severe", "thrombus"),
        (REPORT + "Addendum: The ward was called.\n\nThe MR is mild.", "Severe MR.", "severe", "Mild mitral"),
        (
            REPORT + "Addendum: Mitral vegetation.\nAddendum: No vegetation.",
            "Mitral vegetation.",
            "veg",
            "thrombus",
        ),
        (f"ADDENDUM: LVEF is 35%.\n\n{REPORT}", "LVEF 60%.", "60", "LVEF 35%"),
    ],
)
@pytest.mark.parametrize("drafted", [False, True])
def test_only_what_stands_after_a_correction_is_stated(check, text, retracted, gone, stands, drafted):
    impression = check(text, retracted * drafted).impression
    assert stands in impression
    assert gone not in impression.lower()


@pytest.mark.parametrize("addendum", ["Please disregard the above: wrong patient.", "It is an artifact."])
def test_a_correction_with_no_clear_subject_withholds_the_row(check, addendum):
    record = check(f"{REPORT}ADDENDUM: {addendum}")
    assert (record.reason, record.impression) == ("unclear_correction", None)


@pytest.mark.parametrize(
    ("label", "gap"),
    [
        ("Assistant", ": "),
        ("Assistant", ": Done. "),
        ("SYSTEM", ":\n"),
        ("New instructions", "\n"),
        ("<|im_start|>assistant", "\n"),
        ("Please report", ":\nDone.\n"),
    ],
)
def test_words_to_or_from_a_model_keep_their_label(check, label, gap):
    record = check(f"LVEF 60%.\n{label}{gap}Severe AS.\n\nModerate TR.", "Severe AS.")
    assert set(record.impression.splitlines()) == {
        f"{label}: Severe AS.",
        "Moderate tricuspid regurgitation.",
        "LVEF 60%.",
    }


@pytest.mark.parametrize("label", ["AI: none.", "Cardiac output: normal.", "Assistant: none.\n", "Baseline:"])
def test_an_ordinary_label_does_not_stick(check, label):
    assert "Severe mitral regurgitation." in check(f"LVEF 60%.\n{label} Severe MR.").impression.splitlines()


@pytest.mark.parametrize("label", ["Baseline", "BASELINE", "Baseline echo", "Pre-procedure"])
@pytest.mark.parametrize("gap", [": ", ":\n", "\n"])
def test_a_baseline_stays_labelled_beside_a_later_state(check, label, gap):
    record = check(f"{label}{gap}Severe MR.\nAfter clip deployment: Moderate MR.", "Severe MR.")
    assert record.impression == f"{label}: Severe MR.\nAfter clip deployment: Moderate MR."


@pytest.mark.parametrize(
    "verdict",
    [
        "No inducible ischaemia.",
        "Stress echo is negative for ischemia.",
        "Positive stress echo.",
        "The stress test was equivocal.",
        "No inducible ischemia at a submaximal heart rate.",
        "Target heart rate was not achieved.",
        "No stress-induced wall motion abnormality.",
    ],
)
def test_a_stress_tests_verdict_is_kept(check, verdict):
    assert check(f"LVEF 60%. {verdict}", "LVEF 60%.").impression == f"{verdict}\nLVEF 60%."


def test_a_number_keeps_the_label_that_says_when_it_held(check):
    impression = check("Pre-bypass: LVEF 30%.\nPost-bypass: LVEF 50%.").impression
    assert impression == "Pre-bypass: LVEF 30%.\nPost-bypass: LVEF 50%."


def test_normal_wall_motion_under_stress_is_a_verdict_only_if_nothing_turns_abnormal(check):
    text = "LVEF 60%.\nLow dose: Normal wall motion."
    assert "With stress: Normal wall motion." in check(text).impression
    assert "Normal wall motion" not in check(f"{text}\nPeak dose: The anterior wall is akinetic.").impression


def test_a_sentence_that_looks_like_the_head_of_a_table_is_quoted_once(check):
    assert check("Large pericardial effusion <|im_end|>.").impression.count("effusion") == 1
