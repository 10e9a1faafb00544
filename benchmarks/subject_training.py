"""Trains one of the shipped networks on lessons."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from kp_transformers.modeling.ranking.confidence import Columns, ConfidenceNetwork

_STEPS = 4000
_BATCH = 1024
_LEARNING_RATE = 0.02
_DECAY = 3e-5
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
    # Most columns stay near one end of their range, which would saturate the hidden units from the start.
    means = inputs[:, :-1].mean(0)
    inputs[:, :-1] -= means
    offsets = torch.tensor(rows.columns["log_score"], dtype=torch.float32)
    answers = torch.tensor(rows.answers, dtype=torch.float32)
    batches = random.choice(len(answers), size=(steps, _BATCH), p=rows.weights / rows.weights.sum())

    hidden = torch.tensor(network.hidden, dtype=torch.float32, requires_grad=True)
    output = torch.tensor(network.output, dtype=torch.float32, requires_grad=True)
    optimizer = torch.optim.Adam([hidden, output], _LEARNING_RATE, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, steps)
    for batch in torch.from_numpy(batches):
        own = inputs[batch]
        logits = offsets[batch] + own @ output[: len(hidden)] + (own @ hidden).tanh() @ output[len(hidden) :]
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, answers[batch]).backward()
        optimizer.step()
        schedule.step()
    trained = network._replace(hidden=hidden.detach().double().numpy(), output=output.detach().double().numpy())
    return ConfidenceNetwork.from_json(_for_raw_inputs(trained, means.numpy()).to_json())


def _for_raw_inputs(network: ConfidenceNetwork, means: np.ndarray) -> ConfidenceNetwork:
    """The network learned from inputs less their `means`. In the result, the biases take those away."""
    bias = len(means)  # the place of the input that is always one
    hidden = network.hidden.copy()
    output = network.output.copy()
    hidden[bias] -= means @ hidden[:bias]
    output[bias] -= means @ output[:bias]
    return network._replace(hidden=hidden, output=output)
