"""Words and phrases are known by 64-bit hashes of their keys. Checkpoints store these."""

import functools
import hashlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .words import Word

NEVER_A_PREFIX = frozenset("a an in no the".split())  # "in equality" is not "inequality"
_LETTER_BASE = 0x9E3779B97F4A7C15


def hash_key(key: str) -> int:
    """A signed hash of one word's key that is the same in every process."""
    return int.from_bytes(hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest(), "little", signed=True)


def extend_hash(phrase: Any, word: Any) -> Any:
    """The hash of a phrase and one more word, for arrays or tensors, which wrap at 64 bits. No words hash to 0."""
    return phrase * 0x5851F42D4C957F2D + word


def hash_words(words: Iterable[Word]) -> int:
    value = 0
    for word in words:
        value = extend_hash(value, word.hash)
    return _signed(value)


def term_of(key: str) -> str:
    """What the keys of one term have in common: "multi agent system" is "multiagent system".

    Spans, `given`, `exclude`, `stop_words`, vocabularies and surveys all take two phrases for the same by this.
    """
    return "".join([f"{word} " if word in NEVER_A_PREFIX else word for word in key.split()])


class TermPart(NamedTuple):
    """What a word adds to the hash of a term, which is a polynomial over the letters, wherever words end."""

    factor: int
    value: int


@functools.lru_cache(maxsize=2**16)
def term_part(key: str) -> TermPart:
    letters = term_of(key)
    value = 0
    for letter in letters:
        value = value * _LETTER_BASE + ord(letter)
    return TermPart(_signed(pow(_LETTER_BASE, len(letters), 2**64)), _signed(value))


def hash_term(words: Iterable[Word]) -> int:
    """Equal for phrases whose keys have the same `term_of`."""
    total = 0
    for word in words:
        factor, value = term_part(word.key)
        total = total * factor + value
    return _signed(total)


def _signed(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def hash_phrases(phrases: Iterable[Sequence[Word]]) -> np.ndarray:
    return np.array([hash_words(words) for words in phrases], dtype=np.int64)


def find_sorted(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The index of each value in a sorted table, or -1."""
    if not len(table):
        return np.full(values.shape, -1)
    places = table.searchsorted(values)
    return np.where(table.take(places, mode="clip") == values, places, -1)


class HashIndex:
    """Finds many hashes at once. Their first bits say where to look, which spares a search through a large table."""

    def __init__(self, hashes: np.ndarray) -> None:
        self._order = np.argsort(hashes, kind="stable")
        self._sorted = np.append(hashes[self._order], np.iinfo(hashes.dtype).max).astype(hashes.dtype)
        bits = len(hashes).bit_length() + 1
        self._shift, self._middle = 8 * hashes.itemsize - bits, 1 << bits - 1
        sizes = np.bincount(self._buckets(hashes), minlength=1 << bits)
        self._starts = (sizes.cumsum() - sizes).astype(np.int32)
        self._order = np.append(self._order, -1).astype(np.int32)

    def find(self, hashes: np.ndarray, missing: int) -> np.ndarray:
        wanted = hashes.ravel()
        places = self._starts.take(self._buckets(wanted))
        behind = np.flatnonzero(self._sorted.take(places) < wanted)
        while len(behind):
            places[behind] += 1
            behind = behind[self._sorted.take(places[behind]) < wanted[behind]]
        found = self._order.take(places).astype(np.int64)
        found[(self._sorted.take(places) != wanted) | (found < 0)] = missing
        return found.reshape(hashes.shape)

    def _buckets(self, hashes: np.ndarray) -> np.ndarray:
        return (hashes >> self._shift) + self._middle
