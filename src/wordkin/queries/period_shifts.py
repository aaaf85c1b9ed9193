"""A word's neighbors in each period, and the shifts between periods that are beyond chance.

Words are numbered as they were counted, with the traced word first. It is judged together with a
panel of words about as frequent, which give its noise and its false discovery rate.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, best_first
from wordkin.core.executor import Executor
from wordkin.queries import noise
from wordkin.queries.shift import lost_and_gained
from wordkin.queries.subcorpora import Subcorpus
from wordkin.thesaurus.entry import Neighbor

_PANEL = 32
_LEAST_LISTED = 5  # the uses in a period that a word needs to have neighbors, or to be one
_REFERENCES = 5  # each category is compared with so many, which use the word most
_DIFFERENCES = 5
_DESCRIBED: dict[str, Any] = {
    **dict.fromkeys(("first", "second", "period"), pl.String),
    "pooled": pl.Boolean,
    **dict.fromkeys(("lost", "gained"), pl.List(pl.String)),
}
_JUDGED: dict[str, Any] = {"change": pl.Float64, "z": pl.Float64, "confident": pl.Boolean}


class _Side(NamedTuple):
    """Some periods. `scores` are the panel's with every word: in the whole, then in halves."""

    periods: list[int]
    scores: Array


@dataclass(frozen=True, eq=False)
class PeriodVectors:
    """`uses` is periods by words, and `documents` counts each period's different documents.

    `scores` are those of a `_Side`, for each period in which the word is used enough.
    """

    labels: list[str]
    words: pl.DataFrame
    uses: Array
    documents: Array
    panel: Array
    scores: dict[int, Array]

    @classmethod
    def of(
        cls,
        labels: list[str],
        words: pl.DataFrame,
        uses: Array,
        documents: Array,
        subcorpora: list[Subcorpus],
        executor: Executor,
    ) -> "PeriodVectors":
        totals = np.log1p(uses.sum(axis=0))
        panel = np.argsort(np.abs(totals - totals[0]), kind="stable")[:_PANEL]
        listed = np.flatnonzero(uses[:, 0] >= _LEAST_LISTED).tolist()
        jobs = [subcorpora[at] for at in listed]
        scores = executor.map(partial(_panel_scores, panel), jobs, "Comparing periods")
        return cls(labels, words, uses, documents, panel, dict(zip(listed, scores, strict=True)))

    def why_thin(self, *periods: int) -> str | None:
        """Say why some periods together have too little text to judge, if they have."""
        uses, documents = self.uses[[*periods]].sum(axis=0), self.documents[[*periods]].sum()
        if not documents:
            return "no text"
        if uses[0] < noise.LEAST_COUNT:
            return f"under {noise.LEAST_COUNT} uses"
        if documents < noise.LEAST_DOCUMENTS:
            return f"under {noise.LEAST_DOCUMENTS} different documents"
        has_company = (uses >= noise.LEAST_COUNT).sum() >= noise.LEAST_WORDS
        return None if has_company else "too few other words"

    def neighbors(self, period: int, k: int) -> list[Neighbor]:
        if period not in self.scores:
            return []
        scores, uses, words = self.scores[period][0, :1], self.uses[period], self.words
        rows = _nearest(scores, uses >= _LEAST_LISTED, k)[0]
        return [
            Neighbor(words[row, "word"], words[row, "pos"], float(scores[0, row]), int(uses[row]))
            for row in rows[rows >= 0].tolist()
        ]

    def shifts(self, *, in_order: bool) -> pl.DataFrame:
        """Judge the panel between periods, and keep the word's rows: see `Timeline.shifts`."""
        tables, described = [], []
        for first, second in self._comparisons(in_order):
            # A word that one side lacks would make all its neighbors seem to change.
            counts = np.minimum(*(self.uses[side.periods].sum(axis=0) for side in (first, second)))
            shared = counts >= noise.LEAST_COUNT
            if shared.sum() < noise.LEAST_WORDS:
                continue
            judged = shared[self.panel]
            before, after = (
                [_nearest(each[judged], shared, noise.DEPTH) for each in side.scores]
                for side in (first, second)
            )
            table = noise.judge(before[1:], after[1:], counts[self.panel[judged]])
            tables.append(table.with_row_index())
            rows = (whole[0][whole[0] >= 0] for whole in (before[0], after[0]))
            moved = lost_and_gained(*(self.words["word"].gather(each).to_list() for each in rows))
            names = self._name(first), self._name(second), self.labels[second.periods[0]]
            pooled = len(first.periods + second.periods) > 2
            described.append((*names, pooled, *(words[:_DIFFERENCES] for words in moved)))
        if not tables:
            return pl.DataFrame(schema=_DESCRIBED | _JUDGED)
        every = pl.concat(tables)
        own = every.with_columns(noise.confident(every["z"])).filter(index=0).select(*_JUDGED)
        table = pl.DataFrame(described, _DESCRIBED, orient="row").hstack(own)
        # Around a turning point, the cuts on either side of it differ too.
        place = pl.struct(-pl.col("confident").cast(pl.Int8), -pl.col("change")).rank("ordinal")
        return table.filter(~pl.col("pooled") | (place.over("pooled") == 1))

    def _comparisons(self, in_order: bool) -> Iterator[tuple[_Side, _Side]]:
        judged = [at for at in self.scores if not self.why_thin(at)]
        if in_order:  # a slow drift shows only against the first
            pairs = {*pairwise(judged), *((judged[0], later) for later in judged[1:])}
        else:
            ranked = sorted(judged, key=lambda at: -self.uses[at, 0])
            pairs = {(a, b) for n, a in enumerate(ranked[:_REFERENCES]) for b in ranked[n + 1 :]}
        for a, b in sorted(pairs, key=lambda pair: pair[::-1]):
            yield _Side([a], self.scores[a]), _Side([b], self.scores[b])
        if in_order and len(self.scores) > 2:
            yield from self._cuts()

    def _cuts(self) -> Iterator[tuple[_Side, _Side]]:
        """Set all that is before each period against the rest, as one period may be too noisy.

        A side's scores are a sum of its periods', which costs no new vectors.
        """

        def weighted(period: int) -> Array:
            return np.asarray(self.scores[period] * np.sqrt(self.uses[period, self.panel, None]))

        listed = list(self.scores)
        before, total = np.zeros(()), sum(map(weighted, listed))
        for cut in range(1, len(listed)):
            before = before + weighted(listed[cut - 1])
            if not (self.why_thin(*listed[:cut]) or self.why_thin(*listed[cut:])):
                yield _Side(listed[:cut], before), _Side(listed[cut:], total - before)

    def _name(self, side: _Side) -> str:
        first, last = self.labels[side.periods[0]], self.labels[side.periods[-1]]
        return first if first == last else f"{first.split('–')[0]}–{last.split('–')[-1]}"


def _panel_scores(panel: Array, subcorpus: Subcorpus) -> Array:
    return np.array([_cosines(vectors, panel) for vectors in subcorpus.vectors(whole=True)])


def _cosines(vectors: sparse.csc_array, rows: Array) -> Array:
    lengths = np.sqrt(np.bincount(vectors.indices, vectors.data**2, vectors.shape[0])).clip(1e-12)
    own = vectors[rows]
    columns = np.flatnonzero(np.diff(own.indptr))
    products = vectors[:, columns] @ own[:, columns].T.toarray()
    cosines: Array = products.T / lengths / lengths[rows, None]
    cosines[np.arange(len(rows)), rows] = 0
    return cosines.astype(np.float32)


def _nearest(scores: Array, allowed: Array, k: int) -> Array:
    """List the `k` best allowed words for each row of scores, with -1 where there are no more."""
    places = np.flatnonzero(allowed)
    best, their_scores = best_first(places, scores[:, places], k)
    return np.where(their_scores > 0, best, -1)
