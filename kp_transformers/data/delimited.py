"""The layout of a CSV or TSV file: its delimiter, its quoting and the place of its header."""

import csv
import io
import itertools
from typing import Any, NamedTuple

from .columns import Columns, choose_columns

_ROWS_ABOVE = 12  # of titles and notes that may stand above a header


class Header(NamedTuple):
    names: list[str]
    place: int  # records before it
    roles: int  # how many of its names are known
    dialect: dict[str, Any]  # for csv.reader and csv.writer

    @property
    def is_unmistakable(self) -> bool:
        """Whether a file that claims to be prose is a table after all."""
        return self.roles > 1 and self.place == 0


def find_header(sample: str, named: Columns) -> Header | None:
    """The first row that names a column of text, under the delimiter that makes most sense of it."""
    ending = next((end for end in ("\r\n", "\n", "\r") if end in sample[: sample.find("\n") + 1 or None]), "\n")
    found = []
    for delimiter in ",\t;|":
        dialect: dict[str, Any] = {"delimiter": delimiter, "lineterminator": ending}
        rows = csv.reader(io.StringIO(sample[: csv.field_size_limit()], newline=""), skipinitialspace=True, **dialect)
        for place, names in enumerate(itertools.islice(rows, _ROWS_ABOVE)):
            columns = choose_columns(names, named)
            if {"title", "abstract"} & set(columns):
                if delimiter == "\t" and {"TI", "AB"} & set(names):
                    dialect |= {"quoting": csv.QUOTE_NONE, "quotechar": None}  # Web of Science quotes nothing
                elif f"{delimiter} " in sample.splitlines()[place] and delimiter != "\t":
                    dialect["skipinitialspace"] = True
                found.append(Header(names, place, len(columns), dialect))
    return max(found, key=lambda header: (header.roles, -header.place, len(header.names)), default=None)
