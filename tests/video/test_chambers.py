"""Both views, the atrium and strain, from pictures."""

from dataclasses import replace

import numpy as np
import pytest

import echoray
from echoray.evaluation.conditions import read_frames
from echoray.settings import Settings, load_settings
from echoray.storage import Location
from echoray.video.contour import geometry
from echoray.video.measures.study import measure_study
from echoray.video.model_folder import ContourModel
from echoray.video.training.masks import PHASES, atrium_from_mask, read_grey
from tests.video.files import heart, region, write_dicom

HEART = heart(ef=55)
FRAMES = HEART.frames(28, period=28)


@pytest.mark.parametrize("two_chamber", [False, True])
def test_trace_gives_either_chamber_of_either_view(two_chamber):
    made, view = heart(ef=55, two_chamber=two_chamber), "a2c" if two_chamber else "a4c"
    frames = made.frames(12, period=28)[[0, 11]]
    for chamber, truth in (("lv", made.contour(1)), ("la", made.atrium(1))):
        traced = echoray.trace(frames, view=view, chamber=chamber)
        assert traced.shape == (2, 41, 2)
        assert geometry.dice(*(geometry.fill(line, (112, 112)) for line in (traced[1], truth))) > 0.85


def test_trace_takes_settings_in_second_place_and_names_a_wrong_choice():
    np.testing.assert_array_equal(
        echoray.trace(FRAMES[:1], Settings()), echoray.trace(FRAMES[:1], "a4c", "lv")
    )
    for wrong in ({"view": "plax"}, {"chamber": "rv"}):
        with pytest.raises(ValueError, match=f"{next(iter(wrong))} must be"):
            echoray.trace(FRAMES, **wrong)


def test_strain_is_the_drawn_walls():
    record = echoray.measure(FRAMES, fps=30)
    assert record.gls_low < geometry.strain(HEART.contour(0), HEART.contour(1)) < record.gls_high < 0


def test_an_atrium_that_the_picture_cuts_off_is_withheld_and_the_ef_is_not(shared_data):
    frames, fps = read_frames(shared_data / "cines/ie33_a4c_9.mp4")
    whole = echoray.measure(frames[:51], fps=fps, mm_per_pixel=0.309)
    roof = round(np.array(whole.la_contour)[:, 1].max())
    cut = echoray.measure(frames[:51, : roof - 15], fps=fps, mm_per_pixel=0.309)
    assert (cut.la_contour, cut.la_volume_ml, cut.plane.atrium) == (None, None, None)
    assert cut.ef == pytest.approx(whole.ef, abs=4)


def test_an_atrium_as_long_as_its_ventricle_is_traced_to_its_roof(shared_data):
    folder = Location.parse(shared_data / "camus")
    frames = np.stack([read_grey(folder / f"images/patient0159_{phase}.jpg") for phase in PHASES])
    labelled = atrium_from_mask(read_grey(folder / "masks/patient0159_ES.png"))
    assert geometry.length(echoray.trace(frames, chamber="la")[1]) > 0.9 * geometry.length(labelled)


def test_a_model_that_was_not_validated_on_two_chamber_views_measures_none(shared_data, tmp_path):
    replace(ContourModel.load(), biplane_factor=None).save(Location.parse(tmp_path), {})
    record = echoray.measure(
        shared_data / "cines/ie33_a2c_13.mp4", load_settings(None, [f"ef.model={tmp_path}"])
    )
    assert (record.view, record.ef) == ("a2c", None)
    assert "--two-chamber" in record.detail


def test_a_real_study_is_measured_from_its_four_and_two_chamber_clips(shared_data, tmp_path):
    rows = []
    for file in sorted(shared_data.glob("cines/ie33_*")):
        frames, fps = read_frames(file)
        regions = [region(*frames.shape[:0:-1], delta=(0.0309, 0.0309))]
        path = write_dicom(
            tmp_path / file.stem, frames, FrameTime=1000 / fps, SequenceOfUltrasoundRegions=regions
        )
        rows.append(echoray.measure(path).model_dump())
    study = measure_study([row for row in rows if row["status"] == "ok"])
    assert (len(rows), study.clips_used) == (6, ["ie33_a2c_13", "ie33_a4c_9"])
    assert study.method == "biplane method of discs"
    # A normal heart to the eye; it has no expert's values.
    assert 55 < study.ef < 72
    assert 60 < study.edv_ml < 120
    assert 22 < study.la_volume_ml < 60
    assert -27 < study.gls < -16
