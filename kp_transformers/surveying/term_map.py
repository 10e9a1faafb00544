"""Where the map puts each term."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.spatial.distance import cdist

from .links import link_terms
from .settings import SurveySettings
from .terms import Terms

_ASPECT = 1.7  # the map reaches so far left and right, and 1 up and down
_LINE = 0.032  # the height of the smallest label
_BETWEEN_THEMES = 2.5  # such a link is so many times as long
_LAYOUT_STEPS = 300


class Link(NamedTuple):
    """Two terms, and how many papers have both."""

    one: int
    other: int
    documents: int


@dataclass(frozen=True)
class TermMap:
    """Of the commonest terms."""

    positions: list[list[float]]
    links: list[Link]


def draw_map(terms: Terms, theme_of: Mapping[int, int], settings: SurveySettings) -> TermMap:
    """Linked terms lie near each other, and more so within a theme."""
    size = min(settings.map_terms, len(terms.names))
    if not size:
        return TermMap([], [])
    graph = link_terms(terms, range(size), settings.min_documents)
    links = [Link(*link) for link in graph.edges(data="documents")]
    for one, other, link in graph.edges(data=True):
        is_within_theme = one in theme_of and theme_of[one] == theme_of.get(other)
        link["length"] = link["weight"] ** -0.3 * (1 if is_within_theme else _BETWEEN_THEMES)
    distances = nx.floyd_warshall_numpy(graph, weight="length")
    distances[np.isinf(distances)] = max(1, distances[np.isfinite(distances)].max())
    points = _spread(_laid_out(distances))
    return TermMap(_parted(points, terms.names[:size], terms.documents[:size]).round(4).tolist(), links)


def _laid_out(distances: np.ndarray) -> np.ndarray:
    """[terms, 2] points that lie about so far apart. It minimises Kamada and Kawai's stress by majorisation."""
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(1)) - weights, hermitian=True)
    angles = 2 * np.pi * np.arange(len(distances)) / len(distances)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    for _ in range(_LAYOUT_STEPS):
        pulls = weights * distances / cdist(points, points).clip(min=1e-9)
        points = solver @ (pulls.sum(1)[:, None] * points - pulls @ points)
    return points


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
    sizes = np.stack([0.55 * heights * np.minimum([len(name) for name in names], 36), 1.9 * heights])
    rooms = (sizes[:, None] + sizes[:, :, None]) / 2
    limits = np.array([[_ASPECT], [1]])
    axes = points.T.copy()  # [2, points], since NumPy is slow along a short last axis
    for _ in range(min(300, 10**7 // len(points) ** 2)):
        apart = axes[:, None] - axes[:, :, None]
        overlap = (1 - (abs(apart) / rooms).max(0)).clip(0)
        axes = (axes + (np.sign(apart) * overlap).sum(1) * _LINE * 0.6).clip(-limits, limits)
    return axes.T
