"""All runs of words in a passage, as arrays, and the acronyms that stand for some of them."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .passage import Passage
from .patterns import LONGEST_PHRASE
from .words import Role, Trait, Word, extend_hash, term_parts

_ROWS = np.arange(LONGEST_PHRASE, dtype=np.int8)[:, None]


class Definition(NamedTuple):
    """Word positions of an acronym and of its expansion."""

    acronym: int
    start: int
    length: int

    def words(self, passage: Passage) -> tuple[Word, list[Word]]:
        return passage.words[self.acronym], passage.words[self.start : self.start + self.length]


def find_definitions(passage: Passage, longest: int) -> list[Definition]:
    """Every "Markov chain (MC)" or "MC (Markov chain)" whose expansion has at most `longest` words."""
    texts = passage.texts
    definitions = []
    for bracket in itertools.compress(itertools.count(1), map("(".__eq__, texts[1:-2])):
        inside = texts[bracket + 1 : bracket + longest + 2]
        if inside[1] in (")", ",", ";"):
            options = [Definition(bracket + 1, bracket - length, length) for length in range(2, longest + 1)]
        else:
            options = [Definition(bracket - 1, bracket + 1, inside.index(")"))] if ")" in inside[1:] else []
        fitting = [one for one in options if one.start >= 0 and one.length > 1 and _abbreviates(*one.words(passage))]
        # Exact initials come first, or "SSL" would stand for the "supervised learning" in "semi-supervised learning".
        exact = [one for one in fitting if _is_initials(*one.words(passage))]
        definitions += (exact or fitting)[:1]
    return definitions


def is_short_for(short: Sequence[Word], long: Sequence[Word]) -> bool:
    """Whether the phrases differ only by an acronym, as "offline RL" and "offline reinforcement learning" do."""
    length = len(long) - len(short) + 1
    for place, word in enumerate(short if length > 1 else ()):
        if word.has(Trait.INNER_CAPITAL) and _is_initials(word, long[place : place + length]):
            shortened = [*long[:place], word, *long[place + length :]]
            if all(one.hash == other.hash for one, other in zip(short, shortened, strict=True)):
                return True
    return False


def initials(words: Sequence[Word]) -> set[str]:
    """With and without the stop words."""
    return {"".join([word.key[0] for word in words]), "".join([word.key[0] for word in words if word.is_content])}


def acronym_letters(word: Word) -> str:
    return word.text.removesuffix("s").lower()


def _is_initials(acronym: Word, expansion: Sequence[Word]) -> bool:
    """Strict enough to need no bracket that says that the two belong together."""
    return acronym_letters(acronym) in initials(expansion)


def _abbreviates(acronym: Word, expansion: list[Word]) -> bool:
    letters = "".join(filter(str.isalpha, acronym_letters(acronym)))
    if letters[:1] != expansion[0].text.lower()[0]:
        return False
    if not 2 <= len(letters) <= 8 or any(word.has(Trait.BREAK) for word in expansion) or not expansion[0].is_content:
        return False
    return acronym.hash != expansion[0].hash and _spells(letters, expansion)


def _spells(letters: str, words: list[Word]) -> bool:
    """Whether each word but the stop words gives its initial, and perhaps some later letters, in order."""
    if not words:
        return not letters
    if not words[0].is_content and _spells(letters, words[1:]):
        return True
    text = words[0].text.lower()
    if letters[:1] != text[0]:
        return False
    position = 0
    for taken in range(1, len(letters) + 1):
        position = text.find(letters[taken - 1], position) + 1
        if not position:
            return False
        if _spells(letters[taken:], words[1:]):
            return True
    return False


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
        has = passage.flags
        joined = passage.joined
        stop = has[Trait.STOP] & ~joined & ~shifted(joined, 1)
        odd_stop = stop & ~has[Trait.CONNECTOR] | has[Role.QUANTITY]
        words, content, final, stops, odd = _within(
            [~has[Trait.BREAK], passage.is_content, has[Role.FINAL], stop, odd_stop]
        )
        unbroken = words > _ROWS
        self.hashes = _ahead(passage.hashes).copy()
        for row in range(1, LONGEST_PHRASE):
            self.hashes[row] = extend_hash(self.hashes[row - 1], self.hashes[row])
        self.hashes[~unbroken] = 0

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
        factors, values = _ahead(np.array(term_parts(self.passage.keys)))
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
        counted[self.key_of[self.likely]] = True
        counted[self.key_of[0]] = True
        return counted & (self.keys != 0)
