"""The words and keys of a language other than English."""

import functools
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import regex
import snowballstemmer

from .analyzer import Analyzer, Tokens
from .cleaning import drop_notices, lower_capitals, mend_pasted, without_markup
from .clitics import has_stop_word_and_pronoun, proclitic_length
from .languages import STEMMERS, UNSPACED, library
from .markup import PlainText
from .other_terms import mark_terms
from .patterns import ADDRESS, INNER_DOT, LINE_END, LONGEST_WORD, UNSPACED_SCRIPTS
from .segmenters import Segment, segment_korean, segment_unspaced
from .spelling import fold, form_traits
from .verbs import CONJUGATED_LANGUAGES, verb_roles
from .word_lists import WordLists
from .words import CACHED_WORDS, Role, Trait, Word, hash_key, mark_word, pack

UNTRAINED = "-new"  # after a code: read the language as if training had none of it

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}\p{{Hangul}}]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\u200c\u200d])*+"
_ELISION = regex.compile(r"(\p{L}{1,8})['’](?=\p{L})")
_SEGMENTERS: dict[str | None, Callable[[str], Iterator[Segment]]] = {
    "unspaced": segment_unspaced,
    "korean": segment_korean,
}
_MARKS = {"。": ".", "।": ".", "۔": ".", "։": ".", "؟": "?", "،": ",", "、": ",", "؛": ";"}
_SURELY_STOP = 3  # letters

# simplemma's name for each language that it has.
_DICTIONARIES = {
    **{code: code for code in "ar bg ca cs da de el eo es et fa fi fr ga he hi hu hy it lt lv nl pl pt ro ru".split()},
    **{code: code for code in "id sk sl sv tr uk".split()},
    "hr": "hbs",
    "sr": "hbs",
    "no": "nb",
}
_HARDLY_INFLECTED = ("id",)  # its dictionary joins "sakit" (ill) with "penyakit" (disease), so it only tells verbs
_ARABIC_DERIVATION = regex.compile("(?:ال)?([تمإ])")
_GENDER_MARK = r"(?<=\p{Ll})(?:[*:]|/-?)(?=in(?:nen)?\b)"  # Lehrer*innen, Schüler:innen
_GENDER_FORM = regex.compile(rf"{_GENDER_MARK}|_(?=in(?:nen)?$)")

# Closed classes that the published lists lack (all of traditional Chinese, and Japanese compound particles), or that
# they mix with nouns (Indonesian).
_FUNCTION_WORDS = {
    "id": """saya kami kita kamu anda mereka beliau yang bahwa karena tetapi namun atau serta jika kalau apabila agar
        supaya sehingga ketika sedangkan meskipun tidak bukan belum sudah telah sedang akan masih dapat bisa harus
        adalah ialah yaitu merupakan tersebut sebuah suatu para setiap semua sangat lebih juga hanya bagaimana mengapa
        apakah kemarin besok sekarang dengan untuk dalam pada dari kepada oleh sebagai terhadap tentang""".split(),
    "zh": """這 這個 這些 這種 這樣 這是 那個 那些 我們 你們 他們 她們 它們 其中 一個 一種 一些 與 對 對於 關於
        由於 基於 用於 至於 於 為 為了 因為 作為 成為 從 將 並 並且 還 還有 還是 沒有 透過 通過 經過 根據 針對
        隨著 藉由 進行 雖然 然後 然而 當 會 來 個 們 後 時 則 讓 給 著 過 嗎 該 應該 已經 能夠 可以 本文
        基于 用于 针对 透过 一种""".split(),
    "ja": """における において について についての による によって により に対する に対して に関する に関して
        として としての にとって とともに という といった のための ために ながら けれども しかし そして
        ところ ください""".split(),
}
# Training took these off the list of stop words, since a news site's sections begin with them: "в мире".
_PREPOSITIONS = {"ru": ("в", "без", "про")}
_SUFFIXES = {"ja": "者 的 性 化 等 率 用 型 式 法 家 員 上 中 内 後 時", "zh": "者 性 化 率 型 式 们 們"}
_PREFIXES = {"ja": "非 不 未 無 超 再 各", "zh": "非"}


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
        self.describe = functools.partial(_described, self)
        self.language = language
        self.code = language.removesuffix(UNTRAINED)
        self.own = own
        self.capitalizes_nouns = self.code == "de"
        self.endings = own.get("endings", {})
        self._published = frozenset(map(self._fold, own["stop_words"]))
        self.listed = self._published - frozenset(own.get("term_words", ()))
        # Published lists hold nouns too. Without labels to tell which, a longer word is only marked for the model.
        self.stop_words = frozenset(word for word in self.listed if "term_words" in own or len(word) <= _SURELY_STOP)
        self.lists = WordLists.from_json({**word_lists, "stop_words": list(self.listed), "common_words": []})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.word_lists, self.language, self.own)

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        return drop_notices(without_markup(PlainText(text), self.lists))

    def tokens(self, text: str) -> Tokens:
        tokens = Tokens([], [], [], [])
        is_joined = False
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
        text = match[0]
        start = 0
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
            return mark_word(text, mark)
        folded = self._fold(text)
        is_acronym = text.isupper() and len(text) > 1
        is_stop = folded.endswith("'") or (folded in self.stop_words and not is_acronym)
        key = "".join((folded if is_stop else self._stem_or_lemma(text)).split())
        facts: dict[int, bool] = {
            Trait.STOP: is_stop,
            Trait.CONNECTOR: is_stop and len(folded) <= _SURELY_STOP + 2,
            Trait.ENDS_LY: folded in self.listed and not is_stop and not is_acronym,  # as weak as an English adverb
        }
        word = Word(text, key, 0, form_traits(text) | pack(facts))
        return word._replace(hash=hash_key(self.stored_key(word)))


