"""A graph's communities, as the consensus of many Louvain searches. One search depends much on its seed."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

_TOGETHER = 0.4  # the least share of the searches that put two members of a community together, on average


class Communities:
    """A partition is an array with each node's community, numbered from 0.

    Attributes:
        weights: [nodes, nodes] of the links.
    """

    def __init__(self, graph: nx.Graph, resolution: float) -> None:
        self.weights = nx.to_numpy_array(graph)
        self._graph = graph
        self._resolution = resolution
        degrees = self.weights.sum(axis=1)
        # A partition's modularity is the sum of these over all pairs in one community.
        self._affinity = self.weights - resolution * np.outer(degrees, degrees) / degrees.sum()
        np.fill_diagonal(self._affinity, 0)

    def search(self, seed: int) -> np.ndarray:
        """One search's partition."""
        partition = np.zeros(len(self.weights), int)
        found = nx.community.louvain_communities(self._graph, resolution=self._resolution, seed=seed)
        for number, community in enumerate(found):
            partition[list(community)] = number
        return self._settled(partition)

    def consensus(self, partitions: Sequence[np.ndarray]) -> np.ndarray:
        """The partition that keeps together what the searches mostly do."""
        apart = np.zeros(self.weights.shape)
        for partition in partitions:
            apart += partition[:, None] != partition
        tree = linkage(squareform(apart / len(partitions)), method="average")
        return self._settled(fcluster(tree, 1 - _TOGETHER, criterion="distance") - 1)

    def _settled(self, partition: np.ndarray) -> np.ndarray:
        """Moves single nodes while that raises the modularity. Louvain's later rounds move only whole groups."""
        partition = partition.copy()
        nodes = np.arange(len(partition))
        pulls = np.zeros((partition.max() + 1, len(partition)))  # [communities, nodes]
        for node in nodes:
            pulls[partition[node]] += self._affinity[node]
        while (gains := pulls.max(axis=0) - pulls[partition, nodes]).max() > 1e-9:
            mover = gains.argmax()
            pulls[partition[mover]] -= self._affinity[mover]
            partition[mover] = pulls[:, mover].argmax()
            pulls[partition[mover]] += self._affinity[mover]
        return np.unique(partition, return_inverse=True)[1]
