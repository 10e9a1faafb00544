"""What a model knows of its training set: the vocabulary, the inventory of keyphrases and phrase statistics."""

import array
import enum
import functools
import itertools
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, overload

import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from ..text.analyzer import Analyzer
from ..text.analyzers import ANALYZERS
from ..text.spans import Spans
from ..text.words import DIGIT, HashIndex, Word, extend_hash, find_sorted, hash_key, hash_phrases

SPECIAL_WORDS = ("<pad>", "<unk>", "<s>", "</s>", DIGIT)
PAD, UNKNOWN, START, END, NUMBER = range(len(SPECIAL_WORDS))
_LONG_LISTS = ("word_keys", "word_spellings", "phrases")


class Count(enum.IntEnum):
    """Columns of `Lexicon.counts`: in how many training documents a phrase is..."""

    IN_TEXT = 0
    KEYPHRASE = 1
    PRESENT_KEYPHRASE = 2
    PART_OF_KEYPHRASE = 3  # and in the text


def count_document(spans: Spans, keyphrases: Sequence[Sequence[Word]]) -> np.ndarray:
    """[keys, len(Count)]: what one labelled document adds to the counts of its own keys."""
    parts = [words[start:end] for words in keyphrases for end in range(len(words) + 1) for start in range(end)]
    is_keyphrase = find_sorted(np.sort(hash_phrases(keyphrases)), spans.keys) >= 0
    is_part = (find_sorted(np.sort(hash_phrases(parts)), spans.keys) >= 0) & spans.counted
    return np.stack([spans.counted, is_keyphrase, is_keyphrase, is_part], axis=1).astype(np.int32)


def short_hashes(hashes: np.ndarray) -> np.ndarray:
    """32 bits of each hash: half the size, and a clash only disturbs one phrase's statistics."""
    return (hashes >> 32).astype(np.int32)


