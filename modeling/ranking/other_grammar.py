"""The part-of-speech tagger for languages other than English.

In a language that it was taught, it knows words and their endings. In the others it goes by what the analyzer says of
each word: whether it is a stop word, and whether the dictionary has it as a form of a verb.
"""

import functools
from collections.abc import Sequence

import numpy as np

from ..inputs.batch import Batch
from ..text.passage import Passage
from ..text.verbs import CONJUGATED_LANGUAGES
from ..text.words import CACHED_WORDS, Role, Trait, Word
from .grammar import Grammar, GrammarTagger, WordClass, hash_clues, unpack_clues, word_shape

_TELLING_TRAITS = 1 << Trait.STOP | 1 << Trait.CONNECTOR | 1 << Trait.ENDS_LY | 1 << Role.VERB | 1 << Role.CONJUGATED


class OtherLanguagesTagger(GrammarTagger):
    """`languages` are the codes of those that it was taught."""

    is_noun_last = False  # "réalité virtuelle"

    def __init__(self, rows: int, languages: Sequence[str]) -> None:
        super().__init__(rows)
        self.languages = list(languages)

    def parse(self, batch: Batch) -> Grammar:
        """Where no dictionary tells verbs, as in Chinese and here in English, every word passes for a noun."""
        passages = [window.passage for window in batch.windows]
        clues = [passage_clues(one, one.analyzer.language in self.languages).T for one in passages]
        grammar = self.tag(batch.join(clues).T)
        is_unknown = np.array([one.analyzer.code not in CONJUGATED_LANGUAGES for one in passages])[batch.owners]
        grammar.classes[:, is_unknown] = 0
        grammar.classes[WordClass.NOUN, is_unknown] = 1
        grammar.attached[is_unknown] = 0.5  # as likely as not
        return grammar


def passage_clues(passage: Passage, is_taught: bool) -> np.ndarray:
    """[words, clues] hashes."""
    language = passage.analyzer.language if is_taught else ""
    return unpack_clues([_clues(word, language) for word in passage.words])


@functools.lru_cache(maxsize=CACHED_WORDS)
def _clues(word: Word, language: str) -> bytes:
    """Without a language, the spelling would mislead: "die" is an article in German, and not in Italian."""
    lowered = word.text.lower() if language else ""
    spelled = [f"{language} {part}" for part in (lowered, lowered[-4:], lowered[-2:])]
    stop_length = len(word.text) if word.has(Trait.STOP) else 0  # articles and prepositions are the short ones
    return hash_clues([*spelled, f"{word.traits & _TELLING_TRAITS} {stop_length}", word_shape(word.text)])
