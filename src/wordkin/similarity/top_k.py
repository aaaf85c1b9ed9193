"""Keeping each word's k best.

A candidate is one 64-bit key: the leading bits of its score, then its row counted downwards. A
larger key is a better neighbor, and a tie goes to the earlier row, so the k largest keys are the
same in whatever order they arrive. Scores are summed in double precision and keyed in single, so
that scores which differ only by rounding tie.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordkin.core.arrays import Array
from wordkin.core.jit import inline, leaf

Keys = NDArray[np.int64]
# The lists of some consecutive words: their lengths, then their neighbors and scores end to end.
Ranked = tuple[Array, Array, Array]
U = np.uint64

# A double has 29 more bits of precision than a single; the row takes their place.
ROW_MASK = (1 << 29) - 1
SCORE_MASK = (1 << 63) - 1 - ROW_MASK
# Every candidate beats this, except one with a score of 0.
NO_THRESHOLD = ROW_MASK
_SIGNED_ZERO = 1 << 62
_SORTED_AT_ONCE = 1 << 16


class TopK(NamedTuple):
    """For each word, `lengths` keys in no order, and a threshold that a new key must beat."""

    keys: Keys
    lengths: NDArray[np.int64]
    thresholds: Keys
    k: int

    @classmethod
    def empty(cls, thresholds: Keys, k: int, room: int) -> "TopK":
        """Start with no keys, and `room` for so many for each word."""
        keys = np.zeros((len(thresholds), room), np.int64)
        return cls(keys, np.zeros(len(thresholds), np.int64), thresholds, k)

    def blocks(self) -> list[slice]:
        """Split the words into runs that need little memory to sort."""
        step = max(1, _SORTED_AT_ONCE // self.k)
        return [slice(first, first + step) for first in range(0, len(self.lengths), step)]

    def ranked(self, distance: bool, signed: bool, words: slice) -> Ranked:
        """Sort some words' keys into lists."""
        keys, lengths = -self.keys[words], self.lengths[words]
        keys[np.arange(self.k) >= lengths[:, None]] = 0
        keys.sort(axis=1)
        listed = -keys[keys < 0]
        rows = ROW_MASK - (listed & ROW_MASK)
        listed &= SCORE_MASK
        if signed:
            listed -= _SIGNED_ZERO
            return lengths, rows, np.sign(listed) * (abs(listed) << 1).view(np.float64)
        return lengths, rows, (SCORE_MASK - listed if distance else listed).view(np.float64)


@inline
def score_key(score: float, distance: bool) -> int:
    """The score's part of a key. The bits of a double that is not negative sort as it does."""
    rounded = (np.float64(score).view(np.int64) + (1 << 28)) & SCORE_MASK
    return SCORE_MASK - rounded if distance else rounded  # type: ignore[return-value]


@inline
def signed_key(score: float) -> int:
    """The part of a key for a score of either sign, which takes the place of its last bit."""
    size = (score_key(abs(score), False) >> 1) & SCORE_MASK
    return _SIGNED_ZERO + (size if score > 0 else -size)


@leaf
def keep_largest(keys: Keys, length: int, k: int) -> int:
    """Move the k largest keys to the front, and return the least of them.

    This is quickselect with no branch on the data, which would be mispredicted half the time.
    """
    low, high, last = U(0), U(length - 1), U(k - 1)
    while low < high:
        middle = (low + high) >> U(1)
        a, b, c = keys[low], keys[middle], keys[high]
        pivot = max(min(a, b), min(max(a, b), c))
        keys[low if pivot == a else middle if pivot == b else high] = c
        place = low
        for i in range(low, high):
            key = keys[i]
            keys[i] = keys[place]
            keys[place] = key
            place += U(key > pivot)
        keys[high] = keys[place]
        keys[place] = pivot
        if place == last:
            break
        if place < last:
            low = place + U(1)
        else:
            high = place - U(1)
    return keys[last]  # type: ignore[no-any-return]


@leaf
def prune(best: TopK, word: int) -> None:
    if best.lengths[word] > best.k:
        best.thresholds[word] = keep_largest(best.keys[word], best.lengths[word], best.k)
        best.lengths[word] = best.k


@leaf
def admit(best: TopK, first: int, lengths: NDArray[np.int64], keys: Keys, scratch: Keys) -> None:
    """Add up to k candidates for each word from `first` on.

    They compete with the word's own keys in `scratch`, so `best` needs room for only k.
    """
    start = 0
    for word in range(first, first + len(lengths)):
        end, kept = start + lengths[word - first], best.keys[word]
        old = length = best.lengths[word]
        threshold = best.thresholds[word]
        for i in range(U(start), U(end)):
            scratch[U(length)] = keys[i]
            length += keys[i] > threshold
        if length > best.k:
            for i in range(U(old)):
                scratch[i] = kept[i]
            best.thresholds[word] = keep_largest(scratch, length, best.k)
            old, length = 0, best.k
        for i in range(U(old), U(length)):
            kept[i] = scratch[i]
        best.lengths[word], start = length, end
