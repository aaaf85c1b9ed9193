"""Exact top-k search as tasks: a tile of words against a range of the rows from it on.

Each pair is computed once. A task returns only the candidates that beat what the words already
have, so memory follows non-zeros plus words × k.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, frozen
from wordkin.core.executor import Executor
from wordkin.core.jit import SIMD_WIDTH
from wordkin.similarity.candidates import Candidates, Rows, add_block, collect
from wordkin.similarity.checkpoints import Checkpoints
from wordkin.similarity.dense import is_dense_cosine, nearest_cosines
from wordkin.similarity.kernel import BATCH, SIMD_TERMS, search_sparse
from wordkin.similarity.operands import Operands
from wordkin.similarity.top_k import NO_THRESHOLD, Keys, Ranked, TopK, admit

# A tile has at most so many words, and fewer if their weights would outgrow the cache.
TILE, _TILE_WEIGHTS = 2048, 800_000
# A context is laid out densely if this share of a tile's words has it.
DENSE_SHARE = 0.15
# The most candidates that one task may have to hold.
_MOST_FOUND = 1 << 23
# A task's index of its tile, and its candidates, which `_MOST_FOUND` bounds for any k.
TASK_BYTES = 200_000_000

# A first row, so many keys for it and for each row after it, and the keys.
Found = tuple[int, Array, Keys]


@dataclass(frozen=True, eq=False)
class _Job:
    number: int
    tile: range
    rows: range
    tile_thresholds: Keys
    row_thresholds: Keys


def nearest(
    operands: Operands,
    k: int,
    executor: Executor,
    stage: str,
    checkpoints: Checkpoints | None,
    held: int,
    leading: int | None = None,
) -> Iterator[Ranked]:
    """Find each row's k best others. `held` is the memory that is in use beside the tasks.

    If `leading` is given, only the pairs with one of so many first rows are compared.
    """
    words = len(operands.sizes)
    k = max(1, min(k, words - 1))
    if leading is None and is_dense_cosine(operands):
        rough = partial(nearest, executor=executor, stage=stage, checkpoints=checkpoints, held=held)
        return nearest_cosines(operands, k, rough, executor)
    best = TopK.empty(np.full(words, NO_THRESHOLD, np.int64), k, room=k)
    scratch = np.empty(2 * k + 1, np.int64)
    plan = np.array(list(_plan(operands, k, executor.workers, leading or words)), np.int64).reshape(
        -1, 4
    )
    done = np.zeros(len(plan), np.bool_)
    if checkpoints and (saved := checkpoints.latest()):
        plan, done = saved["jobs"].copy(), saved["done"].copy()
        best.keys[:], best.lengths[:], best.thresholds[:] = (saved[n] for n in TopK._fields[:3])
        del saved  # Windows cannot remove a file that is still mapped
    # The thresholds are views, so a task that starts later finds them higher.
    jobs = [
        _Job(number, range(a, b), range(c, d), best.thresholds[a:b], best.thresholds[c:d])
        for number, (a, b, c, d) in enumerate(plan.tolist())
        if not done[number]
    ]
    task = partial(_search, operands, _rows(operands), k)
    dense = isinstance(operands.matrix, np.ndarray)
    for number, found in executor.map(
        task, jobs, stage, ordered=False, size=TASK_BYTES, held=held, blas=dense
    ):
        for first, lengths, keys in found:
            admit(best, first, frozen(lengths), frozen(keys), scratch)
        done[number] = True
        if checkpoints:
            state = {name: getattr(best, name) for name in TopK._fields[:3]}
            checkpoints.save_if_due(**state, jobs=plan, done=done)
    ranked = partial(best.ranked, operands.measure.is_distance, operands.signed)
    return Executor(executor.threads).map(ranked, best.blocks(), stage, size=0)


def _plan(
    operands: Operands, k: int, workers: int, leading: int
) -> Iterator[tuple[int, int, int, int]]:
    """Yield the ends of each task's tile and rows. Tiles, and so sums, depend on the space alone.

    Rare words go first: they are each other's neighbors, so they set high thresholds early.
    """
    words, matrix = len(operands.sizes), operands.matrix
    load = np.arange(words + 1.0) * 8
    load += 0 if isinstance(matrix, np.ndarray) else matrix.indptr
    # More tasks end more evenly, but each indexes its tile again unless that is dense.
    per_worker = 6 if isinstance(matrix, np.ndarray) else 1.5
    for tile in reversed(list(_tiles(load[: leading + 1]))):
        first = tile.start
        # Rows within the tile are compared with only half of it, on average.
        own, later = load[tile.stop] - load[first], load[-1] - load[tile.stop]
        share = own * (own + 2 * later) / load[-1] ** 2
        tasks = round(share * workers * per_worker) if workers > 1 else 1
        compared = np.minimum(load[first:] - load[first], own)
        work = np.cumsum(compared[:-1] * np.diff(load[first:]))
        cuts = first + np.searchsorted(work, np.linspace(0, work[-1], max(tasks, 1) + 1)[1:-1])
        bounded = range(first, words, max(TILE, _MOST_FOUND // min(k, len(tile))))
        edges = sorted({*cuts.tolist(), *bounded, words})
        yield from ((tile.start, tile.stop, *row_range) for row_range in pairwise(edges))


def _tiles(load: Array) -> Iterator[range]:
    """Split the rows into tiles. `load` gives, for each row, the work of all rows before it."""
    first, words = 0, len(load) - 1
    while first < words:
        fitting = int(np.searchsorted(load, load[first] + _TILE_WEIGHTS)) - first
        end = min(first + min(TILE, max(4, fitting // SIMD_WIDTH) * SIMD_WIDTH), words)
        yield range(first, end)
        first = end


def _rows(operands: Operands) -> Rows:
    matrix = operands.matrix
    if isinstance(matrix, np.ndarray):
        if not operands.measure.is_distance:
            return Rows(np.zeros(0, np.int64), np.zeros(0, np.uint32), np.zeros(0), operands.sizes)
        matrix = sparse.csr_array(matrix)
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return Rows(matrix.indptr.astype(np.int64), columns, matrix.data, operands.sizes)


def _search(operands: Operands, rows: Rows, k: int, job: _Job) -> tuple[int, list[Found]]:
    rows = Rows._make(frozen(np.asarray(array)) for array in rows)
    measure, matrix, tile, row_range = operands.measure, operands.matrix, job.tile, job.rows
    distance = measure.is_distance
    candidates = Candidates(
        measure.closing,
        (distance and not measure.shared_only) or operands.signed,
        int(measure.power) if measure.sums_differences else 0,
        tile.start,
        # Spare room lets many candidates pay for one pruning.
        TopK.empty(job.tile_thresholds.copy(), k, room=min(2 * k + 8, len(row_range) + 1)),
        row_range.start,
        frozen(job.row_thresholds),
        lengths=np.zeros(len(row_range), np.int64),
        found=np.empty(len(row_range) * min(k, len(tile)) + TILE + 1, np.int64),
        filled=np.zeros(2, np.int64),
        keys=np.zeros(TILE, np.int64),
        marks=np.zeros(TILE + 64, np.uint8),
        chosen=np.zeros(TILE, np.uint16),
    )
    if isinstance(matrix, np.ndarray):
        for start in range(row_range.start, row_range.stop, 2 * BATCH):
            end = min(start + 2 * BATCH, row_range.stop)
            earlier = matrix[tile.start : min(tile.stop, end)]
            add_block(
                candidates, rows, start, matrix[start:end] @ earlier.T, np.zeros(len(earlier))
            )
    else:
        share = DENSE_SHARE if measure.term in SIMD_TERMS else np.inf
        search_sparse(
            rows, matrix.shape[1], measure.term, share, operands.single, candidates, row_range
        )
    best = candidates.best
    collect(best, best.keys.ravel())
    return job.number, [
        (row_range.start, candidates.lengths, candidates.found[: candidates.filled[0]]),
        (tile.start, best.lengths, best.keys.ravel()[: best.lengths.sum()]),
    ]
