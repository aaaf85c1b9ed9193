"""An approximate SVD in a few passes over the weights, for vectors that only approximate anyway.

This is subspace iteration from a random start (Halko, Martinsson and Tropp 2011).
"""

import numpy as np
from scipy import sparse
from scipy.linalg import eigh, lu, qr

from wordkin.core.arrays import Array, Floats
from wordkin.core.jit import leaf
from wordkin.space.reduction import Svd

_PASSES, _SPARE = 3, 28


class QuickSvd(Svd):
    def iterate(self, weights: sparse.csr_array, wanted: int) -> tuple[Floats, Floats]:
        by_context = weights.astype(np.float32).T.tocsr()
        arrays = by_context.indptr.astype(np.int64), by_context.indices.astype(np.uint32)
        shape = weights.shape[0], min(wanted + _SPARE, weights.shape[0])
        product = np.random.default_rng(0).standard_normal(shape, np.float32)
        for left in reversed(range(_PASSES)):
            # Either keeps the columns apart; only the last basis has to be orthonormal.
            basis = lu(product, permute_l=True)[0] if left else qr(product, mode="economic")[0]
            product, sums = np.zeros(shape, np.float32), np.empty(shape[1], np.float32)
            _gram_product(*arrays, by_context.data, np.ascontiguousarray(basis), product, sums)
        squares, turn = eigh((basis.T @ product).astype(np.float64))
        # A direction that is no more than rounding in single precision is none.
        real = squares > 1e-6 * squares.max()
        return squares[real], product @ (turn[:, real] / squares[real])


@leaf
def _gram_product(
    offsets: Array, words: Array, weights: Array, basis: Array, product: Array, sums: Array
) -> None:
    """Add A·Aᵀ·basis to the product, a context at a time, so that Aᵀ·basis is never held."""
    for context in range(len(offsets) - 1):
        entries = range(np.uint64(offsets[context]), np.uint64(offsets[context + 1]))
        sums[:] = 0
        for i in entries:
            row, weight = basis[words[i]], weights[i]
            for column in range(len(sums)):
                sums[column] += weight * row[column]
        for i in entries:
            row, weight = product[words[i]], weights[i]
            for column in range(len(sums)):
                row[column] += weight * sums[column]
