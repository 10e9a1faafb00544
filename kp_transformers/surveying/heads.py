"""The last word of a phrase, and the word that follows it."""

import numpy as np

from .phrases import PhraseTable
from .uses import Occurrences

# "Distance sampling methods" and "distance sampling data" are about distance sampling.
EMPTY_HEADS = "approach data experiment method methodology procedure study technique"
# These add nothing only to a phrase that cannot do without some such word: "Cormack-Jolly-Seber model".
LIGHT_HEADS = "analysis framework model modeling"
SELDOM_LAST = 0.2  # a noun ends a phrase more often than this
NEVER_LAST = 0.05  # but for slips, and lists such as "urban and rural sites"
_FEWEST_OCCURRENCES = 5  # to judge by


def ends_in(table: PhraseTable, heads: str) -> np.ndarray:
    """For each phrase, whether its last word is one of these."""
    keys = {word.key for analyzer in table.analyzers for word in analyzer.phrase_words(heads)}
    return np.array([bool(words) and words[-1].key in keys for words in table.words], bool)


def last_shares(occurrences: Occurrences, table: PhraseTable) -> np.ndarray:
    """For each phrase, the share of its occurrences that no content word follows. 1 where there are too few."""
    totals = np.bincount(occurrences.phrase, minlength=len(table))
    lasts = np.bincount(occurrences.phrase, occurrences.is_last, minlength=len(table))
    return np.divide(lasts, totals, out=np.ones(len(table)), where=totals >= _FEWEST_OCCURRENCES)
