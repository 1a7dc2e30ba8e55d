"""Training pictures: one heartbeat as another scanner, depth, gain or operator might have shown it."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from echoray.video.contour.geometry import APEX, POINTS, base
from echoray.video.contour.window import ALIGNED_SIZE, INPUT_SIZE, Pose, Window, aligned, cut
from echoray.video.training import artefacts
from echoray.video.training.drawings import short_axis, tissue
from echoray.video.training.heartbeat import Heartbeat
from echoray.video.training.looks import burn_in_text, offsets, places, restyle, smooth_field

WIDE_SHARE = 0.17
MIRRORED_SHARE = 0.045
OTHER_SHARE = 0.04
_CUT_OFF_SHARE = 0.1
_WITH_ATRIUM_SHARE = 0.35
_REMODELLED_SHARE = 0.35
UNLABELLED = 255


class Example(NamedTuple):
    """Two frames under one window. Contours count only where `view` is A4C or A2C."""

    pictures: np.ndarray
    contours: np.ndarray
    view: int
    tissues: np.ndarray
    atria: np.ndarray  # NaN where there is no label


def augment(heartbeat: Heartbeat, rng: np.random.Generator, partner: Heartbeat | None = None) -> Example:
    """`partner`, another patient in the same view, is blended in."""
    kind = rng.random()
    view = Pose[heartbeat.view.name]
    if kind < OTHER_SHARE:
        view = Pose.OTHER
    elif kind < OTHER_SHARE + MIRRORED_SHARE:
        view = Pose.MIRRORED
    return _example(
        heartbeat, view, _window(heartbeat, view, rng), (INPUT_SIZE, INPUT_SIZE // 4), rng, partner
    )


def augment_aligned(
    heartbeat: Heartbeat, rng: np.random.Generator, partner: Heartbeat | None = None
) -> Example:
    """For the second network, whose window is as far off as the first network's contour may be."""
    matrix = aligned(heartbeat.contours[0])
    matrix[:, 2] += matrix[:, :2] @ rng.uniform(-0.08, 0.08, 2)
    matrix[:, :2] = _askew(matrix, rng.normal(0, 0.08), 0.07, rng) * np.exp(rng.uniform(-0.1, 0.12))
    return _example(
        heartbeat, Pose[heartbeat.view.name], matrix, (ALIGNED_SIZE, ALIGNED_SIZE // 2), rng, partner
    )


def _example(
    heartbeat: Heartbeat,
    view: Pose,
    matrix: np.ndarray,
    sides: tuple[int, int],
    rng: np.random.Generator,
    partner: Heartbeat | None,
) -> Example:
    side, tissue_side = sides
    labelled = heartbeat.atria is not None
    outlines = np.hstack(
        [heartbeat.contours, heartbeat.atria] if heartbeat.atria is not None else [heartbeat.contours]
    )
    outlines = (outlines - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T
    pictures = np.stack([cut(frame, matrix, side) for frame in heartbeat.frames], axis=-1)
    if partner:
        pictures = _blend(pictures, outlines, partner, rng.uniform(0.2, 0.6))
    shifts = np.zeros((2, side, side, 2), np.float32)
    if view is Pose.OTHER:
        if rng.random() < 0.4:
            pictures = np.dstack([(short_axis if rng.random() < 0.5 else tissue)(rng)] * 2)
    elif rng.random() < 0.7:
        shifts += np.stack([smooth_field(rng, 4, side) for _ in "xy"], axis=-1) * np.float32(0.025)
        if rng.random() < _REMODELLED_SHARE:
            shifts += _remodelling(outlines[:, :POINTS], side, rng)
        pictures, outlines = _bend(pictures, outlines, shifts)
    contours = outlines[:, :POINTS]
    atria = outlines[:, POINTS:] if labelled else np.full_like(contours, np.nan)
    return Example(
        _as_recorded(pictures, contours, view, rng).transpose(2, 0, 1),
        contours.astype(np.float32),
        int(view),
        _tissues(heartbeat, matrix, shifts, tissue_side),
        atria.astype(np.float32),
    )


def _as_recorded(
    pictures: np.ndarray, contours: np.ndarray, view: Pose, rng: np.random.Generator
) -> np.ndarray:
    """In the order of a scanner's chain: the chest, the grey map, the sector, the screen and the file."""
    if rng.random() < 0.25:
        pictures = artefacts.hazy(pictures, contours[0], rng)
    if rng.random() < 0.08:
        pictures = artefacts.shadowed(pictures, contours[0], rng)
    if (look := rng.random()) < 0.15:
        pictures = artefacts.high_gain(pictures, rng)
    elif look < 0.85:
        pictures = restyle(pictures, rng)
    if rng.random() < (0.7 if view is Pose.OTHER else 0.25):
        pictures = _narrow_sector(pictures, contours * (view is not Pose.OTHER), rng)
    elif view <= Pose.A2C and rng.random() < _CUT_OFF_SHARE:
        pictures = _cut_off(pictures, contours[0], rng)
    if rng.random() < 0.15:
        burn_in_text(pictures, rng)
    if rng.random() < 0.12:
        pictures = artefacts.with_ecg(pictures, rng)
    return artefacts.compressed(pictures, rng) if rng.random() < 0.12 else pictures


def _tissues(heartbeat: Heartbeat, matrix: np.ndarray, shifts: np.ndarray, side: int) -> np.ndarray:
    if heartbeat.tissues is None:
        return np.full((2, side, side), UNLABELLED, np.uint8)
    sources = [
        cv2.transform(cv2.resize(_pixels(len(shift)) + shift, (side, side)), matrix) for shift in shifts
    ]
    return np.stack(
        [
            cv2.remap(labels, source, None, cv2.INTER_NEAREST)
            for labels, source in zip(heartbeat.tissues, sources, strict=True)
        ]
    )


def _window(heartbeat: Heartbeat, view: Pose, rng: np.random.Generator) -> np.ndarray:
    """Wide, as when the ventricle is sought; around both chambers; or close."""
    wide = rng.random() < (WIDE_SHARE if view <= Pose.A2C else 0.6)
    close = Window(0, 0, 0).around(heartbeat.contours)
    if not wide and rng.random() < _WITH_ATRIUM_SHARE:
        close = close.with_atrium(heartbeat.contours[0])
        side = close.side * np.exp(rng.uniform(-0.15, 0.15))
    else:
        side = close.side * (rng.uniform(1.05, 2.0) if wide else np.exp(rng.uniform(-0.32, 0.17)))
    x, y = rng.uniform(-1, 1, 2) * (side * 0.16 if wide else side * 0.06)
    x, y = close.x + x, close.y + y + (0.1 * side if wide else 0)
    angle = rng.normal(0, 0.16)
    flip = view is Pose.MIRRORED
    if view is Pose.OTHER:
        angle = rng.choice([np.pi, rng.uniform(1.15, 2 * np.pi - 1.15)])
        flip = rng.random() < 0.5
    matrix = Window(x, y, side, flip_x=flip).matrix()
    matrix[:, :2] = _askew(matrix, angle, 0.09, rng)
    return matrix


def _askew(matrix: np.ndarray, angle: float, stretch: float, rng: np.random.Generator) -> np.ndarray:
    """A window's axes, turned by `angle`, and stretched and sheared at random."""
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return rotation @ matrix[:, :2] @ [[np.exp(rng.normal(0, stretch)), rng.normal(0, 0.05)], [0, 1]]


@functools.cache
def _pixels(side: int) -> np.ndarray:
    return np.dstack(list(places(side)))


def _remodelling(contours: np.ndarray, side: int, rng: np.random.Generator) -> np.ndarray:
    """Displacements that make a ventricle round and weak or, less often, slim and vigorous."""
    axis = base(contours[0]) - contours[0, APEX]
    length = float(np.linalg.norm(axis))
    axes = np.array([[axis[1], -axis[0]], axis]) / length  # across and along
    failing = rng.random() < 0.7
    widening = rng.uniform(1, 1.3) if failing else rng.uniform(0.88, 1)
    lost_stroke = rng.uniform(0.2, 0.75) if failing else rng.uniform(-0.35, 0)
    ed_size, es_size = (contours @ axes.T).std(axis=1)
    scales = np.array([[1, 1], (ed_size / es_size) ** lost_stroke]) * [widening, 1]
    shifts = []
    for contour, scale in zip(contours, np.clip(scales, 0.75, 1.5), strict=True):
        centre = contour.mean(axis=0)
        x, y = offsets(side, centre)
        # It fades with distance, so the rest of the picture stays where it was.
        near = np.exp(-(((x * x + y * y) / (0.85 * length) ** 2) ** 2))
        stretch = axes.T @ np.diag(1 / scale - 1) @ axes
        anchor = (1 / scale[1] - 1) * 0.4 * axis  # the apex stays, and the base moves
        shifts.append(
            cv2.transform(_pixels(side), np.column_stack([stretch, anchor - stretch @ centre]))
            * near[..., None]
        )
    return np.stack(shifts)


def _bend(pictures: np.ndarray, outlines: np.ndarray, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Another shape of heart, by a smooth displacement of each frame."""
    moved = outlines.copy()
    for frame, shift in enumerate(shifts):
        for _ in range(6):  # inverts the displacement
            at = ((moved[frame, None] + 1) * (len(shift) / 2) - 0.5).astype(np.float32)
            moved[frame] = outlines[frame] - cv2.remap(
                shift, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
    return np.dstack([_displaced(pictures[..., frame], shift) for frame, shift in enumerate(shifts)]), moved


def _blend(pictures: np.ndarray, outlines: np.ndarray, partner: Heartbeat, share: float) -> np.ndarray:
    """Mix in another patient, warped onto these contours, so that no one tracing's quirks can be learned."""
    side = len(pictures)
    knots = _pixels(side // 4)
    others = np.hstack([partner.contours] if partner.atria is None else [partner.contours, partner.atria])
    # Every other point of the ventricle, and fewer of the atrium, whose hinges would fight the ventricle's.
    pins = [*range(0, POINTS, 2), *range(POINTS + 4, min(others.shape[1], outlines.shape[1]) - 4, 4)]
    warped = []
    for frame, theirs, ours in zip(partner.frames, others[:, pins], outlines[:, pins], strict=True):
        matrix = np.linalg.lstsq(np.column_stack([ours, np.ones(len(pins))]), theirs)[0].T
        left_over = (theirs - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T - ours
        reach = 0.3 * np.ptp(outlines[0, :POINTS], axis=0).max()
        near, between = (
            np.exp(-cdist(at, ours, "sqeuclidean") / reach**2) for at in (knots.reshape(-1, 2), ours)
        )
        shift = near @ np.linalg.solve(between + 0.01 * np.eye(len(pins)), left_over)
        shift = cv2.resize(shift.reshape(knots.shape).astype(np.float32), (side, side))
        warped.append(_displaced(cut(frame, matrix, side), shift))
    other = np.stack(warped, axis=-1)
    return cv2.addWeighted(pictures, 1 - share, other, share * (pictures.std() + 1) / (other.std() + 1), 0)


def _displaced(pictures: np.ndarray, shift: np.ndarray) -> np.ndarray:
    source = (_pixels(len(shift)) + shift + 1) * (len(shift) / 2) - 0.5
    return cv2.remap(pictures, source, None, cv2.INTER_CUBIC)


def _narrow_sector(pictures: np.ndarray, contours: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Black out all but an upright wedge that still holds most of the ventricle."""
    points = contours[0]
    x, top = points[:, 0].mean() + rng.normal(0, 0.05), min(points[:, 1].min() - rng.uniform(0.2, 0.5), -0.8)
    needed = np.quantile(np.abs(np.arctan2(points[:, 0] - x, points[:, 1] - top)), 0.9)
    aside, down = offsets(len(pictures), (x, top))
    inside = np.abs(np.arctan2(aside, down)) < max(needed, rng.uniform(0.5, 0.8))
    inside &= np.hypot(aside, down) < max(points[:, 1].max() - top + 0.15, rng.uniform(1.6, 2.4))
    return pictures * inside[..., None]


def _cut_off(pictures: np.ndarray, contour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Hide a wall or the apex. A model that draws on past the edge shows how much is missing."""
    angle = rng.choice([-0.45, np.pi + 0.3, -np.pi / 2], p=[0.6, 0.2, 0.2]) + rng.normal(0, 0.2)
    reach = contour @ [np.cos(angle), np.sin(angle)]
    edge = reach.max() - rng.uniform(0.1, 0.55) * np.ptp(reach)
    return pictures * (_pixels(len(pictures)) @ [np.cos(angle), np.sin(angle)] < edge)[..., None]
