"""The chance that a document's authors would list a phrase, from small networks that are fitted after training."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ..inputs.window import Window
from ..text.hashing import find_sorted
from .evidence import Columns, Evidence, gather_evidence
from .grammar import GrammarTagger
from .scores import Ranking
from .settings import DecodingSettings
from .similarity import Similarity


class RankedDocument(NamedTuple):
    """A search's result for a whole document, and the phrases that the document already has."""

    window: Window
    ranking: Ranking
    given: Sequence[str]

    def within_reach(self, settings: DecodingSettings) -> "RankedDocument":
        """Without the absent phrases that no list would hold, so that they need no confidence."""
        lexicon = self.window.lexicon
        hashes = self.ranking.hashes
        is_present = find_sorted(self.window.spans.keys, hashes) >= 0
        is_offered = ~is_present
        if len(lexicon.inherited_phrases) and not settings.inherited_absent and settings.candidates is None:
            is_offered &= ~lexicon.is_inherited(hashes)
        # Absent phrases' confidences add up to less than 1, so only the first `1 / floor` may reach a floor.
        floor = max(settings.absent_floor, settings.min_confidence or 0)
        is_offered &= is_offered.cumsum() * floor <= 1
        return self._replace(ranking=self.ranking.only(is_present | is_offered))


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
        """[phrases, columns + 1]: the scaled columns, and ones for the biases."""
        values = np.array([columns[name] for name in self.columns], float).T.clip(self.low, self.high)
        scaled = (2 * values - self.low - self.high) / np.maximum(self.high - self.low, 1e-3)
        return np.concatenate([scaled, np.ones((len(scaled), 1))], axis=1)

    def __call__(self, columns: Columns) -> np.ndarray:
        """The networks correct the score's own logarithm, so that even unlikely phrases keep their order."""
        # In torch, since NumPy's own threads would go on spinning against torch's.
        inputs = torch.from_numpy(self.inputs(columns))
        hidden = torch.from_numpy(self.hidden)
        output = torch.from_numpy(self.output)
        change = inputs @ output[: len(hidden)] + (inputs @ hidden).tanh() @ output[len(hidden) :]
        return 1 / (1 + np.exp(-columns["log_score"] - change.numpy()))


class Calibration:
    """Gives confidences by a config's `calibration`."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        self.present = ConfidenceNetwork.from_json(saved["present"])
        self.absent = ConfidenceNetwork.from_json(saved["absent"])
        self.other_texts = saved.get("other_texts")  # only format 3 has it

    def __call__(
        self, documents: Sequence[RankedDocument], similarity: Similarity, grammar: GrammarTagger | None
    ) -> list[np.ndarray]:
        """The confidences of each document's ranking."""
        windows = [document.window for document in documents]
        rankings = [document.ranking for document in documents]
        evidence = gather_evidence(windows, rankings, similarity, grammar)
        sizes = [len(ranking.hashes) for ranking in rankings]
        confidences = self.of_evidence(evidence)
        if self.other_texts:
            owners = np.repeat(np.arange(len(windows)), sizes)[evidence.is_present]
            as_papers = confidences[evidence.is_present]
            confidences[evidence.is_present] = self._for_other_texts(as_papers, evidence.present, windows, owners)
        return np.split(confidences, np.cumsum(sizes[:-1], dtype=int))

    def of_evidence(self, evidence: Evidence) -> np.ndarray:
        """[phrases of all the rankings]. A run of words that is no term has next to no chance, whatever its score."""
        confidences = np.empty(len(evidence.is_present))
        confidences[evidence.is_present] = self.present(evidence.present) * term_share(evidence.present)
        confidences[~evidence.is_present] = self.absent(evidence.absent)
        return confidences

    def _for_other_texts(
        self, as_papers: np.ndarray, columns: Columns, windows: Sequence[Window], owners: np.ndarray
    ) -> np.ndarray:
        """A linear correction, which sets in as a text gets less like an abstract. It only reorders a list."""
        # A few new pairs of words say less than many.
        unlikeness = [window.unfamiliarity * math.log(len(window.passage)) for window in windows]
        shares = np.interp(unlikeness, self.other_texts["strangeness"], [0, 1])[owners]
        as_others = ConfidenceNetwork.from_json(self.other_texts)(columns | {"log_score": np.log(as_papers)})
        growth = np.bincount(owners, as_others)[owners] / np.bincount(owners, as_papers)[owners]
        return as_papers + shares * (as_others / np.maximum(growth, 1) - as_papers)


def term_share(columns: Columns) -> np.ndarray:
    """What a present phrase keeps of its confidence: all of it if it is likelier a term than not."""
    if "is_term" not in columns:
        return np.ones(len(columns["log_score"]))
    return np.clip(2 * columns["is_term"], 0.01, 1) ** 2
