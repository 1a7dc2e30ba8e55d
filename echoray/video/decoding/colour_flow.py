"""Telling colour Doppler from a tinted picture or a coloured ECG, where no header says which."""

import cv2
import numpy as np

# Shares of the picture's longer side: any line is this wide, and none is wider than that, even when blurred.
_THINNEST_PATCH, _WIDEST_LINE = 0.013, 0.045
# A trace spans this share of the picture's width, and is this many times as long as it is wide.
_SHORTEST_TRACE, _SLENDER = 0.25, 14
_BENDS = 1.6  # a trace is this many times as thick where its spikes run together


def shows_colour_flow(pictures: list[np.ndarray], inside: np.ndarray) -> bool:
    """Whether RGB pictures have red and blue in the sector, or a patch of one of them amid grey tissue."""
    if not pictures:
        return False
    chroma = cv2.cvtColor(np.concatenate(pictures), cv2.COLOR_RGB2YCrCb).reshape(
        len(pictures), *inside.shape, 3
    )
    red, blue = chroma[..., 1], chroma[..., 2]
    towards, away = (
        _patches((more > 158) & (less < 128)) & inside for more, less in ((red, blue), (blue, red))
    )
    pixels, coloured = inside.sum() * len(pictures), towards | away
    if min(towards.sum(), away.sum()) > 0.001 * pixels:
        return True
    if coloured.sum() < 0.01 * pixels:
        return False
    # A tinted B-mode map gives each brightness one colour, so it has no grey as bright as its colours.
    luma = chroma[..., 0]
    grey = (np.abs(chroma[..., 1:].astype(np.int16) - 128) < 8).all(axis=-1) & inside
    return bool((grey & (np.abs(luma - np.median(luma[coloured])) < 15)).sum() > 0.01 * pixels)


def _patches(marked: np.ndarray) -> np.ndarray:
    """What is left of masks [T, H, W] without all that is no thicker than their lines."""
    if not marked.any():
        return marked
    stacked, size = np.concatenate(marked).astype(np.uint8), max(marked.shape[1:])
    side = max(3, round(_THINNEST_PATCH * size), round(_BENDS * _trace_width(stacked, size)) + 1)
    return (
        cv2.morphologyEx(stacked, cv2.MORPH_OPEN, np.ones((side, side), np.uint8)).reshape(marked.shape) > 0
    )


def _trace_width(marked: np.ndarray, size: int) -> float:
    """In pixels, of the widest line that runs across the picture. Flow keeps to its box, and is stouter."""
    widths = [0.0]
    for outline in cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.boundingRect(outline)[2] > _SHORTEST_TRACE * marked.shape[1]:
            length = cv2.arcLength(outline, True) / 2
            width = cv2.contourArea(outline) / length + 1  # the outline runs through the pixels' centres
            if width < min(length / _SLENDER, _WIDEST_LINE * size):
                widths.append(width)
    return max(widths)
