"""What a vocabulary's training documents say of a new document's subjects."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import regex
import torch
from scipy import sparse

from ..modeling.documents import Document
from ..modeling.ranking.confidence import Columns
from .candidates import Clues, best

_TERMS = 2**20
# The first six letters of a word serve as its stem in any language, and scripts without spaces give pairs.
_TERM = regex.compile(r"(?=([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]{2})).|\b(\w{2,6})")
_READ = 5000  # characters of a document
_NEIGHBOURS = 30
_NEAREST = 5
_REGRESSED = 100
_PROPOSED = 25  # subjects that each kind of vote adds to the candidates
_SOFTNESS = 10  # a neighbour whose cosine is lower by 0.1 has 1/e of the vote


def count_terms(texts: Iterable[str]) -> sparse.csr_array:
    terms: list[int] = []
    counts: list[int] = []
    bounds = [0]
    for text in texts:
        found = Counter(map("".join, _TERM.findall(text[:_READ].lower())))
        terms += [zlib.crc32(term.encode(errors="replace")) % _TERMS for term in found]
        counts += found.values()
        bounds.append(len(terms))
    matrix = sparse.csr_array((np.array(counts, np.float32), terms, bounds), shape=(len(bounds) - 1, _TERMS))
    matrix.sum_duplicates()
    return matrix


def with_title_twice(document: Document) -> str:
    return f"{document.title} {document.title} {document.body}"


class Votes(NamedTuple):
    """For one document."""

    by_subject: Columns  # each [subjects]; the best of each become candidates
    terms: sparse.csr_array  # [1, terms]
    label_vector: torch.Tensor  # the mean of the nearest examples' subjects
    own_subjects: np.ndarray | None  # of a training document, which must not see them

    def proposals(self) -> np.ndarray:
        voted = ((np.flatnonzero(votes > 0), votes) for votes in self.by_subject.values())
        return np.concatenate([places[best(votes[places], _PROPOSED)] for places, votes in voted])


class Examples:
    """Training documents, as hashed terms, the vectors of their titles, and their subjects.

    Args:
        counts: [documents, terms], and `assigned` is [documents, subjects].
        label_terms: [subjects, terms].
        totals: [3, subjects], which are slow to work out: how many documents have all terms of its label, how many of
            those have it, and the squared length of the sum of its documents.
    """

    def __init__(
        self,
        counts: sparse.csr_array,
        titles: torch.Tensor,
        assigned: sparse.csr_array,
        label_terms: sparse.csr_array,
        totals: np.ndarray | None = None,
    ) -> None:
        self.counts = counts
        self.titles = titles.half().float()
        self.assigned = assigned
        self.label_terms = label_terms
        self._rarity = np.log((counts.shape[0] + 1) / (np.bincount(counts.indices, minlength=_TERMS) + 1), dtype="f")
        self._weighted = self._weigh(counts)
        self._by_term = self._weighted.T.tocsr()
        self._by_subject = assigned.T.tocsr()
        self._uses = assigned.sum(axis=0)
        self._sizes = assigned.sum(axis=1)
        if totals is None:
            totals = np.vstack([self._count_mentions(), (self._by_subject @ self._weighted).power(2).sum(axis=1)])
        self.totals = totals.astype(np.float32)

    def vote(
        self, document: Document, clues: Clues, chances: np.ndarray, label_vectors: torch.Tensor, own: int | None = None
    ) -> Votes:
        """`chances` are those of all subjects without examples. `own` is the row of a training document."""
        terms = count_terms([with_title_twice(document)])
        by_words = (self._weigh(terms) @ self._by_term).toarray()[0]
        by_title = (self.titles @ clues.vectors[:2].mean(0)).numpy()
        by_labels = ((self.assigned @ chances) / np.sqrt(self._sizes * (chances @ chances) + 1e-9)).astype("f")
        own_subjects = None
        squares = self.totals[2]
        if own is not None:
            own_subjects = self.assigned[[own]].toarray()[0]
            squares = squares - own_subjects * (2 * (self._by_subject @ by_words) - by_words[own])
            for cosines in (by_words, by_title, by_labels):
                cosines[own] = 0
        by_all = by_words + by_title / 2 + by_labels / 4
        rows = best(by_all, _REGRESSED + 1)
        rows = rows[rows != own][:_REGRESSED]
        views = {"words": by_words, "title": by_title, "labels": by_labels / 2, "all": by_all}
        votes = {f"votes_by_{name}": self._ballot(cosines, _NEIGHBOURS, own) for name, cosines in views.items()}
        votes["votes_of_nearest"] = self._ballot(by_all, _NEAREST, own)
        votes["regression"] = self._regress(rows, by_words, by_title)
        votes["centroid_cosine"] = (self._by_subject @ by_words) / np.sqrt(squares.clip(min=0.5))
        near = np.flatnonzero(votes["votes_by_all"])
        mean = torch.from_numpy(votes["votes_by_all"][near]).float().square() @ label_vectors[near]
        return Votes(votes, terms, torch.nn.functional.normalize(mean, dim=0), own_subjects)

    def describe(self, votes: Votes, candidates: np.ndarray, label_vectors: torch.Tensor) -> Columns:
        own = 0 if votes.own_subjects is None else votes.own_subjects[candidates]
        terms = self.label_terms[candidates]
        lacking = terms.copy()
        lacking.data = np.isin(terms.indices, votes.terms.indices, invert=True).astype("f")
        is_mentioned = (lacking.sum(axis=1) == 0) & (np.diff(terms.indptr) > 0)
        counted = is_mentioned & (votes.own_subjects is not None)
        mentioning = self.totals[0, candidates] - counted
        agreeing = self.totals[1, candidates] - np.where(counted, own, 0)
        uses = self._uses[candidates] - own
        rate = np.log((agreeing.clip(min=0) + 0.2) / (mentioning.clip(min=0) + 2))
        return {name: column[candidates] for name, column in votes.by_subject.items()} | {
            "uses": np.log1p(uses),
            "is_used": uses > 0,
            "is_mentioned": is_mentioned,
            "rate_if_mentioned": np.where(is_mentioned, rate, 0),
            "rate": rate,
            "uses_unmentioned": np.log((uses - agreeing).clip(min=0) + 0.5) - np.log1p(uses),
            "neighbours_labels_cosine": (label_vectors[candidates] @ votes.label_vector).numpy(),
        }

    def _ballot(self, cosines: np.ndarray, count: int, own: int | None) -> np.ndarray:
        """The root of each subject's share of the neighbours' votes."""
        rows = best(cosines, count)
        rows = rows[rows != own]
        weights = np.exp(_SOFTNESS * (cosines[rows] - cosines.max()))
        return np.sqrt(weights @ self.assigned[rows] / max(weights.sum(), 1e-9))

    def _regress(self, rows: np.ndarray, by_words: np.ndarray, by_title: np.ndarray) -> np.ndarray:
        """A linear classifier for each subject, as ridge regression on the nearest examples. No weights are stored."""
        terms = self._weighted[rows]
        titles = self.titles[rows]
        used, columns = np.unique(terms.indices, return_inverse=True)
        terms = sparse.csr_array((terms.data, columns, terms.indptr), shape=(len(rows), len(used)))
        kernel = torch.from_numpy((terms @ terms.T).toarray()) + titles @ titles.T / 2 + torch.eye(len(rows))
        weights = torch.linalg.solve(kernel, torch.from_numpy(by_words[rows] + by_title[rows] / 2)).numpy()
        estimates = weights @ self.assigned[rows]
        return np.sign(estimates) * np.sqrt(abs(estimates))

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        """TF-IDF, at unit length."""
        weights = (1 + np.log(counts.data)) * self._rarity[counts.indices]
        rows = counts.tocoo(copy=False).row
        lengths = np.sqrt(np.bincount(rows, weights**2)).astype("f") + 1e-9
        return sparse.csr_array((weights / lengths[rows], counts.indices, counts.indptr), shape=counts.shape)

    def _count_mentions(self) -> np.ndarray:
        by_term = self.counts.T.tocsr().sign()
        mentions = []
        for start in range(0, self.label_terms.shape[0], 1000):
            labels = self.label_terms[start : start + 1000].sign()
            shared = labels @ by_term
            shared.data = shared.data == np.repeat(np.diff(labels.indptr), np.diff(shared.indptr))
            mentions.append([shared.sum(axis=1), shared.multiply(self._by_subject[start : start + 1000]).sum(axis=1)])
        return np.concatenate(mentions, axis=1).astype(np.int32)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"titles": self.titles.half().numpy(), "totals": self.totals}
        for name in ("counts", "assigned", "label_terms"):
            matrix = getattr(self, name)
            arrays[f"{name}/values"] = matrix.data.astype(np.float16)
            arrays[f"{name}/columns"] = matrix.indices.astype(np.int32)
            arrays[f"{name}/bounds"] = matrix.indptr
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Examples":
        def matrix(name: str, width: int) -> sparse.csr_array:
            values = arrays[f"{name}/{'values'}"]
            columns = arrays[f"{name}/{'columns'}"]
            bounds = arrays[f"{name}/{'bounds'}"]
            return sparse.csr_array((values.astype(np.float32), columns, bounds), shape=(len(bounds) - 1, width))

        assigned = matrix("assigned", arrays["totals"].shape[1])
        titles = torch.from_numpy(arrays["titles"])
        return cls(matrix("counts", _TERMS), titles, assigned, matrix("label_terms", _TERMS), arrays["totals"])
