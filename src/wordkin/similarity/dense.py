"""Exact cosines of dense vectors, at the speed of single precision.

A search in single precision finds a few more neighbors than were asked for, and those are scored
again in double. If rounding could have kept a better one out, the word is searched again in double.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from wordkin.core.arrays import Floats, best_first
from wordkin.core.executor import Executor
from wordkin.similarity.measures import cosine
from wordkin.similarity.operands import Operands
from wordkin.similarity.pair_kernels import dot_products
from wordkin.similarity.top_k import Ranked

_SPARE = 4


def is_dense_cosine(operands: Operands) -> bool:
    doubles = isinstance(operands.matrix, np.ndarray) and operands.matrix.dtype == np.float64
    return doubles and operands.measure == cosine()


def nearest_cosines(
    operands: Operands,
    k: int,
    search: Callable[[Operands, int], Iterable[Ranked]],
    executor: Executor,
) -> Iterator[Ranked]:
    """Find each row's k best others, given an exact `search` of the rounded vectors."""
    matrix, sizes = np.asarray(operands.matrix), operands.sizes
    units = np.empty((len(matrix), matrix.shape[1] + 1), np.float32)
    np.divide(matrix, np.where(sizes > 0, sizes, 1)[:, None], out=units[:, :-1])
    # Each product and sum is rounded once. A last column adds more than all of that, so no rough
    # score is below the true one, and none that is truly positive is lost.
    units[:, -1] = np.sqrt((matrix.shape[1] + 8) * 2.0**-24) * (sizes > 0)
    rough = search(Operands(cosine(), units, np.ones(len(matrix))), k + _SPARE)
    task = partial(_checked, matrix, sizes, k)
    return Executor(executor.threads).map(task, _numbered(rough), "Checking", size=0, blas=True)


def _numbered(lists: Iterable[Ranked]) -> Iterator[tuple[int, Ranked]]:
    first = 0
    for some in lists:
        yield first, some
        first += len(some[0])


def _checked(matrix: Floats, sizes: Floats, k: int, job: tuple[int, Ranked]) -> Ranked:
    first, (lengths, others, rough) = job
    rows = np.repeat(np.arange(first, first + len(lengths)), lengths)
    filled = np.arange(min(k + _SPARE, len(matrix))) < lengths[:, None]
    neighbors, scores = np.zeros(filled.shape, np.int64), np.zeros(filled.shape, np.float32)
    neighbors[filled] = others
    scores[filled] = dot_products(matrix, rows, others) / (sizes[rows] * sizes[others])
    neighbors, scores = best_first(neighbors, scores, k)
    full = np.flatnonzero(lengths == k + _SPARE)
    for row in full[rough[np.cumsum(lengths)[full] - 1] >= scores[full, -1]]:
        products = matrix @ matrix[first + row]
        products[first + row] = 0
        exact = products / np.where(sizes > 0, sizes * sizes[first + row], 1)
        neighbors[row], scores[row] = best_first(np.arange(len(matrix)), exact, k)
    listed = scores > 0
    return listed.sum(axis=1), neighbors[listed], scores[listed]
