"""A phrase as it stands in one document: its occurrences, its spelling, and the whole term that it may be part of."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..text.analyzer import Analyzer
from ..text.hashing import hash_words
from ..text.spans import Spans
from ..text.words import LONGEST_PHRASE, Trait, Word


@dataclass(frozen=True, eq=False)
class Phrase:
    analyzer: Analyzer
    text: str
    words: Sequence[Word]
    starts: Sequence[int] = ()  # word positions; none for an absent phrase

    @functools.cached_property
    def hash(self) -> int:
        return hash_words(self.words)

    @functools.cached_property
    def word_set(self) -> frozenset[int]:
        return frozenset(word.hash for word in self.words)

    @functools.cached_property
    def identities(self) -> set[str]:
        return self.analyzer.identities(self.words)


class PhraseFinder:
    """Looks phrases up in a whole document."""

    def __init__(self, spans: Spans) -> None:
        self.spans, self.passage, self.analyzer = spans, spans.passage, spans.passage.analyzer
        self._cells = np.argsort(spans.key_of, axis=None, kind="stable")
        self._bounds = np.append(0, np.bincount(spans.key_of.ravel(), minlength=len(spans.keys)).cumsum())

    def is_in_text(self, phrase_hash: int) -> bool:
        return len(self._cells_of(phrase_hash)) > 0

    def present(self, phrase_hash: int) -> Phrase | None:
        """None where the text lacks the phrase, or has it only inside a compound, as "means" in "k-means"."""
        cells = self._cells_of(phrase_hash)
        whole = [cell for cell in cells.tolist() if self.spans.whole.item(cell)]
        if not whole:
            return None
        size = len(self.passage)
        length, positions = whole[0] // size + 1, [cell % size for cell in whole]
        start = self._typical(positions, length)
        words = self.passage.words[start : start + length]
        return Phrase(self.analyzer, self.passage.spelling(start, length), words, positions)

    def absent(self, text: str) -> Phrase | None:
        words = self.analyzer.phrase_words(text)
        return Phrase(self.analyzer, text, words) if words else None

    def find(self, text: str) -> Phrase | None:
        """The phrase as it stands in the text if it does, and else as it is given."""
        phrase = self.absent(text)
        return phrase and (self.present(phrase.hash) or phrase)

    def _cells_of(self, phrase_hash: int) -> np.ndarray:
        key = int(self.spans.keys.searchsorted(phrase_hash))
        found = key < len(self.spans.keys) and self.spans.keys[key] == phrase_hash
        return self._cells[self._bounds[key] : self._bounds[key + 1]] if found else self._cells[:0]

    def _typical(self, starts: list[int], length: int) -> int:
        """The occurrence to spell the phrase by: most like a noun, then commonest, then least capitalised."""
        if len(starts) == 1:
            return starts[0]
        forms = {start: self.passage.spelling(start, length) for start in starts[:50]}
        counts = Counter(form.lower() for form in forms.values())

        def awkwardness(start: int) -> tuple[bool, int, int]:
            last = self.passage.words[start + length - 1]
            is_no_noun = last.has(Trait.ENDS_ED) or last.has(Trait.ENDS_LY) or last.has(Trait.POSSESSIVE)
            return is_no_noun, -counts[forms[start].lower()], sum(map(str.isupper, forms[start]))

        return min(forms, key=awkwardness)

    @functools.cached_property
    def aliases(self) -> dict[int, int]:
        """From the hash of each acronym that the text defines to that of its expansion, and back."""
        hashes = self.spans.hashes
        pairs = [
            (int(hashes[0, acronym]), int(hashes[length - 1, start]))
            for acronym, start, length in self.spans.definitions
        ]
        return dict(pairs) | {long: short for short, long in pairs}

    def containers(self, phrase: Phrase) -> list[int]:
        """Hashes of the longer runs that stand around every occurrence of the phrase."""
        if not phrase.starts:
            return []
        start, length = phrase.starts[0], len(phrase.words)
        room = LONGEST_PHRASE - length
        left = self._shared(phrase.starts, range(-1, -room - 1, -1))
        right = self._shared(phrase.starts, range(length, length + room))
        return [
            self.spans.hashes.item(length - 1 + before + after, start - before)
            for before in range(left + 1)
            for after in range(min(right, room - before) + 1)
            if before or after
        ]

    def _shared(self, starts: Sequence[int], steps: range) -> int:
        """For how many of these steps from its start every occurrence has one and the same word."""
        words = self._word_hashes
        for count, step in enumerate(steps):
            found = {words[start + step] for start in starts}
            if len(found) > 1 or 0 in found:
                return count
        return len(steps)

    @functools.cached_property
    def _word_hashes(self) -> list[int]:
        """0 for punctuation, and for the place past the end, which as index -1 is also the place before the start."""
        return [*self.spans.hashes[0].tolist(), 0]
