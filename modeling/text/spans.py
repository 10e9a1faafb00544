"""All runs of words in a passage, as arrays. A phrase is known by the hash of its words' keys."""

import functools
import itertools

import numpy as np

from .acronyms import Definition, find_definitions
from .hashing import extend_hash, term_part
from .passage import Passage
from .words import LONGEST_PHRASE, Role, Trait

_ROWS = np.arange(LONGEST_PHRASE, dtype=np.int8)[:, None]


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """`values[..., i + by]` at each i, and zero beyond the ends."""
    result = np.zeros(values.shape, values.dtype)
    if by > 0:
        result[..., :-by] = values[..., by:]
    else:
        result[..., -by:] = values[..., : by or None]
    return result


def _ahead(values: np.ndarray) -> np.ndarray:
    """[..., LONGEST_PHRASE, words]: row n holds the value of the word n places on. It is a view, to read only."""
    padded = np.zeros((*values.shape[:-1], values.shape[-1] + LONGEST_PHRASE - 1), values.dtype)
    padded[..., : values.shape[-1]] = values
    shape = *values.shape[:-1], LONGEST_PHRASE, values.shape[-1]
    return np.ndarray(shape, values.dtype, padded, strides=(*padded.strides, padded.itemsize))


def _within(marks: list[np.ndarray]) -> np.ndarray:
    """[marks, LONGEST_PHRASE, words]: how many of each run's words have the mark."""
    counts = _ahead(np.array(marks, np.int8)).copy()
    for row in range(1, LONGEST_PHRASE):  # several times faster than `cumsum` over a short axis
        counts[:, row] += counts[:, row - 1]
    return counts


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
        has, joined = passage.flags, passage.joined
        stop = has[Trait.STOP] & ~joined & ~shifted(joined, 1)
        odd_stop = stop & ~has[Trait.CONNECTOR] | has[Role.QUANTITY]
        words, content, final, stops, odd = _within(
            [~has[Trait.BREAK], passage.is_content, has[Role.FINAL], stop, odd_stop]
        )
        unbroken = words > _ROWS
        self.hashes = _ahead(passage.hashes).copy()
        for row in range(1, LONGEST_PHRASE):
            self.hashes[row] = extend_hash(self.hashes[row - 1], self.hashes[row])
        self.hashes *= unbroken

        tied = joined & ~self._loose_slashes()
        may_start = ~(tied | has[Role.CONTINUES])
        may_end = ~(shifted(tied & ~has[Trait.DETACHABLE], 1) | has[Role.UNFINISHED])
        self.whole = unbroken & may_start & _ahead(may_end) & (content > 0)
        self.whole[0] &= ~(has[Role.LIGHT] | has[Role.QUANTITY])
        self.whole[1:] &= final[:-1] == 0

        has_few_stops = (odd == 0) & (stops <= np.array(passage.analyzer.inner_stops, np.int8)[:, None])
        self.likely = self.whole & ~stop & _ahead(~(stop | has[Trait.POSSESSIVE])) & has_few_stops

        self.keys, key_of = np.unique(np.append(self.hashes[unbroken], 0), return_inverse=True)
        self.key_of = np.full(self.hashes.shape, key_of[-1])
        self.key_of[unbroken] = key_of[:-1]

    def _loose_slashes(self) -> np.ndarray:
        """Slashes that mean "or", as in "images/videos"; those in "TCP/IP" and "I/O" are part of the term."""
        loose = np.zeros(len(self.passage), dtype=bool)
        for position in np.flatnonzero(self.passage.joined).tolist():
            if self.passage.plain[self.passage.plain_offsets[position, 0] - 1] in "/:+":
                pair = self.passage.words[max(position - 1, 0) : position + 1]
                loose[position] = any(len(word.text) > 4 or not word.text[-1].isalnum() for word in pair)
        return loose

    @functools.cached_property
    def terms(self) -> np.ndarray:
        """Each run's `hash_term`, which "e-mail" and "email" share."""
        parts = itertools.chain.from_iterable([term_part(word.key) for word in self.passage.words])
        factors, values = _ahead(np.fromiter(parts, np.int64).reshape(-1, 2).T)
        terms = values.copy()
        for row in range(1, LONGEST_PHRASE):
            terms[row] += terms[row - 1] * factors[row]
        return terms

    @functools.cached_property
    def definitions(self) -> list[Definition]:
        return find_definitions(self.passage, LONGEST_PHRASE)

    @functools.cached_property
    def counted(self) -> np.ndarray:
        """[keys] booleans: the keys whose document frequency a lexicon counts."""
        counted = np.zeros(len(self.keys), dtype=bool)
        counted[self.key_of[self.likely]] = counted[self.key_of[0]] = True
        return counted & (self.keys != 0)
