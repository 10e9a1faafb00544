"""Finding a table's header among the titles and notes that may stand above it."""

from collections.abc import Sequence

from .columns import Columns, choose_columns

ROWS_ABOVE = 20


def known_roles(names: Sequence[str], named: Columns) -> int:
    """How much a row looks like a header: the roles that it names, or 0 if it names no column of text."""
    columns = choose_columns(names, named)
    return len(columns) if {"title", "abstract"} & set(columns) else 0


def is_header_again(cells: Sequence[str], names: Sequence[str]) -> bool:
    """As in exports that were joined."""
    return [cell.lstrip("\ufeff") for cell in cells] == list(names)


def by_name(cells: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Of columns that share a name, the first."""
    return dict(reversed(list(zip(names, cells, strict=False))))
