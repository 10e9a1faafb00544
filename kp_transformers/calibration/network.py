"""Fitting a network that turns columns of evidence into a chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..modeling.ranking.confidence import Columns, ConfidenceNetwork


class Answered(NamedTuple):
    """The evidence for some phrases, and whether each is right."""

    columns: Columns
    answers: np.ndarray

    def only(self, kept: np.ndarray) -> "Answered":
        return Answered({name: column[kept] for name, column in self.columns.items()}, self.answers[kept])

    @classmethod
    def join(cls, parts: Sequence["Answered"]) -> "Answered":
        columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
        return cls(columns, np.concatenate([part.answers for part in parts]))


@torch.enable_grad()
def fit_network(columns: Columns, answers: np.ndarray, units: int = 8, shrinkage: float = 1.0) -> ConfidenceNetwork:
    """Each weight has a normal prior, so a few documents leave the confidence near the score.

    Args:
        units: of the hidden layer.
        shrinkage: the prior's precision. That of the bias and of the score's own weight is always 1.
    """
    values = np.array(list(columns.values()), float).T if len(answers) else np.zeros((1, len(columns)))
    start = np.random.default_rng(0).normal(size=(len(columns) + 1, units)) / 2
    network = ConfidenceNetwork(list(columns), values.min(0), values.max(0), start, np.zeros(len(start) + units))
    inputs = _tensor(network.inputs(columns))
    offsets = _tensor(columns["log_score"])
    targets = _tensor(answers)
    hidden = _tensor(network.hidden)
    output = _tensor(network.output)
    precisions = torch.full_like(output, shrinkage)
    precisions[[network.columns.index("log_score"), len(columns)]] = 1
    optimizer = torch.optim.LBFGS(
        [hidden.requires_grad_(), output.requires_grad_()], max_iter=200, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = offsets + inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        total = torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
        total = total + (shrinkage * hidden.square().sum() + precisions @ output.square()) / 2
        total.backward()
        return total

    optimizer.step(loss)
    return network._replace(hidden=hidden.detach().double().numpy(), output=output.detach().double().numpy())


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.tensor(array, dtype=torch.float32)
