import pytest
import torch
from torch.optim.optimizer import register_optimizer_step_pre_hook

from kp_transformers import train

from ..tiny import SMALL_RNN, TRAIN, VALID


def test_the_rate_rises_and_falls_and_gradients_are_clipped(tmp_path):
    rates, norms = [], []

    def watch(optimizer, *_):
        [group] = optimizer.param_groups
        rates.append(group["lr"])
        norms.append(float(torch.cat([weight.grad.flatten() for weight in group["params"]]).norm()))

    schedule = {"learning_rate": 0.012, "warmup_steps": 2, "decay_share": 0.5, "max_steps": 6}
    with register_optimizer_step_pre_hook(watch):
        train("rnn-paper", TRAIN, VALID, tmp_path, **SMALL_RNN, **schedule, max_grad_norm=0.01)
    assert rates == pytest.approx([0.006, 0.012, 0.012, 0.012, 0.008, 0.004])
    assert norms == pytest.approx([0.01] * 6, rel=1e-3)
