"""A prior for phrases that look like terms, for text unlike the training data.

There a model knows only the single words, and prefers them: "forces" comes before "Israeli forces".
"""

import numpy as np

from .features import Reading
from .lexicon import Count
from .scope import Ranking
from .spans import LONGEST_PHRASE, find_sorted, shifted
from .words import Trait

# Penalties, as logarithms of the factor that a score loses in wholly unfamiliar text.
_SINGLE_WORD = 3.0
_OPEN_END = 1.0  # at each end where another content word goes on
_NO_NOUN = 1.5
_STOP_WORD = 3.0
_COMMONNESS = 0.2  # times the logarithm of the number of training texts with the phrase
_FREQUENT = 4  # occurrences; with fewer, a phrase keeps that share of its score
_ABSENT = 5.0

_MOST_EVIDENCE = 0.9  # the cosine that an absent phrase needs in wholly unfamiliar text


def apply_term_prior(ranking: Ranking, reading: Reading, strength: float) -> Ranking:
    # Cubed, because even a paper from the training data's field has many new pairs of words.
    weight = strength and strength * unfamiliarity(reading) ** 3
    if not weight:
        return ranking
    keys = find_sorted(reading.spans.keys, ranking.hashes)
    scores = ranking.scores * np.exp(-weight * np.where(keys >= 0, _penalties(reading)[keys], _ABSENT))
    order = np.argsort(-scores, kind="stable")
    return Ranking.of(ranking.hashes[order], scores[order], ranking.spell)


def evidence_needed(reading: Reading, min_evidence: float, strength: float) -> float:
    """Word vectors mislead outside their field, where "sugar" is near "diabetes" even in a recipe."""
    return min_evidence and max(min_evidence, min(strength, 1) * _MOST_EVIDENCE * unfamiliarity(reading) ** 2)


def unfamiliarity(reading: Reading) -> float:
    """The share of the text's pairs of content words that the lexicon has not counted."""
    pairs = reading.spans.key_of[1][reading.spans.likely[1]]
    return float(np.mean(reading.counts[pairs, Count.IN_TEXT] == 0)) if len(pairs) else 0.0


def _penalties(reading: Reading) -> np.ndarray:
    """[keys]. What depends on a phrase's place is averaged over its occurrences."""
    traits, keys = reading.passage.traits, reading.spans.key_of.ravel()
    content = ~(traits[Trait.BREAK] | traits[Trait.STOP])
    no_noun = traits[Trait.ENDS_ED] | traits[Trait.ENDS_LY] | traits[Trait.POSSESSIVE]
    as_first, as_last = _OPEN_END * shifted(content, -1), _OPEN_END * shifted(content, 1) + _NO_NOUN * no_noun
    cells = np.stack([as_first + shifted(as_last, row) for row in range(LONGEST_PHRASE)])
    cells += _STOP_WORD * np.logical_or.accumulate([shifted(traits[Trait.STOP], row) for row in range(LONGEST_PHRASE)])
    cells[0] += _SINGLE_WORD
    occurrences = np.maximum(reading.frequencies, 1)
    by_place = np.bincount(keys, cells.ravel(), len(occurrences)) / occurrences
    rarity_here = np.log(_FREQUENT / np.minimum(occurrences, _FREQUENT))
    return by_place + rarity_here + _COMMONNESS * np.log1p(reading.counts[:, Count.IN_TEXT])
