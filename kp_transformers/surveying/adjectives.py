"""Phrases that end in an adjective, as "reproductive" and "density-dependent" do. They name no term."""

import numpy as np

from ..modeling.ranking.grammar import GrammarTagger, WordClass
from ..modeling.text.words import Trait
from .heads import SELDOM_LAST
from .mentions import Mentions

_EXAMPLES = 10  # occurrences of a phrase that the tagger reads
_CONTEXT = 4  # words on each side


def find_adjectives(mentions: Mentions, grammar: GrammarTagger | None) -> np.ndarray:
    """For each phrase, whether it nearly always stands before another word, and is an adjective there.

    The checkpoint's tagger of word classes judges that. Without one, the word's ending does.
    """
    is_adjective = np.zeros(len(mentions.table), bool)
    found = mentions.occurrences
    is_modifier = mentions.last_shares[found.phrase] < SELDOM_LAST
    found = found.where(is_modifier & mentions.texts.is_english[found.paper])
    for phrase in np.unique(found.phrase).tolist():
        if grammar is None:
            last = mentions.table.words[phrase][-1]
            is_adjective[phrase] = last.has(Trait.ADJECTIVAL) or last.has(Trait.ENDS_ED)
        else:
            examples = found.where(np.flatnonzero(found.phrase == phrase)[:_EXAMPLES])
            is_adjective[phrase] = _chance(grammar, mentions.texts.words, examples.start + examples.length - 1) > 0.5
    return is_adjective


def _chance(grammar: GrammarTagger, words: list[str], places: np.ndarray) -> float:
    """That the words at these places are adjectives, on average."""
    row: list[str] = []
    middles = []
    for place in places.tolist():
        first = max(place - _CONTEXT, 0)
        middles.append(len(row) + place - first)
        row += [*words[first : place + _CONTEXT + 1], ""]
    return float(grammar.read(row).classes[WordClass.ADJECTIVE, middles].mean())
