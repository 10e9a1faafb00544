"""The text step that both models share: a passage's word ids, candidate spans and their features."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..text.hashing import find_sorted
from ..text.passage import Passage
from ..text.spans import Spans, shifted
from ..text.words import LONGEST_PHRASE, Trait, Word
from .lexicon import NUMBER, Count, Lexicon


class KeyFeatures(NamedTuple):
    """Columns about a phrase, wherever it stands. Counts are long-tailed, so they enter as logarithms."""

    is_run: Any
    frequency: Any
    in_title: Any
    in_first_sentence: Any  # fades over 16 words
    in_first_half: Any  # fades over 96, half an abstract
    commonness: Any  # over 5, as a common word is in e^10 training texts
    keyphrase_count: Any  # over 2, as a common keyphrase has e^4 documents
    keyphraseness: Any  # of its texts, the smoothed share that list it; shifted so that an unseen phrase has about 0
    part_keyphraseness: Any  # likewise, the share that list a phrase that contains it
    acronym_frequency: Any
    expansion_frequency: Any


class WordFeatures(NamedTuple):
    """Columns about a word's place, which follow its traits."""

    opening_frequency: Any  # the highest among the longer candidates that open here
    opening_keyphraseness: Any
    closing_frequency: Any
    closing_keyphraseness: Any
    triple_frequency: Any
    triple_keyphraseness: Any
    joined_before: Any
    joined_after: Any
    in_title: Any
    in_first_sentence: Any
    position: Any
    text_has_title: Any
    text_has_capitals: Any
    text_length: Any  # a logarithm, less that of a usual abstract's 150 words


class SpanFeatures(NamedTuple):
    """Columns about one occurrence of a phrase, which follow its length. Shares are of occurrences in the text."""

    share_continued: Any
    share_preceded: Any
    share_of_prefix: Any
    share_of_suffix: Any
    term_goes_on_before: Any
    term_goes_on_after: Any
    joined_after: Any
    share_capitalized: Any
    in_title: Any


_NEIGHBOURS = ((1, 0), (1, -1), (-1, 0), (-1, 1))  # changes of a span's length and start
_WORD_RUNS = ((0, 0), (1, 0), (1, -1))  # the word and the two pairs that it is in, likewise
WORD_FEATURES = len(_WORD_RUNS) * len(KeyFeatures._fields) + len(Trait) + len(WordFeatures._fields)
SPAN_FEATURES = (1 + len(_NEIGHBOURS)) * len(KeyFeatures._fields) + LONGEST_PHRASE + len(SpanFeatures._fields)
_STRENGTH = [KeyFeatures._fields.index(name) for name in ("frequency", "keyphraseness")]


