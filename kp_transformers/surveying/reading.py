"""Reading some papers: where each phrase occurs, which acronyms are defined, and how words are written."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..modeling.text.analyzer import Analyzer
from ..modeling.text.passage import Passage
from ..modeling.text.spans import Spans, shifted
from ..modeling.text.words import HashIndex, Trait, Word
from .papers import Paper
from .phrases import PhraseTable
from .uses import Occurrences

_OPENING = 4000  # characters; a full text mentions much that it is not about
_TITLE_CASE = 0.75  # the share of longer words with a capital, from which capitals say nothing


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
        self.words: list[str] = []
        self.hashes: list[np.ndarray] = []
        self.is_content: list[np.ndarray] = []
        self.forms: dict[str, int] = {}
        self.definitions: list[Abbreviation] = []
        self.loose_definitions: list[Abbreviation] = []
        self.running_words: Counter[str] = Counter()
        occurrences = []
        for place in places:
            paper = papers[place]
            analyzer = analyzers[place]
            passage = Passage.read(analyzer, paper.abstract[:_OPENING], paper.title[:_OPENING], analyzer.language)
            occurrences.append(self._find(passage, index, place))
            # A blank word parts each paper from the next.
            self.words += [*passage.texts, ""]
            self.hashes.append(np.append(passage.hashes, 0))
            self.is_content.append(np.append(passage.is_content, False))
        self.occurrences = Occurrences.concatenate(occurrences)

    def _find(self, passage: Passage, index: PhraseIndex, paper: int) -> Occurrences:
        spans = Spans(passage)
        grid = index.grid(spans)
        extra_words, starts = np.nonzero(grid >= 0)
        lasts = starts + extra_words
        self._note_acronyms(spans, paper, starts, lasts)
        shows_case = _shows_case(passage)
        self.running_words.update(itertools.compress(passage.texts, shows_case.tolist()))

        bounds = zip(passage.plain_offsets[starts, 0].tolist(), passage.plain_offsets[lasts, 1].tolist(), strict=True)
        forms = [self.forms.setdefault(passage.plain[first:last], len(self.forms)) for first, last in bounds]
        return Occurrences(
            paper=np.full(len(starts), paper, np.int32),
            phrase=grid[extra_words, starts],
            form=np.array(forms, np.int32),
            start=starts + len(self.words),
            length=(extra_words + 1).astype(np.int8),
            shows_case=shows_case[starts],
            is_last=_is_last(passage)[lasts],
        )

    def _note_acronyms(self, spans: Spans, paper: int, starts: np.ndarray, lasts: np.ndarray) -> None:
        passage = spans.passage
        defined = set()
        for definition in spans.definitions:
            self.definitions.append(Abbreviation(paper, *definition.words(passage)))
            defined.add(definition.acronym)
        for place in np.flatnonzero(passage.traits[Trait.INNER_CAPITAL]).tolist():
            if place in defined or passage.texts[place - 1 : place + 2 : 2] != ["(", ")"]:
                continue
            acronym = passage.words[place]
            for start in starts[lasts == place - 2].tolist():
                if passage.words[start].key[0] == acronym.key[0]:
                    self.loose_definitions.append(Abbreviation(paper, acronym, passage.words[start : place - 1]))


def _is_last(passage: Passage) -> np.ndarray:
    """For each word, whether no content word follows. One may follow after an acronym: "Jolly-Seber (JS) model"."""
    is_opening = passage.hashes == passage.analyzer.describe("(").hash
    is_closing = passage.hashes == passage.analyzer.describe(")").hash
    has_aside = shifted(is_opening, 1) & shifted(is_closing, 3)
    return ~np.where(has_aside, shifted(passage.is_content, 4), shifted(passage.is_content, 1))


def _shows_case(passage: Passage) -> np.ndarray:
    """For each word, whether it is inside a sentence of a text that is written with the usual capitals."""
    ends_sentence = passage.traits[Trait.SENTENCE_END] | (passage.hashes == passage.analyzer.describe(":").hash)
    is_inside = np.append(False, ~ends_sentence[:-1])
    body_start = passage.plain_offsets[passage.title_length - 1, 1] if passage.title_length else 0
    if not _has_usual_capitals(passage.plain[:body_start]):
        is_inside[: passage.title_length] = False
    if not _has_usual_capitals(passage.plain[body_start:]):
        is_inside[passage.title_length :] = False
    return is_inside


def _has_usual_capitals(text: str) -> bool:
    """Not in capitals, in title case, or without any capital."""
    initials = [word[0] for word in text[:400].split() if len(word) > 3]
    return not text.islower() and sum(map(str.isupper, initials)) < _TITLE_CASE * len(initials)
