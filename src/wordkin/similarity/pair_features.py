"""What the re-ranker learns about a pair: the neighbors and the letters that its words share."""

import numpy as np

from wordkin.core.arrays import Array, Floats, frozen
from wordkin.core.jit import leaf

# A word's top neighbors are the word itself and so many of its nearest.
OVERLAP_DEPTH = 20
# Shared letters count from the third to this one.
AFFIX_LENGTH = 6

_BY_RANK = 1 / (np.arange(OVERLAP_DEPTH + 1) + 3.0)
_BY_RANK /= np.linalg.norm(_BY_RANK)


def pair_features(
    top_neighbors: Array, affixes: Array, rows: Array, others: Array
) -> tuple[Floats, Floats]:
    """Compare pairs of words: give the cosine of their top neighbors, weighted by rank, and the
    number of letters beyond two that they share at their start or at their end.
    """
    overlap, letters = np.zeros((2, len(rows)))
    # The last place serves the -1 that pads a short list.
    weights = np.zeros(len(top_neighbors) + 1)
    pairs = rows.astype(np.int64), others.astype(np.int64)
    _compare(frozen(top_neighbors), frozen(affixes), *pairs, weights, overlap, letters)
    return overlap, letters


@leaf
def _compare(
    top_neighbors: Array,
    affixes: Array,
    rows: Array,
    others: Array,
    weights: Floats,
    overlap: Floats,
    letters: Floats,
) -> None:
    marked = 0
    for pair in range(len(rows)):
        row, other = rows[pair], others[pair]
        if row != marked or not pair:
            for rank in range(OVERLAP_DEPTH + 1):
                weights[top_neighbors[marked, rank]] = 0
            for rank in range(OVERLAP_DEPTH + 1):
                weights[top_neighbors[row, rank]] = _BY_RANK[rank]
            marked, weights[-1] = row, 0
        shared = 0.0
        for rank in range(OVERLAP_DEPTH + 1):
            shared += _BY_RANK[rank] * weights[top_neighbors[other, rank]]
        overlap[pair] = shared
        for end in range(2):
            same = 0
            while same < AFFIX_LENGTH and 0 != affixes[row, end, same] == affixes[other, end, same]:
                same += 1
            letters[pair] = max(letters[pair], same - 2)
