"""A table's rows as parts of reports, and a manifest's as the keys of files."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from echoray.errors import UsageError
from echoray.reports.reader_settings import ReaderSettings
from echoray.reports.readers.assembly import Part
from echoray.storage import Location
from echoray.tables.dates import date_reader, readings, without_time
from echoray.tables.keys import is_placeholder
from echoray.tables.reading import read_table
from echoray.tables.rows import Columns, Row, as_text, column_key

# What exports write for "no value". Taken as a key, it would join unrelated reports.
_NO_VALUE = frozenset({"null", "(null)", "\\n", "na", "n/a", "#n/a", "nan", "nat", "none", "-"})
_PATIENT_COLUMNS = ("patient_id", "mrn")
_DATE_COLUMNS = ("study_date", "exam_date")
# What a spreadsheet shows of a date from 1982 to 2064 that has lost its format.
_SPREADSHEET_DAY = re.compile(r"([345]\d{4})(?:[.,]\d+)?")


def report_columns(settings: ReaderSettings) -> Columns:
    others = (settings.line_column, settings.version_column, settings.patient_column, settings.date_column)
    named = [name for name in (settings.id_column, settings.study_column, *others) if name]
    text = (settings.text_column,) if settings.text_column else ("text", "findings")
    return Columns(
        required=[*((name,) for name in named), text],
        optional=[] if settings.study_column else ["study_id"],
        hints=[name for name in (*_PATIENT_COLUMNS, *_DATE_COLUMNS) if name not in map(column_key, named)],
        remedy="name the file's columns with --id-column, --text-column, --study-column and the like",
        identifier=settings.id_column,
    )


def read_manifest(location: Location, settings: ReaderSettings) -> dict[str, Part]:
    """The study, patient and date of each id."""
    listed: dict[str, Part] = {}
    for number, cells in enumerate(
        read_table(location, settings, required=["id", "study_id"]).to_pylist(), 1
    ):
        row = Row(cells, f"{location} entry {number}")
        part = Part(
            _key(row, "id"),
            row.place,
            study_id=_key(row, "study_id"),
            patient=_patient(row, settings),
            date=_date(row, settings),
            dates_of=str(location),
        )
        if listed.setdefault(part.id, part).study_id != part.study_id:
            raise UsageError(f"{location} gives the id {part.id!r} two studies")
    return listed


class Dates:
    """Each table's date column, which can be read only once all of it has been seen."""

    def __init__(self, settings: ReaderSettings) -> None:
        self._settings = settings
        self._tables: dict[str, dict[str, str]] = defaultdict(dict)
        self._readers: dict[str, Callable[[str], str | None]] = {}

    def noted(self, parts: Iterator[Part]) -> Iterator[Part]:
        for part in parts:
            if part.date and part.dates_of:
                self._tables[part.dates_of].setdefault(part.date, part.place)
            yield part
        for table, places in self._tables.items():
            self._readers[table] = read = date_reader(places, self._settings.date_order)
            if unread := [day for day in places if not read(day)]:
                self._complain(unread, places)

    def iso(self, part: Part) -> str | None:
        return self._readers[part.dates_of](part.date) if part.date and part.dates_of else part.date or None

    def _complain(self, unread: list[str], places: dict[str, str]) -> None:
        """Only a column that the user named stops the job."""
        named = self._settings.date_column
        column = f"column {named!r}" if named else f"column {' or '.join(map(repr, _DATE_COLUMNS))}"
        unclear = [day for day in unread if readings(day)]
        if unclear and not self._settings.date_order:
            message = (
                f"{places[unclear[0]]}: {column} is ambiguous, since nothing shows whether its dates give the "
                "day or the month first; use --set reports.date_order=day_first or month_first"
            )
        elif unclear:
            message = (
                f"{places[unclear[0]]}: {column} is not {self._settings.date_order} (reports.date_order)"
            )
        else:
            message = f"{places[unread[0]]}: {column} holds something other than a date, such as 2024-03-31"
        if named and (unclear or len(unread) == len(places)):
            raise UsageError(message)
        logging.getLogger(__name__).warning("%s. Such dates are left empty.", message)


def table_part(row: Row, folder: Location, table: Location, settings: ReaderSettings) -> Part | None:
    """None for a row that is not a report, such as a total."""
    names = [column_key(settings.text_column)] if settings.text_column else ["text", "findings"]
    present = [name for name in names if name in row.cells] or names
    filled = [name for name in present if (as_text(row.cells.get(name)) or "").strip()]
    name = (filled or present)[0]
    cell, problem = row.cells.get(name), None
    if isinstance(cell, list) and all(isinstance(line, str) for line in cell):
        cell = "\n".join(cell)
    elif isinstance(cell, list | dict):
        problem = "not_text", f"column {name!r} holds a list or an object, not text"

    identifier = _key(row, settings.id_column)
    if not row.problem and not filled and identifier.casefold() in ("", "total", "totals"):
        return None
    fault = row.problem or (None if identifier else f"it has no {settings.id_column}")
    if not identifier and (settings.line_column or settings.version_column):
        raise UsageError(f"{row.place}: {fault}, so the report that it belongs to is unknown")
    # Without the folder, so that the row keeps its id when the input moves.
    place = row.place.removeprefix(f"{folder}/")
    if fault:
        problem = "malformed_row" if row.problem else "missing_id", f"{place}: {fault}"
    return Part(
        identifier or place,
        row.place,
        as_text(cell) or "",
        findings_only=name == "findings",
        study_id=_value(row, [settings.study_column or "study_id"]),
        line=_key(row, settings.line_column),
        version=_key(row, settings.version_column),
        problem=problem,
        patient=_patient(row, settings),
        date=_date(row, settings),
        dates_of=str(table),
    )


def _key(row: Row, column: str | None) -> str:
    text = (as_text(row.cells.get(column_key(column))) or "").strip() if column else ""
    if text.startswith('="') and text.endswith('"'):  # how a CSV keeps a spreadsheet from dropping zeros
        text = text[2:-1]
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def _value(row: Row, names: Sequence[str]) -> str:
    """From the first of these columns that the table has. Two columns may number patients differently."""
    text = _key(row, next((name for name in names if column_key(name) in row.cells), None))
    return "" if text.casefold() in _NO_VALUE else text


def _patient(row: Row, settings: ReaderSettings) -> str:
    text = _value(row, [settings.patient_column] if settings.patient_column else _PATIENT_COLUMNS)
    return "" if is_placeholder(text) else text


def _date(row: Row, settings: ReaderSettings) -> str:
    text = _value(row, [settings.date_column] if settings.date_column else _DATE_COLUMNS)
    if day_number := _SPREADSHEET_DAY.fullmatch(text):
        from openpyxl.utils.datetime import from_excel  # slow to load, and seldom needed

        return from_excel(int(day_number[1])).date().isoformat()
    return without_time(text)
