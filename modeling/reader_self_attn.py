"""SelfAttnKP's inputs and targets."""

import functools
from collections.abc import Sequence

import numpy as np
import torch

from .configuration_self_attn import SelfAttnKPConfig
from .features import Reading, pad
from .lexicon import PAD, START, UNKNOWN, HashIndex
from .pieces import PieceSplitter
from .reader import Phrases, Reader, Tensors
from .spans import HASH_BASE, LONGEST_PHRASE, hash_phrases

WORD_ROLES = (slice(1), slice(-1, None), slice(None))  # a phrase's first word, its last, and any


class SelfAttnKPReader(Reader):
    config: SelfAttnKPConfig

    def inputs(self, readings: Sequence[Reading]) -> Tensors:
        inputs = super().inputs(readings)
        if self.config.pretrained_encoder:
            splitter = PieceSplitter(
                self.lexicon.piece_tokenizer_json, self.config.pretrained_encoder["max_position_embeddings"] - 2
            )
            ids, owners = zip(*(splitter(reading.passage) for reading in readings), strict=True)
            inputs |= {"piece_ids": pad(ids, -1), "piece_owners": pad(owners)}
        return inputs | self._span_inputs(readings) if self.config.use_spans else inputs

    def _span_inputs(self, readings: Sequence[Reading]) -> Tensors:
        """Spans are listed flat, as (document, first word, last word, index among the document's candidate keys)."""
        spans, key_hashes, key_word_ids = [], [], []
        columns = np.arange(LONGEST_PHRASE)
        for document, reading in enumerate(readings):
            rows, starts = np.nonzero(reading.candidates)
            hashes, firsts, key_of = np.unique(
                reading.spans.hashes[rows, starts], return_index=True, return_inverse=True
            )
            spans.append(np.stack([np.full(len(rows), document), starts, starts + rows, key_of], axis=1))
            key_hashes.append(hashes)
            word_ids = reading.word_ids(replace_digits=False).take(starts[firsts, None] + columns, mode="clip")
            key_word_ids.append(word_ids * (columns <= rows[firsts, None]))
        in_text = [self.lexicon.phrase_ids(reading.spans.keys) for reading in readings]
        return {
            "spans": torch.from_numpy(np.concatenate(spans)),
            "span_features": torch.from_numpy(np.concatenate([reading.span_features() for reading in readings])),
            "key_hashes": pad(key_hashes),
            "key_word_ids": pad(key_word_ids),
            "key_entries": pad([self.lexicon.phrase_ids(hashes) for hashes in key_hashes], -1),
            "entries_in_text": pad([entries[entries >= 0] for entries in in_text], -1),
            "word_parts": pad([self._parts.find(reading.spans.hashes[:2].T, missing=PAD) for reading in readings]),
        }

    def targets(self, readings: Sequence[Reading], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
        """`is_target` is [batch, queries, phrases], where query 0 is the start and query i is phrase i - 1."""
        previous_ids, is_target = [], []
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
            "leave_out": torch.full((len(readings), 1), training),
        }
        if self.config.word_loss_weight:
            targets["word_roles"] = pad(list(map(_word_roles, readings, keyphrases)))
            repeats = [reading.frequencies[reading.spans.key_of[0]] for reading in readings]
            targets["word_shares"] = pad([(row > 0) / row.clip(min=1).astype(np.float32) for row in repeats])
        return targets

    @functools.cached_property
    def _pair_hashes(self) -> np.ndarray:
        """[phrases, LONGEST_PHRASE - 1]: each pair of neighbouring words in the inventory, or 0."""
        words = self.lexicon.phrase_words
        hashes = self.lexicon.word_hashes[words]
        return (hashes[:, :-1] * HASH_BASE + hashes[:, 1:]) * (words[:, 1:] != PAD)

    @functools.cached_property
    def _part_hashes(self) -> np.ndarray:
        """The parts that inventory phrases are made of: the lexicon's words, then pairs of words."""
        pairs = np.sort(self._pair_hashes[self._pair_hashes != 0])
        return np.concatenate([self.lexicon.word_hashes, pairs[np.diff(pairs, prepend=0) != 0]])

    @functools.cached_property
    def _parts(self) -> HashIndex:
        return HashIndex(self._part_hashes)

    @functools.cached_property
    def inventory(self) -> Tensors:
        """The inventory as tensors. `parts` is [phrases, 2 * LONGEST_PHRASE - 1]: words, then pairs."""
        lexicon = self.lexicon
        parts = np.concatenate([lexicon.phrase_words, np.zeros_like(self._pair_hashes)], axis=1)
        paired = self._pair_hashes != 0
        parts[:, -paired.shape[1] :][paired] = self._parts.find(self._pair_hashes[paired], missing=PAD)
        owners, flat_parts = np.nonzero(parts)[0], parts[parts != PAD]
        by_part = np.argsort(flat_parts, kind="stable")
        arrays = {
            "word_ids": np.where(lexicon.phrase_words < self.config.vocab_size, lexicon.phrase_words, UNKNOWN),
            "parts": parts,
            "flat_parts": flat_parts,
            "part_offsets": np.searchsorted(owners, np.arange(len(parts))),
            "flat_owners": owners[by_part],
            "owner_offsets": np.searchsorted(flat_parts[by_part], np.arange(len(self._part_hashes))),
            "part_hashes": self._part_hashes,
            "hashes": lexicon.phrase_hashes,
            "lengths": lexicon.phrase_lengths,
            "counts": lexicon.phrase_counts,
            "common": lexicon.common_phrases,
        }
        return {name: torch.from_numpy(array.astype(np.int64)) for name, array in arrays.items()}


def _word_roles(reading: Reading, keyphrases: Phrases) -> np.ndarray:
    """[words, len(WORD_ROLES)] booleans: whether a word has that role in one of the keyphrases."""
    by_role = [[word.hash for words in keyphrases for word in words[role]] for role in WORD_ROLES]
    return np.stack([np.isin(reading.passage.hashes, hashes) for hashes in by_role], axis=1)
