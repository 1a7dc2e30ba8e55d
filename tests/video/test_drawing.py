"""What `echoray show` draws of a row."""

import numpy as np
from matplotlib.colors import to_rgb

import echoray
from echoray.video.decoding.arrays import read_array
from echoray.video.drawing import animation
from echoray.video.drawing.measured import measured_frames, trace_measured
from echoray.video.drawing.picture import ATRIUM_COLOUR
from echoray.video.settings import VideoLimits
from tests.video.files import heart


def test_a_two_chamber_clip_is_drawn_with_its_atrium_below_the_ventricle_and_its_figures():
    frames = heart(two_chamber=True).frames(40, period=28, first=24)
    record, clip = echoray.measure(frames, mm_per_pixel=1.5), read_array(frames, VideoLimits()).content
    stated = animation.measurements(record)
    assert stated.startswith("A2C")
    assert f"LA {record.la_volume_ml:.0f} ml" in stated
    assert f"strain {record.gls:.0f}%" in stated
    lv, la = (clip.from_file(np.array([contour])) for contour in (record.es_contour, record.la_contour))
    (picture,) = animation.draw_frames(clip, record, np.array([record.es_frame]), lv, la)
    film = picture[:, : len(picture)]
    atrium = np.abs(film - 255 * np.array(to_rgb(ATRIUM_COLOUR))).max(axis=-1) < 4
    coloured = np.ptp(film, axis=-1) > 60
    assert atrium.sum() > 200
    assert np.nonzero(atrium)[0].mean() > np.nonzero(coloured)[0].mean() + 50


def test_another_picture_in_the_clip_is_drawn_without_a_contour():
    frames = np.concatenate([heart().frames(60, period=28), heart(3).frames(10, period=28)[:, :, ::-1]])
    record, clip = echoray.measure(frames, fps=30), read_array(frames, VideoLimits(), 30).content
    indices = np.array([record.ed_frame, record.es_frame, 65])
    contours = trace_measured(echoray.trace, clip.frames[indices], measured_frames(clip, record)[indices])
    films = [each[:, : len(each)] for each in animation.draw_frames(clip, record, indices, contours, None)]
    assert [np.ptp(film, axis=-1).any() for film in films] == [True, True, False]
