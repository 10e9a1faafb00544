"""Words to the sub-word ids of a pretrained encoder."""

import functools
import itertools

import numpy as np
from tokenizers import Tokenizer

from ..text.passage import Passage
from ..text.words import DIGIT


class PieceSplitter:
    """Splits each distinct word once."""

    def __init__(self, tokenizer_json: str, max_pieces: int) -> None:
        self.tokenizer_json = tokenizer_json
        self.max_pieces = max_pieces

    def __call__(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        """Piece ids, and for each the position of its word plus 1, or 0 for the opening and closing marks."""
        opening, closing = _marks(self.tokenizer_json)
        pieces = [_pieces(self.tokenizer_json, word.text) for word in passage.words]
        while sum(map(len, pieces)) > max(self.max_pieces - 2, len(pieces)):
            longest = max(map(len, pieces))
            pieces = [ids[: longest - 1] for ids in pieces]
        owners = np.repeat(np.arange(1, len(pieces) + 1), list(map(len, pieces)))
        return np.array([opening, *itertools.chain.from_iterable(pieces), closing]), np.r_[0, owners, 0]


@functools.lru_cache(maxsize=4)
def _tokenizer(tokenizer_json: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(tokenizer_json)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@functools.lru_cache(maxsize=4)
def _marks(tokenizer_json: str) -> tuple[int, int]:
    ids = _tokenizer(tokenizer_json).encode("").ids
    return ids[0], ids[-1]


@functools.lru_cache(maxsize=2**17)
def _pieces(tokenizer_json: str, word: str) -> list[int]:
    spoken = "10" if word == DIGIT else word.encode(errors="replace").decode()[:40]
    ids = _tokenizer(tokenizer_json).encode(f" {spoken}", add_special_tokens=False).ids
    return list(ids[:6]) or _pieces(tokenizer_json, ".")
