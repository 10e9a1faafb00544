"""Which of a collection's phrases are surely one term. A wrong join is worse than a missed one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from networkx.utils import UnionFind

from ..modeling.text.words import Trait
from .compounds import find_rival_compounds
from .heads import EMPTY_HEADS, LIGHT_HEADS, SELDOM_LAST, ends_in
from .mentions import Mentions
from .settings import SurveySettings

_FEWEST_DEFINITIONS = 2


class Join(NamedTuple):
    """Two phrases that are one term."""

    variant: int
    base: int


def join_variants(mentions: Mentions, settings: SurveySettings) -> np.ndarray:
    """The group of each phrase. Groups are numbered in the order of their first phrases."""
    table = mentions.table
    groups = UnionFind(range(len(table)))
    apart = {phrase for text in settings.keep_apart for phrase in table.named(text)}

    def numbered() -> np.ndarray:
        numbers: dict[int, int] = {}
        return np.array([numbers.setdefault(groups[phrase], len(numbers)) for phrase in range(len(table))], np.int32)

    def join_equals(joins: Iterable[Join]) -> None:
        parted = {groups[phrase] for phrase in apart}
        for join in joins:
            if parted.isdisjoint(groups[phrase] for phrase in join):
                groups.union(*join)

    if not mentions.is_controlled:
        # A phrase that is kept apart takes its own acronym and longer forms with it.
        for join in (*_acronyms(mentions), *_empty_heads(mentions)):
            if join.variant not in apart:
                groups.union(*join)
        for rule in (_closed_compounds, _wordings, _borrowed_acronyms, _reworded_with_of):
            join_equals(rule(mentions))
        join_equals(Join(*pair) for pair in find_rival_compounds(mentions, numbered()))
    for variant, name in settings.synonyms.items():
        groups.union(*table.named(variant), *table.named(name))
    return numbered()


def _acronyms(mentions: Mentions) -> Iterator[Join]:
    """An acronym that the papers mostly define in one way, alone or in a phrase: "PIT tags"."""
    table = mentions.table
    in_capitals = _is_written_as_acronym(mentions)
    for phrase in np.flatnonzero(in_capitals).tolist():
        words = table.words[phrase]
        for place, word in enumerate(words):
            if expansion := mentions.acronyms.agreed.get(word.key):
                spelled_out = table.find([*words[:place], *expansion, *words[place + 1 :]])
                if spelled_out is not None:
                    yield Join(phrase, spelled_out)


def _is_written_as_acronym(mentions: Mentions) -> np.ndarray:
    """For each phrase, whether most of its uses have a capital inside a word."""
    table = mentions.table
    words_of = table.analyzers[0].phrase_words
    has_capital = [
        not form.islower() and any(word.has(Trait.INNER_CAPITAL) for word in words_of(form)) for form in table.forms
    ]
    uses = mentions.counted
    with_capital = np.bincount(uses.phrase, np.array(has_capital, bool)[uses.form], minlength=len(table))
    return 2 * with_capital > np.bincount(uses.phrase, minlength=len(table))


def _empty_heads(mentions: Mentions) -> Iterator[Join]:
    """A term of two or more words, and a last word that adds nothing."""
    table = mentions.table
    is_empty = ends_in(table, EMPTY_HEADS)
    needs_head = mentions.last_shares < SELDOM_LAST
    for phrase in np.flatnonzero(ends_in(table, f"{EMPTY_HEADS} {LIGHT_HEADS}")).tolist():
        base = table.find(table.words[phrase][:-1])
        if base is None or len(table.words[base]) < 2 or mentions.fragments.is_cut_short[base]:
            continue
        if is_empty[phrase] or needs_head[base]:
            yield Join(phrase, base)


def _closed_compounds(mentions: Mentions) -> Iterator[Join]:
    """ "Multi-criteria" and "multicriteria", whose keys may differ, since only a whole word is made singular."""
    table = mentions.table
    first: dict[str, int] = {}
    for phrase, words in enumerate(table.words):
        start = "".join(word.text.lower() for word in words[:-1])
        for closed in (start + words[-1].text.lower(), start + words[-1].key):
            other = first.setdefault(closed, phrase)
            if len(table.words[other]) != len(words):
                yield Join(phrase, other)


def _wordings(mentions: Mentions) -> Iterator[Join]:
    """ "Geographic" and "geographical information system", where papers call both GIS."""
    for meanings in mentions.acronyms.meanings.values():
        for wordings in meanings:
            phrases = [phrase for phrase in map(mentions.table.find, wordings) if phrase is not None]
            yield from (Join(phrase, phrases[0]) for phrase in phrases[1:])


def _borrowed_acronyms(mentions: Mentions) -> Iterator[Join]:
    """Authors who write "spatially explicit capture-recapture (SCR)" say that it is what SCR stands for."""
    papers: dict[Join, set[int]] = defaultdict(set)
    for paper, acronym, words in mentions.texts.loose_definitions:
        expansion = mentions.acronyms.agreed.get(acronym.key)
        if expansion is None or len(words) < len(expansion):
            continue
        shared = Counter(word.key for word in words) & Counter(word.key for word in expansion)
        variant = mentions.table.find(words)
        base = mentions.table.find(expansion)
        is_alike = words[-1].key == expansion[-1].key and 2 * shared.total() > len(expansion)
        if is_alike and variant is not None and base is not None:
            papers[Join(variant, base)].add(paper)
    return (join for join, own in papers.items() if len(own) >= _FEWEST_DEFINITIONS)


def _reworded_with_of(mentions: Mentions) -> Iterator[Join]:
    """ "Estimation of abundance" is "abundance estimation" if a paper says both, as none does of "history of life"."""
    table = mentions.table
    has = mentions.by_group(mentions.occurrences, np.arange(len(table))).T.tocsr()
    for phrase, words in enumerate(table.words):
        keys = [word.key for word in words]
        if "of" not in keys[1:-1]:
            continue
        place = keys.index("of")
        base = table.find([*words[place + 1 :], *words[:place]])
        if base is not None and has[[phrase]].multiply(has[[base]]).nnz:
            yield Join(phrase, base)
