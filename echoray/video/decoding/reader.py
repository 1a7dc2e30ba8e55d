"""Reading one video file into a clip. Run it in a `Sandbox`: a damaged file can crash or hang a decoder."""

import contextlib
import dataclasses
import io
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from rich.filesize import decimal

from echoray.errors import DamagedFile
from echoray.results.records import IO_ERROR, MODEL_ERROR
from echoray.storage import Location
from echoray.video.clip import Clip, Video
from echoray.video.decoding.cropping import CLIP_PIXELS, cropped, find_sector, resized
from echoray.video.decoding.lazy import PREVIEW_FRAMES, Preview, spread
from echoray.video.decoding.opening import broken_installation, check_codecs, open_source
from echoray.video.decoding.ranges import HEAD_BYTES, PiecedFile, Pieces, head_hash
from echoray.video.decoding.source import COLOUR_FRAMES, WHOLE, Frame, Header, Sampling, Source, Study
from echoray.video.refusal import Failed, Refusal, Withheld, our_fault
from echoray.video.settings import VideoLimits

LONGEST_REQUEST = 2**23  # to an object store
_SMALLEST_SIDE = 48
_OURS = str(Path(__file__).parents[1])
_PARSERS = {"pydicom", "av", "simplejpeg"}


class Stored(NamedTuple):
    """What is at hand of a file. With no `location` for the rest, reading that raises `Missing`."""

    pieces: Pieces | None = None
    location: Location | None = None

    @classmethod
    def whole(cls, data: bytes) -> "Stored":
        return cls(Pieces(len(data), {0: data}))


def read_video(
    stored: Stored, limits: VideoLimits, sampling: Sampling = WHOLE, preview: bool = False
) -> Video:
    """With `preview`, a long DICOM cine's frames come as a `Preview`, and any other resampled clip has one."""
    pieces, location = stored
    try:
        if pieces is None:
            assert location is not None
            if (size := location.entry().size) is None and location.exists():
                return Video(Failed("not_a_file", "it is a folder, a pipe or a device"))
            pieces = Pieces(size or 0)
        with location.open() if location else contextlib.nullcontext() as rest:
            if rest and not pieces.parts:
                pieces.parts[0] = rest.read(HEAD_BYTES)
            file, head = PiecedFile(pieces, rest), pieces.parts.get(0, b"")
            buffer = LONGEST_REQUEST if location and location.filesystem else io.DEFAULT_BUFFER_SIZE
            video = read_source(lambda: _opened(file, buffer, limits), limits, sampling, preview)
        if file.error:
            raise file.error
    except OSError as error:
        return Video(storage_failure(error))
    return dataclasses.replace(video, head_hash=head_hash(file.size, head))


def storage_failure(error: OSError) -> Failed:
    return Failed("corrupt" if isinstance(error, DamagedFile) else IO_ERROR, error.strerror or str(error))


def read_upload(data: bytes, limits: VideoLimits) -> Video:
    return read_video(Stored.whole(data), limits)


def read_source(
    opened: Callable[[], Source], limits: VideoLimits, sampling: Sampling, preview: bool = False
) -> Video:
    """Raises `JobError` if the installation is at fault."""
    cv2.setNumThreads(0)
    study = Study()
    try:
        source = opened()
        study = source.study
        return Video(_read_clip(source, limits, sampling, preview), study)
    except Exception as error:
        refusal = _explained(error)
    if refusal.reason in ("corrupt", "truncated", "unsupported", MODEL_ERROR):
        check_codecs()
    return Video(refusal, study)


