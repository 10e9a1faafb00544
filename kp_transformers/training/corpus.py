"""A training set's vocabulary, inventory and statistics."""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import regex

from ..modeling.inputs.lexicon import SPECIAL_WORDS, Lexicon, is_worth_counting
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.english_1 import WORD
from ..modeling.text.errors import UsageError
from ..modeling.text.hashing import hash_phrases
from ..modeling.text.words import DIGIT, LONGEST_PHRASE
from .counting import count as count_documents
from .counting import merge_counts

MIN_DOCUMENTS = 6


class Corpus:
    """Builds or extends a lexicon from the counts of labelled documents."""

    def __init__(
        self, analyzer: Analyzer, documents: Iterable[Mapping[str, Any]], window_size: int, processes: int = 1
    ) -> None:
        self.analyzer = analyzer
        self.text_spellings, self.label_spellings, (self.hashes, self.counts) = count_documents(
            analyzer, documents, window_size, processes
        )

    def new_lexicon(
        self,
        tokenizer_json: str,
        piece_tokenizer_json: str,
        vocab_size: int,
        num_phrase_vectors: int,
        max_inventory: int | None = None,
    ) -> Lexicon:
        in_labels = self._label_words()
        # A label counts for several occurrences in a text, since labels are what a model must write.
        weights = self.text_spellings + Counter({text: 5 * count for text, count in in_labels.items()})
        frequencies, label_frequencies = _by_key(self.analyzer, weights), _by_key(self.analyzer, in_labels)
        keys = [key for key, _ in frequencies.most_common() if key != DIGIT][: vocab_size - len(SPECIAL_WORDS)]
        keys.sort(key=lambda key: -label_frequencies[key])
        spellings: dict[str, str] = {}
        for text, _ in [*in_labels.most_common(), *self.text_spellings.most_common()]:
            spellings.setdefault(self.analyzer.describe(text).key, text)

        casing = self._casing()
        empty = Lexicon(
            analyzer=self.analyzer,
            tokenizer_json=tokenizer_json,
            piece_tokenizer_json=piece_tokenizer_json,
            word_keys=[*SPECIAL_WORDS, *keys],
            word_spellings=[*SPECIAL_WORDS, *(_recase(spellings[key], casing) for key in keys)],
            phrases=[],
            phrase_words=np.zeros((0, LONGEST_PHRASE), np.int32),
            phrase_counts=np.zeros(0, np.int32),
            common_phrases=np.zeros(0, np.int32),
            count_hashes=self.hashes[:0],
            counts=self.counts[:0],
            min_documents=MIN_DOCUMENTS,
        )
        return self.extend(empty, num_phrase_vectors, max_inventory)

    def extend(self, lexicon: Lexicon, num_phrase_vectors: int, most_added: int | None = None) -> Lexicon:
        """Add these counts and keyphrases. Ids stay as they are, and the commonest phrases get vectors.

        Keyphrases of fewer documents than some floor are left out, if that takes them down to `most_added`.
        """
        phrase_counts, spellings = self._phrases
        if not phrase_counts:
            raise UsageError(f"The training documents have no keyphrase of 1 to {LONGEST_PHRASE} words.")
        ranked = phrase_counts.most_common()
        floor = min(ranked[most_added][1] + 1, ranked[0][1]) if most_added and len(ranked) > most_added else 1
        keys = [key for key, count in ranked if count >= floor]
        ids = lexicon.phrase_ids(hash_phrases(self.analyzer.phrase_words(spellings[key]) for key in keys))
        new_keys = [key for key, entry in zip(keys, ids, strict=True) if entry < 0]
        ids[ids < 0] = len(lexicon.phrases) + np.arange(len(new_keys))

        word_ids = {key: index for index, key in enumerate(lexicon.word_keys)}
        new_words = np.zeros((len(new_keys), LONGEST_PHRASE), np.int32)
        for row, key in zip(new_words, new_keys, strict=True):
            row[: key.count(" ") + 1] = [word_ids.setdefault(word, len(word_ids)) for word in key.split(" ")]
        totals = np.append(lexicon.phrase_counts, np.zeros(len(new_keys), np.int32))
        totals[ids] += np.array([phrase_counts[key] for key in keys], dtype=np.int32)
        commonest = ids[:num_phrase_vectors]

        hashes, counts = merge_counts([(lexicon.count_hashes, lexicon.counts), (self.hashes, self.counts)])
        kept = is_worth_counting(counts, lexicon.min_documents)
        casing = self._casing()
        return replace(
            lexicon,
            word_keys=list(word_ids),
            phrases=lexicon.phrases + [_recase(spellings[key], casing) for key in new_keys],
            phrase_words=np.concatenate([lexicon.phrase_words, new_words]),
            phrase_counts=totals,
            common_phrases=np.append(lexicon.common_phrases, commonest[~np.isin(commonest, lexicon.common_phrases)]),
            count_hashes=hashes[kept],
            counts=counts[kept],
            min_phrase_documents=floor,
        )

    def promote_words(self, lexicon: Lexicon, writable_words: int) -> tuple[Lexicon, int]:
        """Move the words that recur in these labels among the vocabulary's first. Returns how many had to move."""
        in_labels, casing = self._label_words(), self._casing()
        spellings = {
            self.analyzer.describe(text).key: _recase(text, casing) for text, _ in reversed(in_labels.most_common())
        }
        writable = set(lexicon.word_keys[:writable_words])
        promoted = [
            key for key, count in _by_key(self.analyzer, in_labels).most_common() if count > 1 and key not in writable
        ]
        spellings |= dict(zip(lexicon.word_keys, lexicon.word_spellings, strict=False))

        vocabulary = dict.fromkeys([*SPECIAL_WORDS, *promoted, *lexicon.word_keys[: len(lexicon.word_spellings)]])
        ids = {key: index for index, key in enumerate(vocabulary | dict.fromkeys(lexicon.word_keys))}
        phrase_words = np.array([ids[key] for key in lexicon.word_keys], dtype=np.int32)[lexicon.phrase_words]
        changes = {"word_keys": list(ids), "word_spellings": [spellings[key] for key in vocabulary]}
        return replace(lexicon, phrase_words=phrase_words, **changes), len(promoted)  # type: ignore[arg-type]

    @functools.cached_property
    def _phrases(self) -> tuple[Counter[str], dict[str, str]]:
        """By key, the count and the commonest spelling of each label that is fit for the inventory."""
        counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for phrase, count in self.label_spellings.most_common():
            words = self.analyzer.phrase_words(phrase)
            if (
                len(words) <= LONGEST_PHRASE
                and any(word.is_content for word in words)
                and self.analyzer.is_tidy(phrase)
            ):
                key = " ".join(word.key for word in words)
                counts[key] += count
                spellings.setdefault(key, phrase)
        return counts, spellings

    def _label_words(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for phrase, count in self.label_spellings.items():
            for word in self.analyzer.phrase_words(phrase):
                counts[word.text] += count
        return counts

    def _casing(self) -> dict[str, str]:
        """How running text most often writes each word, by its lower-case form. Letters stay: "hepatitis A"."""
        return {text.lower(): text for text, _ in reversed(self.text_spellings.most_common()) if len(text) > 1}


def _recase(phrase: str, casing: dict[str, str]) -> str:
    """Authors capitalise labels at will, so "Markov Chain" is stored as running text has it: "Markov chain"."""
    return str(regex.sub(WORD, lambda word: casing.get(word[0].lower(), word[0]), phrase))


def _by_key(analyzer: Analyzer, spellings: Counter[str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for text, count in spellings.items():
        totals[analyzer.describe(text).key] += count
    return totals
