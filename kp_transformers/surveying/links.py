"""The graph of terms that occur together."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from .terms import Terms

_NEIGHBOURS = 8  # each term keeps its strongest links


def link_terms(terms: Terms, chosen: Sequence[int], min_documents: int) -> nx.Graph:
    """Its nodes are places in `chosen`.

    A link has the `documents` that two terms share, and as `weight` the cosine of those that exceed chance.
    """
    has = terms.has[:, list(chosen)]
    shared = (has.T @ has).toarray()
    documents = has.sum(axis=0).astype(float)
    products = np.outer(documents, documents)
    weights = (shared - products / has.shape[0]) / np.sqrt(products)
    weights[shared < min(2, min_documents)] = 0
    np.fill_diagonal(weights, 0)
    graph = nx.empty_graph(len(documents))
    for term, row in enumerate(weights):
        for other in np.argsort(-row, kind="stable")[:_NEIGHBOURS].tolist():
            if row[other] > 0:
                graph.add_edge(term, other, weight=float(row[other]), documents=int(shared[term, other]))
    return graph
