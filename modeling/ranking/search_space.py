"""The phrases that a search may return for one window of a document."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from ..inputs.lexicon import Lexicon
from ..inputs.window import Window
from ..text.analyzer import Analyzer
from ..text.hashing import find_sorted, hash_phrases, hash_term, hash_words
from ..text.passage import Passage
from ..text.words import LONGEST_PHRASE, Word
from .settings import DecodingSettings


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
        spans, settings = self.window.spans, self.settings
        rows, starts = np.nonzero(self.window.candidates & (settings.kind != "absent"))
        hashes, firsts = np.unique(spans.hashes[rows, starts], return_index=True)
        rows, starts = rows[firsts], starts[firsts]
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
        return hashes * (columns <= rows[:, None])

    @functools.cached_property
    def not_absent(self) -> np.ndarray:
        """The sorted hashes that may not be offered as absent: all runs of the text, and the unwanted phrases."""
        return np.sort(np.append(self.window.spans.keys, self._unwanted))
