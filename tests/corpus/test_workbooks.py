"""Workbooks as people keep them: with notes, totals, tables and styles."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.worksheet.table import Table

from kp_transformers import UsageError

from .exports import saved, xlsx
from .test_reading import documents_in, rows_in, write, zipped
from .writing import written_back

ROWS = [["Title", "Abstract"], ["Tides", "The moon pulls the sea."], ["Dunes", "The wind moves the sand."]]


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_headers_case_keeps_no_sheet_from_being_read_or_written(tmp_path):
    content = xlsx(A=[["Title", "Keywords"], ["Tides", "moon"]], B=[["TITLE", "keywords "], ["Dunes", "wind"]])
    written = written_back(write(tmp_path, "a.xlsx", content), "append", phrases=["sand"])
    assert list(openpyxl.load_workbook(io.BytesIO(written))["B"].values) == [
        ("TITLE", "keywords "),
        ("Dunes", "wind; sand"),
    ]


@pytest.mark.parametrize("papers", [ROWS, [row[1:] for row in ROWS]], ids=["with titles", "abstracts alone"])
def test_a_sheet_of_notes_does_not_win(papers, tmp_path):
    notes = [["Name", "Title", "Date", "Summary"], ["Jo", "Search", "2024", "Two hits."]]
    documents = documents_in(write(tmp_path, "a.xlsx", xlsx(Notes=notes, Papers=papers)))
    assert [document["abstract"] for document in documents] == [row[1] for row in ROWS[1:]]


@pytest.mark.parametrize("total", [["Total", 2], ["Grand total:", None], ["Summe", "=1+1"]])
def test_a_total_is_no_document(total, tmp_path):
    rows = [*ROWS, ["Total", "A film about sums."], total]
    text = "".join(f"{title},{abstract or ''}\n" for title, abstract in rows)
    for file in (write(tmp_path, "a.xlsx", xlsx(A=rows)), write(tmp_path, "a.csv", text)):
        assert rows_in(file) == ["Tides", "Dunes", "Total"]


def test_a_line_of_units_is_no_document(tmp_path):
    rows = [["Title", "Depth"], [None, "(m)"], ["Tides", 4]]
    assert rows_in(write(tmp_path, "a.xlsx", xlsx(A=rows))) == ["Tides"]


def test_a_new_column_joins_the_table(tmp_path):
    book = book_of(ROWS)
    book.active["F2"] = "a note far from the table"
    book.active.add_table(Table(displayName="Papers", ref="A1:B3"))
    sheet = openpyxl.load_workbook(io.BytesIO(written_back(write(tmp_path, "a.xlsx", saved(book)), "add", "K"))).active
    table = sheet.tables["Papers"]
    assert table.ref == table.autoFilter.ref == "A1:C3"
    assert table.column_names == ["Title", "Abstract", "K"]
    assert [cell.value for cell in sheet["C"]] == ["K", "new; terms", "new; terms"]

    book.active["C3"] = "a note beside it"
    with pytest.raises(UsageError, match="row 3 is not empty.*Insert an empty column"):
        written_back(write(tmp_path, "a.xlsx", saved(book)), "add", "K")


def test_a_new_column_joins_the_filter(tmp_path):
    book = book_of(ROWS)
    book.active.auto_filter.ref = "A1:B3"
    written = written_back(write(tmp_path, "a.xlsx", saved(book)), "add", "K")
    assert openpyxl.load_workbook(io.BytesIO(written)).active.auto_filter.ref == "A1:C3"


@pytest.mark.parametrize("is_shared", [False, True])
def test_old_keywords_keep_their_italics(is_shared, tmp_path):
    italic = TextBlock(InlineFont(i=True), "E. coli")
    content = saved(book_of([["Title", "Keywords"], ["Guts", CellRichText("flora; ", italic)]]))
    if is_shared:
        content = with_shared_string(content)
    written = written_back(write(tmp_path, "a.xlsx", content), "append")
    cell = openpyxl.load_workbook(io.BytesIO(written), rich_text=True).active["B2"]
    assert list(cell.value) == ["flora; ", italic, "; new; terms"]


def with_shared_string(content):
    """Excel keeps a cell's text in a table of its own, where openpyxl writes it into the cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    before, rest = parts["xl/worksheets/sheet1.xml"].split('<c r="B2" t="inlineStr"><is>')
    runs, after = rest.split("</is>")
    parts["xl/worksheets/sheet1.xml"] = f'{before}<c r="B2" t="s"><v>0</v>{after}'
    parts["xl/strings.xml"] = f'<sst xmlns="{openpyxl.xml.constants.SHEET_MAIN_NS}"><si>{runs}</si></sst>'
    link = f'<Relationship Id="s" Type="{openpyxl.xml.constants.REL_NS}/sharedStrings" Target="strings.xml"/>'
    kind = f'<Override PartName="/xl/strings.xml" ContentType="{openpyxl.xml.constants.SHARED_STRINGS}"/>'
    for name, entry in (("xl/_rels/workbook.xml.rels", link), ("[Content_Types].xml", kind)):
        parts[name] = parts[name].replace("</", f"{entry}</", 1)
    return zipped(parts)
