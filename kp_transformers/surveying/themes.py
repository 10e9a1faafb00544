"""The graph of terms that occur together, and its communities."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy import sparse

from .terms import Terms

_MOST_TERMS = 1000  # in themes
_NEIGHBOURS = 8  # each term keeps its strongest links
_FEWEST_TERMS = 3  # in a theme


@dataclass(frozen=True)
class Theme:
    name: str
    terms: list[int]  # commonest first
    papers: list[int]  # most typical first


def link_terms(terms: Terms, min_documents: int, size: int) -> nx.Graph:
    """A link has the `documents` that two terms share, and as `weight` the cosine of those that exceed chance."""
    has = terms.has[:, :size]
    shared, documents = (has.T @ has).toarray(), has.sum(axis=0).astype(float)
    chance = np.outer(documents, documents) / has.shape[0]
    weights = (shared - chance) / np.sqrt(np.outer(documents, documents)) * (shared >= min(2, min_documents))
    np.fill_diagonal(weights, 0)
    graph = nx.empty_graph(len(documents))
    for term, row in enumerate(weights):
        for other in np.argsort(-row, kind="stable")[:_NEIGHBOURS].tolist():
            if row[other] > 0:
                graph.add_edge(term, other, weight=float(row[other]), documents=int(shared[term, other]))
    return graph


def find_themes(terms: Terms, min_documents: int, resolution: float) -> list[Theme]:
    """Largest first. A paper joins the theme with most of its terms. Rare ones and keyphrases count more."""
    graph = link_terms(terms, min_documents, _MOST_TERMS)
    communities = nx.community.louvain_communities(graph, resolution=resolution, seed=0) if graph.size() else []
    groups = sorted(sorted(community) for community in communities if len(community) >= _FEWEST_TERMS)
    if not groups:
        return []
    rarity = np.log1p(terms.has.shape[0] / terms.documents)
    vectors = sparse.csr_array((terms.has + terms.is_keyphrase) * rarity)
    votes = np.stack([vectors[:, group].sum(axis=1) for group in groups], axis=1)
    homes = np.where(votes.any(1), votes.argmax(1), -1)
    themes = []
    for number, group in enumerate(groups):
        papers = np.flatnonzero(homes == number)
        inside = terms.has[papers][:, group].sum(axis=0)
        # A good name is in many of the theme's papers, and in few others.
        aptness = inside**2 / terms.documents[group]
        typicality = vectors[papers][:, group] @ aptness / np.sqrt((vectors[papers] ** 2).sum(axis=1))
        name = _name([terms.names[group[place]] for place in np.argsort(-aptness, kind="stable")])
        themes.append(Theme(name, group, papers[np.argsort(-typicality, kind="stable")].tolist()))
    return sorted(themes, key=lambda theme: -len(theme.papers))


def _name(names: list[str]) -> str:
    """The first three that share no word."""
    chosen: list[str] = []
    used: set[str] = set()
    for name in names:
        words = {word[:6] for word in name.lower().replace("-", " ").split()}
        if len(chosen) < 3 and used.isdisjoint(words):
            chosen.append(name)
            used |= words
    return ", ".join(chosen)
