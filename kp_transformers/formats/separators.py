"""Telling whether a table divides its keywords by commas, where the user has not said."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from .columns import Columns, choose_columns
from .labels import split_labels

USUAL_SEPARATOR = ";"
LIST_OF_THREE = 3  # two parts may be one heading, as "Child, Preschool" is
_SAMPLED_ROWS = 1000


def find_separator(rows: Iterable[Mapping[str, Any]], named: Columns, column: str | None = None) -> str:
    """A comma if most cells of keywords are lists with commas, and no list has a semicolon.

    Args:
        rows: each row's cells by column.
        named: the columns that the user has named.
        column: the one to judge by, if it is not the one with the keyphrases.
    """
    lengths = []
    for row in itertools.islice(rows, _SAMPLED_ROWS):
        chosen = choose_columns(list(row), named)
        keywords = _texts(row, [column] if column else chosen.get("keyphrases", ()))
        other_lists = _texts(row, [*chosen.get("given", ()), *chosen.get("subjects", ())])
        if any(len(split_labels(cell, USUAL_SEPARATOR)) > 1 for cell in keywords + other_lists):
            return USUAL_SEPARATOR
        lengths += [len(split_labels(cell, ",")) for cell in keywords]
    lists = sum(length >= LIST_OF_THREE for length in lengths)
    return "," if 2 * lists > sum(map(bool, lengths)) else USUAL_SEPARATOR


def _texts(row: Mapping[str, Any], names: Iterable[str]) -> list[str]:
    return [cell for name in names if isinstance(cell := row.get(name), str)]
