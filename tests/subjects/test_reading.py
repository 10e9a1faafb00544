import gzip
import json
import sys

import pandas as pd
import pytest
from rdflib import Graph

from kp_transformers import UsageError
from kp_transformers.subjects.label_language import detect_label_language
from kp_transformers.subjects.reading import given_subjects, read_subjects
from kp_transformers.subjects.subject import Subject
from kp_transformers.subjects.training_documents import training_rows

from .samples import THESAURUS, URI

PREFIXES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix isothes: <http://purl.org/iso25964/skos-thes#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
"""
SKOS = f"""{PREFIXES}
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


def listing(tmp_path, name, text, language=None, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_subjects(tmp_path / name, language)


def read(*arguments, **options):
    return listing(*arguments, **options).subjects


def test_skos_gives_labels_of_one_language_and_no_deprecated_concept(tmp_path):
    whales = Subject("urn:x:a", "Whales", ("Wails", "Cetacea"), ("urn:x:b",))
    assert read(tmp_path, "a.ttl", SKOS) == [whales, Subject("urn:x:b", "Mammals")]
    assert [subject.label for subject in read(tmp_path, "a.ttl", SKOS, "de")] == ["Wale"]
    with pytest.raises(UsageError, match="labels in de, en, not in the `language` 'fr'"):
        read_subjects(THESAURUS, "fr")


@pytest.mark.parametrize(
    ("syntax", "name"),
    [
        ("xml", "a.rdf.gz"),
        ("pretty-xml", "a.skos.gz"),
        ("nt", "a.nt.gz"),
        ("json-ld", "a.jsonld.gz"),
        ("json-ld", "a.json.gz"),
    ],
)
def test_every_syntax_gives_the_same_subjects(tmp_path, syntax, name):
    (tmp_path / name).write_bytes(gzip.compress(Graph().parse(THESAURUS).serialize(format=syntax).encode()))
    subjects = read_subjects(tmp_path / name).subjects
    assert subjects == read_subjects(THESAURUS).subjects
    assert Subject(f"{URI}sensors", "Sensor networks, Wireless", ("WSN",), (f"{URI}distributed",)) in subjects


@pytest.mark.parametrize("language", [None, "no"])
def test_labels_in_one_language_need_no_language_even_in_bokmal(tmp_path, language):
    text = PREFIXES + ':a skos:prefLabel "Hvaler"@nb ; skos:altLabel "Hval"@nb-NO .'
    assert listing(tmp_path, "a.ttl", text, language) == ([Subject("urn:x:a", "Hvaler", ("Hval",))], "no")
    assert listing(tmp_path, "a.csv", "uri,label_nb\n1,Hvaler\n", language) == ([Subject("1", "Hvaler")], "no")


def test_a_few_english_labels_do_not_make_a_thesaurus_english(tmp_path):
    text = ':a skos:prefLabel "Valaat"@fi, "Whales"@en . :b skos:prefLabel "Laki"@fi . :c skos:prefLabel "Taide"@fi .'
    assert listing(tmp_path, "a.ttl", PREFIXES + text).language == "fi"


@pytest.mark.parametrize(
    ("labels", "language"),
    [
        (["Billing", "Shipping", "Login"], "en"),
        (["A1", "B2", "Shelf C3"], "en"),
        (["Rechnung und Zahlung", "Lieferung", "Rücksendung", "Anmeldung"], "de"),
        (["机器学习", "深度学习", "数据库"], "zh"),
    ],
)
def test_labels_that_name_no_language_show_it(labels, language):
    assert detect_label_language(given_subjects(labels)) == language


def test_groups_are_no_subjects_and_any_label_will_do(tmp_path):
    text = """:list a skos:OrderedCollection ; skos:prefLabel "By size"@en .
    :group a isothes:ConceptGroup ; skos:prefLabel "Sea life"@en .
    :Shelf rdfs:subClassOf skos:Collection . :shelf a :Shelf ; skos:prefLabel "Top shelf"@en .
    :Term rdfs:subClassOf skos:Concept ; rdfs:label "Term"@en . :a a :Term ; rdfs:label "Whales"@en .
    :b a skos:Concept ; rdfs:label "Law (1.2)"@en ; skos:prefLabel "Law"@en ."""
    assert read(tmp_path, "a.ttl", PREFIXES + text) == [Subject("urn:x:a", "Whales"), Subject("urn:x:b", "Law")]


def test_definitions_and_scope_notes_are_the_description(tmp_path):
    text = """:a skos:prefLabel "Whales"@en ; skos:definition "Sea mammals."@en, "Meeressäuger."@de, :elsewhere ;
    skos:scopeNote [ rdf:value "Also dolphins."@en ] ."""
    assert read(tmp_path, "a.ttl", PREFIXES + text)[0].description == "Sea mammals. Also dolphins."


@pytest.mark.parametrize("header", ["label,description", "Category,Definition", "name,scope_note"])
def test_a_table_may_describe_its_subjects(tmp_path, header):
    billing = Subject("Billing", "Billing", description="Invoices, fees | refunds.")
    subjects = read(tmp_path, "a.csv", f'{header}\nBilling,"Invoices, fees | refunds."\nOther,\n')
    assert subjects == [billing, Subject("Other", "Other")]
    assert given_subjects([dict(zip(header.split(","), [billing.label, billing.description], strict=True))]) == [
        billing
    ]


@pytest.mark.parametrize(
    ("name", "header"), [("a.csv", "Category"), ("a.tsv", "ticket_topic"), ("a.txt", "Tags"), ("a.xlsx", "Subject")]
)
def test_the_header_of_one_column_is_no_subject(tmp_path, name, header):
    table = pd.DataFrame({header: ["Law", "Art, modern"]})
    if name == "a.xlsx":
        table.to_excel(tmp_path / name, index=False)
    else:
        table.to_csv(tmp_path / name, index=False, sep="," if name == "a.csv" else "\t")
    assert [subject.label for subject in read_subjects(tmp_path / name).subjects] == ["Law", "Art, modern"]


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        ("a.csv", "Law\nArt\n", "Law"),
        ("a.csv", "Our shelves\n\nCategory\nLaw\nArt\n", "Law"),
        ("a.txt", "Domain name\nArt\n", "Domain name"),
        ("a.tsv", "<u:1>\tName\n", "Name"),
    ],
)
def test_the_first_subject_is_told_from_a_header(tmp_path, name, text, first):
    assert read(tmp_path, name, text)[0].label == first


