"""An evaluation task: the items that a gold standard gives for one vocabulary."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.registry import Registry
from wordkin.evaluation.statistics import summarize
from wordkin.thesaurus.lists import Rows
from wordkin.thesaurus.thesaurus import Thesaurus


@dataclass(frozen=True, eq=False)
class Task:
    """The items to score: words, pairs or questions, each with its pos and count.

    `score` takes a thesaurus aligned with the vocabulary, and gives a row for each item: `covered`,
    and the columns that `metrics` read. Each of `baselines` has those columns too.
    """

    items: pl.DataFrame
    score: Callable[[Thesaurus], pl.DataFrame]
    metrics: Sequence[str]
    baselines: Mapping[str, pl.DataFrame]
    note: str

    def results(self, thesaurus: Thesaurus) -> pl.DataFrame:
        """Score an aligned thesaurus: a row for each item, with its metrics and coverage."""
        scored = self.score(thesaurus).with_columns(coverage=100.0 * pl.col("covered"))
        return self.items.hstack(scored.drop("covered"))

    def figures(self, results: pl.DataFrame) -> pl.DataFrame:
        """Summarize a system's results, beside each baseline on the same items."""
        baselines = {}
        for name, baseline in self.baselines.items():
            # An imported thesaurus has no counts.
            defined = name != "most_frequent" or results["count"].max() != 0
            values = (pl.when(results[c.name].is_not_null() & defined).then(c) for c in baseline)
            baselines[name] = results.with_columns(values, coverage=None)
        return summarize(results, [*self.metrics, "coverage"], baselines)


@dataclass(frozen=True)
class KindGold:
    """Judges a thesaurus's pairs, which have word, pos, other, other_pos and group.

    `judge` gives true or false for each, or null where it cannot tell. `depths` are the numbers of
    most confident pairs at which to report precision.
    """

    judge: Callable[[Thesaurus, pl.DataFrame], pl.Series]
    depths: tuple[int, ...]
    note: str


# One for lists makes the task for a vocabulary, and for the depth to which lists are read.
Gold = Callable[[pl.DataFrame, int], Task] | KindGold

GOLDS: Registry[Gold] = Registry("gold standard")


def closeness(thesaurus: Thesaurus, rows: Rows, others: Rows) -> NDArray[np.float64]:
    """Score pairs so that higher is nearer. Row -1, or a pair without a score, gives -inf."""
    scores = np.full(len(rows), np.nan)
    both = (rows >= 0) & (others >= 0)
    scores[both] = thesaurus.lists.pair_scores(rows[both], others[both])
    return np.where(np.isnan(scores), -np.inf, -scores if thesaurus.is_distance else scores)
