"""How much a phrase adds to those already chosen."""

import functools
from collections.abc import Mapping

from .acronyms import is_short_for
from .phrases import Phrase, PhraseFinder
from .similarity import Similarity

_WHOLE_TERM = 0.7  # the share of a fragment's score that a term needs to take its place
_COSINE_RANGE = 0.3  # at full strength, phrases are alike from a cosine of 0.7
_LEAST_KEPT = 0.1  # of its score, so that a phrase like an earlier one can still fill a long list


class Diversity:
    """The rules behind the `diversity` argument, for one document. A strength of 0 turns them all off.

    Args:
        scores: of the document's ranking, by hash.
        ramp: over how many places, at a low strength, the penalty for a like phrase grows to its full size.
    """

    def __init__(
        self, strength: float, finder: PhraseFinder, similarity: Similarity, scores: Mapping[int, float], ramp: int
    ) -> None:
        self.strength, self.finder, self.scores = strength, finder, scores
        self.chosen: list[Phrase] = []
        self._alike: set[Phrase] = set()  # phrases that resemble a chosen one
        self._full_penalty = strength**2 * max(scores.values(), default=0.0)
        self._ramp = max(ramp * (1 - strength), 1)
        self._containers = functools.cache(finder.containers)
        self._vector = functools.cache(lambda phrase: similarity.phrase_vector(phrase.words))

    def add(self, phrase: Phrase) -> None:
        """An acronym that the text defines also stands for its expansion, and the other way round."""
        if self.strength:
            alias = self.finder.aliases.get(phrase.hash)
            self.chosen += filter(None, [phrase, self.finder.present(alias) if alias else None])

    def whole_term(self, phrase: Phrase) -> int | None:
        """The hash of a likely term outside of which the phrase never occurs, and which should take its place."""
        if not self.strength:
            return None
        best = max(self._containers(phrase), key=lambda key: self.scores.get(key, 0.0), default=0)
        return best if self.scores.get(best, 0.0) >= _WHOLE_TERM * self.scores[phrase.hash] else None

    def novelty(self, phrase: Phrase, since: int = 0) -> float:
        """From 0 to 1. An earlier call has compared the phrase with the first `since` of those chosen."""
        for other in self.chosen[since:]:
            if is_short_for(phrase.words, other.words) or is_short_for(other.words, phrase.words):
                return 0.0
            if phrase.word_set <= other.word_set or phrase.word_set >= other.word_set:
                if self._is_same_term(phrase, other):
                    return 0.0
                self._alike.add(phrase)
            elif self._vector(phrase) @ self._vector(other) > 1 - _COSINE_RANGE * self.strength:
                self._alike.add(phrase)
        if phrase not in self._alike:
            return 1.0
        # Subtracting leaves a likely phrase near the top, where a factor that cleared the tail would not.
        penalty = self._full_penalty * min(len(self.chosen) / self._ramp, 1)
        return max(1 - penalty / self.scores[phrase.hash], _LEAST_KEPT * (1 - self.strength))

    def _is_same_term(self, phrase: Phrase, other: Phrase) -> bool:
        """Whether one only ever occurs inside the other. A single word may still be followed by a term that has it."""
        is_fragment = phrase.hash == other.hash or other.hash in self._containers(phrase)
        return is_fragment or (len(other.words) > 1 and phrase.hash in self._containers(other))
