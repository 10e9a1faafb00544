"""How much a phrase adds to those already chosen."""

from collections import defaultdict

import numpy as np

from ..text.acronyms import acronym_letters, initials, is_short_for
from .phrases import Phrase, PhraseFinder
from .settings import DecodingSettings
from .similarity import Similarity

_COSINE_RANGE = 0.3  # without a fitted `alike_cosine`, phrases are alike from a cosine of 0.7 at full strength


class Diversity:
    """The rules behind the `diversity` argument, for one document. A strength of 0 turns them all off.

    Args:
        best_merit: the document's highest confidence, or its highest score where it has no confidences.
    """

    def __init__(
        self, settings: DecodingSettings, finder: PhraseFinder, similarity: Similarity, best_merit: float
    ) -> None:
        self.strength = settings.diversity
        self.finder = finder
        self.similarity = similarity
        self.chosen: list[Phrase] = []
        self._places: defaultdict[int | str, list[int]] = defaultdict(list)  # of the chosen phrases, by their marks
        self._vectors = np.empty((16, similarity.size), np.float32)  # of the chosen, and room for more
        self._full_penalty = self.strength**2 * best_merit
        self._ramp = max(settings.diversity_ramp * (1 - self.strength), 1)
        self._cosine = 1 - _COSINE_RANGE * self.strength if settings.alike_cosine is None else settings.alike_cosine

    def add(self, phrase: Phrase) -> None:
        """An acronym that the text defines also stands for its expansion, and the other way round."""
        if not self.strength:
            return
        self._remember(phrase)
        alias = self.finder.aliases.get(phrase.term)
        if alias and (other := self.finder.present(alias)):
            self._remember(other)

    def penalty(self, phrase: Phrase) -> float:
        """What a phrase loses of its merit for being like a chosen one. It is infinite for the same term."""
        if not self.chosen:
            return 0.0
        is_alike = False
        for place in {place for mark in _marks(phrase) for place in self._places.get(mark, ())}:
            other = self.chosen[place]
            if is_short_for(phrase.words, other.words) or is_short_for(other.words, phrase.words):
                return np.inf
            if phrase.word_set <= other.word_set or phrase.word_set >= other.word_set:
                if self._is_same_term(phrase, other):
                    return np.inf
                is_alike = True
        if not is_alike:
            cosines = self._vectors[: len(self.chosen)].dot(self.similarity.phrase_vector(phrase.words))
            is_alike = max(cosines.tolist()) > self._cosine
        # Subtracting leaves a likely phrase near the top, where a factor that cleared the tail would not.
        return self._full_penalty * min(len(self.chosen) / self._ramp, 1) if is_alike else 0.0

    def _remember(self, phrase: Phrase) -> None:
        if len(self.chosen) == len(self._vectors):
            self._vectors = np.tile(self._vectors, (2, 1))
        self._vectors[len(self.chosen)] = self.similarity.phrase_vector(phrase.words)
        for mark in _marks(phrase):
            self._places[mark].append(len(self.chosen))
        self.chosen.append(phrase)

    def _is_same_term(self, phrase: Phrase, other: Phrase) -> bool:
        """Whether one only ever occurs inside the other. A single word may still be followed by a term that has it."""
        if phrase.term == other.term or self.finder.is_always_inside(phrase, other):
            return True
        return len(other.words) > 1 and self.finder.is_always_inside(other, phrase)


def _marks(phrase: Phrase) -> list[int | str]:
    """Phrases that are nested, or differ by an acronym, share one of these."""
    letters = initials(phrase.words) if len(phrase.words) > 1 else {acronym_letters(phrase.words[0])}
    return [*phrase.word_set, *letters]
