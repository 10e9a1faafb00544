"""A language other than English, whose keys are dictionary forms."""

import functools
from typing import Any

import regex

from .analyzer import Tokens
from .asides import drop_notices
from .english_2 import without_markup
from .languages import library
from .other_language import OtherLanguage, Patterns
from .pasted import lower_capitals, mend_pasted
from .plain_text import PlainText
from .words import Role, Trait, Word

# simplemma's name for each language that it has. Its Indonesian joins "sakit" (ill) with "penyakit" (disease).
_DICTIONARIES = {
    **{code: code for code in "ar bg ca cs da de el eo es et fa fi fr ga he hi hu hy it lt lv nl pl pt ro ru".split()},
    **{code: code for code in "sk sl sv tr uk".split()},
    "hr": "hbs",
    "sr": "hbs",
    "no": "nb",
}
_HARDLY_INFLECTED = ("id",)
_GENDER_MARK = r"(?<=\p{Ll})(?:[*:]|/-?)(?=in(?:nen)?\b)"  # Lehrer*innen, Schüler:innen
_GENDER_FORM = regex.compile(rf"{_GENDER_MARK}|_(?=in(?:nen)?$)")

# Closed classes that the published lists lack: all of traditional Chinese, and Japanese compound particles.
_FUNCTION_WORDS = {
    "zh": """這 這個 這些 這種 這樣 這是 那個 那些 我們 你們 他們 她們 它們 其中 一個 一種 一些 與 對 對於 關於
        由於 基於 用於 至於 於 為 為了 因為 作為 成為 從 將 並 並且 還 還有 還是 沒有 透過 通過 經過 根據 針對
        隨著 藉由 進行 雖然 然後 然而 當 會 來 個 們 後 時 則 讓 給 著 過 嗎 該 應該 已經 能夠 可以 本文
        基于 用于 针对 透过 一种""".split(),
    "ja": """における において について についての による によって により に対する に対して に関する に関して
        として としての にとって とともに という といった のための ために ながら けれども しかし そして
        ところ ください""".split(),
}
_SUFFIXES = {"ja": "者 的 性 化 等 率 用 型 式 法 家 員 上 中 内 後 時", "zh": "者 性 化 率 型 式 们 們"}
_PREFIXES = {"ja": "非 不 未 無 超 再 各", "zh": "非"}


class LemmatizedLanguage(OtherLanguage):
    """How multilingual-2 reads each language but English. A word that the dictionary lacks has its stem for a key."""

    name = "multilingual-2"
    patterns = Patterns.with_inner_mark(_GENDER_MARK)

    def clean(self, text: str, is_title: bool = False) -> PlainText:
        return drop_notices(without_markup(mend_pasted(text), self.lists))

    def tokens(self, text: str) -> Tokens:
        tokens = super().tokens(lower_capitals(text, self._lower))
        return _with_suspended_compounds(tokens) if "- " in text else tokens

    def _stem_or_lemma(self, text: str) -> str:
        folded = _GENDER_FORM.sub(":", self._fold(text))
        if self.code in _HARDLY_INFLECTED:
            return str(folded)
        if self.code in _DICTIONARIES and (lemma := self._lemma(folded)):
            return self._lemma(lemma) or lemma  # "données" gives "donnée", which gives "donner"
        return super()._stem_or_lemma(folded)

    def _lemma(self, folded: str) -> str | None:
        """A key may not depend on case, and in German the case tells a noun from a verb, so the shorter one wins."""
        forms = [folded, folded.capitalize()] if self.code == "de" else [folded]
        lemmas = [_lemmatizer().get_lemma(form, _DICTIONARIES[self.code]) for form in forms]
        return min((self._fold(lemma) for lemma in lemmas if lemma), key=len, default=None)

    def _describe(self, text: str) -> Word:
        word = super()._describe(text)
        traits = word.traits
        if text in _FUNCTION_WORDS.get(self.code, ()):
            traits |= 1 << Trait.STOP
        if text in _SUFFIXES.get(self.code, "").split():
            traits |= 1 << Role.CONTINUES
        if text in _PREFIXES.get(self.code, "").split():
            traits |= 1 << Role.UNFINISHED
        return word._replace(traits=traits)


def _with_suspended_compounds(tokens: Tokens) -> Tokens:
    """ "Kinder- und Jugendhilfe" is one term, in which the hyphen belongs to the first word."""
    words, starts, ends, _ = tokens
    for place in reversed(range(1, len(words) - 2)):
        if words[place].text != "-" or starts[place] != ends[place - 1]:
            continue
        first, _, conjunction, last = words[place - 1 : place + 3]
        if first.is_content and conjunction.has(Trait.STOP) and last.is_content:
            words[place - 1] = first._replace(traits=first.traits | 1 << Role.UNFINISHED)
            words[place + 2] = last._replace(traits=last.traits | 1 << Role.CONTINUES)
            ends[place - 1] = ends[place]
            for column in tokens:
                del column[place]  # type: ignore[attr-defined]
    return tokens


@functools.cache
def _lemmatizer() -> Any:
    return library("simplemma.strategies").DefaultStrategy(low_memory=True)
