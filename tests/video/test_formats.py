"""Every way of storing one clip gives the same result."""

import io

import cv2
import numpy as np
import pydicom
import pytest
from pydicom import uid

import echoray
from echoray.storage import Location
from echoray.synthetic.videos import SyntheticVideo, encode_avi
from echoray.video.contour import geometry
from echoray.video.decoding.isolated import decode
from echoray.video.decoding.sector import moving_sector
from echoray.video.drawing import animation
from echoray.video.settings import VideoLimits
from tests.video.files import (
    PATIENT,
    heart,
    region,
    write_container,
    write_dicom,
    write_gif,
    write_video_dicom,
)

HEART = heart(ef=55)
FRAMES = HEART.frames(64, period=28, first=20)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return echoray.measure(write_dicom(tmp_path_factory.mktemp("plain") / "plain.dcm", FRAMES))


def test_finds_the_known_beats_and_ef(plain):
    assert plain.ef == pytest.approx(55, abs=4)
    assert plain.ef_low < plain.ef < plain.ef_high
    found = [(beat.ed_frame, beat.es_frame) for beat in plain.beats]
    np.testing.assert_allclose(found, [(8, 19), (36, 47)], atol=2)
    assert (plain.view, plain.fps, plain.frames, plain.edv_ml) == ("a4c", 32, 64, None)


@pytest.mark.parametrize(
    ("photometric", "syntax"),
    [
        ("MONOCHROME1", uid.ExplicitVRLittleEndian),
        ("MONOCHROME2", uid.ImplicitVRLittleEndian),
        ("MONOCHROME2", uid.DeflatedExplicitVRLittleEndian),
        ("MONOCHROME2", uid.JPEGLSLossless),
        ("MONOCHROME2", uid.JPEG2000Lossless),
        ("RGB", uid.ExplicitVRLittleEndian),
        ("RGB", uid.RLELossless),
        ("YBR_FULL", uid.RLELossless),
        ("YBR_FULL_422", uid.ExplicitVRLittleEndian),
        ("PALETTE COLOR", uid.RLELossless),
        ("PALETTE COLOR", uid.JPEGLSLossless),
    ],
)
def test_lossless_dicom_encodings_agree_exactly(tmp_path, plain, photometric, syntax):
    record = echoray.measure(write_dicom(tmp_path / "IM0001", FRAMES, photometric, syntax))
    assert (record.ef, record.beats, record.ed_contour) == (plain.ef, plain.beats, plain.ed_contour)


def test_twelve_bit_dicom_and_one_without_a_preamble(tmp_path, plain):
    assert echoray.measure(write_dicom(tmp_path / "deep", FRAMES.astype(np.uint16) << 4)).ef == plain.ef
    bare = pydicom.dcmread(write_dicom(tmp_path / "bare", FRAMES, syntax=uid.ImplicitVRLittleEndian))
    bare.preamble = None
    del bare.file_meta
    bare.save_as(tmp_path / "bare", implicit_vr=True)
    assert echoray.measure(tmp_path / "bare").ef == plain.ef


@pytest.mark.parametrize(
    "write",
    [
        lambda folder: write_dicom(folder / "a.dcm", FRAMES, "YBR_FULL_422", uid.JPEGBaseline8Bit),
        lambda folder: write_dicom(folder / "a.dcm", FRAMES, "MONOCHROME2", uid.JPEGBaseline8Bit),
        lambda folder: write_container(folder / "a.mp4", FRAMES),
        lambda folder: write_container(folder / "a.webm", FRAMES, "libvpx"),
        lambda folder: write_video_dicom(folder / "a", FRAMES, uid.MPEG2MPML, "mpeg2video", "mpeg2video"),
        lambda folder: write_video_dicom(folder / "a", FRAMES, uid.MPEG2MPHL, "mpeg2video", "vob"),
        lambda folder: write_video_dicom(folder / "a", FRAMES, uid.MPEG4HP41, "libx264", "mp4"),
        lambda folder: write_video_dicom(folder / "a", FRAMES, uid.MPEG4HP41BD, "libx264", "mpegts"),
        lambda folder: write_video_dicom(folder / "a", FRAMES, uid.MPEG4HP422D, "libx264", "h264"),
        lambda folder: write_container(folder / "a.avi", FRAMES, "mpeg4"),
        lambda folder: (folder / "a.avi").write_bytes(encode_avi(FRAMES, 32)) and folder / "a.avi",
    ],
)
def test_lossy_encodings_agree_closely(tmp_path, plain, write):
    record = echoray.measure(write(tmp_path))
    assert record.ef == pytest.approx(plain.ef, abs=2.5)
    assert (record.fps, record.frames) == (pytest.approx(32, rel=0.01), 64)


