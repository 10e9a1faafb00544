"""The lists that english-2 and english-3 read by. They are made in training, and travel in the checkpoint's lexicon."""

import bisect
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class WordLists:
    """Entries are in lower case unless it says otherwise. A pair is two words with a space between them."""

    stop_words: frozenset[str]
    foreign_stop_words: frozenset[str]
    light_words: frozenset[str]  # no phrase by themselves: "needs"
    common_words: frozenset[str]  # those that texts often write in lower case, without the epithets of species
    detachable: frozenset[str]  # "ontology-based" is about ontologies, whereas "k-means" is not about k
    units: frozenset[str]  # in their own case
    abbreviations: frozenset[str]  # in their own case, without the full stop
    headings: frozenset[str]  # of structured abstracts
    bracket_prefixes: frozenset[str]  # "poly", whose bracket is part of the name
    bound_pairs: frozenset[str]  # no phrase starts at the second word: "escherichia coli"
    opening_pairs: frozenset[str]  # the stop word starts a term: "in vitro"
    closing_pairs: frozenset[str]  # the stop word ends a term: "hepatitis a"
    tex_symbols: Mapping[str, str]  # by the macro's name
    tex_accents: Mapping[str, str]  # combining marks, by the macro's name
    singulars: Mapping[str, str] = field(default_factory=dict)  # where the endings mislead; acronyms in their own case

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "WordLists":
        values: dict[str, Any] = {one.name: stored[one.name] for one in fields(cls) if one.name in stored}
        values |= {name: frozenset(value) for name, value in values.items() if isinstance(value, list)}
        return cls(**values)

    def to_json(self) -> dict[str, Any]:
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        return {name: sorted(value) if isinstance(value, frozenset) else value for name, value in values.items()}

    @functools.cached_property
    def bound_words(self) -> frozenset[str]:
        return frozenset(pair.split()[1] for pair in self.bound_pairs)

    def starts_common_word(self, letters: str) -> bool:
        place = bisect.bisect(self._sorted_words, letters)
        return any(word.startswith(letters) for word in self._sorted_words[place : place + 1])

    @functools.cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self.common_words)
