"""The inventory of training keyphrases: which of them a text calls up, and how likely each is."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..inputs.lexicon import PAD, UNKNOWN, Lexicon
from ..inputs.padding import Tensors
from ..text.hashing import HashIndex, extend_hash
from ..text.languages import ENGLISH
from ..text.words import LONGEST_PHRASE
from .layers import MASKED


class Inventory:
    """A phrase is scored through its parts, which are its words and pairs of words, so a rare one needs no weights."""

    def __init__(self, lexicon: Lexicon) -> None:
        words, hashes = lexicon.phrase_words, lexicon.word_hashes[lexicon.phrase_words]
        paired, pairs = words[:, 1:] != PAD, extend_hash(hashes[:, :-1], hashes[:, 1:])
        distinct, pair_ids = np.unique(pairs[paired], return_inverse=True)
        parts = np.concatenate([words, np.zeros_like(pairs)], axis=1)
        parts[:, LONGEST_PHRASE:][paired] = len(lexicon.word_keys) + pair_ids
        self.parts = HashIndex(np.append(lexicon.word_hashes, distinct))
        self.num_parts = len(lexicon.word_keys) + len(distinct)
        self.min_documents = lexicon.min_phrase_documents

        uses = np.bincount(words.ravel(), minlength=len(lexicon.word_keys))
        rarest = words[np.arange(len(words)), np.where(words != PAD, uses[words], np.inf).argmin(1)]
        self._filed = np.argsort(rarest, kind="stable")
        self._shelves = np.searchsorted(rarest[self._filed], np.arange(len(uses) + 1))

        vector_rows = np.zeros(len(words), np.int64)
        vector_rows[lexicon.common_phrases] = np.arange(len(lexicon.common_phrases)) + 1
        has_vector = words < len(lexicon.word_spellings)
        codes, by_word = np.unique([key.partition("@")[2] or ENGLISH for key in lexicon.word_keys], return_inverse=True)
        self.languages = {str(code): number for number, code in enumerate(codes)}
        in_common, part_sizes = (has_vector & (words != PAD))[lexicon.common_phrases], (parts != PAD).sum(1)
        arrays = {
            "languages": by_word[words[:, 0]],
            "word_ids": np.where(has_vector, words, UNKNOWN),
            "common_words": words[lexicon.common_phrases][in_common],
            "common_offsets": in_common.sum(1).cumsum() - in_common.sum(1),
            "flat_parts": parts[parts != PAD],
            "part_offsets": part_sizes.cumsum() - part_sizes,
            "parts": parts,
            "hashes": lexicon.phrase_hashes,
            "lengths": lexicon.phrase_lengths,
            "counts": lexicon.phrase_counts,
            "common": lexicon.common_phrases,
            "vector_rows": vector_rows,  # 0 for a phrase that has no vector
        }
        self._tensors = {name: torch.from_numpy(array.astype(np.int64)) for name, array in arrays.items()}

    def tensors(self, device: torch.device) -> Tensors:
        tensors = self._tensors  # which DataParallel's threads replace, each for its own device
        if tensors["hashes"].device != device:
            self._tensors = tensors = {name: tensor.to(device) for name, tensor in tensors.items()}
        return tensors

    def filed_under(self, words: np.ndarray, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The phrases whose rarest word is one of a text's, and that text. Its own phrases are among them."""
        owners, words = np.divmod(np.unique(owners * len(self._shelves) + words), len(self._shelves))
        starts, sizes = self._shelves[words], self._shelves[words + 1] - self._shelves[words]
        places = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
        return self._filed[places], np.repeat(owners, sizes)


class Topic(NamedTuple):
    """What a batch's texts say of any inventory phrase."""

    vector: Tensor  # [batch, embedding_size]: what the text is about, in the space of the word vectors
    part_weights: Tensor  # [batch, words, 2]: the salience of each word, and of the pair that it opens
    word_affinities: Tensor  # [vocab_size, batch]
    phrase_affinities: Tensor  # [num_phrase_vectors, batch]
    in_text: Tensor  # [batch, 1]: what a phrase gains by being in the text


