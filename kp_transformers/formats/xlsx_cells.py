"""Setting cells in the XML of an Excel sheet."""

import copy
import os
from typing import Any

import regex

from ..modeling.errors import UsageError

_LONGEST_CELL = 32_767
_NOT_IN_XML = regex.compile(r"[\0-\x08\x0b-\x1f\p{Cs}\ufffe\uffff]|_(?=x\p{AHex}{4}_)")
Cells = dict[int, dict[int, str]]  # by row and column, each from 1


def set_cells(sheet: Any, cells: Cells, shared_strings: list[Any]) -> None:
    """Text that a cell has keeps its italics and other styles, as far as the new text repeats it."""
    from openpyxl.utils import get_column_letter, range_boundaries

    number = 0
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        for column, text in cells.get(number, {}).items():
            _set(row, f"{get_column_letter(column)}{number}", column, text, shared_strings)
    for extent in sheet.iterfind("{*}dimension"):
        _, _, right, bottom = range_boundaries(extent.get("ref"))
        right = max([right or 1, *(column for row in cells.values() for column in row)])
        extent.set("ref", f"A1:{get_column_letter(right)}{max(bottom or 1, number)}")


def escaped(text: str) -> str:
    """As Excel writes what XML cannot hold."""
    return str(_NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text))


def _set(row: Any, address: str, column: int, text: str, shared_strings: list[Any]) -> None:
    from lxml import etree

    if len(text) > _LONGEST_CELL:
        raise UsageError(f"the cell {address} would pass Excel's {_LONGEST_CELL:,} characters.")
    by_column = _by_column(row)
    new = etree.Element(_tag(row, "c"), r=address, t="inlineStr")
    runs = []
    if (old := by_column.get(column)) is not None:
        if old.find("{*}f") is not None:
            raise UsageError(f"the cell {address} has a formula. Use `add` to make a new column.")
        runs = _runs(old, shared_strings)
        new.set("s", old.get("s", "0"))
        row.remove(old)
    _fill(etree.SubElement(new, _tag(row, "is")), runs, text)
    row.insert(sum(place < column for place in by_column), new)
    row.attrib.pop("spans", None)


def _by_column(row: Any) -> dict[int, Any]:
    from openpyxl.utils.cell import coordinate_to_tuple

    cells = {}
    column = 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        cells[column] = cell
    return cells


def _runs(cell: Any, shared_strings: list[Any]) -> list[Any]:
    """The stretches of a cell that has several styles."""
    index = cell.findtext("{*}v")
    string = shared_strings[int(index)] if cell.get("t") == "s" and index else cell.find("{*}is")
    return [] if string is None else [copy.deepcopy(run) for run in string.iterfind("{*}r")]


def _fill(string: Any, runs: list[Any], text: str) -> None:
    from lxml import etree
    from openpyxl.utils.escape import unescape

    for run in runs:
        old = unescape(run.findtext("{*}t", ""))
        if kept := os.path.commonprefix([old, text]):
            _set_text(run.find("{*}t"), kept)
            string.append(run)
            text = text[len(kept) :]
        if kept != old:
            break
    parent = etree.SubElement(string, _tag(string, "r")) if len(string) else string
    _set_text(etree.SubElement(parent, _tag(string, "t")), text)


def _set_text(element: Any, text: str) -> None:
    element.text = escaped(text)
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def _tag(relative: Any, name: str) -> str:
    """In the same namespace."""
    return relative.tag[: relative.tag.rfind("}") + 1] + name
