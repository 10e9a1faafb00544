"""A search's result for one window, and for a whole document."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np


class Ranking(NamedTuple):
    """A search's result for one window, best first."""

    hashes: np.ndarray
    scores: np.ndarray  # each phrase's probability when it was chosen, capped by the score before it
    spell: Callable[[int], str]  # an absent phrase, by its hash

    @classmethod
    def of(
        cls, hashes: np.ndarray, probabilities: np.ndarray, spell: Callable[[int], str], may_repeat: bool = True
    ) -> "Ranking":
        """Drops repeats and the padding, whose probability is 0."""
        kept = np.flatnonzero(probabilities > 0)
        if may_repeat:
            kept = kept[np.sort(np.unique(hashes[kept], return_index=True)[1])]
        return cls(hashes[kept], np.minimum.accumulate(probabilities[kept].clip(max=1)), spell)

    def only(self, kept: np.ndarray) -> "Ranking":
        """The phrases that these booleans mark."""
        return self._replace(hashes=self.hashes[kept], scores=self.scores[kept])


def merge_rankings(rankings: Sequence[Ranking], sizes: Sequence[int]) -> Ranking:
    """One ranking for a document from those of its windows, by the mean of their scores."""
    if len(rankings) == 1:
        return rankings[0]
    # A text says early what it is about, so earlier windows weigh more.
    weights = np.array(sizes) / np.sqrt(np.arange(1, len(sizes) + 1))
    weighted = np.concatenate([ranking.scores * weight for ranking, weight in zip(rankings, weights, strict=True)])
    hashes, firsts, groups = np.unique(
        np.concatenate([ranking.hashes for ranking in rankings]), return_index=True, return_inverse=True
    )
    scores = np.bincount(groups, weighted) / weights.sum()
    owners = np.repeat(np.arange(len(rankings)), [len(ranking.hashes) for ranking in rankings])[firsts]
    order = np.argsort(-scores, kind="stable")
    return Ranking(hashes[order], scores[order], lambda key: rankings[owners[np.searchsorted(hashes, key)]].spell(key))
