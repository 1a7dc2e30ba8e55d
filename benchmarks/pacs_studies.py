"""Synthetic PACS studies: 65 full-size DICOM files each, with three cines of each apical view."""

import io
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import pydicom
import simplejpeg
from pydicom import encaps, uid

from benchmarks.harness import cores
from echoray.synthetic.videos import short_axis
from echoray.video.training.heart import Heart

# What a study holds, and how many of each. The header gives away only stills and colour Doppler.
CONTENTS = {"still": 35, "colour": 12, "other": 9, "a4c": 3, "a2c": 3, "a3c": 3}
MEASURED = ("a4c", "a2c")
FILES = sum(CONTENTS.values())
FRAMES, _PERIOD, _FPS = 80, 38, 45  # two beats
_DRAWN_SIDE = 224


@dataclass(frozen=True)
class Scanner:
    name: str
    width: int
    height: int
    cines: uid.UID
    stills: uid.UID
    palette: bool = False
    offset_table: bool = True  # which says where each frame starts


# Lossy JPEG is what most scanners send.
SCANNERS = (
    Scanner("jpeg-800", 800, 600, uid.JPEGBaseline8Bit, uid.ExplicitVRLittleEndian, offset_table=False),
    Scanner("jpeg-1024", 1024, 768, uid.JPEGBaseline8Bit, uid.JPEGBaseline8Bit),
    Scanner("jpeg-636", 636, 434, uid.JPEGBaseline8Bit, uid.RLELossless),
    Scanner("rle-640", 640, 480, uid.RLELossless, uid.RLELossless, palette=True),
)


def write_studies(folder: Path, studies: int, seed: int) -> dict[str, float]:
    """Gives each four- and two-chamber file's true EF. Files of one scanner and kind are hard links to one."""
    truth, originals = {}, {}
    for study in range(studies):
        scanner = SCANNERS[study % len(SCANNERS)]
        heart = Heart.random(np.random.default_rng([seed, study % len(SCANNERS)]), _DRAWN_SIDE)
        kinds = [kind for kind, count in CONTENTS.items() for _ in range(count)]
        (folder / f"study{study:05d}").mkdir(parents=True)
        for number, kind in enumerate(np.random.default_rng([seed, study]).permutation(kinds)):
            name = f"study{study:05d}/IM{number:04d}"
            if (scanner, kind) in originals:
                os.link(originals[scanner, kind], folder / name)
            else:
                originals[scanner, kind] = folder / name
                (folder / name).write_bytes(dicom_file(scanner, kind, heart))
            if kind in MEASURED:
                truth[name] = heart.ef
    return truth


