"""Libraries that find the words of Chinese, Japanese, Thai and Korean."""

import functools
from collections.abc import Iterator
from typing import Any

import regex

from .languages import library
from .words import Role, Trait

Segment = tuple[int, int, int]  # a word's start and end, and the traits that the segmenter knows of

# By the start of mecab-ko's tags: nouns, numerals and roots are content, and affixes stay with their nouns.
_KOREAN_TRAITS = {
    **dict.fromkeys(("NNG", "NNP", "NR", "XR", "UNK"), 0),
    "XPN": 1 << Role.UNFINISHED,
    "XSN": 1 << Role.CONTINUES,
    "JKG": 1 << Trait.STOP | 1 << Trait.CONNECTOR,
}
_WITHOUT_KOREAN = 'Korean needs the extra "korean". Run: pip install ".[korean]", or install mecab-ko'
_KANA_ENDING = regex.compile(r"\p{Hiragana}{1,3}")


def segment_unspaced(text: str) -> Iterator[Segment]:
    """ICU's dictionaries. They cut a Japanese verb's endings into crumbs of hiragana, which are no content."""
    end = 0
    for word in library("icu4py.breakers").WordBreaker(text, "und"):  # its own offsets count UTF-16 units
        start = end
        end += len(word)
        yield start, end, 1 << Trait.STOP if _KANA_ENDING.fullmatch(word) else 0


def segment_korean(text: str) -> Iterator[Segment]:
    """Morphemes, so that a noun is found without its particle."""
    end = 0
    for line in _korean_tagger().parse(text).splitlines()[:-1]:
        morpheme, _, tags = line.partition("\t")
        start = text.index(morpheme, end)
        end = start + len(morpheme)
        yield start, end, _KOREAN_TRAITS.get(tags[:3].rstrip(",+"), 1 << Trait.STOP)


@functools.cache
def _korean_tagger() -> Any:
    return library("mecab_ko", _WITHOUT_KOREAN).Tagger()
