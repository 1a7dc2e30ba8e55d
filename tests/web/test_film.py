from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from echoray.video.clip import Clip
from echoray.video.records import EfRecord
from echoray.web.film import film, moving_contours
from tests.video.files import heart

CONTOUR = heart(size=48).contour(0)


def scored(frames, ed, es):
    sector = np.array([[24, 8], [47, 47], [0, 47]])
    clip = Clip(
        np.full((frames, 48, 48), 200, np.uint8), None, sector, np.array([2, 3]), np.array([5, 7]), None
    )
    contour = clip.to_file(CONTOUR).tolist()
    return clip, EfRecord(ed_frame=ed, es_frame=es, ed_contour=contour, es_contour=contour)


def tracing(shift):
    return lambda frames: np.tile(CONTOUR + shift, (len(frames), 1, 1))


@settings(max_examples=15, deadline=None)
@given(st.integers(2, 450).flatmap(lambda n: st.tuples(st.just(n), *[st.integers(0, n - 1)] * 2)))
def test_a_film_of_any_length_holds_the_scored_beat(numbers):
    frames, ed, es = numbers
    shown = film(*scored(frames, ed, es), tracing(0.2))
    assert len(shown["frames"]) == len(shown["contours"]) == min(frames, max(200, abs(es - ed) + 1))
    for frame in (ed, es):
        assert frame >= shown["first"]
        assert shown["contours"][frame - shown["first"]] == shown["scored"][frame]
        np.testing.assert_allclose(shown["scored"][frame], CONTOUR, atol=0.06)


def test_frames_outside_the_measured_stretch_get_no_contour():
    clip, record = scored(40, 12, 22)
    frames = heart(size=48).frames(40, period=28)
    frames[:8] = frames[:8, ::-1]
    shown = film(replace(clip, frames=frames), record, tracing(0.2))
    bare = [frame for frame, contour in enumerate(shown["contours"]) if contour is None]
    assert bare == shown["unmeasured"] == list(range(8))


def test_a_tracing_that_is_not_the_scored_one_is_left_out():
    assert moving_contours(*scored(10, 2, 6), tracing(3)) is None
    assert moving_contours(*scored(10, 2, 6), tracing(np.nan)) is None
