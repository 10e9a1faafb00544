import shutil
from pathlib import Path

import pytest

from kp_transformers import KeyphraseGenerationPipeline
from kp_transformers.corpus.journal import Journal
from kp_transformers.corpus.tagging import run_identity, tag_documents

from ..tiny import DOCUMENTS, ROOT, TRAIN


@pytest.fixture
def calls(monkeypatch):
    """Tags five documents at a time, and lists each call's size. `calls.second` runs before the second call."""

    class Calls(list):
        second = None

    def counted(self, documents):
        sizes.append(len(documents))
        if len(sizes) == 2 and sizes.second:
            sizes.second()
        return call(self, documents)

    sizes, call = Calls(), KeyphraseGenerationPipeline.__call__
    monkeypatch.setattr("kp_transformers.corpus.tagging.CHUNK_SIZE", 5)
    monkeypatch.setattr(KeyphraseGenerationPipeline, "__call__", counted)
    return sizes


@pytest.fixture
def source(tmp_path):
    return shutil.copy(TRAIN, tmp_path / "in.jsonl")


def test_workers_write_what_one_process_does(generate, source, tmp_path):
    with open(source, "a") as file:
        file.write("not JSON\n" + TRAIN.read_text())
    outputs = [generate(source, "--skip-bad-rows", "--num-workers", n, "-o", tmp_path / f"{n}.csv")[0] for n in (1, 2)]
    assert outputs == [0, 0]
    assert (tmp_path / "2.csv").read_text() == (tmp_path / "1.csv").read_text()


def interrupt():
    raise KeyboardInterrupt


def test_an_interrupted_run_resumes_with_no_row_lost_or_doubled(generate, calls, source, tmp_path):
    output, calls.second = tmp_path / "out.jsonl", interrupt
    assert generate(source, "-o", output)[0] == 130
    assert not output.exists()
    with (tmp_path / "out.jsonl.partial").open("a") as journal:
        journal.write('[{"keyph')

    assert "with other options." in generate(source, "-o", output, "--kind", "absent")[2]
    source.write_text(TRAIN.read_text().replace("crawler", "spider"))
    assert "with other input." in generate(source, "-o", output)[2]
    shutil.copy(TRAIN, source)
    assert generate(source, "-o", output)[0] == 0
    assert sum(calls[2:]) == len(TRAIN.read_text().splitlines()) - calls[0]  # what was done is not done again
    assert output.read_text() == generate(source)[1]


def test_a_second_run_on_the_same_output_is_refused(generate, calls, source, tmp_path):
    output, second = tmp_path / "out.jsonl", []
    calls.second = lambda: second.extend(generate(source, "-o", output, "--restart"))
    assert generate(source, "-o", output)[0] == 0
    assert second[0] == 1
    assert f"Another run is writing to {output}" in second[2]
    assert output.read_text() == generate(source)[1]


def test_an_input_that_changes_meanwhile_gives_no_output(generate, calls, source, tmp_path):
    calls.second = lambda: source.write_text("".join(TRAIN.read_text().splitlines(keepends=True)[1:]))
    assert "changed while it was being tagged" in generate(source, "-o", tmp_path / "out.jsonl")[2]
    assert not (tmp_path / "out.jsonl").exists()


@pytest.mark.parametrize("line", ["\0\0\n", "[7]\n", "{}\n", "[]\n" * 20])
def test_a_damaged_journal_is_named_before_any_tagging(generate, calls, line, source, tmp_path):
    calls.second = interrupt
    generate(source, "-o", tmp_path / "out.jsonl")
    with (tmp_path / "out.jsonl.partial").open("a") as journal:
        journal.write(line)
    assert "out.jsonl.partial is damaged" in generate(source, "-o", tmp_path / "out.jsonl")[2]
    assert calls == [5, 5]
    assert generate(source, "-o", tmp_path / "out.jsonl", "--restart")[0] == 0


def test_a_run_resumes_where_text_files_get_crlf(generate, calls, monkeypatch, source, tmp_path):
    def open_as_on_windows(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None):
        translates = newline is None and "b" not in mode and "r" not in mode
        return open(file, mode, buffering, encoding, errors, "\r\n" if translates else newline)

    monkeypatch.setattr(Path, "open", open_as_on_windows)
    calls.second = interrupt
    assert [generate(source, "-o", tmp_path / "out.csv")[0] for _ in range(2)] == [130, 0]
    assert (tmp_path / "out.csv").read_bytes().count(b"\r") == 13


def test_documents_are_tagged_once_for_the_same_settings(calls, fitted, tmp_path):
    model, journal = fitted("SelfAttnKP+spans"), tmp_path / "phrases.jsonl"
    tagger = KeyphraseGenerationPipeline(model, top_k=2)
    assert tag_documents(DOCUMENTS, tagger, journal) == tag_documents(DOCUMENTS, tagger, journal)
    assert calls == [5, 5, 2]
    assert tag_documents(DOCUMENTS[1:3], tagger, journal) == tagger(DOCUMENTS[1:3])
    assert len(tag_documents(DOCUMENTS[1:3], KeyphraseGenerationPipeline(model, top_k=1), journal)[0]) == 1


def test_a_new_calibration_is_another_model(default, monkeypatch):
    before = run_identity("text", default)
    monkeypatch.setattr(default.model.config, "calibration", default.model.config.calibration | {"bias": 1})
    after = run_identity("text", default)
    assert [part for part in before if before[part] != after[part]] == ["model"]


def test_a_journal_of_format_1_opens(tmp_path):
    copy = shutil.copy(ROOT / "tests/formats/journal-1.jsonl", tmp_path / "journal")
    journal = Journal(copy, {"input": "a", "model": "b", "options": "c"}, restart=False)
    assert [[phrase["keyphrase"] for phrase in phrases] for phrases in journal] == [["pruning"], []]
