"""`echoray show`."""

import argparse
import json
import textwrap
from functools import partial
from typing import Any

from echoray.cli.options import add_command, settings_from
from echoray.errors import JobError, UsageError

_SHOWN = {"ef", "view", "edv_ml", "esv_ml", "la_volume_ml", "gls", "attributes", "explanation"}


def register(commands: Any) -> None:
    parser = add_command(commands, "show", "draw one video's contour, volume curve and explanation", _show)
    parser.add_argument("video", metavar="VIDEO", help="a DICOM, AVI, MP4, WebM or GIF file")
    parser.add_argument(
        "dest", nargs="?", metavar="DEST", help="a .gif or .mp4 file (default: NAME.echoray.gif, here)"
    )


def _show(args: argparse.Namespace) -> None:
    if args.address:
        raise UsageError("this runs on this machine; leave out --address")

    from echoray.config import Hardware
    from echoray.hardware import local_device
    from echoray.storage import Location
    from echoray.tables.zips import WithZips
    from echoray.video.clip import Clip
    from echoray.video.decoding.formats import without_suffix
    from echoray.video.decoding.isolated import decode
    from echoray.video.drawing import animation
    from echoray.video.drawing.measured import measured_frames, trace_measured
    from echoray.video.model import EfModel

    settings, source = settings_from(args), WithZips.of(Location.parse(args.video))
    if not source.exists() or source.is_dir():
        raise UsageError(f"{source} is not a file")
    dest = Location.parse(args.dest or f"{without_suffix(source.name)}.echoray.gif")
    if (suffix := dest.name[-4:].lower()) not in animation.SUFFIXES:
        raise UsageError(f"{dest} must end in .gif or .mp4")
    # It could be the video itself, or another of the archive's.
    if suffix == ".mp4" and dest.exists():
        raise UsageError(f"{dest} exists; an MP4 is never overwritten")
    video, model = (
        decode(source, settings.ef.limits),
        EfModel(settings, Hardware(local_device(settings.runner.device))),
    )
    (record,) = model([video])
    if record.status != "ok" or not isinstance(clip := video.content, Clip):
        error = UsageError if record.status == "failed" else JobError
        raise error(f"{source} has no EF to show ({record.reason}): {record.detail}")
    indices, fps = animation.shown_frames(clip, record, suffix)
    frames, measured = clip.frames[indices], measured_frames(clip, record)[indices]
    # Only an atrium that the row vouches for: one that the sector cuts off has no `la_contour`.
    atria = (
        trace_measured(partial(model.trace, chamber="la"), frames, measured) if record.la_contour else None
    )
    pictures = animation.draw_frames(
        clip, record, indices, trace_measured(model.trace, frames, measured), atria
    )
    dest.parent.make_dir()
    dest.write_bytes(animation.encode(pictures, fps, suffix))
    if args.json:
        print(json.dumps({"file": str(dest), **record.model_dump(include=_SHOWN)}))
    else:
        print(
            f"{textwrap.fill(record.explanation or '', 100)}\n{animation.measurements(record)}\nDrawn in {dest}"
        )
