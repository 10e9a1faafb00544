"""The chance that a document's authors would list a phrase, from two small networks that are fitted after training."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..inputs.window import Window
from .evidence import Columns, gather_evidence
from .scores import Ranking
from .similarity import Similarity


class ConfidenceNetwork(NamedTuple):
    """Logistic regression on the columns, and on one hidden layer over them."""

    columns: list[str]
    low: np.ndarray  # each column is held within the range that fitting saw, and mapped from it to -1...1
    high: np.ndarray
    hidden: np.ndarray  # [columns + 1, units]; the last row is the biases
    output: np.ndarray  # [columns + 1 + units]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "ConfidenceNetwork":
        return cls(saved["columns"], *(np.array(saved[name]) for name in cls._fields[1:]))

    def to_json(self) -> dict[str, Any]:
        return {"columns": self.columns} | {name: getattr(self, name).round(5).tolist() for name in self._fields[1:]}

    def inputs(self, columns: Columns) -> np.ndarray:
        values = np.array([columns[name] for name in self.columns], float).T.clip(self.low, self.high)
        scaled = (2 * values - self.low - self.high) / np.maximum(self.high - self.low, 1e-3)
        return np.concatenate([scaled, np.ones((len(scaled), 1))], axis=1)

    def __call__(self, columns: Columns) -> np.ndarray:
        """The networks correct the score's own logarithm, so that even unlikely phrases keep their order."""
        # In torch, since NumPy's own threads would go on spinning against torch's.
        inputs, hidden, output = map(torch.from_numpy, (self.inputs(columns), self.hidden, self.output))
        change = inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        return 1 / (1 + np.exp(-columns["log_score"] - change.numpy()))


class Calibration:
    """From a config's `calibration`."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.present, self.absent = (ConfidenceNetwork.from_json(saved[kind]) for kind in ("present", "absent"))

    def __call__(
        self, windows: Sequence[Window], rankings: Sequence[Ranking], similarity: Similarity
    ) -> list[np.ndarray]:
        """The confidences of each document's ranking."""
        evidence = gather_evidence(windows, rankings, similarity)
        confidences = np.empty(len(evidence.is_present))
        confidences[evidence.is_present] = self.present(evidence.present)
        confidences[~evidence.is_present] = self.absent(evidence.absent)
        return np.split(confidences, np.cumsum([len(ranking.hashes) for ranking in rankings[:-1]], dtype=int))
