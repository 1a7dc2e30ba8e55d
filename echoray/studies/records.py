"""A row of the `studies` table."""

from pydantic import BaseModel, Field

from echoray.reports.records import ScannerMeasurement
from echoray.results.records import Record
from echoray.video.measures.catalogue import catalogue


class Span(BaseModel):
    start: int
    end: int


class Contradiction(BaseModel):
    """Two statements of one report that cannot both be true."""

    report: str = Field(description="the report's id")
    kind: str = Field(description="ef_differs, function_against_ef or sections_differ")
    detail: str
    spans: list[Span] = Field(description="the two statements, as offsets into the report's text")


class StudyRecord(Record):
    image_ef: float | None = None
    image_ef_low: float | None = None
    image_ef_high: float | None = None
    report_ef: float | None = None
    report_ef_low: float | None = None
    report_ef_high: float | None = None
    difference: float | None = None
    discordant: bool | None = None
    videos: int = 0
    reports: int = 0
    clips_used: list[str] = []
    distance: float | None = Field(
        None, description="points from image_ef to the reported range; 0 inside it"
    )
    method: str | None = None
    report_ids: list[str] = []
    reports_signature: int | None = Field(None, description="changes when the text of a report does")
    contradictions: list[Contradiction] = []
    study_date: str | None = None
    age: int | None = None
    sex: str | None = None
    scanner: str | None = None
    joined_by: str | None = Field(None, description="key, normalised_key or patient_and_date")
    fallback: str | None = Field(None, description="why a study that has both views was measured from one")
    edv_ml: float | None = None
    esv_ml: float | None = None
    la_volume_ml: float | None = None
    gls: float | None = None
    gls_low: float | None = None
    gls_high: float | None = None
    report_edv_ml: float | None = None
    report_esv_ml: float | None = None
    report_la_volume_ml: float | None = None
    report_gls: float | None = None
    scanner_ef: float | None = None
    scanner_measurements: list[ScannerMeasurement] = Field(
        [], description="from the scanner's Structured Report"
    )


# What the images give beside the EF.
IMAGE_VALUES = ["method", "fallback", *(name for name in catalogue().columns if name.split("_")[0] != "ef")]
