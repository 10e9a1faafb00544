"""The inventory of training keyphrases: which of them a text calls up, and how likely each is.

A phrase is scored through its parts, which are its words and its pairs of words, so a rare one needs no weights.
An entry is a phrase's index in the inventory. Tensors of entries are [batch, n], padded with -1.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..inputs.batch import Tensors
from ..inputs.lexicon import PAD, UNKNOWN, Lexicon
from ..text.languages import ENGLISH
from ..text.patterns import LONGEST_PHRASE
from ..text.words import HashIndex, extend_hash
from .layers import MASKED

_LENGTH_POWER = 0.75  # the sum of a phrase's parts is divided by its length to this power: nearly their mean


class Tables(NamedTuple):
    """What is known of each entry, as tensors."""

    hashes: Tensor
    lengths: Tensor
    counts: Tensor  # of training documents
    languages: Tensor
    parts: Tensor  # the ids of its words and then of its pairs, entry after entry
    part_offsets: Tensor  # where each entry's start in `parts`
    vector_rows: Tensor  # its row in the phrase vectors plus 1, or 0 if it has none
    common: Tensor  # the entries that have a vector
    common_words: Tensor  # those of their words that have a vector, entry after entry
    common_offsets: Tensor  # where each one's start in `common_words`


class Parts(NamedTuple):
    """The part ids of some entries. Both are [..., LONGEST_PHRASE], padded with PAD."""

    words: Tensor
    pairs: Tensor


class Filed(NamedTuple):
    """Entries that some texts call up, and for each the text that does."""

    entries: np.ndarray
    owners: np.ndarray


class Inventory:
    """The tables that a lexicon's phrases are scored by.

    Attributes:
        parts: finds a part's id by its hash. A word's is its id in the lexicon, and the pairs' come after those.
        languages: the number that `Tables.languages` has for each code.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.min_documents = lexicon.min_phrase_documents
        self.vocab_size = len(lexicon.word_spellings)
        parts = self._number_parts(lexicon)
        self._file_by_rarest_word(lexicon)

        words = lexicon.phrase_words
        common = lexicon.common_phrases
        is_common_word = (words[common] < self.vocab_size) & (words[common] != PAD)
        vector_rows = np.zeros(len(words), np.int64)
        vector_rows[common] = np.arange(len(common)) + 1

        codes = [key.partition("@")[2] or ENGLISH for key in lexicon.word_keys]
        self.languages = {code: number for number, code in enumerate(sorted(set(codes)))}
        language_of_word = np.array([self.languages[code] for code in codes])

        self._tables = Tables(
            hashes=_tensor(lexicon.phrase_hashes),
            lengths=_tensor(lexicon.phrase_lengths),
            counts=_tensor(lexicon.phrase_counts, np.int32),
            languages=_tensor(language_of_word[words[:, 0]], np.int16),
            parts=_tensor(parts[parts != PAD], np.int32),
            part_offsets=_tensor(_starts((parts != PAD).sum(1)), np.int32),
            vector_rows=_tensor(vector_rows),
            common=_tensor(common),
            common_words=_tensor(words[common][is_common_word]),
            common_offsets=_tensor(_starts(is_common_word.sum(1))),
        )

    def _number_parts(self, lexicon: Lexicon) -> np.ndarray:
        """Gives each distinct pair of words an id, and returns each entry's words and pairs, padded with PAD."""
        words = lexicon.phrase_words
        word_hashes = lexicon.word_hashes[words]
        is_pair = words[:, 1:] != PAD
        pair_hashes = extend_hash(word_hashes[:, :-1], word_hashes[:, 1:])
        distinct_pairs, pair_numbers = np.unique(pair_hashes[is_pair], return_inverse=True)
        self.parts = HashIndex(np.append(lexicon.word_hashes, distinct_pairs))
        self.num_parts = len(lexicon.word_keys) + len(distinct_pairs)

        pairs = np.full_like(words[:, 1:], PAD)
        pairs[is_pair] = len(lexicon.word_keys) + pair_numbers
        return np.concatenate([words, pairs], axis=1)

    def _file_by_rarest_word(self, lexicon: Lexicon) -> None:
        """Word w's shelf is `_filed[_shelves[w] : _shelves[w + 1]]`."""
        words = lexicon.phrase_words
        uses = np.bincount(words.ravel(), minlength=len(lexicon.word_keys))
        rarest_column = np.where(words != PAD, uses[words], np.inf).argmin(1)
        rarest = words[np.arange(len(words)), rarest_column]
        self._filed = np.argsort(rarest, kind="stable")
        self._shelves = np.searchsorted(rarest[self._filed], np.arange(len(uses) + 1))

    def tables(self, device: torch.device) -> Tables:
        tables = self._tables  # which DataParallel's threads replace, each for its own device
        if tables.hashes.device != device:
            tables = Tables(*(tensor.to(device) for tensor in tables))
            self._tables = tables
        return tables

    def parts_of(self, entries: Tensor) -> Parts:
        tables = self.tables(entries.device)
        lengths = look_up(tables.lengths, entries)[..., None]
        columns = torch.arange(LONGEST_PHRASE, device=entries.device)
        places = look_up(tables.part_offsets, entries)[..., None] + columns
        is_word = columns < lengths
        opens_pair = columns + 1 < lengths
        words = look_up(tables.parts, places.where(is_word, 0)).where(is_word, PAD)
        pairs = look_up(tables.parts, (places + lengths).where(opens_pair, 0)).where(opens_pair, PAD)
        return Parts(words.long(), pairs.long())

    def as_word_ids(self, words: Tensor) -> Tensor:
        """`Parts.words` as the model reads them: those without a vector are unknown."""
        return words.masked_fill(words >= self.vocab_size, UNKNOWN)

    def filed_under(self, words: np.ndarray, owners: np.ndarray) -> Filed:
        """The phrases whose rarest word is one of a text's. The text's own phrases are among them."""
        distinct = np.unique(owners * len(self._shelves) + words)
        owners, words = np.divmod(distinct, len(self._shelves))
        sizes = self._shelves[words + 1] - self._shelves[words]
        places = np.repeat(self._shelves[words] - _starts(sizes), sizes) + np.arange(sizes.sum())
        return Filed(self._filed[places], np.repeat(owners, sizes))


