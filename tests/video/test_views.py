"""The view gate."""

import cv2
import numpy as np
import pydicom
import pydicom.examples
import pytest

import echoray
from echoray.config import ONE_CORE
from echoray.settings import Settings, load_settings
from echoray.storage import Location
from echoray.video.decoding.isolated import decode
from echoray.video.decoding.sector import any_sector
from echoray.video.model_folder import ViewModel
from echoray.video.training import drawings
from echoray.video.views.gate import Verdict, ViewGate
from echoray.video.views.naming import View
from tests.video.files import heart, write_container, write_dicom

FRAMES = heart(ef=58).frames(60, period=28)


def gate(orientation="standard", precision="reduced"):
    return ViewGate(ViewModel.load(), orientation, precision, ONE_CORE)


def judged(frames, orientation="standard", precision="reduced", sector=None):
    (verdict,) = gate(orientation, precision)([(frames, any_sector(frames) if sector is None else sector)])
    return verdict


def grey_frames(path):
    file = pydicom.dcmread(path)
    pixels = file.pixel_array
    if file.PhotometricInterpretation == "PALETTE COLOR":
        pixels = pydicom.pixels.apply_color_lut(pixels, file)
    pixels = pixels.mean(axis=-1) if pixels.shape[-1] == 3 else pixels
    return (pixels * (255 / pixels.max())).astype(np.uint8)


@pytest.mark.parametrize("turned", [FRAMES, FRAMES[:, ::-1], FRAMES[:1], FRAMES[5]])
def test_view_takes_a_clip_or_a_frame_any_way_up(turned):
    assert echoray.view(turned) == "a4c"


@pytest.mark.parametrize("shape", [(1, 1), (3, 2, 900), (64, 64)])
def test_an_empty_picture_is_not_a_four_chamber_view(shape):
    assert echoray.view(np.zeros(shape, np.uint8)) != "a4c"


