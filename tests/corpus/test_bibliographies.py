"""What databases and people put into their records, beyond the clean forms."""

import json

import pandas as pd
import pytest

from kp_transformers import UsageError, load_documents

from .exports import NBIB, PUBMED
from .test_articles import JATS
from .test_reading import documents_in, first_document, write
from .writing import written_back

FIELDS = "TI  - Tides\nAB  - The moon\n\npulls.\nPY  - 2020\n"
WORK = {
    "display_name": "Tides",
    "publication_year": 2020,
    "primary_location": {"source": {"display_name": "Bay Notes"}},
    "abstract_inverted_index": {"sea.": [10], "the": [0, "3"], "moon": [1], "pulls": [2]},
    "keywords": [{"display_name": "Geology", "score": 0.4}],
}


@pytest.mark.parametrize(
    "record",
    [
        "Record #1 of 2\nProvider: Bay Press\n\nTY  -  JOUR\n" + FIELDS.replace("- ", "-  ") + "ER  -  \n\n",
        f"{FIELDS}TY  - JOUR\nER  -\n",
        "PY  - 2020\nTY  - JOUR\nTI  - Tides\nAB  - The moon pulls.\nER  -\n\n",
        f"{FIELDS}ER  -\n\n",
        f"TY  - JOUR\n{FIELDS}ER  -\nDO  - 10.1000/stray\n\n",
    ],
    ids=["numbered", "type last", "type second", "no type", "field after the end"],
)
@pytest.mark.parametrize("name", ["a.ris", "a.txt"])
def test_the_forms_of_ris(record, name, tmp_path):
    written = written_back(write(tmp_path, name, record * 2), "fill", phrases=["sea"])
    assert written.decode() == 2 * record.replace("ER  -", "KW  - sea\nER  -")
    expected = {"title": "Tides", "abstract": "The moon pulls.", "year": 2020, "keyphrases": ["sea"], "doi": None}
    documents = documents_in(write(tmp_path, name, written))
    assert [{role: one[role] for role in expected} for one in documents] == [expected] * 2


def test_records_without_any_text_are_refused(tmp_path):
    with pytest.raises(UsageError, match="No record in .* has a title or an abstract"):
        load_documents(write(tmp_path, "a.ris", "TY  - JOUR\nZZ  - Tides\nER  -\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ris", "TY  - JOUR\nTI  - Tides\nAB  - NA\nDO  - NA\nKW  - NA\nER  -\n"),
        ("a.csv", "title,abstract,keywords\nTides,NA,NA\n"),
        ("a.bib", "@misc{,\n title = {Tides}, abstract = {NA}, keywords = {NA}}"),
    ],
)
def test_na_is_an_empty_field(name, content, tmp_path):
    written = written_back(write(tmp_path, name, content), "fill", phrases=["sea"])
    document = first_document(tmp_path, name, written)
    assert [document[role] for role in ("id", "abstract", "keyphrases")] == [None, "", ["sea"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps(WORK)),
        ("page.json", json.dumps({"meta": {"count": 1}, "results": [WORK]})),
        (
            "a.csv",
            "display_name,publication_year,abstract,primary_location.source.display_name\n"
            "Tides,2020,the moon pulls the sea.,Bay Notes\n",
        ),
    ],
    ids=["lines", "page", "table"],
)
def test_openalex(name, content, tmp_path):
    written = written_back(write(tmp_path, name, content), "append", phrases=["sea"])
    document = first_document(tmp_path, name, written)
    found = [document[role] for role in ("title", "abstract", "year", "journal", "keyphrases")]
    assert found == ["Tides", "the moon pulls the sea.", 2020, "Bay Notes", ["sea"]]
    if name == "page.json":
        assert json.loads(written) == {"meta": {"count": 1}, "results": [WORK | {"keyphrases": ["sea"]}]}


def test_openalex_in_a_data_frame():
    works = pd.DataFrame([{"abstract_inverted_index": index} for index in ({"sea": [1], "the": [0]}, {"moon": [0]})])
    assert list(load_documents(works)["abstract"]) == ["the sea", "moon"]


