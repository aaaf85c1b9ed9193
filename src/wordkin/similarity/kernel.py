"""The sums s between a tile of words and the words after it, for every measure.

The tile's contexts are indexed in two ways. Those that many of its words have are laid out densely
and summed in vector registers. The rest get posting lists, which scatter into one row of sums that
is small enough to stay in the first-level cache. Indices are unsigned, which spares Numba's test
for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordkin.core.arrays import Floats
from wordkin.core.jit import SIMD_WIDTH, Simd, inline, leaf, prefetch, simd_sum
from wordkin.similarity import formulas
from wordkin.similarity.candidates import Candidates, Rows, add_all, add_some
from wordkin.similarity.formulas import Term
from wordkin.similarity.operands import SPARE_BITS

U = np.uint64
Places = NDArray[np.uint32]

# Rows are summed against the dense contexts so many at a time, while a panel stays in the cache.
BATCH = 256
_DENSE = 0xFFFFFFFF
_AHEAD = 12

# The terms that can be summed in vector registers.
SIMD_TERMS = (Term.PRODUCT, Term.MINIMUM, Term.SUM, Term.SKETCH)


def _panel_term(kind: int, x: Simd, y: Simd) -> Simd:
    """Give a dense context's term. A word that lacks the context has y = 0, and adds nothing."""
    added: Simd = formulas.term(kind, x, y)
    return added if kind in (Term.PRODUCT, Term.MINIMUM) else added.where(y)


term = inline(formulas.term)
sum_panel = simd_sum(_panel_term, SIMD_TERMS)


class Index(NamedTuple):
    """A tile by context, filled one word after another.

    A context's `postings` lie within ``spans[context]``. Each is a weight with a word in its
    `SPARE_BITS`, so that one fetch from memory brings both. For a dense context the span holds its
    place in a panel instead, and ends in `_DENSE`. Each panel is `panel` long and for `SIMD_WIDTH`
    words. Summing them waits mostly for memory, so they are `singles` if that loses nothing.
    Otherwise they are the start of `postings`.
    """

    spans: Places
    postings: NDArray[np.int64]
    singles: NDArray[np.float32]
    panel: int


class Batch(NamedTuple):
    """The entries that some rows share with the tile, and their sums against it.

    Row r's dense entries lie between ``ends[r, 0]`` and ``ends[r + 1, 0]``; its sparse ones are
    given likewise by the second column.
    """

    ends: NDArray[np.int64]
    places: Places
    dense_weights: Floats
    spans: Places
    sparse_weights: Floats
    dense_sums: Floats
    sums: Floats
    touched: NDArray[np.uint16]


