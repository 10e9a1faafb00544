"""Keywords that a default reading would get wrong: lists with commas, and indexers' terms."""

import json

import pytest
from datasets import Dataset

from kp_transformers import load_documents
from kp_transformers.surveying.exports import open_source, read_exports

from .exports import xlsx
from .test_reading import write
from .writing import written_back

HEADER = ["title", "keywords"]
ROWS = [["Trees", "shade, bark, sap"], ["Tides", "moon, sea"], ["Rain", ""], ["Fuel", "2,3-butanediol, yeast, sugar"]]
LISTS = [["shade", "bark", "sap"], ["moon", "sea"], [], ["2,3-butanediol", "yeast", "sugar"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TABLES = {
    "a.csv": "title,keywords\n" + "".join(f'{title},"{keywords}"\n' for title, keywords in ROWS),
    "a.json": json.dumps(RECORDS),
    "a.xlsx": xlsx(Data=[HEADER, *ROWS]),
}
SCOPUS = """@ARTICLE{a, title = {Trees}, author_keywords = {shade; bark}, keywords = {Article; nonhuman},
  source = {Scopus}}
@ARTICLE{b, title = {Tides}, keywords = {Article; priority journal}, source = {Scopus}}
@article{c, title = {Rain}, keywords = {clouds, weather}}
"""


def keywords_in(source, **reading):
    return list(load_documents(source, **reading)["keyphrases"])


@pytest.mark.parametrize("name", TABLES)
def test_a_table_with_commas_is_read_and_continued_with_commas(name, tmp_path):
    file = write(tmp_path, name, TABLES[name])
    assert keywords_in(file) == LISTS
    [export] = read_exports(open_source(file))
    assert [list(paper.keywords) for paper in export.records] == LISTS

    tagged = write(tmp_path, f"tagged-{name}", written_back(file, "append"))
    assert keywords_in(tagged, separator=",") == [[*own, "new", "terms"] for own in LISTS]


def test_a_dataset_with_commas_is_divided_too():
    assert keywords_in(Dataset.from_list(RECORDS)) == LISTS


def test_a_named_separator_and_a_new_column_keep_the_semicolon(tmp_path):
    file = write(tmp_path, "a.csv", TABLES["a.csv"])
    assert keywords_in(file, separator=";")[0] == ["shade, bark, sap"]
    assert b'"shade, bark, sap",new; terms' in written_back(file, "add", "More")


@pytest.mark.parametrize(
    "cells",
    [["Leukemia, Myeloid, Acute", "Leukemia, Myeloid, Acute", "a; b"], ["Child, Preschool", "Diabetes, Type 2"]],
)
def test_headings_with_commas_stay_whole(cells, tmp_path):
    file = write(tmp_path, "a.csv", "title,keywords\n" + "".join(f'A,"{cell}"\n' for cell in cells))
    assert keywords_in(file)[0] == [cells[0]]


def test_the_index_terms_of_scopus_are_no_keywords_unless_they_are_asked_for(tmp_path):
    file = write(tmp_path, "scopus.bib", SCOPUS)
    assert keywords_in(file) == [["shade", "bark"], [], ["clouds", "weather"]]
    assert keywords_in(file, columns={"keyphrases": "keywords"})[0] == ["Article", "nonhuman"]