def test_a_persons_display_name_is_no_title(tmp_path):
    assert first_document(tmp_path, "a.csv", "display_name,text\nJo,Hello\n")["title"] == ""


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"See \href{https://example.org/a%20b#c}{our code}.", "See our code."),
        (r"\texttt{numpy} \mbox{and} \textsf{R} \textup{or} \verb|C|", "numpy and R or C"),
        (r"p {\textless} 0.05 {\textbar} n {\textgreater} 9", "p < 0.05 | n > 9"),
        (r"\textalpha{}-helix in \LaTeX", "α-helix in LaTeX"),
        (r"\emph{in} US$", "in US$"),
        (r"the root \sqrt", r"the root \sqrt"),
    ],
)
def test_latex_keeps_its_words(latex, text, tmp_path):
    assert first_document(tmp_path, "a.bib", f"@misc{{a,\n title = {{{latex}}}}}")["title"] == text


@pytest.mark.parametrize(
    ("field", "keywords"),
    [
        ("2,3-butanediol, N,N-dimethylaniline,10,000 steps", ["2,3-butanediol", "N,N-dimethylaniline", "10,000 steps"]),
        ("{Diabetes Mellitus, Type 2}, insulin", ["Diabetes Mellitus, Type 2", "insulin"]),
        ("Child, Preschool; play", ["Child, Preschool", "play"]),
        ("{tides; sand}", ["tides", "sand"]),
        ("COVID-19,2020,t(9;22)", ["COVID-19", "2020", "t(9;22)"]),
    ],
)
def test_bibtexs_keywords(field, keywords, tmp_path):
    file = write(tmp_path, "a.bib", f"@misc{{a,\n title = {{Tides}}, keywords = {{{field}}}}}")
    assert documents_in(file)[0]["keyphrases"] == keywords
    assert first_document(tmp_path, "b.bib", written_back(file, "append"))["keyphrases"] == [*keywords, "new", "terms"]


ENTRY = "@misc{a,\n title = {Tides}\n}"
TAGGED = "@misc{a,\n title = {Tides},\n keywords = {sea}\n}"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"@comment{{{ENTRY}}}\n{ENTRY}", f"@comment{{{ENTRY}}}\n{TAGGED}"),
        (f"@Comment{{\n{ENTRY}\n}}\n{ENTRY}", f"@Comment{{\n{ENTRY}\n}}\n{TAGGED}"),
        (f"% @misc{{b, title = {{Old}}}}\n{ENTRY}", f"% @misc{{b, title = {{Old}}}}\n{TAGGED}"),
        ("@misc{a,\n title = {5% up} % mine, {\n}", "@misc{a,\n title = {5% up}, % mine, {\n keywords = {sea}\n}"),
        (
            "@misc{a,\n title = {T},\n % keywords = {x},\n}",
            "@misc{a,\n title = {T},\n % keywords = {x},\n keywords = {sea},\n}",
        ),
        ("@misc{a,\n title = {T}, % checked\n keywords = {x}\n}",) * 2,
    ],
    ids=range(6),
)
def test_bibtexs_comments_are_neither_read_nor_written(content, expected, tmp_path):
    assert written_back(write(tmp_path, "a.bib", content), "fill", phrases=["sea"]).decode() == expected


def test_pubmeds_keywords_of_other_owners_are_not_the_authors(tmp_path):
    text = NBIB.replace("OT  - glial", "OTO - NOTNLM\nOT  - glial").replace(
        "optics\n", "optics\nOTO - KIE\nOT  - Law\n"
    )
    xml = PUBMED.replace("<KeywordList>", '<KeywordList Owner="KIE"><Keyword>Law</Keyword></KeywordList><KeywordList>')
    assert first_document(tmp_path, "a.xml", xml)["keyphrases"] == ["glial cells", "optics"]
    written = written_back(write(tmp_path, "a.nbib", text), "append")
    assert first_document(tmp_path, "a.nbib", written)["keyphrases"] == ["glial cells", "optics", "new", "terms"]


@pytest.mark.parametrize(
    "opening",
    [
        '<kwd-group kwd-group-type="abbreviations">',
        "<kwd-group><title>Abbreviations</title>",
        '<kwd-group xml:lang="fr">',
        '<kwd-group kwd-group-type="JEL">',
        "<kwd-group><title>Mathematics Subject Classification</title>",
    ],
)
def test_jatss_other_lists_are_no_keywords(opening, tmp_path):
    content = JATS.replace("<kwd-group>", f"{opening}<kwd>other</kwd></kwd-group><kwd-group>")
    assert first_document(tmp_path, "a.nxml", content)["keyphrases"] == ["tides", "salt marsh"]


def test_jats_keeps_a_subtitle_and_a_line_break(tmp_path):
    content = JATS.replace("</article-title>", "</article-title><subtitle>ten<break/>years</subtitle>")
    assert first_document(tmp_path, "a.nxml", content)["title"].endswith("shallow bays: ten years")
