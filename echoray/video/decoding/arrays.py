"""Frames that are already in memory."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from echoray.video.clip import Video
from echoray.video.decoding.reader import read_source
from echoray.video.decoding.source import WHOLE, Frame, Header, Sampling, Study, wants_colour
from echoray.video.settings import VideoLimits


def read_array(
    frames: np.ndarray,
    limits: VideoLimits,
    fps: float | None = None,
    mm_per_pixel: float | None = None,
    sampling: Sampling = WHOLE,
) -> Video:
    """uint8 [T, H, W], or RGB [T, H, W, 3], treated as a file's frames are. Raises ValueError for others."""
    if frames.dtype != np.uint8 or frames.ndim < 3 or frames.shape[3:] not in ((), (3,)) or not frames.size:
        raise ValueError(f"frames must be uint8 [T, H, W] or [T, H, W, 3], not {frames.dtype} {frames.shape}")
    for name, value in (("fps", fps), ("mm_per_pixel", mm_per_pixel)):
        if value is not None and not 0 < value < np.inf:
            raise ValueError(f"{name} must be a positive number, not {value}")
    if frames.shape[2:] == (3,):  # one colour picture
        frames = frames[None]
    count, height, width = frames.shape[:3]
    times = [index / fps for index in range(count)] if fps else []
    header = Header(width, height, count, mm_per_pixel=mm_per_pixel, times=times)
    return read_source(lambda: _ArraySource(frames, header), limits, sampling)


class _ArraySource:
    study, skips = Study(), True

    def __init__(self, frames: np.ndarray, header: Header) -> None:
        self._frames, self._header = frames, header

    def header(self, flow: bool = False) -> Header:
        return self._header

    def frames(
        self, sampling: Sampling = WHOLE, indices: Sequence[int] | None = None, roughly: bool = False
    ) -> Iterator[Frame]:
        for place, index in enumerate(indices or range(len(self._frames))):
            picture = np.ascontiguousarray(self._frames[index])
            if picture.ndim == 2:
                yield Frame(picture)
            else:
                colour = picture if sampling.colour or wants_colour(place) else None
                yield Frame(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), colour)
