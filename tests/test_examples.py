import runpy
import sys

import datasets
import pytest

import kp_transformers

from .tiny import DOCUMENTS, ROOT, SMALL_RNN, TRAIN, VALID

pytestmark = pytest.mark.slow


@pytest.fixture
def run(monkeypatch, capsys):
    def run_example(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return run_example


def test_tag_csv(run):
    lines = run("tag_csv.py", ROOT / "examples/papers.csv").splitlines()
    assert [line.split()[0] for line in lines] == ["007", "008", "009", "010", "Commonest:"]
    assert "wireless sensor networks" in lines[1]


def test_fine_tune(run, tmp_path):
    assert "'query expansion'" in run("fine_tune.py", TRAIN, VALID, tmp_path)
    assert "The recipe `fine-tune`, starting from `self-attn`," in (tmp_path / "README.md").read_text()


def test_train_kp20k(run, monkeypatch, tmp_path):
    """The sample documents stand in for the Hub's files, in their form, and a small model for the paper's."""
    rows = [
        {"title": row["title"], "abstract": row["abstract"], "keywords": ";".join(row["keyphrases"])}
        for row in DOCUMENTS
    ]
    splits = {"train.json": rows, "valid.json": rows[:2], "test.json": rows[2:3]}
    train = kp_transformers.train
    monkeypatch.setattr(
        datasets,
        "load_dataset",
        lambda _, data_files, split: datasets.Dataset.from_list(splits[data_files.rpartition("/")[2]]),
    )
    monkeypatch.setattr(kp_transformers, "train", lambda *args, **kw: train(*args, **kw, **SMALL_RNN, max_steps=2))
    run("train_kp20k.py", tmp_path)
    assert "for 2 steps on 9 documents.\n\nKP20k (Meng et al. 2017)" in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize("name", ["fine_tune.py", "push_to_hub.py", "tag_csv.py", "train_kp20k.py"])
def test_a_spawned_worker_does_not_run_an_example_again(name, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name])
    monkeypatch.setattr(datasets, "load_dataset", None)
    runpy.run_path(str(ROOT / "examples" / name), run_name="__mp_main__")
    assert not capsys.readouterr().out