class Window:
    """A stretch of text as a lexicon sees it. Features are scaled to lie roughly between 0 and 2.

    Args:
        leave_out: a training document's own keyphrases.
        wanted: the sorted hashes of phrases that are candidates wherever they stand whole.
        hide_below: read phrases that are in fewer training texts as new, as those of another field would be.
    """

    def __init__(
        self,
        passage: Passage,
        lexicon: Lexicon,
        leave_out: Sequence[Sequence[Word]] | None = None,
        wanted: np.ndarray | None = None,
        hide_below: int = 0,
    ) -> None:
        self.wanted = wanted
        self.passage = passage
        self.lexicon = lexicon
        self.spans = Spans(passage)
        counts = lexicon.statistics(self.spans, leave_out)
        self.hidden = counts[:, Count.IN_TEXT] < hide_below
        self.counts = counts * ~self.hidden[:, None]

    def word_ids(self, replace_digits: bool) -> np.ndarray:
        ids = self.lexicon.word_ids(self.passage.hashes)
        return np.where(self.passage.traits[Trait.NUMBER], NUMBER, ids) if replace_digits else ids

    @functools.cached_property
    def candidates(self) -> np.ndarray:
        """The cells of the span grid that may be keyphrases: likely ones, known keyphrases and expansions."""
        spans = self.spans
        vouched = (self.counts[:, Count.PRESENT_KEYPHRASE] > 0) | (self._acronyms[0] > 0)
        if self.wanted is not None:
            vouched |= find_sorted(self.wanted, spans.keys) >= 0
        return spans.likely | (spans.whole & vouched[spans.key_of])

    @functools.cached_property
    def frequencies(self) -> np.ndarray:
        """[keys]: how often each stands in the passage."""
        return np.bincount(self.spans.key_of.ravel(), minlength=len(self.spans.keys)) * (self.spans.keys != 0)

    @functools.cached_property
    def unfamiliarity(self) -> float:
        """The share of the text's pairs of content words that the lexicon has not counted."""
        pairs = self.spans.key_of[1][self.spans.likely[1]]
        return float(np.mean(self.counts[pairs, Count.IN_TEXT] == 0)) if len(pairs) else 0.0

    @functools.cached_property
    def _acronyms(self) -> np.ndarray:
        """[2, keys]: for an expansion, how often its acronym occurs; for an acronym, how often its expansion does."""
        partners = np.zeros((2, len(self.spans.keys)))
        for acronym, start, length in self.spans.definitions:
            short, long = self.spans.key_of[0, acronym], self.spans.key_of[length - 1, start]
            partners[0, long], partners[1, short] = self.frequencies[short], self.frequencies[long]
        return partners

    @functools.cached_property
    def key_features(self) -> np.ndarray:
        """[keys, KeyFeatures], zero for the key of cells that are no run."""
        spans, size = self.spans, len(self.passage)
        first = np.full(len(spans.keys), size)
        np.minimum.at(first, spans.key_of.ravel(), np.tile(np.arange(size), LONGEST_PHRASE))
        in_text, keyphrase, present, part = self.counts.T
        columns = KeyFeatures(
            is_run=np.ones(len(first)),
            frequency=np.log(np.maximum(self.frequencies, 1)),
            in_title=first < self.passage.title_length,
            in_first_sentence=np.exp(-first / 16),
            in_first_half=np.exp(-first / 96),
            commonness=np.log1p(in_text) / 5,
            keyphrase_count=np.log1p(keyphrase) / 2,
            keyphraseness=np.log((present + 0.1) / (np.maximum(in_text, present) + 5)) / 3 + 1.3,
            part_keyphraseness=np.log((part + 0.3) / (np.maximum(in_text, part) + 3)) / 2 + 1.2,
            acronym_frequency=np.log1p(self._acronyms[0]),
            expansion_frequency=np.log1p(self._acronyms[1]),
        )
        return np.stack(columns, axis=1, dtype=np.float32) * (spans.keys != 0)[:, None]

    def word_features(self) -> np.ndarray:
        """[words, WORD_FEATURES]: of the word, of the pairs that it is in, and of the best spans around it."""
        passage, key_of = self.passage, self.spans.key_of
        positions = np.arange(len(passage))
        spans_here = self.key_features[:, _STRENGTH].T[:, key_of[1:]] * self.candidates[1:]
        spans_ending_here = np.stack([shifted(spans_here[:, row], -row - 1) for row in range(LONGEST_PHRASE - 1)], 1)
        opening, closing, triple = (
            spans_here.max(1),
            spans_ending_here.max(1),
            self.key_features[key_of[2]].T[_STRENGTH],
        )
        columns = WordFeatures(
            *(opening[0], opening[1], closing[0], closing[1], triple[0], triple[1]),
            joined_before=passage.joined,
            joined_after=shifted(passage.joined, 1),
            in_title=positions < passage.title_length,
            in_first_sentence=passage.traits[Trait.SENTENCE_END].cumsum() == 0,
            position=positions / len(passage),
            text_has_title=np.full(len(passage), passage.title_length > 0),
            text_has_capitals=np.full(len(passage), passage.traits[Trait.CAPITALIZED].any()),
            text_length=np.full(len(passage), np.log(len(passage)) - 5),
        )
        return self._join([self._cells(row, positions + move) for row, move in _WORD_RUNS], [*passage.traits, *columns])

    def span_features(self) -> np.ndarray:
        """[candidates, SPAN_FEATURES]: of the span, and of the runs one word longer and shorter at either end."""
        rows, starts = np.nonzero(self.candidates)
        passage, ends = self.passage, starts + rows
        own = self.spans.key_of[rows, starts]
        neighbours = [self._cells(rows + longer, starts + move) for longer, move in _NEIGHBOURS]
        frequency, continued, preceded, prefix, suffix = (self.frequencies[keys] for keys in (own, *neighbours))
        capitals = np.append(0, passage.traits[Trait.CAPITALIZED].cumsum())
        columns = SpanFeatures(
            share_continued=continued / frequency,
            share_preceded=preceded / frequency,
            share_of_prefix=frequency / np.maximum(prefix, frequency),
            share_of_suffix=frequency / np.maximum(suffix, frequency),
            term_goes_on_before=shifted(passage.continues_term, -1)[starts],
            term_goes_on_after=shifted(passage.continues_term, 1)[ends],
            joined_after=shifted(passage.joined, 1)[ends],
            share_capitalized=(capitals[ends + 1] - capitals[starts]) / (rows + 1),
            in_title=starts < passage.title_length,
        )
        return self._join([own, *neighbours], [*(rows == np.arange(LONGEST_PHRASE)[:, None]), *columns])

    def _join(self, runs: list[np.ndarray], columns: list[np.ndarray]) -> np.ndarray:
        keyed = [self.key_features[keys] for keys in runs]
        return np.concatenate([*keyed, np.stack(columns, axis=1, dtype=np.float32)], axis=1)

    def _cells(self, rows: np.ndarray | int, starts: np.ndarray) -> np.ndarray:
        """Key indices of grid cells that may lie one step outside the grid."""
        return self._bordered_keys[rows + 1, starts + 1]

    @functools.cached_property
    def _bordered_keys(self) -> np.ndarray:
        bordered = np.full(np.add(self.spans.key_of.shape, 2), np.searchsorted(self.spans.keys, 0))
        bordered[1:-1, 1:-1] = self.spans.key_of
        return bordered
