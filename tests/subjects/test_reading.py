import gzip

import pandas as pd
import pytest
from rdflib import Graph

from kp_transformers import UsageError
from kp_transformers.subjects.reading import given_subjects, read_subjects
from kp_transformers.subjects.subject import Subject

from .samples import THESAURUS, URI

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Animals"@en .
:a a skos:Concept ; skos:prefLabel "Whales"@en-GB, "Wale"@de ; skos:altLabel "Cetacea" ; skos:hiddenLabel "Wails"@en .
:b a skos:Concept ; xl:prefLabel [ xl:literalForm "Mammals"@en ] ; skos:narrower :a .
:c a skos:Concept ; skos:prefLabel "Leviathans"@en ; owl:deprecated true .
"""
TWO = [Subject("D1", "Diabetes Mellitus, Type 2", ("NIDDM", "Café disease")), Subject("D2", "Law")]
TABLES = {
    "plain.tsv": "id\tlabel\tsynonyms\nD1\tDiabetes Mellitus, Type 2\tNIDDM|Café disease\nD2\tLaw\t\n",
    "excel.csv": '\ufeffID;Label;Synonyms\r\nD1;Diabetes Mellitus, Type 2;"NIDDM | Café disease"\r\n;;\r\nD2;Law;\r\n',
    "titled.csv": 'Our terms,,\n\nlabel,synonyms,id\n"Diabetes Mellitus, Type 2",NIDDM|Café disease,D1\nLaw,,D2\n',
    "annif.txt": "uri\tlabel_en\tsynonyms\n<D1>\tDiabetes Mellitus, Type 2\tNIDDM|Café disease\n<D2>\tLaw\n",
}


def read(tmp_path, name, text, language="en", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_subjects(tmp_path / name, language)


def test_skos_gives_labels_of_one_language_and_no_deprecated_concept(tmp_path):
    whales = Subject("urn:x:a", "Whales", ("Wails", "Cetacea"), ("urn:x:b",))
    assert read(tmp_path, "a.ttl", SKOS) == [whales, Subject("urn:x:b", "Mammals")]
    assert [subject.label for subject in read(tmp_path, "a.ttl", SKOS, "de")] == ["Wale"]
    with pytest.raises(UsageError, match="labels in de, en, not in the `language` 'fr'"):
        read_subjects(THESAURUS, "fr")


@pytest.mark.parametrize(("syntax", "name"), [("xml", "a.rdf.gz"), ("pretty-xml", "a.skos.gz"), ("nt", "a.nt.gz")])
def test_every_syntax_gives_the_same_subjects(tmp_path, syntax, name):
    (tmp_path / name).write_bytes(gzip.compress(Graph().parse(THESAURUS).serialize(format=syntax).encode()))
    subjects = read_subjects(tmp_path / name, "en")
    assert subjects == read_subjects(THESAURUS, "en")
    assert Subject(f"{URI}sensors", "Sensor networks, Wireless", ("WSN",), (f"{URI}distributed",)) in subjects


def test_rdf_xml_reads_no_other_file(tmp_path):
    (tmp_path / "secret").write_text("secret")
    text = f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY s SYSTEM "{(tmp_path / "secret").as_uri()}">]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
    <skos:Concept rdf:about="urn:a"><skos:prefLabel>Law &s;</skos:prefLabel></skos:Concept></rdf:RDF>"""
    assert read(tmp_path, "a.rdf", text) == [Subject("urn:a", "Law")]


@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_people_save_it(tmp_path, name):
    assert read(tmp_path, name, TABLES[name]) == TWO


def test_a_workbook_and_rows_in_python(tmp_path):
    rows = [{"id": one.id, "label": one.label, "synonyms": "|".join(one.synonyms)} for one in TWO]
    pd.DataFrame(rows).to_excel(tmp_path / "a.xlsx", index=False)
    assert read_subjects(tmp_path / "a.xlsx", "en") == given_subjects(rows) == TWO


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_annifs_tsv_and_a_plain_list(tmp_path, encoding):
    annif = read(tmp_path, "a.tsv", '<urn:a>\t"Law"\t1.2\r\n\r\nurn:b\tCafé\r\n', encoding=encoding)
    assert annif == [Subject("urn:a", "Law"), Subject("urn:b", "Café")]
    labels = ["Café", "Label", "Diabetes Mellitus, Type 2"]
    assert read(tmp_path, "a.txt", "\n".join(labels), encoding=encoding) == [Subject(one, one) for one in labels]


def test_empty_and_repeated_labels_are_reported(tmp_path, caplog):
    subjects = read(tmp_path, "a.tsv", "a\tLaw\nb\t\nc\tlaw\na\tJustice\n")
    assert subjects == [Subject("a", "Law", ("Justice",)), Subject("c", "law")]
    assert [message.rpartition(": ")[2] for message in caplog.messages] == ["'b'", "'a'", "'law'"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ttl", SKOS[:-9], "not Turtle"),
        ("a.ttl", "<urn:a> <urn:b> <urn:c> .", "no SKOS concept"),
        ("a.txt", "\n", "no subject"),
        ("a.csv", "code,heading\n1,Law\n2,Art\n", "needs a header with `label`"),
        ("a.tsv", "heading\tcode\nLaw\t1\nArt\t2\n", "needs a header with `label`"),
        ("a.csv", "uri,label_fi\n1,Laki\n", "label_fi, but no labels"),
    ],
)
def test_a_file_that_is_no_vocabulary_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, name, text)
