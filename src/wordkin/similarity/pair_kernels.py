"""Loops over given pairs of rows. Each lays one row out by column, and runs along the other."""

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, Floats, frozen
from wordkin.core.jit import helper, inline, leaf
from wordkin.similarity.formulas import Term, term

_LaidOut = tuple[Array, Array, Array, Array, Array, Array, Array, Array]
_term = inline(term)
_DENSE_VALUES = 1 << 18
_EACH_FOURTH_BIT = np.uint64(0x1111111111111111)


def dense_sums(matrix: Array, kind: Term, rows: Array, others: Array) -> Floats:
    """Sum a measure's term over all columns of each pair of rows, copying only a few at a time."""
    sums, step = np.zeros(len(rows)), 1 + _DENSE_VALUES // max(matrix.shape[1], 1)
    for start in range(0, len(rows), step):
        some = slice(start, start + step)
        sums[some] = term(kind, matrix[rows[some]], matrix[others[some]]).sum(
            axis=1, dtype=np.float64
        )
    return sums


def dot_products(matrix: Floats, rows: Array, others: Array) -> Floats:
    """Multiply pairs of dense rows, without copying them."""
    sums = np.zeros(len(rows))
    _dot_products(frozen(np.ascontiguousarray(matrix)), rows, others, sums)
    return sums


def term_sums(matrix: sparse.csr_array, kind: Term, rows: Array, others: Array) -> Floats:
    """Sum a measure's term over the columns that each pair shares."""
    sums = np.zeros(len(rows))
    _term_sums(*_laid_out(matrix, rows, others), int(kind), sums)
    return sums


def class_sums(
    matrix: sparse.csr_array, classes: Array, size: int, rows: Array, others: Array
) -> tuple[Floats, Floats]:
    """Sum the products of each pair's weights within each of `size` classes of columns.

    The second result has, for each pair, the number of shared columns, the largest product, and
    the sums of the row's squared weights and of the other's on those columns.
    """
    products, totals = np.zeros((len(rows), size)), np.zeros((len(rows), 4))
    _class_sums(*_laid_out(matrix, rows, others), frozen(classes), products, totals)
    totals[:, 2:] = np.where((rows > others)[:, None], totals[:, :1:-1], totals[:, 2:])
    return products, totals


def shared_passages(occurrences: sparse.csr_array, rows: Array, others: Array) -> Array:
    """Count the sentences, stretches of four sentences and sections that have both of a pair."""
    counts = np.zeros((len(rows), 3), np.int32)
    _shared_passages(*_laid_out(occurrences, rows, others), counts)
    return counts


def _laid_out(matrix: sparse.csr_array, rows: Array, others: Array) -> _LaidOut:
    """Give a kernel's first arguments. The earlier row is the commoner word's and mostly the
    longer, so that is laid out, once for all its pairs, and a pair costs only the shorter.
    """
    first, second = (pick(rows, others).astype(np.int64) for pick in (np.minimum, np.maximum))
    order = np.argsort(first * matrix.shape[0] + second)
    offsets = matrix.indptr.astype(np.int64)
    columns = frozen(matrix.indices.astype(np.int32, copy=False)).view(np.uint32)
    dense = np.full(matrix.shape[1], -1, matrix.indptr.dtype)
    places = np.empty(np.diff(offsets).max(initial=0) + 1, np.uint64)
    return offsets, columns, frozen(matrix.data), first, second, order, dense, places


@helper
def _meet(
    offsets: Array,
    columns: Array,
    laid: int,
    row: int,
    other: int,
    dense: Array,
    places: Array,
) -> int:
    """Lay `row` out unless it is `laid` already, and list where `other` has one of its columns.

    `dense` gives each column its place among the values, so what other rows left needs no clearing.
    """
    start, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1])
    if row != laid:
        for i in range(start, end):
            dense[columns[i]] = i
    found = np.uint64(0)
    for i in range(np.uint64(offsets[other]), np.uint64(offsets[other + 1])):
        places[found] = i  # without a branch, which would be mispredicted
        found += np.uint64(np.uint64(dense[columns[i]]) - start < end - start)
    return np.int64(found)  # type: ignore[return-value]


@leaf
def _dot_products(matrix: Floats, rows: Array, others: Array, sums: Floats) -> None:
    for pair in range(len(rows)):
        sums[pair] = np.dot(matrix[rows[pair]], matrix[others[pair]])


@leaf
def _term_sums(
    offsets: Array,
    columns: Array,
    values: Array,
    rows: Array,
    others: Array,
    order: Array,
    dense: Array,
    places: Array,
    kind: int,
    sums: Floats,
) -> None:
    laid = -1
    for pair in order:
        found = _meet(offsets, columns, laid, rows[pair], others[pair], dense, places)
        laid, total = rows[pair], 0.0
        for i in places[:found]:
            total += _term(kind, values[np.uint64(dense[columns[i]])], values[i])
        sums[pair] = total


