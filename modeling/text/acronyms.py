"""Acronyms and their expansions, in a text and between two phrases."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from .passage import Passage
from .words import Trait, Word


class Definition(NamedTuple):
    """Word positions of an acronym and of its expansion."""

    acronym: int
    start: int
    length: int

    def words(self, passage: Passage) -> tuple[Word, list[Word]]:
        return passage.words[self.acronym], passage.words[self.start : self.start + self.length]


def find_definitions(passage: Passage, longest: int) -> list[Definition]:
    """Every "Markov chain (MC)" or "MC (Markov chain)" whose expansion has at most `longest` words."""
    texts = passage.texts
    definitions = []
    for bracket in itertools.compress(itertools.count(1), map("(".__eq__, texts[1:-2])):
        inside = texts[bracket + 1 : bracket + longest + 2]
        if inside[1] in (")", ",", ";"):
            options = [Definition(bracket + 1, bracket - length, length) for length in range(2, longest + 1)]
        else:
            options = [Definition(bracket - 1, bracket + 1, inside.index(")"))] if ")" in inside[1:] else []
        fitting = [one for one in options if one.start >= 0 and one.length > 1 and _abbreviates(*one.words(passage))]
        # Exact initials come first, or "SSL" would stand for the "supervised learning" in "semi-supervised learning".
        exact = [one for one in fitting if _is_initials(*one.words(passage))]
        definitions += (exact or fitting)[:1]
    return definitions


def is_short_for(short: Sequence[Word], long: Sequence[Word]) -> bool:
    """Whether the phrases differ only by an acronym, as "offline RL" and "offline reinforcement learning" do."""
    length = len(long) - len(short) + 1
    for place, word in enumerate(short if length > 1 else ()):
        if word.has(Trait.INNER_CAPITAL) and _is_initials(word, long[place : place + length]):
            shortened = [*long[:place], word, *long[place + length :]]
            if all(one.hash == other.hash for one, other in zip(short, shortened, strict=True)):
                return True
    return False


def initials(words: Sequence[Word]) -> set[str]:
    """With and without the stop words."""
    return {"".join([word.key[0] for word in words]), "".join([word.key[0] for word in words if word.is_content])}


def acronym_letters(word: Word) -> str:
    return word.text.removesuffix("s").lower()


def _is_initials(acronym: Word, expansion: Sequence[Word]) -> bool:
    """Strict enough to need no bracket that says that the two belong together."""
    return acronym_letters(acronym) in initials(expansion)


def _abbreviates(acronym: Word, expansion: list[Word]) -> bool:
    letters = "".join(filter(str.isalpha, acronym_letters(acronym)))
    if letters[:1] != expansion[0].text.lower()[0]:
        return False
    if not 2 <= len(letters) <= 8 or any(word.has(Trait.BREAK) for word in expansion) or not expansion[0].is_content:
        return False
    return acronym.hash != expansion[0].hash and _spells(letters, expansion)


def _spells(letters: str, words: list[Word]) -> bool:
    """Whether each word but the stop words gives its initial, and perhaps some later letters, in order."""
    if not words:
        return not letters
    if not words[0].is_content and _spells(letters, words[1:]):
        return True
    text = words[0].text.lower()
    if letters[:1] != text[0]:
        return False
    position = 0
    for taken in range(1, len(letters) + 1):
        position = text.find(letters[taken - 1], position) + 1
        if not position:
            return False
        if _spells(letters[taken:], words[1:]):
            return True
    return False
