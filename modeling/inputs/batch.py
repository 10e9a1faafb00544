"""Windows laid end to end. An array operation costs little more for a batch than for one short text."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from ..text.words import Trait
from .window import Window


class Batch:
    """The windows' arrays, joined along their last axis. An empty place stands before and after each window.

    Attributes:
        starts, key_starts: where each window's words and keys start. Key 0 is that of the empty places.
        owners, key_owners: the window of each place and of each key.
        positions: of each word in its window.
    """

    def __init__(self, windows: Sequence[Window]) -> None:
        self.windows, self.lexicon = windows, windows[0].lexicon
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
        self.frequencies = np.bincount(self.key_of.ravel(), minlength=len(self.keys)) * (self.keys != 0)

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
