import csv
import io
import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kp_transformers import UsageError

from .test_reading import write
from .writing import written_back

CELLS = st.lists(st.sampled_from([*'"",;|\t\r\n \'=\\', "\r\n", "a", "007", "é", "\u2028", "NA"]), max_size=5).map(
    "".join
)
VALUES = st.one_of(
    [
        st.lists(st.none() | values, min_size=3, max_size=3)
        for values in (CELLS, st.integers(-(2**62), 2**62), st.floats(allow_nan=False), st.booleans(), st.lists(CELLS))
    ]
)


def cells_in(text, delimiter):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


@settings(max_examples=300)
@given(
    rows=st.lists(st.tuples(CELLS, CELLS.map("a".__add__), CELLS), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;|\t"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    suffix=st.sampled_from([".csv", ".tsv"]),
)
def test_add_refuses_or_keeps_every_cell(tmp_path, rows, delimiter, ending, quoting, encoding, suffix):
    table, text = [["No", "Title", "Note"], *map(list, rows)], ""
    for row in table:
        csv.writer(line := io.StringIO(), delimiter=delimiter, quoting=quoting).writerow(row)
        text += line.getvalue().removesuffix("\r\n") + ending
    try:
        written = written_back(write(tmp_path, "a.csv", text, encoding), "add", "K", ['"b", c', "d"], suffix)
    except UsageError:
        assert delimiter == "\t"  # where a cell's lines can look like rows
        return
    new = ["K"] + ['"b", c; d'] * len(rows)
    found = cells_in(written.decode(encoding), "\t" if suffix == ".tsv" else delimiter)
    assert found == [[*row, cell] for row, cell in zip(table, new, strict=True)]


@settings(max_examples=200)
@given(rows=st.lists(st.lists(st.text('"a, ', max_size=4), min_size=2, max_size=2), min_size=1, max_size=4))
def test_add_refuses_or_keeps_every_line_of_a_tsv_without_quoting(tmp_path, rows):
    lines = ["Title\tNote\tNo", *(f"{title}\t{note}\t1" for title, note in rows)]
    try:
        written = written_back(write(tmp_path, "a.tsv", "\n".join(lines)), "add", "K", ["b"])
    except UsageError:
        assert any(cell.startswith('"') for row in rows for cell in row)
        return
    assert written.decode().split("\n") == [f"{lines[0]}\tK", *(f"{line}\tb" for line in lines[1:])]


@given(values=VALUES, categorical=st.booleans())
def test_add_keeps_every_value_and_type(tmp_path, values, categorical):
    titles = pa.array(["a", "b", "a"])
    table = pa.table({"title": titles.dictionary_encode() if categorical else titles, "other": values})
    pq.write_table(table, tmp_path / "a.parquet")
    written = pq.read_table(io.BytesIO(written_back(tmp_path / "a.parquet", "add", "K")))
    assert written.drop_columns("K").equals(pq.read_table(tmp_path / "a.parquet"))
    lines = written_back(write(tmp_path, "a.jsonl", "\n".join(map(json.dumps, table.to_pylist()))), "add", "K")
    assert list(map(json.loads, lines.splitlines())) == written.to_pylist()


@pytest.mark.parametrize("dtype", ["category", "string", "object"])
def test_fill_keeps_a_parquet_columns_type_and_the_index(dtype, tmp_path):
    frame = pd.DataFrame({"title": ["a", "b"], "tags": ["x; y", None]}, index=["p", "q"]).astype({"tags": dtype})
    frame.to_parquet(tmp_path / "a.parquet")
    filled = pd.read_parquet(io.BytesIO(written_back(tmp_path / "a.parquet", "fill", "tags")))
    assert filled["tags"].to_dict() == {"p": "x; y", "q": "new; terms"}
    assert filled["tags"].dtype.name == pd.read_parquet(tmp_path / "a.parquet")["tags"].dtype.name


def test_a_parquet_column_of_numbers_is_filled_only_if_it_is_empty(tmp_path):
    pd.DataFrame({"title": ["a", "b"], "tags": [None, 7.0], "empty": float("nan")}).to_parquet(tmp_path / "a.parquet")
    filled = pq.read_table(io.BytesIO(written_back(tmp_path / "a.parquet", "fill", "empty")))
    assert filled["empty"].to_pylist() == [["new", "terms"]] * 2
    with pytest.raises(UsageError, match="'tags' holds other things"):
        written_back(tmp_path / "a.parquet", "fill", "tags")


def test_a_web_of_science_table_survives_a_second_pass(tmp_path):
    first = written_back(write(tmp_path, "a.txt", 'TI\tAB\n"Smart" homes\t"Open\t\n'), "add", "K", "a", ".tsv")
    assert (
        written_back(write(tmp_path, "a.tsv", first), "add", "L", "b") == b'TI\tAB\tK\tL\n"Smart" homes\t"Open\ta\tb\n'
    )


def test_append_keeps_quotes_and_trailing_delimiters(tmp_path):
    content = '"Title","Keywords"\r\n"a","b",\r\n"c"'
    assert (
        written_back(write(tmp_path, "a.csv", content), "append", phrases="d")
        == b'"Title","Keywords"\r\n"a",b; d,\r\n"c",d'
    )


def test_a_bad_row_that_is_passed_over_is_written_as_it_was(tmp_path):
    written = written_back(write(tmp_path, "a.csv", 'id,title\n1,"a\n2,b\n'), "add", "K", "c", skip_bad_rows=True)
    assert written == b'id,title,K,K_error\n1,"a\n2,b,c,\n'


def test_a_placeholder_is_no_text(generate, tmp_path):
    file = write(tmp_path, "a.csv", "Title,Abstract,K\n[No title available],[No abstract available],\n")
    assert generate(file, "--fill", "K")[1].endswith("[No abstract available],,\n")


@pytest.mark.parametrize(
    ("cell", "appended"),
    [("", "'=b"), ("-a;", "-a; =b"), ("['a']", "['a', '=b']"), ('["a"]', '["a", "=b"]'), ("[]", "'=b")],
)
def test_append_keeps_a_cells_form(cell, appended, tmp_path):
    written = written_back(write(tmp_path, "a.tsv", f"title\tkeywords\nx\t{cell}\n"), "append", phrases=["=b"])
    assert cells_in(written.decode(), "\t")[1] == ["x", appended]
