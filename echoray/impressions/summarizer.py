"""Findings to a checked Impression. Importing this module loads neither torch nor transformers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from echoray.config import ASSETS, Hardware, digest
from echoray.errors import UsageError
from echoray.impressions.check.checker import Checker
from echoray.impressions.prompts import prompt_sentences, running_text
from echoray.impressions.records import ImpressionRecord
from echoray.impressions.settings import ImpressionSettings, PromptSettings, SummarizerSettings
from echoray.impressions.source import Source, read_report
from echoray.impressions.words import SOURCES
from echoray.llm.generator import (
    Completion,
    FoundModel,
    choose_engine,
    find_model,
    load_generator,
    with_model,
)
from echoray.llm.prompts import Example, build_prompt
from echoray.models.pretrained import model_folder, sampled_digest
from echoray.reports import mapper
from echoray.reports.report import Report

# Raise this when the same report, model and settings would give another Impression.
VERSION = 2
SHIPPED_ADAPTER = ASSETS / "summarizer"
_BATCH_SIZES = {"cpu": 144, "cuda": 512}


def batch_size(settings: ImpressionSettings, device: str) -> int:
    return settings.summarize.batch_size or _BATCH_SIZES[device]


def fingerprint(settings: ImpressionSettings, device: str) -> str:
    """Checks the settings, and downloads a named model that is missing."""
    resolved, files = resolve(settings.summarize, device)
    choose_engine(resolved, files, device)
    # Weights and examples count by their content, wherever they are kept.
    chosen = resolved.affecting_results() | {"model": None, "adapter": None, "examples": None}
    if count := resolved.examples.count:
        chosen["examples"] = [count, sampled_digest(model_folder(resolved.examples.encoder)), _pool(settings)]
    return digest(VERSION, files.digest(), chosen, mapper.fingerprint(settings), *SOURCES.values())


def resolve(settings: SummarizerSettings, device: str) -> tuple[SummarizerSettings, FoundModel]:
    """The settings with the model, adapter and prompt that their defaults stand for."""
    files = find_model(settings, device, None if settings.examples.count else SHIPPED_ADAPTER)
    prompt = settings.prompt or PromptSettings(**files.adapter_record.get("prompt", {}))
    return with_model(settings, files).model_copy(update={"prompt": prompt}), files


class _Part(NamedTuple):
    findings: str
    examples: Sequence[Example]


class Summarizer:
    """Several threads may call it at once."""

    def __init__(self, settings: ImpressionSettings, hardware: Hardware) -> None:
        self.settings, _ = resolve(settings.summarize, hardware.device)
        self.mapper = mapper.ReportMapper(settings, hardware)
        self._checker = Checker(self.mapper)
        self._nearest = None
        if self.settings.examples.count:
            from echoray.llm.nearest import NearestExamples

            self._nearest = NearestExamples(_pool(settings), self.settings.examples.encoder, hardware.device)
        self.generator = load_generator(self.settings, hardware)
        if not self._fits(_Part("Normal left ventricular size and function. " * 4, ())):
            raise UsageError(
                f"a context of {self.generator.context_tokens} tokens leaves no room for a report; "
                "lower summarize.decoding.max_new_tokens or raise summarize.context_tokens"
            )

    @property
    def prompt(self) -> PromptSettings:
        return self.settings.prompt or PromptSettings()

    def __call__(self, reports: Sequence[Report]) -> list[ImpressionRecord]:
        records: dict[int, ImpressionRecord] = {}
        sources: dict[int, Source] = {}
        for index, report in enumerate(reports):
            source = self._read(report)
            if isinstance(source, ImpressionRecord):
                records[index] = source
            else:
                sources[index] = source
        parts = {}
        findings = [
            prompt_sentences(source, self.settings.skip_normal, self.mapper.lexicon)
            for source in sources.values()
        ]
        for index, units, examples in zip(sources, findings, self._examples(findings), strict=True):
            parts[index] = list(self._parts(units, examples))
            if len(parts[index]) > self.settings.max_parts:
                detail = f"the Findings need {len(parts.pop(index))} parts; see summarize.max_parts"
                records[index] = ImpressionRecord.withheld("too_long", detail)
        prompts = [build_prompt(self.prompt, *part) for pieces in parts.values() for part in pieces]
        completions = iter(self.generator.generate(prompts, self.settings.decoding))
        for index, pieces in parts.items():
            records[index] = self._record(sources[index], [next(completions) for _ in pieces])
        return [records[index] for index in range(len(reports))]

    def _read(self, report: Report) -> Source | ImpressionRecord:
        if refused := self.mapper.refusal(report):
            return ImpressionRecord(status=refused.status, reason=refused.reason, detail=refused.detail)
        source = read_report(report.text, self.mapper)
        if not source.passages:
            return ImpressionRecord.withheld("no_findings", "the Findings section is empty or missing")
        if not any(passage.clinical for passage in source.passages):
            return ImpressionRecord.withheld("no_findings", "no sentence of the Findings describes the heart")
        return source

    def _record(self, source: Source, completions: list[Completion]) -> ImpressionRecord:
        if any(completion.finish == "refused" for completion in completions):
            return ImpressionRecord.failed("refused", "the language model's server refused this report")
        draft = "\n".join(completion.text for completion in completions)
        cut_off = [completion.text for completion in completions if completion.finish != "stop"]
        return self._checker(source, draft, cut_off).model_copy(update={"parts": len(completions)})

    def _examples(self, findings: list[list[str]]) -> Sequence[Sequence[Example]]:
        if self._nearest is None:
            return [()] * len(findings)
        return self._nearest(list(map(running_text, findings)), self.settings.examples.count)

    def _fits(self, part: _Part) -> bool:
        return self.generator.fits(build_prompt(self.prompt, *part))

    def _parts(self, units: list[str], examples: Sequence[Example]) -> Iterator[_Part]:
        """Halves the Findings until each part fits. Examples give way before a sentence is split."""
        part = _Part(running_text(units), examples)
        if self._fits(part):
            yield part
        elif examples and (len(units) == 1 or not self._fits(_Part(running_text(units[:8]), examples))):
            yield from self._parts(units, examples[1:])
        else:
            for half in _halves(units):
                yield from self._parts(half, examples)


def _halves(units: list[str]) -> tuple[list[str], list[str]]:
    if len(units) > 1:
        return units[: len(units) // 2], units[len(units) // 2 :]
    (text,) = units
    middle = text.rfind(" ", len(text) // 4, len(text) // 2) + 1 or len(text) // 2
    return [text[:middle]], [text[middle:]]


def _pool(settings: ImpressionSettings) -> list[Example]:
    from echoray.impressions.training.examples import curated_examples
    from echoray.storage import Location

    chosen = settings.summarize.examples
    splits, _ = curated_examples(Location.parse(chosen.reports or ""), settings)
    return splits["train"][: chosen.pool]
