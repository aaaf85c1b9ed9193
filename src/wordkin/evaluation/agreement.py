"""How far two rankings agree: Jaccard, the intersection metric and Kendall's τ-b.

τ-b is over the union of two lists, with each list's missing words tied last. Only pairs of shared
words need a sort. A pair of words that one list lacks is tied there; a word that only the first
list has always disagrees with one that only the second has; and a shared word agrees with an
unshared one exactly when it comes first. So the rest is counted in one pass over each list.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.arrays import frozen
from wordkin.core.executor import Executor
from wordkin.core.jit import inline, kernel
from wordkin.thesaurus.thesaurus import Thesaurus

METRICS = ("jaccard", "intersection", "kendall", "intersection_overlap", "kendall_overlap")
_TARGETS_PER_TASK = 4096

Ints = NDArray[np.int32]
Scores = NDArray[np.float32]
Lists = tuple[NDArray[np.int64], Ints, Scores]


def agreement(
    first: Thesaurus, second: Thesaurus, k: int | None, executor: Executor
) -> pl.DataFrame:
    """Each metric at depth `k` (None for all) for each word that has a list in both thesauri.

    The thesauri are aligned with one vocabulary. An undefined value is null.
    """
    targets = np.flatnonzero(
        (np.diff(first.lists.offsets) > 0) & (np.diff(second.lists.offsets) > 0)
    )
    depth = min(k or len(first), len(first))
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, depth + 1)))
    a, b = _lists(first), _lists(second)
    parts = np.array_split(targets, len(targets) // _TARGETS_PER_TASK + 1)
    values = executor.map(lambda part: _agree(a, b, part, harmonic), parts, "Comparing")
    metrics = pl.DataFrame(np.concatenate(list(values)), METRICS, orient="row").fill_nan(None)
    return first.words[targets].select("word", "pos", "count").hstack(metrics)


def _lists(thesaurus: Thesaurus) -> Lists:
    """Read-only arrays of one type, so that the kernel is compiled once."""
    return (
        frozen(np.ascontiguousarray(thesaurus.lists.offsets, np.int64)),
        frozen(np.ascontiguousarray(thesaurus.lists.neighbors, np.int32)),
        frozen(np.ascontiguousarray(thesaurus.lists.scores, np.float32)),
    )


@kernel
def _agree(
    first: Lists, second: Lists, targets: NDArray[np.int64], harmonic: NDArray[np.float64]
) -> NDArray[np.float64]:
    depth = len(harmonic) - 1
    values = np.full((len(targets), 5), np.nan)
    place_in_b = np.full(len(first[0]), -1, np.int32)
    work = np.zeros((7, depth + 1), np.int32)
    partner, in_a, in_b, level_a, level_b = work[0], work[1], work[2], work[3], work[4]
    rank_in_b, ordered = work[5], work[6]
    tree = np.zeros(4 * depth + 4, np.int32)
    for at, word in enumerate(targets):
        a, a_scores = _cut(first, word, depth)
        b, b_scores = _cut(second, word, depth)
        for j in range(len(b)):
            place_in_b[np.uint32(b[j])] = j
            in_b[j] = 0
        shared = 0
        for i in range(len(a)):
            j = place_in_b[np.uint32(a[i])]
            partner[shared] = j
            ordered[shared] = max(i, j)
            in_a[i] = j >= 0
            shared += j >= 0
        for j in range(len(b)):
            place_in_b[np.uint32(b[j])] = -1
        for i in range(shared):
            in_b[np.uint32(partner[i])] = 1
        lead_a, tied_a, shared_tied_a = _walk(a_scores, in_a, level_a)
        lead_b, tied_b, shared_tied_b = _walk(b_scores, in_b, level_b)
        only_a, only_b = len(a) - shared, len(b) - shared
        union = shared + only_a + only_b
        values[at, 0] = shared / union
        values[at, 1] = _intersection(ordered[:shared], max(len(a), len(b)), harmonic)

        seen = 0
        for j in range(len(b)):
            rank_in_b[j] = seen
            seen += in_b[j]
        for i in range(shared):
            rank = rank_in_b[np.uint32(partner[i])]
            ordered[i] = max(i, rank)
            partner[i] = level_b[np.uint32(rank)]
        balance = _balance(level_a[:shared], partner[:shared], tree)
        values[at, 2] = _tau(
            balance + lead_a + lead_b - only_a * only_b,
            union,
            tied_a + _pairs(only_b),
            tied_b + _pairs(only_a),
        )
        values[at, 3] = _intersection(ordered[:shared], shared, harmonic)
        values[at, 4] = _tau(balance, shared, shared_tied_a, shared_tied_b)
    return values


@inline
def _cut(lists: Lists, word: int, depth: int) -> tuple[Ints, Scores]:
    offsets, neighbors, scores = lists
    start = offsets[word]
    end = min(offsets[word + 1], start + depth)
    return neighbors[start:end], scores[start:end]


@inline
def _pairs(size: int) -> int:
    return size * (size - 1) // 2


@inline
def _tau(balance: int, size: int, tied_a: int, tied_b: int) -> float:
    return float(balance / np.sqrt(float(_pairs(size) - tied_a) * float(_pairs(size) - tied_b)))


@kernel
def _intersection(met: Ints, length: int, harmonic: NDArray[np.float64]) -> float:
    """A word that both lists have by depth d adds 1/i to the overlap at each depth i from d on."""
    total = 0.0
    for depth in met:
        total += harmonic[length] - harmonic[np.uint32(depth)]
    return min(total / length, 1.0) if length else np.nan


@kernel
def _walk(scores: Scores, is_shared: Ints, levels: Ints) -> tuple[int, int, int]:
    """Count one list's pairs, and give each shared word the number of shared words ahead of it.

    Returns the pairs in which a shared word leads an unshared one, less those in which it trails;
    the tied pairs; and the tied pairs of shared words.
    """
    lead = tied = shared_tied = shared = start = shared_ahead = 0
    for i in range(len(scores)):
        if scores[i] != scores[np.uint32(start)]:
            start, shared_ahead = i, shared
        levels[np.uint32(shared)] = shared_ahead
        flag = int(is_shared[i])
        tied += i - start
        shared_tied += flag * (shared - shared_ahead)
        lead += shared_ahead - flag * start
        shared += flag
    return lead, tied, shared_tied


@kernel
def _balance(level_a: Ints, level_b: Ints, tree: Ints) -> int:
    """Concordant less discordant pairs among the shared words, which are in the first list's order.

    `tree` is a binary heap over the second list's levels, and counts the words met so far. Every
    path has one length, so there is no branch to mispredict.
    """
    size, height = len(level_a), 0
    while 1 << height < size:
        height += 1
    tree[: 2 << height] = 0
    one = np.uint64(1)
    balance = start = 0
    while start < size:
        end = start + 1
        while end < size and level_a[end] == level_a[start]:
            end += 1
        alone = np.int32(end == start + 1)
        for i in range(start, end):
            node = np.uint64((1 << height) + level_b[i])
            for _ in range(height):
                balance += (2 * int(np.int64(node & one)) - 1) * int(tree[node ^ one])
                tree[node] += alone
                node >>= one
        # Tied words are counted only once they have all been asked about.
        for i in range(start, start if alone else end):
            node = np.uint64((1 << height) + level_b[i])
            for _ in range(height):
                tree[node] += 1
                node >>= one
        start = end
    return balance
