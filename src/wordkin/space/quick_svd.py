"""An approximate SVD in a few passes over the weights, for vectors that only approximate anyway.

This is subspace iteration from a random start (Halko, Martinsson and Tropp 2011).
"""

import numpy as np
from scipy import sparse
from scipy.linalg import eigh, lu, qr

from wordkin.core.arrays import Array, Floats
from wordkin.core.jit import aligned, kernel, prefetch
from wordkin.space.reduction import Svd

_PASSES, _SPARE = 3, 28
# So many columns are multiplied at once, in registers, with rows that were asked for so far ahead.
_WIDTH, _AHEAD = 64, 8


class QuickSvd(Svd):
    def iterate(self, weights: sparse.csr_array, wanted: int) -> tuple[Floats, Floats]:
        by_context = weights.astype(np.float32).T.tocsr()
        arrays = by_context.indptr.astype(np.int64), by_context.indices.astype(np.uint32)
        shape = weights.shape[0], min(wanted + _SPARE, weights.shape[0])
        product = np.random.default_rng(0).standard_normal(shape, np.float32)
        for left in reversed(range(_PASSES)):
            # Either keeps the columns apart; only the last basis has to be orthonormal.
            basis = lu(product, permute_l=True)[0] if left else qr(product, mode="economic")[0]
            for start in range(0, shape[1], _WIDTH):
                some = basis[:, start : start + _WIDTH]
                block = aligned(np.pad(some, ((0, 0), (0, _WIDTH - some.shape[1]))))
                result = aligned(np.zeros_like(block))
                _gram_product(*arrays, by_context.data, block.ravel(), result.ravel())
                product[:, start : start + _WIDTH] = result[:, : some.shape[1]]
        squares, turn = eigh((basis.T @ product).astype(np.float64))
        # A direction that is no more than rounding in single precision is none.
        real = squares > 1e-6 * squares.max()
        return squares[real], product @ (turn[:, real] / squares[real])


@kernel
def _gram_product(
    offsets: Array, words: Array, weights: Array, basis: Array, product: Array
) -> None:
    """Add A·Aᵀ·basis to the product, a context at a time, so that Aᵀ·basis is never held."""
    sums, last, width = np.empty(_WIDTH, np.float32), np.uint64(len(words) - 1), np.uint64(_WIDTH)
    for context in range(len(offsets) - 1):
        entries = range(np.uint64(offsets[context]), np.uint64(offsets[context + 1]))
        sums[:] = 0
        for i in entries:
            row, weight = words[i] * width, weights[i]
            ahead = words[min(i + np.uint64(_AHEAD), last)] * width
            for column in range(0, _WIDTH, 16):
                prefetch(basis, ahead + np.uint64(column))
                prefetch(product, ahead + np.uint64(column))
            for column in range(_WIDTH):
                sums[column] += weight * basis[row + np.uint64(column)]
        for i in entries:
            row, weight = words[i] * width, weights[i]
            for column in range(_WIDTH):
                product[row + np.uint64(column)] += weight * sums[column]
