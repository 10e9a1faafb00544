"""Splitting words by a unigram model of pieces (Kudo 2018), as the multilingual encoder's tokenizer does."""

import array
import json
import math
from collections.abc import Mapping
from typing import Any

from tokenizers import Tokenizer

_UNKNOWN_PENALTY = 10  # below the rarest piece's log-probability, as in SentencePiece


class Unigram:
    """Gives the ids that `tokenizers` gives, whose tree of 100,000 pieces takes four times the memory of this table.

    Attributes:
        tokenizer: the saved one without its pieces. It still normalizes words, and knows the special tokens.
    """

    def __init__(self, saved: Mapping[str, Any]) -> None:
        model = saved["model"]
        self._ids = {piece: number for number, (piece, _) in enumerate(model["vocab"])}
        self._scores = array.array("d", [score for _, score in model["vocab"]])
        self._unknown = model["unk_id"]
        self._unknown_score = min(self._scores) - _UNKNOWN_PENALTY
        self._longest = max(map(len, self._ids))
        without_pieces = model | {"vocab": model["vocab"][: self._unknown + 1]}
        self.tokenizer = Tokenizer.from_str(json.dumps({**saved, "model": without_pieces}))

    def __call__(self, text: str) -> list[int]:
        if self.tokenizer.normalizer is not None:
            text = self.tokenizer.normalizer.normalize_str(text)
        words = self.tokenizer.pre_tokenizer.pre_tokenize_str(text)
        return [piece for word, _ in words for piece in self._likeliest(word)]

    def _likeliest(self, word: str) -> list[int]:
        """Viterbi's search: the best pieces for each start of the word lead to those for a longer start."""
        best_scores = [0.0] + [-math.inf] * len(word)
        best_pieces: list[list[int]] = [[] for _ in best_scores]
        for start in range(len(word)):
            pieces = best_pieces[start]
            for end in range(start + 1, min(start + self._longest, len(word)) + 1):
                piece = self._ids.get(word[start:end])
                if piece is None and end > start + 1:
                    continue
                score = best_scores[start] + (self._unknown_score if piece is None else self._scores[piece])
                if score > best_scores[end]:
                    best_scores[end] = score
                    best_pieces[end] = self._with_unknown(pieces) if piece is None else [*pieces, piece]
        return best_pieces[-1]

    def _with_unknown(self, pieces: list[int]) -> list[int]:
        """Unknown letters in a row make one piece."""
        return pieces if pieces[-1:] == [self._unknown] else [*pieces, self._unknown]
