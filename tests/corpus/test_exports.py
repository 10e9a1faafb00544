import io
import zipfile

import bibtexparser
import Bio.Medline
import openpyxl
import pytest
import rispy

from kp_transformers import UsageError, load_documents
from kp_transformers.formats.file import File
from kp_transformers.formats.registry import open_input

from .exports import BIBTEX, EXPORTS, NBIB, OVID, PAPERS, PUBMED, SHEET, TEXTS, WOS, ZOTERO, xlsx
from .test_reading import rows_in, write, zipped
from .writing import written_back

WRITABLE = [name for name in EXPORTS if not name.endswith((".txt", ".xml", ".xls"))]


def papers_in(documents):
    return [
        tuple(one[name] for name in ("title", "abstract", "keyphrases", "year", "journal", "doi")) for one in documents
    ]


def read(file):
    return papers_in(row.document for row in open_input(File(file)) if row.counts)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_under_any_name(name, tmp_path):
    assert read(write(tmp_path, name, EXPORTS[name])) == read(write(tmp_path, "export.txt", EXPORTS[name])) == PAPERS


@pytest.mark.parametrize(("ending", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-16")])
@pytest.mark.parametrize("name", TEXTS)
def test_line_ends_and_byte_order_marks_change_nothing(name, ending, encoding, tmp_path):
    assert read(write(tmp_path, name, TEXTS[name].lstrip("\ufeff").replace("\n", ending), encoding)) == PAPERS


def test_a_zip_of_all_kinds(tmp_path):
    members = EXPORTS | {"sitemap.xml": "<urlset/>"}
    assert papers_in(load_documents(write(tmp_path, "all.zip", zipped(members)))) == PAPERS * len(EXPORTS)


def test_a_field_can_be_named(tmp_path):
    file = write(tmp_path, "a.txt", WOS)
    assert load_documents(file, columns={"keyphrases": "id"})[0]["keyphrases"] == ["PLUS"]
    with pytest.raises(UsageError, match="no field 'XY'; the fields are PT, AU"):
        load_documents(file, columns={"abstract": "XY"})


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        (ZOTERO.removesuffix("ER  -\n"), [PAPERS[0][0], "bad"]),
        (ZOTERO.replace("ER  - \n", ""), ["bad", "Tides"]),
        (ZOTERO.replace("TY  - BOOK\n", ""), [PAPERS[0][0], "Tides"]),
        (ZOTERO.replace("TI  - Tides", "Tides"), [PAPERS[0][0], "bad"]),
        (WOS[:-12], [PAPERS[0][0], "bad"]),
        (BIBTEX.replace("{retina}", "{retina"), ["bad", "Tides"]),
    ],
    ids=range(6),
)
def test_a_broken_record_is_a_bad_row_and_takes_no_other(content, titles, tmp_path):
    assert rows_in(write(tmp_path, "a.txt", content)) == titles


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "%0 Journal Article\n%T Tides\n", "form that is not known"),
        ("a.txt", "Scopus\nEXPORT DATE: 1 May 2024\n\nDoe J.\nTides\n", "form that is not known"),
        ("a.txt", "<1>\nAuthors\n  Doe J\nTitle\n  Tides\n\n" * 2, "form that is not known"),
        ("a.txt", "1. Eye Notes. 2019.\n\nTides.\n\nPMID: 1\n\n" * 2, "form that is not known"),
        ("a.xml", "<?xml version='1.0'?><xml><records/></xml>", r"XML \(<xml>\), but neither"),
        ("a.xml", PUBMED[:-30], "not XML, or is damaged"),
        ("a.rtf", "", "Save it as .docx"),
        ("a.txt", zipped({"mimetype": "application/epub+zip"}), "Save it as .docx"),
        ("a.xlsx", xlsx(Data=[["x", "y"], [1, 2]]), "the columns are 'x', 'y'"),
        ("a.xls", "text", "not a workbook"),
    ],
    ids=range(10),
)
def test_a_structure_that_is_not_known_is_not_taken_for_prose(name, content, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        load_documents(write(tmp_path, name, content))


def test_prose_that_quotes_a_record_stays_prose(tmp_path):
    text = "We study tides. " * 20 + "Please cite:\n\n@article{doe,\n  title = {Tides}\n}\n"
    assert load_documents(write(tmp_path, "a.txt", text))[0]["abstract"] == text


def test_xml_resolves_no_entity(tmp_path):
    secret = write(tmp_path, "secret.txt", "hidden")
    declared = f'[<!ENTITY outer SYSTEM "{secret.as_uri()}"><!ENTITY inner "hidden">]'
    content = PUBMED.replace('SYSTEM "pubmed.dtd"', declared).replace("M&uuml;ller", "&outer; &inner;")
    assert read(write(tmp_path, "a.xml", content))[0][0] == "&outer; &inner; cells in the retina"


def test_sheets_with_the_same_columns_are_all_read(caplog, tmp_path):
    assert read(write(tmp_path, "a.xlsx", xlsx(A=SHEET, B=[["Title"], ["x"]], C=SHEET[2:]))) == PAPERS * 2
    assert "the sheet 'B' has other columns" in caplog.text


@pytest.mark.parametrize("mode", ["append", "fill"])
@pytest.mark.parametrize("name", WRITABLE)
def test_a_round_trip_changes_only_keywords(name, mode, tmp_path):
    new = ["R&D", "naïve C#"]
    written = written_back(write(tmp_path, name, EXPORTS[name]), mode, phrases=new)
    expected = [(*one[:2], one[2] + new * (mode == "append" or not one[2]), *one[3:]) for one in PAPERS]
    assert read(write(tmp_path, name, written)) == expected


@pytest.mark.parametrize(
    ("content", "changes"),
    [
        (OVID, {"ER  -": "KW  - new\nKW  - terms\nER  -"}),
        (WOS, {"optics": "optics; new; terms", "2020\n": "2020\nDE new; terms\n"}),
        (BIBTEX, {"optics": "optics, new, terms", "05},": "05},\n  keywords = {new, terms},"}),
        (NBIB, {end: f"{end}OT  - new\nOT  - terms\n" for end in ("optics\n", "sea.\n")}),
    ],
    ids=range(4),
)
@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_every_other_byte_stays(content, changes, ending, encoding, tmp_path):
    expected = content = content.lstrip("\ufeff")
    for old, new in changes.items():
        expected = expected.replace(old, new)
    file = write(tmp_path, "a.txt", content.replace("\n", ending), encoding)
    assert written_back(file, "append") == expected.replace("\n", ending).encode(encoding)


def test_each_formats_own_library_finds_the_keywords(tmp_path):
    def second(content, parse):
        return list(parse(written_back(write(tmp_path, "a.txt", content), "fill").decode("utf-8-sig")))[1]

    assert second(ZOTERO, rispy.loads)["keywords"] == ["new", "terms"]
    assert second(WOS, rispy.WokParser().parse)["author_keywords"] == "new; terms"
    assert second(NBIB, lambda text: Bio.Medline.parse(io.StringIO(text)))["OT"] == ["new", "terms"]
    bibtex = BIBTEX.replace("book{Doe", "book{Roe")
    assert second(bibtex, lambda text: bibtexparser.parse_string(text).entries)["keywords"] == "new, terms"


def test_a_workbook_keeps_its_formulas_their_values_and_its_other_parts(tmp_path):
    with zipfile.ZipFile(io.BytesIO(xlsx(Data=[["Title", "N"], ["Tides", "=1+1"], ["Waves", None, "stray"]]))) as book:
        parts = {
            name: book.read(name).replace(b"<v></v>", b"<v>2</v>").replace(b"<v/>", b"<v>2</v>")
            for name in book.namelist()
        }
    file = write(tmp_path, "a.xlsx", zipped(parts | {"xl/media/image1.png": b"picture"}))
    written = io.BytesIO(written_back(file, "add", "K", ["=x"]))
    for data_only, number in ((True, 2), (False, "=1+1")):
        assert list(openpyxl.load_workbook(written, data_only=data_only, read_only=True)["Data"].values) == [
            ("Title", "N", None, "K"),
            ("Tides", number, None, "'=x"),
            ("Waves", None, "stray", "'=x"),
        ]
    assert zipfile.ZipFile(written).read("xl/media/image1.png") == b"picture"
    with pytest.raises(UsageError, match="B2 has a formula"):
        written_back(file, "append", "N")


@pytest.mark.parametrize("name", ["ovid.ris", "savedrecs.ciw", "scopus.bib", "pubmed.nbib"])
def test_a_batch_of_exports_is_joined_in_one_file(generate, name, tmp_path):
    files = [write(tmp_path, f"{number}-{name}", EXPORTS[name].rstrip()) for number in range(2)]
    assert generate(*files, "--append", "--kind", "present", "-o", tmp_path / name)[0] == 0
    papers = read(tmp_path / name)
    assert [(one[0], one[2][:-2]) for one in papers] == [(one[0], one[2]) for one in PAPERS] * 2
    assert (tmp_path / name).read_text().count("\nEF") == (tmp_path / name).read_text().count("VR 1.0") <= 1


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("zotero.ris", ["--add", "K"], "use --append"),
        ("zotero.ris", ["--append", "TI"], "Leave the name out"),
        ("zotero.ris", ["--append", "-o", "out.bib"], "must name a ris file"),
        ("zotero.ris", ["-o", "out.ris"], "add --append"),
        ("savedrecs.xls", ["--fill"], "cannot be written back"),
    ],
)
def test_what_cannot_be_written_back_gets_a_message(generate, name, arguments, message, tmp_path):
    assert message in generate(write(tmp_path, name, EXPORTS[name]), *arguments)[2]
