"""Making a hierarchy of links that may have cycles."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordkin.core.arrays import Array


def acyclic(sources: Array, targets: Array) -> Array:
    """Mark the links to keep, which are given best first. Of each cycle, the last link goes.

    The ends may be numbers or strings.
    """
    _, ends = np.unique(np.concatenate([sources, targets]), return_inverse=True)
    kept, links = np.ones(len(sources), np.bool_), np.arange(len(sources))
    ends = ends.reshape(2, -1)
    while len(links):
        nodes, own = np.unique(ends[:, links], return_inverse=True)
        own = own.reshape(2, -1)
        graph = sparse.csr_array((np.ones(len(links)), (own[0], own[1])), (len(nodes),) * 2)
        source, target = connected_components(graph, connection="strong")[1][own]
        # Only links within a strong component are on a cycle.
        links, component = links[source == target][::-1], source[source == target][::-1]
        kept[links[np.unique(component, return_index=True)[1]]] = False
        links = links[kept[links]][::-1]
    return kept
