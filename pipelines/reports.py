"""Reports to the `findings` and `impressions` tables."""

import functools
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from echoray.impressions.records import ImpressionRecord
from echoray.pipelines.pipeline import Labels, Pipeline, Prepared, Row, named_settings
from echoray.reports import mapper
from echoray.reports.readers.text_file import report_text, with_texts
from echoray.reports.records import FindingsRecord
from echoray.results.records import Record
from echoray.settings import Settings
from echoray.studies.linking import given_keys
from echoray.studies.sources import as_report, report_signature


def findings_pipeline(settings: Settings) -> Pipeline:
    return Pipeline(
        table="findings",
        unit="reports",
        record=FindingsRecord,
        fingerprint=lambda device: mapper.fingerprint(settings),
        load_model=functools.partial(mapper.ReportMapper, settings),
        prepare=functools.partial(_report, FindingsRecord),
        batch_size=lambda device: settings.map.batch_size,
        acyclic=True,
        seconds_each=0.004,
        for_cluster=with_texts,
        labels=Labels(["study_date", "issuer", "shared_key"], _relabelled),
        made_with=named_settings(map=settings.map),
    )


def impressions_pipeline(settings: Settings) -> Pipeline:
    from echoray.impressions import summarizer  # `map` does without it

    return Pipeline(
        table="impressions",
        unit="reports",
        record=ImpressionRecord,
        fingerprint=functools.partial(summarizer.fingerprint, settings),
        load_model=functools.partial(summarizer.Summarizer, settings),
        prepare=functools.partial(_report, ImpressionRecord),
        batch_size=functools.partial(summarizer.batch_size, settings),
        gpus=settings.summarize.gpus,
        # The next batch enters the engine while the last one's longest texts finish.
        gpu_batches_at_once=2,
        cpu_worker_bytes=(1 if settings.summarize.is_served else 3) * 2**30,
        seconds_each=0.1,
        for_cluster=with_texts,
        labels=Labels(updated=_relabelled),
        made_with=named_settings(map=settings.map, summarize=settings.summarize),
    )


def _report(record: type[Record], row: Row) -> Prepared:
    item = record.failed(row["reason"], row["detail"]) if row["reason"] else as_report(row)
    return Prepared(item, {"study_date": row["study_date"], "issuer": row.get("issuer")})


def _relabelled(rows: pa.Table, inputs: pa.Table) -> dict[str, Any]:
    """A report whose key has changed, and not its text, keeps its row."""
    keys, signatures = given_keys(rows), rows["signature"].to_numpy().copy()
    for at in pc.indices_nonzero(pc.not_equal(rows["signature"], inputs["signature"])).to_pylist():
        (report,), key = inputs.slice(at, 1).to_pylist(), keys[at].as_py()
        signed = report_text(report), report["findings_only"], key, report["reason"]
        if signatures[at] in (report_signature(*signed, False), report_signature(*signed, True)):
            signatures[at] = report["signature"]
    followed = [
        name for name in ("patient", "issuer", "study_date", "shared_key") if name in rows.column_names
    ]
    return {"signature": signatures, "study_id": inputs["study_id"]} | {
        name: inputs[name] for name in followed
    }
