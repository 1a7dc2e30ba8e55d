"""The rows of the `findings` table. Spans are half-open character offsets into the report's text."""

from pydantic import BaseModel, Field

from echoray.results.records import Record

NEGATIVE = frozenset({"normal", "none"})
UNGRADED = frozenset({"present", "increased", "decreased"})
IMPLANTS = frozenset({"prosthesis", "device"})
_NOT_ABNORMAL = NEGATIVE | {"measured", "not assessed", "adequate"}


class Finding(BaseModel):
    structure: str
    aspect: str
    value: str
    assertion: str = Field(description="present, absent, uncertain or historical")
    section: str = "findings"
    start: int = 0
    end: int = 0
    parts: list[str] = Field(default_factory=list, description="where: a leaflet, a wall segment, the root")
    qualifiers: list[str] = Field(default_factory=list, description="what kind: bicuspid, eccentric")
    phase: str = Field(default="rest", description="rest, or stress when seen under exercise or a drug")
    source: str = Field(default="rule", description="what read it: rule, model or dictionary")
    doubt: str | None = Field(default=None, description="why it is uncertain, if the report does not hedge")


class Measurement(BaseModel):
    """A number of this study as written. A bound such as "at least" leaves its other end null."""

    name: str
    low: float | None
    high: float | None
    unit: str | None
    start: int = 0
    end: int = 0
    section: str = "findings"
    standard_low: float | None = Field(default=None, description="null if implausible or of unknown unit")
    standard_high: float | None = None
    standard_unit: str | None = None
    phase: str = "rest"
    method: str | None = Field(default=None, description="how it was measured, if the report says: biplane")


class ScannerMeasurement(BaseModel):
    name: str = Field(description="the ontology's name for it")
    value: float = Field(description="in the ontology's standard unit")
    unit: str | None
    code: str = Field(description="the scanner's code, such as LN:18043-0")
    method: str | None
    selected: bool = Field(description="of the values with this name, it has the best method")


Fact = Finding | Measurement


def is_abnormal(finding: Finding) -> bool:
    return finding.assertion in ("present", "uncertain") and finding.value not in _NOT_ABNORMAL


def is_current(fact: Fact) -> bool:
    return not (isinstance(fact, Finding) and fact.assertion == "historical")


class Unmapped(BaseModel):
    """A sentence that may say something about the heart, and was read only in part or not at all."""

    text: str
    start: int
    end: int
    section: str


class FindingsRecord(Record):
    study_date: str | None = Field(default=None, description="YYYY-MM-DD, from the input's date column")
    issuer: str | None = Field(default=None, description="a pseudonym of who gave the patient their number")
    lvef_low: float | None = None
    lvef_high: float | None = None
    findings: list[Finding] = Field(default_factory=list)
    measurements: list[Measurement] = Field(default_factory=list)
    unmapped: list[Unmapped] = Field(default_factory=list)
    shared_key: bool = Field(default=False, description="the input gives this study_id to several patients")
