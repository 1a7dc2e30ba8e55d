"""From a file's frames to the clip: the refusals that the pixels give, and the crop around the sector."""

from typing import Any

import cv2
import numpy as np

from echoray.video.clip import Clip
from echoray.video.decoding.colour_flow import shows_colour_flow
from echoray.video.decoding.lazy import Preview
from echoray.video.decoding.sector import SectorSearch, sector_mask
from echoray.video.decoding.source import Header, Sampling
from echoray.video.refusal import Withheld

CLIP_PIXELS = 2**27  # a longer clip is shrunk further, which bounds a batch's memory
_MARGIN = 0.1  # of the sector, in case still tissue lies beyond what moves


def find_sector(frames: Any, colours: list[np.ndarray], header: Header) -> np.ndarray:
    """Raises `Withheld` unless the frames show one moving sector, and `colours` no flow in it."""
    region = header.region and tuple(np.array(header.region) / np.tile(_scale(frames, header), 2))
    search = SectorSearch(frames, region)
    sector = search.moving()
    if sector is None and search.lit() is None:
        raise Withheld("blank", "the clip shows no tissue")
    if sector is None:
        raise Withheld("motionless", "nothing moves in the clip")
    if search.is_split(sector):
        raise Withheld("split_screen", "the clip shows several pictures at once")
    if shows_colour_flow(colours, sector_mask(sector, frames.shape[1:])):
        raise Withheld("colour_doppler", "the sector shows red or blue flow")
    return sector


def cropped(
    frames: Any, sector: np.ndarray, header: Header, sampling: Sampling, rgb: np.ndarray | None
) -> Clip:
    """`frames` are grey, as an array or a `Preview`; `rgb` are the same in colour, if that was asked for."""
    low, high = sector.min(axis=0), sector.max(axis=0)
    if sampling.size:
        sides = np.full(2, int((high - low).max()) + 1)
        offset, size = np.rint((low + high + 1 - sides) / 2).astype(int), np.full(2, sampling.size)
    else:
        margin = _MARGIN * (high - low).max()
        offset = np.maximum(low - margin, 0).astype(int)
        sides = np.minimum((high + margin + 1).astype(int), frames.shape[:0:-1]) - offset
        size = (sides * min(1, np.sqrt(CLIP_PIXELS / (len(frames) * sides.prod())))).astype(int)

    def cut(pictures: np.ndarray) -> np.ndarray:
        (left, top), (right, bottom) = np.maximum(offset, 0), offset + sides
        inside = pictures[:, top:bottom, left:right]
        if inside.shape[2:0:-1] != tuple(sides):
            beyond = [
                (0, 0),
                *zip(
                    (top, left) - offset[::-1],
                    (bottom - top, right - left) - np.array(inside.shape[1:3]),
                    strict=True,
                ),
            ]
            inside = np.pad(inside, beyond + [(0, 0)] * (inside.ndim - 3))
        if (size == sides).all():
            return np.ascontiguousarray(inside)
        return np.stack([resized(picture, tuple(size.tolist())) for picture in inside])

    scale, shrink, times = _scale(frames, header), sides / size, np.array(header.times)
    return Clip(
        frames=frames.changed(cut) if isinstance(frames, Preview) else cut(frames),  # type: ignore[arg-type]
        times=times - times[0] if len(times) == len(frames) > 1 and np.median(np.diff(times)) > 0 else None,
        sector=(sector - offset + 0.5) / shrink - 0.5,
        scale=scale * shrink,
        offset=offset / shrink,
        mm_per_pixel=header.mm_per_pixel and header.mm_per_pixel * float(scale[0] * shrink[0]),
        heart_rate=header.heart_rate,
        colours=None if rgb is None else cut(rgb),
    )


def resized(picture: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    """Halving at most averages as INTER_AREA does, which is several times slower at an uneven ratio."""
    while (sides := picture.shape[1::-1]) != size:
        step = [max(wanted, (side + 1) // 2) for side, wanted in zip(sides, size, strict=True)]
        picture = cv2.resize(picture, step, interpolation=cv2.INTER_LINEAR)
    return picture


def _scale(frames: Any, header: Header) -> np.ndarray:
    return np.array([header.width, header.height]) / frames.shape[:0:-1]
