"""What a model's search may return for a window, and what it has found."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..inputs.batch import Window
from ..inputs.lexicon import Lexicon
from ..settings import DecodingSettings
from ..text.analyzer import Analyzer
from ..text.passage import Passage
from ..text.patterns import LONGEST_PHRASE
from ..text.spans import shifted
from ..text.words import Word, find_sorted, hash_phrases, hash_term, hash_words


class PhraseSet:
    """Phrases by key, sorted by hash. Those with no words, or more than a model can name, are left out."""

    def __init__(self, analyzer: Analyzer, phrases: Iterable[str]) -> None:
        self.spellings: dict[int, str] = {}
        self.terms: set[int] = set()
        rows = {}
        for phrase in phrases:
            words = analyzer.phrase_words(phrase)
            if 0 < len(words) <= LONGEST_PHRASE:
                self.terms.add(hash_term(words))
                self.spellings.setdefault(hash_words(words), " ".join(phrase.split()))
                rows[hash_words(words)] = [word.hash for word in words] + [0] * (LONGEST_PHRASE - len(words))
        self.hashes = np.array(sorted(rows), dtype=np.int64)
        self.word_hashes = np.array([rows[key] for key in sorted(rows)], dtype=np.int64).reshape(-1, LONGEST_PHRASE)

    def is_within(self, words: Sequence[Word]) -> bool:
        """Whether one of the phrases is a run of these words."""
        return any(hash_term(words[start:end]) in self.terms for end in range(len(words) + 1) for start in range(end))


phrase_set = functools.lru_cache(maxsize=32)(PhraseSet)


def passes_filters(settings: DecodingSettings, analyzer: Analyzer, text: str, words: Sequence[Word]) -> bool:
    """Whether a phrase or a subject's label has an allowed length, and none of the caller's stop words."""
    if settings.stop_words and phrase_set(analyzer, settings.stop_words).is_within(words):
        return False
    return not settings.limits_length or bool(settings.allows_length(analyzer.count_words(text, words)))


class SearchSpace:
    """One window of a document, and the phrases that a search may return for it."""

    def __init__(
        self, passage: Passage, lexicon: Lexicon, settings: DecodingSettings, given: Sequence[str] = ()
    ) -> None:
        self.passage = passage
        self.lexicon = lexicon
        self.settings = settings
        self.candidates = None if settings.candidates is None else phrase_set(passage.analyzer, settings.candidates)
        self.excluded = phrase_set(passage.analyzer, settings.exclude)
        self.given = passage.analyzer.distinct_phrases(given)

    @functools.cached_property
    def window(self) -> Window:
        return Window(self.passage, self.lexicon, wanted=self.candidates.hashes if self.candidates else None)

    @property
    def is_open(self) -> bool:
        """Whether it allows all of the window's candidates, and any phrase that the window lacks."""
        settings = self.settings
        return settings.kind == "all" and not (
            self.candidates or self.given or settings.exclude or settings.limits_length
        )

    @functools.cached_property
    def _unwanted(self) -> np.ndarray:
        return np.sort(np.append(self.excluded.hashes, hash_phrases(self.given)))

    @functools.cached_property
    def _present_cells(self) -> tuple[np.ndarray, np.ndarray]:
        """The row and start in the span grid of one occurrence of each allowed present phrase, in order of hash."""
        spans = self.window.spans
        settings = self.settings
        rows, starts = np.nonzero(self.window.candidates & (settings.kind != "absent"))
        hashes, firsts = np.unique(spans.hashes[rows, starts], return_index=True)
        rows = rows[firsts]
        starts = starts[firsts]
        spaces = np.cumsum(~spans.passage.joined)
        allowed = settings.allows_length(spaces[starts + rows] - spaces[starts] + 1)
        allowed &= find_sorted(self._unwanted, hashes) < 0
        if self.candidates:
            allowed &= find_sorted(self.candidates.hashes, hashes) >= 0
        return rows[allowed], starts[allowed]

    @functools.cached_property
    def present(self) -> np.ndarray:
        """The sorted hashes of the allowed present phrases."""
        return self.window.spans.hashes[self._present_cells]

    def present_word_hashes(self) -> np.ndarray:
        """[present, LONGEST_PHRASE], padded with 0."""
        rows, starts = self._present_cells
        columns = np.arange(LONGEST_PHRASE)
        hashes = self.window.passage.hashes.take(starts[:, None] + columns, mode="clip")
        return np.where(columns <= rows[:, None], hashes, 0)

    @functools.cached_property
    def not_absent(self) -> np.ndarray:
        """The sorted hashes that may not be offered as absent: all runs of the text, and the unwanted phrases."""
        return np.sort(np.append(self.window.spans.keys, self._unwanted))


