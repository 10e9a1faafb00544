"""The semantic-similarity module (Yang et al. 2019, Section 3.4): the cosine of mean word vectors."""

from collections.abc import Sequence

import numpy as np

from .lexicon import UNKNOWN, Lexicon
from .words import Word


class Similarity:
    def __init__(self, lexicon: Lexicon, word_vectors: np.ndarray) -> None:
        self.lexicon = lexicon
        self.table = word_vectors

    def word_vectors(self, words: Sequence[Word]) -> np.ndarray:
        """[words, size] unit vectors. An unknown word has a direction of its own, drawn from its key."""
        hashes = np.array([word.hash for word in words], dtype=np.int64)
        ids = self.lexicon.word_ids(hashes)
        vectors = self.table[ids]
        for row in np.flatnonzero(ids == UNKNOWN):
            vectors[row] = np.random.default_rng(abs(int(hashes[row]))).standard_normal(vectors.shape[1])
        return _unit(vectors)

    def phrase_vector(self, words: Sequence[Word]) -> np.ndarray:
        """The mean of the content words' vectors, at unit length, so that a dot product is the cosine."""
        return _unit(self.word_vectors([word for word in words if word.is_content] or words).mean(0))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
