"""Counting the words and phrases of labelled documents, in several processes."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..modeling.inputs.lexicon import Count, count_document, is_worth_counting, short_hashes
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.passage import Passage
from ..modeling.text.spans import Spans
from ..modeling.text.words import find_sorted, hash_phrases, hash_words
from ..modeling.workers import in_workers

_CHUNK = 1000  # documents that a process counts at a time
_MERGE_EVERY = 32  # chunks
_MOST_COUNTED = 30_000_000  # phrases; past this, those seen once are forgotten, which bounds the memory

Documents = Iterable[Mapping[str, Any]]


class Counts(NamedTuple):
    text_spellings: Counter[str]  # of words
    label_spellings: Counter[str]  # of phrases
    table: tuple[np.ndarray, np.ndarray]  # sorted short hashes, and a row of `Count` for each


def count(analyzer: Analyzer, documents: Documents, window_size: int, processes: int) -> Counts:
    """The result does not depend on the number of processes."""
    words: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    tables = []
    count_chunk = functools.partial(_count_chunk, analyzer=analyzer, window_size=window_size)
    for part in in_workers(count_chunk, _groups(documents, _CHUNK), processes):
        words.update(part.text_spellings)
        labels.update(part.label_spellings)
        tables.append(part.table)
        if len(tables) > _MERGE_EVERY:
            tables = [merge_counts(tables)]
    return Counts(words, labels, merge_counts(tables))


def _groups(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    return iter(lambda: list(itertools.islice(remaining, size)), [])


def _count_chunk(documents: Documents, analyzer: Analyzer, window_size: int) -> Counts:
    words: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    tables = []
    for document in documents:
        passage = Passage.read(analyzer, document["abstract"], document["title"], analyzer.language)
        passage = passage.windows(window_size)[0]
        words.update([word.text for word in passage.words[passage.title_length :]])
        labels.update({hash_words(analyzer.phrase_words(phrase)): phrase for phrase in document["keyphrases"]}.values())
        tables.append(_count(Spans(passage), document["keyphrases"]))
    return Counts(words, labels, merge_counts(tables))


def _count(spans: Spans, keyphrases: list[str]) -> tuple[np.ndarray, np.ndarray]:
    phrases = spans.passage.analyzer.distinct_phrases(keyphrases)
    counts = count_document(spans, phrases)
    hashes = hash_phrases(phrases)
    absent = hashes[find_sorted(spans.keys, hashes) < 0]
    absent_counts = np.zeros((len(absent), len(Count)), np.int32)
    absent_counts[:, Count.KEYPHRASE] = 1
    kept = counts.any(1)
    return short_hashes(np.append(spans.keys[kept], absent)), np.concatenate([counts[kept], absent_counts])


def merge_counts(tables: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    hashes, counts = (np.concatenate(column) for column in zip(*tables, strict=True))
    order = np.argsort(hashes)
    hashes = hashes[order]
    firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))[: len(hashes)]
    hashes = hashes[firsts]
    counts = np.add.reduceat(counts[order], firsts, dtype=np.int32)
    kept = is_worth_counting(counts, 2 if len(hashes) > _MOST_COUNTED else 1)
    return hashes[kept], counts[kept]
