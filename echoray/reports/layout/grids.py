"""Tables whose cells mean something only with the heads of their row and column."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from echoray.reports.layout.fields import Columns, Fields
from echoray.reports.layout.lines import Line, Role
from echoray.reports.layout.signs import meaning
from echoray.reports.ontology.kinds import Kind
from echoray.reports.ontology.labels import Labels
from echoray.reports.ontology.lexicon import Lexicon
from echoray.reports.ontology.terms import Ontology, any_of

_SPACED_CELL = re.compile(r"\S(?:\S| (?=\S))*")
_RULED_CELL = re.compile(r"(?:^|(?<=[\t|])) *([^\t|]*?) *(?=[\t|]|$)")
_WORD_CELL = re.compile(r"(?i)(?:\w+ (?:to|valve)(?<=to) \w+|\w+ valve|not \w+|\S+)")
_NUMBER_CELL = re.compile(r"[<>≥≤*]? ?-?\.?\d")
_FLAG = re.compile(r"\([HLA]\)")
_ALL_GRADES = re.compile(r"mild.*moderate.*severe", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_TICK = re.compile(r"(?i)\[?[x✓✔√☑☒*]\]?|yes|present")
_DASH = re.compile(r"[-–—_.]+|n/?a", re.I)
_TIMES = {"rest": "rest", "stress": "stress", "now": "", "earlier": "earlier", "earlier study": "earlier"}
_LONGEST_ROW, _KEPT_HEADS = 300, 4096


class Head(Enum):
    NAME = auto()  # of the column that names each row
    RESULT = auto()
    NORMAL = auto()
    COMMENT = auto()
    OTHER = auto()
    TIME = auto()
    SITE = auto()
    ASPECT = auto()
    GRADE = auto()
    MEASURE = auto()


class _Cell(NamedTuple):
    text: str
    start: int
    end: int
    column: int  # its offset in its line


class _Column(NamedTuple):
    cell: _Cell
    head: Head | None
    when: str = ""


class Grid(NamedTuple):
    columns: list[_Column]

    @property
    def is_certain(self) -> bool:
        """Whether its head could not be a row of the table above."""
        timed = any(column.head in (Head.RESULT, Head.TIME) for column in self.columns[1:])
        return timed or _holds_all_grades(self.columns)

    @property
    def plain(self) -> Columns | None:
        """What its rows need, if each is only a label, a result and a normal range."""
        heads = [column.head for column in self.columns[1:]]
        beside = (
            {Head.NAME, Head.SITE} if {Head.RESULT, Head.NORMAL} & set(heads) else set()
        )  # another table, to the right
        if not set(heads) <= {Head.RESULT, Head.NORMAL, Head.COMMENT, Head.OTHER, *beside}:
            return None
        first = Head.NORMAL in heads and Head.RESULT in heads[heads.index(Head.NORMAL) :][:2]
        return Columns(Head.NORMAL in heads, first and Head.RESULT not in heads[: heads.index(Head.NORMAL)])


def _holds_all_grades(columns: list[_Column]) -> bool:
    return _ALL_GRADES.search(" ".join(column.cell.text for column in columns)) is not None


def _cells(text: str, line: Line, by_word: bool = False) -> list[_Cell]:
    """With tabs or rules, the empty cells too."""
    first = text.rfind("\n", max(0, line.start - _LONGEST_ROW), line.start) + 1
    start = first if not text[first : line.start].strip(" \t|") else line.start
    row = text[start : line.end]
    if "\t" in row or "|" in row:
        cells = [(cell[1], *cell.span(1)) for cell in _RULED_CELL.finditer(row)]
        cells = cells[row.lstrip(" ").startswith("|") : len(cells) - row.endswith("|")]
    else:
        cells = [(cell[0], *cell.span()) for cell in (_WORD_CELL if by_word else _SPACED_CELL).finditer(row)]
    return [_Cell(words.rstrip(":"), start + at, start + end, start - first + at) for words, at, end in cells]


class Grids:
    def __init__(self, ontology: Ontology, lexicon: Lexicon, labels: Labels, fields: Fields) -> None:
        self._lexicon, self._labels, self._fields = lexicon, labels, fields
        heads = {
            Head.NAME: "name",
            Head.RESULT: "result",
            Head.NORMAL: "normal",
            Head.OTHER: "other",
            Head.COMMENT: "comment",
        }
        self._scores = {str(score): word for score, word in enumerate(ontology.layout["wall scores"], 1)}
        self._heads = {
            head: re.compile(rf"{any_of(ontology.layout[f'{name} column'])}(?: ?\(.*\))?", re.I)
            for head, name in heads.items()
        }
        self._stages = {
            phrase: when
            for name, when in (("earlier column", "earlier"), ("later column", ""))
            for phrase in ontology.layout[name]
        }
        self._head_of = lru_cache(_KEPT_HEADS)(self._read_head)

    def head(self, text: str, line: Line) -> Grid | None:
        """The table that this line is the head of, if it is one."""
        sentence = text[line.start : line.end]
        if len(sentence) > _LONGEST_ROW or "\n" in sentence:
            return None
        spaced = "  " in sentence or "\t" in sentence or "|" in sentence
        if not spaced and not (1 <= sentence.count(" ") <= 4 and sentence.istitle()):
            return None
        cells = _cells(text, line, by_word=not spaced)
        if len(cells) < 2 or not all(self._head_of(cell.text)[0] for cell in cells[1:]):
            return None
        columns = self._dated([self._column(cell) for cell in cells])
        heads = [column.head for column in columns]
        if heads[0] not in (Head.NAME, None) and self._lacks_corner(heads):
            columns, heads = [_Column(_Cell("", 0, 0, -99), Head.NAME), *columns], [Head.NAME, *heads]
        return Grid(columns) if self._is_head(columns, heads[1:], spaced) else None

    @staticmethod
    def _lacks_corner(heads: list[Head | None]) -> bool:
        same = heads[0] == heads[1] or {heads[0], heads[1]} <= {Head.ASPECT, Head.MEASURE}
        return same or heads[0] in (Head.RESULT, Head.NORMAL, Head.TIME)

    @staticmethod
    def _is_head(columns: list[_Column], heads: list[Head | None], spaced: bool) -> bool:
        if None in heads or (len(heads) < 2 and columns[0].head != Head.NAME):
            return False
        if not spaced:
            return set(heads) == {Head.ASPECT} and columns[0].head == Head.NAME and len(heads) > 1
        if Head.GRADE in heads:  # unlike the row "Mitral   None   Mild"
            return (
                set(heads) <= {Head.GRADE, Head.NORMAL}
                and len(heads) > 2
                and (columns[0].head == Head.NAME or _holds_all_grades(columns))
            )
        if Head.SITE in heads and Head.RESULT not in heads:
            return set(heads) <= {Head.SITE, Head.MEASURE} and columns[0].head == Head.NAME
        return set(heads) != {Head.NORMAL} or (columns[0].head == Head.NAME and len(heads) == 1)

    def _column(self, cell: _Cell) -> _Column:
        return _Column(cell, *self._head_of(cell.text))

    def _read_head(self, text: str) -> tuple[Head | None, str]:
        """What a column with these words holds, and of what time."""
        if not text:
            return Head.NAME, ""
        if text.lower() in self._stages:
            return Head.TIME, self._stages[text.lower()]
        for head, pattern in self._heads.items():
            if pattern.fullmatch(text):
                return head, ""
        items = self._lexicon.scan(text, 0, len(text))
        kinds = {item.kind for item in items} - {Kind.OPEN, Kind.CLOSE}
        if (times := kinds & _TIMES.keys()) and kinds <= {*times, Kind.DATE, Kind.SITE}:
            return Head.TIME, _TIMES[min(times)]
        if kinds == {Kind.DATE}:
            return Head.TIME, "earlier"
        if text.lower() in ("peak", "post"):
            return Head.TIME, "stress"
        if kinds == {Kind.SITE}:
            return Head.SITE, ""
        if kinds == {Kind.VALUE}:
            return Head.GRADE, ""
        if self._fields.label(text)[0].known and not any(
            item.kind == Kind.ASPECT and item.term.senses[0].lesion for item in items
        ):
            return Head.MEASURE, ""
        bare = kinds == {Kind.ASPECT} and not any(
            sense.value for item in items for sense in item.term.senses[:1]
        )
        return Head.ASPECT if bare else None, ""

    @staticmethod
    def _dated(columns: list[_Column]) -> list[_Column]:
        """Of columns headed only by dates, the latest is this study's."""
        timed = [column for column in columns if column.head in (Head.TIME, Head.RESULT)]
        if not timed or any(column.when != "earlier" for column in timed):
            return columns
        latest = max(timed, key=lambda column: _YEAR.findall(column.cell.text))
        dated = all(_YEAR.search(column.cell.text) for column in timed)
        return [column._replace(when="") if dated and column is latest else column for column in columns]

    def row(self, text: str, line: Line, grid: Grid) -> list[Line] | None:
        """Each cell that is filled in, or None if the line is no row of this table."""
        if line.end - line.start > _LONGEST_ROW or text.count(":", line.start, line.end) > 1:
            return None
        cells = self._with_units(text, _cells(text, line))
        if len(cells) == 1:
            cells = _cells(text, line, by_word=True)
            if len(cells) != len(grid.columns):
                return None
        when = ""
        if all(_NUMBER_CELL.match(cell.text) or _DASH.fullmatch(cell.text) for cell in cells if cell.text):
            name, placed = "", self._placed(text, cells, [each for each in grid.columns if each.cell.text])
        elif (stage := self._column(cells[0])).head == Head.TIME:
            name, when, placed = "", stage.when, self._placed(text, cells[1:], grid.columns[1:])
        elif self._names_row(cells[0].text):
            name, placed = cells[0].text, self._placed(text, cells[1:], grid.columns[1:])
        else:
            return None
        if placed is None:
            return [Line(line.start, line.end, line.section, Role.OPTIONS)]
        return [
            Line(cell.start, cell.end, line.section, Role.CELL, says=says, when=when or column.when)
            for cell, column in placed
            if cell.text and not _DASH.fullmatch(cell.text) and (says := self._says(name, column, cell))
        ]

    def _says(self, row: str, column: _Column, cell: _Cell) -> str:
        """A cell as a sentence of its own. Empty if it says nothing."""
        head, answer = column.cell.text, meaning(cell.text)
        match column.head:
            case Head.GRADE | Head.NORMAL if _TICK.fullmatch(cell.text):
                return f"{row}: {head}"
            case Head.TIME | Head.RESULT if self._is_segment(row):
                return f"{row} wall motion: {self._scores.get(answer, answer)}"
            case Head.TIME | Head.RESULT | Head.COMMENT:
                return f"{row}: {answer}"
            case Head.SITE:
                return f"{head} {row}: {answer}"
            case Head.ASPECT | Head.MEASURE:
                return f"{row} {head}: {'yes' if _TICK.fullmatch(answer) else answer}".lstrip()
        return ""

    def _is_segment(self, text: str) -> bool:
        terms = [item.term for item in self._lexicon.scan(text, 0, len(text))]
        return bool(terms) and all(term.part and ("left ventricle",) in term.sites for term in terms)

    def _with_units(self, text: str, cells: list[_Cell]) -> list[_Cell]:
        """A unit that stands apart joins its number, and a flag goes."""
        joined: list[_Cell] = []
        for cell in cells:
            spaced = bool(joined) and not text[joined[-1].end : cell.start].strip(" ")
            if spaced and self._fields.is_unit(cell.text) and _NUMBER_CELL.match(joined[-1].text):
                joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {cell.text}", end=cell.end)
            elif not (spaced and _FLAG.fullmatch(cell.text)):
                joined.append(cell)
        return joined

    def _names_row(self, text: str) -> bool:
        kinds = {item.kind for item in self._lexicon.scan(text, 0, len(text))}
        return self._fields.label(text)[0].known or (
            len(text.split()) <= 5
            and not kinds.isdisjoint(("site", "part", "aspect"))
            and kinds.isdisjoint(("value", "number", "verb", "no"))
        )

    @staticmethod
    def _placed(text: str, cells: list[_Cell], columns: list[_Column]) -> list[tuple[_Cell, _Column]] | None:
        """By their count, or failing that by where they stand. None if that leaves a doubt."""
        ruled = bool(cells) and text[max(0, cells[0].start - 4) : cells[0].start].strip(" ")[-1:] in (
            "\t",
            "|",
        )
        if len(cells) == len(columns) or (ruled and len(cells) < len(columns)):
            return list(zip(cells, columns, strict=False))
        placed = []
        for cell in cells:
            under = [
                column
                for column in columns
                if column.cell.column - 1 <= cell.column + len(cell.text)
                and cell.column <= column.cell.column + len(column.cell.text) + 1
            ]
            if len(under) != 1:
                return None
            placed.append((cell, under[0]))
        return placed
