import csv
import io
import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kp_transformers import KeyphraseGenerationPipeline
from kp_transformers.formats.base import Output
from kp_transformers.formats.labels import as_text_cell
from kp_transformers.formats.text import Text

from ..processes import python, run_two
from ..tiny import DOCUMENTS, TRAIN, texts


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]


def cells_of(path, encoding="utf-8", **dialect):
    with path.open(newline="", encoding=encoding) as file:
        return list(csv.reader(file, **dialect))


def test_each_document_gives_one_row_in_order(generate, fitted, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": 0, "text": "pruning"}\n\n{"text": ""}\n')
    (tmp_path / "b.txt").write_text("phishing")
    status, out, err = generate(TRAIN, tmp_path)
    rows = rows_of(out)
    assert status == 0
    assert [row["id"] for row in rows] == [*(d["id"] for d in DOCUMENTS), 0, 14, str(tmp_path / "b.txt")]
    expected = KeyphraseGenerationPipeline(fitted("SelfAttnKP+spans"))(DOCUMENTS, top_k=2, num_beams=1)
    assert [texts(row["keyphrases"]) for row in rows[:12]] == list(map(texts, expected))
    assert "title from 'title', abstract from 'abstract'" in err


@pytest.mark.parametrize(
    ("piped", "ids"), [("pruning", [1]), ('{"id": "a", "text": "x"}\n' * 2, ["a", "a"]), ("id,title\nb,x\n", ["b"])]
)
def test_standard_input(generate, monkeypatch, piped, ids):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    assert [row["id"] for row in rows_of(generate()[1])] == ids


def test_phrase_lists_come_from_flags_or_files(generate, tmp_path):
    (tmp_path / "terms.txt").write_text("\ufeffanchor texts\r\nharvest rate\r\ntopic\r\n")
    out = generate(TRAIN, "--candidates", tmp_path / "terms.txt", "--exclude", "topics; x")[1]
    assert texts(rows_of(out)[0]["keyphrases"]) == ["anchor text", "harvest rate"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("terms.tsv", None, "--candidates: there is no file"),
        ("terms", None, "--candidates: there is no file"),
        ("terms.txt", "\n", "is empty"),
        ("terms.txt", "1\tpruning\n2\tphishing\n", "several columns"),
        ("terms.csv", "id,term\n1,pruning\n", "several columns"),
        ("terms.csv", "id;term\n1;pruning\n", "several columns"),
        ("terms.json", '["pruning"]', "no list of phrases"),
    ],
)
def test_a_list_of_candidates_that_cannot_be_used(generate, name, content, message, tmp_path):
    if content:
        (tmp_path / name).write_text(content)
    status, out, err = generate(TRAIN, "--candidates", tmp_path / name)
    assert (status, out) == (1, "")
    assert message in err


def test_no_input_is_overwritten(generate, monkeypatch, tmp_path):
    file, content = tmp_path / "p.csv", "title\npruning\n"
    file.write_text(content)
    with file.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert "would overwrite the input" in generate("--output", file)[2]
    assert "would overwrite the input" in generate(TRAIN, "--candidates", file, "--output", file)[2]
    assert file.read_text() == content


def test_a_file_of_a_folder_that_cannot_be_read_is_a_bad_row(generate, tmp_path):
    for name, content in {"a.txt": b"pruning", "b.txt": b"na\xefve", "c.csv.gz": b"x", "d.txt": b"phishing"}.items():
        (tmp_path / name).write_bytes(content)
    assert "b.txt is not utf-8 text" in generate(tmp_path)[2]
    status, out, _ = generate(tmp_path, "--skip-bad-rows")
    assert (status, ["error" in row for row in rows_of(out)]) == (0, [False, True, True, False])


def test_absent_phrases_can_be_marked(generate, tmp_path):
    for kind, mark in (("present", ""), ("absent", "*")):
        first, second = texts(rows_of(generate(TRAIN, "--kind", kind)[1])[0]["keyphrases"])
        generate(TRAIN, "--kind", kind, "--mark-absent", "-o", tmp_path / "out.csv")
        assert cells_of(tmp_path / "out.csv")[1] == ["t1", f"{first}{mark}; {second}{mark}"]


