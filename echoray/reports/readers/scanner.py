"""The measurements that a scanner saves with a study: the adult echo Structured Report, TID 5200 and 5300."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from statistics import fmean
from typing import BinaryIO, NamedTuple

import yaml
from pydicom import Dataset
from pydicom.sr.coding import snomed_mapping

from echoray.config import ASSETS
from echoray.reports.ontology.terms import load_ontology
from echoray.reports.readers.dicom import read_tags, require_whole
from echoray.reports.records import ScannerMeasurement

# The codes that give the templates their shape. Those of the measurements are in the YAML file.
_ECHO_REPORT, _AD_HOC, _STAGED = "125200", "125303", "125310"
_SITE, _STAGE, _SELECTION, _PROPERTY = "363698007", "18139-6", "121404", "125307"
_STANDARD_SCHEMES = ("LN", "SCT", "DCM")
_RULE = re.compile(r"(\S+)(?: at (.+?))?( of regurgitant)?(?: \((.+)\))?")


class _Rule(NamedTuple):
    name: str
    site: str | None
    regurgitant: bool
    terms: frozenset[str]


class _Vocabulary(NamedTuple):
    rules: Mapping[str, list[_Rule]]
    terms: Mapping[str, set[str]]
    methods: list[str]
    preferred: set[str]
    units: Mapping[str, tuple[float, str]]


class _Number(NamedTuple):
    value: float
    code: str
    terms: frozenset[str]
    circumstances: frozenset[str]
    chosen: bool


def read_measurement_report(file: BinaryIO) -> list[ScannerMeasurement] | None:
    """One value for each measurement and method, taken at rest. None if the DICOM file is no such report.

    A number with a private code, an unknown unit or an impossible value is left out. A damaged file raises
    ValueError, or whatever pydicom raises.
    """
    data = read_tags(file)
    if _code(data, "ConceptNameCodeSequence") != _ECHO_REPORT:
        return None
    require_whole(data)
    found: dict[str, dict[str | None, list[_Number]]] = defaultdict(lambda: defaultdict(list))
    methods = [*_vocabulary().methods, None]
    for item, modifiers in _numbers(data, {}):
        for name, number in _meanings(item, modifiers):
            found[name][next(each for each in methods if each is None or each in number.terms)].append(number)
    return [
        _measurement(name, method, by_method[method], selected=not rank)
        for name, by_method in found.items()
        for rank, method in enumerate(sorted(by_method, key=methods.index))
    ]


def _measurement(name: str, method: str | None, numbers: list[_Number], selected: bool) -> ScannerMeasurement:
    """The operator's choice, else the scanner's mean, else the mean of the beats that were measured alike."""

    def merit(number: _Number) -> tuple[int, bool, bool]:
        return len(number.terms & _vocabulary().preferred), number.chosen, "mean" in number.terms

    best = max(numbers, key=merit)
    alike = (each for each in numbers if each._replace(value=best.value) == best)
    return ScannerMeasurement(
        name=name,
        value=round(fmean(each.value for each in alike), 4),
        unit=load_ontology().measurements[name].unit,
        code=best.code,
        method=method,
        selected=selected,
    )


def _numbers(parent: Dataset, inherited: dict[str, str]) -> Iterator[tuple[Dataset, dict[str, str]]]:
    """Each number, with its own modifiers and those of its containers that it does not override."""
    items = parent.get("ContentSequence") or []
    modifiers = inherited | {
        _code(item, "ConceptNameCodeSequence"): _code(item, "ConceptCodeSequence")
        for item in items
        if item.get("ValueType") == "CODE" and item.get("RelationshipType") != "CONTAINS"
    }
    if parent.get("ValueType") == "NUM":
        yield parent, modifiers
    elif (heading := _code(parent, "ConceptNameCodeSequence")) != _AD_HOC:
        for item in items:
            yield from _numbers(item, {_STAGE: ""} | modifiers if heading == _STAGED else modifiers)


def _meanings(item: Dataset, modifiers: dict[str, str]) -> Iterator[tuple[str, _Number]]:
    vocabulary = _vocabulary()
    terms = {term for code in modifiers.values() for term in vocabulary.terms.get(code, ())}
    if (
        "stress" in terms
        or (_STAGE in modifiers and "rest" not in terms)
        or not item.get("MeasuredValueSequence")
    ):
        return
    code = _code(item, "ConceptNameCodeSequence")
    code = code if code in vocabulary.rules else modifiers.get(_PROPERTY, "")
    for rule in vocabulary.rules.get(code, ()):
        at_site = rule.site in vocabulary.terms.get(modifiers.get(_SITE, ""), ())
        if rule.site and not (at_site and rule.regurgitant == ("regurgitant" in terms)):
            continue
        if (value := _standard_value(item.MeasuredValueSequence[0], rule.name)) is not None:
            scheme = "LN" if "-" in code else "DCM" if len(code) == len(_ECHO_REPORT) else "SCT"
            circumstances = frozenset(modifiers.values())
            yield (
                rule.name,
                _Number(
                    value, f"{scheme}:{code}", rule.terms | terms, circumstances, _SELECTION in modifiers
                ),
            )


def _standard_value(measured: Dataset, name: str) -> float | None:
    ontology = load_ontology()
    measure = ontology.measurements[name]
    if measured.get("NumericValue") in (None, ""):
        return None
    spelled = re.sub(
        r"\{.*?\}|[\[\]]|^1$|^ratio$", "", measured.MeasurementUnitsCodeSequence[0].CodeValue
    ).lower()
    value = float(measured.NumericValue)
    if measure.unit:
        factor, unit = _vocabulary().units.get(spelled, (0, ""))
        if not unit or ontology.units[unit].quantity != ontology.units[measure.unit].quantity:
            return None
        value *= factor * ontology.units[unit].factor / ontology.units[measure.unit].factor
    elif spelled:
        return None
    value = -abs(value) if measure.negative else value
    return value if measure.range[0] <= value <= measure.range[1] else None


def _code(item: Dataset, sequence: str) -> str:
    """The code's value. A private scheme may reuse a standard value, so its name is put first."""
    if not (codes := item.get(sequence)):
        return ""
    scheme, value = codes[0].get("CodingSchemeDesignator"), codes[0].get("CodeValue") or ""
    if scheme in ("SRT", "SNM3", "99SDM"):
        return snomed_mapping["SRT"].get(value, value)
    return value if scheme in _STANDARD_SCHEMES else f"{scheme}:{value}"


@cache
def _vocabulary() -> _Vocabulary:
    tree = yaml.load((ASSETS / "scanner_measurements.yaml").read_bytes(), yaml.CBaseLoader)
    rules, terms = defaultdict(list), defaultdict(set)
    for name, listed in tree["measurements"].items():
        for code, site, regurgitant, implied in (_parsed(rule) for rule in listed.split(", ")):
            rules[code].append(
                _Rule(name, site, bool(regurgitant), frozenset(implied.split("; ") if implied else ()))
            )
    for term, listed in tree["terms"].items():
        for code in listed.split(", "):
            terms[code].add(term)
    units = {
        spelling.lower(): (1.0, name)
        for name, unit in load_ontology().units.items()
        for spelling in (name, *unit.spellings)
    }
    units |= {spelling: (float(factor), name) for spelling, (factor, name) in tree["units"].items()}
    return _Vocabulary(dict(rules), dict(terms), tree["methods"], set(tree["preferred"]), units)


def _parsed(rule: str) -> tuple[str, ...]:
    if not (match := _RULE.fullmatch(rule)):
        raise ValueError(f"scanner_measurements.yaml: cannot read {rule!r}")
    return match.groups()
