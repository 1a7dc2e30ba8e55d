"""What can be seen through: haze, high gain, shadows, an ECG trace and video compression.

Pictures are uint8 [side, side, 2], and contours are in the window's coordinates.
"""

from fractions import Fraction

import av
import cv2
import numpy as np

from echoray.video.contour.geometry import APEX
from echoray.video.training.looks import offsets, smooth_field

# P, R, S and T: place in the beat, width and height.
_WAVES = ((0.1, 0.03, 0.12), (0.25, 0.014, 1), (0.28, 0.014, -0.3), (0.55, 0.06, 0.25))


def hazy(pictures: np.ndarray, contour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Clutter that stands still over a part of the cavity, or all of it."""
    centre = contour.mean(axis=0)
    at = centre + rng.random() * (contour[rng.choice([APEX, int(rng.integers(len(contour)))])] - centre)
    x, y = offsets(len(pictures), at)
    cloud = np.exp(-(x**2 + y**2) / rng.uniform(0.2, 0.9) ** 2)
    speckle = rng.standard_normal((rng.integers(40, 96), rng.integers(20, 60)), np.float32)
    cloud *= np.maximum(1 + 0.25 * cv2.resize(speckle, x.shape) + 0.2 * smooth_field(rng, 10, len(x)), 0)
    grey = pictures.astype(np.float32)
    clutter = (cloud * rng.uniform(0.4, 1.4) * grey.mean())[..., None] * (pictures > 0)
    # Echoes add in power, so bright muscle gains little.
    return cv2.convertScaleAbs(np.hypot(grey, clutter) + 0.3 * clutter)


def high_gain(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Grey blood, and muscle that saturates."""
    levels = (np.arange(256) / max(int(pictures.max()), 1)) ** rng.uniform(0.5, 1) * rng.uniform(255, 350)
    return cv2.LUT(pictures, np.minimum(levels, 255).astype(np.uint8))


def shadowed(pictures: np.ndarray, contour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A dark wedge from the probe down."""
    x, y = offsets(len(pictures), contour[APEX] + [rng.normal(0, 0.08), -rng.uniform(0.15, 0.4)])
    off_axis = (np.arctan2(x, y) - rng.normal(0, 0.3)) / rng.uniform(0.04, 0.16)
    left = 1 - rng.uniform(0.5, 0.95) * np.exp(-(np.minimum(np.abs(off_axis), 4) ** 3))
    return (pictures * left[..., None]).astype(np.uint8)


def with_ecg(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A trace that stands, sweeps or scrolls, drawn finer than the pictures as a scanner would."""
    fine = int(rng.integers(1, 4))
    side, across = len(pictures) * fine, np.linspace(0, 1, 200)
    rate, height, level = rng.uniform(0.8, 5), rng.uniform(0.04, 0.25), rng.uniform(0.25, 1)
    start, scrolled = rng.random(), rng.choice([0, rng.random()])
    brightness, thickness = rng.uniform(120, 255), int(rng.integers(1, 3))
    layers = []
    for moved in (0, scrolled):
        phase = (across * rate + start + moved) % 1
        waves = sum(size * np.exp(-(((phase - at) / width) ** 2)) for at, width, size in _WAVES)
        points = (np.column_stack([across, level - height * waves]) * side).astype(np.int32)
        layer = np.zeros((side, side), np.uint8)
        cv2.polylines(layer, [points[: rng.choice([200, int(rng.integers(60, 200))])]], False, 255, thickness)
        layers.append(cv2.resize(layer, pictures.shape[:2], interpolation=cv2.INTER_AREA))
    cover = np.stack(layers, axis=-1) / np.float32(255)
    return (pictures * (1 - cover) + brightness * cover).astype(np.uint8)


def compressed(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Through H.264, with either frame predicted from the other."""
    side, order = 16 * int(rng.integers(4, 10)), rng.permutation(2)
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = side, side, "gray"
    encoder.time_base, encoder.thread_count = Fraction(1, 30), 1
    encoder.options = {"qp": str(rng.integers(26, 43)), "preset": "veryfast", "bf": "0"}
    frames = [av.VideoFrame.from_ndarray(cv2.resize(pictures[..., i], (side, side)), "gray") for i in order]
    for number, frame in enumerate(frames):
        frame.pts = number
    packets = [packet for frame in [*frames, None] for packet in encoder.encode(frame)]
    decoder = av.CodecContext.create("h264", "r")
    decoder.thread_count = 1
    decoded = [frame.to_ndarray()[:side] for packet in [*packets, None] for frame in decoder.decode(packet)]
    in_order = np.stack([decoded[i] for i in order], axis=-1)
    return cv2.resize(in_order, pictures.shape[:2], interpolation=cv2.INTER_AREA)
