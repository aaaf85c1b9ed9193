"""Checking a user's own matrix of words by contexts."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Matrix
from wordkin.core.errors import InputError, OptionError
from wordkin.core.strings import from_codes, normalized

# The relation of a context that is a matrix's column.
COLUMN = "column"


def checked_matrix(matrix: Any) -> Matrix:
    """Convert to an array of floats, or to sorted CSR without zeros. The input is not changed."""
    if np.ndim(matrix) != 2:
        raise OptionError("The matrix must have two dimensions: words by contexts.")
    if not sparse.issparse(matrix):
        matrix = values = np.array(matrix, np.float64)
    else:
        matrix = sparse.csr_array(cast(Any, matrix))
        if matrix.dtype != np.float32:
            matrix = matrix.astype(np.float64, copy=False)
        if not matrix.has_canonical_format or not matrix.data.all():
            matrix = matrix.astype(np.float64, copy=True)
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
        values = matrix.data
    if not np.isfinite(values).all():
        raise InputError("The matrix holds NaN or infinity.")
    result: Matrix = matrix
    return result


def checked_names(names: Sequence[str], size: int, noun: str, axis: str) -> pl.Series:
    """Normalize the names of a matrix's rows or columns, which must be distinct."""
    if isinstance(names, str) or len(names) != size:
        raise OptionError(f"Give a list of {size:,} {noun}s, one for each {axis}.")
    strings = normalized(pl.Series(noun, list(map(str, names)), pl.String))
    if len(repeated := strings.filter(strings.is_duplicated())):
        raise OptionError(f"The {noun} {repeated[0]!r} is given twice.")
    return strings


def triples_of(matrix: Any, words: Sequence[str], contexts: Sequence[str] | None) -> pl.DataFrame:
    """List a matrix's counts as a shard of triples does: word, relation, context and count."""
    cells = sparse.coo_array(checked_matrix(matrix))
    height, width = cells.shape
    rows = checked_names(words, height, "word", "row")
    named = list(map(str, range(width))) if contexts is None else contexts
    columns = checked_names(named, width, "context", "column")
    if not cells.nnz:
        raise InputError("The matrix holds no counts.")
    if ((cells.data < 0) | (cells.data % 1 != 0) | (cells.data > 2**53)).any():
        raise InputError(
            "Counts are whole numbers from 0 to 2⁵³. For weights, use Space.from_matrix."
        )
    return pl.select(
        word=from_codes(cells.row, rows),
        relation=pl.lit(COLUMN, pl.Enum([COLUMN])),
        context=from_codes(cells.col, columns),
        count=pl.Series(cells.data.astype(np.int64)),
    )
