"""What a user asks of a search."""

import functools
import numbers
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from .spans import LONGEST_PHRASE, hash_words
from .words import identities, phrase_words

KINDS = ("all", "present", "absent")
SEARCHES = ("sequential", "single")
MOST_BEAMS = 10_000


def as_phrases(name: str, value: Any) -> tuple[str, ...]:
    if value is None:
        return ()
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of strings, not {type(value).__name__}.")
    phrases = tuple(value)
    if not all(isinstance(phrase, str) for phrase in phrases):
        raise TypeError(f"{name} must hold only strings.")
    return phrases


class PhraseSet:
    """Phrases by key, sorted by hash. Those with no words, or more than a model can name, are left out."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.spellings: dict[int, str] = {}
        self.identities: set[str] = set()
        rows = {}
        for phrase in phrases:
            words = phrase_words(phrase)
            if 0 < len(words) <= LONGEST_PHRASE:
                self.identities |= identities(words)
                self.spellings.setdefault(hash_words(words), " ".join(phrase.split()))
                rows[hash_words(words)] = [word.hash for word in words] + [0] * (LONGEST_PHRASE - len(words))
        self.hashes = np.array(sorted(rows), dtype=np.int64)
        self.word_hashes = np.array([rows[key] for key in sorted(rows)], dtype=np.int64).reshape(-1, LONGEST_PHRASE)


@functools.lru_cache(maxsize=8)
def phrase_set(phrases: tuple[str, ...]) -> PhraseSet:
    return PhraseSet(phrases)


@dataclass(frozen=True)
class Request:
    """The pipeline's arguments. A checkpoint's generation config supplies those that are None."""

    top_k: int = 10
    kind: str = "all"
    threshold: float = 0.0
    diversity: float | None = None
    given: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    candidates: tuple[str, ...] | None = None
    min_words: int = 1
    max_words: int | None = None
    num_beams: int | None = None
    search: str | None = None
    batch_size: int | None = None

    def __post_init__(self) -> None:
        for name in ("top_k", "min_words", "max_words", "batch_size"):
            _check_number(name, getattr(self, name), numbers.Integral, 1, None)
        _check_number("num_beams", self.num_beams, numbers.Integral, 1, MOST_BEAMS)
        for name in ("threshold", "diversity"):
            _check_number(name, getattr(self, name), numbers.Real, 0, 1)
        for name, choices in (("kind", KINDS), ("search", SEARCHES)):
            if getattr(self, name) not in (*choices, None):
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        if self.min_words > (self.max_words or LONGEST_PHRASE):
            raise ValueError(f"min_words is {self.min_words}, above max_words ({self.max_words or LONGEST_PHRASE}).")

    def update(self, **arguments: Any) -> "Request":
        """A checked copy with other values. An argument that is None changes nothing."""
        known = [field.name for field in fields(self)]
        if unknown := set(arguments) - set(known):
            raise TypeError(f"Unknown argument {', '.join(sorted(unknown))}. The arguments are: {', '.join(known)}.")
        changes = {name: value for name, value in arguments.items() if value is not None}
        for name in {"given", "exclude", "candidates"} & set(changes):
            changes[name] = as_phrases(name, changes[name])
        return replace(self, **changes)

    @functools.cached_property
    def vocabulary(self) -> PhraseSet | None:
        return None if self.candidates is None else phrase_set(self.candidates)

    @functools.cached_property
    def excluded(self) -> PhraseSet:
        return phrase_set(self.exclude)

    @property
    def limits_length(self) -> bool:
        return self.min_words > 1 or self.max_words is not None

    def allows_length(self, words: Any) -> Any:
        """For a count or an array of counts of words, as spaces divide them: "k-means" is one."""
        return (words >= self.min_words) & (words <= (self.max_words or np.inf))


def _check_number(name: str, value: Any, kind: type, lowest: int, highest: int | None) -> None:
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, kind):
        raise TypeError(f"{name} must be {'an integer' if kind is numbers.Integral else 'a number'}, not {value!r}.")
    if not lowest <= value <= (np.inf if highest is None else highest):  # type: ignore[operator]
        limits = f"at least {lowest}" if highest is None else f"between {lowest} and {highest}"
        raise ValueError(f"{name} must be {limits}, not {value}.")
