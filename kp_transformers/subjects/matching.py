"""Finding a vocabulary's labels in a text."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..loading import MULTILINGUAL, SHIPPED, load_model
from ..modeling.documents import Document
from ..modeling.ranking.grammar import Grammar, GrammarTagger
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.languages import ENGLISH
from ..modeling.text.passage import Passage
from ..modeling.text.patterns import LONGEST_PHRASE
from ..modeling.text.spans import Spans
from ..modeling.text.stems import stem
from ..modeling.text.words import HashIndex, Trait, Word, hash_term
from .subject import Subject, wordings

_stem = functools.lru_cache(maxsize=2**16)(stem)
_UNKNOWN_RANK = 60_000
_LONGEST_ACRONYM = 5
_ALL_CAPITALS = 0.9  # if so many of the labels are in capitals, that says nothing of any


class LabelIndex(NamedTuple):
    """A row for each wording of each label, in order of hash."""

    hashes: np.ndarray
    subjects: np.ndarray
    is_preferred: np.ndarray
    is_acronym: np.ndarray  # and so found only in capitals: "AIDS", "WHO"
    label_words: np.ndarray  # [subjects, LONGEST_PHRASE]: hashes of the preferred label's content words, then 0

    def look_up(self, terms: np.ndarray) -> "Hits":
        """The rows whose wording is one of these terms, which are given by their `hash_term`."""
        first = self.hashes.searchsorted(terms, "left")
        sizes = self.hashes.searchsorted(terms, "right") - first
        places = np.repeat(np.arange(len(terms)), sizes)
        earlier_hits = sizes.cumsum() - sizes
        rows = first[places] + np.arange(len(places)) - earlier_hits[places]
        return Hits(places, rows, namesakes=sizes[places])


class Hits(NamedTuple):
    """A row for each pair of a term and a wording that is that term."""

    places: np.ndarray  # among the terms
    rows: np.ndarray  # of the index
    namesakes: np.ndarray  # subjects with this wording


class Matches(NamedTuple):
    """A row for each occurrence of each subject."""

    subjects: np.ndarray
    starts: np.ndarray  # in words
    lengths: np.ndarray
    is_preferred: np.ndarray
    namesakes: np.ndarray  # subjects with this wording
    is_inside: np.ndarray  # a longer label's occurrence


class _Wording(NamedTuple):
    is_preferred: bool
    is_acronym: bool


class _Reader(NamedTuple):
    analyzer: Analyzer
    grammar: GrammarTagger | None
    known_words: HashIndex  # the commonest first


class Matcher:
    """Reads labels and texts as the shipped checkpoints do, so that a vocabulary serves with any checkpoint.

    Args:
        language: of the labels.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        reader = _shipped_reader(language)
        self.analyzer = reader.analyzer
        self._grammar = reader.grammar
        self._known_words = reader.known_words

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.language,)  # without the word lists

    def read(self, document: Document) -> Spans:
        """The runs of words in a document."""
        return Spans(Passage.read(self.analyzer, document.body, document.title, self.language))

    def parse(self, spans: Spans) -> Grammar | None:
        """The parts of speech of a document's words. Only English has a tagger."""
        return None if self._grammar is None else self._grammar.read(spans.passage.texts)

    def stems(self, words: Iterable[Word]) -> list[str]:
        """Looser than the words' keys: "baked" has the stem of "Baking". Other languages' keys are loose enough."""
        return [_stem(word.key) if self.language == ENGLISH else word.key for word in words]

    def rarities(self, hashes: np.ndarray) -> np.ndarray:
        """The logarithm of each word's place among the words of the checkpoint's training texts."""
        return np.log1p(self._known_words.find(hashes, missing=_UNKNOWN_RANK))

    def index(self, subjects: Sequence[Subject]) -> LabelIndex:
        """The index of all labels and synonyms of the subjects."""
        has_case = sum(subject.label.isupper() for subject in subjects) < _ALL_CAPITALS * len(subjects)
        table = []
        label_words = np.zeros((len(subjects), LONGEST_PHRASE), np.int64)
        for number, subject in enumerate(subjects):
            words = self.analyzer.phrase_words(next(wordings(subject.label)))
            content = [word.hash for word in words if not word.has(Trait.STOP)]
            label_words[number, : len(content)] = content[:LONGEST_PHRASE]
            table += [(term, number, *wording) for term, wording in self._wordings(subject, has_case).items()]
        hashes, numbers, is_preferred, is_acronym = np.array(sorted(table), np.int64).reshape(-1, 4).T.copy()
        return LabelIndex(hashes, numbers, is_preferred > 0, is_acronym > 0, label_words)

    def _wordings(self, subject: Subject, has_case: bool) -> dict[int, _Wording]:
        """By the hash of their term."""
        found: dict[int, _Wording] = {}
        for label in (subject.label, *subject.synonyms):
            for text in wordings(label):
                if text.count(" ") < LONGEST_PHRASE and (words := self.analyzer.phrase_words(text)):
                    is_acronym = has_case and text.isupper() and len(text) <= _LONGEST_ACRONYM
                    found.setdefault(hash_term(words), _Wording(label == subject.label, is_acronym))
        return found


def find_labels(index: LabelIndex, spans: Spans, among: np.ndarray | None = None) -> Matches:
    """The occurrences of the index's labels in a document.

    Args:
        among: the runs of words to look at, as a grid of `spans`. By default, those that cut no compound.
    """
    rows, starts = np.nonzero(spans.whole if among is None else among)
    hits = index.look_up(spans.terms[rows, starts])
    starts = starts[hits.places]
    lengths = rows[hits.places] + 1
    has_capitals = spans.passage.traits[Trait.INNER_CAPITAL] | spans.passage.traits[Trait.HAS_DIGIT]
    kept = ~index.is_acronym[hits.rows] | has_capitals[starts] | (lengths > 1)
    return Matches(
        subjects=index.subjects[hits.rows[kept]],
        starts=starts[kept],
        lengths=lengths[kept],
        is_preferred=index.is_preferred[hits.rows[kept]],
        namesakes=hits.namesakes[kept],
        is_inside=_is_inside(starts[kept], lengths[kept], len(spans.passage)),
    )


def _is_inside(starts: np.ndarray, lengths: np.ndarray, words: int) -> np.ndarray:
    ends = starts + lengths
    # `reach[word + 1]` is the furthest end of the labels that start at the word.
    reach = np.zeros(words + 1, int)
    np.maximum.at(reach, starts + 1, ends)
    return (np.maximum.accumulate(reach)[starts] >= ends) | (reach[starts + 1] > ends)


@functools.cache
def _shipped_reader(language: str) -> _Reader:
    model = load_model(SHIPPED[0] if language == ENGLISH else MULTILINGUAL)
    lexicon = model.lexicon
    known_words = HashIndex(lexicon.word_hashes[: len(lexicon.word_spellings)])
    return _Reader(lexicon.analyzer.for_language(language), model.english_grammar, known_words)
