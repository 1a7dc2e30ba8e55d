"""What a report states of the measurements that the images give too, other than the EF."""

import pyarrow as pa

from echoray.studies.stated import NUMBER_COLUMNS, best_numbers
from echoray.video.measures.catalogue import catalogue

# The ontology's name for each, and its column in `studies`.
REPORT_VALUES = {
    measure.reported: f"report_{column}" for column, measure in catalogue().measures.items() if column != "ef"
}
COLUMNS = NUMBER_COLUMNS
SCHEMA = pa.schema({"id": pa.string()} | dict.fromkeys(REPORT_VALUES.values(), pa.float64()))


def reported_values(findings: pa.Table) -> pa.Table:
    """For each report: its best resting value of each, or the middle of a range. A bound gives none."""
    stated = best_numbers(findings, REPORT_VALUES)
    columns = {
        column: stated[name].value if name in stated else pa.nulls(len(findings))
        for name, column in REPORT_VALUES.items()
    }
    return pa.table({"id": findings["id"]} | columns).cast(SCHEMA)
