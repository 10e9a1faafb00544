"""A graph's communities, as the consensus of many Louvain searches. One search depends much on its seed.

A partition is an array with each node's community, numbered from 0. Its modularity is the sum of the affinities of all
pairs of nodes in one community. NetworkX has the same search, but in plain Python, which is several times slower.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from .uses import incidence

_TOGETHER = 0.4  # the least share of the searches that put two members of a community together, on average
_LEAST_GAIN = 1e-9  # less may be a rounding error


class Communities:
    """`weights` are those of the links, as [nodes, nodes]."""

    def __init__(self, weights: np.ndarray, resolution: float) -> None:
        degrees = weights.sum(axis=1)
        self._affinity = weights - resolution * np.outer(degrees, degrees) / degrees.sum()
        np.fill_diagonal(self._affinity, 0)
        self._nodes = np.arange(len(weights))

    def search(self, seed: int) -> np.ndarray:
        """One search's partition. The communities of each round are the nodes of the next, until none joins another."""
        chance = np.random.default_rng(seed)
        partition = self._nodes
        affinity = self._affinity
        while True:
            alone = np.arange(len(affinity))
            groups = _settled(alone, affinity, order=chance.permutation(alone))
            partition = groups[partition]
            if groups.max() == alone.max():
                break
            members = _members(groups)
            affinity = members @ (members @ affinity).T
            np.fill_diagonal(affinity, 0)
        # The later rounds have moved only whole groups.
        return _settled(partition, self._affinity, order=chance.permutation(self._nodes))

    def consensus(self, partitions: Sequence[np.ndarray]) -> np.ndarray:
        """The partition that keeps together what the searches mostly do."""
        apart = np.zeros(self._affinity.shape)
        for partition in partitions:
            apart += partition[:, None] != partition
        tree = linkage(squareform(apart / len(partitions)), method="average")
        clusters = fcluster(tree, 1 - _TOGETHER, criterion="distance") - 1
        return _settled(clusters, self._affinity, order=self._nodes)


def _settled(partition: np.ndarray, affinity: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Moves single nodes, in this order, while that raises the modularity."""
    while True:
        partition = np.unique(partition, return_inverse=True)[1]
        pulls = _members(partition) @ affinity  # [communities, nodes]
        gains = pulls.max(axis=0) - pulls[partition, np.arange(len(partition))]
        movers = order[gains[order] > _LEAST_GAIN]
        if not len(movers):
            return partition
        for mover in movers.tolist():  # each move changes what pulls the next node
            partition[mover] = np.bincount(partition, affinity[mover]).argmax()


def _members(partition: np.ndarray) -> sparse.csr_array:
    """[communities, nodes]: 1 where the node is a member."""
    return incidence(partition, np.arange(len(partition)), (partition.max() + 1, len(partition)))
