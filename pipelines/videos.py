"""Videos to the `ef` table."""

import dataclasses
import functools
import os
import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from echoray.config import ASSETS, digest
from echoray.pipelines.pipeline import Labels, Pipeline, Prepared, Row, named_settings
from echoray.results.table import signature
from echoray.settings import Settings
from echoray.storage import Location
from echoray.studies.attachments import ArchivedFile, read_attachment
from echoray.studies.pseudonyms import Pseudonyms
from echoray.video import model
from echoray.video.archive.listing import as_listed
from echoray.video.archive.records import Tags
from echoray.video.clip import Video
from echoray.video.decoding.formats import CONTAINER_SUFFIXES
from echoray.video.decoding.isolated import decode, run_isolated
from echoray.video.decoding.ranges import HEAD_BYTES, head_hash
from echoray.video.measures.categories import categories
from echoray.video.preview_gate import PreviewGate
from echoray.video.refusal import Failed, Withheld
from echoray.video.settings import EfSettings
from echoray.video.shared_engine import SharedEngine

_DETAILS = ("study_date", "age", "sex", "scanner")
_EXPORTED = "|".join(f"{re.escape(suffix)}$" for suffix in CONTAINER_SUFFIXES)
_DICOM_EFFORT = 0.2
REMOTE_READERS = 16


def ef_pipeline(root: Location, settings: Settings, pseudonyms: Pseudonyms | None = None) -> Pipeline:
    """Without `pseudonyms`, the rows get some that agree with no others."""
    pseudonyms = pseudonyms or Pseudonyms(os.urandom(32))
    gate = PreviewGate(settings.ef) if settings.ef.view_gate == "enforce" else None
    writer_gpus = settings.explain.gpus if settings.explain.uses_llm else 0
    one_network = not (settings.explain.uses_llm or settings.ef.clip_model)
    return Pipeline(
        table="ef",
        unit="videos",
        record=ArchivedFile,
        fingerprint=functools.partial(_fingerprint, settings),
        load_model=functools.partial(model.EfModel, settings),
        prepare=functools.partial(_decode, root, settings.ef, gate, pseudonyms),
        batch_size=lambda device: settings.ef.batch_size,
        decodes=True,
        prepare_threads=REMOTE_READERS if root.filesystem else 1,
        # A whole model also keeps a core busy, so it takes several to fill a GPU. A language model needs its own.
        gpus=writer_gpus or 1 / 8,
        load_network=functools.partial(SharedEngine, settings.ef) if one_network else None,
        seconds_each=None if settings.explain.uses_llm else 0.06,
        effort=_effort,
        labels=Labels(
            ["tags", *_DETAILS, "ef_low", "ef_high", "categories"],
            _relabelled,
            functools.partial(is_copy, root),
            proof=["content"],
        ),
        made_with=named_settings(ef=settings.ef, explain=settings.explain),
    )


def _effort(inputs: pa.Table) -> float:
    """A video file was exported to be measured, but most of a study's DICOM files are stills or other views."""
    exported = pc.mean(pc.match_substring_regex(inputs["id"], _EXPORTED, ignore_case=True)).as_py()
    return exported + (1 - exported) * _DICOM_EFFORT


def _fingerprint(settings: Settings, device: str) -> str:
    return model.fingerprint(settings, device) + digest((ASSETS / "scanner_measurements.yaml").read_bytes())


def _decode(
    root: Location, settings: EfSettings, gate: PreviewGate | None, pseudonyms: Pseudonyms, row: Row
) -> Prepared:
    if row["reason"]:
        return Prepared(ArchivedFile.failed(row["reason"], row["detail"]), {})
    file = root / os.fsdecode(row["name"])
    video = decode(file, settings.limits, gate)
    study, content = video.study, video.content
    columns = file_columns(video, row, pseudonyms) | {
        "instance": study.instance_uid and pseudonyms.of("instance", study.instance_uid),
        "issuer": pseudonyms.issuer(study.patient_issuer),
    }
    if isinstance(content, Withheld) and content.reason == "not_image":
        try:
            refusal, found = run_isolated(settings.limits, read_attachment, file)
        except Failed as failure:
            refusal, found = failure, {}
        video, columns = dataclasses.replace(video, content=refusal or content), columns | found
    return Prepared(dataclasses.replace(video, study=as_listed(study, row)), columns)


def file_columns(video: Video, row: Row, pseudonyms: Pseudonyms) -> dict[str, Any]:
    """What `listed_labels` and `is_copy` later need of a row."""
    tags = Tags(
        study_id=video.study.id,
        patient=pseudonyms.patient(video.study.patient_id),
        **{name: getattr(video.study, name) for name in _DETAILS},
    )
    return {
        "tags": tags.model_dump(),
        "patient": row["patient"] or tags.patient,
        "content": video.head_hash and signature(video.head_hash),
    }


def listed_labels(details: Sequence[str], rows: pa.Table, inputs: pa.Table) -> dict[str, Any]:
    """What the manifest says now, or else what the file said."""
    names = ("study_id", "patient", *details)
    labels = {name: pc.coalesce(inputs[name], pc.struct_field(rows["tags"], name)) for name in names}
    return labels | {"study_id": pc.coalesce(labels["study_id"], inputs["default_study_id"])}


def _relabelled(rows: pa.Table, inputs: pa.Table) -> dict[str, Any]:
    labels = listed_labels(_DETAILS, rows, inputs)
    # The grades depend on the sex, and the explanation on them: a clip whose grades would change is scored again.
    signatures = rows["signature"].to_numpy().copy()
    other_sex = pc.not_equal(labels["sex"].fill_null(""), rows["sex"].fill_null(""))
    for at in pc.indices_nonzero(pc.and_(other_sex, rows["ef_low"].is_valid())).to_pylist():
        (row,) = rows.slice(at, 1).to_pylist()
        signatures[at] ^= (
            categories(row["ef_low"], row["ef_high"], labels["sex"][at].as_py()) != row["categories"]
        )
    return labels | {"signature": signatures}


def is_copy(root: Location, row: Row, listed: Row) -> bool:
    # It could not be read, which leaves nothing to lose, or it is of an earlier release.
    if row["content"] is None:
        return row["status"] == "failed"
    file = root / os.fsdecode(listed["name"])
    if (size := file.entry().size) is None:
        return False
    with file.open() as stream:
        return row["content"] == signature(head_hash(size, stream.read(HEAD_BYTES)))