class LemmatizedLanguage(OtherLanguage):
    """How multilingual-2 reads each language but English. A word that the dictionary lacks has its stem for a key."""

    name = "multilingual-2"
    patterns = Patterns.with_inner_mark(_GENDER_MARK)

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        return drop_notices(without_markup(mend_pasted(text), self.lists))

    def tokens(self, text: str) -> Tokens:
        tokens = super().tokens(lower_capitals(text, self._lower))
        mark_terms(tokens, text, self.code)
        return tokens

    def _segments(self, match: regex.Match) -> Iterator[Segment]:
        length = proclitic_length(match[0], self.code, self.listed, self._look_up, self._lemma)
        if length:
            yield 0, length, 1 << Trait.STOP | 1 << Trait.CONNECTOR
            yield length, len(match[0]), 0
        else:
            yield from super()._segments(match)

    def _stem_or_lemma(self, text: str) -> str:
        folded = _GENDER_FORM.sub(":", self._fold(text))
        if self.code in _HARDLY_INFLECTED:
            return str(folded)
        if self.code in _DICTIONARIES and (lemma := self._lemma(folded)):
            lemma = self._lemma(lemma) or lemma  # "données" gives "donnée", which gives "donner"
            if not (self.code == "ar" and _is_derived(folded, lemma)):
                return lemma
        return super()._stem_or_lemma(folded)

    def _lemma(self, folded: str) -> str | None:
        """A key may not depend on case, and in German the case tells a noun from a verb, so the shorter one wins."""
        forms = [folded, folded.capitalize()] if self.code == "de" else [folded]
        lemmas = [_lemmatizer().get_lemma(form, _DICTIONARIES[self.code]) for form in forms]
        return min((self._fold(lemma) for lemma in lemmas if lemma), key=len, default=None)

    def _describe(self, text: str) -> Word:
        word = super()._describe(text)
        traits = word.traits
        if text.lower() in _FUNCTION_WORDS.get(self.code, ()) and not word.has(Trait.INNER_CAPITAL):
            traits |= 1 << Trait.STOP
        if has_stop_word_and_pronoun(text, self.code, self.stop_words) and self._look_up(text) != text:
            traits |= 1 << Trait.STOP
        if word.has(Trait.ENDS_LY) and self.code not in CONJUGATED_LANGUAGES:
            traits |= 1 << Role.LIGHT  # a longer word of the list of stop words, which no tagger would weigh
        if text in _SUFFIXES.get(self.code, "").split():
            traits |= 1 << Role.CONTINUES
        if text in _PREFIXES.get(self.code, "").split():
            traits |= 1 << Role.UNFINISHED
        if word.is_content and self.code in _DICTIONARIES:
            spelling = text if self.capitalizes_nouns else self._fold(text)
            traits |= verb_roles(spelling, self.code, self._look_up)
        return word._replace(traits=traits)

    def is_function_word(self, word: Word) -> bool:
        return super().is_function_word(word) or word.text in _PREPOSITIONS.get(self.code, ())

    def _look_up(self, form: str) -> str | None:
        lemma: str | None = _dictionary().get_lemma(form, _DICTIONARIES[self.code])
        return lemma


@functools.lru_cache(maxsize=2 * CACHED_WORDS)
def _described(analyzer: OtherLanguage, text: str) -> Word:
    """All these languages share one cache, so that memory does not grow with their number."""
    return analyzer._describe(text)


def _is_derived(form: str, lemma: str) -> bool:
    """Arabic's dictionary leads from a verbal noun to its verb, and so from تعليم (education) to علم (science)."""
    prefix = _ARABIC_DERIVATION.match(form)
    return prefix is not None and not lemma.removeprefix("ال").startswith(prefix[1])


@functools.cache
def _lemmatizer() -> Any:
    return library("simplemma.strategies").DefaultStrategy(low_memory=True)


@functools.cache
def _dictionary() -> Any:
    """The lemmatizer's own, without its guesses."""
    factory = library("simplemma.strategies.dictionaries").LOW_MEMORY_DICTIONARY_FACTORY
    return library("simplemma.strategies").DictionaryLookupStrategy(factory)
