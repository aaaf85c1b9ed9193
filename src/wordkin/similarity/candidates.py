"""From a row's sums against a tile to scores, each a candidate for both words of its pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordkin.core.arrays import Array, Floats
from wordkin.core.jit import inline, leaf, prefetch, trailing_zeros
from wordkin.similarity import formulas
from wordkin.similarity.formulas import CANCELLED, Closing
from wordkin.similarity.top_k import (
    ROW_MASK,
    Keys,
    TopK,
    keep_largest,
    prune,
    score_key,
    signed_key,
)

U = np.uint64
TileWords = NDArray[np.uint16]

# Screening pays while fewer than one pair in so many beats a threshold.
_FEW = 6
_AHEAD = 12
# Far below any single, and far above the subnormal numbers that some processors are slow with.
_LEAST = 1e-150

divisor, can_divide = inline(formulas.divisor), inline(formulas.can_divide)


class Rows(NamedTuple):
    """A sparse matrix, and each row's size: the a or b of the closing formula."""

    offsets: NDArray[np.int64]
    columns: NDArray[np.uint32]
    weights: Floats
    sizes: Floats


class Candidates(NamedTuple):
    """Where one task's candidates go.

    The tile starts at row `first`, and `best` is for its words. The rows compared with it start at
    `start`: each gets `lengths` of the `found` keys, all above its threshold. `filled[0]` is their
    sum, and `filled[1]` how many of the last row's pairs passed. `include_disjoint` also ranks
    pairs that share no context, and with them a similarity's negative scores. Unless `power` is 0,
    a distance that has cancelled is computed again as Σ|x - y|^power. The last three arrays are
    scratch space.
    """

    closing: Closing
    include_disjoint: bool
    power: int
    first: int
    best: TopK
    start: int
    thresholds: Keys
    lengths: NDArray[np.int64]
    found: Keys
    filled: NDArray[np.int64]
    keys: Keys
    marks: NDArray[np.uint8]
    chosen: TileWords


@inline
def _similarity_key(closing: Closing, s: float, a: float, b: float) -> int:
    """Key a similarity. A pair that is not to be listed gets 0."""
    below: float = divisor(closing, s, a, b)
    listed: bool = (s > 0) & can_divide(closing, s, below)
    return score_key(closing.shared * s / below, False) * listed


@inline
def _any_similarity_key(closing: Closing, s: float, a: float, b: float) -> int:
    below: float = divisor(closing, s, a, b)
    listed: bool = can_divide(closing, s, below)
    return signed_key(closing.shared * s / below) * listed


@inline
def _distance_key(closing: Closing, disjoint: bool, s: float, a: float, b: float) -> int:
    """Key a distance. One that has lost its digits to cancellation counts as 0 for now."""
    apart = a + b - closing.shared * s
    apart = apart if apart > CANCELLED * (a + b) else 0.0
    return score_key(np.sqrt(apart) if closing.root else apart, True) * (disjoint | (s != 0))


@leaf
def add_all(candidates: Candidates, rows: Rows, row: int, sums: Floats, count: int) -> None:
    """Add the pairs with the tile's first `count` words, and clear their sums."""
    closing, disjoint = candidates.closing, candidates.include_disjoint
    keys, marks, chosen = candidates.keys, candidates.marks, candidates.chosen
    first, sizes, thresholds = candidates.first, rows.sizes, candidates.best.thresholds
    size, positive = sizes[row], not (closing.distance or disjoint)
    if positive and _FEW * candidates.filled[1] < count:
        candidates.filled[1] = passed = _screen(candidates, rows, row, sums, count)
        add_some(candidates, rows, row, sums, chosen, passed)
        sums[:] = 0
        return
    # These loops have no branch on the data, so they run on whole vectors.
    for word in range(U(count if closing.distance else 0)):
        keys[word] = _distance_key(closing, disjoint, sums[word], size, sizes[U(first) + word])
    for word in range(U(count if positive else 0)):
        keys[word] = _similarity_key(closing, sums[word], size, sizes[U(first) + word])
    for word in range(U(0 if closing.distance or positive else count)):
        keys[word] = _any_similarity_key(closing, sums[word], size, sizes[U(first) + word])
    sums[:] = 0
    threshold = _threshold_of(candidates, row) - (ROW_MASK - first)
    for word in range(U(count)):
        to_word = keys[word] + (ROW_MASK - row) > thresholds[word]
        marks[word] = (keys[word] - np.int64(word) > threshold) + 2 * to_word
    marks[count : count + 64] = 0
    if candidates.power:
        _restore_cancelled(candidates, rows, row, chosen, _marked(marks, count, 0, chosen))
        _restore_cancelled(candidates, rows, row, chosen, _marked(marks, count, 1, chosen))
    to_row = _marked(marks, count, 0, chosen)
    _add_to_row(candidates, row, chosen, to_row)
    to_tile = _marked(marks, count, 1, chosen)
    _add_to_tile(candidates, row, chosen, to_tile)
    candidates.filled[1] = to_row + to_tile


