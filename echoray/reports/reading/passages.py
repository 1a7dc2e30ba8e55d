"""A reading as passages that can be quoted, in clauses that are trusted or in doubt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from echoray.reports.layout.lines import Role
from echoray.reports.ontology.lexicon import Lexicon
from echoray.reports.ontology.terms import Ontology
from echoray.reports.reading import cues
from echoray.reports.reading.earlier import as_at_its_stage
from echoray.reports.reading.model import Reading, Sentence
from echoray.reports.records import NEGATIVE, Fact, Finding, Measurement
from echoray.reports.text.sections import NOT_RESULTS

_CLAUSE = re.compile(r"(?:\([^()]{0,200}\)|,(?=\d)|[^,;])+")
_HEADING = re.compile(r"([^\W\d_][^:.;\d]{0,40}):")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"\d*\.?\d+")
_LIST_MARK = re.compile(r"[-•*·]|\d[.)]")
_NO_RESULT = frozenset({Role.HEADER, Role.SIGNATURE, Role.BLANK, Role.HEADING})
_UNTICKED = re.compile(r"[^\[☐☑☒]{0,60}(?:(?:\[ ?\]|☐)[^\[☐☑☒]{0,60})+")
_LEAD_IN_CHARS = 120
_LABEL_SCOPE = re.compile(r"[:*\t\r ]*\n\s*(?:[^\S\n]*\S.*\n?){1,50}|.*")
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(eq=False)
class Clause:
    """`words` are normalised and joined by spaces. `grave` names the grave terms that it does not deny."""

    text: str
    words: str
    findings: list[Finding]
    measurements: list[Measurement]
    has_unread_words: bool
    grave: set[str]
    # It names no structure, and leans on an earlier sentence or a heading for one.
    borrows_subject: bool = False
    # The mapper placed a finding at a structure that neither it nor what precedes it names.
    misplaced: bool = False
    # It means what it does only with the rest of its passage, or with the passage's frame.
    bound: bool = False

    @property
    def facts(self) -> list[Fact]:
        """A `measured` finding only repeats its number."""
        return [*(finding for finding in self.findings if finding.value != "measured"), *self.measurements]

    @cached_property
    def in_doubt(self) -> bool:
        return self.has_unread_words or self.misread

    @cached_property
    def misread(self) -> bool:
        """Its words say something that the mapper's reading does not."""
        values = {finding.value for finding in self.findings}
        hedged = any(finding.assertion == "uncertain" for finding in self.findings)
        unassessed = "not assessed" in values
        return bool(
            self.misplaced
            or self.bound
            or cues.NOT_A_FINDING.search(self.text)
            or cues.SHORT_OF_TARGET.search(self.words)
            or (
                cues.ALTERNATIVE.search(self.words)
                and values
                and not (hedged or unassessed or values & NEGATIVE)
            )
            or self.misses_grave_words
            or (cues.HEDGE.search(self.words) and not (hedged or unassessed))
            or (cues.PLAIN_NEGATION.search(self.words) and not (hedged or unassessed or values & NEGATIVE))
            or (cues.REMAINDER.search(self.words) and values & NEGATIVE)
        )

    @cached_property
    def misses_grave_words(self) -> bool:
        """It states something critical or severe, or an ejection fraction, that the mapper did not find."""
        stated = [finding for finding in self.findings if finding.value not in NEGATIVE]
        found = {finding.aspect for finding in stated if finding.assertion != "historical"}
        if found & {"ischemia", "spontaneous contrast"}:
            found.add("alarm")
        if any(cues.FAULT.search(name) for finding in stated for name in finding.qualifiers):
            found.add("fault")
        if any("moderate" in finding.value or "severe" in finding.value for finding in stated):
            found.add("severity")
        numbered = self.measurements or any(finding.assertion == "historical" for finding in stated)
        return bool(self.grave - found or (not numbered and cues.EJECTION_FRACTION.search(self.words)))


@dataclass(eq=False)
class Passage:
    """A sentence, with any that only comment on it. `heading` is the anatomical one that it stands under,
    and `frame` a label such as "Post-bypass" or the head of its table.
    """

    text: str
    clauses: list[Clause]
    heading: str
    frame: str
    under_stress: bool
    clinical: bool
    previous: "Passage | None"
    sentences: list[Sentence]

    @property
    def section(self) -> str:
        return self.sentences[0].section

    @property
    def addendum(self) -> str:
        return self.sentences[0].addendum

    @property
    def facts(self) -> list[Fact]:
        return [fact for clause in self.clauses for fact in clause.facts]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(plain(word) for clause in self.clauses for word in clause.words.split())

    @cached_property
    def is_verdict(self) -> bool:
        """It gives the outcome of this study's stress test."""
        words = " ".join(clause.words for clause in self.clauses)
        stressed = self.under_stress or any(fact.phase == "stress" for fact in self.facts)
        verdict = cues.VERDICT.search(words) or (stressed and cues.NOTHING_NEW.search(words))
        return bool(verdict) and not cues.EARLIER_TEST.search(words)


