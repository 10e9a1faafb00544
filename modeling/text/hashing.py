"""Words and phrases are known by 64-bit hashes of their keys. Checkpoints store these."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .words import Word


def hash_key(key: str) -> int:
    """A signed hash of one word's key that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little", signed=True)


def extend_hash(phrase: Any, word: Any) -> Any:
    """The hash of a phrase and one more word, for arrays or tensors, which wrap at 64 bits. No words hash to 0."""
    return phrase * 0x5851F42D4C957F2D + word


def hash_words(words: Iterable[Word]) -> int:
    value = 0
    for word in words:
        value = (extend_hash(value, word.hash) + 2**63) % 2**64 - 2**63
    return value


def hash_phrases(phrases: Iterable[Sequence[Word]]) -> np.ndarray:
    return np.array([hash_words(words) for words in phrases], dtype=np.int64)


def find_sorted(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The index of each value in a sorted table, or -1."""
    if not len(table):
        return np.full(values.shape, -1)
    places = table.searchsorted(values)
    return np.where(table.take(places, mode="clip") == values, places, -1)


class HashIndex:
    """Finds many hashes at once in an unsorted array."""

    def __init__(self, hashes: np.ndarray) -> None:
        self._order = np.argsort(hashes)
        self._sorted = hashes[self._order]

    def find(self, hashes: np.ndarray, missing: int) -> np.ndarray:
        if not len(self._sorted):
            return np.full(hashes.shape, missing)
        places = find_sorted(self._sorted, hashes)
        return np.where(places >= 0, self._order[places], missing)
