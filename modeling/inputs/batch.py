"""Windows of text as a lexicon sees them, one by one and laid end to end."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from ..text.passage import Passage
from ..text.spans import Spans
from ..text.words import Trait, Word, find_sorted
from .lexicon import Count, Lexicon

Tensors = dict[str, torch.Tensor]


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
        return _count_keys(self.spans.key_of, self.spans.keys)

    @functools.cached_property
    def unfamiliarity(self) -> float:
        """The share of the text's pairs of content words that the lexicon has not counted."""
        pairs = self.spans.key_of[1][self.spans.likely[1]]
        return float(np.mean(self.counts[pairs, Count.IN_TEXT] == 0)) if len(pairs) else 0.0


class Batch:
    """The windows' arrays, joined along their last axis. An empty place stands before and after each window.

    Attributes:
        starts, key_starts: where each window's words and keys start. Key 0 is that of the empty places.
        owners, key_owners: the window of each place and of each key.
        positions: of each word in its window.
    """

    def __init__(self, windows: Sequence[Window]) -> None:
        self.windows = windows
        self.lexicon = windows[0].lexicon
        self.sizes = np.array([len(window.passage) for window in windows])
        self.starts = (self.sizes + 1).cumsum() - self.sizes
        self.owners = np.append(0, np.repeat(np.arange(len(windows)), self.sizes + 1))
        self.positions = np.arange(len(self.owners)) - self.starts[self.owners]
        self.is_word = (self.positions >= 0) & (self.positions < self.sizes[self.owners])
        self.in_title = self.positions < np.array([window.passage.title_length for window in windows])[self.owners]

        key_sizes = np.array([len(window.spans.keys) for window in windows])
        self.key_starts = key_sizes.cumsum() - key_sizes + 1
        self.key_owners = np.append(0, np.repeat(np.arange(len(windows)), key_sizes))
        self.keys = self.join_keys(window.spans.keys for window in windows)
        self.counts = self.join_keys(window.counts for window in windows)
        self.key_of = self.join(one.spans.key_of + first for one, first in zip(windows, self.key_starts, strict=True))
        self.frequencies = _count_keys(self.key_of, self.keys)

    def join(self, arrays: Iterable[np.ndarray]) -> np.ndarray:
        parts = list(arrays)
        empty = np.zeros_like(parts[0][..., :1])
        return np.concatenate([empty, *(piece for part in parts for piece in (part, empty))], axis=-1)

    def join_keys(self, arrays: Iterable[np.ndarray]) -> np.ndarray:
        parts = list(arrays)
        return np.concatenate([np.zeros_like(parts[0][:1]), *parts])

    @functools.cached_property
    def hashes(self) -> np.ndarray:
        return self.join(window.passage.hashes for window in self.windows)

    @functools.cached_property
    def texts(self) -> list[str]:
        texts = [""]
        for window in self.windows:
            texts += [*window.passage.texts, ""]
        return texts

    @functools.cached_property
    def flags(self) -> np.ndarray:
        return self.join(window.passage.flags for window in self.windows)

    @property
    def traits(self) -> np.ndarray:
        return self.flags[: len(Trait)]

    @functools.cached_property
    def joined(self) -> np.ndarray:
        return self.join(window.passage.joined for window in self.windows)

    @functools.cached_property
    def candidates(self) -> np.ndarray:
        return self.join(window.candidates for window in self.windows)

    @functools.cached_property
    def continues_term(self) -> np.ndarray:
        return self.is_word & ~(self.traits[Trait.BREAK] | self.traits[Trait.STOP])

    @functools.cached_property
    def word_ids(self) -> np.ndarray:
        return self.lexicon.word_ids(self.hashes)

    def by_word(self, values: np.ndarray) -> torch.Tensor:
        """[windows, words, ...] from [places, ...], padded with 0."""
        return self.by_window(values[self.is_word], self.owners[self.is_word])

    def by_window(self, values: np.ndarray, owners: np.ndarray, padding: int = 0) -> torch.Tensor:
        """[windows, most of one window, ...] from values in the order of their owners. No axis is empty."""
        sizes = np.bincount(owners, minlength=len(self.windows))
        padded = np.full((len(sizes), max(sizes.max(), 1), *values.shape[1:]), padding, values.dtype)
        padded[np.arange(padded.shape[1]) < sizes[:, None]] = values
        return torch.from_numpy(padded)


def _count_keys(key_of: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Key 0, of the cells that are no run, does not count."""
    return np.where(keys != 0, np.bincount(key_of.ravel(), minlength=len(keys)), 0)


def pad(arrays: Sequence[np.ndarray], value: int = 0) -> torch.Tensor:
    """Stack arrays of unequal shapes. No axis of the result is empty."""
    shape = np.max([array.shape for array in arrays], axis=0).clip(min=1)
    padded = np.full((len(arrays), *shape), value, dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)
