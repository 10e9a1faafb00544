import gzip
import io
import json
import lzma
import re
import zipfile

import pandas as pd
import pytest
from datasets import Dataset

from kp_transformers import UsageError, load_documents
from kp_transformers.formats.file import File
from kp_transformers.formats.labels import split_labels
from kp_transformers.formats.registry import open_input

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
    "titled.txt": "My export\n\n" + CSV,
    "spaced.txt": "\n" + CSV,
    "lines.jsonl": JSONL,
    "lines.json": "\ufeff" + JSONL + "\n",
    "array.json": json.dumps(EXPECTED, indent=2),
}


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_is_an_option_that_the_error_names(encoding, tmp_path):
    file = write(tmp_path, "a.csv", CSV, encoding)
    with pytest.raises(ValueError, match="`encoding`"):
        load_documents(file)
    assert list(load_documents(file, encoding=encoding)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(encoding, tmp_path):
    assert list(load_documents(write(tmp_path, "a.txt", "\ufeff" + CSV, encoding), encoding="cp1252")) == EXPECTED


def test_every_file_of_a_zip_is_read(tmp_path):
    members = {"b/2.jsonl": JSONL, "1.csv.gz": gzip.compress(CSV.encode()), "__MACOSX/1.csv": "x", "a.png": "x"}
    assert list(load_documents(write(tmp_path, "a.zip", zipped(members)))) == EXPECTED * 2


def test_an_archive_past_the_limit_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr("kp_transformers.formats.file.LARGEST_UNPACKED", 1000)
    with pytest.raises(ValueError, match="more than 1,000 bytes"):
        load_documents(write(tmp_path, "a.zip", zipped({"a.txt": "a" * 600, "b.txt": "b" * 600})))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"title": "A", "abstract": "", "text": "B"}'),
        ("a.jsonl", '{"title": "A", "abstract": null, "Abstract": "B"}'),
        ("a.csv", "Titles,Abstract,Text\nA,[No abstract available],B"),
    ],
)
def test_no_text_is_ignored(name, content, tmp_path):
    [row] = load_documents(write(tmp_path, name, content))
    assert (row["title"], row["abstract"]) == ("A", "B")


def test_a_table_without_abstracts_gets_a_warning(caplog, tmp_path):
    load_documents(write(tmp_path, "a.csv", CSV))
    assert "no abstracts" not in caplog.text
    load_documents(write(tmp_path, "b.csv", "PMID,Title\n1,Graphs\n"))
    assert "b.csv: there are no abstracts" in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        "Title,Abstract,Source title,Year,DOI,Language of Original Document",
        "TI,AB,SO,PY,DI,LA",
        "Title,Abstract,Source Title,Date Published,DOI,Language",
        "Note on this export\nTitle,Abstract,Source title,PubYear,DOI,language",
    ],
)
def test_year_journal_doi_and_language_are_kept(header, tmp_path):
    file = write(
        tmp_path, "a.csv", f"{header}\nA,B,Oikos,2019-03-01,https://doi.org/10.1000/x.1,English\nC,D,,n.d.,,\n"
    )
    details = [[row[name] for name in ("year", "journal", "doi", "language")] for row in load_documents(file)]
    assert details == [[2019, "Oikos", "10.1000/x.1", "English"], [None] * 4]


@pytest.mark.parametrize("cell", ["2019", "2019.0", "2,019", "２０１９", "1 May 2019", "20190501", "01.05.2019"])
def test_the_forms_of_a_year(cell, tmp_path):
    assert load_documents(write(tmp_path, "a.tsv", f"text\tyear\na\t{cell}\n"))[0]["year"] == 2019


def test_a_data_frame_and_the_columns_of_the_midas_datasets():
    row = {"document": ["a", "b"], "extractive_keyphrases": ["a"], "abstractive_keyphrases": ["c"]}
    for source in (Dataset.from_list([row]), pd.DataFrame([row])):
        assert load_documents(source, labelled=True)[0] == {
            "id": "1",
            "title": "",
            "abstract": "a b",
            "keyphrases": ["a", "c"],
        }


def test_a_dataset_with_a_loading_script_gets_a_message(monkeypatch):
    def load_dataset(name, split):
        raise RuntimeError("Dataset scripts are no longer supported, but found papers.py")

    monkeypatch.setattr("datasets.load_dataset", load_dataset)
    with pytest.raises(UsageError, match="owner/papers cannot be loaded: Dataset scripts.*Download its data files"):
        load_documents("owner/papers")


def documents_in(file):
    return [row.document for row in open_input(File(file)) if row.counts]


