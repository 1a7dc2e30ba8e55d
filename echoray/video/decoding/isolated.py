"""Decoding in this process's own sandbox."""

import dataclasses
import functools
import io
import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeGuard

from echoray.storage import Location
from echoray.video.clip import Clip, Video
from echoray.video.decoding.lazy import Preview
from echoray.video.decoding.reader import Stored, read_video
from echoray.video.decoding.remote import RemoteFile
from echoray.video.decoding.sandbox import Result, Sandbox
from echoray.video.decoding.source import WHOLE, Sampling
from echoray.video.refusal import Failed
from echoray.video.settings import VideoLimits

if TYPE_CHECKING:
    from pydicom import Dataset

    from echoray.video.views.gate import Verdict

_ONE_SANDBOX = threading.Lock()
_FRAGMENT = b"\xfe\xff\x00\xe0"  # the tag with which compressed pixels begin

# Decides from a few frames whether the rest of a cine is worth reading.
Gate = Callable[[Clip], "Verdict"]


def decode(
    file: "Location | bytes | Dataset",
    limits: VideoLimits,
    gate: Gate | None = None,
    sampling: Sampling = WHOLE,
    sandbox: Sandbox | None = None,
) -> Video:
    """Never raises, crashes or hangs because of the file. A broken installation raises `JobError`.

    A cine that `gate` refuses comes with that verdict, and with a `Preview` for its frames.
    Threads may call this at once: they wait for storage together, and decode in turn.
    `sandbox` is this process's own by default.
    """
    try:
        read = _reader(file, limits, sampling, sandbox)
        first = read(gate is not None)
        if not (gate and isinstance(clip := first.content, Clip) and isinstance(clip.frames, Preview)):
            return first
        if (verdict := gate(clip)).refusal:
            return dataclasses.replace(first, verdict=verdict)
        video = read(False)
    except Failed as failure:
        return Video(failure)
    # The preview may have held neighbouring frames, and then the view is named again from the right ones.
    if isinstance(video.content, Clip) and (sampling != WHOLE or clip.frames.is_of(video.content.frames)):
        return dataclasses.replace(video, verdict=verdict)
    return video


def is_dataset(given: object) -> "TypeGuard[Dataset]":
    """Without importing pydicom, which whoever holds a dataset has done."""
    return "pydicom" in sys.modules and isinstance(given, sys.modules["pydicom"].Dataset)


def run_isolated(limits: VideoLimits, function: Callable[..., Result], *arguments: Any) -> Result:
    with _ONE_SANDBOX:
        sandbox = _sandbox(os.getpid(), limits)
    return sandbox.call(function, *arguments)


def _reader(
    file: "Location | bytes | Dataset", limits: VideoLimits, sampling: Sampling, sandbox: Sandbox | None
) -> Callable[[bool], Video]:
    """Reads the file, as a preview or not."""
    call = sandbox.call if sandbox else functools.partial(run_isolated, limits)

    def read(stored: Stored, preview: bool) -> Video:
        return call(read_video, stored, limits, sampling, preview)

    if not isinstance(file, Location):
        return functools.partial(read, Stored.whole(file if isinstance(file, bytes) else _as_file(file)))
    if file.filesystem is None:
        return functools.partial(read, Stored(location=file))
    remote = RemoteFile(file, limits.decode_seconds)
    return lambda preview: remote.read(functools.partial(read, preview=preview))


def _as_file(dataset: "Dataset") -> bytes:
    """So that its codec runs in the sandbox too."""
    if "Rows" in dataset and "PixelData" not in dataset:
        raise Failed("truncated", "the dataset has no pixels; read it without stop_before_pixels")
    stated = "TransferSyntaxUID" in getattr(dataset, "file_meta", ())
    if not stated and (dataset.get("PixelData") or b"")[:4] == _FRAGMENT:
        raise Failed("unsupported", "the dataset's pixels are compressed, and it has no file_meta to say how")
    file = io.BytesIO()
    if not getattr(dataset, "preamble", None):
        file.write(bytes(128) + b"DICM")
    known = stated or None not in dataset.original_encoding
    try:
        dataset.save_as(file, implicit_vr=None if known else True)
    except Exception:  # pydicom raises every kind, and its messages can quote tags
        raise Failed("corrupt", "the dataset is damaged, and pydicom cannot write it") from None
    return file.getvalue()


@functools.lru_cache(maxsize=1)
def _sandbox(owner: int, limits: VideoLimits) -> Sandbox:
    """`owner` keeps a forked process from sharing its parent's child."""
    return Sandbox(limits.decode_seconds, limits.decode_bytes)
