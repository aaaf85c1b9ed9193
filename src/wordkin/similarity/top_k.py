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
        keys, lengths = self.keys[words], self.lengths[words]
        keys.sort(axis=1)  # the places that no key has taken hold 0
        rows, scores = np.empty(lengths.sum(), np.int32), np.empty(lengths.sum(), np.float32)
        _unpack(keys, lengths, distance, signed, rows, scores)
        return lengths, rows, scores


@leaf
def _unpack(
    keys: Keys, lengths: Array, distance: bool, signed: bool, rows: Array, scores: Array
) -> None:
    """Read each word's last keys backwards, as neighbors and scores."""
    place = U(0)
    for word in range(len(keys)):
        for key in keys[word, ::-1][: lengths[word]]:
            bits = SCORE_MASK - (key & SCORE_MASK) if distance else key & SCORE_MASK
            size = np.int64(abs(bits - _SIGNED_ZERO) << 1 if signed else bits).view(np.float64)
            rows[place] = ROW_MASK - (key & ROW_MASK)
            scores[place] = -size if signed and bits < _SIGNED_ZERO else size
            place += U(1)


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
    """Move the k largest of more keys to the front, and return a threshold that only they beat.

    The threshold is found by counting the keys above a guess. That runs on whole vectors, which
    beats quickselect.
    """
    low = high = keys[0]
    for i in range(U(length)):
        low, high = min(low, keys[i]), max(high, keys[i])
    above, threshold, over_low, over_high, guesses = length - 1, low, length - 1, 0, 0
    while above != k:
        # Interpolating is quick on spread scores, and halving bounds the time on tied ones.
        share = (over_low - k) / (over_low - over_high) if guesses % 3 < 2 else 0.5
        threshold = low + min(max(int(share * (high - low)), 1), high - low - 1)
        above, guesses = 0, guesses + 1
        for i in range(U(length)):
            above += keys[i] > threshold
        if above > k:
            low, over_low = threshold, above
        else:
            high, over_high = threshold, above
    place = U(0)
    for i in range(U(length)):
        keys[place] = key = keys[i]
        place += U(key > threshold)
    return threshold  # type: ignore[no-any-return]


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
