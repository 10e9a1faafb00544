"""Excel's workbooks."""

import copy
import io
import warnings
import zipfile
from collections import defaultdict
from typing import Any

import regex

from ..modeling.errors import UsageError
from .base import Edits, Output
from .file import File
from .labels import edited_text
from .sheets import Workbook
from .xml import parse_xml

_LONGEST_CELL = 32_767
Cells = dict[int, dict[int, str]]  # by row and column, each from 1


class Xlsx(Workbook):
    format = "xlsx"
    suffixes = (".xlsx", ".xlsm")
    write_back_suffixes = (".xlsx",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.is_zip and "xl/workbook.xml" in file.archive().namelist()

    def sheets(self) -> dict[str, list[list[Any]]]:
        import openpyxl
        from openpyxl.utils.escape import unescape

        self.file.archive()  # which checks its size
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(self.file.read_bytes()), read_only=True, data_only=True)
            self._parts = {sheet.title: sheet._worksheet_path for sheet in book.worksheets}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # which some programs state wrongly
            return {
                sheet.title: [[unescape(one) if isinstance(one, str) else one for one in row] for row in sheet.values]
                for sheet in book.worksheets
            }

    def write_back(self, edits: Edits, output: Output) -> None:
        """The cells are set in the sheets' XML. Saving with openpyxl would drop charts and the values of formulas."""
        if self.file.suffix == ".xlsm" != output.suffix:
            raise UsageError(f"{self.name} has macros, so `output` must end in .xlsm.")
        changed = defaultdict[str, Cells](dict)
        for row, changes in edits:
            sheet, number, names = row.raw
            added = [name for name in output.columns if name not in names]
            changes = changes if row.counts else {name: name for name in added}
            changed[self._parts[sheet]][number] = {
                [*names, *added].index(name) + 1: edited_text(row.values.get(name, ""), change, self.separator)
                for name, change in changes.items()
            }
        with self.file.archive() as old, zipfile.ZipFile(output.file, "w") as new:
            for member in old.infolist():
                content, cells = old.read(member), changed.get(member.filename)
                new.writestr(copy.copy(member), self._with_cells(content, cells) if cells else content)

    def _with_cells(self, content: bytes, cells: Cells) -> bytes:
        from lxml import etree
        from openpyxl.utils import get_column_letter, range_boundaries

        sheet, number = parse_xml(content), 0
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            for column, text in cells.get(number, {}).items():
                self._set(row, f"{get_column_letter(column)}{number}", column, text)
        for extent in sheet.iterfind("{*}dimension"):
            _, _, right, bottom = range_boundaries(extent.get("ref"))
            right = max([right or 1, *(column for row in cells.values() for column in row)])
            extent.set("ref", f"A1:{get_column_letter(right)}{max(bottom or 1, number)}")
        return bytes(etree.tostring(sheet, xml_declaration=True, encoding="UTF-8", standalone=True))

    def _set(self, row: Any, address: str, column: int, text: str) -> None:
        from lxml import etree
        from openpyxl.utils.cell import coordinate_to_tuple

        space, by_column, place = row.tag.removesuffix("row"), {}, 0
        for cell in row.iterfind("{*}c"):
            place = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else place + 1
            by_column[place] = cell
        new = etree.Element(f"{space}c", r=address, t="inlineStr")
        if (old := by_column.get(column)) is not None:
            if old.find("{*}f") is not None:
                raise UsageError(f"{self.name}: the cell {address} has a formula. Use `add` to make a new column.")
            new.set("s", old.get("s", "0"))
            row.remove(old)
        if len(text) > _LONGEST_CELL:
            raise UsageError(f"{self.name}: the cell {address} would pass Excel's {_LONGEST_CELL:,} characters.")
        content = etree.SubElement(etree.SubElement(new, f"{space}is"), f"{space}t")
        content.text = regex.sub(r"[\0-\x08\x0b-\x1f\p{Cs}\ufffe\uffff]", lambda one: f"_x{ord(one[0]):04X}_", text)
        content.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        row.insert(sum(place < column for place in by_column), new)
        row.attrib.pop("spans", None)
