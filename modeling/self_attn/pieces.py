"""Splitting words into the sub-word pieces of a pretrained encoder."""

import array
import functools
import itertools
import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer, models

from ..text.passage import Passage
from ..text.words import CACHED_WORDS, DIGIT

_UNKNOWN_PENALTY = 10  # below the rarest piece's log-probability, as in SentencePiece


class Pieces(NamedTuple):
    """Those of a passage."""

    ids: np.ndarray  # with the encoder's opening and closing marks
    counts: np.ndarray  # for each word


class PieceSplitter:
    """Splits each distinct word once."""

    def __init__(self, tokenizer_json: bytes, max_pieces: int) -> None:
        self.tokenizer_json = tokenizer_json
        self.max_pieces = max_pieces
        saved = json.loads(tokenizer_json)
        self._unigram = Unigram(saved) if saved["model"]["type"] == "Unigram" else None
        self._tokenizer = self._unigram.tokenizer if self._unigram else Tokenizer.from_buffer(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._model = self._tokenizer.model
        normalizer = self._tokenizer.normalizer
        is_uncased = normalizer is not None and normalizer.normalize_str("A") == "a"
        self._is_uncased_word_piece = is_uncased and isinstance(self._model, models.WordPiece)
        self._marks = self._tokenizer.encode("").ids
        self._pieces = functools.lru_cache(maxsize=CACHED_WORDS)(self._split)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tokenizer_json, self.max_pieces)  # without the cache

    def __call__(self, passage: Passage) -> Pieces:
        """Where the encoder has too few positions, the longest words lose their last pieces."""
        pieces = list(map(self._pieces, passage.texts))
        while sum(counts := list(map(len, pieces))) > max(self.max_pieces - 2, len(pieces)):
            longest = max(counts)
            pieces = [ids[: longest - 1] for ids in pieces]
        ids = [self._marks[0], *itertools.chain.from_iterable(pieces), self._marks[-1]]
        return Pieces(np.array(ids, np.int64), np.array(counts, np.int64))

    def _split(self, word: str) -> list[int]:
        spoken = "10" if word == DIGIT else word.encode(errors="replace").decode()[:40]
        if self._is_uncased_word_piece and spoken.isascii() and spoken.isalnum():  # several times faster than `encode`
            ids = [piece.id for piece in self._model.tokenize(spoken.lower())]
        elif self._unigram:
            ids = self._unigram(f" {spoken}")
        else:
            ids = self._tokenizer.encode(f" {spoken}", add_special_tokens=False).ids
        return ids[:6] or self._pieces(".")


class Unigram:
    """A unigram model of pieces (Kudo 2018), as the multilingual encoder's tokenizer has.

    It gives the ids that `tokenizers` gives, whose tree of 100,000 pieces takes four times the memory of this table.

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
