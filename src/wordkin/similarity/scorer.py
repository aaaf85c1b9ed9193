"""The score of any pair of words, listed or not, from the space."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from wordkin.core.arrays import Array, Floats
from wordkin.core.registry import Variant
from wordkin.similarity.explain import explain_pair
from wordkin.similarity.measures import Measure
from wordkin.similarity.operands import Operands
from wordkin.similarity.reranking import Profiles, Reranker
from wordkin.similarity.typical import typical_contexts
from wordkin.space.space import Space
from wordkin.thesaurus.explanation import Explanation

# Pairs are scored in batches that hold about so many weights.
_BATCH_WEIGHTS = 1 << 22


@dataclass(frozen=True, eq=False)
class SpaceScorer:
    """Scores any pairs of a thesaurus's rows. Words of different tags have no score."""

    space: Space
    measure: Variant[Measure]
    reranker: Reranker | None
    profiles: Profiles

    @cached_property
    def first_rows(self) -> Array:
        return np.cumsum([0, *(vectors.words.height for vectors in self.space.parts.values())])

    def scores(self, rows: Array, others: Array) -> Floats:
        """After re-ranking, the mean of a pair's two directions."""
        own = self._measured(rows, others)
        if not self.reranker:
            return own
        ways = (rows, others), (others, rows)
        there, back = (self.reranker.scores(self.profiles, *way, own) for way in ways)
        return (there + back) / 2

    def _measured(self, rows: Array, others: Array) -> Floats:
        scores = np.full(len(rows), np.nan)
        for vectors, first in zip(self.space.parts.values(), self.first_rows, strict=False):
            end, matrix = first + vectors.words.height, vectors.matrix
            pairs = np.flatnonzero(
                (np.minimum(rows, others) >= first) & (np.maximum(rows, others) < end)
            )
            ends = np.stack([rows[pairs], others[pairs]]) - first
            if isinstance(matrix, np.ndarray):
                weights = np.full(len(pairs), matrix.shape[1])
            else:
                weights = (matrix.indptr[ends + 1] - matrix.indptr[ends]).sum(axis=0)
            batch = np.cumsum(weights) // _BATCH_WEIGHTS
            for number in np.unique(batch):
                needed, place = np.unique(ends[:, batch == number], return_inverse=True)
                operands = Operands.of(matrix[needed], self.measure())
                scores[pairs[batch == number]] = operands.scores(*place.reshape(2, -1))
        return scores

    def explain(self, row: int, other: int, most: int | None = None) -> Explanation:
        vectors, first = self.space.part_of(row)
        why = explain_pair(vectors, self.measure, np.array([row, other]) - first, most)
        if not self.reranker:
            return why
        return replace(
            why, steps=why.steps + self.reranker.steps(self.profiles, row, other, why.score)
        )

    def typical(self, row: int, groups: list[Array]) -> list[pl.DataFrame]:
        vectors, first = self.space.part_of(row)
        return typical_contexts(vectors, row - first, [group - first for group in groups])
