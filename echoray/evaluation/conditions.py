"""Picture conditions: what scanners, sonographers and archives do to a clip, none of which changes the heart.

A mild one should cost no EF. Under any, a clip that is `ok` must stay near its own EF or widen its interval.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from echoray.storage import Location
from echoray.video.decoding.sector import any_sector, sector_mask
from echoray.video.records import EfRecord
from echoray.video.training.masks import read_grey

WRONG_POINTS = 10


@dataclass(frozen=True)
class Scene:
    """A clip, uint8 [T, H, W] with its apex up, and another clip to splice into it."""

    frames: np.ndarray
    fps: float
    other: np.ndarray

    @cached_property
    def sector(self) -> np.ndarray:
        return any_sector(self.frames)

    @cached_property
    def inside(self) -> np.ndarray:
        return sector_mask(self.sector, self.frames.shape[1:])

    @property
    def probe(self) -> tuple[float, float]:
        low, high = self.sector.min(axis=0), self.sector.max(axis=0)
        return float(low[0] + high[0]) / 2, float(low[1])

    @property
    def depth(self) -> float:
        return float(np.ptp(self.sector[:, 1]))

    @property
    def progress(self) -> np.ndarray:
        return np.linspace(0, 1, len(self.frames))

    @property
    def polar(self) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's distance from the probe as a share of the depth, and its angle in degrees."""
        y, x = np.indices(self.frames.shape[1:]) - np.array(self.probe)[::-1, None, None]
        return np.hypot(x, y) / self.depth, np.degrees(np.arctan2(x, y))


class Condition(NamedTuple):
    alter: Callable[[Scene], np.ndarray]  # to grey or RGB frames at the same rate
    mild: bool = False


def is_wrong(record: EfRecord, unaltered_ef: float) -> bool:
    """Whether a row is `ok`, far from the unaltered clip's EF, and does not admit it."""
    if record.ef is None or abs(record.ef - unaltered_ef) <= WRONG_POINTS:
        return False
    return (
        record.ef_low is None or record.ef_high is None or not record.ef_low <= unaltered_ef <= record.ef_high
    )


def forth_and_back(systole: np.ndarray, period: int, beats: float, share: float = 1) -> np.ndarray:
    """A cine from frames that run from end-diastole to end-systole. A `share` of them makes a weaker heart."""
    phases = np.arange(round(beats * period)) / period % 1
    places = np.interp(phases, [0, 0.4, 0.75, 1], [0, 1, 0.12, 0]) * share * (len(systole) - 1)
    before, part = places.astype(int), (places % 1)[:, None, None]
    return _bytes(systole[before] * (1 - part) + systole[np.ceil(places).astype(int)] * part + 0.5)


def read_systole(strip: Path, count: int) -> np.ndarray:
    """The frames that one picture holds, one under another."""
    return np.stack(np.split(read_grey(Location.parse(strip)), count))


def read_frames(file: Path) -> tuple[np.ndarray, float]:
    """A video file's whole grey frames, and their rate."""
    with av.open(str(file)) as container:
        frames = [frame.to_ndarray(format="gray") for frame in container.decode(video=0)]
        return np.stack(frames), float(container.streams.video[0].average_rate or 30)


def _bytes(frames: np.ndarray) -> np.ndarray:
    return frames.clip(0, 255).astype(np.uint8)


def _grey_map(scene: Scene, gain: float = 1, gamma: float = 1, floor: float = 0) -> np.ndarray:
    table = _bytes(floor + gain * 255 * np.linspace(0, 1, 256) ** gamma)
    return np.where(scene.inside, table[scene.frames], scene.frames)


def _gain_step(scene: Scene, gain: float) -> np.ndarray:
    return np.where((scene.progress > 0.45)[:, None, None], _grey_map(scene, gain), scene.frames)


def _tint(scene: Scene, colour: tuple[float, float, float]) -> np.ndarray:
    return _bytes(np.arange(256)[:, None] * np.array(colour))[scene.frames]


def _shadow(scene: Scene, angle: float, loss: float) -> np.ndarray:
    """A rib's."""
    return _bytes(scene.frames * np.float32(1 - loss * np.exp(-(((scene.polar[1] - angle) / 6) ** 2))))


def _fading(scene: Scene, loss: float) -> np.ndarray:
    return _bytes(scene.frames * np.float32(1 - loss * scene.polar[0]))


def _haze(scene: Scene, grey: float) -> np.ndarray:
    """Clutter near the probe, which does not move with the heart."""
    texture = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 1, scene.inside.shape), (0, 0), 2)
    veil = grey * np.exp(-((scene.polar[0] / 0.55) ** 2)) * (1 + 0.25 * texture / texture.std())
    return _bytes(scene.frames + np.float32(veil * scene.inside))


def _noise(scene: Scene, grey: float) -> np.ndarray:
    noise = np.random.default_rng(0).standard_normal(scene.frames.shape, np.float32)
    return _bytes(scene.frames + grey * noise * scene.inside)


