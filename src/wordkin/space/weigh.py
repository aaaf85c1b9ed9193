"""From counts to a space: weigh, select, mix and reduce."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, Floats, by_row, masked, row_sums, with_data
from wordkin.core.errors import InputError
from wordkin.core.executor import TASK_MEMORY, Executor
from wordkin.core.options import checked
from wordkin.counting.count_shard import Postings
from wordkin.counting.counts import Counts, view_of
from wordkin.counting.mix import spell_mix
from wordkin.counting.view import Block, CountView
from wordkin.space.marginals import Marginals
from wordkin.space.reduction import REDUCTIONS, Reduction
from wordkin.space.selection import SELECTIONS, Selection
from wordkin.space.space import Space, Vectors
from wordkin.space.stacking import hstack_scaled
from wordkin.space.weighting import WEIGHTINGS, Weighting

T = TypeVar("T")
# At the peak, a pair's weight and column are held in its slice and in the whole matrix.
_BYTES_PER_PAIR = 24


@checked
def weigh(
    counts: Counts,
    weighting: str = "log-llr",
    *,
    select: str | None = None,
    reduce: str | None = None,
    threads: int | Executor | None = None,
) -> Space:
    """Turn counts into vectors. A word that has no context left gets none.

    Each of several kinds of context is weighed and selected by itself. Its columns of each vector
    are then scaled to the length that the mix gives it, and rounded to three significant digits.

    Args:
        counts: What `count` or `Counts.from_matrix` returns.
        weighting: An association score, such as "ppmi(by=relation)".
        select: Which contexts to keep, such as "top(200)". None or "none" keeps all.
        reduce: A reduction such as "svd(300)". None or "none" leaves the vectors sparse.
        threads: Their number, or an `Executor`.

    Returns:
        The space, which `search` takes.

    Example:
        >>> counts = wk.count(wk.read_corpus("my-texts"), pos="ADJ", max_words=3)
        >>> wk.weigh(counts, "ppmi", select="top(5)")
        <Space of ADJ 3 x ...>
    """
    select, reduce = SELECTIONS.spell_optional(select), REDUCTIONS.spell_optional(reduce)
    view = view_of(counts)
    weigher = Weigher.of(view, weighting, select, reduce)
    by_tag, removed = weigher.each_tag(_unchanged, Executor.of(threads))
    origin = view.origin.with_choices(
        **msgspec.to_builtins(view.cuts),
        contexts=spell_mix(view.mix),
        weighting=str(WEIGHTINGS.parse(weighting)),
        select=select,
        reduce=reduce,
    )
    entries = pl.concat(vectors.words for vectors in by_tag.values())
    return Space(by_tag, removed, origin, view.corpus_words(entries))


def _unchanged(tag: str, vectors: Vectors) -> Vectors:
    return vectors


@dataclass(frozen=True, eq=False)
class Weigher:
    counts: CountView
    weighting: Weighting
    selection: Selection
    reduction: Reduction | None

    @classmethod
    def of(
        cls, counts: CountView, weighting: str, select: str | None, reduce: str | None
    ) -> "Weigher":
        return cls(
            counts,
            WEIGHTINGS.parse(weighting)(),
            SELECTIONS.parse(select)() if select else Selection(),
            REDUCTIONS.parse(reduce)() if reduce else None,
        )

    def each_tag(
        self, use: Callable[[str, Vectors], T], executor: Executor
    ) -> tuple[dict[str, T], dict[str, int]]:
        """Weigh each part of speech in a task, and pass its vectors to `use` there.

        Returns the results by tag, and how much each cut removed.
        """
        sizes = {tag: _BYTES_PER_PAIR * self._most_pairs(tag) for tag in self.counts.tags}
        tags = sorted(sizes, key=lambda tag: -sizes[tag])
        if tags:
            advice = "cut with --min-count, --min-pair, --max-words or --select"
            executor.require(sizes[tags[0]], f"The space of {tags[0]} words", advice)
        size = max(sizes.values(), default=0) + TASK_MEMORY // 2
        stage = "Weighing and reducing" if self.reduction else "Weighing"
        task, blas = partial(self._task, use), bool(self.reduction) and len(tags) > 1
        results = executor.map(task, tags, stage, ordered=False, size=size, blas=blas)
        found = {tag: (result, removed) for tag, result, removed in results}
        made = {tag: result for tag in sizes if (result := found[tag][0]) is not None}
        if not made:
            raise InputError(_advice(self.counts))
        return made, dict(sum((found[tag][1] for tag in sizes), Counter[str]()))

    def _most_pairs(self, tag: str) -> int:
        """Estimate a tag's pairs after the cuts, from a sample. Later steps only remove some."""
        counts, total, step = self.counts, 0, 1009
        words = counts.words.filter(pos=tag)["row"].to_numpy()
        for variant in counts.mix:
            for folder in counts.files.pairs[str(variant)].by_tag.get(tag, []):
                stored = Postings.load(folder)
                kept = np.isin(stored.word[::step], words) & (
                    stored.count[::step] >= counts.cuts.min_pair
                )
                total += step * int(np.count_nonzero(kept))
        return total

    def _task(
        self, use: Callable[[str, Vectors], T], tag: str
    ) -> tuple[str, T | None, Counter[str]]:
        counts, removed = self.counts, Counter[str]()
        words = counts.words.filter(pos=tag).select("word", "pos", "count")
        counted = np.zeros(words.height, np.bool_)
        pieces: list[tuple[sparse.csr_array, Floats]] = []
        contexts = []
        for variant, length in counts.mix.items():
            if block := counts.block(variant, tag):
                removed += block.removed
                matrices, named = self._block(block, counted, removed)
                scale = _scale(matrices, length) if len(counts.mix) > 1 else np.ones(words.height)
                pieces += [(matrices.pop(0), scale) for _ in range(len(matrices))]
                contexts.append(named)
        if not counted.any():
            return tag, None, removed
        words, matrix = words.filter(counted), hstack_scaled(pieces, counted, len(counts.mix) > 1)
        terms = words.with_row_index("row").join(counts.files.terms.table, ["word", "pos"])
        terms = terms.drop("count").sort("row", "key")
        vectors = Vectors(words, matrix, pl.concat(contexts).lazy(), terms=terms)
        if self.reduction:
            reduced = self.reduction.reduce(sparse.csr_array(vectors.matrix))
            vectors = Vectors(words, reduced, unreduced=vectors, terms=terms)
        return tag, use(tag, vectors), removed

    def _block(
        self, block: Block, counted: Array, removed: Counter[str]
    ) -> tuple[list[sparse.csr_array], pl.DataFrame]:
        """Weigh one kind of context. Returns pieces to stack, and the names of their columns."""
        weights, strengths, frequencies, contexts = zip(
            *self._slices(block, counted, removed), strict=True
        )
        named = pl.concat(contexts)
        if not self.selection.n:
            return list(weights), named
        whole = sparse.hstack(weights, format="csr")
        strength = sparse.hstack(strengths, format="csr") if self.selection.by == "count" else whole
        del weights, strengths
        kept = masked(whole, self.selection.strongest(strength, np.concatenate(frequencies)))
        removed["pairs not selected"] += whole.nnz - kept.nnz
        used = np.unique(kept.indices)
        return [kept[:, used]], named[used]

    def _slices(
        self, block: Block, counted: Array, removed: Counter[str]
    ) -> Iterator[tuple[sparse.csr_array, sparse.csr_array | None, Array, pl.DataFrame]]:
        """Yield each slice's weights, counts if needed, and its contexts' totals and names."""
        marginals = Marginals.of(block, self.weighting)
        for number, piece in enumerate(block.slices):
            by_context = piece.counts()
            counted[by_context.indices] = True
            single = block.single.take(by_context.indices)
            # A context that only terms have is had by one word.
            having = row_sums(by_context, single, np.int32).clip(np.diff(by_context.indptr) > 0)
            chosen = np.flatnonzero(self.selection.contexts(having))
            frequency = row_sums(by_context, by_context.data * single)[chosen]
            counts = by_context[chosen].T.tocsr()
            weights = marginals.weights(number, counts, chosen)
            nonzero = weights != 0
            kept = masked(with_data(counts, weights), nonzero)
            removed["pairs not selected"] += by_context.nnz - counts.nnz
            removed["pairs of weight 0"] += counts.nnz - kept.nnz
            strength = masked(counts, nonzero) if self.selection.by == "count" else None
            yield kept, strength, frequency, block.contexts(piece, chosen)


def _scale(pieces: list[sparse.csr_array], length: float) -> Floats:
    """Find the factor that gives each row of the stacked pieces this length."""
    squares = np.zeros(pieces[0].shape[0])
    for piece in pieces:
        # Adding in one order, however the contexts were sliced, gives the same bits.
        np.add.at(squares, by_row(piece, np.arange(len(squares))), piece.data**2)
    scale: Floats = length / np.sqrt(np.where(squares > 0, squares, 1))
    return scale


def _advice(counts: CountView) -> str:
    cuts, words = counts.cuts, counts.all_words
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
