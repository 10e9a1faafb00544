"""What passes between the pipeline and a model's search: the phrases allowed for a window, and their ranking."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .constraints import Request
from .features import Reading
from .lexicon import Lexicon
from .passage import Passage
from .reader import distinct_phrases
from .spans import LONGEST_PHRASE, find_sorted, hash_phrases


class Scope:
    """One window of a document, and the phrases that a search may return for it."""

    def __init__(self, passage: Passage, lexicon: Lexicon, request: Request, given: Sequence[str] = ()) -> None:
        self.request = request
        self.reading = Reading(passage, lexicon, wanted=request.vocabulary.hashes if request.vocabulary else None)
        self.given = distinct_phrases(given)
        self._unwanted = np.sort(np.append(request.excluded.hashes, hash_phrases(self.given)))

    @functools.cached_property
    def _present_cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The row and start in the span grid of one occurrence of each allowed present phrase, in order of hash."""
        spans, request = self.reading.spans, self.request
        rows, starts = np.nonzero(self.reading.candidates & (request.kind != "absent"))
        hashes, firsts = np.unique(spans.hashes[rows, starts], return_index=True)
        rows, starts = rows[firsts], starts[firsts]
        spaces = np.cumsum(~spans.passage.joined)
        allowed = request.allows_length(spaces[starts + rows] - spaces[starts] + 1)
        allowed &= find_sorted(self._unwanted, hashes) < 0
        if request.vocabulary:
            allowed &= find_sorted(request.vocabulary.hashes, hashes) >= 0
        return rows[allowed], starts[allowed]

    @functools.cached_property
    def present(self) -> np.ndarray:
        """The sorted hashes of the allowed present phrases."""
        return self.reading.spans.hashes[self._present_cells]

    def present_word_hashes(self) -> np.ndarray:
        """[present, LONGEST_PHRASE], padded with 0."""
        rows, starts = self._present_cells
        columns = np.arange(LONGEST_PHRASE)
        hashes = self.reading.passage.hashes.take(starts[:, None] + columns, mode="clip")
        return hashes * (columns <= rows[:, None])

    @functools.cached_property
    def not_absent(self) -> np.ndarray:
        """The sorted hashes that may not be offered as absent: all runs of the text, and the unwanted phrases."""
        return np.sort(np.append(self.reading.spans.keys, self._unwanted))


class Ranking(NamedTuple):
    """A search's result for one window, best first."""

    hashes: np.ndarray
    scores: np.ndarray  # each phrase's probability when it was chosen, capped by the score before it
    spell: Callable[[int], str]  # an absent phrase, by its hash

    @classmethod
    def of(cls, hashes: np.ndarray, probabilities: np.ndarray, spell: Callable[[int], str]) -> "Ranking":
        """Drops repeats and the padding, whose probability is 0."""
        real = np.flatnonzero(probabilities > 0)
        kept = real[np.sort(np.unique(hashes[real], return_index=True)[1])]
        return cls(hashes[kept], np.minimum.accumulate(probabilities[kept].clip(max=1)), spell)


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
