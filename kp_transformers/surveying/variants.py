"""Which of a collection's phrases are one term."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
from networkx.utils import UnionFind

from ..modeling.text.stems import stem
from ..modeling.text.words import Trait
from .mentions import Key, Mentions

Pair = tuple[int, int]
# "Capture-recapture models" and "capture-recapture data" are about capture-recapture.
_EMPTY_HEADS = """analysis approach data design estimation experiment framework method methodology model procedure rate
    research study survey technique"""


class Variants:
    """`groups` lists the phrases of each term, and `names` has its spelling."""

    def __init__(self, mentions: Mentions, synonyms: Mapping[str, str]) -> None:
        self.mentions = mentions
        self.papers = mentions.tagged.sum(axis=0)
        self.fragments = dict(self._fragments())
        sets = UnionFind(range(len(mentions.keys)))
        for rule in (self._spellings(), self._acronyms(), self._reworded(), self.fragments.items()):
            for pair in () if mentions.is_controlled else rule:
                sets.union(*pair)
        preferred = {}
        for variant, name in synonyms.items():
            if found := [number for text in (variant, name) if (number := self._find(text)) is not None]:
                sets.union(*found)
                preferred[found[0]] = name
        self.groups = sorted(sorted(group) for group in sets.to_sets())
        self.names = [
            next((preferred[number] for number in group if number in preferred), None) or self._name(group)
            for group in self.groups
        ]

    def _find(self, text: str) -> int | None:
        keys = (tuple(analyzer.phrase_key(text).split()) for analyzer in self.mentions.analyzers)
        return next((self.mentions.numbers[key] for key in keys if key in self.mentions.numbers), None)

    def _spellings(self) -> Iterator[Pair]:
        """ "Metapopulation" and "meta-population"."""
        first: dict[str, int] = {}
        for number, identities in enumerate(self.mentions.identities):
            for identity in identities:
                yield number, first.setdefault(identity, number)

    def _acronyms(self) -> Iterator[Pair]:
        """An acronym that the papers mostly define in one way, alone or in a phrase: "PIT tags"."""
        numbers = self.mentions.numbers
        for number, (key, words) in enumerate(zip(self.mentions.keys, self.mentions.words, strict=True)):
            for place, word in enumerate(words):
                if word.has(Trait.INNER_CAPITAL) and (meanings := self.mentions.expansions.get(word.key)):
                    [(expansion, count)] = meanings.most_common(1)
                    full = (*key[:place], *expansion, *key[place + 1 :])
                    if 3 * count >= 2 * meanings.total() and full in numbers:
                        yield number, numbers[full]

    def _reworded(self) -> Iterator[Pair]:
        numbers = self.mentions.numbers
        empty_heads = set(map(stem, _EMPTY_HEADS.split()))
        for number, key in enumerate(self.mentions.keys):
            if "of" in key[1:-1]:  # "estimation of abundance"
                place = key.index("of")
                if (other := numbers.get(key[place + 1 :] + key[:place])) is not None:
                    yield number, other
            shorter = [key[:-1]] if len(key) > 2 and key[-1] in empty_heads else []
            commoner = [numbers[one] for one in (*shorter, *_without_inner_word(key)) if one in numbers]
            if commoner and self.papers[best := max(commoner, key=self.papers.__getitem__)] >= self.papers[number] / 2:
                yield number, best

    def _fragments(self) -> Iterator[Pair]:
        """Phrases that mostly occur inside one longer phrase, as "passive acoustic" does."""
        inside, occurrences = self.mentions.inside, self.mentions.mentioned.sum(axis=0)
        for number in np.flatnonzero(np.diff(inside.indptr)).tolist():
            row = slice(inside.indptr[number], inside.indptr[number + 1])
            counts, key = inside.data[row], self.mentions.keys[number]
            longer = int(inside.indices[row][counts.argmax()])
            is_cut_short = self.mentions.keys[longer][: len(key)] == key and len(key) > 1
            is_adjective = is_cut_short and self.mentions.words[number][-1].has(Trait.ADJECTIVAL)
            needed = 0.4 if is_adjective else 0.7 if len(key) > 1 else 0.9
            if counts.max() >= max(2, needed * occurrences[number]):
                yield number, longer

    def _name(self, group: list[int]) -> str:
        """The commonest spelling that is no fragment and no narrower form. An acronym must be far the commonest."""
        keys = {self.mentions.keys[number] for number in group}
        whole = [
            one for one in group if one not in self.fragments or self.papers[one] > 3 * self.papers[self.fragments[one]]
        ]
        general = [one for one in whole if keys.isdisjoint(_without_inner_word(self.mentions.keys[one]))]
        counts: Counter[str] = Counter()
        for number in general or whole or group:
            is_acronym = any(word.key in self.mentions.expansions for word in self.mentions.words[number])
            spelling = _plainest(self.mentions.spellings[number])
            counts[spelling] = int(self.papers[number]) * (1 if is_acronym and not spelling.islower() else 3)
        return counts.most_common(1)[0][0]


def _plainest(spellings: Counter[str]) -> str:
    """Titles capitalise at will, so a spelling with fewer capitals wins unless it is rare."""
    ranked = spellings.most_common()
    usual = [text for text, count in ranked if 4 * count >= ranked[0][1]]
    return min(usual, key=lambda text: sum(map(str.istitle, text.split())))


def _without_inner_word(key: Key) -> Iterator[Key]:
    """Of "spatially explicit capture-recapture", three words stay. Two would be too few: "deep (Q) learning"."""
    for place in range(1, len(key) - 1) if len(key) > 3 else ():
        if key[place].isalpha() and len(key[place]) > 3:
            yield key[:place] + key[place + 1 :]
