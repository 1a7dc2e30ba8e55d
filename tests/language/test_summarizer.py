import functools
import json
import shutil

import pytest

from echoray.cli.main import main
from echoray.config import Hardware
from echoray.errors import UsageError
from echoray.impressions.summarizer import Summarizer, fingerprint
from echoray.reports.report import Report
from echoray.settings import load_settings
from echoray.synthetic.reports import synthetic_report


@pytest.fixture(scope="module")
def options(tiny_model):
    return [f"summarize.model={tiny_model}", "summarize.decoding.max_new_tokens=8"]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("reports") / "reports.jsonl"
    path.write_text("\n".join(json.dumps({"id": n, "text": synthetic_report(4, n).text}) for n in range(30)))
    return path


def watched(*settings):
    """A summarizer, and the list of the prompts that its model is given."""
    summarizer, prompts = Summarizer(load_settings(None, settings), Hardware()), []
    generate = summarizer.generator.generate
    summarizer.generator.generate = lambda batch, decoding: prompts.extend(batch) or generate(batch, decoding)
    return summarizer, prompts


watched_once = functools.cache(watched)


def test_the_model_never_sees_an_existing_impression(options):
    summarizer, prompts = watched(*options)
    text = "INDICATION: Syncope.\nFINDINGS:\nModerate mitral regurgitation.\nIMPRESSION:\nSevere aortic stenosis."
    assert summarizer([Report(text)])[0].impression == "Moderate mitral regurgitation."
    assert prompts[0][-1].content.endswith("\nModerate mitral regurgitation.")


@pytest.mark.parametrize("skip", [True, False])
def test_the_model_reads_no_person_and_by_default_nothing_normal(options, skip):
    summarizer, prompts = watched(*options, f"summarize.skip_normal={skip}")
    summarizer([Report("The aortic root is normal. LVEF 60%. Severe MR, as Dr. Brackwater said.")])
    prompt = prompts[0][-1].content
    assert ("aortic root" not in prompt) == skip
    assert "LVEF 60%" in prompt
    assert "Severe MR" in prompt
    assert "Brackwater" not in prompt


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Normal LV size, severe mitral regurgitation.", "Severe mitral regurgitation."),
        ("LEFT ATRIUM: The left atrium is severely dilated (57 mm).", "The left atrium is severely dilated."),
        ("Severely reduced LV function (LVEF 25%).", None),
        ("A mass in the right atrium (10 mm).", None),
        ("The aortic valve is trileaflet, severe regurgitation.", None),
        ("Severe aortic stenosis. No pericardial effusion.", "Severe aortic stenosis."),
        ("Mild mitral regurgitation. No pericardial effusion.", None),
    ],
)
def test_a_clause_is_read_alone_only_where_it_means_the_same(options, text, read):
    summarizer, prompts = watched_once(*options)
    summarizer([Report(text)])
    assert prompts[-1][-1].content.partition("\n")[2].rstrip(".") == (read or text).rstrip(".")


def test_a_bad_report_costs_its_own_row(options):
    texts = {
        "": "empty",
        "FINDINGS:\n\nIMPRESSION: Severe aortic stenosis.": "no_findings",
        "Ventrículo izquierdo con función normal y sin derrame.": "not_english",
        "Mild stenosis. " * 20_000: "too_long",
        "Severe aortic stenosis \ud800.": None,
        "LVEF 60%.": None,
    }
    records = watched(*options)[0]([Report(text) for text in texts])
    assert [record.reason for record in records] == list(texts.values())
    assert [record.impression is None for record in records] == [bool(reason) for reason in texts.values()]
    assert all(record.model_dump_json() for record in records)


def test_a_long_report_is_summarized_in_parts_that_hold_every_word(options):
    summarizer, prompts = watched(*options, "summarize.context_tokens=200", "summarize.skip_normal=false")
    endless = "The septum is " + "very " * 400 + "thick."
    text = " ".join([*(f"RVSP {value} mmHg." for value in range(10, 45)), endless, "Apical thrombus."])
    (record,) = summarizer([Report(text)])
    assert record.parts == len(prompts) > 3
    read = " ".join(prompt[-1].content.partition("\n")[2] for prompt in prompts)
    assert read.replace(".", "").split() == text.replace(".", "").split()
    assert "apical thrombus" in record.impression.splitlines()[0].lower()
    limited, _ = watched(*options, "summarize.context_tokens=200", "summarize.max_parts=2")
    assert limited([Report(text)])[0].reason == "too_long"


def test_a_context_with_no_room_is_refused(options):
    with pytest.raises(UsageError, match="no room for a report"):
        watched(*options, "summarize.context_tokens=40")


@pytest.mark.parametrize("count", [1, 4])
def test_examples_are_the_nearest_reports_but_never_the_report_itself(options, table, make_model, count):
    examples = {"count": count, "reports": table, "encoder": make_model("bert", max_position_embeddings=512)}
    chosen = [f"summarize.examples.{name}={value}" for name, value in examples.items()]
    summarizer, prompts = watched(*options, *chosen, "summarize.skip_normal=false")
    known = summarizer._nearest._examples[0]
    summarizer([Report(known.text), Report(known.text + " No effusion.")])
    itself, nearly = (
        [message.content for message in prompt if message.role == "assistant"] for prompt in prompts
    )
    assert len(itself) == len(nearly) == count
    assert known.reply not in itself
    assert nearly[-1] == known.reply


def test_the_fingerprint_follows_results_and_not_placement(
    options, tiny_model, make_model, make_adapter, tmp_path
):
    def of(*settings):
        return fingerprint(load_settings(None, [*options, *settings]), "cpu")

    moved = shutil.copytree(tiny_model, tmp_path / "moved")
    assert of() == of(f"summarize.model={moved}", "summarize.batch_size=3", "summarize.lookup_tokens=0")
    changes = [f"model={make_model(seed=1)}", f"adapter={make_adapter(tiny_model)}", "prompt.prefix=Hello"]
    changes += ["decoding.temperature=0.5"]
    assert len({of(), *(of(f"summarize.{change}") for change in changes)}) == 5


def test_the_search_tries_every_combination_and_writes_settings_that_load(options, table, tmp_path):
    grid = ["temperatures=[0, 0.9]", "repetition_penalties=[1.2]", "prompts=[{prefix: A}, {prefix: B}]"]
    settings = [f"--set={each}" for each in (*options, *(f"summarize.search.{each}" for each in grid))]
    assert main(["evaluate", "decoding", str(table), str(tmp_path), *settings, "--set=runner.cpus=1"]) == 0
    trials = [trial["summarize"] for trial in json.loads((tmp_path / "trials.json").read_text())]
    tried = {(trial["prompt"]["prefix"], trial["decoding"]["temperature"]) for trial in trials}
    assert tried == {("A", 0), ("A", 0.9), ("B", 0), ("B", 0.9)}
    assert load_settings(tmp_path / "best.yaml").summarize.decoding.repetition_penalty == 1.2
