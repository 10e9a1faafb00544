import csv
import io
import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from kp_transformers import KeyphraseGenerationPipeline
from kp_transformers.data.outputs import as_text_cell

from ..processes import python, run_two
from ..tiny import DOCUMENTS, TRAIN, texts


@pytest.fixture
def generate(cli, tiny_folder):
    return lambda *arguments: cli("generate", "--model", tiny_folder, "--top-k", 2, "--num-beams", 1, *arguments)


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
        ([TRAIN, "--top-k", 0], "top_k must be at least 1"),
        ([TRAIN, "--model", "nothing"], "is not a folder"),
        ([TRAIN, "--encoding", "nothing"], "unknown encoding"),
    ],
)
def test_mistakes_get_a_message(generate, arguments, message):
    status, out, err = generate(*arguments)
    assert (status, out) == (1, "")
    assert message in err


def test_an_interrupted_run_resumes_with_no_row_lost_or_doubled(generate, monkeypatch, tmp_path):
    monkeypatch.setattr("kp_transformers.cli.generate.CHUNK_SIZE", 5)
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(TRAIN.read_text())
    expected, tagged, call = generate(source)[1], [], KeyphraseGenerationPipeline.__call__

    def interrupted_once(self, documents):
        tagged.append(len(documents))
        if len(tagged) == 2:
            raise KeyboardInterrupt
        return call(self, documents)

    monkeypatch.setattr(KeyphraseGenerationPipeline, "__call__", interrupted_once)
    assert generate(source, "-o", output)[0] == 130
    assert not output.exists()
    with (tmp_path / "out.jsonl.partial").open("a") as journal:
        journal.write('{"id": "t6", "keyph')

    assert "with other options." in generate(source, "-o", output, "--kind", "absent")[2]
    source.write_text(TRAIN.read_text().replace("crawler", "spider"))
    assert "with other input." in generate(source, "-o", output)[2]
    source.write_text(TRAIN.read_text())
    assert generate(source, "-o", output)[0] == 0
    assert (output.read_text(), tagged) == (expected, [5, 5, 5, 2])


def test_two_processes_give_the_same_rows(generate, tiny_folder, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text("".join(json.dumps({"text": DOCUMENTS[row % 12]["title"]}) + "\n" for row in range(600)))
    run_two(
        "generate", source, "--model", tiny_folder, "--top-k=2", "--num-beams=1", "--output", tmp_path / "out.jsonl"
    )
    assert (tmp_path / "out.jsonl").read_text() == generate(source)[1]


def test_help_imports_nothing_heavy(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    assert "--top-k" in python("-m", "kp_transformers", "generate", "--help", env={"PYTHONPATH": str(tmp_path)})


def test_a_private_output_stays_private(generate, tmp_path):
    output = tmp_path / "out.jsonl"
    output.touch(0o600)
    assert generate(TRAIN, "--output", output)[0] == 0
    assert output.stat().st_mode & 0o777 == 0o600
