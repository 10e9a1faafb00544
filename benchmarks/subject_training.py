"""Trains one of the shipped networks on lessons."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from kp_transformers.modeling.ranking.confidence import Columns, ConfidenceNetwork

_STEPS = 1500
_BATCH = 512
_LEARNING_RATE = 0.02
_DECAY = 5e-5
_OUTLIERS = 0.0005  # the share of a column's values at each end that its range leaves out


class Rows(NamedTuple):
    """Evidence, with the right answer and a weight for each row."""

    columns: Columns
    answers: np.ndarray
    weights: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        """All the rows of the parts."""
        columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
        answers = np.concatenate([part.answers for part in parts])
        return cls(columns, answers, np.concatenate([part.weights for part in parts]))


def train_network(rows: Rows, units: int, steps: int = _STEPS, decay: float = _DECAY) -> ConfidenceNetwork:
    """Minimizes the weighted log loss with Adam. There are too many rows for `fit_network`, which sees all at once."""
    low = np.array([np.quantile(column.astype(float), _OUTLIERS) for column in rows.columns.values()])
    high = np.array([np.quantile(column.astype(float), 1 - _OUTLIERS) for column in rows.columns.values()])
    random = np.random.default_rng(0)
    start = random.normal(size=(len(low) + 1, units)) / np.sqrt(len(low))
    network = ConfidenceNetwork(list(rows.columns), low, high, start, np.zeros(len(start) + units))
    inputs = torch.tensor(network.inputs(rows.columns), dtype=torch.float32)
    offsets = torch.tensor(rows.columns["log_score"], dtype=torch.float32)
    answers = torch.tensor(rows.answers, dtype=torch.float32)
    weights = torch.tensor(rows.weights / rows.weights.mean(), dtype=torch.float32)

    hidden = torch.tensor(network.hidden, dtype=torch.float32, requires_grad=True)
    output = torch.tensor(network.output, dtype=torch.float32, requires_grad=True)
    optimizer = torch.optim.Adam([hidden, output], _LEARNING_RATE, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for batch in torch.from_numpy(random.integers(len(answers), size=(steps, _BATCH))):
        own = inputs[batch]
        logits = offsets[batch] + own @ output[: len(hidden)] + (own @ hidden).tanh() @ output[len(hidden) :]
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, answers[batch], weights[batch]).backward()
        optimizer.step()
        schedule.step()
    trained = network._replace(hidden=hidden.detach().double().numpy(), output=output.detach().double().numpy())
    return ConfidenceNetwork.from_json(trained.to_json())
