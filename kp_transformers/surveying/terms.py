"""A collection's terms, and the papers that have each."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..modeling.base.modeling import KeyphraseModel
from .adjectives import find_adjectives
from .heads import NEVER_LAST
from .mentions import Mentions
from .names import Form, Names
from .settings import SurveySettings
from .uses import incidence
from .variants import join_variants

_MANY_PAPERS = 500  # among so many, a phrase that was chosen only once is an accident


@dataclass(frozen=True)
class Terms:
    """Commonest first."""

    names: list[str]
    forms: list[list[Form]]  # all that were counted
    has: sparse.csr_array  # [papers, terms]: 1 where the paper counts for the term
    is_keyphrase: sparse.csr_array  # [papers, terms]
    is_authors_keyword: sparse.csr_array  # [papers, terms]
    term_of: np.ndarray  # [phrases]: -1 for a phrase that is no term's
    keyphrases: list[list[str]]  # each paper's, spelled as the survey spells them, be they terms or not

    @functools.cached_property
    def documents(self) -> np.ndarray:
        """[terms]: how many papers count for each."""
        return self.has.sum(axis=0)


def find_terms(
    mentions: Mentions, keywords: Sequence[Sequence[str]], settings: SurveySettings, model: KeyphraseModel
) -> Terms:
    """`keywords` are those of each paper's authors, whether or not the survey is made of them."""
    group_of = join_variants(mentions, settings)
    is_keyphrase = mentions.by_group(mentions.chosen, group_of)
    has = mentions.by_group(mentions.counted, group_of)
    chosen = is_keyphrase.sum(axis=0)
    documents = has.sum(axis=0)

    users_names = _users_names(mentions, group_of, settings.synonyms)
    excluded = {group_of.item(phrase) for text in settings.exclude for phrase in mentions.table.named(text)}
    fewest_choices = min(settings.min_documents, 2 if mentions.paper_count >= _MANY_PAPERS else 1)
    is_term = documents >= settings.min_documents
    is_term &= chosen >= np.maximum(settings.min_keyphrase_share * documents, fewest_choices)
    is_term[list(excluded)] = False
    is_no_name = find_adjectives(mentions, model.english_grammar) | mentions.fragments.is_cut_short
    if settings.keywords != "authors":
        has_name = np.bincount(group_of, ~is_no_name) > 0
        has_name[list(users_names)] = True
        is_term &= has_name
    kept = sorted(np.flatnonzero(is_term).tolist(), key=lambda group: -documents[group])

    # "Multistate" is no adjective to the tagger, but it never ends a phrase, so "multistate models" is a better name.
    names = Names(mentions, group_of, is_no_name | (mentions.last_shares < NEVER_LAST), model.lexicon)

    def name(group: int) -> str:
        return users_names.get(group) or names.name(group)

    keyphrases: list[dict[str, None]] = [{} for _ in range(mentions.paper_count)]
    for paper, group in zip(mentions.chosen.paper.tolist(), group_of[mentions.chosen.phrase].tolist(), strict=True):
        if group not in excluded:
            keyphrases[paper][name(group)] = None
    term_of_group = np.full(len(documents), -1)
    term_of_group[kept] = np.arange(len(kept))
    return Terms(
        names=[name(group) for group in kept],
        forms=[names.forms(group) for group in kept],
        has=has[:, kept],
        is_keyphrase=is_keyphrase[:, kept],
        is_authors_keyword=_listed(mentions, keywords, group_of, has.shape)[:, kept],
        term_of=term_of_group[group_of],
        keyphrases=[list(own) for own in keyphrases],
    )


def _users_names(mentions: Mentions, group_of: np.ndarray, synonyms: Mapping[str, str]) -> dict[int, str]:
    """Where a is called b, and b is called c, the name is c."""
    named = mentions.table.named
    renamed = {phrase for variant, name in synonyms.items() for phrase in named(variant) if phrase not in named(name)}
    names = {}
    for variant, name in sorted(synonyms.items(), key=lambda pair: renamed.isdisjoint(named(pair[1]))):
        for phrase in (*named(variant), *named(name)):
            names[group_of.item(phrase)] = name
    return names


def _listed(
    mentions: Mentions, keywords: Sequence[Sequence[str]], group_of: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """[papers, groups]: 1 where the authors list any phrase of the group."""
    named = functools.cache(mentions.table.named)
    pairs = [[paper, phrase] for paper, own in enumerate(keywords) for text in own for phrase in named(text)]
    papers, phrases = np.array(pairs, int).reshape(-1, 2).T
    return incidence(papers, group_of[phrases], shape)
