"""A small tagger of English parts of speech and noun phrases, by which a term is told from any other run of words."""

import enum
import functools
import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
import torch
from torch import Tensor, nn

_ROW_SIZE = 32
_HIDDEN_SIZE = 64
_LAYERS = 4  # each looks one word further to both sides
_MOST_WORDS = 16_384  # that are tagged at once, which bounds the memory for a book
_CLUES = 5
_SEEDS = [zlib.crc32(f"{place} ".encode()) for place in range(_CLUES)]  # so that each clue hashes in its own way
_PACKED = struct.Struct(f"{_CLUES}I")
_REPEATS = regex.compile(r"(.)\1{2,}")


class WordClass(enum.IntEnum):
    OTHER = 0
    NOUN = 1
    NAME = 2
    NUMBER = 3
    GERUND = 4
    ADJECTIVE = 5  # or a past participle
    VERB = 6  # in the present or the infinitive
    PAST_VERB = 7
    PRONOUN = 8


class Grammar(NamedTuple):
    """The tagger's chances for a row of words."""

    classes: np.ndarray  # [len(WordClass), words]
    attached: np.ndarray  # [words]: that a word is in one noun phrase with the word before it


class GrammarTagger(nn.Module):
    """Its weights are buffers, so that training a keyphrase model leaves them alone."""

    table: Tensor
    projection: Tensor
    layers: Tensor
    biases: Tensor
    output: Tensor

    def __init__(self, rows: int) -> None:
        super().__init__()
        self.register_buffer("table", torch.zeros(rows, _ROW_SIZE))
        self.register_buffer("projection", torch.zeros(_HIDDEN_SIZE, _CLUES * _ROW_SIZE))
        self.register_buffer("layers", torch.zeros(_LAYERS, _HIDDEN_SIZE, 3 * _HIDDEN_SIZE))
        self.register_buffer("biases", torch.zeros(_LAYERS, _HIDDEN_SIZE))
        self.register_buffer("output", torch.zeros(len(WordClass) + 1, _HIDDEN_SIZE))

    def forward(self, clues: Tensor) -> Tensor:
        """[words, len(WordClass) + 1] logits, of which the last is for `attached`, from `spelling_clues`."""
        gaps = torch.nonzero(clues[:, 0] == 0)[:, 0]  # kept at zero, so that no text sees the next
        rows = nn.functional.embedding(clues % len(self.table), self.table)
        states = nn.functional.linear(rows.flatten(1), self.projection).index_fill(0, gaps, 0)
        for weight, bias in zip(self.layers, self.biases, strict=True):
            padded = nn.functional.pad(states, (0, 0, 1, 1))
            with_neighbours = torch.cat([padded[:-2], states, padded[2:]], dim=1)
            states = (states + nn.functional.linear(with_neighbours, weight, bias).relu()).index_fill(0, gaps, 0)
        return nn.functional.linear(states, self.output)

    @torch.no_grad()
    def read(self, words: Sequence[str]) -> Grammar:
        """An empty string divides one text from the next."""
        clues = torch.from_numpy(spelling_clues(words)).to(self.table.device)
        parts = []
        for start in range(0, len(clues), _MOST_WORDS):
            first = max(start - _LAYERS, 0)
            logits = self(clues[first : start + _MOST_WORDS + _LAYERS])
            parts.append(logits[start - first :][:_MOST_WORDS])
        logits = torch.cat(parts).float().cpu().T
        return Grammar(classes=logits[:-1].softmax(0).numpy(), attached=logits[-1].sigmoid().numpy())


def spelling_clues(words: Sequence[str]) -> np.ndarray:
    """[words, _CLUES] hashes, and zeros for an empty string."""
    packed = b"".join(map(_clues, words))
    return np.frombuffer(packed, np.uint32).reshape(-1, _CLUES).astype(np.int64)


@functools.lru_cache(maxsize=2**16)
def _clues(word: str) -> bytes:
    """The word counts twice, since two words seldom share both of their rows in the table."""
    lowered = word.lower().replace("’", "'")
    clues = [lowered, lowered[::-1], lowered[-4:], lowered[-2:], _shape(word)]
    hashes = map(zlib.crc32, [clue.encode(errors="replace") for clue in clues], _SEEDS)
    return _PACKED.pack(*hashes) if word else bytes(_PACKED.size)


def _shape(word: str) -> str:
    """Such as "Aaa-00" for "Covid-19"."""
    if word.isalpha() and word.islower():
        return "aa"[: len(word)]
    shape = "".join("A" if one.isupper() else "a" if one.isalpha() else "0" if one.isdigit() else one for one in word)
    return _REPEATS.sub(r"\1\1", shape)
