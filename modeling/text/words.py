"""Words, and the 64-bit hashes by which words, phrases and terms are known. Checkpoints store those of keys."""

import enum
import hashlib
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

DIGIT = "<digit>"  # how pre-tokenized KP20k writes every number
CACHED_WORDS = 2**15  # spellings whose analysis is kept; four times as many would take 100 MB more, and spare little

NEVER_A_PREFIX = frozenset("a an in no the".split())  # "in equality" is not "inequality"
_TERM_LETTERS = {key: f"{key} " for key in NEVER_A_PREFIX}
_LETTER_BASE = 0x9E3779B97F4A7C15 - 2**64  # signed, as NumPy holds it


class Trait(enum.IntEnum):
    """Yes-or-no facts about a word's spelling; each value is a bit position in `Word.traits`."""

    BREAK = 0  # punctuation, a symbol or an address: no phrase contains one
    STOP = 1
    CONNECTOR = 2
    NUMBER = 3
    DETACHABLE = 4
    CAPITALIZED = 5
    INNER_CAPITAL = 6
    HAS_DIGIT = 7
    ENDS_S = 8
    ENDS_ING = 9
    ENDS_ED = 10
    ENDS_LY = 11
    ADJECTIVAL = 12
    NOMINAL = 13
    POSSESSIVE = 14
    SENTENCE_END = 15


class Role(enum.IntEnum):
    """Further bits of `Word.traits`, which say where phrases may lie. The keyphrase networks do not see them."""

    CONTINUES = 16  # no phrase starts here: "coli" in "E. coli"
    UNFINISHED = 17  # no phrase ends here: "in" in "in vitro"
    FINAL = 18  # no phrase goes on from here: a hashtag
    LIGHT = 19  # no phrase by itself: "needs"
    QUANTITY = 20  # part of a measurement: "500 mg/day"
    VERB = 21  # by the dictionary of a language other than English
    CONJUGATED = 22  # such a verb, and not its infinitive


NO_CONTENT = 1 << Trait.BREAK | 1 << Trait.STOP | 1 << Trait.NUMBER  # a content word has none of these traits


def pack(facts: Mapping[int, bool]) -> int:
    """The `Word.traits` in which these traits and roles hold."""
    return sum([1 << bit for bit in itertools.compress(facts, facts.values())])


class Word(NamedTuple):
    text: str
    key: str
    hash: int
    traits: int

    def has(self, trait: Trait) -> bool:
        return bool(self.traits >> trait & 1)

    @property
    def is_content(self) -> bool:
        return not self.traits & NO_CONTENT


def mark_word(text: str, mark: str) -> Word:
    """Punctuation, a symbol or an address, under the key `mark`."""
    return Word(text, mark, hash_key(mark), pack({Trait.BREAK: True, Trait.SENTENCE_END: mark in ".!?。"}))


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
    return "".join([_TERM_LETTERS.get(word, word) for word in key.split()])


def hash_term(words: Iterable[Word]) -> int:
    """A polynomial over the letters of the words' `term_of`, so it is the same wherever the words end."""
    total = 0
    for letter in "".join([_TERM_LETTERS.get(word.key, word.key) for word in words]):
        total = total * _LETTER_BASE + ord(letter)
    return _signed(total)


class TermParts(NamedTuple):
    """For each word, what turns the `hash_term` of the words before it into that with it: `hash * factor + value`."""

    factors: np.ndarray
    values: np.ndarray


def term_parts(keys: Sequence[str]) -> TermParts:
    """Of one or more keys. Products wrap at 64 bits, as hashes do."""
    spelled = list(map(_TERM_LETTERS.get, keys, keys))
    letters = np.frombuffer("".join(spelled).encode("utf-32-le", "surrogatepass"), np.uint32)
    lengths = np.fromiter(map(len, spelled), np.int64, len(keys))
    ends = lengths.cumsum()
    powers = _LETTER_BASE ** np.arange(lengths.max() + 1)
    letters_to_come = np.repeat(ends - 1, lengths) - np.arange(len(letters))
    return TermParts(powers[lengths], np.add.reduceat(letters * powers[letters_to_come], ends - lengths))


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
        bits = max(len(hashes).bit_length(), 1)
        self._shift = 8 * hashes.itemsize - bits
        self._middle = 1 << bits - 1
        self._order = np.append(self._order, -1).astype(np.int32)
        # A bucket starts at the first hash that is not in an earlier one.
        steps = np.diff(self._buckets(self._sorted[:-1]), prepend=-1, append=(1 << bits) - 1)
        self._starts = np.repeat(np.arange(len(steps), dtype=np.int32), steps)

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

    def find_one(self, wanted: int, missing: int) -> int:
        place = self._starts.item(self._buckets(wanted))
        while self._sorted.item(place) < wanted:
            place += 1
        found: int = self._order.item(place)
        return found if found >= 0 and self._sorted.item(place) == wanted else missing

    def _buckets(self, hashes: Any) -> Any:
        return (hashes >> self._shift) + self._middle
