"""A word's neighbours in groups, one for each way in which it is used."""

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, by_row, masked, row_sums, with_data
from wordkin.space.space import Vectors

# Groups are joined while they are at least this alike, as a share of their likeness to the word.
COHESION = 0.5
COMMON_SHARE = 0.05
SMALLEST_GROUP = 3
TYPICAL_CONTEXTS = 20


def group_neighbors(vectors: Vectors, row: int, others: Array) -> list[tuple[Array, pl.DataFrame]]:
    """Groups of places in `others`, best first, each with its typical contexts.

    The senses of "bank" part because "lender" and "shore" are far less like each other than either
    is like "bank". This is average-link clustering on that ratio of cosines.
    """
    from scipy.cluster import hierarchy

    plain = vectors.unreduced or vectors
    unit = sparse.csr_array(plain.matrix[np.append(row, others)])
    # A context that many words have, such as "the", tells no sense from another.
    common = max(COMMON_SHARE * plain.words.height, 2 * len(others))
    unit = masked(unit, plain.context_words.take(unit.indices) <= common)
    unit = with_data(unit, unit.data / by_row(unit, np.sqrt(row_sums(unit, unit.data**2))))
    columns, places = np.unique(unit.indices, return_inverse=True)
    unit = sparse.csr_array((unit.data, places, unit.indptr), (unit.shape[0], len(columns)))
    cosines = (unit @ unit.T).toarray()
    to_word = np.sqrt(cosines[0, 1:].clip(min=1e-12))
    ratio = (cosines[1:, 1:] / np.outer(to_word, to_word)).clip(0, 2)
    labels = np.zeros(len(others), int)
    if len(others) > 1:
        tree = hierarchy.linkage(2 - ratio[np.triu_indices(len(others), 1)], "average")
        labels = hierarchy.fcluster(tree, 2 - COHESION, "distance")
    groups = [np.flatnonzero(labels == label) for label in dict.fromkeys(labels.tolist())]
    large = [group for group in groups if len(group) >= SMALLEST_GROUP] or [np.arange(len(others))]
    # A stray word joins the group that it is most like.
    nearest = np.argmax([ratio[:, group].mean(axis=1) for group in large], axis=0)
    for number, group in enumerate(large):
        nearest[group] = number
    groups = [np.flatnonzero(nearest == number) for number in dict.fromkeys(nearest.tolist())]

    own = unit[[0]].toarray()[0]
    means = np.array([unit[group + 1].mean(axis=0) for group in groups]).clip(min=0)
    found = []
    for group, mean in zip(groups, means, strict=True):
        # A typical context is strong for the word, strong for this group, and not for the others.
        weight = own * mean * mean / means.sum(axis=0).clip(min=1e-12)
        best = np.argsort(-weight, kind="stable")[:TYPICAL_CONTEXTS]
        best = best[weight[best] > 0]
        named = plain.context_table[columns[best]].cast(pl.String)
        found.append((group, named.with_columns(weight=weight[best])))
    return found
