import gzip
import json
import lzma

import pytest
from datasets import Dataset

from kp_transformers import load_documents
from kp_transformers.data.inputs import Input, ReadingOptions
from kp_transformers.data.labels import split_labels

EXPECTED = [
    {"id": "007", "title": "NA", "abstract": 'A "naïve" start, then; more.', "keyphrases": ["k-means", "C++"]},
    {"id": "1e3", "title": "Second", "abstract": "", "keyphrases": []},
]
CSV = 'id,title,abstract,keywords\n007,NA,"A ""naïve"" start, then; more.",k-means; C++\n1e3,Second,,\n'
ROWS = CSV.partition("\n")[2]
JSONL = "".join(json.dumps(row) + "\n" for row in EXPECTED)
FILES = {
    "plain.csv": CSV,
    "scopus.csv": '\ufeff"EID","Title","Abstract","Author Keywords"\r\n' + ROWS.replace("\n", "\r\n"),
    "ieee.CSV": "DOI,DOCUMENT TITLE,abstract ,Author Keywords\n" + ROWS,
    "titled.csv": "Export of 2 records,,,\n,,,\n" + CSV.replace("\n1e3", "\n\n,,,\n1e3") + ",,,\n",
    "fenced.csv": f"```csv\n{CSV}```\n",
    "joined.csv": CSV.replace("\n1e3", "\nid,title,abstract,keywords\n1e3"),
    "excel.csv": 'sep=;\nId;Article Title;Abstract;Keywords\n007;NA;"A ""naïve"" start, then; more.";"k-means; C++"\n1e3;Second\n',
    "mac.tsv": 'id\ttitle\ttext\tkeyphrases\r007\tNA\t"A ""naïve"" start, then; more."\t[\'k-means\', \'C++\']\r1e3\tSecond\t\t[]\r',
    "savedrecs.txt": '\ufeffTI\tID\tDE\tAB\tUT\r\nNA\tPLUS\tk-means; C++\tA "naïve" start, then; more.\t007\t\r\nSecond\tPLUS\t\t\t1e3\t\r\n',
    "lines.jsonl": JSONL,
    "lines.json": "\ufeff" + JSONL + "\n",
    "array.json": json.dumps(EXPECTED, indent=2),
}


def write(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_users_save_it_reads_like_a_clean_one(name, tmp_path):
    assert list(load_documents(write(tmp_path, name, FILES[name]))) == EXPECTED


def test_compressed_files_parquet_folders_and_datasets(tmp_path):
    write(tmp_path, "a.csv.gz", gzip.compress(CSV.encode()))
    write(tmp_path, "b.jsonl.xz", lzma.compress(JSONL.encode()))
    write(tmp_path, ".hidden.csv", "junk")
    Dataset.from_list(EXPECTED).to_parquet(tmp_path / "c.parquet")
    assert list(load_documents([tmp_path, Dataset.from_list(EXPECTED)])) == EXPECTED * 4


def test_a_hub_id_goes_to_datasets(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "datasets.load_dataset", lambda name, split: asked.append((name, split)) or Dataset.from_list(EXPECTED)
    )
    assert list(load_documents(["owner/papers", "owner/papers:test"], split="validation")) == EXPECTED * 2
    assert asked == [("owner/papers", "validation"), ("owner/papers", "test")]


def test_a_changed_file_is_read_again(tmp_path):
    assert load_documents(write(tmp_path, "a.csv", "text\nfirst\n"))[0]["abstract"] == "first"
    assert load_documents(write(tmp_path, "a.csv", "text\nother\n"))[0]["abstract"] == "other"


def test_named_columns_line_breaks_and_row_numbers(tmp_path):
    file = write(tmp_path, "a.csv", 'Résumé,Tags\n"one\ntwo","a, b"\nthree,"c, d"\n')
    documents = load_documents(file, columns={"abstract": "résumé", "keyphrases": "Tags"}, separator=",")
    assert list(documents)[0] == {"id": "1", "title": "", "abstract": "one\ntwo", "keyphrases": ["a", "b"]}


def test_web_of_science_quotes_nothing_and_its_id_column_is_no_id(tmp_path):
    [row] = load_documents(write(tmp_path, "a.txt", 'TI\tID\tAB\n"Smart" homes\tPLUS\t"Open\n'))
    assert (row["id"], row["title"], row["abstract"]) == ("1", '"Smart" homes', '"Open')


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_an_option_that_the_error_names(encoding, tmp_path):
    file = write(tmp_path, "a.csv", CSV, encoding)
    with pytest.raises(ValueError, match="--encoding"):
        load_documents(file)
    assert list(load_documents(file, encoding=encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\n", "Tab delimited"),
        ("a.txt", "Scopus\nEXPORT DATE: today\n\n@ARTICLE{key2020,\n title={A}}", "BibTeX"),
        ("a.txt", "TY  - JOUR\r\nTI  - A\r\nER  -\r\n", "RIS"),
        ("a.bib", "", "CSV instead"),
        ("a.xlsx", "", "workbook"),
        ("a.csv", b"PK\x03\x04\xff", "workbook"),
        ("a.csv", "", "empty"),
        ("a.csv", "x,y\n1,2\n", "the columns are 'x', 'y'. Name one with --abstract-column"),
        ("a.csv", "title,keywords\na,b\nc,d,e\n", r"row 2 \(line 3\): 3 cells"),
        ("a.csv", 'title,keywords\na,"b\nc,d\n', r"row 1 \(line 2\): a quotation mark"),
        ("a.csv", "title,abstract\na,b\n", "--keyphrases-column"),
        ("a.csv", 'title,keywords\na,"b, c"\n', "--separator ','"),
        ("a.jsonl", JSONL + "{oops\n", "line 3: not JSON"),
        ("a.jsonl", '{"text": {"a": 1}}', "line 1: 'text' holds a dict"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "cannot be decompressed"),
        ("a.parquet", "text", "not Parquet"),
        ("a.txt", "Plain prose.", "has no keyphrases"),
    ],
)
def test_a_file_that_cannot_be_used_gets_its_cause(name, content, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        load_documents(write(tmp_path, name, content), labelled=True)


@pytest.mark.parametrize(
    "text", ["Abstract\nWe study graphs.", "Title, text and more are prose here.", "[1] is a reference."]
)
def test_prose_is_not_taken_for_a_table(text, tmp_path):
    assert load_documents(write(tmp_path, "a.txt", text))[0]["abstract"] == text


def test_markdown_loses_its_markup_but_keeps_its_offsets(tmp_path):
    text = "# Graphs\n\n```python\nimport secret\n```\nSee [trees](docs/forest.md) <b>now</b>."
    [row] = Input(write(tmp_path, "a.md", text), ReadingOptions())
    read = row.document["abstract"]
    assert read.replace("#", " ").split() == ["Graphs", "See", "[trees]", "now", "."]
    assert read.index("trees") == text.index("trees")


@pytest.mark.parametrize("cell", ["a; b c;", ["a", None, " b  c"], '["a", "b c"]', "['a' 'b c']"])
def test_the_forms_of_a_list_of_labels(cell):
    assert split_labels(cell) == ["a", "b c"]


def test_a_list_that_python_would_refuse_stays_text():
    assert split_labels(r"['\underline']") == [r"['\underline']"]
    assert split_labels(r'["na\u00efve", "\\alpha"]') == ["naïve", r"\alpha"]
