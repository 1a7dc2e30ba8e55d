"""Labelled frames from image and mask folders in the layout of CAMUS."""

import contextlib
import math
from dataclasses import replace

import cv2
import numpy as np

from echoray.errors import UsageError
from echoray.storage import Location
from echoray.tables.reading import read_table
from echoray.video.contour.geometry import base, resample
from echoray.video.training.heartbeat import Heartbeat
from echoray.video.training.splits import split_by_name, split_named
from echoray.video.views.naming import View

CAVITY, MYOCARDIUM, ATRIUM = 1, 2, 3
PHASES = ("ED", "ES")
_SPACING = "mm_per_px"
_SHAPE = "width_over_height"  # of a picture that was stored stretched


def read_mask_folder(folder: Location) -> list[Heartbeat]:
    """`images/NAME_{ED,ES}.*` and `masks/NAME_{ED,ES}.*`, with an optional `patients.csv`."""
    images, masks = _by_stem(folder / "images"), _by_stem(folder / "masks")
    names = sorted({stem[:-3] for stem in images if stem[-3:].upper() in ("_ED", "_ES")})
    listing = folder / "patients.csv"
    patients = _listed_patients(listing)
    heartbeats = []
    for name in names:
        stems = [f"{name}_{phase}".lower() for phase in PHASES]
        for kind, files in (("images", images), ("masks", masks)):
            if missing := [stem for stem in stems if stem not in files]:
                raise UsageError(f"{folder / kind} has no file for {missing[0]}")
        frames, labels = ([read_grey(files[stem]) for stem in stems] for files in (images, masks))
        if len({picture.shape for picture in frames + labels}) > 1:
            raise UsageError(f"the images and masks of {name} differ in size")
        row = patients.get(name)
        if row and row.get(_SHAPE):
            frames, labels = _unstretched(frames, labels, _positive(row, _SHAPE, listing))
        split = split_named(row["split"], listing) if row else split_by_name(name)
        spacing = _positive(row, _SPACING, listing) if row and row.get(_SPACING) else None
        beat = _labelled(name, np.stack(frames), np.stack(labels))
        heartbeats.append(replace(beat, split=split, mm_per_pixel=spacing))
    return heartbeats


