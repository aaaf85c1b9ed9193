"""Setting sparse pieces side by side, with no more than one further copy of them."""

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, Floats
from wordkin.core.jit import leaf
from wordkin.space.packing import rounded_weights


def hstack_scaled(
    pieces: list[tuple[sparse.csr_array, Floats]], kept: Array, rounded: bool
) -> sparse.csr_array:
    """Scale each piece's rows, and stack the pieces into one matrix of the `kept` rows.

    The other rows must be empty. The list is emptied, to free each piece once it is copied.
    See `rounded_weights` for `rounded`.
    """
    lengths = sum((np.diff(piece.indptr) for piece, _ in pieces), np.zeros(len(kept), np.int64))
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    columns, weights = np.empty(offsets[-1], np.int32), np.empty(offsets[-1])
    filled, width = offsets[:-1].copy(), 0
    while pieces:
        piece, scale = pieces.pop(0)
        own = piece.indptr.astype(np.int64), piece.indices.astype(np.int32, copy=False), piece.data
        _append(*own, scale, width, filled, columns, weights)
        width += piece.shape[1]
    weights = rounded_weights(weights) if rounded else weights
    offsets = offsets[np.append(kept, True)]
    offsets = offsets.astype(np.int32) if offsets[-1] < 2**31 else offsets
    return sparse.csr_array((weights, columns, offsets), (len(offsets) - 1, width))


@leaf
def _append(
    offsets: Array,
    columns: Array,
    weights: Floats,
    scale: Floats,
    shift: int,
    filled: Array,
    all_columns: Array,
    all_weights: Floats,
) -> None:
    for row in range(len(filled)):
        place = np.uint64(filled[row])
        for i in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            all_columns[place], all_weights[place] = columns[i] + shift, weights[i] * scale[row]
            place += np.uint64(1)
        filled[row] = place
