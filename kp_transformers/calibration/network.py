"""Fitting a network that turns columns of evidence into a chance, and a classifier of the kinds of text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from ..modeling.ranking.confidence import Columns, ConfidenceNetwork, KindClassifier

# The precisions of normal priors.
_BY_KIND_SHRINKAGE = 12
_WORDING_SHRINKAGE = 40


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


def fit_network(
    columns: Columns, answers: np.ndarray, units: int = 8, shrinkage: float = 1.0, kinds: np.ndarray | None = None
) -> ConfidenceNetwork:
    """Each weight has a normal prior, so a few documents leave the confidence near the score.

    Args:
        units: of the hidden layer.
        shrinkage: the prior's precision. That of the bias and of the score's own weight is always 1.
        kinds: [answers, kinds], the chance that a row's text is of each kind. Each kind gets weights of its own.
    """
    values = np.array(list(columns.values()), float).T if len(answers) else np.zeros((1, len(columns)))
    start = np.random.default_rng(0).normal(size=(len(columns) + 1, units)) / 2
    network = ConfidenceNetwork(list(columns), values.min(0), values.max(0), start, np.zeros(len(start) + units))
    inputs = _tensor(network.inputs(columns))
    offsets = _tensor(columns["log_score"])
    targets = _tensor(answers)
    shares = _tensor(np.zeros((len(answers), 0)) if kinds is None else kinds)
    hidden = _tensor(network.hidden)
    output = _tensor(network.output)
    by_kind = torch.zeros(len(hidden), shares.shape[1])
    precisions = torch.full_like(output, shrinkage)
    precisions[[network.columns.index("log_score"), len(columns)]] = 1

    def loss() -> torch.Tensor:
        logits = offsets + inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        logits = logits + (inputs @ by_kind * shares).sum(1)
        prior = shrinkage * hidden.square().sum() + precisions @ output.square()
        prior = prior + _BY_KIND_SHRINKAGE * by_kind.square().sum()
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum") + prior / 2

    _minimize(loss, [hidden, output, by_kind])
    network = network._replace(hidden=_array(hidden), output=_array(output))
    return network._replace(by_kind=_array(by_kind)) if shares.shape[1] else network


def fit_kinds(wordings: np.ndarray, kinds: np.ndarray) -> KindClassifier:
    """From each text's wording to the number of its kind."""
    means = np.append(wordings[:, :-1].mean(0), 0)
    spreads = np.append(wordings[:, :-1].std(0).clip(min=1e-3), 1)
    inputs = _tensor((wordings - means) / spreads)
    targets = torch.from_numpy(kinds)
    weights = torch.zeros(wordings.shape[1], kinds.max() + 1)

    def loss() -> torch.Tensor:
        prior = _WORDING_SHRINKAGE * weights[:-1].square().sum() + weights[-1].square().sum()
        return torch.nn.functional.cross_entropy(inputs @ weights, targets, reduction="sum") + prior / 2

    _minimize(loss, [weights])
    unscaled = _array(weights) / spreads[:, None]
    unscaled[-1] -= means @ unscaled
    return KindClassifier(unscaled)


@torch.enable_grad()
def _minimize(loss: Callable[[], torch.Tensor], weights: list[torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(
        [one.requires_grad_() for one in weights], max_iter=200, line_search_fn="strong_wolfe"
    )

    def with_gradient() -> torch.Tensor:
        optimizer.zero_grad()
        total = loss()
        total.backward()
        return total

    optimizer.step(with_gradient)


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().double().numpy()


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.tensor(array, dtype=torch.float32)