def read_passages(reading: Reading, lexicon: Lexicon) -> list[Passage]:
    """Every passage that may hold a result, in the order of the text, with the facts that stand."""
    text = reading.text
    sentences = [
        each for each in reading.sentences if each.section not in NOT_RESULTS and each.role not in _NO_RESULT
    ]
    sentences = [
        each for each, below in zip_longest(sentences, sentences[1:]) if not _is_unfilled(each, below)
    ]
    passages: list[Passage] = []
    heading, frame, speaker, speech_end, end = "", "", "", 0, 0
    subject: set[str] = set()
    for group in _groups(text, sentences):
        own, previous = (
            _tidy(
                ("; " if group[0].text.endswith(":") else " ").join(sentence.text for sentence in group)
            ).replace(":;", ":"),
            passages[-1] if passages else None,
        )
        if label := _HEADING.match(own):
            heading = label[1] if names_structure(label[1], lexicon) else ""
        elif _BLANK_LINE.search(text, end, group[0].start) and previous and previous.text != f"{heading}:":
            heading = ""
        under_stress = group[0].section == "stress"
        frame = _frame(own, frame if previous and previous.under_stress == under_stress else "")
        clauses = list(_clauses(text, group, lexicon, framed=bool(frame)))
        if label := cues.SPEAKER.match(group[0].text):
            speaker, speech_end = label[0], _reach(text, group[0].start + label.end())
        elif group[0].start >= speech_end:
            speaker = ""
        for clause in clauses:
            clause.bound = bool(speaker or frame) or (
                len(group) > 1 and any(each.findings for each in group[1:])
            )
        subject = _follow_subject(clauses, subject | structures_named(heading, lexicon), lexicon)
        if any(sentence.corrects for sentence in group):  # its subject is that of what it corrects
            for clause in clauses:
                clause.misplaced = False
        clinical = any(sentence.clinical for sentence in group)
        passages.append(
            Passage(own, clauses, heading, speaker or frame, under_stress, clinical, previous, group)
        )
        end = group[-1].end
    return passages


def _is_unfilled(sentence: Sentence, below: Sentence | None) -> bool:
    """A form's "Thrombus:" or "[ ] Thrombus", which would assert a thrombus if it were quoted."""
    if sentence.findings or sentence.measurements:
        return False
    if _UNTICKED.fullmatch(sentence.text):
        return True
    if not sentence.text.endswith(":") or not _is_grave(sentence) or cues.LEAD_IN.match(sentence.text):
        return False
    # An answer that was not read needs its question.
    if below is None or below.section != sentence.section:
        return True
    return bool(below.facts or ":" in below.text or _UNTICKED.fullmatch(below.text) or _is_grave(below))


def names_structure(text: str, lexicon: Lexicon) -> bool:
    items = lexicon.scan(text, 0, len(text))
    return any(item.kind == "site" and item.term.sites != [("study",)] for item in items)


def structures_named(text: str, lexicon: Lexicon) -> set[str]:
    """Every structure that the words may stand for."""
    named: set[str] = set()
    for item in lexicon.scan(text, 0, len(text)):
        # "The valve" and "the leaflets" stand for whichever is meant.
        if item.kind == "site" or all("valves" not in site for site in item.term.sites):
            named.update(structure for site in item.term.sites for structure in site)
        named.update(sense.structure for sense in item.term.senses if sense.structure)
    return named - {"study"}


def _follow_subject(clauses: list[Clause], subject: set[str], lexicon: Lexicon) -> set[str]:
    """A second opinion on where each finding lies. Returns the structures that were named last."""
    ontology = lexicon.ontology
    named_here: set[str] = set()
    for clause in clauses:
        named = structures_named(clause.text, lexicon)
        for finding in clause.findings:
            if finding.structure in named or (
                named and finding.structure not in subject and _is_implied(finding, ontology)
            ):
                continue
            rivals = any(finding.aspect in ontology.structures[other].aspects for other in subject)
            if finding.structure in subject:
                clause.borrows_subject |= not named_here
            elif rivals or not _is_implied(finding, ontology):
                clause.misplaced, clause.borrows_subject = True, not named_here
        named_here |= named
        subject = named or subject
    return subject


def _is_implied(finding: Finding, ontology: Ontology) -> bool:
    """An ejection fraction or an effusion needs no structure beside it."""
    return finding.structure in (ontology.aspects[finding.aspect].default, "heart", "valves")


