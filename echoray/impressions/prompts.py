"""What the summarizer's model reads and writes, the same in training and in use."""

import re
from collections import defaultdict
from collections.abc import Iterable

from echoray.impressions.importance import Rank
from echoray.impressions.source import Source, is_retracted
from echoray.impressions.words import IMPORTANCE
from echoray.reports.ontology.lexicon import Lexicon
from echoray.reports.reading import cues
from echoray.reports.reading.passages import Clause, Passage, structures_named
from echoray.reports.records import Fact, Finding
from echoray.reports.text.sections import split_sentences

_ASIDE_WITH_A_NUMBER = re.compile(r" ?\([^()]*\d[^()]*\)")


def prompt_sentences(source: Source, skip_normal: bool, lexicon: Lexicon) -> list[str]:
    """The Findings as the model reads them: with no person in them, and nothing that was taken back."""
    passages = [each for each in source.passages if not is_retracted(each)]
    texts = [(each.text, each) for each in passages]
    if skip_normal:
        telling = _telling(source)
        texts = [(text, each) for each in passages for text in _shortened(each, telling, lexicon)] or texts
    return with_phases((source.anonymous(text), each.under_stress) for text, each in texts)


def _telling(source: Source) -> dict[Clause, list[Fact]]:
    """Clauses with more than a trace of something abnormal, or with what an Impression gives anyway."""
    wanted = IMPORTANCE["in the prompt"]
    is_slight = all(each.rank > Rank.SIGNIFICANT for each in source.evidence)
    subjects = {*wanted["always"], *(wanted["where nothing is significant"] if is_slight else ())}
    telling = defaultdict(list)
    for each in source.evidence:
        fact = each.fact
        subject = f"{fact.structure} / {fact.aspect}" if isinstance(fact, Finding) else fact.name
        abnormal = each.rank < Rank.OTHER and getattr(fact, "value", "") != "trace"
        if abnormal or each.clause.misses_grave_words or subject in subjects:
            telling[each.clause].append(fact)
    return telling


def _shortened(passage: Passage, telling: dict[Clause, list[Fact]], lexicon: Lexicon) -> list[str]:
    """Its telling clauses, each as a sentence; or all of it, if one might not mean the same alone."""
    kept = [clause for clause in passage.clauses if clause in telling]
    if not kept:
        return [passage.text] if passage.clinical and not passage.facts else []
    texts = [_alone(clause, telling[clause], passage.heading) for clause in kept]
    is_plain = len(passage.sentences) == 1 and not any(clause.in_doubt for clause in passage.clauses)
    if is_plain and all(_is_whole(clause, text, lexicon) for clause, text in zip(kept, texts, strict=True)):
        return texts
    return [passage.text]


def _alone(clause: Clause, telling: list[Fact], heading: str) -> str:
    text = clause.text.removeprefix(f"{heading}:").strip().removeprefix("and ")
    if clause.measurements and all(isinstance(fact, Finding) for fact in telling):
        text = _ASIDE_WITH_A_NUMBER.sub("", text)
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def _is_whole(clause: Clause, text: str, lexicon: Lexicon) -> bool:
    """It names its own structures, and holds its own denial."""
    named, aspects = structures_named(text, lexicon), lexicon.ontology.aspects
    return all(
        (finding.structure in named or finding.structure == aspects[finding.aspect].default)
        and (finding.value != "none" or cues.PLAIN_NEGATION.search(clause.words))
        for finding in clause.findings
    )


def sentences_of(text: str) -> list[str]:
    spans = split_sentences(text)
    return with_phases(
        (" ".join(text[start:end].split()), section == "stress") for start, end, section in spans
    )


def with_phases(sentences: Iterable[tuple[str, bool]]) -> list[str]:
    """Puts back the Stress and Rest headings, which sentence splitting removes."""
    labelled, before = [], False
    for text, under_stress in sentences:
        label = "" if under_stress == before else "Stress: " if under_stress else "Rest: "
        labelled.append(label + text)
        before = under_stress
    return labelled


def running_text(sentences: Iterable[str]) -> str:
    """No list numbers or layout, and no sentences in capitals, which take twice the tokens."""
    pieces = []
    for sentence in sentences:
        words = sentence.split()
        text = " ".join(words)
        pieces.append(text.capitalize() if text.isupper() and len(words) > 3 else text)
        pieces.append(" " if text.endswith((".", ":")) else "\n")
    return "".join(pieces[:-1])
