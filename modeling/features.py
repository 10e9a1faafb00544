"""The text step that both models share: a passage's word ids, candidate spans and their features."""

import functools
from collections.abc import Sequence

import numpy as np
import torch

from .lexicon import NUMBER, Count, Lexicon
from .passage import Passage
from .spans import LONGEST_PHRASE, Spans, find_sorted, shifted
from .words import Trait, Word

KEY_FEATURES = 11
WORD_FEATURES = 3 * KEY_FEATURES + len(Trait) + 14
SPAN_FEATURES = 5 * KEY_FEATURES + LONGEST_PHRASE + 9
_FREQUENCY, _KEYPHRASENESS = 1, 7  # columns of the key features


class Reading:
    """One passage as a lexicon sees it. Features are scaled to lie roughly between 0 and 2.

    Args:
        leave_out: a training document's own keyphrases.
        wanted: the sorted hashes of phrases that are candidates wherever they stand whole.
    """

    def __init__(
        self,
        passage: Passage,
        lexicon: Lexicon,
        leave_out: Sequence[Sequence[Word]] | None = None,
        wanted: np.ndarray | None = None,
    ) -> None:
        self.wanted = wanted
        self.passage = passage
        self.lexicon = lexicon
        self.spans = Spans(passage)
        self.counts = lexicon.statistics(self.spans, leave_out)

    def word_ids(self, replace_digits: bool) -> np.ndarray:
        ids = self.lexicon.word_ids(self.passage.hashes)
        return np.where(self.passage.traits[Trait.NUMBER], NUMBER, ids) if replace_digits else ids

    @functools.cached_property
    def candidates(self) -> np.ndarray:
        """The cells of the span grid that may be keyphrases: likely ones, known keyphrases and expansions."""
        spans = self.spans
        vouched = (self.counts[:, Count.PRESENT_KEYPHRASE] > 0) | (self._acronyms[0] > 0)
        if self.wanted is not None:
            vouched |= find_sorted(self.wanted, spans.keys) >= 0
        return spans.likely | (spans.whole & vouched[spans.key_of])

    @functools.cached_property
    def frequencies(self) -> np.ndarray:
        """[keys]: how often each stands in the passage."""
        return np.bincount(self.spans.key_of.ravel(), minlength=len(self.spans.keys)) * (self.spans.keys != 0)

    @functools.cached_property
    def _acronyms(self) -> np.ndarray:
        """[2, keys]: for an expansion, how often its acronym occurs; for an acronym, how often its expansion does."""
        partners = np.zeros((2, len(self.spans.keys)))
        for acronym, start, length in self.spans.definitions:
            short, long = self.spans.key_of[0, acronym], self.spans.key_of[length - 1, start]
            partners[0, long], partners[1, short] = self.frequencies[short], self.frequencies[long]
        return partners

    @functools.cached_property
    def _key_features(self) -> np.ndarray:
        """[keys, KEY_FEATURES], zero for the key of cells that are no run."""
        spans, size = self.spans, len(self.passage)
        first = np.full(len(spans.keys), size)
        np.minimum.at(first, spans.key_of.ravel(), np.tile(np.arange(size), LONGEST_PHRASE))
        in_text, keyphrase, present, part = self.counts.T
        columns = [
            np.ones(len(first)),
            np.log(np.maximum(self.frequencies, 1)),
            first < self.passage.title_length,
            np.exp(-first / 16),
            np.exp(-first / 96),
            np.log1p(in_text) / 5,
            np.log1p(keyphrase) / 2,
            np.log((present + 0.1) / (np.maximum(in_text, present) + 5)) / 3 + 1.3,
            np.log((part + 0.3) / (np.maximum(in_text, part) + 3)) / 2 + 1.2,
            *np.log1p(self._acronyms),
        ]
        return np.stack(columns, axis=1, dtype=np.float32) * (spans.keys != 0)[:, None]

    def word_features(self) -> np.ndarray:
        """[words, WORD_FEATURES]: of the word, of the pairs that it is in, and of the best spans around it."""
        passage, key_of = self.passage, self.spans.key_of
        positions = np.arange(len(passage))
        before = self._cells(1, positions - 1)
        spans_here = self._key_features[:, [_FREQUENCY, _KEYPHRASENESS]].T[:, key_of[1:]] * self.candidates[1:]
        spans_ending_here = np.stack([shifted(spans_here[:, row], -row - 1) for row in range(LONGEST_PHRASE - 1)], 1)
        sentences = passage.traits[Trait.SENTENCE_END].cumsum()
        columns = [
            *passage.traits,
            *spans_here.max(1),
            *spans_ending_here.max(1),
            *self._key_features[key_of[2]].T[[_FREQUENCY, _KEYPHRASENESS]],
            passage.joined,
            shifted(passage.joined, 1),
            positions < passage.title_length,
            sentences == 0,
            positions / len(passage),
            np.full(len(passage), passage.title_length > 0),
            np.full(len(passage), passage.traits[Trait.CAPITALIZED].any()),
            np.full(len(passage), np.log(len(passage)) - 5),
        ]
        keyed = [self._key_features[keys] for keys in (key_of[0], key_of[1], before)]
        return np.concatenate([*keyed, np.stack(columns, axis=1, dtype=np.float32)], axis=1)

    def span_features(self) -> np.ndarray:
        """[candidates, SPAN_FEATURES]: of the span, and of the runs one word longer and shorter at either end."""
        rows, starts = np.nonzero(self.candidates)
        passage, ends = self.passage, starts + rows
        own = self.spans.key_of[rows, starts]
        rivals = [self._cells(rows + longer, starts + move) for longer, move in ((1, 0), (1, -1), (-1, 0), (-1, 1))]
        outside = passage.traits[Trait.BREAK] | passage.traits[Trait.STOP]
        capitals = np.append(0, passage.traits[Trait.CAPITALIZED].cumsum())
        columns = [
            *(rows == np.arange(LONGEST_PHRASE)[:, None]),
            *(self.frequencies[longer] / self.frequencies[own] for longer in rivals[:2]),
            *(self.frequencies[own] / np.maximum(self.frequencies[part], self.frequencies[own]) for part in rivals[2:]),
            shifted(~outside, -1)[starts],
            shifted(~outside, 1)[ends],
            shifted(passage.joined, 1)[ends],
            (capitals[ends + 1] - capitals[starts]) / (rows + 1),
            starts < passage.title_length,
        ]
        keyed = [self._key_features[keys] for keys in (own, *rivals)]
        return np.concatenate([*keyed, np.stack(columns, axis=1, dtype=np.float32)], axis=1)

    def _cells(self, rows: np.ndarray | int, starts: np.ndarray) -> np.ndarray:
        """Key indices of grid cells that may lie one step outside the grid."""
        return self._bordered_keys[rows + 1, starts + 1]

    @functools.cached_property
    def _bordered_keys(self) -> np.ndarray:
        bordered = np.full(np.add(self.spans.key_of.shape, 2), np.searchsorted(self.spans.keys, 0))
        bordered[1:-1, 1:-1] = self.spans.key_of
        return bordered


def pad(arrays: Sequence[np.ndarray], value: int = 0) -> torch.Tensor:
    """Stack arrays of unequal shapes. No axis of the result is empty."""
    shape = np.max([array.shape for array in arrays], axis=0).clip(min=1)
    padded = np.full((len(arrays), *shape), value, dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)
