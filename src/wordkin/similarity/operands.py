"""A part of speech's vectors, as one measure takes them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordkin.core.arrays import (
    Array,
    Floats,
    Matrix,
    by_row,
    masked,
    row_blocks,
    row_sums,
    run_sums,
    with_data,
)
from wordkin.core.errors import OptionError
from wordkin.core.registry import Variant
from wordkin.similarity.formulas import CANCELLED, Term, can_divide, divisor, term
from wordkin.similarity.functions import FunctionOperands
from wordkin.similarity.measures import AnyMeasure, FunctionMeasure, Measure, Takes

# The last bits of a sparse weight are cleared, and the kernel keeps a word's number there. That
# leaves eleven digits, where a score has seven.
SPARE_BITS = 0xFFFF


def check_measure(
    variant: Variant[AnyMeasure], *, reduced: bool, signed: bool, reranked: bool
) -> None:
    measure = variant()
    if reranked and measure.is_distance:
        raise OptionError(f"Only a similarity can be re-ranked, and {variant} is a distance.")
    if reduced and measure.refuses_reduced:
        raise OptionError(
            f"The measure {variant} is not defined on the signed, dense values that SVD gives. "
            "Use cosine, euclidean or cityblock, or leave out --reduce."
        )
    if signed and measure.refuses_negatives:
        raise OptionError(
            f"The measure {variant} is not defined on negative weights. "
            "Use a weighting without them, such as ppmi, or a measure such as cosine or lin. "
            "A measure of your own can leave them out with takes=Takes.POSITIVE_PART."
        )


@dataclass(frozen=True, eq=False)
class Operands:
    """The rows that terms are summed over, and each size (a or b). Only products stay dense.

    `single` says that single precision holds every weight exactly, and `signed` that negative
    scores are listed too.
    """

    measure: Measure
    matrix: Matrix
    sizes: Floats
    single: bool = False
    signed: bool = False

    @classmethod
    def of(cls, matrix: Matrix, measure: Measure) -> "Operands":
        plain_product = measure.takes is Takes.ANY and measure.term is Term.PRODUCT
        if isinstance(matrix, np.ndarray) and plain_product:
            return cls(measure, matrix, _sizes(measure, (matrix**measure.power).sum(axis=1)))
        rows = _prepared(matrix, measure)
        takes = measure.takes
        single = takes is Takes.PRESENCE or (
            matrix.dtype == np.float32 and takes is not Takes.SHARES
        )
        lists_all = takes is Takes.ALL_DIMENSIONS and not (
            measure.is_distance or measure.shared_only
        )
        if not single:
            rows = with_data(rows, (rows.data.view(np.int64) & ~SPARE_BITS).view(np.float64))
        sums = np.zeros(rows.shape[0])
        for block in row_blocks(rows.indptr, 1 << 17):  # which spares a copy of all the weights
            offsets = rows.indptr[block.start : block.stop + 1]
            powers = rows.data[offsets[0] : offsets[-1]] ** measure.power
            sums[block] = run_sums(offsets - offsets[0], powers)
        single &= not measure.shared_only  # its marks of a shared context are too small
        return cls(measure, rows, _sizes(measure, sums), single, lists_all and has_negatives(rows))

    def terms(self, row: int, other: int) -> tuple[Array, Floats]:
        """List the columns that two rows share, and each one's term."""
        matrix = self.matrix
        if isinstance(matrix, np.ndarray):
            return np.arange(matrix.shape[1]), matrix[row] * matrix[other]
        x, y = (slice(*matrix.indptr[own : own + 2]) for own in (row, other))
        columns = matrix.indices[x], matrix.indices[y]
        shared, in_x, in_y = np.intersect1d(*columns, True, return_indices=True)
        return shared, term(self.measure.term, matrix.data[x][in_x], matrix.data[y][in_y])

    def scores(self, rows: Array, others: Array) -> Floats:
        """Score pairs of rows. A similarity whose divisor is not positive is 0."""
        from wordkin.similarity.pair_kernels import dense_sums, term_sums

        matrix, kind = self.matrix, self.measure.term
        if isinstance(matrix, np.ndarray):
            sums = dense_sums(matrix, kind, rows, others)
        elif matrix.nnz == np.prod(matrix.shape):  # where every dimension counts, so does a 0
            sums = dense_sums(matrix.data.reshape(matrix.shape), kind, rows, others)
        else:
            sums = term_sums(matrix, kind, rows, others)
        return self.close(sums, rows, others)

    def close(self, s: Floats, rows: Array, others: Array) -> Floats:
        """Apply the closing formula to each pair's sum of terms."""
        a, b, closing = self.sizes[rows], self.sizes[others], self.measure.closing
        if not closing.distance:
            below = divisor(closing, s, a, b)
            scores: Floats = np.zeros_like(s)
            np.divide(closing.shared * s, below, out=scores, where=can_divide(closing, s, below))
            return scores
        distances: Floats = a + b - closing.shared * s
        cancelled = np.flatnonzero(distances <= CANCELLED * (a + b))
        distances[cancelled] = 0
        if self.measure.sums_differences:
            differences = abs(self.matrix[rows[cancelled]] - self.matrix[others[cancelled]])
            distances[cancelled] = (differences ** int(self.measure.power)).sum(axis=1)
        return np.sqrt(distances) if closing.root else distances


