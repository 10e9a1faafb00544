"""Training beside other runs, on a full disk, and on machines unlike this one."""

from datetime import timedelta

import pytest
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState

from kp_transformers import UsageError, train
from kp_transformers.loading import load_model
from kp_transformers.processes import make_accelerator
from kp_transformers.training import run
from kp_transformers.training.state import STATE_FILE, State

from ..tiny import SMALL_RNN, TRAIN, VALID
from .test_training import RUNS


def small_run(folder, steps):
    return train("rnn-paper", TRAIN, VALID, folder, **SMALL_RNN, max_steps=steps)


def test_a_second_run_is_kept_out_of_the_folder(tmp_path, monkeypatch):
    export = run.export_checkpoint

    def export_after_a_second_run(*arguments):
        monkeypatch.undo()
        with pytest.raises(UsageError, match="Another run is writing"):
            small_run(tmp_path, 2)
        export(*arguments)

    monkeypatch.setattr(run, "export_checkpoint", export_after_a_second_run)
    assert small_run(tmp_path, 1).config.card["steps"] == 1
    assert small_run(tmp_path, 2).config.card["steps"] == 2


@pytest.mark.parametrize("too_large", ["tokenizer.json", "model.safetensors", STATE_FILE])
@pytest.mark.slow
def test_a_failed_write_is_named_and_loses_nothing(tmp_path, too_large):
    resource = pytest.importorskip("resource")
    small_run(tmp_path, 1)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / too_large).stat().st_size - 100, limits[1]))
    try:
        with pytest.raises(OSError, match="Training cannot write to .*File too large"):
            small_run(tmp_path, 2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert State.load(tmp_path).progress.step == 1
    assert load_model(tmp_path).lexicon.phrases
    assert not list(tmp_path.glob(".*"))
    assert small_run(tmp_path, 2).config.card["steps"] == 2


@pytest.mark.slow
def test_workers_give_the_same_weights(tmp_path):
    settings = RUNS["self-attn"] | {"max_steps": 2}
    models = [train("self-attn", TRAIN, VALID, tmp_path / str(n), workers=n, **settings) for n in (0, 2)]
    torch.testing.assert_close(*(model.state_dict() for model in models), rtol=0, atol=0)


def test_training_takes_the_precision_that_a_trainer_has_set(monkeypatch):
    AcceleratorState._reset_state(reset_partial_state=True)
    Accelerator(mixed_precision="no")
    monkeypatch.setenv("ACCELERATE_USE_CPU", "false")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    assert make_accelerator().mixed_precision == "no"


def test_processes_wait_for_hours_of_counting():
    assert make_accelerator().init_handler.to_kwargs()["timeout"] >= timedelta(hours=12)
