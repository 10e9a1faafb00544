"""The semantic-similarity module (Yang et al. 2019, Section 3.4): the cosine of mean word vectors."""

import random
from collections.abc import Sequence

import numpy as np

from ..inputs.lexicon import UNKNOWN, Lexicon
from ..text.words import Word


class Similarity:
    def __init__(self, lexicon: Lexicon, word_vectors: np.ndarray) -> None:
        self.lexicon = lexicon
        self.table = word_vectors
        self._units: dict[int, np.ndarray] = {}  # by the word's hash

    def word_vectors(self, words: Sequence[Word]) -> np.ndarray:
        """[words, size] unit vectors. An unknown word has a direction of its own, drawn from its key."""
        if new := [word.hash for word in words if word.hash not in self._units]:
            ids = self.lexicon.word_ids(np.array(new, dtype=np.int64))
            vectors = self.table[ids]
            for row in np.flatnonzero(ids == UNKNOWN):
                vectors[row] = np.frombuffer(random.Random(new[row]).randbytes(vectors.shape[1]), np.int8)
            self._units.update(zip(new, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True))
        return np.array([self._units[word.hash] for word in words])

    def known_vectors(self, hashes: np.ndarray) -> np.ndarray:
        """[hashes, size] unit vectors, and zeros for unknown words."""
        ids = self.lexicon.word_ids(hashes)
        vectors = self.table[ids]
        return vectors * ((ids != UNKNOWN) / np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-9))[:, None]

    def phrase_vector(self, words: Sequence[Word]) -> np.ndarray:
        """The mean of the content words' vectors, at unit length, so that a dot product is the cosine."""
        total = self.word_vectors([word for word in words if word.is_content] or words).sum(0)
        return total / ((total @ total) ** 0.5 or 1)
