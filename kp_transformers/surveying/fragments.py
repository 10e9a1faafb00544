"""Phrases that mostly occur inside one longer phrase, as "passive acoustic" does in "passive acoustic monitoring"."""

import numpy as np

from ..modeling.text.patterns import LONGEST_PHRASE
from .heads import EMPTY_HEADS, LIGHT_HEADS, NEVER_LAST, ends_in, last_shares
from .phrases import PhraseTable
from .uses import Occurrences

_INSIDE_SHARE = 0.7  # of a fragment's occurrences
_WORD_INSIDE_SHARE = 0.9  # a single word more often means something by itself
_CONTINUED_SHARE = 0.25  # of the occurrences of a phrase that is cut short, in one longer phrase
_FEWEST_INSIDE = 2


class Fragments:
    """An occurrence of a fragment counts for the longer phrase alone.

    Attributes:
        wholes: for each occurrence of a fragment inside its longer phrase, the row of that one. For all others, -1.
        is_cut_short: for each phrase, whether it only starts others, as "multi-criteria decision" starts
            "multi-criteria decision making" and "multi-criteria decision analysis".
    """

    def __init__(self, occurrences: Occurrences, table: PhraseTable) -> None:
        inner, outer = _nested(occurrences)
        part = occurrences.phrase[inner]
        whole = occurrences.phrase[outer]
        pairs = part.astype(np.int64) * len(table) + whole
        _, pair_of, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        shares = counts[pair_of] / np.bincount(occurrences.phrase)[part]
        shares[counts[pair_of] < _FEWEST_INSIDE] = 0
        is_word = np.array([len(words) == 1 for words in table.words], bool)[part]
        is_fragment = shares >= np.where(is_word, _WORD_INSIDE_SHARE, _INSIDE_SHARE)

        is_start = (occurrences.start[inner] == occurrences.start[outer]) & ~is_word
        has_own_head = ~ends_in(table, f"{EMPTY_HEADS} {LIGHT_HEADS}")[whole]
        self.is_cut_short = np.zeros(len(table), bool)
        self.is_cut_short[part[is_start & has_own_head & (shares >= _CONTINUED_SHARE)]] = True
        self.is_cut_short &= last_shares(occurrences, table) < NEVER_LAST
        is_fragment |= is_start & self.is_cut_short[part]

        self.wholes = np.full(len(occurrences.phrase), -1)
        self.wholes[inner[is_fragment]] = outer[is_fragment]
        while (is_nested := (self.wholes >= 0) & (self.wholes[self.wholes] >= 0)).any():
            self.wholes[is_nested] = self.wholes[self.wholes[is_nested]]


def _nested(occurrences: Occurrences) -> tuple[np.ndarray, np.ndarray]:
    """The rows of all pairs of an occurrence and a longer one around it."""
    start = occurrences.start
    length = occurrences.length
    row_at = np.full((LONGEST_PHRASE + 2, start.max(initial=0) + LONGEST_PHRASE), -1, np.int32)
    row_at[length, start] = np.arange(len(start))
    inner = []
    outer = []
    for added in range(1, LONGEST_PHRASE):
        longer = np.minimum(length + added, LONGEST_PHRASE + 1)  # the last row is empty
        for before in range(added + 1):
            around = row_at[longer, start - before]  # before the first word lie the empty columns at the end
            inner.append(np.flatnonzero(around >= 0))
            outer.append(around[around >= 0])
    return np.concatenate(inner), np.concatenate(outer)
