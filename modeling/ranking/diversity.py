"""A document's phrases, and how much each adds to those already chosen."""

import bisect
import functools
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex

from ..inputs.lexicon import UNKNOWN, Lexicon
from ..settings import DecodingSettings
from ..text.languages import ENGLISH
from ..text.patterns import LONGEST_PHRASE
from ..text.spans import Spans, acronym_letters, initials, is_short_for
from ..text.words import Trait, Word, hash_term, hash_words

_NO_NOUN = 1 << Trait.ENDS_ED | 1 << Trait.ENDS_LY | 1 << Trait.POSSESSIVE
_ENDING = regex.compile(r"(?<=\w{3})(?:ing|er|e)$")
_MOST_SPELLINGS = 50  # occurrences among which the typical one is chosen

_COSINE_RANGE = 0.3  # without a fitted `alike_cosine`, phrases are alike from a cosine of 0.7 at full strength


class Similarity:
    """The semantic-similarity module of Yang et al. 2019, Section 3.4: the cosine of mean word vectors."""

    def __init__(self, lexicon: Lexicon, word_vectors: np.ndarray) -> None:
        self.lexicon = lexicon
        self.table = word_vectors
        self.size = word_vectors.shape[1]
        self._units: dict[int, np.ndarray] = {}  # by a word's hash

    def known_vectors(self, hashes: np.ndarray) -> np.ndarray:
        """[hashes, size] unit vectors, and zeros for unknown words."""
        ids = self.lexicon.word_ids(hashes)
        vectors = self.table.take(ids, axis=0)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-18)[:, None]
        vectors[ids == UNKNOWN] = 0
        return vectors

    def phrase_vector(self, words: Sequence[Word]) -> np.ndarray:
        """The mean of the content words' vectors, at unit length, so that a dot product is the cosine."""
        vectors = [self._unit(word.hash) for word in [word for word in words if word.is_content] or words]
        return vectors[0] if len(vectors) == 1 else _at_unit_length(sum(vectors[1:], vectors[0]))

    def _unit(self, word_hash: int) -> np.ndarray:
        if word_hash not in self._units:
            self._units[word_hash] = _at_unit_length(self._word_vector(word_hash))
        return self._units[word_hash]

    def _word_vector(self, word_hash: int) -> np.ndarray:
        """An unknown word has a direction of its own, drawn from its key."""
        if (row := self.lexicon.word_id(word_hash)) != UNKNOWN:
            return self.table[row]
        drawn = np.frombuffer(random.Random(word_hash).randbytes(self.size), np.int8)
        return drawn.astype(self.table.dtype)


def _at_unit_length(vector: np.ndarray) -> np.ndarray:
    return vector / (float(vector.dot(vector)) ** 0.5 or 1)


class Run(NamedTuple):
    """Some words in a row of a passage."""

    start: int
    length: int


class Phrase:
    """A phrase's spelling and words. An absent one has no `occurrences`."""

    __slots__ = ("marks", "occurrences", "term", "text", "word_set", "words")

    def __init__(self, text: str, words: Sequence[Word], term: int, occurrences: Sequence[Run] = ()) -> None:
        self.text = text
        self.words = words
        self.occurrences = occurrences
        self.term = term
        self.word_set = frozenset([word.hash for word in words])
        # Phrases that are nested, or differ by an acronym, share one of these.
        letters = initials(words) if len(words) > 1 else {acronym_letters(words[0])}
        self.marks: list[int | str] = [*self.word_set, *letters]


class PhraseFinder:
    """Looks phrases up in a whole document."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans
        self.passage = spans.passage
        self.analyzer = spans.passage.analyzer
        self._terms = np.where(spans.whole, spans.terms, 0).ravel()
        # Python searches memory views faster than arrays.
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
        cells = (self._terms == term).nonzero()[0].tolist()
        if not cells:
            return None
        size = len(self.passage)
        occurrences = sorted([Run(cell % size, cell // size + 1) for cell in cells])
        start, length = self._typical(occurrences)
        words = self.passage.words[start : start + length]
        text = self.passage.spelling(start, length)
        if words[-1].has(Trait.POSSESSIVE) and self.passage.continues_term[start + length :][:1].any():
            text = self.analyzer.without_possessive(text)
        return Phrase(text, words, term, occurrences)

    def find(self, text: str) -> Phrase | None:
        """The phrase as it stands in the text if it does, and else as it is given."""
        words = self.analyzer.phrase_words(text)
        if not words:
            return None
        term = hash_term(words)
        return self.present(term) or Phrase(text, words, term)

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


def _is_always_inside(phrase: Phrase, others: Sequence[Phrase]) -> bool:
    """Whether the text has `phrase`, and only within occurrences of the others."""
    return bool(phrase.occurrences) and all(any(_holds(other, run) for other in others) for run in phrase.occurrences)


def _holds(phrase: Phrase, run: Run) -> bool:
    """Whether the run lies within one of the phrase's occurrences."""
    nearest = bisect.bisect_right(phrase.occurrences, Run(run.start, LONGEST_PHRASE)) - 1
    return nearest >= 0 and sum(phrase.occurrences[nearest]) >= sum(run)


