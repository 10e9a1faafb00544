"""Finding a vocabulary's labels in a text."""

import functools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import regex

from ..modeling.text.analyzer import Analyzer
from ..modeling.text.documents import Document
from ..modeling.text.english_1 import SINGULARS
from ..modeling.text.hashing import hash_key, hash_words
from ..modeling.text.keys import american, fold_spelling
from ..modeling.text.languages import ENGLISH
from ..modeling.text.multilingual_1 import Multilingual1
from ..modeling.text.passage import Passage
from ..modeling.text.spans import Spans
from ..modeling.text.words import LONGEST_PHRASE, Trait, Word
from ..training.language_lists import learn_language_lists
from ..training.word_lists import learn_word_lists
from .subjects import Subject, wordings

_PLURAL = regex.compile(r"(?:(?<=[sxz]|[cs]h)es?|(?<![su]|si)s)$")
_LONGEST_ACRONYM = 5


class LabelIndex(NamedTuple):
    """A row for each wording of each label, in order of hash."""

    hashes: np.ndarray
    subjects: np.ndarray
    is_preferred: np.ndarray
    is_acronym: np.ndarray  # and so found only in capitals: "AIDS", "WHO"
    label_words: np.ndarray  # [subjects, LONGEST_PHRASE]: hashes of the preferred label's content words, then 0


class Matches(NamedTuple):
    """A row for each occurrence of each subject."""

    subjects: np.ndarray
    starts: np.ndarray  # in words
    lengths: np.ndarray
    is_preferred: np.ndarray
    namesakes: np.ndarray  # subjects with this wording
    is_inside: np.ndarray  # a longer label's occurrence


class Matcher:
    """A stem would join "organs" and "Organization", so English words match only across number and spelling."""

    def __init__(self, language: str) -> None:
        self.language, self.analyzer = language, _untrained_analyzer().for_language(language)
        self._form = functools.lru_cache(maxsize=2**17)(_english_form) if language == ENGLISH else lambda word: word

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.language,)  # without the cache

    def words(self, phrase: str) -> list[Word]:
        return list(map(self._form, self.analyzer.phrase_words(phrase)))

    def key(self, phrase: str) -> str:
        return " ".join(word.key for word in self.words(phrase))

    def read(self, document: Document) -> Spans:
        passage = Passage.read(self.analyzer, document.body, document.title, self.language)
        return Spans(replace(passage, words=list(map(self._form, passage.words))))

    def index(self, subjects: Sequence[Subject]) -> LabelIndex:
        has_case = sum(subject.label.isupper() for subject in subjects) < 0.9 * len(subjects)  # or all is capitals
        rows: dict[tuple[int, int], tuple[bool, bool]] = {}
        label_words = np.zeros((len(subjects), LONGEST_PHRASE), np.int64)
        for number, subject in enumerate(subjects):
            content = [word.hash for word in self.words(next(wordings(subject.label))) if not word.has(Trait.STOP)]
            label_words[number, : len(content)] = content[:LONGEST_PHRASE]
            for label in (subject.label, *subject.synonyms):
                for wording in wordings(label):
                    if wording.count(" ") < LONGEST_PHRASE and (words := self.words(wording)):
                        is_acronym = has_case and wording.isupper() and len(wording) <= _LONGEST_ACRONYM
                        rows.setdefault((hash_words(words), number), (label == subject.label, is_acronym))
        table = np.array([(*key, *facts) for key, facts in sorted(rows.items())], np.int64).reshape(-1, 4).T.copy()
        return LabelIndex(table[0], table[1], table[2] > 0, table[3] > 0, label_words)


def find_labels(index: LabelIndex, spans: Spans) -> Matches:
    rows, starts = np.nonzero(spans.whole)
    first, last = (index.hashes.searchsorted(spans.hashes[rows, starts], side) for side in ("left", "right"))
    sizes = last - first
    entries = np.repeat(first - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
    starts, lengths, namesakes = (np.repeat(column, sizes) for column in (starts, rows + 1, sizes))
    has_capitals = spans.passage.traits[Trait.INNER_CAPITAL] | spans.passage.traits[Trait.HAS_DIGIT]
    kept = ~index.is_acronym[entries] | has_capitals[starts] | (lengths > 1)
    entries, starts, lengths, namesakes = (column[kept] for column in (entries, starts, lengths, namesakes))

    # The furthest end of the labels that start before each word, and of those that start at it.
    ends, reach = starts + lengths, np.zeros(len(spans.passage) + 1, int)
    np.maximum.at(reach, starts + 1, ends)
    is_inside = (np.maximum.accumulate(reach)[starts] >= ends) | (reach[starts + 1] > ends)
    return Matches(index.subjects[entries], starts, lengths, index.is_preferred[entries], namesakes, is_inside)


def _english_form(word: Word) -> Word:
    if word.has(Trait.BREAK):
        return word
    folded = fold_spelling("and" if word.text == "&" else word.text).removesuffix("'s")
    form = american(SINGULARS.get(folded, folded)).replace("isation", "ization")
    if len(form) > 3 and form != "news":
        form = form[:-3] + "y" if form.endswith("ies") else _PLURAL.sub("", form)
    return word._replace(key=form, hash=hash_key(form))


@functools.cache
def _untrained_analyzer() -> Analyzer:
    """So that a vocabulary serves with any checkpoint."""
    return Multilingual1(learn_language_lists(learn_word_lists([]), {}))
