"""The hand-tuned rules of formats 1 and 2 for unfamiliar text. Later checkpoints leave them off.

There those models know only the single words, and prefer them: "forces" comes before "Israeli forces".
"""

import numpy as np

from ..inputs.lexicon import Count
from ..inputs.window import Window
from ..text.hashing import find_sorted
from ..text.spans import shifted
from ..text.words import LONGEST_PHRASE, Trait
from .scores import Ranking
from .settings import DecodingSettings

# Penalties, as logarithms of the factor that a score loses in wholly unfamiliar text.
_SINGLE_WORD = 3.0
_OPEN_END = 1.0  # at each end where another content word goes on
_NO_NOUN = 1.5
_STOP_WORD = 3.0
_COMMONNESS = 0.2  # times the logarithm of the number of training texts with the phrase
_FREQUENT = 4  # occurrences; with fewer, a phrase keeps that share of its score
_ABSENT = 5.0

_MOST_EVIDENCE = 0.9  # the cosine that an absent phrase needs in wholly unfamiliar text


def apply_term_prior(ranking: Ranking, window: Window, strength: float) -> Ranking:
    # Cubed, because even a paper from the training data's field has many new pairs of words.
    weight = strength and strength * window.unfamiliarity**3
    if not weight:
        return ranking
    keys = find_sorted(window.spans.keys, ranking.hashes)
    scores = ranking.scores * np.exp(-weight * np.where(keys >= 0, _penalties(window)[keys], _ABSENT))
    order = np.argsort(-scores, kind="stable")
    return Ranking.of(ranking.hashes[order], scores[order], ranking.spell)


def evidence_needed(window: Window, settings: DecodingSettings) -> float:
    """Word vectors mislead outside their field, where "sugar" is near "diabetes" even in a recipe."""
    least = settings.min_evidence
    return least and max(least, min(settings.term_prior, 1) * _MOST_EVIDENCE * window.unfamiliarity**2)


def _penalties(window: Window) -> np.ndarray:
    """[keys]. What depends on a phrase's place is averaged over its occurrences."""
    traits, keys = window.passage.traits, window.spans.key_of.ravel()
    content = window.passage.continues_term
    no_noun = traits[Trait.ENDS_ED] | traits[Trait.ENDS_LY] | traits[Trait.POSSESSIVE]
    as_first, as_last = _OPEN_END * shifted(content, -1), _OPEN_END * shifted(content, 1) + _NO_NOUN * no_noun
    cells = np.stack([as_first + shifted(as_last, row) for row in range(LONGEST_PHRASE)])
    cells += _STOP_WORD * np.logical_or.accumulate([shifted(traits[Trait.STOP], row) for row in range(LONGEST_PHRASE)])
    cells[0] += _SINGLE_WORD
    occurrences = np.maximum(window.frequencies, 1)
    by_place = np.bincount(keys, cells.ravel(), len(occurrences)) / occurrences
    rarity_here = np.log(_FREQUENT / np.minimum(occurrences, _FREQUENT))
    return by_place + rarity_here + _COMMONNESS * np.log1p(window.counts[:, Count.IN_TEXT])
