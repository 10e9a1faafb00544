"""How much a phrase adds to those already chosen."""

import numpy as np

from .phrases import Phrase, PhraseFinder
from .similarity import Similarity

P = dict(sub=1.0, sup=0.7, cos=0.85, frag=0.2, cosw=1.0, one=1.0)


class Diversity:
    def __init__(self, strength: float, finder: PhraseFinder, similarity: Similarity, scores: dict[int, float]) -> None:
        self.strength, self.finder, self.similarity, self.scores = strength, finder, similarity, scores
        self.chosen: list[Phrase] = []
        self._vectors: dict[int, np.ndarray] = {}

    def add(self, phrase: Phrase) -> None:
        if self.strength:
            self.chosen.append(phrase)

    def whole_term(self, phrase: Phrase) -> int | None:
        if not (self.strength and phrase.starts):
            return None
        best = max(self.finder.containers(phrase), key=lambda key: self.scores.get(key, 0.0), default=None)
        return best if self.scores.get(best, 0.0) >= P["frag"] * self.scores[phrase.hash] else None

    def novelty(self, phrase: Phrase) -> float:
        novelty = 1.0
        containers = self.finder.containers(phrase) if phrase.starts and self.chosen else []
        for other in self.chosen:
            if self.finder.aliases.get(phrase.hash) == other.hash or other.hash in containers:
                return 0.0
            if phrase.word_set <= other.word_set:
                novelty = min(novelty, 1 - P["sub" if len(phrase.words) > 1 else "one"])
            elif phrase.word_set >= other.word_set:
                novelty = min(novelty, 1 - P["sup"])
            elif self._vector(phrase) @ self._vector(other) > P["cos"]:
                novelty = min(novelty, 1 - P["cosw"])
        return novelty

    def _vector(self, phrase: Phrase) -> np.ndarray:
        if phrase.hash not in self._vectors:
            self._vectors[phrase.hash] = self.similarity.phrase_vector(phrase.words)
        return self._vectors[phrase.hash]
