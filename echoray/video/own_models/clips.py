"""Clips as a user's model gets them: of the views that it wants, at the size that it wants."""

import dataclasses
from collections.abc import Collection
from dataclasses import dataclass

from echoray.errors import UsageError
from echoray.storage import Location
from echoray.video.clip import Clip, Video
from echoray.video.decoding.isolated import decode
from echoray.video.decoding.source import Sampling
from echoray.video.preview_gate import PreviewGate
from echoray.video.refusal import Refusal, Withheld
from echoray.video.settings import EfSettings
from echoray.video.views.gate import Verdict
from echoray.video.views.naming import MEASURED, View


@dataclass(frozen=True, kw_only=True)
class ViewedClip(Clip):
    """The frames are as recorded. `mirrored` and `apex_down` say how they differ from the standard picture."""

    view: str
    mirrored: bool
    apex_down: bool


class ClipReader:
    def __init__(self, settings: EfSettings, views: Collection[str] | None, sampling: Sampling) -> None:
        """`views` is None for every view."""
        views = (views,) if isinstance(views, str) else views
        known = [view.value for view in View]
        if views is not None and (not views or not set(views) <= set(known)):
            raise UsageError(f"views must be some of {', '.join(known)}, or None for all")
        self.views, self.sampling = None if views is None else sorted(views), sampling
        self._limits, self._gate = settings.limits, PreviewGate(settings)

    def __call__(self, file: Location) -> Video:
        """Its content is a `ViewedClip` or a `Refusal`."""
        video = decode(file, self._limits, self._verdict, self.sampling)
        if isinstance(clip := video.content, Refusal):
            return video
        verdict = video.verdict or self._verdict(clip.preview or clip)
        content = verdict.refusal or ViewedClip(
            **vars(dataclasses.replace(clip, preview=None)),
            view=verdict.view.value,
            mirrored=verdict.mirrored,
            apex_down=verdict.apex_down,
        )
        return dataclasses.replace(video, content=content, verdict=verdict)

    def _verdict(self, clip: Clip) -> Verdict:
        verdict = self._gate(clip)
        if self.views is None:
            refusal = None
        elif verdict.view.value not in self.views:
            refusal = Withheld(
                "wrong_view", f"the view is {verdict.view.value}, not {' or '.join(self.views)}"
            )
        else:  # the gate refuses every view that `ef` does not measure, and the others if in doubt
            refusal = verdict.refusal if verdict.view in MEASURED else None
        return dataclasses.replace(verdict, refusal=refusal)
