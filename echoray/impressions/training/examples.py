"""Curated reports in the model's layout, for training and as in-context examples."""

from typing import Any

from echoray.config import digest
from echoray.impressions.prompts import prompt_sentences, running_text, sentences_of
from echoray.impressions.settings import ImpressionSettings
from echoray.impressions.source import read_report
from echoray.impressions.training.curation import curate
from echoray.impressions.training.pairs import Pair
from echoray.llm.prompts import Example
from echoray.reports.mapper import ReportMapper
from echoray.storage import Location


def curated_examples(
    data: Location, settings: ImpressionSettings
) -> tuple[dict[str, list[Example]], dict[str, Any]]:
    """Each split, shuffled so that its start is a fair sample, and the counts of the curation."""
    curated = curate(data, settings)
    mapper = ReportMapper(settings)

    def example(pair: Pair) -> Example:
        source = read_report(pair.findings, mapper)
        findings = running_text(prompt_sentences(source, settings.summarize.skip_normal, mapper.lexicon))
        return Example(findings, "\n".join(map(source.anonymous, sentences_of(pair.impression))))

    splits = {name: sorted(map(example, pairs), key=digest) for name, pairs in curated.splits.items()}
    return splits, curated.counts
