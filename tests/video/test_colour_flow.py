import cv2
import numpy as np
import pytest

from echoray.video.decoding.colour_flow import shows_colour_flow
from echoray.video.decoding.sector import sector_mask
from tests.video.files import heart

HEART = heart(size=200)
FRAMES, INSIDE = HEART.frames(3, period=3), sector_mask(HEART.sector(), (200, 200))


def pictures(colour, thickness, flow=False):
    x = np.arange(200)
    wave = np.interp(x % 66, [6, 8, 10, 13, 26, 33, 40], [0, 24, -7, 0, 0, 6, 0])
    for frame in FRAMES:
        picture = np.dstack([frame] * 3)
        if flow:
            cv2.ellipse(picture, (100, 90), (9, 28), 0, 0, 360, (220, 40, 10), -1)
        cv2.polylines(picture, [np.int32(np.column_stack([x, 150 - wave]))], False, colour, thickness)
        yield cv2.imdecode(cv2.imencode(".jpg", picture[..., ::-1])[1], cv2.IMREAD_COLOR)[..., ::-1]


@pytest.mark.parametrize("thickness", [1, 2, 4])
@pytest.mark.parametrize("colour", [(0, 200, 255), (230, 30, 30), (255, 140, 0), (30, 60, 255)])
def test_a_coloured_ecg_is_no_flow_and_hides_none(colour, thickness):
    assert not shows_colour_flow(list(pictures(colour, thickness)), INSIDE)
    assert shows_colour_flow(list(pictures(colour, thickness, flow=True)), INSIDE)
