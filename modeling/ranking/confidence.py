"""The chance that a document's authors would list a phrase, from two small networks that are fitted after training."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .evidence import Columns, Evidence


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
        values = np.stack([columns[name] for name in self.columns], axis=1).clip(self.low, self.high)
        scaled = (2 * values - self.low - self.high) / np.maximum(self.high - self.low, 1e-3)
        return np.concatenate([scaled, np.ones((len(scaled), 1))], axis=1)

    def __call__(self, columns: Columns) -> np.ndarray:
        """The networks correct the score's own logarithm, so that even unlikely phrases keep their order."""
        inputs = self.inputs(columns)
        logits = columns["log_score"] + np.concatenate([inputs, np.tanh(inputs @ self.hidden)], axis=1) @ self.output
        return 1 / (1 + np.exp(-logits))


class Calibration:
    """From a config's `calibration`."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.present, self.absent = (ConfidenceNetwork.from_json(saved[kind]) for kind in ("present", "absent"))

    def __call__(self, evidence: Evidence) -> np.ndarray:
        confidences = np.empty(len(evidence.is_present))
        confidences[evidence.is_present] = self.present(evidence.present)
        confidences[~evidence.is_present] = self.absent(evidence.absent)
        return confidences
