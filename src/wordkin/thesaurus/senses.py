"""A word's neighbors in groups, one for each way in which it is used.

The senses of "bank" part because "lender" and "shore", though both near "bank", are seldom in each
other's lists. This is average-link clustering on who lists whom.
"""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.integer]

# Groups are joined while at least this share of the pairs between them are linked.
COHESION = 0.12
SMALLEST_GROUP = 3


def group_neighbors(neighbors: Rows, lists: list[Rows]) -> list[Rows]:
    """Groups of places in `neighbors`, the best-ranked first, given each one's own list."""
    from scipy.cluster import hierarchy

    size = len(neighbors)
    if size < 2 * SMALLEST_GROUP:
        return [np.arange(size)] if size else []
    others, listed = np.concatenate(lists), np.zeros((size, size + 1), np.bool_)
    place = np.full(max(neighbors.max(), others.max(initial=0)) + 1, size, np.int16)
    place[neighbors] = np.arange(size)
    listed[np.repeat(np.arange(size), list(map(len, lists))), place[others]] = True
    listed = listed[:, :size]
    linked = (listed | listed.T | np.eye(size, dtype=np.bool_)).astype(np.float64)
    # Links tie all the time, so those with the most links in common are joined first.
    unit = linked / np.sqrt(linked.sum(axis=1, keepdims=True))
    closeness = linked + 0.01 * (unit @ unit.T)
    tree = hierarchy.linkage(2 - closeness[np.triu_indices(size, 1)], "average")
    labels = hierarchy.fcluster(tree, 2 - COHESION, "distance")
    large = [group for group in _by_label(labels) if len(group) >= SMALLEST_GROUP]
    if not large:
        return [np.arange(size)]
    # A stray word joins the group that it is closest to.
    nearest = np.argmax([closeness[:, group].mean(axis=1) for group in large], axis=0)
    for label, group in enumerate(large):
        nearest[group] = label
    return _by_label(nearest)


def _by_label(labels: Rows) -> list[Rows]:
    return [np.flatnonzero(labels == label) for label in dict.fromkeys(labels.tolist())]
