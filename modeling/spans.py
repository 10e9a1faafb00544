"""All runs of words in a passage, as arrays. A phrase is known by the hash of its words' keys."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from .acronyms import Definition, find_definitions
from .passage import Passage
from .words import Trait, Word

LONGEST_PHRASE = 6
HASH_BASE = 0x5851F42D4C957F2D  # hash(phrase + word) = hash(phrase) * HASH_BASE + hash(word), wrapping at 64 bits


def hash_words(words: Iterable[Word]) -> int:
    """The hash of a phrase; 0 for no words."""
    value = 0
    for word in words:
        value = (value * HASH_BASE + word.hash + 2**63) % 2**64 - 2**63
    return value


def hash_phrases(phrases: Iterable[Sequence[Word]]) -> np.ndarray:
    return np.array([hash_words(words) for words in phrases], dtype=np.int64)


def find_sorted(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The index of each value in a sorted table, or -1."""
    if not len(table):
        return np.full(values.shape, -1)
    places = np.minimum(np.searchsorted(table, values), len(table) - 1)
    return np.where(table[places] == values, places, -1)


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """`values[..., i + by]` at each i, and zero beyond the ends."""
    result = np.zeros_like(values)
    if by > 0:
        result[..., :-by] = values[..., by:]
    else:
        result[..., -by:] = values[..., : by or None]
    return result


def _ahead(values: np.ndarray) -> np.ndarray:
    """[LONGEST_PHRASE, words]: row n holds the value of the word n places on."""
    padded = np.concatenate([values, np.zeros(LONGEST_PHRASE - 1, values.dtype)])
    return padded[np.arange(LONGEST_PHRASE)[:, None] + np.arange(len(values))]


class Spans:
    """Grids of shape [LONGEST_PHRASE, words], whose cell [n, i] is the run of n + 1 words from word i.

    Attributes:
        hashes: each run's hash; 0 where it would cross punctuation or the end.
        whole: runs that have a content word and cut no compound such as "k-means".
        likely: whole runs that also look like a term, judging by their stop words.
        keys: the distinct hashes, sorted, 0 among them; `key_of` is each cell's index into them.
    """

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        traits, joined = passage.traits, passage.joined
        unbroken = np.logical_and.accumulate(_ahead(~traits[Trait.BREAK]))
        self.hashes = _ahead(passage.hashes)
        for row in range(1, LONGEST_PHRASE):
            self.hashes[row] += self.hashes[row - 1] * HASH_BASE
        self.hashes *= unbroken

        content = ~(traits[Trait.BREAK] | traits[Trait.STOP] | traits[Trait.NUMBER])
        tied = joined & ~self._loose_slashes()
        may_end = ~shifted(tied & ~traits[Trait.DETACHABLE], 1)
        self.whole = unbroken & ~tied & _ahead(may_end) & np.logical_or.accumulate(_ahead(content))

        stop = traits[Trait.STOP] & ~joined & ~shifted(joined, 1)
        allowed_stops = np.array([0, 0, 1, 2, 0, 0])[:, None]
        odd_stop = np.logical_or.accumulate(_ahead(stop & ~traits[Trait.CONNECTOR]))
        bad_end = _ahead(stop | traits[Trait.POSSESSIVE])
        self.likely = self.whole & ~stop & ~bad_end & ~odd_stop & (_ahead(stop).cumsum(0) <= allowed_stops)

        self.keys, key_of = np.unique(np.append(self.hashes, 0), return_inverse=True)
        self.key_of = key_of[:-1].reshape(self.hashes.shape)

    def _loose_slashes(self) -> np.ndarray:
        """Slashes that mean "or", as in "images/videos"; those in "TCP/IP" and "I/O" are part of the term."""
        loose = np.zeros(len(self.passage), dtype=bool)
        for position in np.flatnonzero(self.passage.joined).tolist():
            if self.passage.text[self.passage.offsets[position, 0] - 1] == "/":
                pair = self.passage.words[max(position - 1, 0) : position + 1]
                loose[position] = any(len(word.text) > 4 or not word.text[-1].isalnum() for word in pair)
        return loose

    @functools.cached_property
    def definitions(self) -> list[Definition]:
        return find_definitions(self.passage, LONGEST_PHRASE)

    @functools.cached_property
    def counted(self) -> np.ndarray:
        """[keys] booleans: the keys whose document frequency a lexicon counts."""
        counted = np.zeros(len(self.keys), dtype=bool)
        counted[self.key_of[self.likely]] = counted[self.key_of[0]] = True
        return counted & (self.keys != 0)
