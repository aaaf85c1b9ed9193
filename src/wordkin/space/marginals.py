"""The totals that a weighting needs, and its application to a slice of counts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, Floats, by_row, with_data
from wordkin.counting.view import Block
from wordkin.space.weighting import Cells, Weighting

# Pairs weighed at a time: few enough for the formulas' temporaries to stay in the cache.
STEP = 1 << 14


@dataclass(frozen=True, eq=False)
class Marginals:
    """Totals within groups of contexts: each relation, or else the whole table.

    `rows` is words by groups. `groups` and `columns` have a value for each context of each slice.
    """

    weighting: Weighting
    groups: list[Array]
    columns: list[Floats]
    rows: sparse.csr_array
    totals: Floats
    single: Array

    @classmethod
    def of(cls, block: Block, weighting: Weighting) -> "Marginals":
        by_relation = weighting.by == "relation"
        size = len(block.relations) if by_relation else 1
        groups, columns, single = [], [], block.single.astype(np.float64)
        rows = sparse.csr_array((size, block.basis[0].words))
        for piece in block.basis:
            counts = piece.counts()
            counts = with_data(counts, counts.data.astype(np.float64))
            group = piece.postings.relation.astype(np.int32) * by_relation
            places = np.arange(len(group) + 1, dtype=np.int32)
            grouping = sparse.csc_array((np.ones(len(group)), group, places), (size, len(group)))
            rows += grouping.tocsr() @ counts
            groups.append(group)
            columns.append(counts @ single)
        totals = np.asarray(rows @ single)
        if weighting.smoothing != 1:
            flat = [column**weighting.smoothing for column in columns]
            sums = np.bincount(np.concatenate(groups), np.concatenate(flat), size).clip(min=1)
            columns = [c * (totals / sums)[group] for c, group in zip(flat, groups, strict=True)]
        return cls(weighting, groups, columns, rows.T.tocsr(), totals, block.single)

    def weights(self, number: int, counts: sparse.csr_array, contexts: Array) -> Floats:
        """Weigh `counts`, which are words by some `contexts` of the slice with this `number`."""
        group, column = self.groups[number][contexts], self.columns[number][contexts]
        total, weights = self.totals[group], counts.data.astype(np.float64)
        if len(self.totals) == 1:
            row = by_row(counts, self.rows.toarray()[: counts.shape[0], 0])
        else:
            words = by_row(counts, np.arange(counts.shape[0], dtype=np.int32))
            row = self.rows[words, group.take(counts.indices)] if counts.nnz else weights
        of_term = by_row(counts, ~self.single[: counts.shape[0]])
        for start in range(0, len(weights), STEP):
            piece = slice(start, start + STEP)
            places = counts.indices[piece].astype(np.intp)
            seen, own, context, every = weights[piece], row[piece], column[places], total[places]
            if (term := of_term[piece]).any():
                # A term adds to the totals only as much as its own four cells need.
                context = np.maximum(context, seen * term)
                every = np.maximum(every, (own + context - seen) * term)
            weights[piece] = self.weighting.weigh(Cells(seen, own, context, every))
        return weights
