"""The phrases that a collection's papers were given, and where else in it they occur."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..corpus.journal import Phrases
from ..modeling.text.analyzer import Analyzer
from ..modeling.text.passage import Passage
from ..modeling.text.spans import Spans, shifted
from ..modeling.text.words import HashIndex, hash_phrases
from .papers import Paper

Key = tuple[str, ...]
_OPENING = 4000  # characters; a full text mentions much that it is not about
_EXTENSIONS = ((0, 1), (0, 2), (1, 0), (2, 0), (1, 1))  # words before and after


class Mentions:
    """Phrases are numbered by key. `analyzers` are those of the papers' languages.

    Attributes:
        spellings: how often each phrase was spelled in each way.
        chosen: for each paper, its keyphrases in order.
        tagged, mentioned: [papers, phrases], 1 where it is a keyphrase, and how often the text has it.
        inside: [phrases, phrases], how often one occurs as a part of another.
        is_controlled: the phrases are a vocabulary's subjects, which have no variants and count only where assigned.
        expansions: for the key of each acronym, how many papers define it as each phrase.
    """

    def __init__(self, papers: Sequence[Paper], keyphrases: Sequence[Phrases], analyzers: Sequence[Analyzer]) -> None:
        self.is_controlled = any("id" in phrase for own in keyphrases for phrase in own)
        self.analyzers = list(dict.fromkeys(analyzers))
        self.numbers: dict[Key, int] = {}
        self.spellings: list[Counter[str]] = []
        self.chosen = [[self._number(phrase["key"], phrase["keyphrase"]) for phrase in own] for own in keyphrases]
        self.keys = list(self.numbers)
        read_by = {number: analyzer for own, analyzer in zip(self.chosen, analyzers, strict=True) for number in own}
        self.words = [
            read_by[number].phrase_words(uses.most_common(1)[0][0]) for number, uses in enumerate(self.spellings)
        ]
        self.identities = [{"".join(key)} for key in self.keys]
        self.tagged = incidence(self.chosen, len(self.keys))
        self.expansions: dict[str, Counter[Key]] = {}

        self._index = HashIndex(hash_phrases([] if self.is_controlled else self.words))
        found = list(map(self._read, papers, analyzers))
        self.mentioned = incidence([phrases for phrases, _ in found], len(self.keys))
        pairs = np.concatenate([pairs for _, pairs in found], axis=1)
        self.inside = sparse.csr_array((np.ones(pairs.shape[1], np.int32), pairs), shape=(len(self.keys),) * 2)

    def _number(self, key: str, spelling: str) -> int:
        number = self.numbers.setdefault(tuple(key.split()), len(self.numbers))
        if number == len(self.spellings):
            self.spellings.append(Counter())
        self.spellings[number][spelling] += 1
        return number

    def _read(self, paper: Paper, analyzer: Analyzer) -> tuple[np.ndarray, np.ndarray]:
        """The phrase of each occurrence, and [2, pairs] of a phrase and a longer one around it."""
        spans = Spans(Passage.read(analyzer, paper.abstract[:_OPENING], paper.title[:_OPENING], analyzer.language))
        for definition in spans.definitions:
            acronym, expansion = definition.words(spans.passage)
            self.expansions.setdefault(acronym.key, Counter())[tuple(word.key for word in expansion)] += 1
        numbers = self._index.find(spans.keys, missing=-1).astype(np.int32) + 1
        grid = numbers[spans.key_of] * spans.whole  # each run's phrase plus 1, or 0
        pairs = []
        for before, after in _EXTENSIONS:
            short, long = grid[: -before - after], shifted(grid[before + after :], -before)
            both = (short > 0) & (long > 0)
            pairs.append([short[both], long[both]])
        return grid[grid > 0] - 1, np.concatenate(pairs, axis=1) - 1


def incidence(rows: Sequence[Sequence[int] | np.ndarray], columns: int) -> sparse.csr_array:
    """How often each row names each column."""
    indices = np.concatenate([np.zeros(0, np.int32), *(np.asarray(row, np.int32) for row in rows)])
    bounds = np.cumsum([0, *map(len, rows)])
    matrix = sparse.csr_array((np.ones(len(indices), np.int32), indices, bounds), shape=(len(rows), columns))
    matrix.sum_duplicates()
    return matrix