def search_sparse(
    rows: Rows,
    contexts: int,
    kind: Term,
    dense_share: float,
    single: bool,
    candidates: Candidates,
    row_range: range,
) -> None:
    """Add the pairs that the rows in a range make with the tile's earlier words."""
    size = len(candidates.best.thresholds)
    width = -(-size // SIMD_WIDTH) * SIMD_WIDTH
    # NumPy makes the large arrays, since it asks for huge pages and Numba does not.
    spans = np.zeros((contexts, 2), np.uint32)
    least = max(dense_share * width, 4)
    panels = width // SIMD_WIDTH
    panel, filled = _lay_out(
        rows, candidates.first, candidates.first + size, spans, least, 0 if single else panels
    )
    singles = _aligned(single * (panels * panel // 2 + 1)).view(np.float32)
    index = Index(spans, _aligned(filled + 4).view(np.int64), singles, panel)
    edges = np.append(np.arange(candidates.first, row_range.stop, BATCH), row_range.stop)
    longest = 2 * np.diff(rows.offsets[edges]).max() + _AHEAD + 1
    batch = Batch(
        np.zeros((BATCH + 1, 2), np.int64),
        np.empty(longest, np.uint32),
        np.empty(longest),
        np.zeros((longest, 2), np.uint32),
        np.empty(longest),
        # Rows a power of two apart would share their cache sets.
        _aligned(BATCH * (width + 8) * (panel > 0)),
        _aligned(width + 8),
        np.empty(width, np.uint16),
    )
    _search(rows, int(kind), index, batch, candidates, row_range.start, row_range.stop)


def _aligned(size: int) -> Floats:
    """Zeros that start on a cache line."""
    zeros = np.zeros(size + 8)
    skip = -(zeros.ctypes.data >> 3) & 7
    return zeros[skip : skip + size]


@leaf
def _lay_out(
    rows: Rows, first: int, end: int, spans: Places, least: float, panels: int
) -> tuple[int, int]:
    """Give each context its empty span. Returns a panel's length, and that of all the weights."""
    for i in range(U(rows.offsets[first]), U(rows.offsets[end])):
        spans[rows.columns[i], 1] += 1
    panel = 0
    for context in range(len(spans)):
        panel += SIMD_WIDTH * (spans[context, 1] >= least)
    place, filled = (
        0,
        panel * panels + 1,
    )  # a dense entry is also written at 0, which spares a branch
    for context in range(len(spans)):
        words = spans[context, 1]
        if words >= least:
            spans[context, 0], spans[context, 1] = place, _DENSE
            place += SIMD_WIDTH
        else:
            spans[context, 0] = spans[context, 1] = filled
            filled += words
    return panel, filled


@leaf
def _search(
    rows: Rows, kind: int, index: Index, batch: Batch, candidates: Candidates, start: int, end: int
) -> None:
    first, size = candidates.first, len(candidates.best.thresholds)
    ends, sums, dense_sums, stride = batch.ends, batch.sums, batch.dense_sums, len(batch.sums)
    for row in range(first, min(start, first + size)):
        _gather(rows, row, row - first, index, batch, 0)
    for top in range(start, end, BATCH):
        height = min(BATCH, end - top)
        for r in range(height):
            _gather(
                rows, top + r, top + r - first if top + r - first < size else -1, index, batch, r
            )
        for left in range(0, size if ends[height, 0] else 0, SIMD_WIDTH):
            panel = left // SIMD_WIDTH * index.panel
            singles, doubles = index.singles[panel:], index.postings.view(np.float64)[panel:]
            for r in range(max(0, first + left + 1 - top), height):
                low, high = ends[r, 0], ends[r + 1, 0]
                if low < high:
                    entries = batch.dense_weights[low:high], batch.places[low:high]
                    if len(index.singles):
                        sum_panel(kind, *entries, singles, dense_sums[r * stride + left :])
                    else:
                        sum_panel(kind, *entries, doubles, dense_sums[r * stride + left :])
        for r in range(height):
            earlier = min(size, top + r - first)
            any_dense = ends[r, 0] < ends[r + 1, 0]
            if any_dense:
                for word in range(U(earlier)):
                    sums[word] = dense_sums[U(r * stride) + word]
            work = _scatter(kind, index, batch, ends[r, 1], ends[r + 1, 1])
            if any_dense or 8 * work > earlier or candidates.include_disjoint:
                add_all(candidates, rows, top + r, sums, earlier)
            elif work:
                # A very sparse space does not pay for the pairs that share nothing.
                work = 0
                for entry in range(ends[r, 1], ends[r + 1, 1]):
                    for place in range(batch.spans[entry, 0], batch.spans[entry, 1]):
                        batch.touched[work] = index.postings[place] & SPARE_BITS
                        work += 1
                add_some(candidates, rows, top + r, sums, batch.touched, work)


@leaf
def _gather(rows: Rows, row: int, word: int, index: Index, batch: Batch, r: int) -> None:
    """List a row's entries as row r of the batch. If it is the tile's `word`, index it too.

    No branch here depends on the data, so the cache misses overlap.
    """
    d, s = U(batch.ends[r, 0]), U(batch.ends[r, 1])
    in_panel = U(word // SIMD_WIDTH * index.panel + word % SIMD_WIDTH)
    last = U(len(rows.columns) - 1)
    for i in range(U(rows.offsets[row]), U(rows.offsets[row + 1])):
        prefetch(index.spans, U(2) * rows.columns[min(i + U(4 * _AHEAD), last)])
        context, weight = rows.columns[i], rows.weights[i]
        start, end = index.spans[context, 0], index.spans[context, 1]
        dense = end == _DENSE
        batch.places[d], batch.dense_weights[d] = start, weight
        batch.spans[s, 0], batch.spans[s, 1], batch.sparse_weights[s] = start, end, weight
        d += U(dense)
        s += U((start < end) & ~dense)
        if word >= 0:
            prefetch(index.postings, index.spans[rows.columns[min(i + U(_AHEAD), last)], 0])
            bits = np.float64(weight).view(np.int64)
            if len(index.singles):
                index.singles[in_panel + start if dense else U(len(index.singles) - 1)] = weight
                index.postings[U(0) if dense else U(end)] = bits + word
            else:
                index.postings[in_panel + start if dense else U(end)] = bits + word * ~dense
            index.spans[context, 1] = end + np.uint32(not dense)
    batch.ends[r + 1, 0], batch.ends[r + 1, 1] = d, s


@leaf
def _scatter(kind: int, index: Index, batch: Batch, begin: int, stop: int) -> int:
    """Add one row's terms along the posting lists, and return their number."""
    # Naming the term in each branch takes the choice out of the loops.
    if kind == Term.PRODUCT:
        return _add_terms(Term.PRODUCT, index, batch, begin, stop)
    if kind == Term.MINIMUM:
        return _add_terms(Term.MINIMUM, index, batch, begin, stop)
    if kind == Term.SUM:
        return _add_terms(Term.SUM, index, batch, begin, stop)
    return _add_terms(kind, index, batch, begin, stop)


@inline
def _add_terms(kind: int, index: Index, batch: Batch, begin: int, stop: int) -> int:
    spans, sums, postings = batch.spans, batch.sums, index.postings
    work, spare = U(0), U(len(sums) - 4)
    for entry in range(U(begin), U(stop)):
        for line in range(3):
            ahead = spans[entry + U(_AHEAD), 0] + U(8 * line)
            prefetch(postings, min(ahead, U(spans[entry + U(_AHEAD), 1])))
        x, i, end = batch.sparse_weights[entry], U(spans[entry, 0]), U(spans[entry, 1])
        work += end - i
        while i + U(4) < end:
            for j in range(4):
                posting = postings[i + U(j)]
                sums[U(posting & SPARE_BITS)] += term(kind, x, _weight(posting))
            i += U(4)
        # Most lists are short. Running over their ends into spare sums beats a mispredicted exit.
        for j in range(4):
            posting = postings[i + U(j)]
            word = U(posting & SPARE_BITS) if i + U(j) < end else spare + U(j)
            sums[word] += term(kind, x, _weight(posting))
    return np.int64(work)  # type: ignore[return-value]


@inline
def _weight(posting: int) -> float:
    return np.int64(posting & ~SPARE_BITS).view(np.float64)