def test_append_repeats_no_keyword(generate, tmp_path):
    (tmp_path / "a.csv").write_text("title,Author Keywords\npruning of trees,Tree;\npruning,\n")
    out = generate("--append", tmp_path / "a.csv", "--candidates", "pruning;trees", "--kind", "present")[1]
    assert out == "title,Author Keywords\npruning of trees,Tree; pruning\npruning,pruning\n"


@pytest.mark.parametrize(("theirs", "spelling"), [("", "sperm whales"), ("Sperm-whale", "Sperm-whale")])
def test_a_term_can_be_spelled_one_way(generate, theirs, spelling, tmp_path):
    (tmp_path / "a.csv").write_text(f"title,keywords\n,{theirs}\nsperm whale,\nsperm whales,\nsperm whales,\n")
    out = generate(tmp_path / "a.csv", "--fill", "--one-spelling", "--min-words", 2, "--kind", "present")[1]
    assert [line.split(",")[1] for line in out.splitlines()[2:]] == [spelling] * 3


def test_several_tables_go_to_a_folder(generate, tmp_path):
    files = [tmp_path / "a.csv", tmp_path / "b.jsonl"]
    files[0].write_text("title\npruning\n")
    files[1].write_text('{"text": "phishing"}\n')
    assert "Name a folder with --output" in generate(*files, "--add", "K", "-o", tmp_path / "out.csv")[2]
    assert generate(*files, "--add", "K", "--kind", "present", "-o", tmp_path / "out")[0] == 0
    assert {file.name: file.read_text() for file in (tmp_path / "out").iterdir()} == {
        "a.csv": "title,K\npruning,pruning\n",
        "b.jsonl": '{"text": "phishing", "K": ["phishing"]}\n',
    }


@pytest.mark.parametrize(("confidence", "shown"), [(None, ""), (0.257, "   26%")])
def test_a_terminal_gets_a_table(confidence, shown):
    phrase = {"keyphrase": "a\x1bb", "score": 0.5, "present": True, "confidence": confidence}
    Text.write_results([{"id": 1, "keyphrases": [phrase]}], output := Output(io.BytesIO(), "", {}))
    assert output.file.getvalue().decode() == f"1\n  0.500{shown}  present  a b\n"


def test_output_formats(generate, tmp_path):
    expected = rows_of(generate(TRAIN)[1])
    for suffix in ("jsonl", "csv", "parquet"):
        assert generate(TRAIN, "--output", tmp_path / f"out.{suffix}")[:2] == (0, "")
    assert (
        rows_of((tmp_path / "out.jsonl").read_text()) == pq.read_table(tmp_path / "out.parquet").to_pylist() == expected
    )
    assert cells_of(tmp_path / "out.csv")[:2] == [
        ["id", "keyphrases"],
        ["t1", "; ".join(texts(expected[0]["keyphrases"]))],
    ]
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("cell", ["=1+1", "+x", "-x", "@SUM(A1)", "\t=1", " =1"])
def test_no_written_cell_is_a_formula(cell):
    assert as_text_cell(cell) == f"'{cell}"


