"""The DICOM files among a study's cines that hold no picture: the scanner's measurements, and reports."""

import io
from typing import Any

from pydantic import Field

from echoray.reports.records import ScannerMeasurement
from echoray.storage import Location
from echoray.video.archive.records import ArchivedVideo
from echoray.video.refusal import Failed, Refusal, Withheld

REPORT, MEASUREMENT_REPORT = "report", "measurement_report"


class ArchivedFile(ArchivedVideo):
    """A stored row of `ef`."""

    scanner_measurements: list[ScannerMeasurement] = Field(default_factory=list)
    measured_at: str | None = Field(None, description="when the scanner saved those, as DICOM spells it")


def read_attachment(location: Location) -> tuple[Refusal | None, dict[str, Any]]:
    """What the file is, unless it is neither kind, and its columns. Run it in the decoder's sandbox."""
    # Every command needs this module's names, and few need these libraries.
    from echoray.reports.readers.dicom import is_report, read_tags
    from echoray.reports.readers.scanner import read_measurement_report
    from echoray.video.decoding.reader import storage_failure

    try:
        file = io.BytesIO(location.read_bytes())
    except OSError as error:
        return storage_failure(error), {}
    try:
        tags, measurements = read_tags(file), read_measurement_report(file)
        saved = f"{tags.get('ContentDate') or ''}{tags.get('ContentTime') or ''}"
        in_words = is_report(tags)
    except (ImportError, MemoryError):
        raise
    except Exception:  # pydicom raises every kind, and its messages can quote tags
        return Failed("corrupt", "the report object is damaged or half copied"), {}
    columns = {
        "scanner_measurements": [each.model_dump() for each in measurements or ()],
        "measured_at": saved or None,
    }
    if in_words:
        return Withheld(REPORT, "the file holds a report, which `echoray run` reads"), columns
    if measurements is not None:
        return Withheld(MEASUREMENT_REPORT, "the file holds the scanner's measurements"), columns
    return None, {}
