"""English as every field writes it: markup is passed over, and terms stay whole."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import regex

from .analyzer import Analyzer, Tokens
from .cleaning import (
    drop_headings,
    drop_notices,
    drop_speakers,
    end_list_items,
    heading_pattern,
    lower_capitals,
    mend_pasted,
    without_markup,
)
from .languages import KnownWords
from .markup import PlainText
from .patterns import ADDRESS, INNER_DOT, LINE_END, LONGEST_WORD, UNSPACED_SCRIPTS
from .spelling import fold_spelling, spelling_traits, word_key
from .terms import HYPHENS, MONTHS, WEEKDAYS, Row, Rule, Rules, whole_term_rules
from .word_lists import CONNECTORS, WordLists
from .words import CACHED_WORDS, DIGIT, NEVER_A_PREFIX, Role, Trait, Word, hash_key, mark_word, pack

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED_SCRIPTS}]]"
_RUN = rf"{_LETTER}[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED_SCRIPTS}]]*+"
_PRIMED = r"(?:\d{1,2}[a-z]?|[NOSαβω])['′’]{0,2}+"
_LOCANTS = rf"{_PRIMED}(?:,{_PRIMED}){{0,9}}+"  # 2,3-butanediol, 5'-nucleotidase
_SUFFIX = rf"(?:\+\+\d*|[+#⁺⁻−]|(?<=\b\p{{Lu}})\*)(?!{_LETTER})|(?<=\p{{L}}\d+)\+(?=\p{{Lu}})"
_INNER_MARK = rf"['’&_]|(?<=\d),(?=\d{{3}}\b)|{INNER_DOT}"
_TERM = rf"(?:(?<![\w.])\.(?=(?i:net)\b))?{_RUN}(?:(?:{_INNER_MARK}){_RUN})*(?:{_SUFFIX})?"
# In a script without spaces, only a short run that stands by itself is a word. The others are clauses.
_WORD = rf"{DIGIT}|{_LOCANTS}(?=[{HYPHENS}][\p{{L}}(\[])|{_TERM}|[{UNSPACED_SCRIPTS}]{{1,6}}+"
_CLAUSE = rf"[{UNSPACED_SCRIPTS}]++"
_JOINER = rf"(?<=[\p{{L}}\p{{N}}\p{{M}}+#*⁺⁻'′’])[{HYPHENS}/](?={_LETTER}|\.NET)"
_SHORT_CUT = r"(?<=[^.!?])[.,](?= )|[A-Za-z]++(?= |[,.] )"
_TOKEN = regex.compile(
    rf"(?V1)(?|( ?)({_SHORT_CUT})|()({LINE_END})|({_JOINER}|\s*+)({ADDRESS}|{_CLAUSE}|{_WORD}|\S|\Z))"
)
_WORD_PATTERN = regex.compile(f"(?V1){_WORD}|{_LOCANTS}")
_JOINERS = frozenset(HYPHENS + "/")
_PLAIN_PHRASE = regex.compile(r"[A-Za-z ]*+")
_CONTRACTION = regex.compile(r"\w+(?:n't|'ve|'ll|'re|'d|'m)")
_AMOUNT = regex.compile(r"[\d.,]++(?<unit>\p{L}++)")
_SERIAL_NUMBER = regex.compile(r"\p{Lu}+\d{7,}")
_TIDY_PHRASE = regex.compile(r"[\w.].*[\w.+#*)⁺⁻]|\w")
_STOP_WORD_LOOKALIKES = frozenset({"IT", "US", "U.S", "WHO", "CAN", "Al"})

_NO_PHRASE_ALONE = WEEKDAYS | MONTHS | frozenset("one ones two three four five six seven eight nine ten".split())


class English(Analyzer):
    """What english-2 and english-3 share, which may not change. A subclass gives the words their keys."""

    def __init__(self, word_lists: Mapping[str, Any]) -> None:
        super().__init__(word_lists)
        self.lists = WordLists.from_json(word_lists)
        foreign = self.lists.foreign_stop_words
        self.known_words = KnownWords(self.lists.common_words - foreign, foreign)
        self._heading = heading_pattern(self.lists)
        self._rules = Rules(self.lists)
        self._rules_of = functools.lru_cache(maxsize=CACHED_WORDS)(lambda text: tuple(self._find_rules(text)))

    def _find_rules(self, text: str) -> Iterator[Rule]:
        return self._rules.of(self.describe(text))

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        return self._prose(PlainText(text), is_title)

    def _prose(self, plain: PlainText, is_title: bool) -> PlainText:
        plain = end_list_items(without_markup(plain, self.lists), self.lists)
        plain = drop_speakers(drop_notices(plain))
        return plain if is_title else drop_headings(plain, self._heading)

    def tokens(self, text: str) -> Tokens:
        pieces = list(itertools.chain.from_iterable(_TOKEN.findall(text)))  # gap, token, gap, token, ...
        while pieces and not pieces[-1]:
            del pieces[-2:]
        bounds = list(itertools.accumulate(map(len, pieces)))
        texts = pieces[1::2]
        joined = list(map(_JOINERS.__contains__, pieces[::2]))
        words = list(map(self.describe, texts))
        row = Row(text, Tokens(words, bounds[::2], bounds[1::2], joined), self.describe("."), self.lists)
        rules: list[tuple[Rule, ...]] = list(map(self._rules_of, texts))
        for place in itertools.compress(itertools.count(), rules):
            for rule in rules[place]:
                rule(row, place + 1)
        return row.tokens()

    def phrase_words(self, phrase: str) -> list[Word]:
        if _PLAIN_PHRASE.fullmatch(phrase):
            texts = phrase.split()
        else:
            texts = [text for _, text in _TOKEN.findall(without_markup(PlainText(phrase), self.lists).text) if text]
        return [word for word in map(self.describe, texts) if not word.has(Trait.BREAK)]

    def is_tidy(self, phrase: str) -> bool:
        if _PLAIN_PHRASE.fullmatch(phrase):
            return all(len(word) <= LONGEST_WORD for word in phrase.split())
        if not _TIDY_PHRASE.fullmatch(phrase) or without_markup(PlainText(phrase), self.lists).text != phrase:
            return False
        return not any(word.has(Trait.BREAK) for word in self.tokens(phrase).words)

    def without_possessive(self, phrase: str) -> str:
        return phrase[:-2] if phrase.lower().endswith(("'s", "’s")) else phrase

    def _word_key(self, text: str, folded: str) -> str:
        """`folded` is `text` in lower case, without accents and without a possessive ending."""
        raise NotImplementedError

    def _describe(self, text: str) -> Word:
        if text == "&":
            return self.describe("and")._replace(text=text)
        is_plain = text.isascii() and text.isalpha()  # which spares most words the patterns
        if len(text) > LONGEST_WORD or not (is_plain or _WORD_PATTERN.fullmatch(text)):
            mark = "." if text.isspace() else text if len(text) == 1 else "*"
            return mark_word(text, mark)
        lists = self.lists
        folded = fold_spelling(text)
        bare = folded.removesuffix("'s")
        key = self._word_key(text, bare) or text
        is_stop = bare in lists.stop_words or ("'" in bare and bool(_CONTRACTION.fullmatch(bare)))
        facts: dict[int, bool] = {
            Trait.STOP: is_stop and text not in _STOP_WORD_LOOKALIKES,
            Trait.CONNECTOR: bare in CONNECTORS,
            Trait.DETACHABLE: bare in lists.detachable,
            Trait.POSSESSIVE: bare != folded,
            Role.LIGHT: bare in lists.light_words and not text.isupper(),
            Role.QUANTITY: not is_plain and self._is_quantity(text),
        }
        return Word(text, key, hash_key(key), spelling_traits(text, bare) | pack(facts))

    def _is_quantity(self, text: str) -> bool:
        amount = _AMOUNT.fullmatch(text)
        return bool((amount and amount["unit"] in self.lists.units) or _SERIAL_NUMBER.fullmatch(text))


class English3(English):
    """Its keys join only the forms of one word: "fishing" is not "fish", nor "community" "communism"."""

    name = "english-3"

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        return self._prose(mend_pasted(text), is_title)

    def tokens(self, text: str) -> Tokens:
        return super().tokens(lower_capitals(text, self._lower_unless_acronym))

    def key(self, words: Sequence[Word]) -> str:
        """Words that texts also write as one are closed up, so that "e-mail" has the key of "email"."""
        keys: list[str] = []
        for word in words:
            if keys and keys[-1] not in NEVER_A_PREFIX and keys[-1] + word.key in self.lists.common_words:
                keys[-1] += word.key
            else:
                keys.append(word.key)
        return " ".join(keys)

    def _lower_unless_acronym(self, word: str) -> str:
        lowered = word.lower()
        is_plain_word = lowered in self.lists.common_words or lowered in self.lists.stop_words
        return lowered if is_plain_word and word not in self.lists.singulars else word

    def _find_rules(self, text: str) -> Iterator[Rule]:
        yield from super()._find_rules(text)
        yield from whole_term_rules(self.describe(text))

    def _word_key(self, text: str, folded: str) -> str:
        return word_key(text, folded, self.lists)

    def _describe(self, text: str) -> Word:
        word = super()._describe(text)
        return word._replace(traits=word.traits | 1 << Role.LIGHT) if text.lower() in _NO_PHRASE_ALONE else word