def test_an_id_is_no_formula_either(generate, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n=A1,\n-5,\n")
    generate(tmp_path / "a.csv", "-o", tmp_path / "out.csv")
    assert [row[0] for row in cells_of(tmp_path / "out.csv")] == ["id", "'=A1", "-5"]


def test_add_keeps_every_other_cell_and_the_files_form(generate, tmp_path):
    file = tmp_path / "a.csv"
    file.write_bytes('\ufeffExport\r\nNo;Title;Note\r\n007;pruning;"=1\n2"\r\n\r\nNA;;x\r\n'.encode())
    assert generate(file, "--add", "Tags", "--kind", "present", "-o", file)[0] == 0
    assert (
        file.read_bytes().decode()
        == '\ufeffExport\r\nNo;Title;Note;Tags\r\n007;pruning;"=1\n2";pruning\r\n\r\nNA;;x;\r\n'
    )


def test_fill_fills_and_marks_only_empty_cells(generate, tmp_path):
    (tmp_path / "a.txt").write_text('TI\tDE\tUT\n"pruning"\t\t1\t\nphishing\tmine\t2\t\n')
    out = generate(tmp_path / "a.txt", "--fill", "de", "--kind", "present")[1]
    assert out == 'TI\tDE\tUT\tDE_generated\n"pruning"\tpruning\t1\ttrue\nphishing\tmine\t2\t\n'


def test_fill_in_json_lines_and_parquet(generate, tmp_path):
    rows = [{"n": 1, "text": "pruning", "tags": []}, {"n": 2, "text": "phishing", "tags": ["mine"]}]
    expected = [rows[0] | {"tags": ["pruning"], "tags_generated": True}, rows[1] | {"tags_generated": False}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert rows_of(generate(tmp_path / "a.jsonl", "--fill", "tags", "--kind", "present")[1]) == expected
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    generate(tmp_path / "a.parquet", "--fill", "tags", "--kind", "present", "-o", tmp_path / "b.parquet")
    assert pq.read_table(tmp_path / "b.parquet").to_pylist() == expected


def test_a_bad_row_stops_the_run_or_is_recorded(generate, tmp_path):
    source, output = tmp_path / "a.csv", tmp_path / "out.jsonl"
    source.write_text("title,abstract\npruning,\na,b,c\nphishing,\n")
    output.write_text("precious")
    status, _, err = generate(source, "-o", output)
    assert (status, output.read_text()) == (1, "precious")
    assert "row 2 (line 3)" in err
    generate(source, "-o", output, "--skip-bad-rows")
    assert [(row["id"], "error" in row) for row in rows_of(output.read_text())] == [(1, False), (2, True), (3, False)]
    generate(source, "-o", tmp_path / "out.csv", "--skip-bad-rows", "--add", "tags")
    assert cells_of(tmp_path / "out.csv")[2] == [
        "a",
        "b",
        "",
        f"{source}, row 2 (line 3): 3 cells under a header of 2.",
        "c",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv does not exist"),
        ([TRAIN, "-o", TRAIN], "would overwrite the input"),
        ([TRAIN, "-o", "out.xlsx"], "--output must be"),
        ([TRAIN, "--add", "title"], "already has a column"),
        ([TRAIN, "--fill", "tags"], "no column 'tags' to fill"),
        ([TRAIN, "--top-k", 0], "--top-k must be at least 1"),
        ([TRAIN, "--model", "nothing"], "is not a folder"),
        ([TRAIN, "--encoding", "nothing"], "unknown encoding"),
        ([TRAIN, "--format", "nothing"], "--format must be one of bibtex, "),
        ([TRAIN, "--device", "cuda:99"], "--device is cuda:99, which cannot be used"),
    ],
)
def test_mistakes_get_a_message(generate, arguments, message):
    status, out, err = generate(*arguments)
    assert (status, out) == (1, "")
    assert message in err


@pytest.mark.slow
def test_two_processes_give_the_same_rows(generate, tiny_folder, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text("".join(json.dumps({"text": DOCUMENTS[row % 12]["title"]}) + "\n" for row in range(600)))
    run_two(
        "generate", source, "--model", tiny_folder, "--top-k=2", "--num-beams=1", "--output", tmp_path / "out.jsonl"
    )
    assert (tmp_path / "out.jsonl").read_text() == generate(source)[1]


def test_a_fault_of_ours_is_not_shown_as_the_users(generate, monkeypatch):
    monkeypatch.setattr(KeyphraseGenerationPipeline, "__call__", lambda *_: int("x"))
    with pytest.raises(ValueError, match="invalid literal"):
        generate(TRAIN)


def test_messages_name_flags(generate, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"x": 1}')
    assert "with --abstract-column. To pass over bad rows, add --skip-bad-rows." in generate(tmp_path / "a.jsonl")[2]


@pytest.mark.slow
def test_help_imports_nothing_heavy(tmp_path):
    for name in ("torch", "numpy", "fsspec"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('{name} was imported')")
    assert "--top-k" in python("-m", "kp_transformers", "generate", "--help", env={"PYTHONPATH": str(tmp_path)})


def test_a_private_output_stays_private(generate, tmp_path):
    output = tmp_path / "out.jsonl"
    output.touch(0o600)
    assert generate(TRAIN, "--output", output)[0] == 0
    assert output.stat().st_mode & 0o777 == 0o600
