"""The sums s between a tile of words and the words after it, for every measure.

The tile's contexts are indexed in two ways. Those that many of its words have are laid out densely
and summed in vector registers. The rest get posting lists, which scatter into one row of sums that
is small enough to stay in the first-level cache.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordkin.core.jit import inline, kernel
from wordkin.similarity import formulas
from wordkin.similarity.formulas import Term
from wordkin.similarity.lanes import LANES, sum_lanes
from wordkin.similarity.offers import Offers, Rows, offer_all, offer_some

U = np.uint64
Floats = NDArray[np.float64]
Places = NDArray[np.uint32]

# Words are summed against the dense contexts so many at a time, which keeps a panel in the cache.
BATCH = int(__import__("os").environ.get("WB", 256))
# A context is dense if this share of the tile's words has it.
DENSE_SHARE = float(__import__("os").environ.get("WD", 0.1))

term = inline(formulas.term)


class Index(NamedTuple):
    """A tile by context. `slots` numbers its contexts from 1, the `dense` ones first.

    A sparse slot's postings are ``words[i]`` and ``weights[i]`` within ``spans[slot]``. `panels`
    holds the dense slots' weights, `LANES` words at a time.
    """

    slots: Places
    dense: int
    panels: Floats
    spans: Places
    words: NDArray[np.uint16]
    weights: Floats


@kernel
def index_tile(rows: Rows, contexts: int, first: int, end: int, dense_share: float) -> Index:
    """Make room for the tile's postings, and fill its panels."""
    entries = rows.columns[rows.offsets[first] : rows.offsets[end]]
    slots = np.zeros(contexts, np.uint32)
    seen = np.empty(len(entries) + 1, np.uint32)
    distinct = U(0)
    for column in entries:
        seen[distinct] = column
        distinct += U(slots[column] == 0)
        slots[column] += 1
    width = -(-(end - first) // LANES) * LANES
    least = max(dense_share * width, 4)
    dense = 0
    for column in seen[:distinct]:
        dense += slots[column] >= least
    spans = np.zeros((int(distinct) + 1, 2), np.uint32)
    next_dense, next_sparse, filled = 1, dense + 1, 0
    for column in seen[:distinct]:
        if slots[column] >= least:
            slots[column] = next_dense
            next_dense += 1
        else:
            spans[next_sparse, 0] = spans[next_sparse, 1] = filled
            filled += slots[column]
            slots[column] = next_sparse
            next_sparse += 1
    panels = _aligned(width * dense)
    for word in range(end - first if dense else 0):
        start = word // LANES * LANES * dense + word % LANES - LANES
        for i in range(U(rows.offsets[first + word]), U(rows.offsets[first + word + 1])):
            slot = slots[rows.columns[i]]
            if slot <= dense:
                panels[U(start + slot * LANES)] = rows.weights[i]
    return Index(slots, dense, panels, spans, np.empty(filled, np.uint16), np.empty(filled))


@kernel
def post(index: Index, rows: Rows, row: int, word: int) -> None:
    """Add a tile's word to its posting lists."""
    slots, dense, _, spans, words, weights = index
    for i in range(U(rows.offsets[row]), U(rows.offsets[row + 1])):
        slot = slots[rows.columns[i]]
        if slot > dense:
            place = spans[slot, 1]
            words[place], weights[place] = word, rows.weights[i]
            spans[slot, 1] += 1


@kernel
def search_sparse(
    rows: Rows, kind: int, index: Index, offers: Offers, start: int, end: int
) -> None:
    """Offer the pairs that the rows from `start` to `end` make with the tile's earlier words."""
    first, size = offers.first, len(offers.best.floors)
    width = -(-size // LANES) * LANES
    for row in range(first, min(start, first + size)):
        post(index, rows, row, row - first)
    longest = 1
    for batch in range(start, end, BATCH):
        longest = max(longest, rows.offsets[min(batch + BATCH, end)] - rows.offsets[batch] + 1)
    # Each row's entries that the tile shares: dense ones by place in a panel, the rest by slot.
    places, dense_weights = np.empty(longest, np.uint32), np.empty(longest)
    slots, sparse_weights = np.empty(longest, np.uint32), np.empty(longest)
    ends = np.zeros((BATCH + 1, 2), np.int64)
    stride = width + 8  # rows a power of two apart would share their cache sets
    dense_sums, sums = _aligned(BATCH * stride if index.dense else 0), _aligned(width)
    touched = np.empty(width, np.uint16)
    spans, words, weights = index.spans, index.words, index.weights
    for batch in range(start, end, BATCH):
        height = min(BATCH, end - batch)
        d, s = U(0), U(0)
        for r in range(height):
            for i in range(U(rows.offsets[batch + r]), U(rows.offsets[batch + r + 1])):
                slot = index.slots[rows.columns[i]]
                places[d], slots[s] = (slot - 1) * LANES, slot
                dense_weights[d] = sparse_weights[s] = rows.weights[i]
                d += U((slot > 0) & (slot <= index.dense))
                s += U(slot > index.dense)
            ends[r + 1, 0], ends[r + 1, 1] = d, s
        for lane in range(0, min(size, batch + height - first) if d else 0, LANES):
            for r in range(height):
                begin, stop = ends[r, 0], ends[r + 1, 0]
                if begin < stop:
                    panel, into = lane * index.dense, r * stride + lane
                    sum_lanes(
                        kind,
                        index.panels,
                        panel,
                        places,
                        dense_weights,
                        begin,
                        stop,
                        dense_sums,
                        into,
                    )
        for r in range(height):
            row = batch + r
            earlier = min(size, row - first)
            any_dense = ends[r, 0] < ends[r + 1, 0]
            if any_dense:
                for word in range(U(earlier)):
                    sums[word] = dense_sums[U(r * stride) + word]
            begin, stop = ends[r, 1], ends[r + 1, 1]
            work = _scatter(kind, spans, words, weights, slots, sparse_weights, begin, stop, sums)
            if any_dense or 8 * work > earlier or offers.ranks_strangers:
                offer_all(offers, rows, row, sums, earlier)
            elif work:
                # A very sparse space does not pay for the pairs that share nothing.
                work = 0
                for slot in slots[begin:stop]:
                    for place in range(spans[slot, 0], spans[slot, 1]):
                        touched[work] = words[place]
                        work += 1
                offer_some(offers, rows, row, sums, touched, work)
            if earlier < size:
                post(index, rows, row, earlier)


@kernel
def _scatter(
    kind: int,
    spans: Places,
    words: NDArray[np.uint16],
    weights: Floats,
    slots: Places,
    own: Floats,
    begin: int,
    stop: int,
    sums: Floats,
) -> int:
    """Add one row's terms along the posting lists, and return their number."""
    work = 0
    for entry in range(U(begin), U(stop)):
        x, start, end = own[entry], U(spans[slots[entry], 0]), U(spans[slots[entry], 1])
        work += np.int64(end - start)
        # Naming the term in each branch takes the choice out of the inner loop.
        if kind == Term.PRODUCT:
            _add(Term.PRODUCT, x, words, weights, start, end, sums)
        elif kind == Term.MINIMUM:
            _add(Term.MINIMUM, x, words, weights, start, end, sums)
        elif kind == Term.SUM:
            _add(Term.SUM, x, words, weights, start, end, sums)
        else:
            _add(kind, x, words, weights, start, end, sums)
    return work


@inline
def _add(
    kind: int,
    x: float,
    words: NDArray[np.uint16],
    weights: Floats,
    start: np.uint64,
    end: np.uint64,
    sums: Floats,
) -> None:
    for i in range(start, end):
        sums[words[i]] += term(kind, x, weights[i])


@kernel
def _aligned(size: int) -> Floats:
    """Zeros that start on a cache line."""
    zeros = np.zeros(size + 8)
    skip = -(np.int64(zeros.ctypes.data) >> 3) & 7
    return zeros[skip : skip + size]
