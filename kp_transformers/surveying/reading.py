"""Reading some papers: where each phrase occurs, which acronyms are defined, and how words are written."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..modeling.text.analyzer import Analyzer
from ..modeling.text.spans import Definition, Spans, shifted
from ..modeling.text.words import HashIndex, Trait, Word
from .batch import Batch
from .papers import Paper
from .phrases import PhraseTable
from .uses import Occurrences


class Abbreviation(NamedTuple):
    """A paper's "capture-mark-recapture (CMR)"."""

    paper: int
    acronym: Word
    expansion: list[Word]


class PhraseIndex:
    """Finds a table's phrases in a text."""

    def __init__(self, table: PhraseTable) -> None:
        self._hashes = HashIndex(np.array(list(table.by_hash), np.int64))
        self._phrases = np.array([*table.by_hash.values(), -1], np.int32)

    def grid(self, spans: Spans) -> np.ndarray:
        """The phrase of each run of words, or -1."""
        phrase_of_key = self._phrases[self._hashes.find(spans.keys, missing=-1)]
        return np.where(spans.whole, phrase_of_key[spans.key_of], -1)


class Reading:
    """What the papers at some `places` have, as `Texts` describes it. Its words and forms are numbered from 0."""

    def __init__(
        self, papers: Sequence[Paper], analyzers: Sequence[Analyzer], index: PhraseIndex, places: range
    ) -> None:
        batch = Batch([papers[place] for place in places], [analyzers[place] for place in places])
        passage = batch.passage
        self.hashes = passage.hashes
        self.is_content = passage.is_content
        self.paper_lengths = np.diff(batch.ends, prepend=-1)
        self.running_words = Counter(itertools.compress(passage.texts, batch.shows_case.tolist()))
        self.words = passage.texts.copy()
        for end in batch.ends.tolist():
            self.words[end] = ""  # as the tagger of word classes parts two texts

        paper_of = np.repeat(np.array(places, np.int32), self.paper_lengths)
        spans = Spans(passage)
        self.forms: dict[str, int] = {}
        self.occurrences = self._find(batch, index.grid(spans), paper_of)
        self.definitions = [Abbreviation(paper_of.item(one.acronym), *one.words(passage)) for one in spans.definitions]
        self.loose_definitions = list(_loose_definitions(batch, self.occurrences, spans.definitions))

    def _find(self, batch: Batch, grid: np.ndarray, paper_of: np.ndarray) -> Occurrences:
        extra_words, starts = np.nonzero(grid >= 0)
        by_paper = np.argsort(paper_of[starts], kind="stable")
        extra_words = extra_words[by_paper]
        starts = starts[by_paper]
        lasts = starts + extra_words

        passage = batch.passage
        bounds = zip(passage.plain_offsets[starts, 0].tolist(), passage.plain_offsets[lasts, 1].tolist(), strict=True)
        forms = [self.forms.setdefault(passage.plain[first:last], len(self.forms)) for first, last in bounds]
        return Occurrences(
            paper=paper_of[starts],
            phrase=grid[extra_words, starts],
            form=np.array(forms, np.int32),
            start=starts,
            length=(extra_words + 1).astype(np.int8),
            shows_case=batch.shows_case[starts],
            is_last=_is_last(batch)[lasts],
        )


def _loose_definitions(batch: Batch, found: Occurrences, definitions: Sequence[Definition]) -> Iterator[Abbreviation]:
    """Acronyms in brackets after a phrase with their first letter, other than those of `definitions`."""
    words = batch.passage.words
    is_bracketed = shifted(batch.is_mark("("), -1) & shifted(batch.is_mark(")"), 1)
    is_loose = is_bracketed & batch.passage.traits[Trait.INNER_CAPITAL]
    is_loose[[definition.acronym for definition in definitions]] = False
    brackets = found.start + found.length
    for row in np.flatnonzero(shifted(is_loose, 1)[brackets]).tolist():
        expansion = words[found.start[row] : brackets[row]]
        acronym = words[brackets[row] + 1]
        if expansion[0].key[0] == acronym.key[0]:
            yield Abbreviation(found.paper.item(row), acronym, expansion)


def _is_last(batch: Batch) -> np.ndarray:
    """For each word, whether no content word follows. One may follow after an acronym: "Jolly-Seber (JS) model"."""
    is_content = batch.passage.is_content
    has_aside = shifted(batch.is_mark("("), 1) & shifted(batch.is_mark(")"), 3)
    return ~np.where(has_aside, shifted(is_content, 4), shifted(is_content, 1))
