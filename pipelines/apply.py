"""Videos to the table of a user's own model."""

import functools
import os
from dataclasses import dataclass, field
from typing import Any

from echoray.config import digest
from echoray.pipelines.pipeline import Labels, Pipeline, Prepared, Row
from echoray.pipelines.videos import REMOTE_READERS, file_columns, is_copy, listed_labels
from echoray.results.records import Record
from echoray.settings import Settings
from echoray.storage import Location
from echoray.studies.pseudonyms import Pseudonyms
from echoray.video.model import PIPELINE_VERSION
from echoray.video.model_folder import ViewModel
from echoray.video.own_models.clips import ClipReader
from echoray.video.own_models.model import Loaded, OwnModel
from echoray.video.refusal import Refusal

_SECONDS_A_VIDEO = 0.2  # a guess, until the model's own speed is seen


@dataclass(frozen=True)
class _OwnPipeline(Pipeline):
    """Its record is made while the program runs, so a worker makes its own from the same arguments."""

    arguments: tuple[Any, ...] = field(default=(), repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _pipeline, self.arguments


def apply_pipeline(own: OwnModel, root: Location, settings: Settings, pseudonyms: Pseudonyms) -> Pipeline:
    ef, reader = settings.ef, ClipReader(settings.ef, own.views, own.sampling)
    made_with = {
        **{name: f"#{hashed[:12]}" for name, hashed in own.digests().items()},
        "the class": own.title,
        "its version": str(getattr(own.model, "version", None)),
        "its views": str(reader.views),
        **{f"its {name}": value for name, value in vars(own.sampling).items()},
        "the view model": f"#{ViewModel.load(ef.view_model).digest[:12]}",
        "ef.orientation": ef.orientation,
        "ef.precision": ef.precision,
    }
    return _pipeline(own, root, reader, pseudonyms, made_with)


def _pipeline(
    own: OwnModel, root: Location, reader: ClipReader, pseudonyms: Pseudonyms, made_with: dict[str, Any]
) -> Pipeline:
    return _OwnPipeline(
        table=own.name,
        unit="videos",
        record=own.record,
        fingerprint=lambda device: digest(PIPELINE_VERSION, made_with),
        load_model=functools.partial(Loaded, own),
        prepare=functools.partial(_decode, root, reader, pseudonyms, "view" not in own.columns),
        batch_size=lambda device: own.batch_size,
        decodes=True,
        prepare_threads=REMOTE_READERS if root.filesystem else 1,
        gpus=own.gpus,
        cpu_worker_bytes=2 * 2**30,
        seconds_each=_SECONDS_A_VIDEO,
        labels=Labels(
            ["tags"],
            functools.partial(listed_labels, ()),
            functools.partial(is_copy, root),
            proof=["content"],
        ),
        made_with=made_with,
        arguments=(own, root, reader, pseudonyms, made_with),
    )


def _decode(
    root: Location, reader: ClipReader, pseudonyms: Pseudonyms, with_view: bool, row: Row
) -> Prepared:
    if row["reason"]:
        return Prepared(Record.failed(row["reason"], row["detail"]), {})
    video = reader(root / os.fsdecode(row["name"]))
    columns = file_columns(video, row, pseudonyms) | {"study_id": video.study.id}
    columns |= {"view": video.verdict.view.value} if with_view and video.verdict else {}
    if isinstance(refusal := video.content, Refusal):
        return Prepared(Record(status=refusal.status, reason=refusal.reason, detail=refusal.detail), columns)
    return Prepared(video.content, columns)
