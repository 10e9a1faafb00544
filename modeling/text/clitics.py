"""Small words that Arabic and Hebrew write as part of a neighbour, as in والأطفال, "and the children"."""

from collections.abc import Container

import regex

from .verbs import LookUp

# "And", and the prepositions of one letter. In Arabic, لل is ل with the article.
_PROCLITIC = {"ar": regex.compile("لل|[وبل]|[فك](?=ال)"), "he": regex.compile("[ובל]")}
_PRONOUN = {"ar": regex.compile("(?:ه|ها|هم|هما|هن|كم|نا)$")}
_SHORTEST_HOST = 3  # letters
_SURE_HOST = 5  # a shorter rest of a foreign name is often some verb's form


def proclitic_length(word: str, language: str, stop_words: Container[str], entry_of: LookUp, lemma_of: LookUp) -> int:
    """The letters of a conjunction or preposition that the word starts with, or 0.

    Args:
        entry_of: the lemma of a form that the dictionary lists as it is, and which therefore is one word.
        lemma_of: the same, or else a guess from the form's parts.
    """
    clitic = _PROCLITIC[language].match(word) if language in _PROCLITIC else None
    if not clitic or word in stop_words or entry_of(word):
        return 0
    rest = word[clitic.end() :]
    if rest in stop_words or has_stop_word_and_pronoun(rest, language, stop_words):
        return clitic.end() if len(rest) > 1 else 0
    lemma = lemma_of(rest) if len(rest) >= _SHORTEST_HOST else None
    return clitic.end() if lemma and (lemma == rest or len(rest) >= _SURE_HOST) else 0


def has_stop_word_and_pronoun(word: str, language: str, stop_words: Container[str]) -> bool:
    """Whether it is such as منه, "from him"."""
    pronoun = _PRONOUN[language].search(word) if language in _PRONOUN else None
    return pronoun is not None and pronoun.start() > 1 and word[: pronoun.start()] in stop_words
