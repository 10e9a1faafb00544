"""What we write reads back as the same keywords."""

import codecs
import io
import json

import bibtexparser
import pandas as pd
import pytest
import rispy
from hypothesis import given, settings
from hypothesis import strategies as st

from .exports import BIBTEX, EXPORTS, PAPERS, ZOTERO
from .test_exports import WRITABLE
from .test_reading import documents_in, write
from .writing import written_back

TABLE = pd.DataFrame({"title": ["a", "b"], "keywords": ["glial cells; optics", None]})
FILES = {name: EXPORTS[name] for name in WRITABLE} | {
    "a.csv": TABLE.to_csv(index=False),
    "a.tsv": TABLE.to_csv(index=False, sep="\t"),
    "a.jsonl": TABLE.to_json(orient="records", lines=True),
    "a.parquet": TABLE.to_parquet(),
    "yaml.md": "---\ntags: [glial cells, optics]\n---\nText",
    "toml.md": '+++\ntags = ["glial cells", "optics"]\n+++\nText',
}
PARTS = [
    "2,3-butanediol",
    "Diabetes Mellitus, Type 2",
    "t(9;22)",
    "α",
    "é",
    "水",
    "--",
    "''",
    "x",
    "7",
    ", ",
    "; ",
    " ",
]
PARTS += [*",;()[]{}\"'\\%&#$_~^<>:|/", "_x0041_"]
PHRASES = st.lists(
    st.lists(st.sampled_from(PARTS), max_size=4).map(lambda parts: " ".join("".join(parts).split())),
    min_size=1,
    max_size=3,
)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40)
@given(endings=PHRASES)
def test_any_phrases_read_back(name, endings, tmp_path):
    phrases = [f"{letter}{ending}" for letter, ending in zip("abc", endings, strict=False)]
    written = written_back(write(tmp_path, name, FILES[name]), "append", phrases=phrases)
    found = [document["keyphrases"] for document in documents_in(write(tmp_path, name, written))]
    assert found == [["glial cells", "optics", *phrases], phrases][: len(found)]


def test_other_programs_find_a_keyword_with_a_comma_whole(tmp_path):
    phrases = ["2,3-butanediol", "Diabetes Mellitus, Type 2"]

    def filled(name, content):
        return written_back(write(tmp_path, name, content), "fill", phrases=phrases).decode()

    assert rispy.loads(filled("a.ris", ZOTERO))[1]["keywords"] == phrases
    assert json.loads(filled("a.json", EXPORTS["csl.json"]))[1]["keyword"].split("; ") == phrases
    assert pd.read_csv(io.StringIO(filled("a.csv", FILES["a.csv"])))["keywords"][1].split("; ") == phrases
    entry = bibtexparser.parse_string(filled("a.bib", BIBTEX.replace("book{Doe", "book{Roe"))).entries[1]
    assert entry["keywords"] == "2{,}3-butanediol, Diabetes Mellitus{,} Type 2"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'title,keywords\npruning of trees,"shade, Tree, bark"\n'),
        ("a.ris", "TY  - JOUR\nTI  - pruning of trees\nKW  - shade, Tree\nER  -\n"),
        ("a.bib", "@misc{a,\n title = {pruning of trees}, keywords = {bark; shade, Tree; sap}}"),
    ],
)
def test_append_repeats_no_keyword_of_a_list_with_commas(generate, name, content, tmp_path):
    out = generate(write(tmp_path, name, content), "--append", "--candidates", "pruning;trees", "--kind", "present")[1]
    assert out.count("pruning") == 2
    assert out.count("trees") == 1


@pytest.mark.parametrize("name", ["a.csv", "zotero.ris", "savedrecs.ciw", "pubmed.nbib", "yaml.md"])
def test_a_keyword_that_the_encoding_lacks_makes_the_copy_utf_8(name, tmp_path):
    file = write(tmp_path, name, FILES[name].lstrip("\ufeff"), "cp1252")
    assert b"caf\xe9" in written_back(file, "append", phrases=["café"], encoding="cp1252")
    written = written_back(file, "append", phrases=["α-synuclein"], encoding="cp1252")
    assert written.startswith(codecs.BOM_UTF8)
    document = documents_in(write(tmp_path, name, written))[0]
    assert document["keyphrases"][-1] == "α-synuclein"
    assert document["title"] in ("", "a", PAPERS[0][0])


def test_bibtex_keeps_its_encoding_by_a_macro(tmp_path):
    file = write(tmp_path, "a.bib", BIBTEX)
    written = written_back(file, "append", phrases=["α-synuclein"], encoding="cp1252")
    assert written.isascii()
    assert documents_in(write(tmp_path, "a.bib", written))[0]["keyphrases"][-1] == "α-synuclein"
