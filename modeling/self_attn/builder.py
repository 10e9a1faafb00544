"""SelfAttnKP's inputs and targets."""

import functools
import itertools
import json
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer, models

from ..inputs.batch import Batch, Tensors, Window, pad
from ..inputs.builder import InputBuilder, span_features
from ..inputs.lexicon import PAD, START, UNKNOWN
from ..text.analyzer import Phrases
from ..text.passage import Passage
from ..text.patterns import LONGEST_PHRASE
from ..text.words import CACHED_WORDS, DIGIT, hash_phrases
from .configuration import SelfAttnKPConfig
from .inventory import Inventory
from .unigram import Unigram

WORD_ROLES = (slice(1), slice(-1, None), slice(None))  # a phrase's first word, its last, and any


class SelfAttnKPInputBuilder(InputBuilder):
    config: SelfAttnKPConfig

    def own_inputs(self, batch: Batch, by_key: np.ndarray) -> Tensors:
        inputs: Tensors = {}
        if self.lexicon.piece_tokenizer_json:
            inputs |= self._piece_inputs(batch)
        if self.config.attend_to_content:
            is_content = batch.join(window.passage.is_content for window in batch.windows)
            attended = is_content | (batch.positions == 0)  # so that every text has one
            inputs["attended_words"] = batch.by_window(batch.positions[attended], batch.owners[attended], -1)
        if self.lexicon.analyzer.is_multilingual:
            numbers = [self.inventory.languages.get(window.passage.analyzer.language, -1) for window in batch.windows]
            inputs["language"] = torch.tensor(numbers)[:, None]
        return inputs | self._span_inputs(batch, by_key) if self.config.use_spans else inputs

    def _piece_inputs(self, batch: Batch) -> Tensors:
        """A window's pieces stand between an opening and a closing mark, which belong to no word."""
        pieces = [self._pieces(window.passage) for window in batch.windows]
        ids = pad([own.ids for own in pieces], -1)
        counts = pad([own.counts for own in pieces])
        places = torch.arange(ids.shape[1])
        is_word_piece = (places > 0) & (places <= counts.sum(1, keepdim=True))
        return {"piece_ids": ids, "piece_counts": counts, "is_word_piece": is_word_piece}

    def _span_inputs(self, batch: Batch, by_key: np.ndarray) -> Tensors:
        """Spans are listed flat, as (document, first word, last word, index among the document's candidate keys)."""
        rows, starts = np.nonzero(batch.candidates)
        keys, firsts, key_of = np.unique(batch.key_of[rows, starts], return_index=True, return_inverse=True)
        owners = batch.owners[starts]
        positions = batch.positions[starts]
        key_owners = batch.key_owners[keys]
        spans = np.stack([owners, positions, positions + rows, key_of - key_owners.searchsorted(owners)], axis=1)

        word_ids = batch.word_ids
        columns = np.arange(LONGEST_PHRASE)
        if self.config.distinct_unknown_words:
            word_ids = np.where(word_ids == UNKNOWN, -batch.key_of[0], word_ids)
        word_ids = word_ids.take(starts[firsts, None] + columns, mode="clip")
        word_ids[columns > rows[firsts, None]] = PAD
        entries = self.lexicon.phrase_ids(batch.keys)
        is_hidden = batch.join_keys(window.hidden for window in batch.windows)
        parts = self.inventory.parts.find(batch.keys[batch.key_of[:2].T], missing=PAD)
        return {
            "spans": torch.from_numpy(spans),
            "span_features": torch.from_numpy(span_features(batch, by_key, rows, starts)),
            "key_hashes": batch.by_window(batch.keys[keys], key_owners),
            "key_word_ids": batch.by_window(word_ids, key_owners),
            "key_entries": batch.by_window(np.where(is_hidden, -1, entries)[keys], key_owners, -1),
            "entries_in_text": batch.by_window(entries[entries >= 0], batch.key_owners[entries >= 0], -1),
            "word_parts": batch.by_word(parts),
            "filed_entries": batch.by_window(*self.inventory.filed_under(parts[:, 0], batch.owners), -1),
        }

    def targets(self, windows: Sequence[Window], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
        """`is_target` is [batch, queries, phrases], where query 0 is the start and query i is phrase i - 1."""
        previous_ids = []
        is_target = []
        for phrases in keyphrases:
            if self.config.ordered_phrases:
                wanted = np.eye(max(len(phrases), 1), len(phrases), dtype=bool)
            else:
                wanted = np.triu(np.ones((min(len(phrases), 1) + 1, len(phrases)), dtype=bool))
            queries = [np.array([START]), *map(self.phrase_word_ids, phrases[: len(wanted) - 1])]
            previous_ids.append(pad(queries).numpy())
            is_target.append(wanted)
        hashes = [hash_phrases(phrases) for phrases in keyphrases]
        targets = {
            "previous_ids": pad(previous_ids),
            "is_target": pad(is_target),
            "target_hashes": pad(hashes),
            "target_entries": pad([self.lexicon.phrase_ids(row) for row in hashes], -1),
            "leave_out": torch.full((len(windows), 1), training),
        }
        if self.config.word_loss_weight:
            targets["word_roles"] = pad(list(map(_word_roles, windows, keyphrases)))
            repeats = [window.frequencies[window.spans.key_of[0]] for window in windows]
            targets["word_shares"] = pad([(row > 0) / row.clip(min=1).astype(np.float32) for row in repeats])
        return targets

    def can_name(self, phrases: Phrases) -> list[bool]:
        entries = self.lexicon.phrase_ids(hash_phrases(phrases))
        return (entries >= 0 if self.config.use_spans else np.isin(entries, self.lexicon.common_phrases)).tolist()

    @functools.cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.lexicon)

    @functools.cached_property
    def _pieces(self) -> "PieceSplitter":
        encoder = self.config.pretrained_encoder
        most = encoder["max_position_embeddings"] - 2 if encoder else sys.maxsize
        return PieceSplitter(self.lexicon.piece_tokenizer_json, most)


def _word_roles(window: Window, keyphrases: Phrases) -> np.ndarray:
    """[words, len(WORD_ROLES)] booleans: whether a word has that role in one of the keyphrases."""
    by_role = [[word.hash for words in keyphrases for word in words[role]] for role in WORD_ROLES]
    return np.stack([np.isin(window.passage.hashes, hashes) for hashes in by_role], axis=1)


class Pieces(NamedTuple):
    """A passage's sub-word pieces."""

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
