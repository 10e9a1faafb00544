"""Counting a training set's words and phrases, to build or extend a lexicon."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import regex

from ..modeling.lexicon import SPECIAL_WORDS, Count, Lexicon, count_document, is_worth_counting, short_hashes
from ..modeling.passage import Passage
from ..modeling.reader import distinct_phrases
from ..modeling.spans import LONGEST_PHRASE, Spans, find_sorted, hash_phrases
from ..modeling.words import DIGIT, WORD, Trait, describe, phrase_key, phrase_words

MIN_DOCUMENTS = 6
_MERGE_EVERY = 20_000  # documents
_MOST_COUNTED = 20_000_000  # phrases; past this, those seen once are forgotten, which bounds the memory
_TIDY_PHRASE = regex.compile(rf"(?:{WORD})(?:[ /-](?:{WORD}))*")


class Corpus:
    """The counts of labelled documents."""

    def __init__(self, documents: Iterable[Mapping[str, Any]], window_size: int) -> None:
        self.text_spellings: Counter[str] = Counter()  # of words
        self.label_spellings: Counter[str] = Counter()  # of phrases
        tables = [(np.zeros(0, np.int32), np.zeros((0, len(Count)), np.int32))]
        for document in documents:
            passage = Passage.read(document["abstract"], document["title"]).windows(window_size)[0]
            self.text_spellings.update(word.text for word in passage.words[passage.title_length :])
            self.label_spellings.update({phrase_key(phrase): phrase for phrase in document["keyphrases"]}.values())
            tables.append(_count(Spans(passage), document["keyphrases"]))
            if len(tables) > _MERGE_EVERY:
                tables = [_merge(tables)]
        self.hashes, self.counts = _merge(tables)

    def new_lexicon(
        self, tokenizer_json: str, piece_tokenizer_json: str, vocab_size: int, num_phrase_vectors: int
    ) -> Lexicon:
        in_labels = self._label_words()
        # A label counts for several occurrences in a text, since labels are what a model must write.
        weights = self.text_spellings + Counter({text: 5 * count for text, count in in_labels.items()})
        frequencies, label_frequencies = _by_key(weights), _by_key(in_labels)
        keys = [key for key, _ in frequencies.most_common() if key != DIGIT][: vocab_size - len(SPECIAL_WORDS)]
        keys.sort(key=lambda key: -label_frequencies[key])
        spellings: dict[str, str] = {}
        for text, _ in [*in_labels.most_common(), *self.text_spellings.most_common()]:
            spellings.setdefault(describe(text).key, text)

        casing = self._casing()
        empty = Lexicon(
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
        return self.extend(empty, num_phrase_vectors)

    def extend(self, lexicon: Lexicon, num_phrase_vectors: int) -> Lexicon:
        """Add these counts and keyphrases. Ids stay as they are, and the commonest phrases get vectors."""
        phrase_counts: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for phrase, count in self.label_spellings.most_common():
            words = phrase_words(phrase)
            if len(words) <= LONGEST_PHRASE and any(word.is_content for word in words) and _is_tidy(phrase):
                phrase_counts[phrase_key(phrase)] += count
                spellings.setdefault(phrase_key(phrase), phrase)
        if not phrase_counts:
            raise ValueError(f"The training documents have no keyphrase of 1 to {LONGEST_PHRASE} words.")
        keys = [key for key, _ in phrase_counts.most_common()]
        ids = lexicon.phrase_ids(hash_phrases(phrase_words(spellings[key]) for key in keys))
        new_keys = [key for key, entry in zip(keys, ids, strict=True) if entry < 0]
        ids[ids < 0] = len(lexicon.phrases) + np.arange(len(new_keys))

        word_ids = {key: index for index, key in enumerate(lexicon.word_keys)}
        new_words = np.zeros((len(new_keys), LONGEST_PHRASE), np.int32)
        for row, key in zip(new_words, new_keys, strict=True):
            row[: key.count(" ") + 1] = [word_ids.setdefault(word, len(word_ids)) for word in key.split(" ")]
        totals = np.append(lexicon.phrase_counts, np.zeros(len(new_keys), np.int32))
        totals[ids] += np.array([phrase_counts[key] for key in keys], dtype=np.int32)
        commonest = ids[:num_phrase_vectors]

        hashes, counts = _merge([(lexicon.count_hashes, lexicon.counts), (self.hashes, self.counts)])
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
        )

    def promote_words(self, lexicon: Lexicon, writable_words: int) -> tuple[Lexicon, int]:
        """Move the words that recur in these labels among the vocabulary's first. Returns how many had to move."""
        in_labels, casing = self._label_words(), self._casing()
        spellings = {describe(text).key: _recase(text, casing) for text, _ in reversed(in_labels.most_common())}
        writable = set(lexicon.word_keys[:writable_words])
        promoted = [key for key, count in _by_key(in_labels).most_common() if count > 1 and key not in writable]
        spellings |= dict(zip(lexicon.word_keys, lexicon.word_spellings, strict=False))

        vocabulary = dict.fromkeys([*SPECIAL_WORDS, *promoted, *lexicon.word_keys[: len(lexicon.word_spellings)]])
        ids = {key: index for index, key in enumerate(vocabulary | dict.fromkeys(lexicon.word_keys))}
        phrase_words = np.array([ids[key] for key in lexicon.word_keys], dtype=np.int32)[lexicon.phrase_words]
        changes = {"word_keys": list(ids), "word_spellings": [spellings[key] for key in vocabulary]}
        return replace(lexicon, phrase_words=phrase_words, **changes), len(promoted)  # type: ignore[arg-type]

    def _label_words(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for phrase, count in self.label_spellings.items():
            for word in phrase_words(phrase):
                counts[word.text] += count
        return counts

    def _casing(self) -> dict[str, str]:
        """How running text most often writes each word, by its lower-case form."""
        return {text.lower(): text for text, _ in reversed(self.text_spellings.most_common())}


def _recase(phrase: str, casing: dict[str, str]) -> str:
    """Authors capitalise labels at will, so "Markov Chain" is stored as running text has it: "Markov chain"."""
    return str(regex.sub(WORD, lambda word: casing.get(word[0].lower(), word[0]), phrase))


def _is_tidy(phrase: str) -> bool:
    tokens = regex.findall(WORD, phrase)
    return bool(_TIDY_PHRASE.fullmatch(phrase)) and not any(describe(token).has(Trait.BREAK) for token in tokens)


def _by_key(spellings: Counter[str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for text, count in spellings.items():
        totals[describe(text).key] += count
    return totals


def _count(spans: Spans, keyphrases: list[str]) -> tuple[np.ndarray, np.ndarray]:
    phrases = distinct_phrases(keyphrases)
    counts = count_document(spans, phrases)
    hashes = hash_phrases(phrases)
    absent = hashes[find_sorted(spans.keys, hashes) < 0]
    absent_counts = np.zeros((len(absent), len(Count)), np.int32)
    absent_counts[:, Count.KEYPHRASE] = 1
    kept = counts.any(1)
    return short_hashes(np.append(spans.keys[kept], absent)), np.concatenate([counts[kept], absent_counts])


def _merge(tables: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    hashes, counts = (np.concatenate(column) for column in zip(*tables, strict=True))
    order = np.argsort(hashes)
    hashes = hashes[order]
    firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))[: len(hashes)]
    hashes, counts = hashes[firsts], np.add.reduceat(counts[order], firsts, dtype=np.int32)
    kept = is_worth_counting(counts, 2 if len(hashes) > _MOST_COUNTED else 1)
    return hashes[kept], counts[kept]
