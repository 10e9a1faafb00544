"""Learning the table of English words whose singular the endings alone get wrong."""

import functools
from collections import Counter
from collections.abc import Iterator

from simplemma.strategies import DefaultDictionaryFactory

from ..modeling.text.spelling import regular_singular

# A plural's ending, and its singular's.
_ENDINGS = [
    *[("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"), ("eaux", "eau")],
    *[("es", "is"), ("ices", "ex"), ("ices", "ix"), ("i", "us"), ("a", "um"), ("a", "on"), ("mata", "ma")],
]
# Plurals of no pattern, and those that a dictionary takes for a verb or for another noun.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """children:child corpora:corpus feet:foot geese:goose genera:genus lice:louse mice:mouse oxen:ox
    teeth:tooth leaves:leaf lives:life calves:calf halves:half shelves:shelf
    poles:pole AIDS:aids media:media trivia:trivia zirconia:zirconia""".split()
)
_LEAST_USES = 3
_CLEAR_LEAD = 50  # "zoonosis" has it over "zoonose", and "basis" lacks it over "base"
_NOUN_SHARE = 0.1  # of the labels that end in "-ics", that those in "-ic" must reach for that to be a noun too


def learn_singulars(words: Counter[str], last_words: Counter[str]) -> dict[str, str]:
    """By form, the singular of each word that `regular_singular` gets wrong.

    Args:
        words: how often texts have each word, in its own case.
        last_words: how often each word ends a label, in lower case.
    """
    table = dict(_from_dictionary())
    for word, singular in list(table.items()):
        # "Antibiotics" are several antibiotics, whereas "genetics" is a field and "genetic" an adjective.
        if word.endswith("ics") and last_words[singular] < _NOUN_SHARE * last_words[word]:
            table[word] = word
        elif singular == word[:-1] and words[regular_singular(word)] > words[singular]:
            del table[word]  # "masses" is hardly ever of "masse"
    table.update(_from_texts(words))
    table.update(_IRREGULAR)
    return {word: singular for word, singular in sorted(table.items()) if singular != regular_singular(word.lower())}


@functools.cache
def _from_dictionary() -> dict[str, str]:
    """simplemma's plurals, and its words that only look like one: "news", "lens", "Texas"."""
    dictionary = DefaultDictionaryFactory().get_dictionary("en")
    table = {}
    for form, lemma in dictionary.items():
        if not (form.isascii() and form.isalpha() and form.islower()) or len(form) < 3:
            continue
        is_name = lemma == form.capitalize() and regular_singular(form) not in dictionary
        if _is_plural_of(form, lemma.lower()) or (form.endswith("s") and (form == lemma or is_name)):
            table[form] = lemma.lower()
    return table


def _is_plural_of(form: str, lemma: str) -> bool:
    return any(form.endswith(plural) and form[: -len(plural)] + singular == lemma for plural, singular in _ENDINGS)


def _from_texts(words: Counter[str]) -> Iterator[tuple[str, str]]:
    """What the dictionary lacks: the Greek plurals of science, and acronyms."""
    for word, count in words.items():
        if count < _LEAST_USES or not word.isascii():
            continue
        lowered = word.lower()
        if word.islower() and word.endswith(("ses", "xes")):
            singular = max(word[:-1], word[:-2], word[:-2] + "is", key=words.__getitem__)
            if words[singular] > _CLEAR_LEAD * words[word[:-1]]:
                yield word, singular
        elif word.endswith("S") and count > words[lowered] + words[word.capitalize()]:
            yield word, lowered
            if count > words[word[:-1] + "s"] and lowered not in _from_dictionary():
                yield lowered, lowered  # as labels in lower case write it
        elif word.endswith(("Is", "Us", "Ss")) and word[:-1].isupper() and count > words[word.upper()] + words[lowered]:
            yield lowered, lowered[:-1]