def test_contours_and_volumes_refer_to_the_files_own_oblong_pixels(tmp_path):
    zoom, corner = np.array([4, 2.5]), np.array([150, 40])
    screen = np.zeros((len(FRAMES), 360, 720), np.uint8)
    screen[:, 40:320, 150:598] = [cv2.resize(frame, (448, 280)) for frame in FRAMES]
    for frame in screen:
        cv2.putText(frame, PATIENT, (5, 25), cv2.FONT_HERSHEY_SIMPLEX, 0.8, 255, 2)
    regions = [region(720, 360, delta=tuple(0.15 / zoom))]
    path = write_dicom(
        tmp_path / "a", screen, "YBR_FULL_422", uid.JPEGBaseline8Bit, SequenceOfUltrasoundRegions=regions
    )
    record = echoray.measure(path)
    traced = (np.array(record.ed_contour) - corner + 0.5) / zoom - 0.5
    assert (
        geometry.dice(*(geometry.fill(contour, (112, 112)) for contour in (traced, HEART.contour(0)))) > 0.93
    )
    assert record.edv_ml == pytest.approx(geometry.volume(HEART.contour(0)) * 0.15**3, rel=0.1)
    assert record.esv_ml == pytest.approx(record.edv_ml * (1 - record.ef / 100), abs=0.2)
    assert "planted" not in record.model_dump_json().lower()


def test_spacing_of_a_region_that_overruns_the_picture_is_not_trusted():
    record = echoray.measure(pydicom.examples.get_path("ybr_color"))
    assert (record.status, len(record.beats), record.edv_ml) == ("ok", 1, None)


def test_frame_time_vector_gives_the_rate(tmp_path):
    path = write_dicom(tmp_path / "a", FRAMES, FrameTime=None, FrameTimeVector=[0] + [20, 30] * 31 + [25])
    assert echoray.measure(path).fps == 40


def test_study_id_prefers_the_accession_number(tmp_path, plain):
    assert plain.study_id == "1.2.3.4"
    assert echoray.measure(write_dicom(tmp_path / "a", FRAMES[:1], AccessionNumber="007")).study_id == "007"


def test_only_the_four_chamber_cine_of_the_real_files_gets_an_ef(shared_data):
    records = {path.name: echoray.measure(path) for path in (shared_data / "dicom").glob("*.dcm")}
    cine = records.pop("a4c_cine_sonosite_ybr_jpeg.dcm")
    assert (cine.status, len(cine.beats)) == ("ok", 4)
    assert 50 < cine.ef < 70
    assert sorted(record.reason for record in records.values()) == ["colour_doppler"] * 2 + ["still"] * 4


def test_identifiers_are_at_hand_for_joins_but_never_printed(tmp_path):
    path = write_dicom(tmp_path / "a", FRAMES, AccessionNumber="007", SOPInstanceUID="1.2.9", HeartRate=68)
    video = decode(Location.parse(path), VideoLimits())
    study = video.study
    assert (study.patient_id, study.accession, study.instance_uid) == ("PLANTED-ID", "007", "1.2.9")
    assert "PLANTED" not in repr(video)
    assert video.content.heart_rate == 68
    assert (
        decode(Location.parse(write_dicom(path, FRAMES, HeartRate=0)), VideoLimits()).content.heart_rate
        is None
    )