def thirds(archive: Path) -> list[list[Path]]:
    """Three samples. Each is a third of a study from each scanner, with the same mix of files as a whole one."""
    studies = sorted(archive.iterdir())[: len(SCANNERS) * max(1, cores() // 4)]
    files = [file for study in studies for file in sorted(study.iterdir(), key=lambda f: f.stat().st_ino)]
    return [files[part::3] for part in range(3)]


def dicom_file(scanner: Scanner, kind: str, heart: Heart) -> bytes:
    count, syntax = (1, scanner.stills) if kind == "still" else (FRAMES, scanner.cines)
    drawn = _drawn(kind, heart, count)
    screens = _screens(drawn, scanner, colour=kind == "colour")
    data = _tags(scanner, kind)
    if scanner.palette:
        data.set_pixel_data(np.stack([screen[..., 1] for screen in screens]).squeeze(), "PALETTE COLOR", 8)
        for colour in ("Red", "Green", "Blue"):
            data.add_new(f"{colour}PaletteColorLookupTableDescriptor", "US", [256, 0, 16])
            data.add_new(
                f"{colour}PaletteColorLookupTableData", "OW", (np.arange(256, dtype="<u2") * 257).tobytes()
            )
    elif syntax == uid.JPEGBaseline8Bit:
        data.set_pixel_data(np.zeros((scanner.height, scanner.width, 3), np.uint8), "RGB", 8)
        encoded = [simplejpeg.encode_jpeg(screen, 90, colorsubsampling="422") for screen in screens]
        data.PixelData = encaps.encapsulate(encoded, has_bot=scanner.offset_table)
        data.PhotometricInterpretation = "YBR_FULL_422"
        data["PixelData"].is_undefined_length, data.NumberOfFrames = True, count
    else:
        data.set_pixel_data(next(screens), "RGB", 8)
    if syntax == uid.RLELossless:
        data.compress(syntax)
    data.file_meta.TransferSyntaxUID = syntax
    file = io.BytesIO()
    data.save_as(file, enforce_file_format=True)
    return file.getvalue()


def _drawn(kind: str, heart: Heart, count: int) -> np.ndarray:
    if kind not in (*MEASURED, "a3c"):
        return short_axis(heart, count, _PERIOD)
    frames = replace(heart, two_chamber=kind == "a2c").frames(count, _PERIOD, first=30)
    if kind == "a3c":  # the septum and right ventricle lie on the right, and the aorta opens that way
        frames, contour = frames[..., ::-1], heart.contour(0.5)[::-1] * [-1, 1] + [_DRAWN_SIDE - 1, 0]
        base, wide = contour[-1], np.linalg.norm(contour[-1] - contour[0])
        ends = np.rint([base + wide * np.array(step) for step in ((-0.2, -0.45), (1.1, 1.2))]).astype(int)
        channel = np.zeros(frames.shape[1:], np.float32)
        cv2.line(channel, *ends.tolist(), 1, round(0.7 * wide))
        frames = (frames * (1 - 0.85 * cv2.GaussianBlur(channel, (0, 0), 2))).astype(np.uint8)
    return frames


def _screens(drawn: np.ndarray, scanner: Scanner, colour: bool) -> Iterator[np.ndarray]:
    """RGB pictures of the scanner's size, with a caption and the fine grain that makes real JPEGs large."""
    left, top, side = _place(scanner)
    rng = np.random.default_rng(0)
    grain = cv2.GaussianBlur(rng.standard_normal((2 * side, 2 * side), np.float32), (0, 0), 1.2, sigmaY=0.7)
    grain = 1 + 0.4 * grain
    for frame, (y, x) in zip(drawn, rng.integers(side, size=(len(drawn), 2)), strict=True):
        grey = np.zeros((scanner.height, scanner.width), np.uint8)
        enlarged = cv2.resize(frame, (side, side)) * grain[y : y + side, x : x + side]
        grey[top : top + side, left : left + side] = cv2.convertScaleAbs(enlarged)
        cv2.putText(grey, "ADULT ECHO  S5-1  45Hz  16cm", (8, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 230)
        screen = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
        if colour:
            cv2.circle(screen, (left + side // 2, top + side // 2), side // 12, (230, 40, 20), cv2.FILLED)
        yield screen


def _place(scanner: Scanner) -> tuple[int, int, int]:
    side = int(0.88 * scanner.height)
    return (scanner.width - side) // 2, scanner.height - side - 10, side


def _tags(scanner: Scanner, kind: str) -> pydicom.Dataset:
    data = pydicom.Dataset()
    still = kind == "still"
    data.SOPClassUID = uid.UltrasoundImageStorage if still else uid.UltrasoundMultiFrameImageStorage
    data.SOPInstanceUID = uid.generate_uid(entropy_srcs=[scanner.name, kind])
    data.StudyInstanceUID = uid.generate_uid(entropy_srcs=[scanner.name])
    data.Modality, data.PatientID, data.FrameTime = "US", "SYNTHETIC", round(1000 / _FPS, 3)
    left, top, side = _place(scanner)
    data.SequenceOfUltrasoundRegions = []
    for data_type in (1, 2) if kind == "colour" else (1,):  # tissue, colour flow
        region = pydicom.Dataset()
        region.RegionSpatialFormat, region.RegionDataType = 1, data_type
        region.RegionLocationMinX0, region.RegionLocationMinY0 = left, top
        region.RegionLocationMaxX1, region.RegionLocationMaxY1 = left + side, top + side
        region.PhysicalUnitsXDirection = region.PhysicalUnitsYDirection = 3  # centimetres
        region.PhysicalDeltaX = region.PhysicalDeltaY = 17 / side
        data.SequenceOfUltrasoundRegions.append(region)
    # A scanner's header has a hundred or so elements, most of them private.
    vendor = data.private_block(0x0019, "SYNTHETIC", create=True)
    for number in range(80):
        vendor.add_new(number, "LO", f"setting {number}")
    return data
