"""Compounds that are rival names for one thing, as "mark-recapture" and "capture-mark-recapture" are.

One word more usually names something else: "water-energy-food" is not "water-energy". So the papers must show that it
does not. They choose one name or the other, and those with the longer one have no more to say about its extra word.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from ..modeling.text.words import Word
from .mentions import Mentions

_CHANCE = 0.001  # that so few papers would have both names, if they were used independently
_TOPIC_RATIO = 2  # papers that are about the extra word use it by itself at least so many times as often
_FEWEST_PAPERS = 5  # that use the extra word as a noun, which "non" and "semi" never are


class Rivals(NamedTuple):
    """Two phrases, of which the first has one more word."""

    longer: int
    shorter: int


def find_rival_compounds(mentions: Mentions, group_of: np.ndarray) -> Iterator[Rivals]:
    """`group_of` has the joins so far, so that a compound's papers include those of its variants."""
    table = mentions.table
    found = mentions.occurrences
    is_one_piece = np.array([" " not in form for form in table.forms], bool)
    hyphenated = np.bincount(found.phrase, is_one_piece[found.form] & (found.length > 1), minlength=len(table))
    is_compound = 2 * hyphenated > np.bincount(found.phrase, minlength=len(table))
    has = mentions.by_group(found, group_of).tocsc()

    for longer in np.flatnonzero(is_compound).tolist():
        words = table.words[longer]
        for place in range(len(words) - 1):  # the last word says what kind of thing it is
            shorter = table.find([*words[:place], *words[place + 1 :]])
            if shorter is None or not is_compound[shorter]:
                continue
            with_longer, with_shorter = has[:, group_of[[longer, shorter]]].toarray().T.astype(bool)
            if _avoid_each_other(with_longer, with_shorter):
                names = np.isin(group_of[found.phrase], group_of[[longer, shorter]])
                if _is_idle(mentions, words[place], names, with_longer, with_shorter):
                    yield Rivals(longer, shorter)


def _avoid_each_other(one: np.ndarray, other: np.ndarray) -> bool:
    """Related things occur together more than by chance, and two names for one thing far less."""
    expected = one.sum() * other.mean()
    both = (one & other).sum()
    return bool(2 * both < expected and special.pdtr(both, expected) < _CHANCE)


def _is_idle(
    mentions: Mentions, word: Word, names: np.ndarray, with_longer: np.ndarray, with_shorter: np.ndarray
) -> bool:
    """Whether the word is a noun, but no topic of the longer name's papers. `names` picks both names' occurrences."""
    texts = mentions.texts
    is_word = texts.hashes == word.hash
    own = mentions.occurrences.where(names)
    for offset in range(own.length.max()):
        is_word[own.start[own.length > offset] + offset] = False
    places = np.flatnonzero(is_word)
    papers = texts.paper_at(places)
    if len(set(papers[~texts.is_content[places + 1]].tolist())) < _FEWEST_PAPERS:
        return False
    uses_word = np.bincount(papers, minlength=mentions.paper_count) > 0
    return bool(uses_word[with_longer].mean() < _TOPIC_RATIO * uses_word[with_shorter & ~with_longer].mean())
