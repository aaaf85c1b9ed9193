"""The score of any pair of words, listed or not, from the space.

Every opened build has a scorer, so SciPy and Numba are imported only when it is used.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.lists import NO_CONTEXTS, Rows, Scorer

if TYPE_CHECKING:
    from wordkin.core.registry import Variant
    from wordkin.similarity.evidence import Profiles
    from wordkin.similarity.measures import AnyMeasure
    from wordkin.similarity.ranking import Ranking
    from wordkin.space.space import Space, Vectors

# So many pairs are scored at once.
_BATCH = 1 << 17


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
    def first_rows(self) -> Rows:
        return np.cumsum([0, *(vectors.words.height for vectors in self.space.parts.values())])

    @cached_property
    def rankings(self) -> "list[Ranking]":
        """The re-ranker's models and evidence for each part of speech, if there is a re-ranker."""
        from wordkin.similarity.ranking import Ranking
        from wordkin.similarity.reranking import RERANKERS

        if not self.rerank:
            return []
        models = RERANKERS.parse(self.rerank)().models(self.profiles)
        parts = zip(self.space.parts.items(), self.first_rows.tolist(), strict=False)
        return [Ranking.of(models, self.profiles, tag, first, v) for (tag, v), first in parts]

    def scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Score pairs of rows. After re-ranking, a score is the mean of the two directions."""
        own = self.measured(rows, others)
        if not self.rerank:
            return own
        reverse = own if self.variant().is_symmetric else self.measured(others, rows)
        return (self._reranked(rows, others, own) + self._reranked(others, rows, reverse)) / 2

    def directed(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Give the score that each row's list gives the other beside it, or would give."""
        return self._reranked(rows, others, self.measured(rows, others))

    def measured(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Score pairs by the measure alone."""
        from wordkin.similarity.operands import operands_of

        scores, parts = np.full(len(rows), np.nan), list(self.space.parts.values())
        for part, pairs in self._batches(rows, others):
            ends = np.stack([rows[pairs], others[pairs]]) - self.first_rows[part]
            needed, place = np.unique(ends, return_inverse=True)
            operands = operands_of(parts[part].matrix[needed], self.variant())
            scores[pairs] = operands.scores(*place.reshape(2, -1))
        return scores

    def _reranked(self, rows: Rows, others: Rows, own: NDArray[np.float64]) -> NDArray[np.float64]:
        scores = own.copy()
        for part, pairs in self._batches(rows, others) if self.rerank else ():
            scores[pairs] = self.rankings[part].scores(rows[pairs], others[pairs], own[pairs])
        return scores

    def _batches(self, rows: Rows, others: Rows) -> Iterator[tuple[int, Rows]]:
        """Yield the number of a part of speech, with the places of some pairs within it."""
        for part, (first, end) in enumerate(pairwise(self.first_rows)):
            within = (np.minimum(rows, others) >= first) & (np.maximum(rows, others) < end)
            pairs = np.flatnonzero(within)
            for start in range(0, len(pairs), _BATCH):
                yield part, pairs[start : start + _BATCH]

    def explain(self, row: int, other: int, most: int | None = None) -> Explanation:
        from wordkin.similarity.explain import explain_pair

        vectors, first = self._with_contexts(row)
        why = explain_pair(vectors, self.variant, np.array([row, other]) - first, most)
        if not self.rerank:
            return why
        ranking = self.rankings[np.searchsorted(self.first_rows, row, "right") - 1]
        return replace(why, steps=why.steps + ranking.steps(row, other, why.score))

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
