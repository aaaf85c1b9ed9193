"""From a row's sums against a tile to scores, each offered to both words of its pair."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from wordkin.core.arrays import Floats
from wordkin.core.jit import inline, kernel, leaf
from wordkin.similarity import formulas
from wordkin.similarity.formulas import CANCELLED, Closing
from wordkin.similarity.ranking import ROW_MASK, Best, Keys, keep_largest, prune, score_key

U = np.uint64
Words = NDArray[np.uint16]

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
    chosen: Words


@inline
def _similarity_key(closing: Closing, s: float, a: float, b: float) -> int:
    """0 for a pair that is not listed."""
    below: float = divisor(closing, s, a, b)
    return score_key(closing.shared * s / below, False) * ((s > 0) & (below > 0))


@inline
def _distance_key(closing: Closing, strangers: bool, s: float, a: float, b: float) -> int:
    """A distance that has cancelled counts as 0 for now, which is the best that it can be."""
    apart = a + b - closing.shared * s
    apart = apart if apart > CANCELLED * (a + b) else 0.0
    return score_key(np.sqrt(apart) if closing.root else apart, True) * (strangers | (s != 0))


@leaf
def offer_all(offers: Offers, rows: Rows, row: int, sums: Floats, count: int) -> None:
    """Offer the pairs with the tile's first `count` words, and clear their sums."""
    closing, strangers = offers.closing, offers.ranks_strangers
    keys, marks, chosen = offers.keys, offers.marks, offers.chosen
    first, sizes, floors = offers.first, rows.sizes, offers.best.floors
    # These loops have no branch on the data, so they run on whole vectors.
    size = sizes[row]
    for word in range(U(count if closing.distance else 0)):
        keys[word] = _distance_key(closing, strangers, sums[word], size, sizes[U(first) + word])
    for word in range(U(0 if closing.distance else count)):
        keys[word] = _similarity_key(closing, sums[word], size, sizes[U(first) + word])
    sums[:] = 0
    floor = _floor_of(offers, row) - (ROW_MASK - first)
    for word in range(U(count)):
        to_word = keys[word] + (ROW_MASK - row) > floors[word]
        marks[word] = (keys[word] - np.int64(word) > floor) + 2 * to_word
    marks[count : count + 64] = 0
    if offers.power:
        _restore_cancelled(offers, rows, row, chosen, _marked(marks, count, 0, chosen))
        _restore_cancelled(offers, rows, row, chosen, _marked(marks, count, 1, chosen))
    _offer_to_row(offers, row, chosen, _marked(marks, count, 0, chosen))
    _offer_to_tile(offers, row, chosen, _marked(marks, count, 1, chosen))


@leaf
def offer_some(
    offers: Offers, rows: Rows, row: int, sums: Floats, words: Words, count: int
) -> None:
    """Offer the pairs with some words, which may be repeated, and clear their sums."""
    length = 0
    for i in range(count):
        word = words[i]
        if sums[word] != 0:
            s, a, b = sums[word], rows.sizes[row], rows.sizes[offers.first + word]
            if offers.closing.distance:
                offers.keys[word] = _distance_key(offers.closing, False, s, a, b)
            else:
                offers.keys[word] = _similarity_key(offers.closing, s, a, b)
            sums[word], words[length] = 0, word
            length += 1
    if offers.power:
        _restore_cancelled(offers, rows, row, words, length)
    _offer_to_row(offers, row, words, length)
    _offer_to_tile(offers, row, words, length)


@leaf
def _marked(marks: NDArray[np.uint8], count: int, bit: int, chosen: Words) -> int:
    """List the words whose marks have a bit, and return their number."""
    eights, length = marks.view(np.uint64), 0
    for start in range(U(0), U(count), U(64)):
        bits = U(0)
        for i in range(8):
            ones = eights[(start >> U(3)) + U(i)] >> U(bit) & U(0x0101010101010101)
            bits |= ones * U(0x0102040810204080) >> U(56) << U(8 * i)  # eight bytes to eight bits
        while bits:
            chosen[U(length)] = start + trailing_zeros(bits)  # type: ignore[call-arg]
            length += 1
            bits &= bits - U(1)
    return length


@inline
def _floor_of(offers: Offers, row: int) -> int:
    return offers.floors[row - offers.start]  # type: ignore[no-any-return]


@leaf
def _offer_to_row(offers: Offers, row: int, words: Words, count: int) -> None:
    keys, found, floors, k = offers.keys, offers.found, offers.best.floors, offers.best.k
    floor, start = _floor_of(offers, row), offers.filled[0]
    end = U(start)
    for i in range(U(count)):
        key = keys[words[i]] + (ROW_MASK - offers.first) - words[i]
        found[end] = key
        end += U(key > floor)
    length = np.int64(end) - start
    if length > k:
        floor, length = keep_largest(found[start:], length, k), k
        # A word of the tile has not yet met the later rows, which must beat this too.
        if row - offers.first < len(floors):
            floors[row - offers.first] = max(floors[row - offers.first], floor)
    offers.lengths[row - offers.start] = length
    offers.filled[0] += length


@leaf
def _offer_to_tile(offers: Offers, row: int, words: Words, count: int) -> None:
    kept, lengths, floors, _ = offers.best
    for i in range(U(count)):
        word = words[i]
        key, length = offers.keys[word] + (ROW_MASK - row), lengths[word]
        kept[word, U(length)] = key
        lengths[word] = length = length + (key > floors[word])
        if length == kept.shape[1]:
            prune(offers.best, np.int64(word))  # type: ignore[arg-type]


@leaf
def _restore_cancelled(offers: Offers, rows: Rows, row: int, words: Words, count: int) -> None:
    for word in words[:count]:
        if offers.keys[word] == score_key(0.0, True):
            apart = _difference(rows, row, offers.first + word, offers.power)
            offers.keys[word] = score_key(np.sqrt(apart) if offers.closing.root else apart, True)


@leaf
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


@leaf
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