def operands_of(matrix: Matrix, measure: AnyMeasure) -> Operands | FunctionOperands:
    if isinstance(measure, FunctionMeasure):
        return FunctionOperands(measure, matrix)
    return Operands.of(matrix, measure)


def _sizes(measure: Measure, sums: Floats) -> Floats:
    """Apply a measure's `size`, which may be a user's, and check what the search relies on."""
    with np.errstate(all="ignore"):
        sizes = np.array(np.broadcast_to(measure.size(sums), sums.shape), np.float64)
        ends = (sums.argmin(), sums.argmax()) if len(sums) else ()
        alone = [np.ravel(measure.size(sums[[row]]))[0] for row in ends]
    # A word without contexts has no similarity to any other, whatever its size.
    sizes[(sums == 0) & ~np.isfinite(sizes) & (not measure.is_distance)] = 0
    wrong = ~np.isfinite(sizes) | ((sizes < 0) & measure.is_distance)
    if wrong.any():
        raise OptionError(
            f"The measure's size is {sizes[wrong][0]:g} for a word whose weights sum to "
            f"{sums[wrong][0]:g}. It must be finite and, in a distance, not negative."
        )
    if any(
        np.isfinite(x) and not np.isclose(x, sizes[r]) for x, r in zip(alone, ends, strict=True)
    ):
        raise OptionError("The measure's size must depend on each word's own sum alone.")
    return sizes


def _prepared(matrix: Matrix, measure: Measure) -> sparse.csr_array:
    takes = measure.takes
    if takes is Takes.ALL_DIMENSIONS and has_negatives(matrix):
        if not isinstance(matrix, np.ndarray):
            raise OptionError("signed=true is for dense vectors, such as --reduce gives.")
        return with_data(sparse.csr_array(np.ones_like(matrix)), matrix.ravel())
    rows = sparse.csr_array(matrix)
    if takes is Takes.PRESENCE:
        return with_data(rows, np.ones(rows.nnz))
    rows = with_data(rows, rows.data.astype(np.float64, copy=False))
    if takes is Takes.SHARES:
        return with_data(rows, rows.data / by_row(rows, row_sums(rows, rows.data)))
    if takes is Takes.POSITIVE_PART and has_negatives(rows):
        return masked(rows, rows.data > 0)
    if takes is Takes.MAGNITUDES and has_negatives(rows):
        halves = [masked(rows, rows.data > 0), -masked(rows, rows.data < 0)]
        if measure.shared_only:
            # Opposite signs add nothing, yet s must show that the context is shared.
            halves.append(with_data(rows, np.full(rows.nnz, np.finfo(np.float64).tiny)))
        return sparse.csr_array(sparse.hstack(halves, format="csr"))
    return rows


def has_negatives(matrix: Matrix) -> bool:
    return bool((matrix if isinstance(matrix, np.ndarray) else matrix.data).min(initial=0) < 0)
