"""Acronyms that a text defines, as in "Monte Carlo tree search (MCTS)" or "MCTS (Monte Carlo tree search)"."""

from typing import NamedTuple

from .passage import Passage
from .words import Trait, Word


class Definition(NamedTuple):
    """Word positions of an acronym and of its expansion."""

    acronym: int
    start: int
    length: int


def find_definitions(passage: Passage, longest: int) -> list[Definition]:
    """Every definition whose expansion has at most `longest` words."""
    words = passage.words
    definitions = []
    for bracket in (position for position, word in enumerate(words[:-2]) if word.text == "(" and position):
        inside = [word.text for word in words[bracket + 1 : bracket + longest + 2]]
        if inside[1] in (")", ",", ";"):
            options = [Definition(bracket + 1, bracket - length, length) for length in range(2, longest + 1)]
        else:
            options = [Definition(bracket - 1, bracket + 1, inside.index(")"))] if ")" in inside[1:] else []
        for option in options:
            expansion = words[option.start : option.start + option.length]
            if option.start >= 0 and option.length > 1 and _abbreviates(words[option.acronym], expansion):
                definitions.append(option)
                break
    return definitions


def _abbreviates(acronym: Word, expansion: list[Word]) -> bool:
    letters = [letter for letter in acronym.text.removesuffix("s").lower() if letter.isalpha()]
    if not 2 <= len(letters) <= 8 or any(word.has(Trait.BREAK) for word in expansion) or not expansion[0].is_content:
        return False
    return acronym.hash != expansion[0].hash and _spells("".join(letters), expansion)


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
