"""The semantic-similarity module (Yang et al. 2019, Section 3.4): the cosine of mean word vectors."""

import functools
import random
from collections.abc import Sequence

import numpy as np

from ..inputs.lexicon import UNKNOWN, Lexicon
from ..text.words import Word


class Similarity:
    def __init__(self, lexicon: Lexicon, word_vectors: np.ndarray) -> None:
        self.lexicon = lexicon
        self.table = word_vectors
        self.size = word_vectors.shape[1]
        self._unit = functools.cache(self._unit_vector)

    def known_vectors(self, hashes: np.ndarray) -> np.ndarray:
        """[hashes, size] unit vectors, and zeros for unknown words."""
        ids = self.lexicon.word_ids(hashes)
        vectors = self.table.take(ids, axis=0)
        vectors *= ((ids != UNKNOWN) / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-18))[:, None]
        return vectors

    def phrase_vector(self, words: Sequence[Word]) -> np.ndarray:
        """The mean of the content words' vectors, at unit length, so that a dot product is the cosine."""
        vectors = [self._unit(word.hash) for word in [word for word in words if word.is_content] or words]
        return vectors[0] if len(vectors) == 1 else _at_unit_length(sum(vectors[1:], vectors[0]))

    def _unit_vector(self, word_hash: int) -> np.ndarray:
        """An unknown word has a direction of its own, drawn from its key."""
        if (row := self.lexicon.ids_by_hash.get(word_hash)) is not None:
            return _at_unit_length(self.table[row])
        drawn = np.frombuffer(random.Random(word_hash).randbytes(self.table.shape[1]), np.int8)
        return _at_unit_length(drawn.astype(self.table.dtype))


def _at_unit_length(vector: np.ndarray) -> np.ndarray:
    return vector / (float(vector.dot(vector)) ** 0.5 or 1)
