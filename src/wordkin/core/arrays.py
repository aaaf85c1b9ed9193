"""Array types, and the few operations on sparse rows that SciPy lacks or makes copies for."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Floats = NDArray[np.float64]
Matrix = sparse.csr_array | Array


def narrow(numbers: Array) -> Array:
    """Cast numbers to the smallest type that holds them, for storage. Widen before computing."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def with_data(matrix: sparse.csr_array, values: Array) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def masked(matrix: sparse.csr_array, kept: Array) -> sparse.csr_array:
    """Keep only the stored values that a mask selects."""
    offsets = np.zeros_like(matrix.indptr)
    np.cumsum(row_sums(matrix, kept, offsets.dtype), out=offsets[1:])
    places = (np.compress(kept, matrix.data), np.compress(kept, matrix.indices), offsets)
    return sparse.csr_array(places, matrix.shape)


def row_sums(matrix: sparse.csr_array, values: Array, dtype: Any = np.float64) -> Array:
    """Sum `values`, which has one for each stored value of the matrix, within each row."""
    return run_sums(matrix.indptr, values, dtype)


def run_edges(values: Array) -> Array:
    """Find where each run of equal values starts, and where the last one ends."""
    edge = np.ones(len(values) + 1, np.bool_)
    np.not_equal(values[1:], values[:-1], out=edge[1:-1])
    return np.flatnonzero(edge)


def run_sums(offsets: Array, values: Array, dtype: Any = np.float64) -> Array:
    """Sum the values between each offset and the next."""
    sums = np.zeros(len(offsets) - 1, dtype)
    filled = np.flatnonzero(np.diff(offsets))
    sums[filled] = np.add.reduceat(values, offsets[filled], dtype=dtype)
    return sums


def row_blocks(offsets: Array, size: int) -> list[slice]:
    """Split the rows into runs that hold about `size` stored values each."""
    edges = np.unique([0, *np.searchsorted(offsets, range(0, offsets[-1], size)), len(offsets) - 1])
    return [slice(*ends) for ends in pairwise(edges.tolist())]


def by_row(matrix: sparse.csr_array, values: Array) -> Array:
    """Repeat each row's value once for each stored value in that row."""
    return np.repeat(values, np.diff(matrix.indptr))


def frozen(array: Array) -> Array:
    """View an array as read-only, as stored ones are, so that Numba compiles only one version."""
    view = array.view()
    view.flags.writeable = False
    return view


def descending(scores: Array) -> Array:
    """Give 32-bit numbers that rise as scores fall, in single precision."""
    bits = (scores.astype(np.float32) + 0).view(np.int32)  # adding turns -0 into 0
    return (~_ordered(bits)).astype(np.int64)


def best_first(numbers: Array, scores: Array, k: int) -> tuple[Array, Array]:
    """Keep the k best along the last axis: high scores first and, among equals, low numbers.

    One plain sort of both together is many times faster than sorting by two keys.
    """
    keys = descending(scores) << 32 | numbers
    if 4 * k < keys.shape[-1]:
        keys = np.partition(keys, k)[..., :k]
    keys.sort()
    keys = keys[..., :k]
    return keys.astype(np.int32), _ordered(~(keys >> 32).astype(np.int32)).view(np.float32)


def _ordered(bits: Array) -> Array:
    """Make the bits of singles sort as their values do, or undo that."""
    ordered: Array = bits ^ (bits >> 31 & 0x7FFFFFFF)
    return ordered


def sorted_distinct(numbers: Array) -> Array:
    """Do as `np.unique`, but by sorting, which is several times faster than its hashing."""
    ordered = np.sort(numbers, axis=None)
    return np.compress(np.diff(ordered, prepend=ordered[:1] - 1), ordered)
