import copy

import pytest
import torch
from torch import nn

from kp_transformers.training.optimizer import make_optimizer
from kp_transformers.training.recipes import Recipe

RECIPE = Recipe(use_muon=True, learning_rate=0.01, weight_decay=0.1)


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Embedding(20, 16), nn.Linear(16, 24), nn.Tanh(), nn.Linear(24, 16), nn.Linear(16, 1))


def own_optimizer(model):
    optimizer = make_optimizer(model, RECIPE)
    for group in optimizer.param_groups:
        group["lr"] = group["peak_lr"]
    return optimizer


def test_it_steps_as_torchs_muon_and_adamw_do():
    ours, theirs, first = network(), network(), network().state_dict()
    matrices = [theirs[1].weight, theirs[3].weight]
    others = [parameter for parameter in theirs.parameters() if all(parameter is not matrix for matrix in matrices)]
    optimizers = [
        own_optimizer(ours),
        torch.optim.Muon(matrices, lr=0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, lr=0.01, weight_decay=0.1),
    ]
    for _ in range(3):
        for one, other in zip(ours.parameters(), theirs.parameters(), strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    for name, expected in theirs.state_dict().items():
        # torch's Muon rounds to bfloat16.
        assert (ours.state_dict()[name] - expected).norm() < 0.03 * (expected - first[name]).norm()


@pytest.mark.parametrize(("factor", "moves"), [(1.0, True), (torch.inf, False)])
def test_a_step_that_overflows_under_a_gradient_scaler_is_skipped(factor, moves):
    model, scaler = network(), torch.amp.GradScaler("cpu")
    before = copy.deepcopy(model)
    scaler.scale(model(torch.arange(20)).sum() * factor).backward()
    scaler.step(own_optimizer(model))
    assert {not torch.equal(*pair) for pair in zip(model.parameters(), before.parameters(), strict=True)} == {moves}
