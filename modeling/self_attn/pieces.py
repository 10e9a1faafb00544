"""Words to the sub-word ids of a pretrained encoder."""

import functools
import itertools
from typing import Any

import numpy as np
from tokenizers import Tokenizer, models

from ..text.passage import Passage
from ..text.words import DIGIT


class PieceSplitter:
    """Splits each distinct word once."""

    def __init__(self, tokenizer_json: str, max_pieces: int) -> None:
        self.tokenizer_json, self.max_pieces = tokenizer_json, max_pieces
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._model, self._normalizer = self._tokenizer.model, self._tokenizer.normalizer
        self._by_word_piece = isinstance(self._model, models.WordPiece) and self._normalizer is not None
        self._marks = self._tokenizer.encode("").ids
        self._pieces = functools.lru_cache(maxsize=2**17)(self._split)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tokenizer_json, self.max_pieces)  # without the cache

    def __call__(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        """Piece ids, and for each the position of its word plus 1, or 0 for the opening and closing marks."""
        pieces = list(map(self._pieces, passage.texts))
        while sum(sizes := list(map(len, pieces))) > max(self.max_pieces - 2, len(pieces)):
            longest = max(sizes)
            pieces = [ids[: longest - 1] for ids in pieces]
        owners = np.repeat(np.arange(len(pieces) + 2) % (len(pieces) + 1), [1, *sizes, 1])
        return np.array([self._marks[0], *itertools.chain.from_iterable(pieces), self._marks[-1]]), owners

    def _split(self, word: str) -> list[int]:
        spoken = "10" if word == DIGIT else word.encode(errors="replace").decode()[:40]
        if self._by_word_piece and spoken.isascii() and spoken.isalnum():  # several times faster than `encode`
            ids = [piece.id for piece in self._model.tokenize(self._normalizer.normalize_str(spoken))]
        else:
            ids = self._tokenizer.encode(f" {spoken}", add_special_tokens=False).ids
        return ids[:6] or self._pieces(".")