def first_document(folder, name, content):
    return documents_in(write(folder, name, content))[0]


def rows_in(file):
    return [row.document["title"] if row.document else "bad" for row in open_input(File(file)) if row.counts]


@pytest.mark.parametrize(
    ("name", "content", "titles"),
    [
        ("a.tsv", 'id\ttitle\n1\t"Smart grids\n2\tRouting\n3\tDisks of 3.5"\n', ["bad", "Routing", 'Disks of 3.5"']),
        ("a.tsv", 'id\ttitle\n1\t"Smart" grids\n2\t"Open\n3\tDisks\n', ['"Smart" grids', '"Open', "Disks"]),
        ("a.tsv", 'id\ttitle\n1\t"Two\nlines"\n', ["Two\nlines"]),
        (
            "a.csv",
            'id,title\n1,"Smart\n2,Routing\n3,"Disks, tapes"\n4,Nets',
            ["bad", "Routing", "Disks, tapes", "Nets"],
        ),
        ("a.csv", 'id,title\n1,"Smart\n2,Routing\n', ["bad", "Routing"]),
        ("a.csv", '"My export\nid,title\n1,a\0b\n', ["a\0b"]),
    ],
)
def test_a_stray_quotation_mark_takes_no_other_row(name, content, titles, tmp_path):
    assert rows_in(write(tmp_path, name, content)) == titles


def test_a_valid_cell_that_looks_like_rows_gets_a_warning(caplog, tmp_path):
    assert len(rows_in(write(tmp_path, "a.csv", 'id,title\n1,"Smart grids\n2,Routing\n3,Disks of 3.5"\n'))) == 1
    assert "in line 2, a quotation mark opens a cell that runs to line 4" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.bib", "", "no record in the format bibtex"),
        ("a.xlsx", "", "damaged"),
        ("a.csv.zip", zipped({"a.csv": CSV})[:-30], "a.csv.zip is damaged or cut short"),
        ("a.json", "[" * 5000, "nested too deeply"),
        ("a.jsonl", JSONL + '{"text":' * 5000, "line 3: not JSON .it is nested too deeply"),
        ("a.csv", "", "empty"),
        ("a.csv", "x,y\n1,2\n", r"the columns are 'x', 'y'. Name one with `columns\['abstract'"),
        ("a.csv", "title,keywords\na,b\nc,d,e\n", r"row 2 \(line 3\): 3 cells"),
        ("a.csv", 'title,keywords\na,"b\nc,d\n', r"row 1 \(line 2\): a quotation mark"),
        ("a.csv", "title,abstract\na,b\n", r"`columns\['keyphrases'"),
        ("a.csv", 'title,keywords\na,"b, c"\n', "`separator` ','"),
        ("a.jsonl", JSONL + "{oops\n", "line 3: not JSON"),
        ("a.jsonl", '{"text": {"a": 1}}', "line 1: 'text' holds a dict"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "cannot be decompressed"),
        ("a.parquet", "text", "not Parquet"),
        ("a.txt", "Plain prose.", "has no keyphrases"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_file_that_cannot_be_used_gets_its_cause(name, content, message, tmp_path):
    with pytest.raises(UsageError, match=message):
        load_documents(write(tmp_path, name, content), labelled=True)


@pytest.mark.parametrize(
    "text",
    [
        "Abstract\nWe study graphs.",
        "Title, text and more are prose here.",
        "[1] is a reference.",
        "Title\tTides\nBy\tJo",
    ],
)
def test_prose_is_not_taken_for_a_table(text, tmp_path):
    assert load_documents(write(tmp_path, "a.txt", text))[0]["abstract"] == text


def test_markdown_loses_its_markup_but_keeps_its_offsets(tmp_path):
    text = "# Graphs\n\n```python\nimport secret\n```\nSee [trees](docs/forest.md) <b>now</b>."
    [row] = open_input(File(write(tmp_path, "a.md", text)))
    read = row.document["abstract"]
    assert re.findall(r"\w+", read) == ["Graphs", "See", "trees", "now"]
    assert read.index("trees") == text.index("trees")


@pytest.mark.parametrize("cell", ["a; b c;", ["a", None, " b  c"], '["a", "b c"]', "['a' 'b c']"])
def test_the_forms_of_a_list_of_labels(cell):
    assert split_labels(cell) == ["a", "b c"]


def test_a_list_that_python_would_refuse_stays_text():
    assert split_labels(r"['\underline']") == [r"['\underline']"]
    assert split_labels(r'["na\u00efve", "\\alpha"]') == ["naïve", r"\alpha"]