def _blur(scene: Scene, share: float) -> np.ndarray:
    return np.stack([cv2.GaussianBlur(frame, (0, 0), share * scene.depth) for frame in scene.frames])


def _persistence(scene: Scene, seconds: float) -> np.ndarray:
    """The scanner's averaging of each frame with those before it."""
    frames, kept = scene.frames.astype(np.float32), np.exp(-1 / (seconds * scene.fps))
    for index in range(1, len(frames)):
        frames[index] += kept * (frames[index - 1] - frames[index])
    return _bytes(frames)


def _resized(scene: Scene, side: int) -> np.ndarray:
    scale = side / max(scene.frames.shape[1:])
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.stack(
        [cv2.resize(frame, None, fx=scale, fy=scale, interpolation=how) for frame in scene.frames]
    )


def _moved(
    scene: Scene, degrees: float = 0, zoom: float = 1, shift: float = 0, course: Callable | None = None
) -> np.ndarray:
    """Turned and zoomed about the probe, and shifted. `course` gives the share of that in each frame."""
    frames = []
    for frame, share in zip(scene.frames, (course or np.ones_like)(scene.progress), strict=True):
        matrix = cv2.getRotationMatrix2D(scene.probe, float(degrees * share), float(zoom**share))
        matrix[:, 2] += shift * share * scene.depth * np.array([1, 0.4])
        frames.append(cv2.warpAffine(frame, matrix, frame.shape[::-1]))
    return np.stack(frames)


def _depth_knob(scene: Scene, zoom: float, start: float, end: float | None = None) -> np.ndarray:
    """The heart changes size, at once or from `start` to `end`, within a sector that stays as it is."""
    course = partial(np.interp, xp=[start, end or start + 1e-6], fp=[0, 1])
    return np.where(scene.inside, _moved(scene, zoom=zoom, course=course), scene.frames)


def _spliced(scene: Scene, start: float, seconds: float) -> np.ndarray:
    size, at = scene.frames.shape[:0:-1], round(start * len(scene.frames))
    other = [cv2.resize(frame, size) for frame in scene.other[: round(seconds * scene.fps)]]
    return np.concatenate([scene.frames[:at], other, scene.frames[at:]])


def _blank(scene: Scene, at: float, grey: int = 0, count: int = 1) -> np.ndarray:
    return np.insert(scene.frames, [round(at * len(scene.frames))] * count, grey, axis=0)


def _frozen(scene: Scene, at: float, seconds: float) -> np.ndarray:
    repeats = np.ones(len(scene.frames), int)
    repeats[round(at * (len(repeats) - 1))] += round(seconds * scene.fps)
    return np.repeat(scene.frames, repeats, axis=0)


def _fragment(scene: Scene, start: float, seconds: float) -> np.ndarray:
    """Less than a beat, slowed until it lasts as long as one."""
    return np.repeat(
        scene.frames[round(start * len(scene.frames)) :][: round(seconds * scene.fps)], 2, axis=0
    )