class InventoryScorer:
    """Inventory logits for a batch. `entries` are [batch, n] indices into the inventory, padded with -1."""

    def __init__(self, inventory: Inventory, inputs: Tensors, topic: Topic, prior: nn.Linear) -> None:
        self.inventory, self.inputs, self.topic, self.prior = inventory, inputs, topic, prior
        self.tables = inventory.tensors(topic.vector.device)
        self._word_affinities = nn.functional.pad(topic.word_affinities[PAD + 1 :], (0, 0, 1, 0))
        self._phrase_affinities = nn.functional.pad(topic.phrase_affinities.T, (1, 0))
        # The first occurrence of each part is its slot, and holds the weight of them all. Slot 0 is for a missing part.
        self._parts = parts = nn.functional.pad(inputs["word_parts"].flatten(1), (1, 0))
        kind = torch.int16 if parts.shape[1] < 2**15 else torch.int32  # the smaller table stays in a processor's cache
        places = torch.arange(parts.shape[1], dtype=kind, device=parts.device) * (parts != PAD)
        self._slots = places.new_zeros(len(parts), inventory.num_parts)
        self._slots.scatter_reduce_(1, parts, places, "amin", include_self=False)
        weights = nn.functional.pad(topic.part_weights.flatten(1), (1, 0)) * (parts != PAD)
        self._weights = (
            2 * torch.zeros_like(weights).scatter_add(1, self._slots.gather(1, parts).long(), weights).log1p()
        )
        self.is_in_text = self.marks(inputs["entries_in_text"])
        self._is_own = self.marks(inputs["target_entries"]) & inputs["leave_out"] if "leave_out" in inputs else None

    def look_up(self, table: str, entries: Tensor) -> Tensor:
        """`tables[table][entries]`, several times faster."""
        return self.tables[table].index_select(0, entries.flatten()).unflatten(0, entries.shape)

    def retrieve(self, count: int) -> Tensor:
        """The phrases that are filed under a word of the text, and the `count` common ones nearest to its topic."""
        common, filed = self.tables["common"], self.inputs["filed_entries"]
        with torch.no_grad():
            words, offsets = self.tables["common_words"], self.tables["common_offsets"]
            sums = nn.functional.embedding_bag(words, self._word_affinities, offsets, mode="sum").T
            logits = self._logits(common[None], sums, self.look_up("counts", common)) + self._phrase_affinities[:, 1:]
            logits = self._of_own_language(logits, common)
        nearest = self.look_up("common", logits.topk(min(count, len(common)), sorted=False).indices)
        return torch.cat([filed, nearest.masked_fill(self.marks(filed).gather(1, nearest), -1)], dim=1)

    def score(self, entries: Tensor) -> Tensor:
        """The entries' parts are listed flat, since most of a padded table of them would be padding."""
        known = entries.clamp(min=0)
        sizes = ((2 * self.look_up("lengths", known) - 1) * (entries >= 0)).flatten()
        owners = torch.repeat_interleave(sizes)
        shifts = self.look_up("part_offsets", known).flatten() - sizes.cumsum(0) + sizes
        places = shifts.index_select(0, owners) + torch.arange(len(owners), device=owners.device)
        parts, rows = self.look_up("flat_parts", places), torch.repeat_interleave(sizes.view_as(entries).sum(1))
        overlap = _pick(self._weights, rows, _pick(self._slots, rows, parts))
        affinities = _pick(self._word_affinities, parts * (parts < len(self._word_affinities)), rows)
        values = overlap + affinities
        return self._finish(entries, values.new_zeros(len(sizes)).index_add(0, owners, values).view_as(entries))

    def score_all(self) -> Tensor:
        """As `score` of every phrase, for which one table of all parts is faster."""
        rows = torch.arange(len(self._parts), device=self._parts.device)[:, None]
        missing = self.inventory.num_parts - len(self._word_affinities)
        table = nn.functional.pad(self._word_affinities, (0, 0, 0, missing)).to(self._weights.dtype)
        table = table.index_put((self._parts, rows), self._weights, accumulate=True)
        sums = nn.functional.embedding_bag(self.tables["parts"], table, mode="sum").T
        return self._finish(self.everything(), sums)

    def everything(self) -> Tensor:
        return torch.arange(len(self.tables["hashes"]), device=self._parts.device).expand(len(self._parts), -1)

    def first_positions(self, parts: Tensor) -> Tensor:
        """The word at which each of [batch, ...] parts first stands in the text, or -1."""
        return (self._slots.gather(1, parts.flatten(1)).long().view_as(parts) - 1) >> 1

    def counts(self, entries: Tensor) -> Tensor:
        """Of training documents with the phrase, less the document itself."""
        counts = self.look_up("counts", entries)
        return counts if self._is_own is None else counts - self._is_own.gather(1, entries).long()

    def _finish(self, entries: Tensor, sums: Tensor) -> Tensor:
        known = entries.clamp(min=0)
        counts = self.counts(known)
        logits = self._logits(known, sums, counts.clamp(min=1)) + self.topic.in_text * self.is_in_text.gather(1, known)
        logits = logits + self._phrase_affinities.gather(1, self.look_up("vector_rows", known))
        logits = self._of_own_language(logits, known)
        return logits.masked_fill((entries < 0) | (counts < self.inventory.min_documents), MASKED)

    def _of_own_language(self, logits: Tensor, entries: Tensor) -> Tensor:
        if "language" not in self.inputs:
            return logits
        return logits.masked_fill(self.look_up("languages", entries) != self.inputs["language"], MASKED)

    def _logits(self, entries: Tensor, sums: Tensor, counts: Tensor) -> Tensor:
        """The log count, `prior` of the entry features without building them, and nearly the mean of the parts."""
        weights, lengths = self.prior.weight[0], self.look_up("lengths", entries)
        counts = counts.to(weights.dtype)
        by_length = (weights[2:] + self.prior.bias).expand(len(lengths), -1).gather(1, lengths - 1)
        return (weights[0] / 2 + 1) * counts.log() + weights[1] / counts + by_length + sums * lengths**-0.75

    def marks(self, entries: Tensor) -> Tensor:
        """[batch, phrases] booleans."""
        marks = torch.zeros(len(entries), len(self.tables["hashes"]) + 1, dtype=torch.bool, device=entries.device)
        return marks.scatter_(1, entries + 1, True)[:, 1:]


def _pick(table: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    return table.flatten().index_select(0, rows * table.shape[1] + columns)
