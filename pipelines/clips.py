"""An archive's decoded clips as a Ray Dataset, for pipelines of your own."""

import functools
import os
from collections.abc import Collection
from typing import Any

import numpy as np
import ray.data

from echoray.errors import UsageError
from echoray.settings import Settings
from echoray.storage import Location
from echoray.studies.sources import Given
from echoray.video.archive.listing import list_videos
from echoray.video.clip import Video
from echoray.video.decoding.source import Sampling
from echoray.video.own_models.clips import ClipReader, ViewedClip
from echoray.video.refusal import Failed, Refusal

_FILES_A_BLOCK = 16


def read_clips(
    videos: Given, views: Collection[str] | None = None, settings: Settings | None = None, **sampling: Any
) -> ray.data.Dataset:
    """A row for each video, with no frames unless its `status` is ok.

    `sampling` takes `size`, `frames`, `colour` and `flow`, as a model of `echoray apply` declares them.
    """
    if not ray.is_initialized():
        raise UsageError("start Ray first, as with echoray.pipelines.session.ray_session()")
    ef = (settings or Settings()).ef
    reader = ClipReader(ef, views, Sampling(**sampling))
    listing = list_videos(Location.parse(videos), limits=ef.limits)
    files = listing.videos.select(["id", "name", "study_id", "default_study_id", "reason", "detail"])
    if not len(files):
        raise UsageError(f"{Location.parse(videos)} holds no AVI, MP4 or DICOM file")
    # Taken, not sliced: a slice would be sent with the whole table's buffers.
    blocks = [
        files.take(part) for part in np.array_split(np.arange(len(files)), -(-len(files) // _FILES_A_BLOCK))
    ]
    return ray.data.from_arrow(blocks).map(functools.partial(_row, listing.root, reader))


def _row(root: Location, reader: ClipReader, file: dict[str, Any]) -> dict[str, Any]:
    video = (
        Video(Failed(file["reason"], file["detail"]))
        if file["reason"]
        else reader(root / os.fsdecode(file["name"]))
    )
    clip = video.content if isinstance(video.content, ViewedClip) else None
    refusal = video.content if isinstance(video.content, Refusal) else None
    nothing = np.empty((0, 0, 0, 3)[: 3 + reader.sampling.colour], np.uint8)
    # No column is ever None, since Ray takes each block's types from its values.
    return {
        "id": file["id"],
        "study_id": file["study_id"] or video.study.id or file["default_study_id"],
        "status": refusal.status if refusal else "ok",
        "reason": refusal.reason if refusal else "",
        "detail": refusal.detail if refusal else "",
        "view": video.verdict.view.value if video.verdict else "",
        "mirrored": bool(clip and clip.mirrored),
        "apex_down": bool(clip and clip.apex_down),
        "fps": clip.fps if clip and clip.times is not None else np.nan,
        "mm_per_pixel": (clip and clip.mm_per_pixel) or np.nan,
        "frames": nothing if clip is None else clip.colours if reader.sampling.colour else clip.frames,
    }
