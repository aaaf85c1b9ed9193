"""Finds the conditions under which pairs of words are worth linking, by FOIL's greedy measure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel, trailing_zeros

Bits = NDArray[np.uint64]  # the last axis has a bit for each feature
Mask = NDArray[np.bool_]

# What is seen of a pair: the word before it, its two words, all between them, and the word after.
# Last come those between that have no head yet.
BEFORE, LEFT, BETWEEN, RIGHT, AFTER, UNLINKED = range(6)
MOST_CONDITIONS = 8
PENALTY = 0.7  # what each condition costs, as a share of the least that a rule must gain
DOUBT = 0.5  # the errors that a rule is expected to make beyond those that are seen


class Condition(NamedTuple):
    """That a slot has one of some features, or else that it has none."""

    slot: int
    features: tuple[int, ...]
    holds: bool = True


def having(bits: Bits, features: Sequence[int], rows: Array | slice = slice(None)) -> Mask:
    """Mark the rows that have any of these features."""
    found = [bits[rows, feature // 64] & np.uint64(1 << feature % 64) for feature in features]
    mask: Mask = np.bitwise_or.reduce(found) != 0
    return mask


class Search:
    """Pairs, with what linking each would gain and cost. A cost counts `odds` times."""

    def __init__(
        self, pairs: Bits, gains: Array, costs: Array, odds: float, least: float, sorts: Array
    ) -> None:
        self._pairs, self._gains, self._costs, self._odds = pairs, gains, costs, odds
        self._values, self._penalty = gains - odds * costs, PENALTY * least * (1 + odds)
        self._least, self._sorts = least, sorts

    def best(self) -> tuple[float, list[Condition]]:
        """Give the best conditions that are found, after their gain."""
        conditions = self._grown()
        masks = list(map(self._meeting, conditions))
        for i in reversed(range(len(conditions))):
            others = self._all(masks[:i] + masks[i + 1 :])
            if self._values[others & ~masks[i]].sum() > -self._penalty:
                del conditions[i], masks[i]
            elif conditions[i].holds:
                conditions[i] = self._widened(conditions[i], others & ~masks[i])
                masks[i] = self._meeting(conditions[i])
        matched = self._all(masks)
        penalty = self._penalty * len(conditions) + DOUBT * self._odds
        return self._values[matched].sum() - penalty, conditions

    def _grown(self) -> list[Condition]:
        """Add the most telling condition, again and again, and keep those up to the best gain."""
        rows, conditions = np.arange(len(self._pairs)), list[Condition]()
        best, kept = self._values.sum(), 0
        while len(conditions) < MOST_CONDITIONS:
            total = np.array([self._gains[rows].sum(), self._costs[rows].sum()])
            if total[0] < max(best, self._least) or self._odds * total[1] < self._penalty:
                break
            present = _sums(self._pairs, rows, self._gains, self._costs)
            gain, cost = np.moveaxis(np.stack([present, total - present]), -1, 0).clip(0)
            merit = gain * np.log((gain + 0.01) / (gain + cost + 1) * (total.sum() + 1) / total[0])
            merit[0, [BETWEEN, UNLINKED]] = 0  # a grammar can only say what may not stand between
            lacks, slot, feature = map(int, np.unravel_index(merit.round(6).argmax(), merit.shape))
            if merit[lacks, slot, feature] <= 1e-6:
                break
            conditions.append(Condition(slot, (feature,), not lacks))
            rows = rows[having(self._pairs[:, slot], [feature], rows) != lacks]
            if (value := self._values[rows].sum() - self._penalty * len(conditions)) > best:
                best, kept = value, len(conditions)
        return conditions[:kept]

    def _widened(self, condition: Condition, failing: Mask) -> Condition:
        """Let more features of the same sort meet a condition: "of" or "in", where it was "of"."""
        sort, rows = self._sorts[condition.features[0]], np.flatnonzero(failing)
        alike, slot = np.flatnonzero(self._sorts == sort), condition.slot
        while sort and len(rows):
            gain, cost = _sums(self._pairs, rows, self._gains, self._costs)[slot, alike].T
            value = gain - self._odds * (cost + DOUBT)
            if value.max() <= self._penalty:
                break
            feature = int(alike[value.argmax()])
            condition = condition._replace(features=(*condition.features, feature))
            rows = rows[~having(self._pairs[:, slot], [feature], rows)]
        return condition

    def _meeting(self, condition: Condition) -> Mask:
        mask: Mask = having(self._pairs[:, condition.slot], condition.features) == condition.holds
        return mask

    def _all(self, masks: list[Mask]) -> Mask:
        mask: Mask = np.logical_and.reduce([np.ones(len(self._pairs), np.bool_), *masks])
        return mask


@kernel
def describe_pairs(bits: Bits, linked: Mask, words: Array, starts: Array, heads: Array) -> Bits:
    """Give the features in each slot. What is between runs from a pair's start to its head."""
    pairs = np.zeros((len(words), UNLINKED + 1, bits.shape[1]), np.uint64)
    for pair in range(len(words)):
        first, last = min(words[pair], heads[pair]), max(words[pair], heads[pair])
        between = range(min(starts[pair], heads[pair]) + 1, max(starts[pair], heads[pair]))
        for column in range(bits.shape[1]):
            for slot, row in ((BEFORE, first - 1), (LEFT, first), (RIGHT, last), (AFTER, last + 1)):
                pairs[pair, slot, column] = bits[row, column]
            for row in between:
                pairs[pair, BETWEEN, column] |= bits[row, column]
                if not linked[row]:
                    pairs[pair, UNLINKED, column] |= bits[row, column]
    return pairs


@kernel
def _sums(pairs: Bits, rows: Array, gains: Array, costs: Array) -> Array:
    """Sum the gains and the costs of the rows that have each feature in each slot."""
    sums = np.zeros((pairs.shape[1], 64 * pairs.shape[2], 2))
    for row in rows:
        gain, cost = gains[row], costs[row]
        for slot in range(pairs.shape[1]):
            for column in range(pairs.shape[2]):
                bits = pairs[row, slot, column]
                while bits:
                    feature = 64 * column + np.int64(trailing_zeros(bits))
                    sums[slot, feature, 0] += gain
                    sums[slot, feature, 1] += cost
                    bits &= bits - np.uint64(1)
    return sums