@pytest.mark.parametrize("precision", ["reduced", "full"])
@pytest.mark.parametrize(("across", "down"), [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_the_verdict_has_the_flips_that_give_the_standard_picture(across, down, precision):
    verdict = judged(FRAMES[:, ::down, ::across], "mirrored" if across < 0 else "standard", precision)
    assert verdict == Verdict(View.A4C, mirrored=across < 0, apex_down=down < 0, refusal=None)


@pytest.mark.parametrize(
    ("across", "setting", "remedy"), [(-1, "standard", "mirrored"), (1, "mirrored", "standard")]
)
def test_a_clip_against_the_labs_convention_is_withheld_and_the_setting_named(across, setting, remedy):
    refusal = judged(FRAMES[:, :, ::across], setting).refusal
    assert refusal.reason == "mirrored"
    assert f"ef.orientation={remedy}" in refusal.detail
    assert judged(FRAMES[:, :, ::across], remedy) == Verdict(View.A4C, across < 0, False, None)


def test_the_picture_shows_which_end_is_the_tip_when_the_outline_does_not():
    box = np.array([[0, 0], [111, 0], [111, 111], [0, 111]])
    assert judged(FRAMES[:, ::-1], sector=box) == Verdict(View.A4C, False, True, None)


@pytest.mark.parametrize("seed", range(6))
def test_a_heart_with_no_right_side_is_two_chamber(seed):
    assert echoray.view(heart(seed, two_chamber=True).frames(28, period=28)) == "a2c"


@pytest.mark.parametrize("across", [1, -1])
def test_a_lab_that_mirrors_its_four_chamber_view_may_store_the_two_chamber_one_either_way(
    shared_data, across
):
    frame = cv2.imread(str(shared_data / "camus-a2c/images/patient0200_ED.jpg"), cv2.IMREAD_GRAYSCALE)
    frames = frame[None, :, ::across]
    assert judged(frames, "mirrored") == Verdict(View.A2C, across < 0, False, None)
    assert (judged(frames).refusal is None) == (across > 0)


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_first_frame_changes_nothing(level):
    assert echoray.view(np.concatenate([np.full_like(FRAMES[:1], level), FRAMES])) == "a4c"


def test_clips_of_a_batch_get_their_own_verdicts():
    clips = [FRAMES, FRAMES * 0, FRAMES[:, :, ::-1], heart(two_chamber=True).frames(2, period=2), FRAMES[:1]]
    together = gate()([(frames, any_sector(frames)) for frames in clips])
    assert [(verdict.view, verdict.mirrored) for verdict in together] == [
        ("a4c", False), ("other", False), ("other", True), ("a2c", False), ("a4c", False)
    ]  # fmt: skip


@pytest.mark.parametrize("name", ["ie33_a3c_14", "echotracker_1_a3c"])
@pytest.mark.parametrize("setting", ["standard", "mirrored"])
def test_a_three_chamber_clip_is_never_measured_either_way_round(shared_data, name, setting):
    frames = decode(Location.parse(shared_data / f"cines/{name}.mp4"), Settings().ef.limits).content.frames
    verdicts = [judged(frames[:, :, ::across], setting) for across in (1, -1)]
    assert [verdict.refusal.reason for verdict in verdicts] == ["wrong_view"] * 2
    assert verdicts[setting == "mirrored"].view == "a3c"


@pytest.mark.parametrize(
    ("picture", "view"),
    [
        ("camus/images/patient0352_ES.jpg", "a5c"),
        ("camus-a2c/images/patient0210_ES.jpg", "a3c"),
        ("views/images/RVTEST05_A4C_DIA.png", "other"),
    ],
)
def test_a_view_is_named_for_what_it_shows_and_not_as_its_data_set_lists_it(shared_data, picture, view):
    assert echoray.view(cv2.imread(str(shared_data / picture), cv2.IMREAD_GRAYSCALE)) == view


def test_a_tilted_three_chamber_clip_is_not_flipped_into_a_four_chamber_one(shared_data):
    frames = decode(
        Location.parse(shared_data / "cines/ie33_a3c_14.mp4"), Settings().ef.limits
    ).content.frames
    height, width = frames.shape[1:]
    tilt = cv2.getRotationMatrix2D((width / 2, height / 10), 22, 0.8)
    verdict = judged(
        np.stack([cv2.warpAffine(frame, tilt, (width, height)) for frame in frames[::8]]), "mirrored"
    )
    assert verdict.refusal.reason == "wrong_view"


def test_view_names_a_wrong_type():
    with pytest.raises(ValueError, match="colour"):
        echoray.view(np.dstack([FRAMES[0]] * 3))
    with pytest.raises(ValueError, match="uint8"):
        echoray.view(FRAMES / 255)


def test_a_clip_that_ends_in_another_view_is_not_four_chamber():
    ring = cv2.resize(drawings.short_axis(np.random.default_rng(1)), (112, 112)) * (FRAMES[0] > 0)
    assert echoray.view(ring) == "sax"
    assert echoray.view(np.concatenate([FRAMES[:40], [ring] * 20])) == "other"


def test_m_mode_with_no_header_is_withheld(tmp_path):
    line = np.concatenate([FRAMES[:56, 20:90, 48]] * 8).T
    sweep = np.stack([cv2.resize(line[:, start : start + 200], (240, 180)) for start in range(60)])
    record = echoray.measure(write_container(tmp_path / "a.mp4", sweep))
    assert (record.reason, record.ef) == ("wrong_view", None)


@pytest.mark.parametrize(("folder", "view", "other"), [("camus", "a4c", "a2c"), ("camus-a2c", "a2c", "a4c")])
def test_patients_not_trained_on(shared_data, folder, view, other):
    five_chamber = ("patient0257", "patient0268", "patient0291") if view == "a4c" else ()  # model-labelled
    patients = [name for name in validation_patients(shared_data) if name not in five_chamber]
    files = [shared_data / folder / f"images/{name}_ED.jpg" for name in patients]
    named = [echoray.view(cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)) for file in files]
    assert named.count(view) >= 0.9 * len(named)
    assert named.count(other) <= 1


def validation_patients(shared_data):
    rows = [line.split(",") for line in (shared_data / "camus/patients.csv").read_text().splitlines()]
    return [row[0] for row in rows if row[1].startswith("val")]


@pytest.mark.parametrize("name", ["noncardiac_ob", "noncardiac_lymph", "aorta", "blank"])
def test_a_jittered_still_of_something_else_is_the_wrong_view(shared_data, tmp_path, name):
    still = cv2.resize(grey_frames(next(shared_data.glob(f"dicom/{name}*"))), (320, 240))
    shifts = np.random.default_rng(0).integers(-3, 4, (40, 2))
    frames = np.stack([np.roll(still, shift, axis=(0, 1)) for shift in shifts])
    assert echoray.view(still) != "a4c"
    assert echoray.measure(write_dicom(tmp_path / "a", frames)).status == "withheld"


def test_the_real_cine_keeps_its_ef_however_it_is_stored(shared_data, tmp_path):
    path = shared_data / "dicom/a4c_cine_sonosite_ybr_jpeg.dcm"
    original, frames = echoray.measure(path).ef, pydicom.pixels.pixel_array(path, raw=True)[..., 0].copy()
    variants = {
        "smaller": np.stack(
            [cv2.resize(frame, (224, 168), interpolation=cv2.INTER_AREA) for frame in frames]
        ),
        "padded": np.pad(frames, ((0, 0), (30, 90), (200, 40))),
        "apex down": frames[:, ::-1].copy(),
        "darker": frames // 2,
    }
    efs = {
        name: echoray.measure(write_dicom(tmp_path / "a", pixels, FrameTime=33.3)).ef
        for name, pixels in variants.items()
    }
    efs["half rate"] = echoray.measure(write_dicom(tmp_path / "a", frames[::2].copy(), FrameTime=66.7)).ef
    efs["mp4"] = echoray.measure(write_container(tmp_path / "a.mp4", frames)).ef
    mirrored = write_dicom(tmp_path / "a", frames[:, :, ::-1].copy(), FrameTime=33.3)
    efs["mirrored"] = echoray.measure(mirrored, settings=load_settings(None, ["ef.orientation=mirrored"])).ef
    assert efs == pytest.approx(dict.fromkeys(efs, original), abs=3)


def test_a_bright_septum_beside_black_blood_is_no_bulge_or_dyskinesia():
    record = echoray.measure(pydicom.examples.get_path("ybr_color"))
    labels = {attribute.name: attribute.label for attribute in record.attributes}
    assert labels["septal_bulge"] == "normal"
    assert not {"akinetic", "dyskinetic"} & set(labels.values())
