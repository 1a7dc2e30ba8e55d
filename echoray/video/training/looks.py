"""Making pictures, uint8 [side, side, 2], look as another scanner would show them."""

import functools

import cv2
import numpy as np
from numpy.typing import ArrayLike

from echoray.video.contour.window import INPUT_SIZE


@functools.cache
def places(side: int) -> np.ndarray:
    """[2, side, side]: each pixel's x and y in the window, from -1 to 1."""
    return ((np.mgrid[:side, :side][::-1] + 0.5) / side * 2 - 1).astype(np.float32, order="C")


X, Y = places(INPUT_SIZE)


def offsets(side: int, point: ArrayLike) -> np.ndarray:
    """The `places` as seen from this point."""
    return places(side) - np.asarray(point, np.float32)[:, None, None]


def smooth_field(rng: np.random.Generator, knots: int | np.integer, side: int = INPUT_SIZE) -> np.ndarray:
    coarse = rng.standard_normal((knots, knots), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def restyle(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    grey = pictures.astype(np.float32) / 255
    if rng.random() < 0.35:
        small = int(rng.integers(40, 80))
        grey = cv2.resize(cv2.resize(grey, (small, small), interpolation=cv2.INTER_AREA), grey.shape[:2])
    elif rng.random() < 0.2:
        grey = np.maximum(2 * grey - cv2.GaussianBlur(grey, (0, 0), 1.5), 0)
    if rng.random() < 0.5:  # many scanners show blood as pure black
        grey = np.maximum(grey - rng.uniform(0, 0.7) * grey.mean(), 0)
    grey = cv2.pow(grey / max(grey.max(), 0.05), float(np.exp(rng.uniform(-0.4, 0.6))))
    grey *= np.exp(smooth_field(rng, rng.integers(3, 7), len(grey)) * rng.uniform(0, 0.35))[..., None]
    if rng.random() < 0.25:  # a rib's shadow
        x, y = offsets(len(grey), rng.uniform(-0.6, 0.6, 2))
        grey *= 1 - 0.85 * np.exp(-(x**2 + y**2 / 3) / rng.uniform(0.01, 0.06))[..., None]
    if rng.random() < 0.6:
        grey *= 1 + rng.standard_normal(grey.shape, np.float32) * rng.uniform(0, 0.15)
    if rng.random() < 0.12:  # washed out
        glare = rng.uniform(0, 0.7)
        grey = grey * (1 - glare) + 0.5 * glare
    return np.clip(grey * rng.uniform(70, 330), 0, 255).astype(np.uint8)


def burn_in_text(pictures: np.ndarray, rng: np.random.Generator) -> None:
    layer = np.zeros(pictures.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 5)):
        text = "".join(map(chr, rng.integers(48, 91, rng.integers(1, 6))))
        corner = tuple(int(value) for value in rng.integers(-10, len(pictures), 2))
        cv2.putText(
            layer, text, corner, cv2.FONT_HERSHEY_PLAIN, rng.uniform(0.3, 0.6), int(rng.integers(120, 256))
        )
    np.maximum(pictures, layer[..., None], out=pictures)