def words_of(text: str, lexicon: Lexicon) -> list[str]:
    return lexicon.words(text, 0, len(text))[0]


def plain(word: str) -> str:
    """One spelling for 4, 4.0 and 4.00."""
    return repr(float(word)) if _NUMBER.fullmatch(word) else word


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _frame(text: str, frame: str) -> str:
    """The frame that holds from this sentence on. A table's ends with its rows."""
    if label := cues.TIME_LABEL.match(text if text.endswith(".") else f"{text}:"):
        return label[0]
    if text.count("|") > 1:
        return frame if "|" in frame else text
    is_table = "|" in frame or (cues.TIME_LABEL.match(frame) and text.endswith("."))
    return "" if is_table else frame


def _reach(text: str, label_end: int) -> int:
    """A label holds to the end of its line or, if it is alone there, of its paragraph."""
    scope = _LABEL_SCOPE.match(text, label_end)
    return scope.end() if scope else label_end


def _groups(text: str, sentences: list[Sentence]) -> list[list[Sentence]]:
    """A sentence with the afterthoughts that follow it, or a lead-in with its list."""
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        group = groups[-1] if groups else []
        if group and (group[0].section, group[0].addendum) != (sentence.section, sentence.addendum):
            joins = False
        elif group and cues.LEAD_IN.match(group[0].text[-_LEAD_IN_CHARS:]):
            joins = len(group) == 1 or bool(_LIST_MARK.search(text, group[-1].end, sentence.start))
        elif not 0 < len(group) < 3:
            joins = False
        elif cues.RETRACTION.match(sentence.text) and _is_grave(group[0]):
            joins = True
        else:
            joins = not sentence.findings and bool(cues.AFTERTHOUGHT.match(sentence.text))
        if joins:
            group.append(sentence)
        else:
            groups.append([sentence])
    return groups


def _is_grave(sentence: Sentence) -> bool:
    words = " ".join(_WORD.findall(sentence.text.lower()))
    terms = (term for term in cues.GRAVE.finditer(words) if term.lastgroup in cues.CRITICAL)
    return any(not cues.is_denied(words, *term.span()) for term in terms)


def _clauses(text: str, group: list[Sentence], lexicon: Lexicon, framed: bool) -> Iterator[Clause]:
    """Split at commas and semicolons. A piece with no fact may qualify its neighbour, so it joins it."""
    if group[0].role in (Role.FIELD, Role.CELL) and len(group) == 1:
        only, words = group[0], " ".join(words_of(group[0].text, lexicon))
        yield Clause(_tidy(only.text), words, only.findings, only.measurements, bool(only.unread), set())
        return
    facts = [fact for sentence in group for fact in (as_at_its_stage(sentence) if framed else sentence.facts)]
    facts.sort(key=lambda fact: fact.start)
    pieces: list[tuple[int, int, list[Fact]]] = []
    taken = reach = 0
    for sentence in group:
        for match in _CLAUSE.finditer(text, sentence.start, sentence.end):
            (start, end), own = match.span(), []
            continues = reach > start or (start > sentence.start and cues.CONTINUATION.match(match[0]))
            while taken < len(facts) and facts[taken].start < end:
                own.append(facts[taken])
                taken, reach = taken + 1, max(reach, facts[taken].end)
            if pieces and (continues or not own or not pieces[-1][2]):
                start, _, earlier = pieces.pop()
                own = earlier + own
            pieces.append((start, end, own))
    unread = {
        _tidy(words) for sentence in group if sentence.clinical or len(group) > 1 for words in sentence.unread
    }
    texts = [_tidy(text[start:end]) for start, end, _ in pieces]
    phrases = {words for words in unread if not _WORD.fullmatch(words)}
    placed = [
        unread.intersection(_WORD.findall(own)) | {words for words in phrases if words in own}
        for own in texts
    ]
    spans_clauses = bool(unread.difference(*placed))
    worded = [" ".join(words_of(own, lexicon)) for own in texts]
    # A denial can reach over several clauses, so each term is judged in the whole passage.
    marks = [";" if text[end : end + 1] != "," else "," for _, end, _ in pieces]
    whole, offset = "".join(f"{words} {mark} " for words, mark in zip(worded, marks, strict=True)), 0
    for (_, _, own), own_text, words, own_unread in zip(pieces, texts, worded, placed, strict=True):
        terms = cues.GRAVE.finditer(whole, offset, offset + len(words))
        grave = {str(term.lastgroup) for term in terms if not cues.is_denied(whole, *term.span())}
        offset += len(f"{words} , ")
        findings = [fact for fact in own if isinstance(fact, Finding)]
        measurements = [fact for fact in own if isinstance(fact, Measurement)]
        yield Clause(own_text, words, findings, measurements, bool(own_unread) or spans_clauses, grave)
