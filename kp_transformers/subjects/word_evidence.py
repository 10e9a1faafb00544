"""What a document's words say for each candidate: where its labels stand, and how."""

import numpy as np

from ..modeling.ranking.confidence import Columns
from ..modeling.ranking.grammar import WordClass
from ..modeling.text.spans import shifted
from ..modeling.text.words import find_sorted, hash_term
from .clues import Clues
from .matching import LabelIndex, find_labels

_EARLY = 50  # words after which an occurrence has 1/e of the earliness
_NOUNS = [WordClass.NOUN, WordClass.NAME, WordClass.NUMBER, WordClass.GERUND]
_OPPOSITE_PREFIXES = ("non", "nicht")
_NEGATIONS = ("no", "not", "without")


class Tally:
    """Sums up values that belong to subjects, as a column with a row for each candidate.

    Args:
        candidates: sorted subjects.
        subjects: to which the values belong. Those that are no candidates are passed over.
    """

    def __init__(self, candidates: np.ndarray, subjects: np.ndarray) -> None:
        places = find_sorted(candidates, subjects)
        self._kept = places >= 0
        self._places = places[self._kept]
        self._size = len(candidates)
        self.counts = np.bincount(self._places, minlength=self._size)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each candidate's sum."""
        return np.bincount(self._places, values[self._kept], self._size)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Each candidate's mean, or 0."""
        return self.total(values) / self.counts.clip(min=1)

    def highest(self, values: np.ndarray) -> np.ndarray:
        """Each candidate's highest value, and at least 0."""
        column = np.zeros(self._size)
        np.maximum.at(column, self._places, values[self._kept])
        return column


def word_evidence(clues: Clues, candidates: np.ndarray, index: LabelIndex) -> Columns:
    """The columns that need no encoder, for sorted `candidates`."""
    occurrences = Tally(candidates, clues.matches.subjects)
    return (
        _occurrences(clues, occurrences)
        | _as_terms(clues, occurrences)
        | _negations(clues, candidates, index)
        | _loose_words(clues, candidates, index)
        | _as_keyphrases(clues, candidates, index)
    )


def _occurrences(clues: Clues, tally: Tally) -> Columns:
    """An occurrence is a subject's own unless it lies inside a longer label."""
    matches = clues.matches
    in_title = matches.starts < clues.reading.heading_end
    return {
        "occurrences": np.log1p(tally.counts),
        "own_occurrences": np.log1p(tally.total(~matches.is_inside)),
        "in_title": tally.highest(in_title),
        "own_in_title": tally.highest(in_title & ~matches.is_inside),
        "earliness": tally.highest(np.exp(-matches.starts / _EARLY)),
        "by_preferred_label": tally.highest(matches.is_preferred),
        "unambiguous": tally.highest(1 / matches.namesakes),
        "matched_words": tally.highest(matches.lengths.clip(max=4)),
        "share_of_matches": tally.counts / max(len(matches.subjects), 1),
    }


def _as_terms(clues: Clues, tally: Tally) -> Columns:
    """Whether the occurrences are nouns, unlike that in "may lead to", and whole terms, unlike that in "home page"."""
    grammar = clues.reading.grammar
    passage = clues.reading.spans.passage
    starts = clues.matches.starts
    ends = starts + clues.matches.lengths - 1
    if grammar is None:
        is_noun = np.ones(len(passage))
        is_verb = np.zeros(len(passage))
        attached = np.zeros(len(passage))
    else:
        is_noun = grammar.classes[_NOUNS].sum(0)
        is_verb = grammar.classes[[WordClass.VERB, WordClass.PAST_VERB]].sum(0)
        attached = np.where(passage.continues_term & shifted(passage.continues_term, -1), grammar.attached, 0)
    return {
        "is_term": tally.highest(is_noun[ends]),
        "as_term": np.log1p(tally.total(is_noun[ends])),
        "as_verb": tally.mean(is_verb[ends]),
        "cut_before": tally.mean(attached[starts]),
        "cut_after": tally.mean(shifted(attached, 1)[ends]),
    }


def _negations(clues: Clues, candidates: np.ndarray, index: LabelIndex) -> Columns:
    """These also count the labels that are only part of a compound, such as "linear" in "non-linear"."""
    spans = clues.reading.spans
    matches = find_labels(index, spans, among=spans.hashes != 0)
    tally = Tally(candidates, matches.subjects)
    words_before = [spans.passage.texts[start - 1].lower() if start else "" for start in matches.starts.tolist()]
    return {
        "in_compounds": np.log1p(tally.total(~spans.whole[matches.lengths - 1, matches.starts])),
        "as_opposite": tally.mean(np.array([word in _OPPOSITE_PREFIXES for word in words_before])),
        "negated": tally.mean(np.array([word in _NEGATIONS for word in words_before])),
    }


def _loose_words(clues: Clues, candidates: np.ndarray, index: LabelIndex) -> Columns:
    """How many of the preferred label's words the text has, wherever they stand."""
    hashes = clues.reading.spans.passage.hashes
    words = index.label_words[candidates]
    lengths = np.count_nonzero(words, axis=1).clip(min=1)
    is_free = np.ones(len(hashes), bool)
    for start, length in zip(clues.matches.starts.tolist(), clues.matches.lengths.tolist(), strict=True):
        is_free[start : start + length] = False
    return {
        "label_words": lengths,
        "share_in_text": np.isin(words, hashes).sum(1) / lengths,
        "share_in_title": np.isin(words, hashes[: clues.reading.heading_end]).sum(1) / lengths,
        "share_outside_labels": np.isin(words, hashes[is_free]).sum(1) / lengths,
    }


def _as_keyphrases(clues: Clues, candidates: np.ndarray, index: LabelIndex) -> Columns:
    """How sure the keyphrases are that are a candidate's label, or have its words."""
    phrases = clues.reading.phrase_words
    weights = clues.reading.phrase_weights
    hits = index.look_up(np.array([hash_term(words) for words in phrases], np.int64))
    as_keyphrase = Tally(candidates, index.subjects[hits.rows]).highest(weights[hits.places])

    hashes = np.array([word.hash for words in phrases for word in words], np.int64)
    word_weights = np.repeat(weights, list(map(len, phrases)))
    label_words = index.label_words[candidates]
    by_word = np.sqrt(np.where(label_words[..., None] == hashes, word_weights, 0).sum(2))
    return {
        "as_keyphrase": np.sqrt(as_keyphrase),
        "words_in_keyphrases": by_word.sum(1) / np.count_nonzero(label_words, axis=1).clip(min=1),
        "best_word_in_keyphrases": by_word.max(1),
    }
