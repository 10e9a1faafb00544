"""What a collection's acronyms stand for."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..modeling.text.words import Trait, Word
from .phrases import PhraseTable, identity
from .texts import Texts
from .uses import Occurrences, Uses

_AGREEMENT = 2 / 3  # of an acronym's definitions
_SHORTEST_ROOT = 4  # letters


class Acronyms:
    """Acronyms are known by their keys.

    Attributes:
        meanings: for each acronym, its expansions with the commonest first. Each is a list of its wordings.
        agreed: the expansion of each acronym on which most of its definitions agree.
    """

    def __init__(self, texts: Texts) -> None:
        self.meanings: dict[str, list[list[list[Word]]]] = {}
        self.agreed: dict[str, list[Word]] = {}
        self._dissenters: dict[str, list[int]] = {}
        by_acronym = defaultdict(list)
        for definition in texts.definitions:
            by_acronym[definition.acronym.key].append(definition)
        for key, definitions in by_acronym.items():
            meanings = _grouped([definition.expansion for definition in definitions])
            self.meanings[key] = meanings
            usual = {identity(wording) for wording in meanings[0]}
            others = [one.paper for one in definitions if identity(one.expansion) not in usual]
            if len(definitions) - len(others) >= _AGREEMENT * len(definitions):
                self.agreed[key] = meanings[0][0]
                self._dissenters[key] = others

    def misread(self, occurrences: Occurrences, chosen: Uses, table: PhraseTable) -> np.ndarray:
        """The occurrences that only look like their phrase.

        These are the word "mark" beside the acronym "MARK", and an acronym in a paper that defines it otherwise.
        """
        is_upper = np.array([form.removesuffix("s").isupper() and len(form) > 1 for form in table.forms], bool)
        in_capitals = is_upper[occurrences.form]

        def count(phrases: np.ndarray) -> np.ndarray:
            return np.bincount(phrases, minlength=len(table))

        running = occurrences.shows_case
        capital_uses = count(occurrences.phrase[running & in_capitals])
        plain_uses = count(occurrences.phrase[running & ~in_capitals])
        is_one_word = np.array([len(words) == 1 for words in table.words], bool)
        is_defined = np.array([identity(words) in self.meanings for words in table.words], bool)
        is_chosen_in_capitals = 2 * count(chosen.phrase[is_upper[chosen.form]]) > count(chosen.phrase)
        is_acronym = is_one_word & is_chosen_in_capitals & (capital_uses > 0)
        # "Lidar" is only another spelling of "LIDAR", unless the papers define the one or mostly write the other.
        has_namesake = is_acronym & (is_defined | (plain_uses > capital_uses))
        is_lower = np.array([form.islower() for form in table.forms], bool)
        misread = has_namesake[occurrences.phrase] & is_lower[occurrences.form]
        is_word = is_one_word & is_defined & ~is_chosen_in_capitals & (plain_uses > capital_uses)
        misread |= is_word[occurrences.phrase] & in_capitals & running

        dissent = [
            paper << 32 | phrase
            for phrase, words in enumerate(table.words)
            for word in words
            if word.has(Trait.INNER_CAPITAL)
            for paper in self._dissenters.get(word.key, ())
        ]
        return misread | np.isin(occurrences.pairs(), dissent)


def _grouped(expansions: Sequence[list[Word]]) -> list[list[list[Word]]]:
    """ "Multi-criteria" and "multiple criteria" are two wordings of one meaning."""
    counts = Counter(map(identity, expansions))
    wordings = {identity(words): words for words in sorted(expansions, key=len)}
    meanings: list[list[list[Word]]] = []
    for name, _ in counts.most_common():
        words = wordings[name]
        if meaning := next((one for one in meanings if _is_reworded(one[0], words)), None):
            meaning.append(words)
        else:
            meanings.append([words])
    return sorted(meanings, key=lambda meaning: -sum(counts[identity(words)] for words in meaning))


def _is_reworded(one: list[Word], other: list[Word]) -> bool:
    """Whether they differ only in stop words, and in words of which one starts with the other."""
    first = [word.key for word in one if word.is_content]
    second = [word.key for word in other if word.is_content]
    return len(first) == len(second) and all(map(_is_grown_from, first, second))


def _is_grown_from(one: str, other: str) -> bool:
    shorter = min(one, other, key=len)
    return one == other or (len(shorter) >= _SHORTEST_ROOT and one.startswith(shorter) and other.startswith(shorter))
