"""What workbooks share: sheets, each of which may have a table."""

import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..modeling.errors import UsageError
from .base import Input, Row
from .columns import choose_columns, missing_columns
from .header import ROWS_ABOVE, by_name, is_header_again, known_roles


class Place(NamedTuple):
    sheet: str
    row: int  # from 1
    names: list[str]  # of the sheet's columns, up to its widest row


class Workbook(Input):
    """The sheet with the fullest header is read, and so is each other one with the same columns of text."""

    is_stream = False

    def sheets(self) -> dict[str, list[list[Any]]]:
        raise NotImplementedError

    def rows(self) -> Iterator[Row]:
        with self.file.parsing("a workbook"):
            sheets = {name: [list(map(_text, row)) for row in rows] for name, rows in self.sheets().items()}
        headers = {name: self._header(rows) for name, rows in sheets.items() if any(map(any, rows))}
        best = max(headers.values(), key=lambda names: known_roles(names, self.options.columns), default=[])
        if problem := missing_columns(best, self.options.columns, self.options.labelled):
            raise UsageError(f"{self.name}: {problem if best else 'the workbook is empty.'}")
        for sheet, names in headers.items():
            if self._text_columns(names) == self._text_columns(best):
                yield from self._table(sheet, sheets[sheet], names)
            else:
                self._say(logging.WARNING, f"the sheet {sheet!r} has other columns, and is passed over.")

    def column_names(self) -> list[str]:
        return list(dict.fromkeys(name for row in self if not row.counts for name in row.raw.names))

    def _header(self, rows: list[list[str]]) -> list[str]:
        filled = [row for row in rows if any(row)][:ROWS_ABOVE]
        return max(filled, key=lambda names: known_roles(names, self.options.columns))

    def _text_columns(self, names: list[str]) -> list[Any]:
        return [choose_columns(names, self.options.columns).get(role) for role in ("title", "abstract")]

    def _table(self, sheet: str, rows: list[list[str]], header: list[str]) -> Iterator[Row]:
        """The header's row, and the documents' rows."""
        first, columns = rows.index(header), self._columns(header)
        width = max(place for row in rows for place, cell in enumerate(row, start=1) if cell)
        names = (header + [""] * width)[:width]
        for number, cells in enumerate(rows[first:], start=first + 1):
            if is_header_again(cells, header):
                yield Row(Place(sheet, number, names))
            elif "".join(cells).strip():
                yield self._row(Place(sheet, number, names), by_name(cells, names), columns, f"{sheet}, row {number}")


def _text(cell: Any) -> str:
    return "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
