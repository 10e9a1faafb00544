"""A training set's vocabulary, inventory and statistics."""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import regex

from ..modeling.errors import UsageError
from ..modeling.inputs.lexicon import SPECIAL_WORDS, Lexicon, is_worth_counting
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.frozen import WORD
from ..modeling.text.patterns import LONGEST_PHRASE
from ..modeling.text.words import DIGIT, hash_phrases
from .counting import count as count_documents
from .counting import merge_counts

MIN_DOCUMENTS = 6


class Corpus:
    """The counts of labelled documents in one language, which extend a lexicon."""

    def __init__(
        self, analyzer: Analyzer, documents: Iterable[Mapping[str, Any]], window_size: int, processes: int = 1
    ) -> None:
        self.analyzer = analyzer
        self.text_spellings, self.label_spellings, (self.hashes, self.counts) = count_documents(
            analyzer, documents, window_size, processes
        )

    def words(self) -> tuple[Counter[str], Counter[str], dict[str, str]]:
        """By stored key: each word's weight, its count in labels, and its spelling."""
        in_labels = self._label_words()
        casing = self._casing()
        # A label counts for several occurrences in a text, since labels are what a model must write.
        weights = self.text_spellings + Counter({text: 5 * count for text, count in in_labels.items()})
        spellings: dict[str, str] = {}
        for text, _ in [*in_labels.most_common(), *self.text_spellings.most_common()]:
            if (key := self._key(text)) not in spellings:
                spellings[key] = _recase(text, casing)
        return self._by_key(weights), self._by_key(in_labels), spellings

    def extend(self, lexicon: Lexicon, num_phrase_vectors: int, floor: int = 1) -> Lexicon:
        """Add these counts, and the keyphrases of `floor` documents. Ids stay. The commonest get vectors."""
        phrase_counts, spellings = self.phrases
        keys = [key for key, count in phrase_counts.most_common() if count >= floor]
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
            phrases=[*lexicon.phrases, *(_recase(spellings[key], casing) for key in new_keys)],
            phrase_words=np.concatenate([lexicon.phrase_words, new_words]),
            phrase_counts=totals,
            common_phrases=np.append(lexicon.common_phrases, commonest[~np.isin(commonest, lexicon.common_phrases)]),
            count_hashes=hashes[kept],
            counts=counts[kept],
            min_phrase_documents=floor,
        )

    def promote_words(self, lexicon: Lexicon, writable_words: int) -> tuple[Lexicon, int]:
        """Move the words that recur in these labels among the vocabulary's first. Returns how many had to move."""
        in_labels = self._label_words()
        casing = self._casing()
        spellings = {self._key(text): _recase(text, casing) for text, _ in reversed(in_labels.most_common())}
        writable = set(lexicon.word_keys[:writable_words])
        promoted = [key for key, count in self._by_key(in_labels).most_common() if count > 1 and key not in writable]
        spellings |= dict(zip(lexicon.word_keys, lexicon.word_spellings, strict=False))

        vocabulary = dict.fromkeys([*SPECIAL_WORDS, *promoted, *lexicon.word_keys[: len(lexicon.word_spellings)]])
        ids = {key: index for index, key in enumerate(vocabulary | dict.fromkeys(lexicon.word_keys))}
        phrase_words = np.array([ids[key] for key in lexicon.word_keys], dtype=np.int32)[lexicon.phrase_words]
        changes = {"word_keys": list(ids), "word_spellings": [spellings[key] for key in vocabulary]}
        return replace(lexicon, phrase_words=phrase_words, **changes), len(promoted)  # type: ignore[arg-type]

    @functools.cached_property
    def phrases(self) -> tuple[Counter[str], dict[str, str]]:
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
                key = " ".join(map(self.analyzer.stored_key, words))
                counts[key] += count
                spellings.setdefault(key, phrase)
        return counts, spellings

    def _label_words(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for phrase, count in self.label_spellings.items():
            for word in self.analyzer.phrase_words(phrase):
                counts[word.text] += count
        return counts

    def _key(self, text: str) -> str:
        return self.analyzer.stored_key(self.analyzer.describe(text))

    def _by_key(self, spellings: Counter[str]) -> Counter[str]:
        totals: Counter[str] = Counter()
        for text, count in spellings.items():
            totals[self._key(text)] += count
        return totals

    def _casing(self) -> dict[str, str]:
        """How running text most often writes each word, by its lower-case form. Letters stay: "hepatitis A"."""
        return {text.lower(): text for text, _ in reversed(self.text_spellings.most_common()) if len(text) > 1}


def _recase(phrase: str, casing: dict[str, str]) -> str:
    """Authors capitalise labels at will, so "Markov Chain" is stored as running text has it: "Markov chain"."""
    return str(regex.sub(WORD, lambda word: casing.get(word[0].lower(), word[0]), phrase))


def new_lexicon(
    analyzer: Analyzer, corpora: Sequence[Corpus], tokenizer_json: str, piece_tokenizer_json: str, vocab_size: int
) -> Lexicon:
    """With a vocabulary, but as yet no keyphrases or counts."""
    weights: Counter[str] = Counter()
    in_labels: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for corpus in corpora:
        for total, part in zip((weights, in_labels, spellings), corpus.words(), strict=True):
            total.update(part)  # type: ignore[attr-defined]
    keys = [key for key, _ in weights.most_common() if key != DIGIT][: vocab_size - len(SPECIAL_WORDS)]
    keys.sort(key=lambda key: -in_labels[key])
    return Lexicon(
        analyzer=analyzer,
        tokenizer_json=tokenizer_json,
        piece_tokenizer_json=piece_tokenizer_json.encode(),
        word_keys=[*SPECIAL_WORDS, *keys],
        word_spellings=[*SPECIAL_WORDS, *map(spellings.__getitem__, keys)],
        phrases=[],
        phrase_words=np.zeros((0, LONGEST_PHRASE), np.int32),
        phrase_counts=np.zeros(0, np.int32),
        common_phrases=np.zeros(0, np.int32),
        count_hashes=corpora[0].hashes[:0],
        counts=corpora[0].counts[:0],
        min_documents=MIN_DOCUMENTS,
    )


def extend_lexicon(
    lexicon: Lexicon, corpora: Sequence[Corpus], num_phrase_vectors: int, most_added: int | None = None
) -> Lexicon:
    """Keyphrases of fewer documents than some floor are left out, if that takes them down to `most_added`."""
    counts = sorted((count for corpus in corpora for count in corpus.phrases[0].values()), reverse=True)
    if not counts:
        raise UsageError(f"The training documents have no keyphrase of 1 to {LONGEST_PHRASE} words.")
    floor = min(counts[most_added] + 1, counts[0]) if most_added and len(counts) > most_added else 1
    for corpus in corpora:
        lexicon = corpus.extend(lexicon, num_phrase_vectors * corpus.phrases[0].total() // sum(counts), floor)
    return lexicon
