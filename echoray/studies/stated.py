"""What a study's reports state: one value for each measurement and each finding. Verdicts are not applied here."""

import functools
import itertools
from collections.abc import Collection, Iterable, Iterator
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import yaml

from echoray.config import ASSETS
from echoray.reports.ontology.terms import load_ontology
from echoray.reports.reading.choice import best

_FIELDS = {
    "findings": ("structure", "aspect", "value", "assertion", "phase"),
    "measurements": ("name", "standard_low", "standard_high", "standard_unit", "section", "phase", "method"),
}
_PATHS = {column: [f"{column}.list.element.{name}" for name in names] for column, names in _FIELDS.items()}
NUMBER_COLUMNS = _PATHS["measurements"]
COLUMNS = ["study_id", "status", *_PATHS["findings"], *NUMBER_COLUMNS]
STRESS = "_stress"


class Numbers(NamedTuple):
    """One measurement of every study, in its standard unit. A bound such as "over 40" has one end."""

    low: pa.Array
    high: pa.Array
    unit: str | None

    @property
    def value(self) -> pa.Array:
        """The middle of a range. A bound has none."""
        return pc.round(pc.divide(pc.add(self.low, self.high), 2), 6)


class Stated(NamedTuple):
    """Each array has a cell for each study, which is null where nothing is stated."""

    measurements: dict[str, Numbers]  # but the resting LVEF, which is in `studies`
    findings: dict[tuple[str, str], pa.DictionaryArray]  # by structure and aspect; at rest, and of this study


@functools.cache
def cohort_terms() -> dict[str, dict[str, str]]:
    return yaml.safe_load((ASSETS / "cohort.yaml").read_bytes())


def read_stated(parts: Iterable[pa.Table], study_ids: pa.Array | pa.ChunkedArray) -> Stated:
    """From parts of `findings` with COLUMNS, one in memory at a time. Rows of other studies are passed over."""
    places, count = {key: at for at, key in enumerate(study_ids.to_pylist())}, len(study_ids)
    levels = pa.array(cohort_terms()["levels"])
    worst: dict[tuple[str, str], np.ndarray] = {}
    numbers = _Gathered(count)
    for part in parts:
        studies = pa.array(map(places.get, part["study_id"].to_pylist()), pa.int32())
        part = part.append_column("study", studies)
        part = part.filter((pc.field("status") == "ok") & pc.field("study").is_valid())
        for subject, said in _groups(_ranked(_items(part, "findings"), levels), "structure", "aspect"):
            if subject not in worst:
                worst[subject] = np.full(count, -1, np.int8)
            np.maximum.at(worst[subject], said["study"].to_numpy(), said["rank"].to_numpy())
        numbers.add(_items(part, "measurements"))
    return Stated(
        numbers.agreed(),
        {
            subject: pa.DictionaryArray.from_arrays(pa.array(ranks, mask=ranks < 0), levels)
            for subject, ranks in sorted(worst.items())
        },
    )


def best_numbers(part: pa.Table, names: Collection[str]) -> dict[str, Numbers]:
    """These measurements at rest, with a cell for each row of a part of `findings` with NUMBER_COLUMNS."""
    items = _items(part.append_column("study", pa.array(np.arange(len(part)))), "measurements")
    numbers = _Gathered(len(part))
    numbers.add(items.filter(pc.field("name").isin(list(names))))
    return numbers.agreed()


class _Gathered:
    """The least and the most that each study's reports give for each end of each measurement."""

    def __init__(self, studies: int) -> None:
        self._studies = studies
        self._ends: dict[str, np.ndarray] = {}
        self._units: dict[str, str | None] = {}

    def add(self, items: pa.Table) -> None:
        for (name,), said in _groups(_chosen(items), "name"):
            if name not in self._ends:
                self._ends[name] = np.full((2, self._studies, 2), np.nan)
                self._units[name] = said["standard_unit"][0].as_py()
            pairs = np.column_stack([said["low"].to_numpy(), said["high"].to_numpy()])
            np.fmin.at(self._ends[name][0], said["study"].to_numpy(), pairs)
            np.fmax.at(self._ends[name][1], said["study"].to_numpy(), pairs)

    def agreed(self) -> dict[str, Numbers]:
        return {name: _agreed(name, self._ends.pop(name), self._units[name]) for name in sorted(self._ends)}


