import io
import sys
import textwrap

import docx
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from kp_transformers import UsageError, load_documents

from .exports import saved
from .test_reading import write

TITLE = "How tides move sand along the shores of shallow bays"
AFFILIATION = "Department of Geography, Lakeside University, Lakeside"
ABSTRACT = (
    "Tides carry sand into shallow bays, and storms carry it out again. We measured both flows for ten years, "
    "and found that the balance between them decides whether a salt marsh grows or drowns."
)
BODY = (
    "Each spring we cored the marsh at forty places and weighed the sediment. The outer marsh gained three "
    "millimetres a year, while the inner marsh, which the channels no longer reach, gained almost nothing."
)
REFERENCE = "Roe, R. (1990). Dunes and their grasses. Coastal Notes, 4, 1-9."
PARAGRAPHS = ["Jo Doe and Ray Roe", AFFILIATION, "Abstract", ABSTRACT, "Keywords: tides, salt marsh", BODY]
PARAGRAPHS += ["Acknowledgements", "We thank the harbour master.", "References", REFERENCE]
JATS = f"""<article xml:lang="en"><front><article-meta><title-group><article-title>{TITLE}</article-title></title-group>
<aff>{AFFILIATION}</aff><abstract><p>{ABSTRACT}</p></abstract>
<kwd-group><kwd>tides</kwd><kwd>salt marsh</kwd></kwd-group>
</article-meta></front><body><sec><p>{BODY}<xref>Roe 1990</xref></p><table-wrap>7</table-wrap></sec></body>
<back><ref-list><ref>{REFERENCE}</ref></ref-list></back></article>"""
HTML = f"""<!DOCTYPE html><html><head><title>{TITLE} | Coastal Notes</title><script>var tracker;</script></head><body>
<nav><a href="/">Home</a> <a href="/in">Sign in</a></nav><article><h1>{TITLE}</h1>
{"".join(f"<p>{one}</p>" if " " in one else f"<h2>{one}</h2>" for one in PARAGRAPHS)}
</article><footer>Cookie settings</footer></body></html>"""


def pdf(*pages, picture=False, **options):
    """Each page is a list of a font's size and a paragraph."""
    canvas = Canvas(buffer := io.BytesIO(), **options)
    for number, paragraphs in enumerate(pages, start=1):
        canvas.setFontSize(8)
        canvas.drawString(60, 815, f"Coastal Notes 12, page {number}")
        canvas.drawString(300, 25, str(number))
        if picture:
            canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 50, 50, 500, 700)
        top = 760
        for size, text in paragraphs:
            canvas.setFontSize(size)
            for line in textwrap.wrap(text, 700 // size) if "\n" not in text else text.split("\n"):
                canvas.drawString(60, top := top - 1.2 * size, line)
            top -= 20
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def word_document():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Coastal Notes 12"
    document.add_heading(TITLE, 0)
    for paragraph in PARAGRAPHS:
        document.add_paragraph(paragraph)
    return saved(document)


SET = [(10, paragraph) for paragraph in PARAGRAPHS]
FOOTNOTE = (8, "Corresponding author: jo@example.org")
ARTICLES = {
    "a.pdf": pdf([(24, "Coastal Notes"), (18, TITLE), *SET[:5], FOOTNOTE], SET[5:]),
    "a.docx": word_document(),
    "a.nxml": JATS,
    "a.html": HTML,
}


@pytest.mark.parametrize("name", ARTICLES)
def test_an_article_gives_its_title_its_keywords_and_its_prose_alone(name, tmp_path):
    for file in (write(tmp_path, name, ARTICLES[name]), write(tmp_path, "download", ARTICLES[name])):
        [paper] = load_documents(file)
        assert (paper["title"], paper["keyphrases"]) == (TITLE, ["tides", "salt marsh"])
        assert paper["abstract"] == f"{ABSTRACT}\n\n{BODY}"


def test_a_broken_word_is_mended(tmp_path):
    content = pdf([(18, TITLE), (10, "The sedi-\nment of a low-lying marsh is low-\nlying too.")], [])
    assert load_documents(write(tmp_path, "a.pdf", content))[0]["abstract"] == (
        "The sediment of a low-lying marsh is low-lying too."
    )


def test_a_document_that_is_no_paper_loses_nothing(tmp_path):
    document = docx.Document()
    for paragraph in ("Minutes", AFFILIATION, BODY):
        document.add_paragraph(paragraph)
    document.add_table(1, 1).cell(0, 0).text = "Dredging"
    [row] = load_documents(write(tmp_path, "a.docx", saved(document)))
    assert (row["title"], row["abstract"]) == ("Minutes", f"{AFFILIATION}\n\n{BODY}\n\nDredging")


def test_a_pages_own_tags_and_encoding_are_read(tmp_path):
    tags = {"citation_title": "Marées", "citation_date": "2021/03/01", "citation_doi": "10.1000/b"}
    head = '<meta charset="windows-1252">' + "".join(f'<meta name="{n}" content="{v}">' for n, v in tags.items())
    [row] = load_documents(write(tmp_path, "a.html", HTML.replace("<head>", f"<head>{head}"), "cp1252"))
    assert (row["title"], row["year"], row["doi"]) == ("Marées", 2021, "10.1000/b")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([], [], picture=True), "may be a scan"),
        ("a.pdf", pdf(SET, encrypt="secret"), "has a password"),
        ("a.pdf", ARTICLES["a.pdf"][:600], "not a PDF, or is damaged"),
        ("a.pdf", pdf(*[[]] * 4), "more than 3 pages"),
        ("a.docx", ARTICLES["a.docx"][:600], "damaged or cut short"),
        ("a.html", "<html><body><script>load()</script></body></html>", "has no article"),
    ],
    ids=range(6),
)
def test_an_article_that_cannot_be_read_gets_its_cause(name, content, message, monkeypatch, tmp_path):
    monkeypatch.setattr("kp_transformers.formats.pdf.reader.MOST_PAGES", 3)
    with pytest.raises(UsageError, match=message):
        load_documents(write(tmp_path, name, content))


def test_html_names_its_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    with pytest.raises(UsageError, match=r"pip install .\.\[html\]"):
        load_documents(write(tmp_path, "b.html", HTML))
