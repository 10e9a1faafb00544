"""The chance that a document's authors would list a phrase, from small networks that are fitted after training."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..inputs.window import Window
from .evidence import Columns, Evidence, gather_evidence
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


def strangeness(window: Window) -> float:
    """How unlike an abstract a text is. A few new pairs of words say less than many."""
    return window.unfamiliarity * math.log(len(window.passage))


class Calibration:
    """From a config's `calibration`."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.present, self.absent = (ConfidenceNetwork.from_json(saved[kind]) for kind in ("present", "absent"))
        self.other_texts = saved.get("other_texts")

    def __call__(
        self, windows: Sequence[Window], rankings: Sequence[Ranking], similarity: Similarity
    ) -> list[np.ndarray]:
        """The confidences of each document's ranking."""
        evidence = gather_evidence(windows, rankings, similarity)
        confidences = np.empty(len(evidence.is_present))
        confidences[evidence.is_present] = self.present(evidence.present)
        confidences[~evidence.is_present] = self.absent(evidence.absent)
        sizes = [len(ranking.hashes) for ranking in rankings]
        if self.other_texts:
            shares = np.interp(list(map(strangeness, windows)), self.other_texts["strangeness"], [0, 1])
            owners = np.repeat(np.arange(len(windows)), sizes)[evidence.is_present]
            if shares.any():
                as_papers = confidences[evidence.is_present]
                as_others = _shared_out(ConfidenceNetwork.from_json(self.other_texts), evidence, as_papers, owners)
                confidences[evidence.is_present] += shares[owners] * (as_others - as_papers)
        return np.split(confidences, np.cumsum(sizes[:-1], dtype=int))


def _shared_out(network: ConfidenceNetwork, evidence: Evidence, former: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """The network's chances, scaled down to a document's former sum: it is to reorder a list, and not lengthen it."""
    chances = network(evidence.present | {"log_score": np.log(former)})
    before, after = (np.bincount(owners, values)[owners] for values in (former, chances))
    return chances * np.minimum(before / after, 1)