@pytest.mark.parametrize("wrap", [str, lambda place: [{}, place], lambda place: {"@import": place}])
def test_json_ld_reads_no_other_file(tmp_path, wrap):
    (tmp_path / "context").write_text('{"@context": {"name": "http://www.w3.org/2004/02/skos/core#prefLabel"}}')
    text = json.dumps({"@context": wrap((tmp_path / "context").as_uri()), "@id": "urn:a", "name": "Law"})
    with pytest.raises(UsageError, match="is not fetched"):
        read(tmp_path, "a.jsonld", text)


def test_only_skos_needs_rdflib(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdflib", None)
    assert read(tmp_path, "a.txt", "Law\n") == [Subject("Law", "Law")]
    with pytest.raises(UsageError, match=r"needs the extra .subjects."):
        read_subjects(THESAURUS)


def test_annifs_training_tsv(tmp_path):
    (tmp_path / "a.tsv").write_text('On "whales".\t<urn:a> <urn:b>\r\n\r\nOn law.\t<urn:c>\r\n')
    assert list(training_rows([tmp_path / "a.tsv"])) == [
        {"text": 'On "whales".', "subjects": ["urn:a", "urn:b"]},
        {"text": "On law.", "subjects": ["urn:c"]},
    ]
    (tmp_path / "a.tsv").write_text("On law.\t<urn:c>\nOn art. <urn:d>\n")
    with pytest.raises(UsageError, match="line 2 has no tab"):
        list(training_rows(tmp_path / "a.tsv"))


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
    assert read_subjects(tmp_path / "a.xlsx").subjects == given_subjects(rows) == TWO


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
        ("a.csv", "uri,label_fi,label_sv\n1,Laki,Lag\n", "labels in fi, sv. Choose one with `language`"),
        ("a.ttl", PREFIXES + ':a skos:prefLabel "Whale"@tlh .', "labels in 'tlh', and the languages are"),
    ],
)
def test_a_file_that_is_no_vocabulary_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, name, text)
