"""Two kinds of evidence about a pair that its vectors do not hold."""

import numpy as np

from wordkin.core.arrays import Array, Floats, frozen
from wordkin.core.jit import leaf

# A word's crowding is the mean of so many scores, and its circle is itself and so many neighbors.
CROWD, CIRCLE = 50, 20
# Shared letters count from the third to this one.
AFFIX = 6

_BY_RANK = 1 / (np.arange(CIRCLE + 1) + 3.0)
_BY_RANK /= np.linalg.norm(_BY_RANK)


def likeness(circles: Array, affixes: Array, rows: Array, others: Array) -> tuple[Floats, Floats]:
    """For pairs of words: the cosine of their circles, weighted by rank, and the letters beyond
    two that they share at their start or at their end.
    """
    overlap, letters = np.zeros((2, len(rows)))
    # The last place serves the -1 that pads a short circle.
    weights = np.zeros(len(circles) + 1)
    pairs = rows.astype(np.int64), others.astype(np.int64)
    _compare(frozen(circles), frozen(affixes), *pairs, weights, overlap, letters)
    return overlap, letters


@leaf
def _compare(
    circles: Array,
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
            for rank in range(CIRCLE + 1):
                weights[circles[marked, rank]] = 0
            for rank in range(CIRCLE + 1):
                weights[circles[row, rank]] = _BY_RANK[rank]
            marked, weights[-1] = row, 0
        shared = 0.0
        for rank in range(CIRCLE + 1):
            shared += _BY_RANK[rank] * weights[circles[other, rank]]
        overlap[pair] = shared
        for end in range(2):
            same = 0
            while same < AFFIX and 0 != affixes[row, end, same] == affixes[other, end, same]:
                same += 1
            letters[pair] = max(letters[pair], same - 2)
