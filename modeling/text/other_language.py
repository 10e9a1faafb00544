"""The words and keys of a language other than English."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import regex
import snowballstemmer

from .analyzer import Analyzer, Tokens
from .asides import drop_notices
from .english_1 import ADDRESS, INNER_DOT, fold, form_traits
from .english_2 import LINE_END, LONGEST_WORD, UNSPACED_SCRIPTS, without_markup
from .hashing import hash_key
from .languages import STEMMERS, UNSPACED
from .plain_text import PlainText
from .segmenters import Segment, segment_korean, segment_unspaced
from .word_lists import WordLists
from .words import Trait, Word, pack

AS_NEW = "-new"  # after a code: read the language as if training had none of it

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}\p{{Hangul}}]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d])*+"
_ELISION = regex.compile(r"(\p{L}{1,8})['’](?=\p{L})")
_SEGMENTERS: dict[str | None, Callable[[str], Iterator[Segment]]] = {
    "unspaced": segment_unspaced,
    "korean": segment_korean,
}
_MARKS = {"。": ".", "।": ".", "۔": ".", "։": ".", "؟": "?", "،": ",", "、": ",", "؛": ";"}
_SURELY_STOP = 3  # letters


class Patterns(NamedTuple):
    """`token` divides a text, and `word` tells a word from a mark."""

    token: regex.Pattern
    word: regex.Pattern

    @classmethod
    def with_inner_mark(cls, mark: str = "(?!)") -> "Patterns":
        """`mark` matches what may stand inside a word, beside apostrophes and the like."""
        term = rf"{_RUN}(?:(?:['’&_·]|(?<=\d),(?=\d)|{INNER_DOT}|{mark}){_RUN})*(?:(?:\+\+?|#)(?!{_LETTER}))?"
        token = (
            rf"(?<mark>{LINE_END}|{ADDRESS})|(?<joiner>(?<=[\p{{L}}\p{{N}}\p{{M}}+#])[-‐‑/](?=[\p{{L}}\p{{N}}]))"
            rf"|(?<term>{term})|(?<unspaced>[{UNSPACED_SCRIPTS}]{{1,500}})"
            r"|(?<korean>\p{Hangul}{1,40}(?: \p{Hangul}{1,40}){0,40})|(?<mark>\S)"
        )
        word = rf"{term}['’]?|[{UNSPACED_SCRIPTS}\p{{Hangul}}]+"
        return cls(regex.compile(token, regex.V1), regex.compile(word, regex.V1))


class OtherLanguage(Analyzer):
    """Its keys are stored with the language's code, so that no statistic or phrase passes to another language.

    Args:
        own: the language's `stop_words`. One with training data also has `term_words`, the stop words that labels
            start or end with, and `endings`, the log-odds of a word's last two letters in labels against texts.
    """

    name = "multilingual-1"
    patterns = Patterns.with_inner_mark()
    inner_stops = (0, 0, 1, 2, 2, 0)

    def __init__(self, word_lists: Mapping[str, Any], language: str, own: Mapping[str, Any]) -> None:
        super().__init__(word_lists)
        self.language, self.code, self.own = language, language.removesuffix(AS_NEW), own
        self.capitalizes_nouns = self.code == "de"
        self.endings = own.get("endings", {})
        self._published = frozenset(map(self._fold, own["stop_words"]))
        self.listed = self._published - frozenset(own.get("term_words", ()))
        # Published lists hold nouns too. Without labels to tell which, a longer word is only marked for the model.
        self.stop_words = frozenset(word for word in self.listed if "term_words" in own or len(word) <= _SURELY_STOP)
        self.lists = replace(WordLists.from_json(word_lists), stop_words=self.listed, common_words=frozenset())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.word_lists, self.language, self.own)

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        return drop_notices(without_markup(PlainText(text), self.lists))

    def tokens(self, text: str) -> Tokens:
        tokens, is_joined = Tokens([], [], [], []), False
        in_capitals = 2 * sum(map(str.isupper, text[:2000])) > sum(map(str.isalpha, text[:2000])) and " " in text
        for match in self.patterns.token.finditer(text):
            if match.lastgroup == "joiner":
                is_joined = True
                continue
            for start, end, traits in self._segments(match):
                spelling = match[0][start:end]
                word = self.describe(self._lower(spelling) if in_capitals else spelling)
                if traits or match.lastgroup == "korean":
                    word = word._replace(traits=traits)
                tokens.words.append(word)
                tokens.starts.append(match.start() + start)
                tokens.ends.append(match.start() + end)
                tokens.joined.append(is_joined)
                is_joined = False
        return tokens

    def _segments(self, match: regex.Match) -> Iterator[Segment]:
        text, start = match[0], 0
        if match.lastgroup in _SEGMENTERS:
            yield from _SEGMENTERS[match.lastgroup](text)
            return
        elision = _ELISION.match(text) if match.lastgroup == "term" else None
        if elision and self._fold(text) not in self.listed and self._is_elided(self._fold(elision[1])):
            yield 0, (start := elision.end()), 0
        yield start, len(text), 0

    def _is_elided(self, head: str) -> bool:
        return any(head + vowel in self._published for vowel in ("", "a", "e", "o"))

    def phrase_words(self, phrase: str) -> list[Word]:
        return [word for word in self.tokens(self._plain(phrase)).words if not word.has(Trait.BREAK)]

    def is_tidy(self, phrase: str) -> bool:
        return self._plain(phrase) == phrase and not any(word.has(Trait.BREAK) for word in self.tokens(phrase).words)

    def stored_key(self, word: Word) -> str:
        return word.key if word.has(Trait.BREAK) else f"{word.key}@{self.language}"

    def count_words(self, phrase: str, words: Sequence[Word]) -> int:
        return len(words) if self.code in UNSPACED else super().count_words(phrase, words)

    def form_weight(self, form: str, counts: Counter[str]) -> float:
        """Inflection adds to a dictionary form, so a form also counts those that are it with longer words."""
        words = form.split()
        count = sum(n for other, n in counts.items() if all(map(str.__contains__, other.split(), words)))
        return math.log(count) / 2 + float(self.endings.get(words[0][-2:], 0))

    def _plain(self, phrase: str) -> str:
        return phrase if phrase.replace(" ", "").isalpha() else without_markup(PlainText(phrase), self.lists).text

    def _lower(self, text: str) -> str:
        return (text.replace("I", "ı").replace("İ", "i") if self.code == "tr" else text).lower()

    def _fold(self, text: str) -> str:
        return self._lower(unicodedata.normalize("NFKC", text)).replace("’", "'")

    def _stem_or_lemma(self, text: str) -> str:
        folded = self._fold(text)
        if self.code not in STEMMERS:
            return folded
        # A stemmer keeps state while it works, so threads cannot share one.
        stem = str(snowballstemmer.stemmer(STEMMERS[self.code]).stemWord(folded)) or folded
        # The German stemmer drops umlauts, which tell "schön" from "schon".
        return folded[: len(stem)] if self.code == "de" and fold(folded[: len(stem)]) == stem else stem

    def _describe(self, text: str) -> Word:
        if len(text) > LONGEST_WORD or not self.patterns.word.fullmatch(text):
            mark = "." if text.isspace() else _MARKS.get(text, self._fold(text)[0]) if len(text) == 1 else "*"
            return Word(text, mark, hash_key(mark), 1 << Trait.BREAK | (mark in ".!?") << Trait.SENTENCE_END)
        folded, is_acronym = self._fold(text), text.isupper() and len(text) > 1
        is_stop = folded.endswith("'") or (folded in self.stop_words and not is_acronym)
        key = "".join((folded if is_stop else self._stem_or_lemma(text)).split())
        facts: dict[int, bool] = {
            Trait.STOP: is_stop,
            Trait.CONNECTOR: is_stop and len(folded) <= _SURELY_STOP + 2,
            Trait.ENDS_LY: folded in self.listed and not is_stop and not is_acronym,  # as weak as an English adverb
        }
        word = Word(text, key, 0, form_traits(text) | pack(facts))
        return word._replace(hash=hash_key(self.stored_key(word)))
