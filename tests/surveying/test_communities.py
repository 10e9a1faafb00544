import networkx as nx
import numpy as np
import pytest

from kp_transformers.surveying.communities import Communities


def groups(partition):
    return [set(np.flatnonzero(partition == number).tolist()) for number in range(partition.max() + 1)]


@pytest.mark.parametrize("resolution", [0.5, 1, 3])
def test_a_search_is_as_good_as_that_of_networkx(resolution):
    graph = nx.convert_node_labels_to_integers(nx.les_miserables_graph())
    communities = Communities(nx.to_numpy_array(graph), resolution)

    def mean_modularity(searches):
        return np.mean([nx.community.modularity(graph, found, resolution=resolution) for found in searches])

    ours = [groups(communities.search(seed)) for seed in range(10)]
    theirs = [nx.community.louvain_communities(graph, resolution=resolution, seed=seed) for seed in range(10)]
    assert mean_modularity(ours) > mean_modularity(theirs) - 0.005


def test_whole_groups_are_joined_where_no_single_node_would_move():
    """In so long a ring, pairs of neighbouring cliques have a higher modularity than the cliques by themselves."""
    graph = nx.ring_of_cliques(40, 4)
    partition = Communities(nx.to_numpy_array(graph), resolution=1).search(seed=0)
    by_clique = partition.reshape(40, 4)
    assert (by_clique == by_clique[:, :1]).all()
    assert len(groups(partition)) < 30


def test_a_node_without_links_stays_alone():
    graph = nx.complete_graph(3)
    graph.add_node(3)
    communities = Communities(nx.to_numpy_array(graph), resolution=1)
    partition = communities.consensus([communities.search(seed) for seed in range(4)])
    assert sorted(groups(partition), key=len) == [{3}, {0, 1, 2}]
