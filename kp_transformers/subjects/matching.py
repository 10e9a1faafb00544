"""Finding a vocabulary's labels in a text."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..loading import MULTILINGUAL, SHIPPED, load_model
from ..modeling.documents import Document
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.languages import ENGLISH
from ..modeling.text.passage import Passage
from ..modeling.text.patterns import LONGEST_PHRASE
from ..modeling.text.spans import Spans
from ..modeling.text.words import Trait, hash_term
from .subject import Subject, wordings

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
    """Reads labels and texts as the shipped checkpoints do, so that a vocabulary serves with any checkpoint."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.analyzer = _shipped_analyzer(language)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.language,)  # without the word lists

    def read(self, document: Document) -> Spans:
        return Spans(Passage.read(self.analyzer, document.body, document.title, self.language))

    def index(self, subjects: Sequence[Subject]) -> LabelIndex:
        has_case = sum(subject.label.isupper() for subject in subjects) < 0.9 * len(subjects)  # or all is capitals
        rows: dict[tuple[int, int], tuple[bool, bool]] = {}
        label_words = np.zeros((len(subjects), LONGEST_PHRASE), np.int64)
        for number, subject in enumerate(subjects):
            content = [
                word.hash
                for word in self.analyzer.phrase_words(next(wordings(subject.label)))
                if not word.has(Trait.STOP)
            ]
            label_words[number, : len(content)] = content[:LONGEST_PHRASE]
            for label in (subject.label, *subject.synonyms):
                for wording in wordings(label):
                    if wording.count(" ") < LONGEST_PHRASE and (words := self.analyzer.phrase_words(wording)):
                        is_acronym = has_case and wording.isupper() and len(wording) <= _LONGEST_ACRONYM
                        rows.setdefault((hash_term(words), number), (label == subject.label, is_acronym))
        table = np.array([(*key, *facts) for key, facts in sorted(rows.items())], np.int64).reshape(-1, 4).T.copy()
        return LabelIndex(table[0], table[1], table[2] > 0, table[3] > 0, label_words)


def find_labels(index: LabelIndex, spans: Spans) -> Matches:
    rows, starts = np.nonzero(spans.whole)
    first = index.hashes.searchsorted(spans.terms[rows, starts], "left")
    last = index.hashes.searchsorted(spans.terms[rows, starts], "right")
    sizes = last - first
    entries = np.repeat(first - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
    starts = np.repeat(starts, sizes)
    lengths = np.repeat(rows + 1, sizes)
    namesakes = np.repeat(sizes, sizes)
    has_capitals = spans.passage.traits[Trait.INNER_CAPITAL] | spans.passage.traits[Trait.HAS_DIGIT]
    kept = ~index.is_acronym[entries] | has_capitals[starts] | (lengths > 1)
    entries, starts, lengths, namesakes = (column[kept] for column in (entries, starts, lengths, namesakes))

    # The furthest end of the labels that start before each word, and of those that start at it.
    ends = starts + lengths
    reach = np.zeros(len(spans.passage) + 1, int)
    np.maximum.at(reach, starts + 1, ends)
    is_inside = (np.maximum.accumulate(reach)[starts] >= ends) | (reach[starts + 1] > ends)
    return Matches(index.subjects[entries], starts, lengths, index.is_preferred[entries], namesakes, is_inside)


@functools.cache
def _shipped_analyzer(language: str) -> Analyzer:
    return load_model(SHIPPED[0] if language == ENGLISH else MULTILINGUAL).lexicon.analyzer.for_language(language)
