"""A vocabulary's training documents, as they are kept: hashed terms, one vector each, and their subjects."""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse

from .terms import TERMS, without_lone_terms

_LABELS_AT_ONCE = 1000
_SAMPLED = 200  # examples from which the usual distance between them is estimated


class Totals(NamedTuple):
    """Sums over the examples for each subject. They are slow to work out, so they are saved."""

    mentioning: np.ndarray  # examples that have all the terms of its label
    agreeing: np.ndarray  # those of them that have the subject
    squared_length: np.ndarray  # of the sum of its examples' weighted terms


class Examples:
    """Training documents.

    Args:
        counts: [documents, terms].
        vectors: [documents, size], and zeros for a document whose language the encoder cannot read.
        assigned: [documents, subjects].
        label_terms: [subjects, terms].
        totals: of a saved vocabulary.
    """

    def __init__(
        self,
        counts: sparse.csr_array,
        vectors: torch.Tensor,
        assigned: sparse.csr_array,
        label_terms: sparse.csr_array,
        totals: Totals | None = None,
    ) -> None:
        self.counts = counts
        self.vectors = vectors.half().float()  # as they are saved
        self.assigned = assigned
        self.label_terms = label_terms
        self.holders = np.bincount(counts.indices, minlength=TERMS).astype(np.int32)
        self.weighted = self.weigh(counts)
        self.by_term = self.weighted.T.tocsr()
        self.by_subject = assigned.T.tocsr()
        self.uses = assigned.sum(axis=0)
        self.sizes = assigned.sum(axis=1)
        self.is_encoded = self.vectors.any(1).numpy()
        self.totals = totals or self._add_up()

    def __len__(self) -> int:
        return self.counts.shape[0]

    def only(self, rows: np.ndarray) -> "Examples":
        """The examples that there would be if these rows had been all the training documents."""
        counts = without_lone_terms(self.counts[rows])
        return Examples(counts, self.vectors[rows], self.assigned[rows], self.label_terms)

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        """The TF-IDF of any texts' counts, at unit length."""
        rarity = np.log((len(self) + 1) / (self.holders[counts.indices] + 1), dtype=np.float32)
        weights = (1 + np.log(counts.data)) * rarity
        rows = counts.tocoo(copy=False).row
        lengths = np.sqrt(np.bincount(rows, weights**2)).astype(np.float32) + 1e-9
        return sparse.csr_array((weights / lengths[rows], counts.indices, counts.indptr), shape=counts.shape)

    @functools.cached_property
    def usual_nearness(self) -> np.ndarray:
        """For a sample of the examples, the cosine with the nearest other one."""
        rows = np.flatnonzero(self.is_encoded)
        rows = rows[:: math.ceil(len(rows) / _SAMPLED)] if len(rows) else np.zeros(1, int)
        cosines = (self.vectors[rows] @ self.vectors.T).numpy()
        cosines[np.arange(len(rows)), rows] = 0
        return cosines.max(1)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """What `from_arrays` reads."""
        arrays = {"vectors": self.vectors.half().numpy(), "totals": np.array(self.totals)}
        # Only the examples of a vocabulary from format 1 still have lone terms.
        matrices = {
            "counts": without_lone_terms(self.counts),
            "assigned": self.assigned,
            "label_terms": self.label_terms,
        }
        for name, matrix in matrices.items():
            arrays[f"{name}/values"] = matrix.data.astype(np.float16)
            arrays[f"{name}/columns"] = matrix.indices.astype(np.int32)
            arrays[f"{name}/bounds"] = matrix.indptr
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Examples":
        """The examples in a saved vocabulary's arrays."""

        def matrix(name: str, width: int) -> sparse.csr_array:
            values = arrays[f"{name}/values"].astype(np.float32)
            bounds = arrays[f"{name}/bounds"]
            return sparse.csr_array((values, arrays[f"{name}/columns"], bounds), shape=(len(bounds) - 1, width))

        totals = Totals(*arrays["totals"])
        return cls(
            counts=matrix("counts", TERMS),
            vectors=torch.from_numpy(arrays["vectors"]),
            assigned=matrix("assigned", len(totals.mentioning)),
            label_terms=matrix("label_terms", TERMS),
            totals=totals,
        )

    def _add_up(self) -> Totals:
        has_term = self.counts.T.tocsr().sign()
        mentioning = []
        agreeing = []
        for start in range(0, self.label_terms.shape[0], _LABELS_AT_ONCE):
            part = slice(start, start + _LABELS_AT_ONCE)
            labels = self.label_terms[part].sign()
            has_all = labels @ has_term
            has_all.data = has_all.data == np.repeat(np.diff(labels.indptr), np.diff(has_all.indptr))
            mentioning.append(has_all.sum(axis=1))
            agreeing.append(has_all.multiply(self.by_subject[part]).sum(axis=1))
        return Totals(
            mentioning=np.concatenate(mentioning).astype(np.float32),
            agreeing=np.concatenate(agreeing).astype(np.float32),
            squared_length=(self.by_subject @ self.weighted).power(2).sum(axis=1).astype(np.float32),
        )
