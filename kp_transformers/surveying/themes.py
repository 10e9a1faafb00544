"""Themes: groups of terms that occur together, and the papers that are mostly about each."""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np
import regex
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ..modeling.workers import in_workers
from .communities import Communities
from .links import link_terms
from .settings import SurveySettings
from .terms import Terms

SEARCHES = 48
_MOST_TERMS = 1000  # in themes
_EVERYWHERE = 2 / 3  # a term in more of the papers, such as the one that was searched for, is no theme's
_FEWEST_TERMS = 3  # in a theme
_FEWEST_PAPERS = 5
_LEAST_SHARE = 0.02  # of the papers, at a resolution of 1
_NAME_TERMS = 3
_NONE = -1


@dataclass(frozen=True)
class Theme:
    """Terms and papers are known by their places."""

    name: str
    terms: list[int]  # commonest first
    papers: list[int]  # most typical first
    name_share: float  # of its papers, that have a term of its name
    stability: float  # the share of its papers that each half of the searches, by itself, puts in this theme


def fewest_papers(paper_count: int, resolution: float) -> int:
    """How many papers a theme must have."""
    return max(_FEWEST_PAPERS, math.ceil(_LEAST_SHARE * paper_count / max(resolution, 1)))


def find_themes(terms: Terms, settings: SurveySettings, workers: int) -> list[Theme]:
    """Largest first. A paper joins the theme with most of its terms. Rare ones and keyphrases count more."""
    paper_count = terms.has.shape[0]
    members = np.flatnonzero(terms.documents <= _EVERYWHERE * paper_count)[:_MOST_TERMS]
    graph = link_terms(terms, members.tolist(), settings.min_documents)
    if not graph.size():
        return []
    weights = nx.to_numpy_array(graph)
    communities = Communities(weights, settings.resolution)
    seeds = range(settings.seed * SEARCHES, (settings.seed + 1) * SEARCHES)
    searches = list(in_workers(communities.search, seeds, workers))
    rarity = np.log1p(paper_count / terms.documents[members])
    votes = sparse.csr_array((terms.has + terms.is_keyphrase)[:, members] * rarity)
    fewest = fewest_papers(paper_count, settings.resolution)

    def agreed(partitions: list[np.ndarray]) -> np.ndarray:
        return _without_small(communities.consensus(partitions), weights, votes, fewest)

    partition = agreed(searches)
    homes = _homes(partition, votes)
    staying = np.mean([stays(homes, _homes(agreed(half), votes)) for half in (searches[::2], searches[1::2])], axis=0)
    themes = []
    for number in np.unique(partition[partition != _NONE]).tolist():
        own = members[partition == number]
        papers = np.flatnonzero(homes == number)
        naming = _naming_terms(terms, own, homes == number)
        inside = terms.has[papers][:, own].sum(axis=0)
        aptness = inside**2 / terms.documents[own]  # high for a term in many of these papers, and in few others
        own_votes = votes[papers]
        typicality = own_votes[:, partition == number] @ aptness / np.sqrt((own_votes**2).sum(axis=1))
        theme = Theme(
            name=", ".join(terms.names[term] for term in naming),
            terms=own.tolist(),
            papers=papers[np.argsort(-typicality, kind="stable")].tolist(),
            name_share=float((terms.has[papers][:, naming].sum(axis=1) > 0).mean()),
            stability=float(staying[papers].mean()),
        )
        themes.append(theme)
    return sorted(themes, key=lambda theme: -len(theme.papers))


def stays(homes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each paper, whether two assignments give it the same theme, once their themes are paired as best they can."""
    shared = np.zeros((homes.max() + 2, others.max() + 2))  # the last row and column are of papers without a theme
    np.add.at(shared, (homes, others), 1)
    partner = np.full(len(shared), _NONE - 1)
    rows, columns = linear_sum_assignment(shared[:-1, :-1], maximize=True)
    partner[rows] = columns
    partner[_NONE] = _NONE
    return partner[homes] == others


def _homes(partition: np.ndarray, votes: sparse.csr_array) -> np.ndarray:
    """Each paper's community."""
    totals = votes @ (partition[:, None] == np.arange(max(partition.max() + 1, 1))).astype(float)
    return np.where(totals.any(axis=1), totals.argmax(axis=1), _NONE)


def _without_small(partition: np.ndarray, weights: np.ndarray, votes: sparse.csr_array, fewest: int) -> np.ndarray:
    """The smallest community joins the one that it is closest to, until each is large enough for a theme."""
    degrees = weights.sum(axis=1)
    partition = np.where(degrees > 0, partition, _NONE)
    while len(numbers := np.unique(partition[partition != _NONE])):
        partition = np.where(partition == _NONE, _NONE, numbers.searchsorted(partition))
        membership = partition[:, None] == np.arange(len(numbers))
        homes = _homes(partition, votes)
        sizes = np.bincount(homes[homes != _NONE], minlength=len(numbers))
        sizes[membership.sum(axis=0) < _FEWEST_TERMS] = 0
        smallest = sizes.argmin()
        if sizes[smallest] >= fewest:
            break
        is_moving = partition == smallest
        # Relative to their links in all, or the largest would take every small one.
        closeness = weights[is_moving].sum(axis=0) @ membership / (degrees @ membership)
        closeness[smallest] = 0
        partition[is_moving] = closeness.argmax() if closeness.any() else _NONE
    return partition


def _naming_terms(terms: Terms, own: np.ndarray, is_inside: np.ndarray) -> list[int]:
    """Up to three terms that share no word.

    Each in turn covers most of the theme's papers that the earlier ones miss, less its share of the other papers.
    """
    has = terms.has[:, own]
    elsewhere = has[~is_inside].sum(axis=0) / max((~is_inside).sum(), 1)
    inside = has[is_inside].toarray().astype(bool)
    roots = [{word[:6] for word in regex.findall(r"\w+", terms.names[term].lower())} for term in own]
    is_free = np.ones(len(own), bool)
    is_covered = np.zeros(len(inside), bool)
    chosen: list[int] = []
    while len(chosen) < _NAME_TERMS and is_free.any():
        # A paper that is covered still counts half, so that a later term is typical too, and no mere leftover.
        gains = np.where(is_covered, 0.5, 1) @ inside / len(inside) - elsewhere
        best = int(np.where(is_free, gains, -np.inf).argmax())
        if chosen and gains[best] <= 0:
            break
        chosen.append(best)
        is_covered |= inside[:, best]
        is_free &= [words.isdisjoint(roots[best]) for words in roots]
        is_free[best] = False
    return own[chosen].tolist()
