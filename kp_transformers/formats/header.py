"""Finding a table's header among the titles and notes that may stand above it."""

from collections.abc import Sequence

import regex

from .columns import Columns, choose_columns

ROWS_ABOVE = 20
_TOTAL = regex.compile(
    r"(?:(?:grand |sub-?)?totals?(?: général| general| geral)?|sum|summe|gesamt(?:ergebnis|summe)?|ergebnis|totaal"
    r"|totale|итого?|всего|[合总總][计計]|합계)(?: (?:records|papers|rows|count))?[\s\d:：().,]*",
    regex.IGNORECASE,
)


def known_roles(names: Sequence[str], named: Columns) -> int:
    """How much a row looks like a header: the roles that it names, or 0 if it names no column of text."""
    columns = choose_columns(names, named)
    return len(columns) if {"title", "abstract"} & set(columns) else 0


def is_header_again(cells: Sequence[str], names: Sequence[str]) -> bool:
    """As in exports that were joined."""
    return [cell.lstrip("\ufeff") for cell in cells] == list(names)


def is_total(cells: Sequence[str]) -> bool:
    """Whether a row sums up the others: it has a word such as "Total", and then only numbers or formulas."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(cells) < 2 or not filled or not _TOTAL.fullmatch(filled[0]):
        return False
    return all(cell.startswith("=") or not any(map(str.isalpha, cell)) for cell in filled[1:])


def by_name(cells: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Of columns that share a name, the first."""
    return dict(reversed(list(zip(names, cells, strict=False))))
