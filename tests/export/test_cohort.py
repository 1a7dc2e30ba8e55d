"""The cohort, de-identified exports, and the measurements from the images."""

import csv
import datetime
import json
import re
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from echoray.impressions.records import ImpressionRecord
from echoray.storage import Location
from echoray.studies.pseudonyms import load_pseudonyms
from echoray.studies.settings import StudySettings
from echoray.studies.table import read_studies
from echoray.studies.verdicts import Verdicts
from tests.studies.made import clip, mapped, write_out

ROOT = Path(__file__).parents[2]
REPORTS = {
    "ACC7701": ("p1", "2020-01-05", "LVEF 60%. No aortic stenosis. RVSP >40 mmHg."),
    "ACC7702": ("p1", "2020-06-05", "LVEF 20%. Severe aortic stenosis."),
    "ACC7703": ("p1", "2021-01-05", "LVEF 52%. Possible aortic stenosis. LVIDd 48 mm."),
    "ACC7704": ("p1", "2022-01-05", "LVEF 45-50%. Severe aortic stenosis, mean gradient 48 mmHg."),
    "ACC7705": (
        "p2",
        "2020-01-05",
        "LVEF <30%. Mild mitral regurgitation. Phoned to Dr. Zebulon, MRN 4455667.",
    ),
    "=ACC7706": (
        None,
        None,
        "LVEF 55%. LV thrombus is present.\nAddendum: the LVEF is 58%, there is no thrombus.",
    ),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    reports = [
        mapped(key, text).model_copy(update={"patient": patient, "study_date": date})
        for key, (patient, date, text) in REPORTS.items()
    ]
    load_pseudonyms(Location.parse(folder))
    path = "ZEBULON_4455667/20200105/IM_0001"
    location = write_out(
        folder,
        ef=[clip("ACC7701", 61, name=path, scanner="Zebulon's", explanation="Zebulon")],
        findings=reports,
        impressions=[ImpressionRecord(id="ACC7705", study_id="ACC7705", impression="Phoned to Zebulon")],
    )
    (rejected,) = (
        each for each in read_studies(location, StudySettings()).to_pylist() if each["id"] == "ACC7702"
    )
    Verdicts(location).save(rejected, "report_wrong", "Zebulon", "MRN 4455667 on 2020-01-05")
    return folder


def cohort(cli, out, folder, *options):
    status, _, error = cli("export", "cohort", out, folder, *options)
    assert status == 0, error
    return pq.read_table(folder / "cohort.parquet").to_pydict()


def test_cells(cli, out, tmp_path):
    cells = cohort(cli, out, tmp_path)
    assert cells["study_id"] == sorted(REPORTS)
    assert cells["aortic_valve_stenosis"] == [None, "none", None, "uncertain", "severe", None]
    assert cells["study_number"] == [None, 1, 2, 3, 4, 1]
    assert cells["report_ef"] == [58, 60, None, 52, 47.5, None]
    assert cells["report_ef_change_from_previous"] == [None, None, None, -8, -4.5, None]
    assert (cells["report_rvsp"][1], cells["report_rvsp_low"][1]) == (None, 40)
    assert cells["report_lv_diastolic_diameter"][3] == 4.8
    assert "present" not in {cells[name][0] for name in cells if name.endswith("thrombus")}
    rows = list(csv.DictReader((tmp_path / "cohort.csv").read_text().splitlines()))
    described = [
        row["column"] for row in csv.DictReader((tmp_path / "dictionary.csv").read_text().splitlines())
    ]
    assert (rows[0]["study_id"], list(rows[0]), described) == ("'=ACC7706", list(cells), list(cells))


def test_the_questions_of_the_docs(cli, out, tmp_path, monkeypatch):
    pytest.importorskip("pandas")
    cohort(cli, out, tmp_path / "cohort")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```py\n(.*?)```", (ROOT / "docs/cohort.md").read_text(), re.DOTALL)[1], answers := {})
    assert list(answers["reduced_ef"]["study_id"]) == ["ACC7705"]
    assert list(answers["severe_aortic_stenosis"]["report_av_mean_gradient"]) == [48]
    assert list(answers["ef_fell_from_first"]["study_id"]) == ["ACC7704"]


def test_nothing_planted_is_in_a_deidentified_export(cli, out, tmp_path):
    planted = "(?i)zebulon|4455667|ACC77|2020-?01-?05|IM_0001"
    assert cli("export", "csv", out, tmp_path)[0] == 0
    assert re.search(planted, (tmp_path / "studies.csv").read_text())
    assert cli("export", "csv", out, tmp_path, "--deidentify")[0] == 0
    cells = cohort(cli, out, tmp_path, "--deidentify")
    files = {file.name: file.read_text() for file in tmp_path.glob("*.csv")}
    assert not re.search(planted, str([cells, files]))
    studies = list(csv.DictReader(files["studies.csv"].splitlines()))
    assert [row["study_id"] for row in studies] == cells["study_id"] == sorted(cells["study_id"])
    assert [row["study_date"] or None for row in studies] == cells["study_date"]
    days = sorted(datetime.date.fromisoformat(row["study_date"]) for row in studies if row["patient"] == "p1")
    assert [(day - days[0]).days for day in days] == [0, 152, 366, 731]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_earlier_results_have_the_new_columns_empty(cli, tmp_path, release):
    old = shutil.copytree(ROOT / "tests/runner/data" / release, tmp_path / "out")
    for options in ([], ["--deidentify"]):
        cells = cohort(cli, old, tmp_path / "cohort", *options)
        assert any(cells["image_ef"]) and any(cells["report_ef"])
        assert {*cells["patient"], *cells["image_gls"], *cells["scanner_ef"], *cells["study_number"]} == {
            None
        }


def test_neither_a_name_nor_what_was_retracted_is_a_result(cli, tmp_path):
    text = "LVEF 55%. LV thrombus is present. Severe mitral regurgitation on Anna Zebulon phoned to Dr. Zebulon.\n"
    text += "Addendum: the LVEF is 40%, there is no thrombus."
    (tmp_path / "reports.jsonl").write_text(json.dumps({"id": "a", "text": text}))
    (tmp_path / "p.csv").write_text("study_id,person_id,study_date\na,1,2024-03-31\n")
    out, to = tmp_path / "out", tmp_path / "to"
    assert cli("map", tmp_path / "reports.jsonl", out)[0] == 0
    for kind, *options in (["csv"], ["fhir"], ["omop", "--patients", tmp_path / "p.csv"]):
        assert cli("export", kind, out, to, *options)[0] == 0
    results = {file.name: file.read_text() for file in to.iterdir() if file.name != "note.csv"}
    assert [name for name, content in results.items() if "Zebulon" in content] == []
    observations = [json.loads(line) for line in results["Observation.ndjson"].splitlines()]
    assert [each["valueQuantity"]["value"] for each in observations if "valueQuantity" in each] == [40]
    thrombi = (each for each in observations if "thrombus" in each["code"]["text"])
    assert {each["valueCodeableConcept"]["text"] for each in thrombi} == {"none"}
