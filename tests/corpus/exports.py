"""Two papers, the first with keywords and the second without, in the forms that databases write."""

import io

import openpyxl
import xlwt

TITLE, ABSTRACT = "Müller cells in the retina", "Glia cover 20 % of it & cost $5. They guide light."
PAPERS = [
    (TITLE, ABSTRACT, ["glial cells", "optics"], 2019, "Eye Notes", "10.1000/a1"),
    ("Tides", "The moon pulls the sea.", [], 2020, None, None),
]
ZOTERO = f"""TY  - JOUR
TI  - {TITLE}
AU  - Doe, J
T2  - Eye Notes
AB  - Glia cover 20 % of it & cost $5.
They guide light.
DA  - 2019/02/01/
DO  - 10.1000/a1
KW  - glial cells
optics
ZZ  - a tag of no standard
ER  - \n
TY  - BOOK
TI  - Tides
AB  - The moon pulls the sea.
PY  - 2020
ER  -
"""
OVID = f"""1.
TY  - JOUR
T1  - {TITLE}
N2  - {ABSTRACT}
Y1  - 2019//
JF  - Eye Notes
DO  - http://dx.doi.org/10.1000/a1
KW  - *glial cells; optics
ER  -
NL  - Eye N

Link to the Ovid Full Text or citation: elsewhere

2.
TY  - JOUR
T1  - Tides
N2  - The moon pulls the sea.
Y1  - 2020//
ER  -"""
WOS = f"""\ufeffFN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Doe, J
   Roe, R
TI Müller cells in
   the retina
SO Eye Notes
DE glial
   cells; optics
ID PLUS
AB {ABSTRACT}
PY 2019
DI 10.1000/a1
ER

PT J
TI Tides
AB The moon pulls the sea.
PY 2020
ER

EF"""
BIBTEX = r"""Scopus
EXPORT DATE: 1 May 2024

@string{eye = "Eye"}
@ARTICLE{Doe2019,
	title = {M{\"u}ller cells in the {retina}},
	journal = eye # { Notes},
	abstract = {Glia cover 20 % of it \& cost $5.
		They guide \emph{light}.},
	keywords = "glial cells, optics",
	year = 2019, doi = {10.1000/a1}
}
% the same key again
@book{Doe2019,
  Title = {Tides},
  Abstract = {The moon pulls the sea.},
  date = {2020-05},
}
"""
NBIB = f"""
PMID- 1
DP  - 2019 Mar
TI  - Müller cells in the \n      retina
LID - S0001 [pii]
LID - 10.1000/a1 [doi]
AB  - {ABSTRACT}
JT  - Eye Notes
OT  - glial
      cells
OT  - optics

PMID- 2
DP  - 2020
TI  - Tides
AB  - The moon pulls the sea.
"""
COCHRANE = f"""Record #1 of 2
ID: CN-1
TI: {TITLE}
SO: Eye Notes
YR: 2019
KY: *glial cells; optics
DOI: 10.1000/a1
AB: {ABSTRACT}


Record #2 of 2
TI: Tides
YR: 2020
AB: The moon pulls the sea.
"""
PUBMED = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet SYSTEM "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
<Journal><JournalIssue><PubDate><Year>2019</Year></PubDate></JournalIssue><Title>Eye Notes</Title></Journal>
<ArticleTitle>M&uuml;ller cells in the <i>retina</i></ArticleTitle>
<Abstract><AbstractText>Glia cover 20 % of it &amp; cost $5. They guide light.</AbstractText>
<CopyrightInformation>Ours.</CopyrightInformation></Abstract></Article>
<KeywordList><Keyword>glial cells</Keyword><Keyword>optics</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/a1</ArticleId></ArticleIdList></PubmedData></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Tides</BookTitle>
<PubDate><MedlineDate>2020 Jan-Feb</MedlineDate></PubDate></Book>
<Abstract><AbstractText>The moon pulls the sea.</AbstractText></Abstract></BookDocument></PubmedBookArticle>
</PubmedArticleSet>"""
CSL = f"""[
{{"id": "a", "title": "{TITLE}", "abstract": "{ABSTRACT}", "keyword": "glial cells, optics", "DOI": "10.1000/a1",
 "container-title": "Eye Notes", "issued": {{"date-parts": [[2019, 2]]}}}},
{{"id": "b", "title": "Tides", "abstract": "The moon pulls the sea.", "issued": {{"date-parts": [["2020"]]}}}}
]"""
SHEET = [
    ["About the data: exported today."],
    [],
    ["Title", "Abstract", "Author Keywords", "PubYear", "Source title", "DOI"],
    *([title, abstract, "; ".join(keywords) or None, *rest] for title, abstract, keywords, *rest in PAPERS),
]


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("savedrecs")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    return saved(book)


TEXTS = {
    "zotero.ris": ZOTERO,
    "ovid.ris": OVID,
    "narrow.ris": ZOTERO.replace("  - ", " - "),
    "pasted.ris": ZOTERO.replace("TI  - ", "TI\xa0\xa0–\xa0"),
    "savedrecs.ciw": WOS,
    "scopus.bib": BIBTEX,
    "pubmed.nbib": NBIB,
    "cochrane.txt": COCHRANE,
    "pubmed.xml": PUBMED,
    "csl.json": CSL,
}
EXPORTS = TEXTS | {"dimensions.xlsx": xlsx(Notes=[["Summary"], ["none"]], Data=SHEET), "savedrecs.xls": xls(SHEET)}
