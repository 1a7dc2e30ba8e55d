import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from echoray.config import ASSETS
from echoray.errors import UsageError
from echoray.evaluation.explanations.planted import Case, planted_hearts, reports, true_attributes
from echoray.settings import Settings, load_settings
from echoray.storage import Location
from echoray.video.contour import geometry
from echoray.video.contour.segments import ABNORMAL_MOTION, SEGMENTS, TWO_CHAMBER_SEGMENTS, segment_labels
from echoray.video.explain.attributes import BeatMeasures, measure_beat
from echoray.video.explain.facts import Facts
from echoray.video.explain.labels import label, needs_confirming
from echoray.video.explain.narrator import Narrator, fingerprint
from echoray.video.explain.thresholds import Thresholds
from echoray.video.records import EfRecord
from echoray.video.training.heart import Fault, Heart

seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def narrator():
    return Narrator(Settings().explain, None)


def beat(heart):
    return heart.frames(8, 8)[[0, 3]], np.stack([heart.contour(0), heart.contour(1)]), heart.sector()


def plain(ef, seed=0):
    return replace(Heart.random(np.random.default_rng(seed)), ef=ef)


@given(seeds)
def test_faults_leave_the_true_ef_exact(seed):
    heart = Heart.varied(np.random.default_rng(seed))
    volumes = geometry.volume(np.stack([heart.contour(0), heart.contour(1)]))
    assert geometry.ejection_fraction(*volumes) == pytest.approx(heart.ef, abs=0.4)


@pytest.mark.parametrize("fault", Fault)
def test_each_attribute_finds_its_own_fault_on_true_contours(narrator, fault):
    found, false = (
        np.mean(
            [
                reports(Case(heart, planted, true_attributes(narrator, heart)), fault)
                for heart in planted_hearts(planted, 120, seed=1)
            ]
        )
        for planted in (fault, None)
    )
    assert found >= 0.9
    assert false < 0.1


@given(seeds, st.booleans(), st.booleans(), st.booleans())
def test_measures_do_not_depend_on_how_the_picture_is_turned(seed, mirror, flip, transpose):
    frames, contours, sector = beat(Heart.varied(np.random.default_rng(seed), 64))
    upright = measure_beat(frames, contours, sector)
    if mirror:
        frames, contours, sector = frames[..., ::-1], contours * [-1, 1] + [63, 0], sector * [-1, 1] + [63, 0]
    if flip:
        frames, contours, sector = frames[:, ::-1], contours * [1, -1] + [0, 63], sector * [1, -1] + [0, 63]
    if transpose:
        frames, contours, sector = frames.swapaxes(1, 2), contours[..., ::-1], sector[:, ::-1]
    assert measure_beat(frames, contours, sector).values == pytest.approx(upright.values, abs=0.05)


@pytest.mark.parametrize("degrees", [-7, 7])
def test_a_healthy_heart_that_rocks_has_no_weak_wall(narrator, degrees):
    frames, (ed, es), sector = beat(plain(62))
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    rocked = (es - es[20]) @ [[cos, sin], [-sin, cos]] + es[20] + [np.sign(degrees), 0]
    assert set(segment_labels(narrator.attributes(frames, np.stack([ed, rocked]), sector))) == {"normal"}


@pytest.mark.parametrize("ef", [20, 30, 40])
def test_a_uniformly_weak_heart_has_global_hypokinesia(narrator, ef):
    records = [EfRecord(ef=ef, attributes=narrator.attributes(*beat(plain(ef, seed)))) for seed in range(20)]
    assert all("global hypokinesia" in text for text in narrator.explain(records))
    assert sum(bool(Facts.of(record).regional) for record in records) <= (
        6 if ef < 25 else 4
    )  # walls move under a pixel


