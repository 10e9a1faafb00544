"""Uses of phrases in papers, as the columns of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Uses:
    """Each row says that a paper has a phrase, in some form."""

    paper: np.ndarray
    phrase: np.ndarray
    form: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """The rows of all parts, in order."""
        return cls(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls)))

    def where(self, rows: np.ndarray) -> Self:
        """The rows that a mask or an index picks."""
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    def pairs(self) -> np.ndarray:
        """One number for each row's paper and phrase."""
        return self.paper.astype(np.int64) << 32 | self.phrase


@dataclass(frozen=True)
class Occurrences(Uses):
    """Uses in the texts."""

    start: np.ndarray  # among the words of the whole collection
    length: np.ndarray  # in words
    shows_case: np.ndarray  # its capitals are its own, and not a title's or a sentence's
    is_last: np.ndarray  # no content word follows, as is common after a noun and rare after an adjective


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """1 at each pair of a row and a column, however often it is listed."""
    matrix = sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix
