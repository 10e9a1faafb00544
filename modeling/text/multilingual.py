"""Many languages: English by its own rules, and each other by its dictionary, segmenter and stop words."""

import functools
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from .analyzer import Analyzer
from .english import English, English3
from .languages import ENGLISH, detect_language
from .other_language import UNTRAINED, LemmatizedLanguage, OtherLanguage
from .words import hash_key


class Multilingual(English):
    """Its lists are those of English, and under `languages` those of each other language."""

    is_multilingual = True
    other_language: ClassVar[type[OtherLanguage]]

    def __init__(self, word_lists: Mapping[str, Any]) -> None:
        super().__init__(word_lists)
        self._others = functools.cache(self._other)

    def for_document(self, title: str, body: str, language: str | None = None) -> Analyzer:
        return self.for_language(language or detect_language(title, body, known=self.known_words))

    def for_language(self, language: str) -> Analyzer:
        return self if language.removesuffix(UNTRAINED) == ENGLISH else self._others(language)

    def _other(self, language: str) -> Analyzer:
        own = self.word_lists["languages"].get(language.removesuffix(UNTRAINED), {"stop_words": []})
        if language.endswith(UNTRAINED):
            own = {"stop_words": own["stop_words"]}
        analyzer = self.other_language(self.word_lists, language, own)
        if "probe" in own and fingerprint(analyzer.phrase_key, own["probe"]) != own["fingerprint"]:
            warnings.warn(
                f"The installed stemmer, dictionary or segmenter gives {language!r} other keys than this checkpoint "
                f"was trained with, so it will know fewer words. It was trained with {self.word_lists['libraries']}.",
                stacklevel=2,
            )
        return analyzer


class Multilingual2(Multilingual, English3):
    """Its keys join only the forms of one word."""

    name = LemmatizedLanguage.name
    other_language = LemmatizedLanguage


def fingerprint(key: Callable[[str], str], phrases: Sequence[str]) -> int:
    return hash_key("\n".join(map(key, phrases)))
