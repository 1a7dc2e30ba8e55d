"""Pictures labelled with their view."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from echoray.config import ONE_CORE
from echoray.errors import UsageError
from echoray.storage import Location
from echoray.tables.reading import read_table
from echoray.video.contour.geometry import APEX, base
from echoray.video.contour.tracing import Steps, locate, run_together
from echoray.video.contour.window import shrunk
from echoray.video.decoding.isolated import decode
from echoray.video.decoding.lazy import PREVIEW_FRAMES, lit_spread
from echoray.video.decoding.sector import any_sector, sector_mask, tip_is_down
from echoray.video.engines import Engine
from echoray.video.model_folder import ContourModel
from echoray.video.refusal import Refusal
from echoray.video.settings import EfSettings, VideoLimits
from echoray.video.training.data import read_labelled_folder
from echoray.video.training.masks import read_grey
from echoray.video.views.naming import APICAL, MEASURED, View
from echoray.video.views.vocabulary import vocabulary
from echoray.video.views.window import sector_in_window, view_window

LABELS = "labels.csv"
_PICTURES = (".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
_SIDE = 256
_SHORTEST_VENTRICLE = 0.3  # of the sector's depth

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Still:
    """A few frames of one clip, or one picture: uint8 [T, H, W]."""

    frames: np.ndarray
    sector: np.ndarray
    view: View
    subject: str
    contours: np.ndarray | None = None  # of the left ventricle, [T, 41, 2]

    def flipped(self, axis: int) -> "Still":
        """Left to right (0) or top to bottom (1), without its contours."""
        sector = self.sector.copy()
        sector[:, axis] = self.frames.shape[2 - axis] - 1 - sector[:, axis]
        return Still(np.flip(self.frames, 2 - axis).copy(), sector, self.view, self.subject)


def read_stills(folder: Location, limits: VideoLimits) -> list[Still]:
    """The pictures and clips that `labels.csv` lists, or the four-chamber frames of a contour data set."""
    if not (folder / LABELS).exists():
        return read_traced(folder, View.A4C)
    stills = []
    for row in read_table(folder / LABELS, required=["file", "view", "subject"]).to_pylist():
        name, label, subject = ((row[column] or "").strip() for column in ("file", "view", "subject"))
        if not (name and label and subject):
            raise UsageError(f"{folder / LABELS}: each row needs a file, a view and a subject")
        view = _view_called(label, folder / LABELS)
        if seen := _read(folder / name.replace("\\", "/"), limits):
            stills.append(Still(*seen, view, subject.lower()))
    return stills


def read_traced(folder: Location, view: View) -> list[Still]:
    """The training patients of a data set for `echoray train contour`."""
    beats = [beat for beat in read_labelled_folder(folder) if beat.split == "train"]
    return [Still(beat.frames, any_sector(beat.frames), view, beat.name, beat.contours) for beat in beats]


def relabelled(own: list[Still], extra: list[Still], table: Location) -> tuple[list[Still], list[Still]]:
    """With the views that the table corrects. A corrected still joins the `own`, which are cross-validated."""
    views = {}
    for row in read_table(table, required=["subject", "listed", "view"]).to_pylist():
        listed, view = (_view_called(row[column] or "", table) for column in ("listed", "view"))
        views[(row["subject"] or "").strip().lower(), listed] = view
    keys = [(still.subject.lower(), still.view) for still in own + extra]
    for subject, listed in sorted(views.keys() - keys):
        log.warning("%s: the data has no %s view of %r", table, listed, subject)
    new_own, new_extra = [], []
    for place, (still, key) in enumerate(zip(own + extra, keys, strict=True)):
        if key in views or place < len(own):
            new_own.append(replace(still, view=views.get(key, still.view)))
        else:
            new_extra.append(still)
    return new_own, new_extra


def standardised(stills: list[Still], ef: EfSettings) -> list[Still]:
    """Each in the standard orientation, with its contours where the contour model finds a whole ventricle."""
    engine = Engine(ContourModel.load(ef.model), ef.precision, ONE_CORE)
    return run_together(engine, [_standardised(still, ef.orientation == "mirrored") for still in stills])


def _standardised(still: Still, mirrored: bool) -> Steps[Still]:
    if still.contours is not None:
        return still
    if still.view in APICAL and tip_is_down(sector_in_window(still.sector, view_window(still.sector))):
        still = still.flipped(1)
    still = still.flipped(0) if mirrored else still
    if still.view not in APICAL:
        return still
    tracer = yield from locate(still.frames, still.sector)
    yield from tracer.trace(range(len(still.frames)))
    contours = tracer.contours
    depths = (base(contours) - contours[:, APEX])[:, 1] / np.ptp(still.sector[:, 1])
    column, row = np.clip(base(contours), 0, np.array(still.frames.shape[:0:-1]) - 1).astype(int).T
    whole = (
        depths.min() > _SHORTEST_VENTRICLE
        and sector_mask(still.sector, still.frames.shape[1:])[row, column].all()
    )
    # The contour model outlines the ventricle of the other apical views, but does not own to it.
    trusted = whole and (tracer.sees_ventricle or still.view not in MEASURED)
    return replace(still, contours=contours) if trusted else still


def _view_called(label: str, table: Location) -> View:
    if not (view := vocabulary().view_called(label)):
        raise UsageError(f"{table}: the view {label!r} is not one of {', '.join(View)}")
    return view


def _read(file: Location, limits: VideoLimits) -> tuple[np.ndarray, np.ndarray] | None:
    """Frames and their sector, as the view model would get them."""
    if not file.exists():
        raise UsageError(f"{LABELS} lists {file}, which does not exist")
    if str(file).lower().endswith(_PICTURES):
        frames = shrunk(read_grey(file)[None], _SIDE)
        return frames, any_sector(frames)
    clip = decode(file, limits).content
    if isinstance(clip, Refusal):
        if clip.status == "failed":
            raise UsageError(f"{file} cannot be read: {clip.detail}")
        log.warning("%s never reaches the view model, and is left out: %s", file, clip.detail)
        return None
    frames = shrunk(clip.frames[lit_spread(clip.frames, PREVIEW_FRAMES)], _SIDE)
    return frames, (clip.sector + 0.5) * frames.shape[1] / clip.frames.shape[1] - 0.5
