"""A study of both views and one of the two-chamber view alone, in each standard."""

import csv
import json

import pydicom
import pytest

from echoray.pipelines.jobs import Job
from echoray.storage import Location
from echoray.studies.settings import StudySettings
from echoray.studies.table import read_studies, write_studies
from tests.video.files import heart, region, write_dicom

COLUMNS = ("image_ef", "edv_ml", "esv_ml", "la_volume_ml", "gls")
CONCEPTS = ("18043-0", "18026-5", "18148-7", "399235004", "130670")
BIPLANE, SINGLE_PLANE = "125207", "125208"
METHODS = {"both": [*[BIPLANE] * 3, None, None], "two": [*[SINGLE_PLANE] * 4, None]}


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    archive, out = tmp_path_factory.mktemp("archive"), tmp_path_factory.mktemp("out")
    for study, view in (("both", "a4c"), ("both", "a2c"), ("two", "a2c")):
        write_dicom(
            archive / f"{study}_{view}.dcm",
            heart(ef=58 if view == "a4c" else 48, two_chamber=view == "a2c").frames(60, 28),
            AccessionNumber=study,
            StudyInstanceUID=f"1.2.{len(study)}",
            SeriesInstanceUID=pydicom.uid.generate_uid(),
            SequenceOfUltrasoundRegions=[region(112, 112, (0.16, 0.16))],
        )
    Job(out).add_videos(archive).run()
    write_studies(Location.parse(out), StudySettings())
    studies = read_studies(Location.parse(out), StudySettings()).to_pylist()
    return archive, out, {study["id"]: [study[name] for name in COLUMNS] for study in studies}


def test_fhir_states_each_values_own_method(scored, cli, tmp_path):
    assert cli("export", "fhir", scored[1], tmp_path)[0] == 0
    text = (tmp_path / "Observation.ndjson").read_text()
    codes = [
        (each["code"]["coding"][-1]["code"], each["method"].get("coding", [{}])[0].get("code"))
        for each in map(json.loads, text.splitlines())
    ]
    assert codes == list(zip(CONCEPTS * 2, METHODS["both"] + METHODS["two"], strict=True))
    assert "two-chamber view alone" in text and "four-chamber" not in text


def children(item, meaning):
    found = item.get("ContentSequence", [])
    return [each for each in found if each.ConceptNameCodeSequence[0].CodeMeaning == meaning]


def test_sr_names_the_method_the_view_and_every_clip(scored, cli, tmp_path):
    archive, out, values = scored
    assert cli("export", "sr", out, tmp_path)[0] == 0
    documents = {each.AccessionNumber: each for each in map(pydicom.dcmread, tmp_path.glob("*.dcm"))}
    for study, views in (("both", []), ("two", ["Apical two chamber"])):
        (measurements,) = children(documents[study], "Imaging Measurements")
        groups = measurements.ContentSequence
        items = [item for group in groups for item in group.ContentSequence if item.ValueType == "NUM"]
        clips = {pydicom.dcmread(file).SOPInstanceUID for file in archive.glob(f"{study}_*")}
        for item, value, concept, method in zip(items, values[study], CONCEPTS, METHODS[study], strict=True):
            assert item.ConceptNameCodeSequence[0].CodeValue == concept
            assert item.MeasuredValueSequence[0].NumericValue == value
            methods = [each.ConceptCodeSequence[0].CodeValue for each in children(item, "Measurement Method")]
            assert methods == ([method] if method else [])
            assert [each.ConceptCodeSequence[0].CodeMeaning for each in children(item, "Image View")] == views
            assert {tag.value for tag in item.iterall() if tag.keyword == "ReferencedSOPInstanceUID"} == clips


def test_omop_keeps_the_method_beside_each_value(scored, cli, tmp_path):
    _, out, values = scored
    (tmp_path / "p.csv").write_text("study_id,person_id,study_date\nboth,1,2024-03-31\ntwo,2,2024-03-31\n")
    assert cli("export", "omop", out, tmp_path / "omop", "--patients", tmp_path / "p.csv")[0] == 0
    rows = list(csv.DictReader((tmp_path / "omop/measurement.csv").read_text().splitlines()))
    assert [float(row["value_as_number"]) for row in rows] == values["both"] + values["two"]
    assert [row["value_source_value"].partition(", ")[2] for row in rows] == [
        {BIPLANE: "biplane", SINGLE_PLANE: "single-plane", None: ""}[code]
        for code in METHODS["both"] + METHODS["two"]
    ]
    assert [row["measurement_concept_id"] for row in rows[:5]] == ["3027172", *"0000"]
    assert [row["measurement_source_value"].rpartition(":")[2] for row in rows[1:5]] == list(CONCEPTS[1:])