class PackedStrings(Sequence[str]):
    """A read-only list in a quarter of the memory, since each string is made only when it is asked for."""

    def __init__(self, strings: Sequence[str]) -> None:
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        self._bytes = b"".join(encoded)
        self._bounds = array.array("I", itertools.accumulate(map(len, encoded), initial=0))

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        places = range(len(self))[index]
        if isinstance(places, range):
            return [self[place] for place in places]
        return self._between(self._bounds[places], self._bounds[places + 1])

    def __iter__(self) -> Iterator[str]:
        return itertools.starmap(self._between, itertools.pairwise(self._bounds))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | PackedStrings) and list(self) == list(other)

    def _between(self, start: int, end: int) -> str:
        return self._bytes[start:end].decode(errors="surrogatepass")


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Saved inside the weights file, so that a model needs nothing else to read text."""

    analyzer: Analyzer  # the config names it, and its word lists are packed here
    tokenizer_json: str
    piece_tokenizer_json: bytes  # the pretrained encoder's own tokenizer, if any; a str would take four times as much
    word_keys: Sequence[str]  # the vocabulary, then the inventory's other words
    word_spellings: Sequence[str]  # of the vocabulary alone
    phrases: Sequence[str]  # the inventory, spelled
    phrase_words: np.ndarray  # [phrases, LONGEST_PHRASE] indices into word_keys, padded with PAD
    phrase_counts: np.ndarray  # [phrases] training documents with this keyphrase
    common_phrases: np.ndarray  # indices of the phrases that have a learned vector of their own
    count_hashes: np.ndarray  # sorted short hashes
    counts: np.ndarray  # [count_hashes, len(Count)]
    min_documents: int  # a phrase is counted if it is in this many texts, or is a keyphrase
    min_phrase_documents: int = 1  # a keyphrase is in the inventory if so many documents have it
    # Sorted indices of the phrases that fine-tuning took over, and that its own data lacks.
    inherited_phrases: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))

    def pack(self) -> bytes:
        """Zlib-compressed safetensors; the fields that are not arrays go into one JSON entry."""
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        values["word_lists"] = values.pop("analyzer").word_lists
        arrays = {name: np.ascontiguousarray(value) for name, value in values.items() if isinstance(value, np.ndarray)}
        values |= {name: list(values[name]) for name in _LONG_LISTS}
        values["piece_tokenizer_json"] = self.piece_tokenizer_json.decode()
        rest = json.dumps({name: value for name, value in values.items() if name not in arrays})
        return zlib.compress(safetensors.numpy.save({**arrays, "json": np.frombuffer(rest.encode(), np.uint8)}))

    @classmethod
    def unpack(cls, packed: bytes, analyzer: str) -> "Lexicon":
        arrays: dict[str, Any] = safetensors.numpy.load(zlib.decompress(packed))
        rest = json.loads(arrays.pop("json").tobytes())
        rest |= {name: PackedStrings(rest[name]) for name in _LONG_LISTS}
        rest["piece_tokenizer_json"] = rest["piece_tokenizer_json"].encode()
        return cls(ANALYZERS[analyzer](rest.pop("word_lists", {})), **rest, **arrays)

    @functools.cached_property
    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.tokenizer_json)
        tokenizer.encode_special_tokens = True
        return tokenizer

    @functools.cached_property
    def word_hashes(self) -> np.ndarray:
        return np.array([hash_key(key) for key in self.word_keys], dtype=np.int64)

    @functools.cached_property
    def phrase_lengths(self) -> np.ndarray:
        return (self.phrase_words != PAD).sum(1)

    @functools.cached_property
    def spelled_lengths(self) -> np.ndarray:
        """Each phrase's words as spaces divide them."""
        return np.array([phrase.count(" ") + 1 for phrase in self.phrases])

    @property
    def prefix_hashes(self) -> np.ndarray:
        """[LONGEST_PHRASE, phrases]: row n has the hash of at most n + 1 of each phrase's first words."""
        rows = [np.zeros(len(self.phrases), dtype=np.int64)]
        for words in self.phrase_words.T:
            rows.append(np.where(words != PAD, extend_hash(rows[-1], self.word_hashes[words]), rows[-1]))
        return np.stack(rows[1:])

    @functools.cached_property
    def phrase_hashes(self) -> np.ndarray:
        return self.prefix_hashes[-1].copy()  # so that the other rows are freed

    @functools.cached_property
    def _vocabulary(self) -> HashIndex:
        return HashIndex(self.word_hashes[: len(self.word_spellings)])

    @functools.cached_property
    def _inventory(self) -> HashIndex:
        return HashIndex(self.phrase_hashes)

    @functools.cached_property
    def _counted(self) -> HashIndex:
        return HashIndex(self.count_hashes)

    def word_ids(self, hashes: np.ndarray) -> np.ndarray:
        return self._vocabulary.find(hashes, missing=UNKNOWN)

    def word_id(self, word_hash: int) -> int:
        """For a single word, on which `word_ids` is slow."""
        return self._vocabulary.find_one(word_hash, missing=UNKNOWN)

    def phrase_ids(self, hashes: np.ndarray) -> np.ndarray:
        """Inventory indices; -1 for a phrase that is not in it."""
        return self._inventory.find(hashes, missing=-1)

    def is_inherited(self, hashes: np.ndarray) -> np.ndarray:
        """Whether each phrase is among the `inherited_phrases`."""
        return find_sorted(self.inherited_phrases, self.phrase_ids(hashes).astype(np.int32)) >= 0

    def spell_phrase(self, phrase_hash: int) -> str:
        """The inventory's spelling, or "" for a phrase that is not in it."""
        entry = self._inventory.find_one(int(phrase_hash), missing=-1)
        return self.phrases[entry] if entry >= 0 else ""

    def statistics(self, spans: Spans, leave_out: Sequence[Sequence[Word]] | None = None) -> np.ndarray:
        """[keys, len(Count)]. A training document names its keyphrases in `leave_out`, so as not to see its answers."""
        rows = self._counted.find(short_hashes(spans.keys), missing=-1)
        counts = self.counts.take(rows, axis=0)
        counts[rows < 0] = 0
        if leave_out is not None:
            counts = np.maximum(counts - count_document(spans, leave_out), 0)
            counts[~is_worth_counting(counts, self.min_documents)] = 0
        return counts


def is_worth_counting(counts: np.ndarray, min_documents: int) -> np.ndarray:
    return (counts[:, Count.IN_TEXT] >= min_documents) | (counts[:, Count.KEYPHRASE] > 0)
