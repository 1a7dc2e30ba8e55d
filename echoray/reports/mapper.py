"""Report text to findings, measurements and the study's LVEF."""

from collections.abc import Iterator

from echoray.config import ASSETS, ONE_CORE, Hardware, digest
from echoray.reports.baselines import baseline_fingerprint, load_baseline
from echoray.reports.classifier import Classifier, model_digest
from echoray.reports.grammar import words
from echoray.reports.ontology.kinds import Kind
from echoray.reports.ontology.lexicon import Lexicon
from echoray.reports.ontology.terms import load_ontology, ontology_digest
from echoray.reports.reading import cues, people
from echoray.reports.reading.model import Reading, Sentence
from echoray.reports.reading.passages import Passage, read_passages
from echoray.reports.reading.people import People
from echoray.reports.reading.reader import Reader
from echoray.reports.records import FindingsRecord, Unmapped
from echoray.reports.report import Report
from echoray.reports.settings import ReportSettings
from echoray.reports.text import wraps
from echoray.reports.text.aligned import PlainText
from echoray.reports.text.gate import Gate
from echoray.reports.text.plain import plain_text
from echoray.reports.text.sections import Splitter
from echoray.results.garbage import collection_paused

# Raise this when the same text, ontology and model would give other results.
PIPELINE_VERSION = 2
_AT_ONCE = 32


def fingerprint(settings: ReportSettings) -> str:
    Classifier(settings.map, load_ontology(settings.map.ontology))
    chosen = settings.map.affecting_results()
    for path in ("model_dir", "ontology", "baseline"):
        del chosen[path]
    return digest(
        PIPELINE_VERSION,
        chosen,
        model_digest(settings.map.model_dir),
        ontology_digest(settings.map.ontology),
        digest(
            cues.SOURCE, people.SOURCE, words.SOURCE, wraps.SOURCE, (ASSETS / "plain_text.yaml").read_bytes()
        ),
        baseline_fingerprint(settings.map),
    )


class ReportMapper:
    @collection_paused()
    def __init__(self, settings: ReportSettings, hardware: Hardware = ONE_CORE) -> None:
        self._longest = settings.reports.max_characters
        self.ontology = load_ontology(settings.map.ontology)
        self.splitter = Splitter(self.ontology.headings)
        self.lexicon = Lexicon(self.ontology, settings.map.correct_spelling)
        self.people = People(self.ontology, self.lexicon)
        self._reader = Reader(settings.map, self.ontology, self.lexicon, self.splitter)
        self._gate = Gate(self.ontology)
        self._baseline = load_baseline(settings.map, self.ontology, self.splitter, hardware)

    def __call__(self, reports: list[Report]) -> list[FindingsRecord]:
        records = self._map_all(reports)
        for report, record in zip(reports, records, strict=True):
            if report.shared_key:
                record.shared_key = True
        return records

    def _map_all(self, reports: list[Report]) -> list[FindingsRecord]:
        if self._baseline:
            gated = [self.refusal(report) or FindingsRecord() for report in reports]
            return self._baseline.relabel(reports, gated)
        texts = [report.text for report in reports]
        with collection_paused():
            groups = (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE))
            return [record for group in groups for record in self._map_safely(group)]

    def read(self, text: str) -> Reading:
        """The one reading, whatever kind of text this is. `refusal` tells whether it should be read."""
        return self._reader([plain_text(text)])[0]

    def sentences(self, text: str) -> list[Sentence]:
        return self.read(text).sentences

    def passages(self, reading: Reading) -> list[Passage]:
        return read_passages(reading, self.lexicon)

    def refusal(self, report: Report) -> FindingsRecord | None:
        """The row of a report that cannot be read at all: empty, oversized, foreign or of another exam."""
        admitted = self._admit(report.text)
        return admitted if isinstance(admitted, FindingsRecord) else None

    def _admit(self, text: str) -> PlainText | FindingsRecord:
        if not isinstance(text, str):
            return FindingsRecord.failed("not_text", "the report is not text")
        if len(text) > self._longest:
            detail = f"{len(text):,} characters, and reports.max_characters is {self._longest:,}"
            return FindingsRecord.failed("too_long", detail)
        plain = plain_text(text)
        if refusal := self._gate.refusal(plain.text):
            return (FindingsRecord.failed if refusal[0] == "empty" else FindingsRecord.withheld)(*refusal)
        return plain

    def _map_safely(self, texts: list[str]) -> list[FindingsRecord]:
        try:
            return self._map(texts)
        except Exception as error:  # a fault that one sentence sets off must not end a job of 100,000
            if len(texts) == 1:
                detail = "EchoRay failed while reading this report, which may be sound; please report it"
                return [FindingsRecord.failed("mapper_error", f"{detail} ({type(error).__name__})")]
        return [record for text in texts for record in self._map_safely([text])]

    def _map(self, texts: list[str]) -> list[FindingsRecord]:
        admitted = [self._admit(text) for text in texts]
        readings = iter(self._reader([each for each in admitted if isinstance(each, PlainText)]))
        return [
            self._record(text, each, next(readings)) if isinstance(each, PlainText) else each
            for text, each in zip(texts, admitted, strict=True)
        ]

    def _record(self, given: str, plain: PlainText, reading: Reading) -> FindingsRecord:
        record = FindingsRecord()
        if reading.unclear_correction:
            return FindingsRecord.withheld("unclear_correction", "a correction does not say what it replaces")
        record.findings, record.measurements = reading.findings, reading.measurements
        record.unmapped = list(self._unmapped(given, reading))
        cardiac = [each for each in record.measurements if not self.ontology.measurements[each.name].of_body]
        # "No mass" is the heart's only for want of any other site.
        guessed = all(finding.structure == "heart" for finding in record.findings) and not cardiac
        empty = not (record.findings or cardiac or record.unmapped)
        if (empty or (guessed and self._gate.names_other_organ(plain.text))) and not self._names_heart(
            plain.text, not empty
        ):
            return FindingsRecord.withheld("not_echo", "no sentence describes the heart")
        if lvef := reading.lvef:
            record.lvef_low, record.lvef_high = lvef.standard_low, lvef.standard_high
        if not isinstance(reading.plain.starts, range):
            for facts in (record.findings, record.measurements):
                for fact in facts:
                    fact.start, fact.end = reading.given(fact.start, fact.end)
        return record

    def _unmapped(self, given: str, reading: Reading) -> Iterator[Unmapped]:
        """Each sentence that was not read in full, in pieces if it names a person."""
        for sentence in reading.sentences:
            if not sentence.partial:
                continue
            text = reading.text[sentence.start : sentence.end]
            edges = [0, *(edge for span in self.people.spans(text) for edge in span), len(text)]
            for first, last in zip(edges[::2], edges[1::2], strict=True):
                piece = text[first:last].strip(" ,()") if len(edges) > 2 else text
                if any(map(str.isalnum, piece)):
                    at = sentence.start + text.index(piece, first)
                    start, end = reading.given(at, at + len(piece))
                    printable = given[start:end].encode(errors="replace").decode()
                    yield Unmapped(text=printable, start=start, end=end, section=sentence.section)

    def _names_heart(self, text: str, vaguely: bool) -> bool:
        """Whether a text with no result, such as a request or an empty template, is still about an echo."""
        items = self.lexicon.scan(text, 0, len(text))
        named = any(
            item.kind == Kind.SITE and (not item.term.vague or (vaguely and item.term.sites != [("study",)]))
            for item in items
        )
        return named or any(
            item.term.phrase.startswith("echo") or item.term.measures[:1] == ["lvef"] for item in items
        )
