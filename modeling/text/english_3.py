"""English whose keys join only the forms of one word: "fishing" is not "fish", nor "community" "communism"."""

from collections.abc import Iterator, Sequence

from .analyzer import Tokens
from .english_2 import English2
from .hashing import NEVER_A_PREFIX
from .number import word_key
from .pasted import lower_capitals, mend_pasted
from .plain_text import PlainText
from .terms import Rule
from .whole_terms import MONTHS, WEEKDAYS, whole_term_rules
from .words import Role, Word

_NO_PHRASE_ALONE = WEEKDAYS | MONTHS | frozenset("one ones two three four five six seven eight nine ten".split())


class English3(English2):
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