class Topic(NamedTuple):
    """What a batch's texts say of any inventory phrase."""

    vector: Tensor  # [batch, embedding_size]: what the text is about, in the space of the word vectors
    part_weights: Tensor  # [batch, words, 2]: the salience of each word, and of the pair that it opens
    word_affinities: Tensor  # [vocab_size, batch]
    phrase_affinities: Tensor  # [num_phrase_vectors, batch]
    in_text: Tensor  # [batch, 1]: what a phrase gains by being in the text


class InventoryScorer:
    """Inventory logits for a batch.

    A phrase's logit adds up how salient its parts are in the text, how near its words and its own vector are to the
    text's topic, and a prior from its count and its length.
    """

    def __init__(self, inventory: Inventory, inputs: Tensors, topic: Topic, prior: nn.Linear) -> None:
        self.inventory = inventory
        self.inputs = inputs
        self.topic = topic
        self.prior = prior
        self.tables = inventory.tables(topic.vector.device)
        # In both, a zero comes first, for padding and for what has no vector.
        self._word_affinities = topic.word_affinities
        self._word_affinities[PAD] = 0
        self._phrase_affinities = nn.functional.pad(topic.phrase_affinities.T, (1, 0))

        self._text_parts = nn.functional.pad(inputs["word_parts"].flatten(1), (1, 0))
        self._slots = self._find_slots()
        self._saliences = self._sum_saliences()
        self.is_in_text = self.marks(inputs["entries_in_text"])
        self._is_own = self.marks(inputs["target_entries"]) & inputs["leave_out"] if "leave_out" in inputs else None

    def _find_slots(self) -> Tensor:
        """[batch, all parts]: each part's first place in `_text_parts`, or 0 where the text lacks it."""
        parts = self._text_parts
        dtype = torch.int16 if parts.shape[1] < 2**15 else torch.int32  # the smaller stays in a processor's cache
        places = torch.arange(parts.shape[1], dtype=dtype, device=parts.device).where(parts != PAD, 0)
        slots = places.new_zeros(len(parts), self.inventory.num_parts)
        return slots.scatter_reduce_(1, parts, places, "amin", include_self=False)

    def _sum_saliences(self) -> Tensor:
        """[batch, slots]: a part's slot holds the salience of all its occurrences."""
        parts = self._text_parts
        weights = nn.functional.pad(self.topic.part_weights.flatten(1), (1, 0)).masked_fill(parts == PAD, 0)
        totals = torch.zeros_like(weights).scatter_add(1, self._slots.gather(1, parts).long(), weights)
        return 2 * totals.log1p()

    def retrieve(self, count: int) -> Tensor:
        """The phrases that are filed under a word of the text, and the `count` common ones nearest to its topic."""
        tables = self.tables
        with torch.no_grad():
            sums = nn.functional.embedding_bag(
                tables.common_words, self._word_affinities, tables.common_offsets, mode="sum"
            )
            logits = self._with_prior(tables.common[None], sums.T, look_up(tables.counts, tables.common))
            logits = self._of_own_language(logits + self._phrase_affinities[:, 1:], tables.common)
        nearest = look_up(tables.common, logits.topk(min(count, len(tables.common)), sorted=False).indices)
        filed = self.inputs["filed_entries"]
        is_filed = self.marks(filed).gather(1, nearest)
        return torch.cat([filed, nearest.masked_fill(is_filed, -1)], dim=1)

    def score(self, entries: Tensor) -> Tensor:
        """The entries' logits. Their parts are listed flat, since most of a padded table would be padding."""
        known = entries.clamp(min=0)
        part_counts = (2 * look_up(self.tables.lengths, known) - 1).masked_fill(entries < 0, 0)
        sizes = part_counts.flatten()
        cells = torch.repeat_interleave(sizes)  # for each part, its place in the flattened `entries`
        texts = torch.repeat_interleave(part_counts.sum(1))
        shifts = look_up(self.tables.part_offsets, known).flatten() - (sizes.cumsum(0) - sizes)
        parts = look_up(self.tables.parts, look_up(shifts, cells) + torch.arange(len(cells), device=cells.device))

        saliences = _pick(self._saliences, texts, _pick(self._slots, texts, parts))
        words = parts.masked_fill(parts >= len(self._word_affinities), PAD)
        values = saliences + _pick(self._word_affinities, words, texts)
        sums = values.new_zeros(len(sizes)).index_add(0, cells, values)
        return self._logits(entries, sums.view_as(entries))

    def score_all(self) -> Tensor:
        """As `score` of every phrase, for which one table of all parts is faster."""
        texts = torch.arange(len(self._text_parts), device=self._text_parts.device)[:, None]
        without_vector = self.inventory.num_parts - len(self._word_affinities)
        by_part = nn.functional.pad(self._word_affinities, (0, 0, 0, without_vector)).to(self._saliences.dtype)
        by_part = by_part.index_put((self._text_parts, texts), self._saliences, accumulate=True)
        sums = nn.functional.embedding_bag(self.tables.parts, by_part, self.tables.part_offsets, mode="sum")
        return self._logits(self.everything(), sums.T)

    def everything(self) -> Tensor:
        """All entries, for each text."""
        return torch.arange(len(self.tables.hashes), device=self._slots.device).expand(len(self._slots), -1)

    def first_positions(self, parts: Tensor) -> Tensor:
        """The word at which each of [batch, ...] parts first stands in the text, or -1."""
        slots = self._slots.gather(1, parts.flatten(1)).long().view_as(parts)
        return (slots - 1) >> 1  # each word has two slots: its own, and that of the pair that it opens

    def counts(self, entries: Tensor) -> Tensor:
        """Of training documents with the phrase, less the document itself."""
        counts = look_up(self.tables.counts, entries)
        return counts if self._is_own is None else counts - self._is_own.gather(1, entries).long()

    def marks(self, entries: Tensor) -> Tensor:
        """[batch, all entries]: whether each is among a text's `entries`."""
        marks = torch.zeros(len(entries), len(self.tables.hashes) + 1, dtype=torch.bool, device=entries.device)
        return marks.scatter_(1, entries + 1, True)[:, 1:]

    def _logits(self, entries: Tensor, sums: Tensor) -> Tensor:
        """From the `sums` over each entry's parts."""
        known = entries.clamp(min=0)
        counts = self.counts(known)
        logits = self._with_prior(known, sums, counts.clamp(min=1))
        logits = logits + self.topic.in_text.where(self.is_in_text.gather(1, known), 0)
        logits = logits + self._phrase_affinities.gather(1, look_up(self.tables.vector_rows, known))
        logits = self._of_own_language(logits, known)
        return logits.masked_fill((entries < 0) | (counts < self.inventory.min_documents), MASKED)

    def _of_own_language(self, logits: Tensor, entries: Tensor) -> Tensor:
        if "language" not in self.inputs:
            return logits
        return logits.masked_fill(look_up(self.tables.languages, entries) != self.inputs["language"], MASKED)

    def _with_prior(self, entries: Tensor, sums: Tensor, counts: Tensor) -> Tensor:
        """The log count, and `prior` of the features that `InventoryOptions` gives an entry, without building them."""
        weights = self.prior.weight[0]
        lengths = look_up(self.tables.lengths, entries)
        counts = counts.to(weights.dtype)
        by_count = (weights[0] / 2 + 1) * counts.log() + weights[1] / counts
        by_length = look_up(weights[2:] + self.prior.bias, lengths - 1)
        divisors = torch.arange(1, LONGEST_PHRASE + 1, device=lengths.device) ** -_LENGTH_POWER
        return by_count + by_length + sums * look_up(divisors, lengths - 1)


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]`, several times faster."""
    return table.index_select(0, rows.flatten()).unflatten(0, rows.shape)


def _pick(table: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """`table[rows, columns]`, likewise."""
    return table.flatten().index_select(0, rows * table.shape[1] + columns)


def _starts(sizes: np.ndarray) -> np.ndarray:
    """Where each of some stretches starts, if they are laid end to end."""
    return sizes.cumsum() - sizes


def _tensor(array: np.ndarray, dtype: type = np.int64) -> Tensor:
    return torch.from_numpy(array.astype(dtype, copy=False))
