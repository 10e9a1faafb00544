"""Phrases that mostly occur inside one longer phrase, as "passive acoustic" does in "passive acoustic monitoring"."""

import numpy as np
from scipy import sparse

from ..modeling.text.words import LONGEST_PHRASE
from .phrases import PhraseTable
from .uses import Occurrences

_INSIDE_SHARE = 0.7  # of a fragment's occurrences
_WORD_INSIDE_SHARE = 0.9  # a single word more often means something by itself
_FEWEST_INSIDE = 2


def find_wholes(occurrences: Occurrences, table: PhraseTable) -> np.ndarray:
    """For each occurrence of a fragment inside its longer phrase, the row of that occurrence. For all others, -1."""
    wholes = np.full(len(occurrences.phrase), -1)
    inner, outer = _nested(occurrences)
    if not len(inner):
        return wholes
    pairs = (occurrences.phrase[inner], occurrences.phrase[outer])
    inside = sparse.csr_array((np.ones(len(inner), np.int32), pairs), shape=(len(table), len(table)))
    shares = np.array([_INSIDE_SHARE if len(words) > 1 else _WORD_INSIDE_SHARE for words in table.words])
    needed = np.maximum(shares * np.bincount(occurrences.phrase, minlength=len(table)), _FEWEST_INSIDE)
    is_fragment = inside[pairs] >= needed[pairs[0]]
    # Longer phrases come later, so a fragment of a fragment goes to the whole.
    wholes[inner[is_fragment]] = outer[is_fragment]
    while (is_nested := (wholes >= 0) & (wholes[wholes] >= 0)).any():
        wholes[is_nested] = wholes[wholes[is_nested]]
    return wholes


def _nested(occurrences: Occurrences) -> tuple[np.ndarray, np.ndarray]:
    """The rows of all pairs of an occurrence and a longer one around it, in order of how much longer that is."""
    start = occurrences.start
    length = occurrences.length
    row_at = np.full((2 * LONGEST_PHRASE, start.max(initial=0) + LONGEST_PHRASE), -1, np.int32)
    row_at[length, start] = np.arange(len(start))
    inner = []
    outer = []
    for added in range(1, LONGEST_PHRASE):
        for before in range(added + 1):
            around = row_at[length + added, start - before]  # before the first word lie the empty columns at the end
            inner.append(np.flatnonzero(around >= 0))
            outer.append(around[around >= 0])
    return np.concatenate(inner), np.concatenate(outer)
