"""Excel's old workbooks, which Web of Science still exports."""

import io
from typing import Any

from ..modeling.errors import UsageError
from .file import File
from .sheets import Workbook


class Xls(Workbook):
    format = "xls"
    extra = "files"
    suffixes = (".xls",)

    @classmethod
    def recognises(cls, file: File, sample: str) -> bool:
        return file.start.startswith(b"\xd0\xcf\x11\xe0")

    def sheets(self) -> dict[str, list[list[Any]]]:
        import xlrd

        content = self.file.read_bytes()
        if "EncryptedPackage".encode("utf-16-le") in content:  # Excel wraps a protected .xlsx in the old container
            raise UsageError(f"{self.name} has a password. Save a copy without it.")
        book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), ragged_rows=True)

        def value(cell: Any) -> Any:
            return xlrd.xldate_as_datetime(cell.value, book.datemode) if cell.ctype == xlrd.XL_CELL_DATE else cell.value

        return {sheet.name: [list(map(value, row)) for row in sheet.get_rows()] for sheet in book.sheets()}
