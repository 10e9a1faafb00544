import json
import shutil

import pytest
import torch
from datasets import Dataset

from kp_transformers import UsageError, load_documents, train
from kp_transformers.training.recipes import RECIPES
from kp_transformers.training.state import STATE_FILE, State
from kp_transformers.training.training_data import hold_out

from ..tiny import DOCUMENTS, ROOT, SMALL_RNN, TRAIN, VALID

SMALL = SMALL_RNN | {"batch_size": 6, "epochs": 1.5}


def change_recipe(monkeypatch, name):
    later = RECIPES[name].override(hide_title=0.9, epochs=9, decay_share=0.9, word_dropout=0.5, diversity=0.9)
    monkeypatch.setitem(RECIPES, name, later)


def test_a_changed_recipe_does_not_alter_a_run(tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, "rnn-paper", RECIPES["rnn-paper"].override(**SMALL, num_beams=3))
    train("rnn-paper", TRAIN, VALID, tmp_path / "whole")
    train("rnn-paper", TRAIN, VALID, tmp_path / "broken", time_limit=1e-6)
    change_recipe(monkeypatch, "rnn-paper")
    train("rnn-paper", TRAIN, VALID, tmp_path / "broken")
    whole, broken = (State.load(tmp_path / name) for name in ("whole", "broken"))
    torch.testing.assert_close(broken.model.state_dict(), whole.model.state_dict(), rtol=0, atol=0)
    assert broken.model.decoding_settings() == whole.model.decoding_settings()
    assert broken.progress.settings == whole.progress.settings


def test_a_changed_recipe_does_not_alter_a_run_of_an_earlier_release(tmp_path, monkeypatch):
    sample = ROOT / "tests/formats/v2"
    record = json.loads((sample / "corr-rnn/record.json").read_text())

    def go_on(name, recipe=record["recipe"]):
        run = shutil.copytree(sample / "corr-rnn", tmp_path / name)
        train(recipe, sample / "train.jsonl", sample / "valid.jsonl", run, **record["settings"])
        return State.load(run).model

    expected = go_on("before")
    change_recipe(monkeypatch, record["recipe"])
    model = go_on("after")
    torch.testing.assert_close(model.state_dict(), expected.state_dict(), rtol=0, atol=0)
    assert model.decoding_settings() == expected.decoding_settings()
    with pytest.raises(UsageError, match="other recipe"):
        go_on("other", "rnn-paper")


@pytest.mark.slow
def test_a_run_goes_on_only_from_its_own_start_model(fitted, tmp_path):
    for variant, name in (("RNN", "a/base"), ("RNN", "a/other"), ("CopyRNN", "b/base")):
        fitted(variant).save_pretrained(tmp_path / name)

    def tune(name):
        return train("fine-tune", TRAIN, VALID, tmp_path / "run", start_from=str(tmp_path / name), time_limit=1e-6)

    tune("a/base")
    for name, message in (("a/other", "other start model"), ("b/base", "other start weights")):
        with pytest.raises(UsageError, match=message):
            tune(name)
    shutil.rmtree(tmp_path / "a")
    assert tune("a/base").config.card["start_from"] == "base"


def test_the_advice_on_a_damaged_state_works(tmp_path):
    train("rnn-paper", TRAIN, VALID, tmp_path / "run", **SMALL, max_steps=1)
    state = tmp_path / "run" / STATE_FILE
    state.write_bytes(state.read_bytes()[:-100])
    with pytest.raises(UsageError, match="is damaged .* Choose a new output folder, where `start_from` can name"):
        train("rnn-paper", TRAIN, VALID, tmp_path / "run", **SMALL)
    train("fine-tune", TRAIN, VALID, tmp_path / "new", start_from=tmp_path / "run", max_steps=1)


def test_without_validation_data_a_run_holds_some_out_and_resumes(cli, tmp_path):
    flags = [f"--set={name}={value}" for name, value in (SMALL | {"time_limit": 1e-6}).items()]
    for step in (1, 2):
        status, _, messages = cli("train", "rnn-paper", "--train", TRAIN, "--output", tmp_path, *flags)
        assert (status, State.load(tmp_path).progress.step) == (0, step)
        assert "Validating on 1 of" in messages
        assert "Training on 11 documents. Dropped 0 " in messages


def test_only_labelled_documents_are_held_out():
    rows = [{"title": f"Paper {n}", "abstract": "", "keyphrases": ["paper"] * (n % 5 == 0)} for n in range(100)]
    training, validation = hold_out(load_documents(Dataset.from_list(rows)))
    assert list(validation["keyphrases"]) == [["paper"]] * 2
    assert sorted([*training["title"], *validation["title"]]) == sorted(row["title"] for row in rows)
    with pytest.raises(UsageError, match="at least two documents"):
        hold_out(load_documents(Dataset.from_list(DOCUMENTS[:1])))