def _explained(error: Exception) -> Refusal:
    """Only what a parser rejects is the file's fault. Messages are left out, since they can quote tags."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, ImportError):
        raise broken_installation(str(error)) from None
    if isinstance(error, MemoryError):
        detail = "decoding needs more memory than ef.limits.decode_bytes, or a length in the file is damaged"
        return Failed("too_large", detail)
    calls = traceback.extract_tb(error.__traceback__)
    last = max(place for place, call in enumerate(calls) if call.filename.startswith(_OURS))
    # Our innermost call went into a parser. Compiled ones give their files' names from the package on.
    if _PARSERS & {part for call in calls[last + 1 :][:1] for part in Path(call.filename).parts[-4:-1]}:
        cause = getattr(error, "strerror", None)
        return Failed("corrupt", "the file is damaged or half copied" + (f" ({cause})" if cause else ""))
    where = f"{Path(calls[last].filename).name}, line {calls[last].lineno}"
    return our_fault(f"{type(error).__name__} in {where}")


def _opened(file: PiecedFile, buffer: int, limits: VideoLimits) -> Source:
    if file.size == 0:
        raise Failed("empty", "the file is empty")
    if file.size > limits.max_bytes:
        sizes = f"the file is {decimal(file.size)}, and the largest allowed is {decimal(limits.max_bytes)}"
        raise Failed("too_large", f"{sizes} (ef.limits.max_bytes)")
    return open_source(io.BufferedReader(file, buffer), file.need)


def _read_clip(source: Source, limits: VideoLimits, sampling: Sampling, preview: bool) -> Clip:
    header = source.header(sampling.flow)
    _check_size(header, header.frames, limits)
    pixels = header.frames * np.prod(_working_size(header, WHOLE))
    # If anything is amiss with some frames, reading them all says what.
    with contextlib.suppress(Failed, ValueError, LookupError, RuntimeError):
        if source.skips and preview and header.frames >= 3 * PREVIEW_FRAMES and pixels <= CLIP_PIXELS:
            return _preview(source, header, limits, Sampling(flow=sampling.flow))
        if source.skips and sampling.frames:
            indices = set(_evenly(header.frames, sampling.frames).tolist())
            if preview or len(indices) < PREVIEW_FRAMES:  # too few to find the sector in
                indices.update(spread(header.frames, PREVIEW_FRAMES))
            return _clip(source, header, limits, sampling, sorted(indices), preview)
    return _clip(source, header, limits, sampling, None, preview)


def _preview(source: Source, header: Header, limits: VideoLimits, sampling: Sampling) -> Clip:
    indices = spread(header.frames, PREVIEW_FRAMES)
    greys, colours = _decoded(source.frames(sampling, indices, roughly=True), header, limits, sampling)
    frames = Preview(header.frames, indices, greys)
    return cropped(
        frames, find_sector(frames, [] if sampling.flow else colours, header), header, sampling, None
    )


def _clip(
    source: Source,
    header: Header,
    limits: VideoLimits,
    sampling: Sampling,
    indices: list[int] | None,
    preview: bool,
) -> Clip:
    greys, colours = _decoded(source.frames(sampling, indices), header, limits, sampling)
    judged = (
        [colours[at] for at in spread(len(colours), COLOUR_FRAMES)]
        if sampling.colour and colours
        else colours
    )
    count, few, rgb = header.frames if indices else len(greys), None, None
    if preview and (sampling.size or sampling.frames):
        shown = spread(count, PREVIEW_FRAMES)
        few = Preview(count, shown, greys[np.searchsorted(indices or range(count), shown)])
    sector = find_sector(few or greys, [] if sampling.flow else judged, header)
    for_view = cropped(few, sector, header, WHOLE, None) if few else None
    if sampling.colour:
        rgb = np.array(colours) if colours else np.repeat(greys[..., None], 3, axis=-1)
    if sampling.frames:
        places = np.searchsorted(indices or range(count), _evenly(count, sampling.frames))
        greys, rgb = greys[places], None if rgb is None else rgb[places]
        timed = len(header.times) == count
        times = np.linspace(header.times[0], header.times[-1], sampling.frames).tolist() if timed else []
        header = dataclasses.replace(header, times=times)
    return dataclasses.replace(cropped(greys, sector, header, sampling, rgb), preview=for_view)


def _evenly(count: int, wanted: int) -> np.ndarray:
    return np.rint(np.linspace(0, count - 1, wanted)).astype(int)


def _working_size(header: Header, sampling: Sampling) -> tuple[int, ...]:
    square = np.array([header.width, header.height * header.aspect])
    return tuple(np.maximum(np.rint(square * min(1, sampling.side / square.max())), 1).astype(int).tolist())


def _decoded(
    frames: Iterable[Frame], header: Header, limits: VideoLimits, sampling: Sampling
) -> tuple[np.ndarray, list[np.ndarray]]:
    greys: list[np.ndarray] = []
    colours: list[np.ndarray] = []
    for grey, colour in frames:
        if not greys:  # only now is it known whether the picture is turned
            size = _working_size(header, sampling)
        greys.append(resized(grey, size))
        if colour is not None:
            colours.append(resized(colour, size))
        if len(greys) > limits.max_frames:
            _check_size(header, len(greys), limits)
    if not greys:
        raise Failed("truncated", "the file holds no frame")
    if len(greys) == 1:
        raise Withheld("still", "the file holds one frame")
    if min(size) < _SMALLEST_SIDE:
        raise Withheld("too_small", f"the picture is only {header.width} by {header.height} pixels")
    return np.array(greys), colours


def _check_size(header: Header, frames: int, limits: VideoLimits) -> None:
    if frames > limits.max_frames:
        raise Failed("too_large", f"{frames:,} frames is over ef.limits.max_frames ({limits.max_frames:,})")
    if (side := max(header.width, header.height)) > limits.max_side:
        raise Failed(
            "too_large", f"a side of {side:,} pixels is over ef.limits.max_side ({limits.max_side:,})"
        )
    if not header.width or not header.height:
        raise Failed("corrupt", "the file states no picture size")
