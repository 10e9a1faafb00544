"""An analyzer decides what a word is, its traits, and the key under which its spellings count as one."""

import functools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import regex

from .languages import NO_WORDS
from .markup import FILLER, PlainText
from .patterns import LONGEST_PHRASE
from .words import CACHED_WORDS, Trait, Word

_FILLING = regex.compile(f"{FILLER}{{3,}}")
Phrases = list[list[Word]]


class Tokens(NamedTuple):
    """Words and punctuation marks, as columns."""

    words: list[Word]
    starts: list[int]
    ends: list[int]
    joined: list[bool]  # a hyphen or a slash ties the word to the one before


class Analyzer:
    """Checkpoints store keys, so a released analyzer never changes: other rules get another name."""

    name: ClassVar[str]
    is_multilingual: ClassVar[bool] = False
    inner_stops: ClassVar[tuple[int, ...]] = (0, 0, 1, 2, 0, 0)  # the most in a likely phrase of each length
    language = "en"
    code = "en"  # `language` without the suffix that has it read as if training had none of it
    capitalizes_nouns = False  # so that a capital does not make a name
    known_words = NO_WORDS  # which tell the language of a short text

    def __init__(self, word_lists: Mapping[str, Any]) -> None:
        self.word_lists = word_lists
        self.describe: Callable[[str], Word] = functools.lru_cache(maxsize=CACHED_WORDS)(self._describe)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.word_lists,)  # without the caches

    def for_document(self, title: str, body: str, language: str | None = None) -> "Analyzer":
        """The analyzer of the language that is named, or else detected."""
        return self

    def for_language(self, language: str) -> "Analyzer":
        return self

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        """The prose in a user's text."""
        return PlainText(text).replace(_FILLING, "") if FILLER in text else PlainText(text)

    def tokens(self, text: str) -> Tokens:
        """The words and punctuation marks of prose."""
        raise NotImplementedError

    def phrase_words(self, phrase: str) -> list[Word]:
        """The words of a phrase, without its punctuation."""
        raise NotImplementedError

    def is_tidy(self, phrase: str) -> bool:
        """Whether a label is fit to be offered as it is spelled."""
        raise NotImplementedError

    def _describe(self, text: str) -> Word:
        """The key and traits of one word or punctuation mark."""
        raise NotImplementedError

    def stored_key(self, word: Word) -> str:
        """What a lexicon lists, and `word.hash` is the hash of."""
        return word.key

    def is_function_word(self, word: Word) -> bool:
        """A stop word, or one that would be if no training label began with it."""
        return word.has(Trait.STOP)

    def count_words(self, phrase: str, words: Sequence[Word]) -> int:
        """As a user counts them: "k-means" is one."""
        return phrase.count(" ") + 1

    def form_weight(self, form: str, counts: Counter[str]) -> float:
        """Of a phrase's forms in a text, in lower case and counted, the heaviest is the one to spell it by."""
        return counts[form]

    def without_possessive(self, phrase: str) -> str:
        """For a phrase that the text has only before what it owns."""
        return phrase

    def key(self, words: Sequence[Word]) -> str:
        """A form that is equal across case, accents, hyphens and inflection. Symbols stay, so C++ is not C#."""
        return " ".join([word.key for word in words])

    def phrase_key(self, phrase: str) -> str:
        return self.key(self.phrase_words(phrase))

    def distinct_phrases(self, phrases: Sequence[str]) -> Phrases:
        """The words of each phrase, in order, without repeats and without phrases that are empty or too long."""
        by_key = {tuple(word.hash for word in words): words for words in map(self.phrase_words, phrases)}
        return [words for words in by_key.values() if 0 < len(words) <= LONGEST_PHRASE]