@leaf
def _class_sums(
    offsets: Array,
    columns: Array,
    values: Array,
    rows: Array,
    others: Array,
    order: Array,
    dense: Array,
    places: Array,
    classes: Array,
    products: Floats,
    totals: Floats,
) -> None:
    laid = -1
    for pair in order:
        found = _meet(offsets, columns, laid, rows[pair], others[pair], dense, places)
        laid, largest, own, other, sums = rows[pair], 0.0, 0.0, 0.0, products[pair]
        for i in places[:found]:
            x, y = values[np.uint64(dense[columns[i]])], values[i]
            sums[classes[columns[i]]] += x * y
            largest, own, other = max(largest, x * y), own + x * x, other + y * y
        totals[pair, 0], totals[pair, 1] = found, largest
        totals[pair, 2], totals[pair, 3] = own, other


@leaf
def _shared_passages(
    offsets: Array,
    columns: Array,
    values: Array,
    rows: Array,
    others: Array,
    order: Array,
    dense: Array,
    places: Array,
    counts: Array,
) -> None:
    laid = -1
    for pair in order:
        found = _meet(offsets, columns, laid, rows[pair], others[pair], dense, places)
        laid, sentences, stretches = rows[pair], 0, 0
        for i in places[:found]:
            x, y = values[np.uint64(dense[columns[i]])], values[i]
            sentences += _count_bits(x & y)
            stretches += _count_bits(_by_stretch(x) & _by_stretch(y))
        counts[pair, 0], counts[pair, 1], counts[pair, 2] = sentences, stretches, found


@helper
def _by_stretch(bits: np.uint64) -> np.uint64:
    bits |= bits >> np.uint64(2)
    return (bits | bits >> np.uint64(1)) & _EACH_FOURTH_BIT


@helper
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:  # LLVM makes one instruction of this loop
        bits &= bits - np.uint64(1)
        count += 1
    return count


@leaf
def class_squares(
    offsets: Array, columns: Array, values: Array, classes: Array, squares: Array
) -> None:
    """Add up each row's squared weights within each class of columns."""
    for row in range(len(squares)):
        for i in range(offsets[row], offsets[row + 1]):
            squares[row, classes[columns[i]]] += values[i] * values[i]


@leaf
def overlaps(
    top: Array, by_rank: Floats, rows: Array, others: Array, dense: Floats, overlap: Floats
) -> None:
    """Compute the cosine of each pair's top neighbors. `dense` has a last place for their -1."""
    laid = 0
    for pair in range(len(rows)):
        row, other = rows[pair], others[pair]
        if row != laid or not pair:
            for rank in range(len(by_rank)):
                dense[top[laid, rank]] = 0
            for rank in range(len(by_rank)):
                dense[top[row, rank]] = by_rank[rank]
            laid, dense[-1] = row, 0
        shared = 0.0
        for rank in range(len(by_rank)):
            shared += by_rank[rank] * dense[top[other, rank]]
        overlap[pair] = shared


@leaf
def shared_letters(affixes: Array, rows: Array, others: Array, letters: Array) -> None:
    """Count the letters that each pair shares at its start, and at its end."""
    for pair in range(len(rows)):
        row, other = rows[pair], others[pair]
        for end in range(2):
            same, most = 0, affixes.shape[2]
            while same < most and 0 != affixes[row, end, same] == affixes[other, end, same]:
                same += 1
            letters[end, pair] = same


@leaf
def soft_ranks(marks: Array, ranks: Floats, rows: Array, scores: Array, found: Array) -> None:
    """Estimate each score's rank in a row's list, between the list's scores at some `ranks`.

    A true rank would jump with the rounding of a score, or among ties.
    """
    for pair in range(len(rows)):
        row, rank = rows[pair], ranks[0]
        for mark in range(1, len(ranks)):
            high, low = marks[row, mark - 1], marks[row, mark]
            passed = (high - scores[pair]) / (high - low + 0.01 * high)
            rank += (ranks[mark] - ranks[mark - 1]) * min(max(passed, 0.0), 1.0)
        found[pair] = rank


@leaf
def add_units(inputs: Array, used: Array, units: Array, sums: Array, total: Array) -> None:
    """Add rectified linear units to each pair's `total`, in an order that no batch changes.

    A unit has a weight for each `used` row of `inputs`, then its bias and its own weight.
    """
    for start in range(0, len(total), len(sums)):
        some = total[start : start + len(sums)]
        for unit in range(len(units)):
            sums[:] = units[unit, -2]
            for place in range(len(used)):
                weight, values = units[unit, place], inputs[used[place], start:]
                for i in range(len(some)):
                    sums[i] += weight * values[i]
            weight = units[unit, -1]
            for i in range(len(some)):
                some[i] += weight * max(sums[i], np.float32(0))