def test_a_gif_is_a_video_and_a_picture_is_a_still(tmp_path, plain):
    assert echoray.measure(write_gif(tmp_path / "a.gif", FRAMES)).ef == pytest.approx(plain.ef, abs=0.5)
    for name in ("a.png", "a.jpg"):
        cv2.imwrite(str(tmp_path / name), FRAMES[0])
        record = echoray.measure(tmp_path / name)
        assert (record.status, record.reason) == ("withheld", "still")


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_an_mp4_is_read_as_a_player_shows_it(tmp_path, turns, mirror):
    shown = np.pad(FRAMES[:16], ((0, 0), (0, 0), (40, 8)))
    stored = np.rot90(shown[..., ::-1] if mirror else shown, -turns, axes=(1, 2)).copy()
    path = write_container(tmp_path / "a.mp4", stored, rotation=90 * turns, mirror=mirror)
    clip = decode(Location.parse(path), VideoLimits()).content
    (left, top), (_, height, width) = clip.offset.astype(int), clip.frames.shape
    assert np.abs(clip.frames - shown[:, top : top + height, left : left + width].astype(int)).mean() < 3


def test_bytes_datasets_and_arrays_give_the_files_row(tmp_path):
    path = write_dicom(tmp_path / "a", FRAMES, SequenceOfUltrasoundRegions=[region(112, 112, (0.125, 0.125))])
    expected, built = echoray.measure(path), pydicom.Dataset(pydicom.dcmread(path))
    records = [
        echoray.measure(given)
        for given in (path.read_bytes(), io.BytesIO(path.read_bytes()), pydicom.dcmread(path), built)
    ]
    records += [
        echoray.measure(frames, fps=32, mm_per_pixel=1.25) for frames in (FRAMES, np.stack([FRAMES] * 3, -1))
    ]
    assert expected.edv_ml
    assert {(each.ef, each.edv_ml, each.fps) for each in records} == {(expected.ef, expected.edv_ml, 32)}
    assert "stop_before_pixels" in echoray.measure(pydicom.dcmread(path, stop_before_pixels=True)).detail
    assert (echoray.measure(b"").reason, echoray.measure(FRAMES[:1]).reason) == ("empty", "still")
    assert echoray.measure(np.dstack([FRAMES[0]] * 3)).reason == "still"
    assert "file_meta" in echoray.measure(pydicom.Dataset(pydicom.examples.ybr_color)).detail
    for given, options in ((FRAMES / 255, {}), (list(FRAMES), {}), (FRAMES, {"fps": 0}), (path, {"fps": 30})):
        with pytest.raises(ValueError, match=r"uint8|fps|NumPy"):
            echoray.measure(given, **options)


@pytest.mark.parametrize("suffix", animation.SUFFIXES)
def test_what_show_drew_is_not_measured_again(suffix):
    pictures = (np.full((520, 1040, 3), grey, np.uint8) for grey in (0, 99))
    assert echoray.measure(animation.encode(pictures, 25, suffix)).reason == "not_ultrasound"


def test_black_frames_at_either_end_leave_the_sector_as_it_is(tmp_path):
    screen = np.pad(FRAMES, ((0, 0), (24, 0), (30, 30)))
    screen[:, :16] = 200  # a banner
    clips = []
    for black in ([], [0], [-3, -2, -1]):
        frames = screen.copy()
        frames[black] = 0
        clips.append(decode(Location.parse(write_dicom(tmp_path / "a", frames)), VideoLimits()).content)
    corners = [clip.to_file(np.percentile(clip.sector, [0, 100], axis=0)) for clip in clips]
    np.testing.assert_allclose(corners[1:], [corners[0]] * 2, atol=4)


@pytest.mark.parametrize("index", [38, 41, 49, 63, 65])
def test_a_dark_side_stays_in_the_sector(index):
    outline = moving_sector(SyntheticVideo.random(21, index).pixels())
    assert outline[:, 0].min() < 8 and outline[:, 0].max() > 103
