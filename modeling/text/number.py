"""The key of an English word in english-3: one for its singular and plural, its cases and its spellings."""

import regex

from .keys import american, with_ize, without_dots
from .word_lists import WordLists

_SHORTEST_PLURAL = 4  # letters; the table lists shorter ones, such as "ads"
_PLURAL_OF_ACRONYM = regex.compile(r".*[\p{Lu}\d]{2}s")
_DOUBLED_L = regex.compile(r"(?<base>\w{2,}[aeio]l)l(?<ending>ing|ed|er|or)")


def word_key(text: str, folded: str, lists: WordLists) -> str:
    """`folded` is `text` in lower case, without accents and without a possessive ending."""
    word = _singular(text, without_dots(folded), lists)
    word = with_ize(american(word), lists.common_words)
    return "".join(_with_single_l(word, lists).split())


def regular_singular(word: str) -> str:
    """What the endings alone say. A checkpoint's table lists the words for which that is wrong."""
    if len(word) < _SHORTEST_PLURAL:
        return word
    if word.endswith("ae"):
        return word[:-1]
    if not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith("yses"):
        return word[:-2] + "is"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word[:-1]


def _singular(text: str, folded: str, lists: WordLists) -> str:
    """Capitals tell "GPs" from "GPS", and "AIDS" from "hearing aids"."""
    if folded.endswith("s") and not text.islower():
        if text in lists.singulars:
            return lists.singulars[text]
        if _PLURAL_OF_ACRONYM.fullmatch(text):
            return folded[:-1]
    return lists.singulars.get(folded) or regular_singular(folded)


def _with_single_l(word: str, lists: WordLists) -> str:
    """ "Modelling" is "modeling", whereas "filling" comes from "fill" and is not "filing"."""
    doubled = "ll" in word and _DOUBLED_L.fullmatch(word)
    if not doubled or f"{doubled['base']}l" in lists.common_words:
        return word
    single = doubled["base"] + doubled["ending"]
    return single if single in lists.common_words else word
