"""The layout of a CSV or TSV file: its delimiter, its quoting and the place of its header."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import regex

from ..modeling.errors import UsageError
from .columns import Columns
from .header import ROWS_ABOVE, known_roles


class Dialect(NamedTuple):
    delimiter: str
    quotes: bool = True
    spaced: bool = False  # a space follows the delimiter

    @classmethod
    def of(cls, names: Sequence[str], delimiter: str, header_line: str = "") -> "Dialect":
        is_web_of_science = delimiter == "\t" and bool({"TI", "AB"} & set(names)) and '"' not in header_line
        return cls(delimiter, not is_web_of_science, delimiter != "\t" and f"{delimiter} " in header_line)

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        quoting: Any = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=self.spaced, strict=strict)

    def split(self, record: str) -> list[str]:
        """The cells of a valid record as they are written."""
        if not self.quotes or '"' not in record:
            return record.split(self.delimiter)
        cell = rf'({" *" * self.spaced}"(?:[^"]++|"")*+"|[^{self.delimiter}]*+)[{self.delimiter}]'
        return list(regex.findall(cell, record + self.delimiter))

    def quote(self, cell: str) -> str:
        breaks_row = any(mark in cell for mark in (self.delimiter, "\r", "\n"))
        if breaks_row and not self.quotes:
            raise UsageError(f"A Web of Science table cannot hold the cell {cell!r:.60}. Write a .csv file instead.")
        return '"' + cell.replace('"', '""') + '"' if breaks_row or (self.quotes and '"' in cell) else cell


class Header(NamedTuple):
    names: list[str]
    line: int  # lines before it
    dialect: Dialect
    roles: int
    is_unmistakable: bool  # so that a file which claims to be prose is a table after all


def find_header(sample: str, named: Columns) -> Header | None:
    """The first row that names a column of text, under the delimiter that makes most sense of it."""
    lines = list(itertools.islice(io.StringIO(sample[: csv.field_size_limit()], newline=""), 10 * ROWS_ABOVE))
    found = []
    for delimiter, place in itertools.product(",\t;|", range(min(ROWS_ABOVE, len(lines)))):
        names = next(Dialect(delimiter, spaced=True).reader(lines[place:]))
        if known_roles(names, named):
            dialect = Dialect.of(names, delimiter, lines[place])
            rows = filter(None, dialect.reader(lines[place:]))
            names = next(rows)
            below = next(rows, [])
            roles = known_roles(names, named)
            is_grid = len(below) >= len(names) > 2  # two columns may be labels and their values
            sure = (roles > 1 and (place == 0 or len(below) > 1)) or (delimiter == "\t" and is_grid)
            found.append(Header(names, place, dialect, roles, sure))
    return max(found, key=lambda header: (header.roles, -header.line, len(header.names)), default=None)
