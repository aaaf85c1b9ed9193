"""What a gold standard asks of the thesauri of one vocabulary."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.registry import Registry
from wordkin.evaluation.statistics import Statistic, mean
from wordkin.thesaurus.thesaurus import Rows, Thesaurus


@dataclass(frozen=True, eq=False)
class Exam:
    """Items to be answered: words, pairs or questions, each with its pos and count.

    `mark` takes a thesaurus aligned with the vocabulary, and gives a row for each item: `covered`,
    and the columns that `metrics` read. Each of `baselines` has those columns too.
    """

    items: pl.DataFrame
    mark: Callable[[Thesaurus], pl.DataFrame]
    metrics: Mapping[str, Statistic]
    baselines: Mapping[str, pl.DataFrame]
    note: str

    def results(self, thesaurus: Thesaurus) -> pl.DataFrame:
        marks = self.mark(thesaurus).with_columns(coverage=100.0 * pl.col("covered"))
        return self.items.hstack(marks.drop("covered"))

    def baselines_for(self, results: pl.DataFrame) -> dict[str, pl.DataFrame]:
        """The baselines on just the items that count in a system's results."""
        return {
            name: results.with_columns(
                pl.when(pl.col(marks.name).is_not_null()).then(marks).alias(marks.name)
                for marks in baseline
            )
            for name, baseline in self.baselines.items()
        }

    @property
    def metrics_and_coverage(self) -> dict[str, Statistic]:
        return {**self.metrics, "coverage": mean("coverage")}


# Sets the exam for a vocabulary, and for the depth to which lists are read.
Gold = Callable[[pl.DataFrame, int], Exam]

GOLDS: Registry[Gold] = Registry("gold standard")


def closeness(thesaurus: Thesaurus, rows: Rows, others: Rows) -> NDArray[np.float64]:
    """Pair scores in which more is nearer. Row -1, or a pair without a score, gives -inf."""
    scores = np.full(len(rows), np.nan)
    both = (rows >= 0) & (others >= 0)
    scores[both] = thesaurus.pair_scores(rows[both], others[both])
    return np.where(np.isnan(scores), -np.inf, -scores if thesaurus.is_distance else scores)
