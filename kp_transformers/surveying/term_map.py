"""Where the map puts each term."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from .terms import Terms
from .themes import Theme, link_terms

_ASPECT = 1.7  # the map reaches so far left and right, and 1 up and down
_LINE = 0.032  # the height of the smallest label


@dataclass(frozen=True)
class TermMap:
    positions: list[list[float]]  # of the first terms
    links: list[tuple[int, int, int]]  # two terms, and how many papers have both


def draw_map(terms: Terms, themes: Sequence[Theme], size: int, min_documents: int) -> TermMap:
    """The commonest terms. Linked ones lie near each other, and more so within a theme."""
    graph = link_terms(terms, min_documents, size)
    if not len(graph):
        return TermMap([], [])
    links = [(one, other, documents) for one, other, documents in graph.edges(data="documents")]
    theme_of = {term: number for number, theme in enumerate(themes) for term in theme.terms}
    for one, other, link in graph.edges(data=True):
        link["length"] = link["weight"] ** -0.3 * (1 if theme_of.get(one, -1) == theme_of.get(other) else 2.5)
    distances = nx.floyd_warshall_numpy(graph, weight="length")
    distances[np.isinf(distances)] = max(1, distances[np.isfinite(distances)].max())
    layout = nx.kamada_kawai_layout(graph, dist={term: dict(enumerate(row)) for term, row in enumerate(distances)})
    points = _spread(np.array([layout[term] for term in graph]))
    return TermMap(_parted(points, terms.names[:size], terms.documents[:size]).round(4).tolist(), links)


def _spread(points: np.ndarray) -> np.ndarray:
    """Turns the long side across, and fills the page."""
    points = points - points.mean(0)
    points = points @ np.linalg.svd(points.T @ points)[0]
    # Halfway to an even spread along each axis, so that a stray term does not squeeze the rest together.
    evenly = 2 * (points.argsort(0).argsort(0) + 0.5) / len(points) - 1
    return (np.tanh(points / np.maximum(2 * points.std(0), 1e-9)) + evenly) / 2 * [_ASPECT, 1]


def _parted(points: np.ndarray, names: Sequence[str], documents: np.ndarray) -> np.ndarray:
    """Pushes apart the points whose labels would overlap on a wide page."""
    heights = _LINE * (1 + np.sqrt(documents / documents.max()))
    sizes = np.stack([0.55 * heights * np.minimum([len(name) for name in names], 36), 1.9 * heights], axis=1)
    rooms = (sizes[:, None] + sizes) / 2
    limits = np.array([_ASPECT, 1])
    for _ in range(min(300, 10**7 // len(points) ** 2)):
        apart = points[:, None] - points
        overlap = (1 - abs(apart) / rooms).clip(0).min(2, keepdims=True)
        points = (points + (np.sign(apart) * overlap).sum(1) * _LINE * 0.6).clip(-limits, limits)
    return points
