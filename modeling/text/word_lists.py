"""The lists that English is read by. Training makes them, and they travel in the checkpoint's lexicon.

The frozen analyzers read by the typed lists here, so those may not change.
"""

import bisect
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

CONNECTORS = frozenset("a an and as at by for from in of on the to with".split())
STOP_WORDS = CONNECTORS | frozenset(
    """about above across after again against al all almost along already also although always am among another any
    anyone anything are aren't around be because been before being below besides between beyond both but can can't
    cannot could couldn't did didn't do does doesn't doing don't done down due during e.g each eg either else enough et
    etc even ever every few further furthermore had has hasn't have haven't having he hence her here hers herself him
    himself his how however i i'm i've i.e ie if indeed instead into is isn't it its itself just less let many may me
    might more moreover most much must my myself namely neither never nevertheless no nor not nothing now off often once
    only onto or other others otherwise our ours ourselves out over own per perhaps quite rather said same says several
    shall she should since so some something sometimes still such than that their theirs them themselves then there
    thereby therefore these they they're this those though through throughout thus too toward towards under unless
    unlike until up upon us using various versus very via vs was wasn't we we're we've were what whatever when whenever
    where whereas whether which while who whom whose why will within without won't would yet you you're your yours
    yourself""".split()
)

# "ontology-based" is about ontologies, whereas "k-means" is not about k.
DETACHABLE = frozenset(
    """aided assisted augmented aware based centered centred centric dependent driven enabled enhanced guided inspired
    like mediated oriented powered related specific style supported""".split()
)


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