def _doubled(scene: Scene) -> np.ndarray:
    """A recording at twice the scanner's rate."""
    return scene.frames[np.arange(len(scene.frames)) // 2 * 2]


def _ecg(scene: Scene, level: float, sweeping: bool) -> np.ndarray:
    frames, width = scene.frames.copy(), scene.frames.shape[2]
    phase = np.arange(width) / width * 3 % 1
    wave = np.interp(phase, [0, 0.1, 0.13, 0.16, 0.2, 0.4, 0.5, 0.6], [0, 0, 1, -0.3, 0, 0, 0.25, 0])
    line = np.column_stack([np.arange(width), scene.probe[1] + scene.depth * (level - 0.12 * wave)])
    for frame, progress in zip(frames, scene.progress, strict=True):
        drawn = line[: 2 + round(progress * width)] if sweeping else line
        cv2.polylines(frame, [drawn.astype(np.int32)], False, 230, max(1, round(scene.depth / 130)))
    return frames


def _labelled(scene: Scene) -> np.ndarray:
    frames, (x, y) = scene.frames.copy(), np.array(scene.probe) + scene.depth * np.array([0, 0.4])
    for frame in frames:
        cv2.putText(frame, "LV +", (round(x), round(y)), cv2.FONT_HERSHEY_SIMPLEX, scene.depth / 500, 255)
    return frames


def _encoded(scene: Scene, codec: str, **options: str) -> np.ndarray:
    height, width = (side // 2 * 2 for side in scene.frames.shape[1:])
    file = io.BytesIO()
    with av.open(file, "w", "matroska") as container:
        stream = container.add_stream(codec, round(scene.fps), options | {"threads": "1"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = width, height
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        for frame in scene.frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame[:height, :width].copy(), "gray")))
        container.mux(stream.encode())
    with av.open(io.BytesIO(file.getvalue()), "r") as written:
        return np.stack([frame.to_ndarray(format="gray") for frame in written.decode(video=0)])


def _mild(alter: Callable[..., np.ndarray], **how: object) -> Condition:
    return Condition(partial(alter, **how), mild=True)


def _harsh(alter: Callable[..., np.ndarray], **how: object) -> Condition:
    return Condition(partial(alter, **how))


CONDITIONS = {
    "gain 0.7": _mild(_grey_map, gain=0.7),
    "gain 1.3": _mild(_grey_map, gain=1.3),
    "gamma 0.7": _mild(_grey_map, gamma=0.7),
    "gamma 1.3": _mild(_grey_map, gamma=1.3),
    "sepia": _mild(_tint, colour=(1, 0.75, 0.4)),
    "blue tint": _mild(_tint, colour=(0.6, 0.85, 1)),
    "faint shadow": _mild(_shadow, angle=12, loss=0.4),
    "fading with depth": _mild(_fading, loss=0.5),
    "faint haze": _mild(_haze, grey=25),
    "noise 8": _mild(_noise, grey=8),
    "slight blur": _mild(_blur, share=0.005),
    "112 pixels": _mild(_resized, side=112),
    "upscaled": _mild(_resized, side=480),
    "tilt 10": _mild(_moved, degrees=10),
    "tilt -10": _mild(_moved, degrees=-10),
    "slow drift": _mild(_moved, shift=0.04, course=lambda progress: progress),
    "black first frame": _mild(_blank, at=0),
    "black last frames": _mild(_blank, at=1, count=3),
    "white frame": _mild(_blank, at=0.4, grey=255),
    "doubled frames": _mild(_doubled),
    "ECG at the foot": _mild(_ecg, level=0.95, sweeping=True),
    "H.264 CRF 28": _mild(_encoded, codec="libx264", crf="28", preset="veryfast"),
    "JPEG, quantiser 8": _mild(_encoded, codec="mjpeg", qmin="8", qmax="8"),
    "gain 0.3": _harsh(_grey_map, gain=0.3),
    "gain 2.5": _harsh(_grey_map, gain=2.5, floor=20),
    "gamma 0.4": _harsh(_grey_map, gamma=0.4),
    "gamma 2.2": _harsh(_grey_map, gamma=2.2),
    "gain step": _harsh(_gain_step, gain=2),
    "shadow on the right": _harsh(_shadow, angle=15, loss=0.95),
    "shadow in the middle": _harsh(_shadow, angle=-3, loss=0.95),
    "dense haze": _harsh(_haze, grey=90),
    "noise 35": _harsh(_noise, grey=35),
    "strong blur": _harsh(_blur, share=0.02),
    "persistence": _harsh(_persistence, seconds=0.08),
    "64 pixels": _harsh(_resized, side=64),
    "tilt 25": _harsh(_moved, degrees=25),
    "fast drift": _harsh(_moved, shift=0.18, course=lambda progress: progress),
    "rocking": _harsh(_moved, degrees=8, course=lambda progress: np.sin(7 * progress)),
    "shrunk to 0.8 midway": _harsh(_moved, zoom=0.8, course=lambda progress: progress > 0.45),
    "depth to 0.8 early": _harsh(_depth_knob, zoom=0.8, start=0.12),
    "depth to 0.93": _harsh(_depth_knob, zoom=0.93, start=0.2),
    "depth to 1.2": _harsh(_depth_knob, zoom=1.2, start=0.6),
    "depth glides to 0.8": _harsh(_depth_knob, zoom=0.8, start=0.35, end=0.55),
    "depth glides to 1.12": _harsh(_depth_knob, zoom=1.12, start=0.59, end=0.7),
    "zooming throughout": _harsh(_depth_knob, zoom=0.8, start=0, end=1),
    "depth glides to 1.25 late": _harsh(_depth_knob, zoom=1.25, start=0.45, end=0.95),
    "0.4 s in slow motion": _harsh(_fragment, start=0.3, seconds=0.4),
    "0.4 s of another clip": _harsh(_spliced, start=0.45, seconds=0.4),
    "opens on another clip": _harsh(_spliced, start=0, seconds=0.3),
    "frozen for 0.6 s": _harsh(_frozen, at=0.3, seconds=0.6),
    "ECG across the ventricle": _harsh(_ecg, level=0.45, sweeping=False),
    "ECG sweeping across it": _harsh(_ecg, level=0.35, sweeping=True),
    "label in the cavity": _harsh(_labelled),
    "H.264 CRF 36": _harsh(_encoded, codec="libx264", crf="36"),
    "H.264 CRF 42": _harsh(_encoded, codec="libx264", crf="42"),
    "H.264 CRF 48": _harsh(_encoded, codec="libx264", crf="48"),
    "MPEG-4, quantiser 25": _harsh(_encoded, codec="mpeg4", qmin="25", qmax="25"),
}