class Ranking(NamedTuple):
    """A search's result for one window, best first."""

    hashes: np.ndarray
    scores: np.ndarray  # each phrase's probability when it was chosen, capped by the score before it
    spell: Callable[[int], str]  # an absent phrase, by its hash

    @classmethod
    def of(
        cls, hashes: np.ndarray, probabilities: np.ndarray, spell: Callable[[int], str], may_repeat: bool = True
    ) -> "Ranking":
        """Drops repeats and the padding, whose probability is 0."""
        kept = np.flatnonzero(probabilities > 0)
        if may_repeat:
            kept = kept[np.sort(np.unique(hashes[kept], return_index=True)[1])]
        return cls(hashes[kept], np.minimum.accumulate(probabilities[kept].clip(max=1)), spell)

    def only(self, kept: np.ndarray) -> "Ranking":
        """The phrases that these booleans mark."""
        return self._replace(hashes=self.hashes[kept], scores=self.scores[kept])


def merge_rankings(rankings: Sequence[Ranking], sizes: Sequence[int]) -> Ranking:
    """One ranking for a document from those of its windows, by the mean of their scores."""
    if len(rankings) == 1:
        return rankings[0]
    # A text says early what it is about, so earlier windows weigh more.
    weights = np.array(sizes) / np.sqrt(np.arange(1, len(sizes) + 1))
    weighted = np.concatenate([ranking.scores * weight for ranking, weight in zip(rankings, weights, strict=True)])
    hashes, firsts, groups = np.unique(
        np.concatenate([ranking.hashes for ranking in rankings]), return_index=True, return_inverse=True
    )
    scores = np.bincount(groups, weighted) / weights.sum()
    owners = np.repeat(np.arange(len(rankings)), [len(ranking.hashes) for ranking in rankings])[firsts]
    order = np.argsort(-scores, kind="stable")
    return Ranking(hashes[order], scores[order], lambda key: rankings[owners[np.searchsorted(hashes, key)]].spell(key))


class RankedDocument(NamedTuple):
    """A search's result for a whole document, and the phrases that the document already has."""

    window: Window
    ranking: Ranking
    given: Sequence[str]

    def may_replace_others(self, settings: DecodingSettings) -> np.ndarray:
        """For each ranked phrase. None does among the caller's candidates, or if it has one of their stop words."""
        if settings.candidates is not None or not settings.stop_words:
            return np.full(len(self.ranking.hashes), settings.candidates is None)
        spans = self.window.spans
        has_stop_word = np.isin(spans.terms, list(phrase_set(spans.passage.analyzer, settings.stop_words).terms))
        for row in range(1, LONGEST_PHRASE):
            has_stop_word[row] |= has_stop_word[row - 1] | shifted(has_stop_word[row - 1], 1)
        return ~np.isin(self.ranking.hashes, spans.hashes[has_stop_word])

    def within_reach(self, settings: DecodingSettings) -> "RankedDocument":
        """Without the absent phrases that no list would hold, so that they need no confidence."""
        lexicon = self.window.lexicon
        hashes = self.ranking.hashes
        is_present = find_sorted(self.window.spans.keys, hashes) >= 0
        is_offered = ~is_present
        if len(lexicon.inherited_phrases) and not settings.inherited_absent and settings.candidates is None:
            is_offered &= ~lexicon.is_inherited(hashes)
        # Absent phrases' confidences add up to less than 1, so only the first `1 / floor` may reach a floor.
        floor = max(settings.absent_floor, settings.min_confidence or 0)
        is_offered &= is_offered.cumsum() * floor <= 1
        return self._replace(ranking=self.ranking.only(is_present | is_offered))