@leaf
def _screen(candidates: Candidates, rows: Rows, row: int, sums: Floats, count: int) -> int:
    """List the words whose similarity may beat either threshold, without dividing or keying.

    A key, read as a double, is its score to within the last bit of a single.
    """
    closing, marks, sizes = candidates.closing, candidates.marks, rows.sizes[candidates.first :]
    size, thresholds = rows.sizes[row], candidates.best.thresholds.view(np.float64)
    own = np.int64(_threshold_of(candidates, row)).view(np.float64)
    shared = closing.shared * (1 + 2.0**-20)
    for word in range(U(count)):
        least = thresholds[word] if thresholds[word] < own else own
        least = least if least > _LEAST else _LEAST
        marks[word] = shared * sums[word] > least * divisor(closing, sums[word], size, sizes[word])
    marks[count : count + 64] = 0
    return _marked(marks, count, 0, candidates.chosen)


@leaf
def add_some(
    candidates: Candidates, rows: Rows, row: int, sums: Floats, words: TileWords, count: int
) -> None:
    """Add the pairs with some words, which may be repeated, and clear their sums."""
    length = 0
    for i in range(count):
        word = words[i]
        if sums[word] != 0:
            s, a, b = sums[word], rows.sizes[row], rows.sizes[candidates.first + word]
            if candidates.closing.distance:
                candidates.keys[word] = _distance_key(candidates.closing, False, s, a, b)
            else:
                candidates.keys[word] = _similarity_key(candidates.closing, s, a, b)
            sums[word], words[length] = 0, word
            length += 1
    if candidates.power:
        _restore_cancelled(candidates, rows, row, words, length)
    _add_to_row(candidates, row, words, length)
    _add_to_tile(candidates, row, words, length)


@leaf
def _marked(marks: NDArray[np.uint8], count: int, bit: int, chosen: TileWords) -> int:
    """List the words whose marks have a bit, and return their number."""
    eights, length = marks.view(np.uint64), 0
    for start in range(U(0), U(count), U(64)):
        bits = U(0)
        for i in range(8):
            ones = eights[(start >> U(3)) + U(i)] >> U(bit) & U(0x0101010101010101)
            bits |= ones * U(0x0102040810204080) >> U(56) << U(8 * i)  # eight bytes to eight bits
        while bits:
            chosen[U(length)] = start + trailing_zeros(bits)
            length += 1
            bits &= bits - U(1)
    return length


@inline
def _threshold_of(candidates: Candidates, row: int) -> int:
    return candidates.thresholds[row - candidates.start]  # type: ignore[no-any-return]


@leaf
def _add_to_row(candidates: Candidates, row: int, words: TileWords, count: int) -> None:
    keys, found, thresholds, k = (
        candidates.keys,
        candidates.found,
        candidates.best.thresholds,
        candidates.best.k,
    )
    threshold, start = _threshold_of(candidates, row), candidates.filled[0]
    end = U(start)
    for i in range(U(count)):
        key = keys[words[i]] + (ROW_MASK - candidates.first) - words[i]
        found[end] = key
        end += U(key > threshold)
    length = np.int64(end) - start
    if length > k:
        threshold, length = keep_largest(found[start:], length, k), k
        # A word of the tile has yet to be compared with later rows, which must beat this too.
        if row - candidates.first < len(thresholds):
            thresholds[row - candidates.first] = max(thresholds[row - candidates.first], threshold)
    candidates.lengths[row - candidates.start] = length
    candidates.filled[0] += length


@leaf
def _add_to_tile(candidates: Candidates, row: int, words: TileWords, count: int) -> None:
    kept, lengths, thresholds, _ = candidates.best
    for i in range(U(count)):
        ahead = words[min(i + U(_AHEAD), U(count - 1))]
        prefetch(kept, ahead * kept.shape[1] + lengths[ahead])
        word = words[i]
        key, length = candidates.keys[word] + (ROW_MASK - row), lengths[word]
        kept[word, U(length)] = key
        lengths[word] = length = length + (key > thresholds[word])
        if length == kept.shape[1]:
            prune(candidates.best, np.int64(word))  # type: ignore[arg-type]


@leaf
def _restore_cancelled(
    candidates: Candidates, rows: Rows, row: int, words: TileWords, count: int
) -> None:
    for word in words[:count]:
        if candidates.keys[word] == score_key(0.0, True):
            apart = _difference(rows, row, candidates.first + word, candidates.power)
            candidates.keys[word] = score_key(
                np.sqrt(apart) if candidates.closing.root else apart, True
            )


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
def add_block(candidates: Candidates, rows: Rows, start: int, block: Array, sums: Floats) -> None:
    """Add rows of sums that were computed elsewhere, in either precision."""
    for r in range(len(block)):
        earlier = min(block.shape[1], start + r - candidates.first)
        for word in range(U(earlier)):
            sums[word] = block[r, word]
        add_all(candidates, rows, start + r, sums, earlier)


@leaf
def collect(best: TopK, keys: Keys) -> None:
    """Move the keys that the tile's own words have kept to the start of `keys`, word after word."""
    filled = U(0)
    for word in range(len(best.lengths)):
        prune(best, word)
        for i in range(U(best.lengths[word])):
            keys[filled + i] = best.keys[word, i]
        filled += U(best.lengths[word])
