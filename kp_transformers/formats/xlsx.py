"""Excel's workbooks."""

import copy
import io
import posixpath
import warnings
import zipfile
from collections import defaultdict
from typing import Any

from ..modeling.errors import UsageError
from .base import Edit, Edits, Output
from .file import File
from .labels import edited_text
from .sheets import Workbook
from .xlsx_cells import Cells, set_cells
from .xlsx_tables import cell_range, widen_filters, widen_table
from .xml import parse_xml

Parts = dict[str, Any]  # the XML of files in the workbook's zip, by path


class Xlsx(Workbook):
    """It is read by openpyxl, and edited in its XML: saving with openpyxl would drop charts and formulas' values."""

    format = "xlsx"
    extra = "files"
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
        from lxml import etree

        if self.file.suffix == ".xlsm" != output.suffix:
            raise UsageError(f"{self.name} has macros, so `output` must end in .xlsm.")
        by_sheet = defaultdict[str, list[Edit]](list)
        for edit in edits:
            by_sheet[edit.row.raw.sheet].append(edit)
        with self.file.archive() as old, zipfile.ZipFile(output.file, "w") as new:
            strings = _related(old, "xl/workbook.xml", "sharedStrings").values()
            shared_strings = [string for table in strings for string in table.iterfind("{*}si")]
            edited: Parts = {}
            for sheet, own in by_sheet.items():
                try:
                    edited |= self._edited_sheet(old, self._parts[sheet], own, list(output.columns), shared_strings)
                except UsageError as error:
                    raise UsageError(f"{self.name}, {sheet}: {error}") from error
            for member in old.infolist():
                if member.filename in edited:
                    xml = edited[member.filename]
                    content = etree.tostring(xml, xml_declaration=True, encoding="UTF-8", standalone=True)
                else:
                    content = old.read(member)
                new.writestr(copy.copy(member), content)

    def _edited_sheet(
        self, archive: zipfile.ZipFile, path: str, edits: list[Edit], columns: list[str], shared_strings: list[Any]
    ) -> Parts:
        """The sheet, and its table if that gets new columns."""
        header = edits[0].row.raw
        added = [name for name in columns if name not in header.names]
        sheet = parse_xml(archive.read(path))
        parts = {path: sheet}
        first_new = len(header.names) + 1
        for table_path, table in _related(archive, path, "table").items() if added else ():
            cells = cell_range(table)
            texts = self._chosen_places(header.names)
            if cells.min_row == header.row and any(cells.min_col <= place <= cells.max_col for place in texts):
                first_new = cells.max_col + 1
                _check_room(edits, first_new, added)
                widen_table(table, added)
                parts[table_path] = table
                break
        if added:
            widen_filters(sheet, first_new + len(added) - 1)
        places = {name: header.names.index(name) + 1 for name in columns if name in header.names}
        places |= {name: place for place, name in enumerate(added, start=first_new)}
        set_cells(sheet, self._cells(edits, places, added), shared_strings)
        return parts

    def _chosen_places(self, names: list[str]) -> list[int]:
        """Those of the columns of text, from 1."""
        chosen = self._columns(names)
        return [names.index(name) + 1 for role in ("title", "abstract") for name in chosen.get(role, ())]

    def _cells(self, edits: Edits, places: dict[str, int], added: list[str]) -> Cells:
        cells: Cells = {}
        for row, changes in edits:
            changes = changes if row.counts else {name: name for name in added}
            cells[row.raw.row] = {
                places[name]: edited_text(row.values.get(name, ""), change, self.separator)
                for name, change in changes.items()
            }
        return cells


def _check_room(edits: Edits, first: int, added: list[str]) -> None:
    """Beside a table, for its new columns."""
    for row, _ in edits:
        names = {name.casefold() for name in row.raw.names}
        if same := [name for name in added if name.casefold() in names]:
            raise UsageError(f"its table has a column {same[0]!r} in another case. Choose another name.")
        if any(row.raw.cells[first - 1 : first - 1 + len(added)]):
            raise UsageError(
                f"the cell to the right of its table in row {row.raw.row} is not empty, so the table cannot get the "
                f"column {added[-1]!r}. Insert an empty column there."
            )


def _related(archive: zipfile.ZipFile, path: str, kind: str) -> Parts:
    """The parts of this kind that belong to the part at `path`."""
    folder, name = posixpath.split(path)
    listing = f"{folder}/_rels/{name}.rels"
    if listing not in archive.namelist():
        return {}
    links = parse_xml(archive.read(listing)).iterfind("{*}Relationship")
    targets = [link.get("Target") for link in links if link.get("Type", "").endswith(f"/{kind}")]
    paths = [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]
    return {one: parse_xml(archive.read(one)) for one in paths if one in archive.namelist()}
