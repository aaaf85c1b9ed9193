"""From counts to a space: weigh, select, mix and reduce."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.registry import Variant
from wordkin.counting.contexts import Contexts
from wordkin.counting.counts import Block, Counts, masked, with_data
from wordkin.counting.words import Array
from wordkin.space.marginals import weights_of
from wordkin.space.reduction import REDUCTIONS
from wordkin.space.selection import SELECTIONS, Selection
from wordkin.space.space import Space, Vectors
from wordkin.space.weighting import WEIGHTINGS, Weighting

NO_CONTEXTS = "left without a context"


@dataclass(frozen=True, eq=False)
class _Weighed:
    matrix: sparse.csr_array
    contexts: pl.DataFrame
    counted: Array
    removed: Counter[str]


def weigh(
    counts: Counts,
    weighting: str = "log-llr",
    *,
    select: str | None = None,
    reduce: str | None = None,
    threads: int | Executor | None = None,
) -> Space:
    """Turn counts into vectors. A word that has no context left gets none.

    Each of several kinds of context is weighed and selected by itself. Its part of each vector is
    then scaled to the length that the mix gives it.
    """
    task = partial(
        _weigh_block,
        counts,
        WEIGHTINGS.parse(weighting)(),
        SELECTIONS.parse(select)() if select else None,
    )
    reduction = REDUCTIONS.parse(reduce)() if reduce else None
    jobs = [(tag, variant) for tag in counts.tags for variant in counts.mix]
    weighed = Executor.of(threads).map(task, jobs, "Weighing")
    parts, removed = {}, Counter[str]()
    for tag in counts.tags:
        blocks = list(filter(None, [next(weighed) for _ in counts.mix]))
        removed = sum((block.removed for block in blocks), removed)
        counted = np.any([block.counted for block in blocks], axis=0)
        if counted.any():
            matrix = sparse.hstack([block.matrix for block in blocks], format="csr")
            matrix = matrix if counted.all() else matrix[counted]
            words = counts.words.filter(pos=tag).filter(counted).drop("row")
            contexts = pl.concat([block.contexts for block in blocks])
            parts[tag] = vectors = Vectors(words, matrix, contexts.lazy())
            if reduction:
                parts[tag] = Vectors(words, reduction.reduce(matrix), unreduced=vectors)
    next(weighed, None)
    if not parts:
        raise InputError(_advice(counts))
    return Space(parts, dict(removed))


def _weigh_block(
    counts: Counts,
    weighting: Weighting,
    selection: Selection | None,
    job: tuple[str, Variant[Contexts]],
) -> _Weighed | None:
    tag, variant = job
    block: Block | None = counts.block(variant, tag)
    if block is None:
        return None
    weights = block.after_cuts(weights_of(block.matrix, block.relation, weighting))
    nonzero = weights.data != 0
    kept = (
        selection.kept(weights, block.after_cuts(block.matrix.data).data) if selection else nonzero
    )
    removed = Counter(block.removed)
    removed["pairs of weight 0"] = weights.nnz - int(np.count_nonzero(nonzero))
    removed["pairs not selected"] = int(np.count_nonzero(nonzero) - np.count_nonzero(kept))
    matrix, columns = _without_empty_columns(masked(weights, kept))
    if len(counts.mix) > 1:
        lengths = np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1))
        matrix.data *= counts.mix[variant] / np.repeat(lengths, np.diff(matrix.indptr))
    return _Weighed(matrix, block.contexts(columns), np.diff(weights.indptr) > 0, removed)


def _without_empty_columns(matrix: sparse.csr_array) -> tuple[sparse.csr_array, Array]:
    used = np.zeros(matrix.shape[1], np.bool_)
    used[matrix.indices] = True
    number = np.cumsum(used, dtype=matrix.indices.dtype) - 1
    shape = (matrix.shape[0], int(np.count_nonzero(used)))
    compact = sparse.csr_array((matrix.data, number.take(matrix.indices), matrix.indptr), shape)
    return compact, np.flatnonzero(used)


def _advice(counts: Counts) -> str:
    cuts, words = counts.cuts, counts.judged
    asked = words.filter(pl.col("pos").is_in(cuts.pos))
    if asked.is_empty():
        tags = ", ".join(words["pos"].unique().sort().cast(pl.String)) or "none"
        return f"The corpus has no words of the parts of speech asked for (--pos); it has: {tags}."
    if (most := asked.select(pl.max("count")).item()) < cuts.min_count:
        return (
            f"No word is seen {cuts.min_count} times: add text, or give --min-count {most} or less."
        )
    if counts.words.is_empty():
        return "No word passes the cuts: check --words, or lower --min-count."
    return "No word has a context: add text, lower --min-pair, or try --contexts window."
