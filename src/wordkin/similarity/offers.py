"""From a row's sums against a tile to scores, each offered to both words of its pair."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from wordkin.core.jit import inline, kernel
from wordkin.similarity import formulas
from wordkin.similarity.formulas import CANCELLED, Closing
from wordkin.similarity.ranking import ROW_MASK, Best, Keys, keep_largest, prune, score_key

U = np.uint64
Floats = NDArray[np.float64]

divisor = inline(formulas.divisor)


class Rows(NamedTuple):
    """A sparse matrix, and each word's number."""

    offsets: NDArray[np.int64]
    columns: NDArray[np.uint32]
    weights: Floats
    sizes: Floats


class Offers(NamedTuple):
    """Where one task's candidates go.

    The tile starts at row `first`, and `best` is for its words. The rows compared with it start at
    `start`: each gets `lengths` of the `found` keys, all above its floor; `filled[0]` is their sum.
    """

    closing: Closing
    ranks_strangers: bool
    power: int
    first: int
    best: Best
    start: int
    floors: Keys
    lengths: NDArray[np.int64]
    found: Keys
    filled: NDArray[np.int64]
    keys: Keys
    marks: NDArray[np.uint8]
    chosen: NDArray[np.uint16]


@inline
def _key(closing: Closing, strangers: bool, s: float, a: float, b: float) -> int:
    """0 for a pair that is not listed. A distance that has cancelled counts as 0 for now."""
    if closing.distance:
        apart = a + b - closing.shared * s
        apart = apart if apart > CANCELLED * (a + b) else 0.0
        return score_key(np.sqrt(apart) if closing.root else apart, True) * (strangers | (s != 0))
    below = divisor(closing, s, a, b)
    return score_key(closing.shared * s / below, False) * ((s > 0) & (below > 0))


@kernel
def offer_all(offers: Offers, rows: Rows, row: int, sums: Floats, count: int) -> None:
    """Offer the pairs with the tile's first `count` words, and clear their sums."""
    closing, strangers, keys, marks = (
        offers.closing,
        offers.ranks_strangers,
        offers.keys,
        offers.marks,
    )
    first, sizes, floors = offers.first, rows.sizes, offers.best.floors
    size, floor = sizes[row], offers.floors[row - offers.start]
    # These two loops have no branch on the data, so they run on whole vectors.
    if closing.distance:
        for word in range(U(count)):
            keys[word] = _key(closing, strangers, sums[word], size, sizes[U(first) + word])
    else:
        for word in range(U(count)):
            keys[word] = _key(closing, strangers, sums[word], size, sizes[U(first) + word])
    for word in range(U(count)):
        to_row = keys[word] + (ROW_MASK - first) - np.int64(word) > floor
        marks[word] = to_row | (keys[word] + (ROW_MASK - row) > floors[word])
    sums[:count] = 0
    marks[count : count + 64] = 0
    chosen, eights = offers.chosen, marks.view(np.uint64)
    length = U(0)
    for start in range(U(0), U(count), U(64)):
        bits = U(0)
        for i in range(8):
            # The multiplication gathers eight marks into one byte.
            packed = eights[(start >> U(3)) + U(i)] * U(0x0102040810204080) >> U(56)
            bits |= packed << U(8 * i)
        while bits:
            chosen[length] = start + trailing_zeros(bits)
            length += U(1)
            bits &= bits - U(1)
    if length:
        _offer(offers, rows, row, chosen, np.int64(length))


@kernel
def offer_some(
    offers: Offers, rows: Rows, row: int, sums: Floats, words: NDArray[np.uint16], count: int
) -> None:
    """Offer the pairs with some words, which may be repeated, and clear their sums."""
    length = 0
    for i in range(count):
        word = words[i]
        if sums[word] != 0:
            other = rows.sizes[offers.first + word]
            offers.keys[word] = _key(offers.closing, False, sums[word], rows.sizes[row], other)
            sums[word], words[length] = 0, word
            length += 1
    _offer(offers, rows, row, words, length)


@kernel
def _offer(offers: Offers, rows: Rows, row: int, words: NDArray[np.uint16], count: int) -> None:
    best, keys, found, first = offers.best, offers.keys, offers.found, offers.first
    if offers.power:
        for i in range(count):
            if keys[words[i]] == score_key(0.0, True):
                apart = _difference(rows, row, first + words[i], offers.power)
                keys[words[i]] = score_key(np.sqrt(apart) if offers.closing.root else apart, True)
    floor, start = offers.floors[row - offers.start], offers.filled[0]
    end = U(start)
    kept, lengths, floors = best.keys, best.lengths, best.floors
    for i in range(U(count)):
        word = words[i]
        found[end] = keys[word] + (ROW_MASK - first) - word
        end += U(found[end] > floor)
        key = keys[word] + (ROW_MASK - row)
        kept[word, U(lengths[word])] = key
        lengths[word] += key > floors[word]
        if lengths[word] == kept.shape[1]:
            prune(best, word)
    length = np.int64(end) - start
    if length > best.k:
        floor, length = keep_largest(found[start:], length, best.k), best.k
        # A word of the tile has not yet met the later rows, which must beat this too.
        if row - first < len(floors):
            floors[row - first] = max(floors[row - first], floor)
    offers.lengths[row - offers.start] = length
    offers.filled[0] += length


@kernel
def _difference(rows: Rows, row: int, other: int, power: int) -> float:
    """Σ|x - y|^power, straight from two rows."""
    i, j, total = rows.offsets[row], rows.offsets[other], 0.0
    while i < rows.offsets[row + 1] or j < rows.offsets[other + 1]:
        left = rows.columns[i] if i < rows.offsets[row + 1] else 1 << 32
        right = rows.columns[j] if j < rows.offsets[other + 1] else 1 << 32
        gap = (rows.weights[i] if left <= right else 0) - (rows.weights[j] if right <= left else 0)
        total += gap * gap if power == 2 else abs(gap)
        i, j = i + (left <= right), j + (right <= left)
    return total


@kernel
def offer_block(offers: Offers, rows: Rows, start: int, sums: Floats) -> None:
    """Offer rows of sums that were computed elsewhere."""
    for r in range(len(sums)):
        earlier = min(sums.shape[1], start + r - offers.first)
        offer_all(offers, rows, start + r, sums[r], earlier)


@kernel
def collect(best: Best) -> Keys:
    """The tile's own candidates, word after word."""
    for word in range(len(best.lengths)):
        prune(best, word)
    keys = np.empty(best.lengths.sum(), np.int64)
    filled = 0
    for word in range(len(best.lengths)):
        for i in range(best.lengths[word]):
            keys[filled + i] = best.keys[word, i]
        filled += best.lengths[word]
    return keys
