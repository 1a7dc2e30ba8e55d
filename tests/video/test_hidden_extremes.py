"""A beat whose end-systole is hidden, with no cut in the picture to show it."""

import numpy as np
import pytest

import echoray
from echoray.evaluation.conditions import Scene, forth_and_back, is_wrong, read_frames, read_systole
from echoray.video.contour.window import shrunk
from tests.video.files import heart


def stalled(frames, end_systoles, reach=4):
    """The last picture stays on the screen while those around each end-systole are lost."""
    numbers = np.arange(len(frames))
    lost = np.abs(np.subtract.outer(numbers, end_systoles)).min(axis=1) <= reach
    return frames[np.maximum.accumulate(numbers * ~lost)]


def test_a_stall_at_end_systole_costs_that_beat_and_makes_no_weak_one():
    frames = heart(ef=62).frames(90, period=28)
    whole = echoray.measure(frames, fps=30)
    end_systoles = [beat.es_frame for beat in whole.beats]
    assert echoray.measure(stalled(frames, end_systoles), fps=30).reason == "low_frame_rate"
    rest = echoray.measure(stalled(frames, end_systoles[:1]), fps=30)
    assert [beat.es_frame for beat in rest.beats] == pytest.approx(end_systoles[1:], abs=1)
    assert rest.ef == pytest.approx(whole.ef, abs=2)


def test_a_few_pictures_a_second_are_too_few_whatever_rate_the_file_states(shared_data):
    frames, rate = read_frames(shared_data / "cines/ie33_a4c_9.mp4")
    frames, numbers = shrunk(frames, 224), np.arange(len(frames))
    doubled, sparse = (echoray.measure(frames[numbers // held * held], fps=rate) for held in (2, 11))
    assert (doubled.status, sparse.status) == ("ok", "withheld")


def test_a_lung_that_sweeps_over_the_wall_is_no_strong_beat(shared_data):
    systole = read_systole(shared_data / "camus-sequences/images/patient0001_a4c.jpg", 20)
    frames = forth_and_back(systole, 26, 1, share=0.5)
    clear, scene = echoray.measure(frames, fps=30), Scene(frames, 30, frames)
    depths, angles = scene.polar
    columns, rows = np.rint(clear.ed_contour).astype(int).T
    wall = angles[rows[8], columns[8]]
    edges = wall - 20 + 28 * np.exp(-(((np.arange(len(frames)) - clear.es_frame) / 7) ** 2))
    covered = np.clip((edges[:, None, None] - angles) / 4 + 0.5, 0, 1)
    lung = (130 - 80 * depths) * np.random.default_rng(0).normal(1, 0.3, frames.shape) * scene.inside
    swept = echoray.measure((frames + covered * (lung - frames)).clip(0, 255).astype(np.uint8), fps=30)
    assert clear.ef < 40
    assert not is_wrong(swept, clear.ef)
