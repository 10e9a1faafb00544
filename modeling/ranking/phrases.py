"""A phrase as it stands in one document: its occurrences, its spelling, and the whole term that it may be part of."""

import bisect
import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..text.hashing import hash_term, hash_words
from ..text.spans import Spans
from ..text.words import LONGEST_PHRASE, Trait, Word

_NO_NOUN = 1 << Trait.ENDS_ED | 1 << Trait.ENDS_LY | 1 << Trait.POSSESSIVE
_MOST_SPELLINGS = 50  # occurrences among which the typical one is chosen


class Run(NamedTuple):
    """Some words in a row of a passage."""

    start: int
    length: int


class Phrase:
    """A phrase's spelling and words. An absent one has no `occurrences`."""

    __slots__ = ("hash", "occurrences", "term", "text", "word_set", "words")

    def __init__(self, text: str, words: Sequence[Word], occurrences: Sequence[Run] = ()) -> None:
        self.text = text
        self.words = words
        self.occurrences = occurrences
        self.hash = hash_words(words)
        self.term = hash_term(words)
        self.word_set = frozenset([word.hash for word in words])


class PhraseFinder:
    """Looks phrases up in a whole document."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self.passage = spans.passage
        self.analyzer = spans.passage.analyzer
        cells = np.flatnonzero(spans.whole)
        terms = spans.terms.take(cells)
        order = terms.argsort()
        # Python searches memory views faster than arrays.
        self._cells = cells[order].data
        self._terms = terms[order].data
        self._keys = spans.keys.data
        terms_by_key = np.empty_like(spans.keys)
        terms_by_key[spans.key_of] = spans.terms
        self._terms_by_key = terms_by_key.data

    def term_in_text(self, phrase_hash: int) -> int | None:
        """The term of the run of words with this hash, if the text has one."""
        place = bisect.bisect_left(self._keys, phrase_hash)
        is_in_text = place < len(self._keys) and self._keys[place] == phrase_hash
        return self._terms_by_key[place] if is_in_text else None

    def present(self, term: int) -> Phrase | None:
        """None where the text lacks the term, or has it only inside a compound, as "means" in "k-means"."""
        first = bisect.bisect_left(self._terms, term)
        cells = self._cells[first : bisect.bisect_right(self._terms, term, first)]
        if not cells:
            return None
        size = len(self.passage)
        occurrences = sorted([Run(cell % size, cell // size + 1) for cell in cells])
        start, length = self._typical(occurrences)
        words = self.passage.words[start : start + length]
        text = self.passage.spelling(start, length)
        if words[-1].has(Trait.POSSESSIVE) and self.passage.continues_term[start + length :][:1].any():
            text = self.analyzer.without_possessive(text)
        return Phrase(text, words, occurrences)

    def find(self, text: str) -> Phrase | None:
        """The phrase as it stands in the text if it does, and else as it is given."""
        words = self.analyzer.phrase_words(text)
        if not words:
            return None
        return self.present(hash_term(words)) or Phrase(text, words)

    def _typical(self, occurrences: list[Run]) -> Run:
        """The occurrence to spell the phrase by: most like a noun, then most usual, then least capitalised."""
        if len(occurrences) == 1:
            return occurrences[0]
        forms = [self.passage.spelling(*run) for run in occurrences[:_MOST_SPELLINGS]]
        if len(set(forms)) == 1:
            return occurrences[0]
        counts = Counter(map(str.lower, forms))

        def awkwardness(place: int) -> tuple[bool, float, int]:
            start, length = occurrences[place]
            is_no_noun = bool(self.passage.words[start + length - 1].traits & _NO_NOUN)
            rarity = -self.analyzer.form_weight(forms[place].lower(), counts)
            return is_no_noun, rarity, sum(map(str.isupper, forms[place]))

        return occurrences[min(map(forms.index, dict.fromkeys(forms)), key=awkwardness)]

    @functools.cached_property
    def aliases(self) -> dict[int, int]:
        """From the term of each acronym that the text defines to that of its expansion, and back."""
        terms = self.spans.terms
        expansions = {
            terms.item(0, acronym): terms.item(length - 1, start) for acronym, start, length in self.spans.definitions
        }
        return expansions | {long: short for short, long in expansions.items()}

    def is_always_inside(self, phrase: Phrase, other: Phrase) -> bool:
        """Whether the text has `phrase`, and only within occurrences of `other`."""
        if not 0 < len(phrase.occurrences) <= LONGEST_PHRASE * len(other.occurrences):
            return False
        for start, length in phrase.occurrences:
            nearest = bisect.bisect_right(other.occurrences, Run(start, LONGEST_PHRASE)) - 1
            if nearest < 0 or sum(other.occurrences[nearest]) < start + length:
                return False
        return True
