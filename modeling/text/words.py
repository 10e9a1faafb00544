"""A word as an analyzer describes it."""

import enum
import itertools
from collections.abc import Mapping
from typing import NamedTuple

DIGIT = "<digit>"  # how pre-tokenized KP20k writes every number
LONGEST_PHRASE = 6  # words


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
    """Further bits of `Word.traits`, which say where phrases may lie. Models do not see them."""

    CONTINUES = 16  # no phrase starts here: "coli" in "E. coli"
    UNFINISHED = 17  # no phrase ends here: "in" in "in vitro"
    FINAL = 18  # no phrase goes on from here: a hashtag
    LIGHT = 19  # no phrase by itself: "needs"
    QUANTITY = 20  # part of a measurement: "500 mg/day"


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