def test_a_sharp_border_corrects_a_contour_that_missed_a_still_segment(narrator):
    still = replace(plain(52), still_segment=5, stillness=1)
    frames, _, sector = beat(still)
    smooth = np.stack([plain(52).contour(0), (plain(52).contour(1) + still.contour(1)) / 2])
    labels = segment_labels(narrator.attributes(frames, smooth, sector))
    assert [name for name, label in zip(SEGMENTS, labels, strict=True) if label == "akinetic"] == [
        SEGMENTS[5]
    ]
    assert "akinetic" not in segment_labels(narrator.attributes(frames // 4 + 100, smooth, sector))


def measures(ef=42, sharp=False, **values):
    usual = {name: Thresholds.load().of_segment(name).usual * 0.8 for name in SEGMENTS}
    shape = {"septal_bulge": 1, "basal_descent": 14, "apex_movement": 1, "length_width_ratio": 1.9}
    picture = {"sector_intersection": 0, "image_quality": 70}
    return BeatMeasures(usual | shape | picture | values, ef, [], sharp)


def findings(beats, altered=()):
    labels = {attribute.name: attribute.label for attribute in label(Thresholds.load(), beats, altered)}
    return {name: label for name, label in labels.items() if label != "normal"}


def test_a_finding_must_hold_over_the_beats_and_in_every_altered_picture():
    plain, mild, gross = (
        measures(60, septal_bulge=depth)
        for depth in (1, Thresholds.load().limits["septal_bulge"][0] + 0.1, 30)
    )
    assert findings([gross]) == findings([gross, gross, plain]) == {"septal_bulge": "prominent"}
    assert findings([gross, plain]) == findings([gross, gross], [gross, plain]) == {}
    assert findings([gross], [mild, gross]) == {"septal_bulge": "mild"}
    assert findings([plain], [gross, gross]) == {}
    assert needs_confirming(label(Thresholds.load(), [mild]))
    assert not needs_confirming(label(Thresholds.load(), [measures(30, image_quality=5)]))


def test_one_reading_just_short_of_a_limit_does_not_undo_a_finding():
    limit = Thresholds.load().limits["length_width_ratio"][0]
    past, short, far = (measures(60, length_width_ratio=limit + by) for by in (-0.03, 0.03, 0.2))
    assert findings([past], [short, past]) == {"length_width_ratio": "rounded"}
    assert findings([past], [far, past]) == findings([short], [past, past]) == {}


def walls(septal, apical, lateral):
    shares = [septal] * 2 + [apical] * 3 + [lateral] * 2
    return {
        name: share * Thresholds.load().of_segment(name).usual
        for name, share in zip(SEGMENTS, shares, strict=True)
    }


@pytest.mark.parametrize(
    ("shares", "weak"),
    [
        ((0.5, 0.5, 0.5), SEGMENTS),
        ((0.5, 0.5, 0.9), SEGMENTS),
        ((0.2, 0.5, 0.9), SEGMENTS[:5]),
        ((0.9, 0.1, 0.9), SEGMENTS[2:5]),
    ],
)
def test_a_failing_heart_is_weak_but_for_walls_that_clearly_move_better(shares, weak):
    assert findings([measures(38, **walls(*shares))]) == dict.fromkeys(weak, "hypokinetic")
    assert findings([measures(60, **walls(*shares))]) == {}


def test_a_spared_wall_must_be_so_in_every_altered_picture():
    uneven, even = (measures(38, **walls(0.9, apical, 0.9)) for apical in (0.1, 0.6))
    assert findings([uneven], [uneven, even]) == dict.fromkeys(SEGMENTS, "hypokinetic")


def test_a_single_segment_is_judged_only_on_a_sharp_border():
    assert findings([measures(60, apical_cap=0)]) == {}
    assert findings([measures(60, sharp=True, apical_cap=0)]) == {"apical_cap": "akinetic"}


def test_a_modest_basal_descent_is_reduced_only_in_a_failing_heart():
    assert findings([measures(30, basal_descent=8)])["basal_descent"] == "reduced"
    assert findings([measures(60, basal_descent=8)]) == {}
    assert not needs_confirming(label(Thresholds.load(), [measures(30, basal_descent=8)]))


def test_a_two_chamber_view_has_its_own_segments_and_no_septum(narrator):
    attributes = narrator.attributes(*beat(replace(plain(45), still_segment=1, stillness=1)), "a2c")
    labels = {attribute.name: attribute.label for attribute in attributes}
    assert labels.keys() & {*SEGMENTS, *TWO_CHAMBER_SEGMENTS, "septal_bulge"} == set(TWO_CHAMBER_SEGMENTS)
    assert labels["mid_inferior"] == segment_labels(attributes)[1] == "akinetic"


def test_gain_does_not_change_image_quality():
    frames, contours, sector = beat(plain(60))
    bright, dark = (measure_beat(f, contours, sector).values["image_quality"] for f in (frames, frames // 2))
    assert dark == pytest.approx(bright, abs=2)


def test_a_wall_outside_the_sector_is_not_judged(narrator):
    frames, contours, _ = beat(plain(60))
    right = contours[0, 28:, 0].min() - 0.5
    sector = np.array([[0, 0], [right, 0], [right, 111], [0, 111]])
    frames = frames // 2 + 30
    frames[:, 0] = 0
    assert "not_seen" not in segment_labels(narrator.attributes(frames, contours, sector))  # it is lit
    frames[..., int(right) :] = 0
    record = EfRecord(ef=60, attributes=narrator.attributes(frames, contours, sector))
    assert segment_labels(record.attributes)[-2:] == ["not_seen"] * 2
    assert "could not be judged" in narrator.explain([record])[0]


def test_real_hearts_are_described_sensibly(narrator, shared_data):
    from echoray.video.decoding.sector import lit_sector
    from echoray.video.training.data import read_heartbeats

    cases = []
    for heart in read_heartbeats(Location.parse(shared_data / "camus")):
        ef = geometry.ejection_fraction(*geometry.volume(heart.contours))
        attributes = narrator.attributes(heart.frames, heart.contours, lit_sector(heart.frames))
        cases.append(Facts.of(EfRecord(ef=ef, attributes=attributes)))
    assert np.mean([bool(case.segments(*ABNORMAL_MOTION)) for case in cases if case.ef >= 55]) < 0.02
    assert np.mean([case.is_global for case in cases if case.ef < 35]) > 0.8


def test_thresholds_follow_the_distribution():
    hearts = [plain(60, seed) for seed in range(40)]
    usual = [measure_beat(*beat(heart)) for heart in hearts]
    rounder = [measure_beat(*beat(replace(heart, width=1.25 * heart.width))) for heart in hearts]
    first, second = (Thresholds.fit(beats).limits for beats in (usual, rounder))
    ratios = [measures.values["length_width_ratio"] for measures in rounder]
    assert 0 < np.mean(np.less(ratios, second["length_width_ratio"][0])) <= 0.15
    assert second["length_width_ratio"] < first["length_width_ratio"]
    assert first["septal_bulge"][0] > 1  # though no heart has any
    with pytest.raises(UsageError, match="there are 5 among 5"):
        Thresholds.fit(usual[:5])


def test_a_model_folder_has_its_own_thresholds_or_the_shipped_ones(tmp_path):
    settings, file = load_settings(None, [f"ef.model={tmp_path}"]), tmp_path / "attributes.json"
    assert fingerprint(settings.explain, settings.ef.model) == fingerprint(Settings().explain, None)
    shutil.copy(ASSETS / "contour" / file.name, file)
    content = json.loads(file.read_text())
    content["limits"]["length_width_ratio"] = [9, 8]
    file.write_text(json.dumps(content))
    assert fingerprint(settings.explain, settings.ef.model) != fingerprint(Settings().explain, None)
    assert "spherical" in {
        attribute.label
        for attribute in Narrator(settings.explain, settings.ef.model).attributes(*beat(plain(60)))
    }
    del content["segments"][SEGMENTS[0]]
    for damaged in (json.dumps(content), "{"):
        file.write_text(damaged)
        with pytest.raises(UsageError, match="train attributes"):
            Narrator(settings.explain, settings.ef.model)
