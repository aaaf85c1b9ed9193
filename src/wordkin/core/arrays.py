"""Array types, and the few operations on sparse rows that SciPy lacks or makes copies for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Floats = NDArray[np.float64]


def narrow(numbers: Array) -> Array:
    """The smallest type that holds the numbers, for keeping. Widen before computing."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def with_data(matrix: sparse.csr_array, values: Array) -> sparse.csr_array:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def masked(matrix: sparse.csr_array, kept: Array) -> sparse.csr_array:
    """The matrix with only some of its stored values."""
    offsets = np.zeros_like(matrix.indptr)
    np.cumsum(row_sums(matrix, kept, offsets.dtype), out=offsets[1:])
    places = (np.compress(kept, matrix.data), np.compress(kept, matrix.indices), offsets)
    return sparse.csr_array(places, matrix.shape)


def row_sums(matrix: sparse.csr_array, values: Array, dtype: Any = np.float64) -> Array:
    """Each row's sum of the values that lie beside its stored ones."""
    sums = np.zeros(matrix.shape[0], dtype)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = np.add.reduceat(values, matrix.indptr[filled], dtype=dtype)
    return sums


def by_row(matrix: sparse.csr_array, values: Array) -> Array:
    """Each row's value, beside each of its stored ones."""
    return np.repeat(values, np.diff(matrix.indptr))


def frozen(array: Array) -> Array:
    """A read-only view. Stored arrays are read-only, and Numba would compile once for each kind."""
    view = array.view()
    view.flags.writeable = False
    return view


def sorted_distinct(numbers: Array) -> Array:
    """`np.unique`, which would hash, and take several times as long as this sort."""
    ordered = np.sort(numbers, axis=None)
    return np.compress(np.diff(ordered, prepend=ordered[:1] - 1), ordered)
