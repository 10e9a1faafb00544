"""All runs of words in a passage, as arrays. A phrase is known by the hash of its words' keys."""

import functools

import numpy as np

from .acronyms import Definition, find_definitions
from .hashing import extend_hash
from .passage import Passage
from .words import LONGEST_PHRASE, Role, Trait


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
    return np.ndarray((LONGEST_PHRASE, len(values)), values.dtype, padded, strides=2 * padded.strides).copy()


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
            self.hashes[row] = extend_hash(self.hashes[row - 1], self.hashes[row])
        self.hashes *= unbroken

        tied = joined & ~self._loose_slashes()
        may_end = ~shifted(tied & ~traits[Trait.DETACHABLE], 1)
        may_end &= ~passage.has_role(Role.UNFINISHED)
        may_start = ~tied & ~passage.has_role(Role.CONTINUES)
        self.whole = unbroken & may_start & _ahead(may_end) & np.logical_or.accumulate(_ahead(passage.is_content))
        self.whole[0] &= ~(passage.has_role(Role.LIGHT) | passage.has_role(Role.QUANTITY))
        self.whole[1:] &= ~np.logical_or.accumulate(_ahead(passage.has_role(Role.FINAL)))[:-1]

        stop = traits[Trait.STOP] & ~joined & ~shifted(joined, 1)
        allowed_stops = np.array([0, 0, 1, 2, 0, 0])[:, None]
        odd_stop = np.logical_or.accumulate(_ahead(stop & ~traits[Trait.CONNECTOR] | passage.has_role(Role.QUANTITY)))
        bad_end = _ahead(stop | traits[Trait.POSSESSIVE])
        self.likely = self.whole & ~stop & ~bad_end & ~odd_stop & (_ahead(stop).cumsum(0) <= allowed_stops)

        self.keys, key_of = np.unique(np.append(self.hashes, 0), return_inverse=True)
        self.key_of = key_of[:-1].reshape(self.hashes.shape)

    def _loose_slashes(self) -> np.ndarray:
        """Slashes that mean "or", as in "images/videos"; those in "TCP/IP" and "I/O" are part of the term."""
        loose = np.zeros(len(self.passage), dtype=bool)
        for position in np.flatnonzero(self.passage.joined).tolist():
            if self.passage.plain[self.passage.plain_offsets[position, 0] - 1] in "/:+":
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
