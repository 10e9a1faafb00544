"""Phrases of a text that are not its labels, and yet are not wrong."""

import functools
from collections import Counter
from collections.abc import Sequence

import numpy as np
import snowballstemmer

from ..modeling.text.languages import ENGLISH, STEMMERS
from ..modeling.text.passage import Passage
from ..modeling.text.patterns import LONGEST_PHRASE
from ..modeling.text.stems import stem
from ..modeling.text.words import Word, hash_words


def related_forms(passage: Passage, labels: Sequence[str]) -> list[str]:
    """For each label that the text has only in a related form, as "model" for "modeling", its commonest such form."""
    language = passage.analyzer.language.partition("-")[0]
    stems = [_stem(word, language) for word in passage.words]
    forms = []
    for label in passage.analyzer.distinct_phrases(labels):
        starts = _starts(stems, [_stem(word, language) for word in label])
        hashes = [hash_words(passage.words[start : start + len(label)]) for start in starts]
        if hashes and hash_words(label) not in hashes:
            [(commonest, _)] = Counter(hashes).most_common(1)
            forms.append(passage.spelling(starts[hashes.index(commonest)], len(label)))
    return forms


def whole_terms(passage: Passage, tags: Sequence[str]) -> np.ndarray:
    """The hashes of the runs of content words that end in a tag: "illegal aliens" for "aliens"."""
    text = passage.hashes.tolist()
    hashes = set()
    for tag in passage.analyzer.distinct_phrases(tags):
        for start in _starts(text, [word.hash for word in tag]):
            end = start + len(tag)
            while start > 0 and end - start < LONGEST_PHRASE and passage.words[start - 1].is_content:
                start -= 1
                hashes.add(hash_words(passage.words[start:end]))
    return np.array(sorted(hashes), dtype=np.int64)


def _starts(text: list[str] | list[int], run: list[str] | list[int]) -> list[int]:
    return [start for start, word in enumerate(text) if word == run[0] and text[start : start + len(run)] == run]


@functools.lru_cache(maxsize=2**17)
def _stem(word: Word, language: str) -> str:
    if language == ENGLISH:
        return stem(word.key)
    if language in STEMMERS:
        return str(snowballstemmer.stemmer(STEMMERS[language]).stemWord(word.text.lower()))
    return word.key
