"""SelfAttnKP's inputs and targets."""

import functools
import sys
from collections.abc import Sequence

import numpy as np
import torch

from ..inputs.features import Window
from ..inputs.lexicon import PAD, START
from ..inputs.padding import Tensors, pad
from ..keyphrase.builder import InputBuilder
from ..text.analyzer import Phrases
from ..text.hashing import hash_phrases
from ..text.words import LONGEST_PHRASE
from .configuration import SelfAttnKPConfig
from .inventory import Inventory
from .pieces import PieceSplitter

WORD_ROLES = (slice(1), slice(-1, None), slice(None))  # a phrase's first word, its last, and any


class SelfAttnKPInputBuilder(InputBuilder):
    config: SelfAttnKPConfig

    def inputs(self, windows: Sequence[Window]) -> Tensors:
        inputs = super().inputs(windows)
        if self.lexicon.piece_tokenizer_json:
            encoder = self.config.pretrained_encoder
            splitter = PieceSplitter(
                self.lexicon.piece_tokenizer_json, encoder["max_position_embeddings"] - 2 if encoder else sys.maxsize
            )
            ids, owners = zip(*(splitter(window.passage) for window in windows), strict=True)
            inputs |= {"piece_ids": pad(ids, -1), "piece_owners": pad(owners)}
        return inputs | self._span_inputs(windows) if self.config.use_spans else inputs

    def _span_inputs(self, windows: Sequence[Window]) -> Tensors:
        """Spans are listed flat, as (document, first word, last word, index among the document's candidate keys)."""
        spans, key_hashes, key_word_ids, key_entries = [], [], [], []
        columns = np.arange(LONGEST_PHRASE)
        for document, window in enumerate(windows):
            rows, starts = np.nonzero(window.candidates)
            hashes, firsts, key_of = np.unique(
                window.spans.hashes[rows, starts], return_index=True, return_inverse=True
            )
            spans.append(np.stack([np.full(len(rows), document), starts, starts + rows, key_of], axis=1))
            key_hashes.append(hashes)
            is_hidden = window.hidden[window.spans.key_of[rows[firsts], starts[firsts]]]
            key_entries.append(np.where(is_hidden, -1, self.lexicon.phrase_ids(hashes)))
            word_ids = window.word_ids(replace_digits=False).take(starts[firsts, None] + columns, mode="clip")
            key_word_ids.append(word_ids * (columns <= rows[firsts, None]))
        in_text = [self.lexicon.phrase_ids(window.spans.keys) for window in windows]
        parts = [self.inventory.parts.find(window.spans.hashes[:2].T, missing=PAD) for window in windows]
        return {
            "spans": torch.from_numpy(np.concatenate(spans)),
            "span_features": torch.from_numpy(np.concatenate([window.span_features() for window in windows])),
            "key_hashes": pad(key_hashes),
            "key_word_ids": pad(key_word_ids),
            "key_entries": pad(key_entries, -1),
            "entries_in_text": pad([entries[entries >= 0] for entries in in_text], -1),
            "word_parts": pad(parts),
            "filed_entries": pad([self.inventory.filed_under(row[:, 0]) for row in parts], -1),
        }

    def targets(self, windows: Sequence[Window], keyphrases: Sequence[Phrases], training: bool) -> Tensors:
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
            "leave_out": torch.full((len(windows), 1), training),
        }
        if self.config.word_loss_weight:
            targets["word_roles"] = pad(list(map(_word_roles, windows, keyphrases)))
            repeats = [window.frequencies[window.spans.key_of[0]] for window in windows]
            targets["word_shares"] = pad([(row > 0) / row.clip(min=1).astype(np.float32) for row in repeats])
        return targets

    @functools.cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.lexicon)


def _word_roles(window: Window, keyphrases: Phrases) -> np.ndarray:
    """[words, len(WORD_ROLES)] booleans: whether a word has that role in one of the keyphrases."""
    by_role = [[word.hash for words in keyphrases for word in words[role]] for role in WORD_ROLES]
    return np.stack([np.isin(window.passage.hashes, hashes) for hashes in by_role], axis=1)