def _items(part: pa.Table, column: str) -> pa.Table:
    lists = part[column].combine_chunks()
    reports = pc.list_parent_indices(lists)
    items = pa.Table.from_struct_array(lists.flatten()).select(_FIELDS[column])
    return items.append_column("report", reports).append_column("study", part["study"].take(reports))


def _groups(items: pa.Table, *keys: str) -> Iterator[tuple[Any, pa.Table]]:
    numbered = items.select(keys).append_column("at", pa.array(np.arange(len(items))))
    groups = numbered.group_by(keys, use_threads=False).aggregate([("at", "list")])
    for at, rows in enumerate(groups["at_list"]):
        yield tuple(groups[key][at].as_py() for key in keys), items.take(rows.values)


def _ranked(findings: pa.Table, levels: pa.Array) -> pa.Table:
    current = (pc.field("assertion") != "historical") & (pc.field("value") != "measured")
    findings = findings.filter(current & (pc.field("phase").is_null() | (pc.field("phase") == "rest")))
    level = pc.if_else(pc.equal(findings["assertion"], "uncertain"), "uncertain", findings["value"])
    rank = pc.index_in(level, levels).fill_null(levels.index("other").as_py())
    return findings.select(["study", "structure", "aspect"]).append_column("rank", rank.cast(pa.int8()))


def _chosen(numbers: pa.Table) -> pa.Table:
    """Each report's best plausible value of each measurement. The open end of a bound is infinite."""
    plausible = pc.field("standard_low").is_valid() | pc.field("standard_high").is_valid()
    numbers = numbers.filter(plausible & (pc.field("name") != "lvef"))
    stressed = pc.and_not(pc.equal(numbers["phase"], "stress"), pc.ends_with(numbers["name"], STRESS))
    names = pc.binary_join_element_wise(
        numbers["name"], pc.if_else(stressed.fill_null(False), STRESS, ""), ""
    )
    numbers = numbers.drop_columns("name").append_column("name", names)
    numbers = numbers.sort_by(
        [("report", "ascending"), ("name", "ascending")]
    )  # stable: the text's order stays

    reports, codes = numbers["report"].to_numpy(), pc.index_in(numbers["name"], names.unique()).to_numpy()
    firsts = np.flatnonzero(np.diff(reports, prepend=-1) | np.diff(codes, prepend=-1))
    sections, methods = numbers["section"].to_pylist(), numbers["method"].to_pylist()

    def pick(first: int, end: int) -> int:
        values: Any = [
            SimpleNamespace(at=at, section=sections[at], method=methods[at]) for at in range(first, end)
        ]
        return vars(best(values))["at"]

    spans = itertools.pairwise([*firsts.tolist(), len(numbers)])
    numbers = numbers.take(pa.array((a if b - a == 1 else pick(a, b) for a, b in spans), pa.int64()))
    low, high = numbers["standard_low"].fill_null(-np.inf), numbers["standard_high"].fill_null(np.inf)
    return (
        numbers.select(["study", "name", "standard_unit"])
        .append_column("low", low)
        .append_column("high", high)
    )


def _agreed(name: str, ends: np.ndarray, unit: str | None) -> Numbers:
    """Reports of one study that give different values give none."""
    pairs = np.where((ends[0] == ends[1]).all(axis=1, keepdims=True), ends[0], np.nan)
    known = load_ontology().measurements.get(name.removesuffix(STRESS))
    if known and known.negative:  # earlier releases kept the report's own sign
        unsigned = (np.where(np.isfinite(pairs), pairs, np.inf) > 0).all(axis=1, keepdims=True)
        pairs = np.where(unsigned, -pairs[:, ::-1], pairs)
    low, high = (pa.array(end, mask=~np.isfinite(end)) for end in pairs.T)
    return Numbers(low, high, unit)