def read_sequences(folder: Location) -> list[Heartbeat]:
    """Pairs of frames half a systole apart. An image and its mask hold a systole's frames one under another."""
    images, masks = _by_stem(folder / "images"), _by_stem(folder / "masks")
    listing = folder / "sequences.csv"
    heartbeats = []
    for row in read_table(listing, required=["name", "frames"]).to_pylist():
        name, count = (row["name"] or "").strip().lower(), int(_positive(row, "frames", listing))
        patient, _, view = name.rpartition("_")
        if view not in (View.A4C, View.A2C) or name not in images.keys() & masks.keys():
            raise UsageError(
                f"{listing}: {name!r} is not PATIENT_a4c or PATIENT_a2c with an image and a mask"
            )
        image, mask = read_grey(images[name]), read_grey(masks[name])
        if image.shape != mask.shape or count < 2 or len(image) % count:
            raise UsageError(f"the image and mask of {name} do not both hold {count} frames of one size")
        frames, labels = (np.stack(np.split(strip, count)) for strip in (image, mask))
        for first in range(count // 2):
            pair = sorted([first, first + count // 2], key=lambda index: -(labels[index] == CAVITY).sum())
            beat = _labelled(patient, frames[pair], labels[pair])
            heartbeats.append(replace(beat, view=View(view), split=split_by_name(patient), extremes=False))
    return heartbeats


def contour_from_mask(mask: np.ndarray) -> np.ndarray:
    """The cavity's outline, opened where it meets the atrium."""
    for label, name in ((CAVITY, "cavity"), (MYOCARDIUM, "myocardium"), (ATRIUM, "atrium")):
        if not (mask == label).any():
            raise ValueError(f"has no {name} (label {label})")
    outline = _from_far_end(mask, CAVITY, ATRIUM)
    to_atrium, to_muscle = (_distances(outline, mask == label) for label in (ATRIUM, MYOCARDIUM))
    wall = _opened(outline, (to_muscle > 2) & (to_atrium < 0.3 * to_atrium.max()))
    # A round apex has no one farthest point, so take the middle of the farthest stretch.
    reach = np.linalg.norm(wall - base(wall), axis=1)
    return resample(wall, int(np.median(np.flatnonzero(reach > 0.97 * reach.max()))))


def atrium_from_mask(mask: np.ndarray) -> np.ndarray:
    """The atrium's outline, opened where it meets the cavity."""
    outline = _from_far_end(mask, ATRIUM, CAVITY)
    to_cavity = _distances(outline, mask == CAVITY)
    wall = _opened(outline, to_cavity < to_cavity.min() + max(1.1, 0.025 * to_cavity.max()))
    # The farthest point of a broad roof jumps between its corners, so the long axis runs through the centroid.
    rays, axis = wall - base(wall), np.argwhere(mask == ATRIUM).mean(axis=0)[::-1] - base(wall)
    return resample(wall, int((rays @ axis / np.linalg.norm(rays, axis=1)).argmax()))


def _labelled(name: str, frames: np.ndarray, labels: np.ndarray) -> Heartbeat:
    try:
        contours = np.stack([contour_from_mask(label) for label in labels])
        atria = np.stack([atrium_from_mask(label) for label in labels])
    except ValueError as error:
        raise UsageError(f"a mask of {name} {error}") from None
    return Heartbeat(name, frames, contours, masks=labels == CAVITY, tissues=labels, atria=atria)


def _unstretched(
    frames: list[np.ndarray], labels: list[np.ndarray], width_over_height: float
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    size = max(1, round(len(frames[0]) * width_over_height)), len(frames[0])
    each_label = np.eye(ATRIUM + 1, dtype=np.float32)
    shares = [cv2.resize(each_label[np.where(label > ATRIUM, 0, label)], size) for label in labels]
    return (
        [cv2.resize(frame, size, interpolation=cv2.INTER_CUBIC) for frame in frames],
        [share.argmax(axis=2).astype(np.uint8) for share in shares],
    )


def _from_far_end(mask: np.ndarray, chamber: int, neighbour: int) -> np.ndarray:
    """The chamber's outline, so that the mitral plane is one run in its middle."""
    outline = _outline(mask == chamber)
    return np.roll(outline, -int(_distances(outline, mask == neighbour).argmax()), axis=0)


def _distances(points: np.ndarray, region: np.ndarray) -> np.ndarray:
    column, row = np.clip(np.rint(points).astype(int), 0, np.array(region.shape[::-1]) - 1).T
    return cv2.distanceTransform((~region).astype(np.uint8), cv2.DIST_L2, 3)[row, column]


def _opened(outline: np.ndarray, on_mitral_plane: np.ndarray) -> np.ndarray:
    mitral = np.flatnonzero(on_mitral_plane)
    if len(mitral) < 2:
        raise ValueError("has no opening between cavity and atrium")
    return np.concatenate([outline[mitral[-1] :], outline[: mitral[0] + 1]])


def _outline(cavity: np.ndarray) -> np.ndarray:
    """Points along the edge of the largest region, finer than a pixel."""
    fine = 4
    smooth = cv2.resize(cv2.GaussianBlur(cavity.astype(np.float32), (0, 0), 0.6), None, fx=fine, fy=fine)
    outlines, _ = cv2.findContours((smooth > 0.45).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        raise ValueError("has too small a chamber")
    return ((max(outlines, key=cv2.contourArea)[::3, 0] + 0.5) / fine - 0.5).astype(np.float64)


def _by_stem(folder: Location) -> dict[str, Location]:
    return {name.rpartition(".")[0].lower(): folder / name for name in folder.children() if name[0] != "."}


def read_grey(file: Location) -> np.ndarray:
    data = np.frombuffer(file.read_bytes(), np.uint8)
    picture = cv2.imdecode(data, cv2.IMREAD_GRAYSCALE) if data.size else None
    if picture is None:
        raise UsageError(f"{file} is not an image")
    return picture


def _listed_patients(file: Location) -> dict[str, dict[str, str]]:
    if not file.exists():
        return {}
    rows = read_table(file, required=["patient", "split"]).to_pylist()
    return {row["patient"].strip().lower(): row for row in rows if row["patient"]}


def _positive(row: dict[str, str], column: str, file: Location) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if 0 < (value := float(row[column])) < math.inf:
            return value
    raise UsageError(f"{file}: {column} is {row[column]!r}, not a positive number")
