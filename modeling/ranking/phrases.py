"""A phrase as it stands in one document: its occurrences, its spelling, and the whole term that it may be part of."""

import bisect
import functools
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..text.analyzer import Analyzer
from ..text.hashing import hash_words
from ..text.spans import Spans
from ..text.words import LONGEST_PHRASE, Trait, Word

_NO_NOUN = 1 << Trait.ENDS_ED | 1 << Trait.ENDS_LY | 1 << Trait.POSSESSIVE


class Phrase:
    """`starts` are word positions, of which an absent phrase has none."""

    def __init__(self, analyzer: Analyzer, text: str, words: Sequence[Word], starts: Sequence[int] = ()) -> None:
        self.analyzer, self.text, self.words, self.starts = analyzer, text, words, starts
        self.hash = hash_words(words)
        self.word_set = frozenset([word.hash for word in words])
        self.identities = analyzer.identities(words)


class PhraseFinder:
    """Looks phrases up in a whole document."""

    def __init__(self, spans: Spans) -> None:
        self.spans, self.passage, self.analyzer = spans, spans.passage, spans.passage.analyzer
        cells = np.flatnonzero(spans.whole)
        hashes = spans.hashes.take(cells)
        order = hashes.argsort()
        self._cells, self._hashes = cells[order].data, hashes[order].data  # which Python searches faster than arrays

    def is_in_text(self, phrase_hash: int) -> bool:
        keys = self.spans.keys.data
        place = bisect.bisect_left(keys, phrase_hash)
        return place < len(keys) and keys[place] == phrase_hash

    def present(self, phrase_hash: int) -> Phrase | None:
        """None where the text lacks the phrase, or has it only inside a compound, as "means" in "k-means"."""
        first = bisect.bisect_left(self._hashes, phrase_hash)
        cells = sorted(self._cells[first : bisect.bisect_right(self._hashes, phrase_hash, first)])
        if not cells:
            return None
        size = len(self.passage)
        length, positions = cells[0] // size + 1, [cell % size for cell in cells]
        start = self._typical(positions, length)
        words, text = self.passage.words[start : start + length], self.passage.spelling(start, length)
        if words[-1].has(Trait.POSSESSIVE) and self.passage.continues_term[start + length :][:1].any():
            text = self.analyzer.without_possessive(text)
        return Phrase(self.analyzer, text, words, positions)

    def absent(self, text: str) -> Phrase | None:
        words = self.analyzer.phrase_words(text)
        return Phrase(self.analyzer, text, words) if words else None

    def find(self, text: str) -> Phrase | None:
        """The phrase as it stands in the text if it does, and else as it is given."""
        phrase = self.absent(text)
        return phrase and (self.present(phrase.hash) or phrase)

    def _typical(self, starts: list[int], length: int) -> int:
        """The occurrence to spell the phrase by: most like a noun, then most usual, then least capitalised."""
        if len(starts) == 1:
            return starts[0]
        forms = [self.passage.spelling(start, length) for start in starts[:50]]
        if len(set(forms)) == 1:
            return starts[0]
        counts = Counter(map(str.lower, forms))

        def awkwardness(place: int) -> tuple[bool, float, int]:
            form, is_no_noun = forms[place], bool(self.passage.words[starts[place] + length - 1].traits & _NO_NOUN)
            return is_no_noun, -self.analyzer.form_weight(form.lower(), counts), sum(map(str.isupper, form))

        return starts[min(map(forms.index, dict.fromkeys(forms)), key=awkwardness)]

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
