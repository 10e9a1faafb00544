"""Phrases that end in an adjective, as "reproductive" and "density-dependent" do. They name no term."""

import numpy as np

from ..modeling.ranking.grammar import GrammarTagger, WordClass
from ..modeling.tagging import one_thread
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
    phrases = np.unique(found.phrase)
    if grammar is None:
        last_words = [mentions.table.words[phrase][-1] for phrase in phrases]
        is_adjective[phrases] = [word.has(Trait.ADJECTIVAL) or word.has(Trait.ENDS_ED) for word in last_words]
    elif len(phrases):
        examples = found.where(np.concatenate([np.flatnonzero(found.phrase == one)[:_EXAMPLES] for one in phrases]))
        chances = _chances(grammar, mentions.texts.words, examples.start + examples.length - 1)
        means = np.bincount(examples.phrase, chances)[phrases] / np.bincount(examples.phrase)[phrases]
        is_adjective[phrases] = means > 0.5
    return is_adjective


def _chances(grammar: GrammarTagger, words: list[str], places: np.ndarray) -> np.ndarray:
    """That the word at each of these places is an adjective."""
    row: list[str] = []
    middles = []
    for place in places.tolist():
        first = max(place - _CONTEXT, 0)
        middles.append(len(row) + place - first)
        row += [*words[first : place + _CONTEXT + 1], ""]
    with one_thread():
        return grammar.read(row).classes[WordClass.ADJECTIVE, middles]
