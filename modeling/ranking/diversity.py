"""How much a phrase adds to those already chosen."""

import functools
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ..text.acronyms import acronym_letters, initials, is_short_for
from .phrases import Phrase, PhraseFinder
from .settings import DecodingSettings
from .similarity import Similarity

# Only for checkpoints without a calibration. The others' confidence knows a fragment, and their cosine is fitted.
_WHOLE_TERM = 0.7  # the share of a fragment's score that a term needs to take its place
_COSINE_RANGE = 0.3  # at full strength, phrases are alike from a cosine of 0.7
_LEAST_KEPT = 0.1  # of its score, so that a phrase like an earlier one can still fill a long list


class Diversity:
    """The rules behind the `diversity` argument, for one document. A strength of 0 turns them all off.

    Args:
        merits: by hash, the confidence of each phrase of the ranking, or its score if it is not `calibrated`.
    """

    def __init__(
        self,
        settings: DecodingSettings,
        finder: PhraseFinder,
        similarity: Similarity,
        merits: Mapping[int, float],
        calibrated: bool,
    ) -> None:
        self.strength = strength = settings.diversity
        self.finder, self.merits, self.calibrated = finder, merits, calibrated
        self.chosen: list[Phrase] = []
        self._places: defaultdict[int | str, list[int]] = defaultdict(list)  # of the chosen phrases, by their marks
        self._vectors = np.empty((16, similarity.table.shape[1]), np.float32)  # of the chosen, and room for more
        self._alike: set[Phrase] = set()  # phrases that resemble a chosen one
        self._full_penalty = strength**2 * max(merits.values(), default=0.0)
        self._ramp = max(settings.diversity_ramp * (1 - strength), 1)
        self._cosine = 1 - _COSINE_RANGE * strength if settings.alike_cosine is None else settings.alike_cosine
        self._containers, self._marks = functools.cache(finder.containers), functools.cache(_marks)
        self._vector = functools.cache(lambda phrase: similarity.phrase_vector(phrase.words))

    def add(self, phrase: Phrase) -> None:
        """An acronym that the text defines also stands for its expansion, and the other way round."""
        if not self.strength:
            return
        alias = self.finder.aliases.get(phrase.hash)
        for one in filter(None, [phrase, self.finder.present(alias) if alias else None]):
            if len(self.chosen) == len(self._vectors):
                self._vectors = np.tile(self._vectors, (2, 1))
            self._vectors[len(self.chosen)] = self._vector(one)
            for mark in self._marks(one):
                self._places[mark].append(len(self.chosen))
            self.chosen.append(one)

    def whole_term(self, phrase: Phrase) -> int | None:
        """The hash of a likely term outside of which the phrase never occurs, and which should take its place."""
        if not self.strength or self.calibrated:
            return None
        best = max(self._containers(phrase), key=lambda key: self.merits.get(key, 0.0), default=0)
        return best if self.merits.get(best, 0.0) >= _WHOLE_TERM * self.merits[phrase.hash] else None

    def novelty(self, phrase: Phrase, since: int = 0) -> float:
        """The share of its merit that a phrase keeps; exactly 0 drops it.

        An earlier call has compared the phrase with the first `since` of those chosen.
        """
        for place in {place for mark in self._marks(phrase) for place in self._places[mark] if place >= since}:
            other = self.chosen[place]
            if is_short_for(phrase.words, other.words) or is_short_for(other.words, phrase.words):
                return 0.0
            if phrase.word_set <= other.word_set or phrase.word_set >= other.word_set:
                if self._is_same_term(phrase, other):
                    return 0.0
                self._alike.add(phrase)
        if phrase not in self._alike:
            cosines = self._vectors[since : len(self.chosen)].dot(self._vector(phrase)).tolist()
            if max(cosines, default=-1) <= self._cosine:
                return 1.0
            self._alike.add(phrase)
        # Subtracting leaves a likely phrase near the top, where a factor that cleared the tail would not.
        kept = 1 - self._full_penalty * min(len(self.chosen) / self._ramp, 1) / self.merits[phrase.hash]
        return kept if self.calibrated else max(kept, _LEAST_KEPT * (1 - self.strength))

    def _is_same_term(self, phrase: Phrase, other: Phrase) -> bool:
        """Whether one only ever occurs inside the other. A single word may still be followed by a term that has it."""
        is_fragment = phrase.hash == other.hash or other.hash in self._containers(phrase)
        return is_fragment or (len(other.words) > 1 and phrase.hash in self._containers(other))


def _marks(phrase: Phrase) -> set[int | str]:
    """Phrases that are nested, or differ by an acronym, share one of these."""
    letters = initials(phrase.words) if len(phrase.words) > 1 else {acronym_letters(phrase.words[0])}
    return {*phrase.word_set, *letters}
