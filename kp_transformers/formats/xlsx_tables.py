"""Excel's tables and filters, which must take in a new column, or sorting would part it from its rows."""

from typing import Any

from .xlsx_cells import escaped


def cell_range(element: Any) -> Any:
    """That of a table or a filter."""
    from openpyxl.worksheet.cell_range import CellRange

    return CellRange(element.get("ref"))


def widen_table(table: Any, names: list[str]) -> None:
    """Give it these columns at its right."""
    last = cell_range(table).max_col + len(names)
    _widen(table, last)
    widen_filters(table, last)
    columns = table.find("{*}tableColumns")
    for name in names:
        number = max(int(column.get("id")) for column in columns) + 1
        columns.append(columns.makeelement(columns[0].tag, id=str(number), name=escaped(name)))
    columns.set("count", str(len(columns)))


def widen_filters(parent: Any, last: int) -> None:
    """Make the filter and the sorting of a table or a sheet reach the column `last`."""
    for path in ("{*}autoFilter", "{*}sortState", "{*}autoFilter/{*}sortState"):
        for element in parent.iterfind(path):
            _widen(element, last)


def _widen(element: Any, last: int) -> None:
    cells = cell_range(element)
    cells.expand(right=max(last - cells.max_col, 0))
    element.set("ref", cells.coord)
