"""What workbooks share: sheets, each of which may have a table."""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..modeling.columns import normalize
from ..modeling.errors import UsageError
from .base import Input, Row
from .columns import Chosen, choose_columns, find_column, missing_columns
from .header import ROWS_ABOVE, by_name, is_header_again, is_total, known_roles


class Place(NamedTuple):
    """Where a row stands in its workbook."""

    sheet: str
    row: int  # from 1
    names: list[str]  # of the sheet's columns, up to its widest row
    cells: list[str]


class _Sheet(NamedTuple):
    name: str
    rows: list[list[str]]
    header: list[str]


class _Promise(NamedTuple):
    """How likely a sheet is to hold the documents, and not notes on them. The earlier field weighs more."""

    is_usable: bool
    has_titles_and_abstracts: bool
    characters: int


class Workbook(Input):
    """The sheet with the most text is read, and so is each other one with the same columns of text."""

    is_stream = False

    def sheets(self) -> dict[str, list[list[Any]]]:
        """The values of each sheet's rows, by the sheet's name."""
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        with self.file.parsing("a workbook"):
            grids = {name: [list(map(_text, row)) for row in rows] for name, rows in self.sheets().items()}
        sheets = [_Sheet(name, rows, self._header(rows)) for name, rows in grids.items() if any(map(any, rows))]
        if not sheets:
            raise UsageError(f"{self.name}: the workbook is empty.")
        best = max(sheets, key=self._promise)
        if problem := missing_columns(best.header, self.options.columns, self.options.labelled):
            raise UsageError(f"{self.name}: {problem}")
        for sheet in sheets:
            if self._kind(sheet) == self._kind(best):
                yield from self._table(sheet, best.header)
            else:
                self._say(logging.WARNING, f"the sheet {sheet.name!r} has other columns, and is passed over.")

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self if not row.counts for name in row.raw.names))

    def _header(self, rows: list[list[str]]) -> list[str]:
        filled = [row for row in rows if any(row)][:ROWS_ABOVE]
        return max(filled, key=lambda names: known_roles(names, self.options.columns))

    def _text_columns(self, sheet: _Sheet) -> list[str]:
        """The title's and then the abstract's, of those that it has."""
        columns = choose_columns(sheet.header, self.options.columns)
        return [columns[role][0] for role in ("title", "abstract") if role in columns]

    def _promise(self, sheet: _Sheet) -> _Promise:
        names = self._text_columns(sheet)
        rows = [by_name(cells, sheet.header) for cells in sheet.rows[sheet.rows.index(sheet.header) + 1 :]]
        characters = sum(len(row.get(name, "")) for row in rows for name in names)
        is_usable = not missing_columns(sheet.header, self.options.columns, self.options.labelled)
        has_both = len(names) == 2 and normalize(names[1]) in ("abstract", "ab", "abstractnote")
        return _Promise(is_usable, has_both and characters > 0, characters)

    def _kind(self, sheet: _Sheet) -> list[str]:
        """Beside the same abstract, the title may have any of its names."""
        names = [normalize(name) for name in self._text_columns(sheet)]
        return ["title", names[1]] if len(names) == 2 else names

    def _table(self, sheet: _Sheet, spellings: list[str]) -> Iterator[Row]:
        """The header's row, and the documents' rows. Columns are spelled the same way in all sheets."""
        first = sheet.rows.index(sheet.header)
        header = [find_column(name, spellings) or name for name in sheet.header]
        columns = self._columns(header)
        width = max(place for row in sheet.rows for place, cell in enumerate(row, start=1) if cell)
        names = (header + [""] * width)[:width]
        for number, cells in enumerate(sheet.rows[first:], start=first + 1):
            place = Place(sheet.name, number, names, cells)
            if is_header_again(cells, sheet.header):
                yield Row(place)
            elif "".join(cells).strip() and not is_total((cells + [""] * width)[:width]):
                values = by_name(cells, names)
                if number > first + 2 or not _is_units(values, columns):
                    yield self._row(place, values, columns, f"{sheet.name}, row {number}")


def _is_units(values: dict[str, str], columns: Chosen) -> bool:
    """A second line of the header may give the units of numbers, and has nothing of a document."""
    roles = ("id", "title", "abstract", "keyphrases")
    return not any(values.get(name) for role in roles for name in columns.get(role, ()))


def _text(cell: Any) -> str:
    return "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
