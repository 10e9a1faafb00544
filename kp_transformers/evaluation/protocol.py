"""The benchmarks' way of matching phrases, and the points on which published protocols differ."""

import functools
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import regex
import snowballstemmer
from nltk.stem import PorterStemmer

from ..modeling.errors import UsageError
from ..modeling.text.languages import ENGLISH, STEMMERS, UNSPACED

Stems = tuple[str, ...]
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_stem = functools.lru_cache(maxsize=2**17)(PorterStemmer().stem)


def stems(text: str, language: str = ENGLISH) -> Stems:
    """Coarser than `phrase_key`: C++ and C# are both "c". Published figures are computed this way.

    Other languages have their Snowball stems. Those whose words no space divides are compared by characters.
    """
    if language == ENGLISH:
        return tuple(map(_stem, _WORD.findall(text.lower())))
    words = _WORD.findall(unicodedata.normalize("NFC", text).lower())
    if language in UNSPACED:
        return tuple("".join(words))
    return tuple(snowballstemmer.stemmer(STEMMERS[language]).stemWords(words) if language in STEMMERS else words)


def distinct_stems(phrases: Iterable[str], language: str = ENGLISH) -> list[Stems]:
    return [phrase for phrase in dict.fromkeys(stems(phrase, language) for phrase in phrases) if phrase]


def is_within(phrase: Stems, text: Stems) -> bool:
    return f" {' '.join(phrase)} " in f" {' '.join(text)} "


@dataclass(frozen=True)
class Protocol:
    """
    Args:
        k, absent_k: the cut-offs for present and for absent phrases.
        count_empty: a document without gold phrases of a kind scores 0, and is not left out of the mean.
        f1_of_means: F1 is that of the mean precision and the mean recall, and not the mean of documents' F1.
        pad: precision divides by k even where fewer phrases were predicted.
        ideal: alpha-nDCG is normalised by the best order of the "gold" phrases, or of the system's "own" list.
        drop_substrings: drop a prediction that contains, or is contained in, an earlier one, as CopyRNN_F does.
    """

    k: tuple[int, ...] = (5, 10)
    absent_k: tuple[int, ...] = (10, 50)
    count_empty: bool = False
    f1_of_means: bool = False
    pad: bool = True
    ideal: Literal["gold", "own"] = "gold"
    drop_substrings: bool = False

    def __post_init__(self) -> None:
        for name in ("k", "absent_k"):
            cutoffs = getattr(self, name)
            object.__setattr__(self, name, (cutoffs,) if isinstance(cutoffs, int) else tuple(cutoffs))
            if not all(isinstance(cutoff, int) and cutoff > 0 for cutoff in getattr(self, name)):
                raise UsageError(f"`{name}` must hold positive integers, not {cutoffs!r}.")
        if self.ideal not in ("gold", "own"):
            raise UsageError(f'`ideal` must be "gold" or "own", not {self.ideal!r}.')

    def __str__(self) -> str:
        empty = "scores 0" if self.count_empty else "is skipped"
        points = [
            "phrases match if their words have the same stems (Porter's in English)",
            "phrases that are in the text and those that are not are scored separately",
            f"in each of the two scores, a document with no such keyphrase {empty}",
            "precision divides by k, the number after the @"
            if self.pad
            else "precision divides by the phrases predicted",
            "F1 of mean precision and mean recall" if self.f1_of_means else "F1 is the mean of the documents' F1",
            f"nDCG is 1 for the best order of {'the right' if self.ideal == 'gold' else 'the predicted'} phrases",
        ]
        if self.drop_substrings:
            points.append("substrings of earlier predictions dropped")
        return "; ".join(points)