class Diversity:
    """The rules behind the `diversity` argument, for one document. A strength of 0 turns them all off.

    Args:
        best_merit: the document's highest confidence, or its highest score where it has no confidences.
    """

    def __init__(
        self, settings: DecodingSettings, finder: PhraseFinder, similarity: Similarity, best_merit: float
    ) -> None:
        self.strength = settings.diversity
        self.finder = finder
        self.similarity = similarity
        self.chosen: list[Phrase] = []
        self._absent: list[Phrase] = []  # those of the chosen that the text lacks
        self._places: defaultdict[int | str, list[int]] = defaultdict(list)  # of the chosen phrases, by their marks
        self._vectors = np.empty((16, similarity.size), np.float32)  # of the chosen, and room for more
        self._known_vectors: dict[Phrase, np.ndarray] = {}
        self._full_penalty = self.strength**2 * best_merit
        self._ramp = max(settings.diversity_ramp * (1 - self.strength), 1)
        self._cosine = 1 - _COSINE_RANGE * self.strength if settings.alike_cosine is None else settings.alike_cosine

    def add(self, phrase: Phrase) -> None:
        """An acronym that the text defines also stands for its expansion, and the other way round."""
        if not self.strength:
            return
        self._remember(phrase)
        alias = self.finder.aliases.get(phrase.term)
        if alias and (other := self.finder.present(alias)):
            self._remember(other)

    def penalty(self, phrase: Phrase) -> float:
        """What a phrase loses of its merit for being like a chosen one. It is infinite for the same term."""
        if not self.chosen:
            return 0.0
        if any(_is_other_form(phrase, other) for other in (self._absent if phrase.occurrences else self.chosen)):
            return np.inf
        places = {place for mark in phrase.marks for place in self._places.get(mark, ())}
        related = [self.chosen[place] for place in places]
        if any(is_short_for(phrase.words, other.words) or is_short_for(other.words, phrase.words) for other in related):
            return np.inf
        nested = [other for other in related if phrase.word_set <= other.word_set or phrase.word_set >= other.word_set]
        if nested and _repeats(phrase, nested):
            return np.inf
        # Where all nouns have capitals, or in another order of words, such a phrase is an ordinary term.
        if self.finder.analyzer.code == ENGLISH and any(_describes_name(phrase, other) for other in nested):
            return np.inf
        is_alike = bool(nested)
        if not is_alike:
            cosines = self._vectors[: len(self.chosen)].dot(self._vector(phrase))
            is_alike = max(cosines.tolist()) > self._cosine
        # Subtracting leaves a likely phrase near the top, where a factor that cleared the tail would not.
        return self._full_penalty * min(len(self.chosen) / self._ramp, 1) if is_alike else 0.0

    def _vector(self, phrase: Phrase) -> np.ndarray:
        if phrase not in self._known_vectors:
            self._known_vectors[phrase] = self.similarity.phrase_vector(phrase.words)
        return self._known_vectors[phrase]

    def _remember(self, phrase: Phrase) -> None:
        if len(self.chosen) == len(self._vectors):
            self._vectors = np.tile(self._vectors, (2, 1))
        self._vectors[len(self.chosen)] = self._vector(phrase)
        for mark in phrase.marks:
            self._places[mark].append(len(self.chosen))
        self.chosen.append(phrase)
        if not phrase.occurrences:
            self._absent.append(phrase)


def _repeats(phrase: Phrase, nested: Sequence[Phrase]) -> bool:
    """Whether the phrase adds nothing to the chosen ones that have all its words, or only words of it.

    A single word may still be followed by the term that it always stands in.
    """
    if any(phrase.term == other.term for other in nested):
        return True
    terms = [other for other in nested if len(other.words) > 1]
    return _is_always_inside(phrase, nested) or any(_is_always_inside(term, [phrase]) for term in terms)


def _describes_name(phrase: Phrase, name: Phrase) -> bool:
    """Whether the phrase is the name after words in lower case, as "former dictator Suharto" is."""
    description = phrase.words[: -len(name.words)]
    last_words = phrase.words[-len(name.words) :]
    if not description or hash_words(last_words) != hash_words(name.words):
        return False
    is_name = all(word.text.istitle() for word in (name.words[0], name.words[-1], last_words[0]))
    return is_name and description[-1].is_content and description[-1].text.islower()


def _is_other_form(phrase: Phrase, other: Phrase) -> bool:
    """A guessed "web crawling" adds nothing to "web crawler": only the last word differs, and only in its ending."""
    if len(phrase.words) != len(other.words) or len(phrase.words) < 2:
        return False
    *first_words, last = phrase.words
    *other_first_words, other_last = other.words
    if hash_words(first_words) != hash_words(other_first_words):
        return False
    return _ENDING.sub("", last.key) == _ENDING.sub("", other_last.key)
