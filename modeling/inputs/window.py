"""A passage with its spans, their counts in the training set, and its candidate phrases."""

import functools
from collections.abc import Sequence

import numpy as np

from ..text.hashing import find_sorted
from ..text.passage import Passage
from ..text.spans import Spans
from ..text.words import Word
from .lexicon import Count, Lexicon


class Window:
    """A stretch of text as a lexicon sees it.

    Args:
        leave_out: a training document's own keyphrases.
        wanted: the sorted hashes of phrases that are candidates wherever they stand whole.
        hide_below: read phrases that are in fewer training texts as new, as those of another field would be.
    """

    def __init__(
        self,
        passage: Passage,
        lexicon: Lexicon,
        leave_out: Sequence[Sequence[Word]] | None = None,
        wanted: np.ndarray | None = None,
        hide_below: int = 0,
    ) -> None:
        self.wanted = wanted
        self.passage = passage
        self.lexicon = lexicon
        self.spans = Spans(passage)
        self.counts = lexicon.statistics(self.spans, leave_out)
        self.hidden = self.counts[:, Count.IN_TEXT] < hide_below
        self.counts[self.hidden] = 0

    @functools.cached_property
    def candidates(self) -> np.ndarray:
        """The cells of the span grid that may be keyphrases: likely ones, known keyphrases and expansions."""
        spans = self.spans
        vouched = self.counts[:, Count.PRESENT_KEYPHRASE] > 0
        for _, start, length in spans.definitions:
            vouched[spans.key_of[length - 1, start]] = True
        if self.wanted is not None:
            vouched |= find_sorted(self.wanted, spans.keys) >= 0
        return spans.likely | (spans.whole & vouched[spans.key_of])

    @functools.cached_property
    def frequencies(self) -> np.ndarray:
        """[keys]: how often each stands in the passage."""
        return np.bincount(self.spans.key_of.ravel(), minlength=len(self.spans.keys)) * (self.spans.keys != 0)

    @functools.cached_property
    def unfamiliarity(self) -> float:
        """The share of the text's pairs of content words that the lexicon has not counted."""
        pairs = self.spans.key_of[1][self.spans.likely[1]]
        return float(np.mean(self.counts[pairs, Count.IN_TEXT] == 0)) if len(pairs) else 0.0
