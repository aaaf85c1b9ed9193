"""The score of any pair of words, listed or not, from the space.

Every opened build has a scorer, so SciPy and Numba are imported only when it is used.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.lists import NO_CONTEXTS, Rows, Scorer

if TYPE_CHECKING:
    from wordkin.core.registry import Variant
    from wordkin.similarity.measures import AnyMeasure
    from wordkin.similarity.reranking import Profiles, Reranker
    from wordkin.space.space import Space, Vectors

# Pairs are scored in batches that hold about so many weights.
_BATCH_WEIGHTS = 1 << 22


class SpaceHolder(Protocol):
    """Has a space, which it may leave on the disk until it is asked for."""

    @property
    def space(self) -> "Space": ...


@dataclass(frozen=True)
class InMemory:
    space: "Space"


@dataclass(frozen=True, eq=False)
class SpaceScorer(Scorer):
    """Scores any pairs of a thesaurus's rows. Words of different tags have no score.

    `measure` and `rerank` are in their text form.
    """

    holder: SpaceHolder
    measure: str
    rerank: str | None
    profiles: "Profiles"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the vectors themselves, as their files may be gone when they are next read."""
        return SpaceScorer, (InMemory(self.space), self.measure, self.rerank, self.profiles)

    @property
    def space(self) -> "Space":
        return self.holder.space

    @cached_property
    def variant(self) -> "Variant[AnyMeasure]":
        from wordkin.similarity.measures import MEASURES

        return MEASURES.parse(self.measure)

    @cached_property
    def reranker(self) -> "Reranker | None":
        from wordkin.similarity.reranking import RERANKERS

        return RERANKERS.parse(self.rerank)() if self.rerank else None

    @cached_property
    def first_rows(self) -> Rows:
        return np.cumsum([0, *(vectors.words.height for vectors in self.space.parts.values())])

    def scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Score pairs of rows. After re-ranking, a score is the mean of the two directions."""
        own = self._measured(rows, others)
        if not self.reranker:
            return own
        reverse = own if self.variant().is_symmetric else self._measured(others, rows)
        ways = (rows, others, own), (others, rows, reverse)
        there, back = (self.reranker.scores(self.profiles, *way) for way in ways)
        return (there + back) / 2

    def _measured(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        from wordkin.similarity.operands import operands_of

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
                operands = operands_of(matrix[needed], self.variant())
                scores[pairs[batch == number]] = operands.scores(*place.reshape(2, -1))
        return scores

    def explain(self, row: int, other: int, most: int | None = None) -> Explanation:
        from wordkin.similarity.explain import explain_pair

        vectors, first = self._with_contexts(row)
        why = explain_pair(vectors, self.variant, np.array([row, other]) - first, most)
        if not self.reranker:
            return why
        return replace(
            why, steps=why.steps + self.reranker.steps(self.profiles, row, other, why.score)
        )

    def typical_contexts(self, row: int, groups: list[Rows]) -> list[pl.DataFrame]:
        from wordkin.similarity.explain import typical_contexts

        vectors, first = self._with_contexts(row)
        return typical_contexts(vectors, row - first, [group - first for group in groups])

    def _with_contexts(self, row: int) -> tuple["Vectors", int]:
        from wordkin.space.space import vectors_at

        vectors, first = vectors_at(self.space, row)
        if (vectors.unreduced or vectors).contexts is None:
            raise OptionError(NO_CONTEXTS)
        return vectors, first
