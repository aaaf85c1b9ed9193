"""Reduction of sparse vectors to a few dense dimensions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from scipy import sparse
from scipy.linalg import eigh  # here, as only a BLAS that is loaded can be limited to one thread

from wordkin.core.arrays import Floats
from wordkin.core.registry import Positive, Registry

# Up to so many words, a direct decomposition is quicker than an iterative one.
_DIRECT = 4000


class Reduction(ABC):
    @abstractmethod
    def reduce(self, weights: sparse.csr_array) -> Floats: ...


REDUCTIONS: Registry[Reduction] = Registry("reduction")


@REDUCTIONS.register("svd")
@dataclass(frozen=True, kw_only=True)
class Svd(Reduction):
    """Singular value decomposition: U·S^exponent, less the first `skip` dimensions.

    A matrix of lower rank gives fewer dimensions.
    """

    dimensions: Positive = 300
    exponent: Annotated[float, msgspec.Meta(ge=-4, le=4)] = 1.0
    skip: Annotated[int, msgspec.Meta(ge=0)] = 0

    def reduce(self, weights: sparse.csr_array) -> Floats:
        words, wanted = weights.shape[0], self.dimensions + self.skip
        if not weights.nnz:
            return np.zeros((words, 0))
        weights = weights.astype(np.float64, copy=False)
        # U and S² are the eigenvectors and eigenvalues of A·Aᵀ, so V is never held.
        if words <= max(_DIRECT, 2 * wanted):
            largest = (max(words - wanted, 0), words - 1)
            squares, vectors = eigh((weights @ weights.T).toarray(), subset_by_index=largest)
        else:
            squares, vectors = self.iterate(weights, wanted)
        order = np.argsort(-squares, kind="stable")[self.skip : wanted]
        order = order[squares[order] > 1e-14 * squares.max()]
        reduced: Floats = vectors[:, order] * squares[order] ** (self.exponent / 2)
        # A vector's sign is arbitrary, but measures such as dice-min depend on it.
        reduced *= np.sign(reduced[np.abs(reduced).argmax(axis=0), np.arange(len(order))])
        # Rounding noise would give a word that lies outside these dimensions a direction.
        reduced[np.linalg.norm(vectors[:, order], axis=1) < 1e-12] = 0
        return np.ascontiguousarray(reduced)

    def iterate(self, weights: sparse.csr_array, wanted: int) -> tuple[Floats, Floats]:
        """Find the largest eigenvalues of A·Aᵀ and their vectors, without forming it."""
        from scipy.sparse.linalg import LinearOperator, eigsh

        words, by_context = weights.shape[0], weights.T.tocsr()
        gram = LinearOperator(
            (words, words), lambda x: by_context.T @ (by_context @ x), dtype=np.float64
        )
        start = np.random.default_rng(0).standard_normal(words)
        return eigsh(gram, wanted, v0=start, tol=1e-9)
