"""Many languages: English as english-2 reads it, and each other by its own stemmer, segmenter and stop words."""

import functools
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .analyzer import Analyzer
from .english_2 import English2
from .hashing import hash_key
from .languages import ENGLISH, detect_language
from .other_language import AS_NEW, OtherLanguage


class Multilingual1(English2):
    """Its lists are those of english-2, and under `languages` those of each `OtherLanguage`."""

    name = OtherLanguage.name
    is_multilingual = True

    def __init__(self, word_lists: Mapping[str, Any]) -> None:
        super().__init__(word_lists)
        self._others = functools.cache(self._other)

    def for_document(self, title: str, body: str, language: str | None = None) -> Analyzer:
        return self.for_language(language or detect_language(title, body, even_if_short=True))

    def for_language(self, language: str) -> Analyzer:
        return self if language.removesuffix(AS_NEW) == ENGLISH else self._others(language)

    def _other(self, language: str) -> Analyzer:
        own = self.word_lists["languages"][language.removesuffix(AS_NEW)]
        if language.endswith(AS_NEW):
            own = {"stop_words": own["stop_words"]}
        analyzer = OtherLanguage(self.word_lists, language, own)
        if "probe" in own and fingerprint(analyzer.phrase_key, own["probe"]) != own["fingerprint"]:
            warnings.warn(
                f"The installed stemmer or segmenter gives {language!r} other keys than this checkpoint was trained "
                f"with, so it will know fewer words. It was trained with {self.word_lists['libraries']}.",
                stacklevel=2,
            )
        return analyzer


def fingerprint(key: Callable[[str], str], phrases: Sequence[str]) -> int:
    return hash_key("\n".join(map(key, phrases)))
