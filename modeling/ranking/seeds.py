"""Steering a list towards the caller's `seed_keywords`."""

from collections.abc import Sequence

import numpy as np

from ..text.analyzer import Analyzer
from .diversity import Phrase, Similarity

# Chosen with benchmarks/seeds.py on validation documents.
_NEAR_FROM = 0.3  # a cosine that phrases of unrelated texts seldom reach
MOST_FAVOUR = 16.0


class Seeds:
    """Tells what a phrase's merit is multiplied by: 1 far from every seed, and `MOST_FAVOUR` for a seed itself."""

    def __init__(self, seed_keywords: Sequence[str], analyzer: Analyzer, similarity: Similarity) -> None:
        self.similarity = similarity
        phrases = filter(None, map(analyzer.phrase_words, seed_keywords))
        self._vectors = np.array([similarity.phrase_vector(words) for words in phrases])

    def favour(self, phrase: Phrase) -> float:
        if not len(self._vectors):
            return 1.0
        cosine = float(self._vectors.dot(self.similarity.phrase_vector(phrase.words)).max())
        nearness = np.interp(cosine, [_NEAR_FROM, 1], [0, 1])
        return float(MOST_FAVOUR**nearness)
