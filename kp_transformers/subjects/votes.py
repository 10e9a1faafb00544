"""What a vocabulary's training documents say of a new document's subjects."""

import numpy as np
import torch
from scipy import sparse

from ..modeling.ranking.confidence import Columns
from .candidates import best
from .clues import Reading
from .examples import Examples
from .terms import count_terms, with_title_twice

_NEIGHBOURS = 30
_NEAREST = 5
_REGRESSED = 100
_PROPOSED = 25  # subjects that each kind of vote adds to the candidates
_SOFTNESS = 10  # a neighbour whose cosine is lower by 0.1 has 1/e of the vote


class Votes:
    """The examples' votes on one document.

    Args:
        chances: [subjects], by the labels alone. An example is also near if it has the likely subjects.
    """

    def __init__(self, examples: Examples, reading: Reading, chances: np.ndarray) -> None:
        self._examples = examples
        self._terms = count_terms([with_title_twice(reading.document)])
        self._vector = (reading.text_vector + reading.heading_vector) / 2
        # Each is [examples]. The divisors give the three kinds of cosine much the same spread.
        self._by_words = (examples.weigh(self._terms) @ examples.by_term).toarray()[0]
        self._by_meaning = (examples.vectors @ self._vector).numpy()
        by_labels = examples.assigned @ chances / np.sqrt(examples.sizes * (chances @ chances) + 1e-9)
        by_all = self._by_words + self._by_meaning / 2 + by_labels / 4
        squared_lengths = examples.totals.squared_length.clip(min=0.5)
        self._by_subject = {
            "votes_by_words": self._ballot(self._by_words, _NEIGHBOURS),
            "votes_by_title": self._ballot(self._by_meaning, _NEIGHBOURS),
            "votes_by_labels": self._ballot(by_labels / 2, _NEIGHBOURS),
            "votes_by_all": self._ballot(by_all, _NEIGHBOURS),
            "votes_of_nearest": self._ballot(by_all, _NEAREST),
            "regression": self._regress(best(by_all, _REGRESSED)),
            "centroid_cosine": examples.by_subject @ self._by_words / np.sqrt(squared_lengths),
        }

    def proposals(self) -> np.ndarray:
        """The subjects with the most votes of each kind."""
        proposed = []
        for votes in self._by_subject.values():
            subjects = np.flatnonzero(votes > 0)
            proposed.append(subjects[best(votes[subjects], _PROPOSED)])
        return np.concatenate(proposed)

    def evidence(self, candidates: np.ndarray, label_vectors: torch.Tensor) -> Columns:
        """The columns that come from examples, for sorted `candidates`."""
        columns = {name: votes[candidates] for name, votes in self._by_subject.items()}
        for name in ("votes_by_all", "regression", "centroid_cosine"):
            columns[f"{name}_gap"] = self._by_subject[name].max() - columns[name]
        columns["neighbours_labels_cosine"] = (label_vectors[candidates] @ self._mean_label(label_vectors)).numpy()
        columns |= {name: np.full(len(candidates), value) for name, value in self._facts().items()}
        return columns | self._usage(candidates) | self._own_examples(candidates)

    def topic_evidence(self) -> Columns:
        """Columns of one row: whether the document is as near to the examples as they are to each other."""
        examples = self._examples
        cosines = self._by_meaning / max(float(self._vector.norm()), 1e-9)
        nearest = cosines[best(cosines, _NEAREST)]
        facts = self._facts() | {
            "nearest_example": nearest[0],
            "nearest_examples": nearest.mean(),
            "mean_example": cosines.sum() / max(examples.is_encoded.sum(), 1),
            "beside_usual": nearest[0] - np.median(examples.usual_nearness),
            "beside_loneliest": nearest[0] - np.quantile(examples.usual_nearness, 0.1),
            "nearest_by_words": np.sqrt(self._by_words.max()),
            "known_terms": np.count_nonzero(examples.holders[self._terms.indices]) / max(self._terms.nnz, 1),
        }
        return {name: np.array([value], float) for name, value in facts.items()}

    def _facts(self) -> dict[str, float]:
        return {"examples": np.log(len(self._examples)), "usual_subjects": np.log(self._examples.sizes.mean())}

    def _usage(self, candidates: np.ndarray) -> Columns:
        """How often indexers use a subject: at all, where its label is in the text, and where it is not."""
        examples = self._examples
        terms = examples.label_terms[candidates]
        lacking = terms.copy()
        lacking.data = np.isin(terms.indices, self._terms.indices, invert=True).astype(np.float32)
        is_mentioned = (lacking.sum(axis=1) == 0) & (np.diff(terms.indptr) > 0)
        uses = examples.uses[candidates]
        agreeing = examples.totals.agreeing[candidates]
        rate = np.log((agreeing + 0.2) / (examples.totals.mentioning[candidates] + 2))
        return {
            "uses": np.log1p(uses),
            "is_used": uses > 0,
            "share_of_uses": np.sqrt(uses / len(examples)),
            "is_mentioned": is_mentioned,
            "rate_if_mentioned": np.where(is_mentioned, rate, 0),
            "rate": rate,
            "uses_unmentioned": np.log(uses - agreeing + 0.5) - np.log1p(uses),
        }

    def _own_examples(self, candidates: np.ndarray) -> Columns:
        """How much nearer in meaning the examples of a subject are than all examples."""
        examples = self._examples
        usual = self._by_meaning.sum() / max(examples.is_encoded.sum(), 1)
        nearness = np.where(examples.is_encoded, self._by_meaning - usual, 0)
        own = examples.by_subject[candidates]
        mean = own @ nearness / (own @ examples.is_encoded + 1)
        return {
            "own_examples": mean,
            "own_examples_gap": mean.max() - mean,
            "nearest_own_example": own.multiply(nearness).tocsr().max(axis=1).toarray().ravel(),
        }

    def _mean_label(self, label_vectors: torch.Tensor) -> torch.Tensor:
        """Of the nearest examples' subjects."""
        votes = self._by_subject["votes_by_all"]
        voted = np.flatnonzero(votes)
        mean = torch.from_numpy(votes[voted]).float().square() @ label_vectors[voted]
        return torch.nn.functional.normalize(mean, dim=0)

    def _ballot(self, cosines: np.ndarray, count: int) -> np.ndarray:
        """The root of each subject's share of the neighbours' votes."""
        rows = best(cosines, count)
        weights = np.exp(_SOFTNESS * (cosines[rows] - cosines.max()))
        return np.sqrt(weights @ self._examples.assigned[rows] / weights.sum())

    def _regress(self, rows: np.ndarray) -> np.ndarray:
        """A linear classifier for each subject, as ridge regression on the nearest examples. No weights are stored."""
        terms = self._examples.weighted[rows]
        vectors = self._examples.vectors[rows]
        # With all its million columns, the transpose below would take longer than the rest.
        used, columns = np.unique(terms.indices, return_inverse=True)
        terms = sparse.csr_array((terms.data, columns, terms.indptr), shape=(len(rows), len(used)))
        kernel = torch.from_numpy((terms @ terms.T).toarray()) + vectors @ vectors.T / 2
        nearness = torch.from_numpy(self._by_words[rows] + self._by_meaning[rows] / 2)
        weights = torch.linalg.solve(kernel + torch.eye(len(rows)), nearness).numpy()
        estimates = weights @ self._examples.assigned[rows]
        return np.sign(estimates) * np.sqrt(abs(estimates))
