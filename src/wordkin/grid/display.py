"""The base of the displays: the tables and plots that a grid file asks for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec
import polars as pl

from wordkin.core.errors import unknown
from wordkin.core.executor import Executor
from wordkin.evaluation.options import DEPTH
from wordkin.evaluation.report import Table
from wordkin.grid.cells import Axes, Where, check_where
from wordkin.grid.plots import Plot
from wordkin.grid.results import SIZES, Results

_METRICS = (
    "mean_ap", "map", "precision_at_1", f"precision_at_{DEPTH}", "spearman", "strict", "flexible",
    "coverage", *SIZES,
)  # fmt: skip


@dataclass(frozen=True)
class Section:
    """A section of the report: a table, its tidy data, and perhaps a plot of them."""

    table: Table
    data: pl.DataFrame = field(default_factory=pl.DataFrame)
    plot: Plot | None = None


class Display(
    msgspec.Struct, tag_field="kind", tag=str.lower, forbid_unknown_fields=True, kw_only=True
):
    """One ``[[show]]`` of a grid file. `where` picks its cells."""

    title: str = ""
    where: Where = msgspec.field(default_factory=dict)

    def check(self, axes: Axes) -> None:
        """Refuse a misspelt axis, label or metric before any work is done."""
        check_where(self.where, axes)

    def render(self, results: Results, executor: Executor) -> Section:
        raise NotImplementedError

    def table(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        note: str = "",
        best: Iterable[tuple[int, int]] = (),
    ) -> Table:
        title = self.title or type(self).__name__
        if not rows:
            return Table(title, [], [], "Nothing to show: see the notes on the cells below.")
        return Table(title, header, rows, note, frozenset(best))


def check_metrics(metrics: Iterable[str]) -> None:
    for metric in metrics:
        if metric not in _METRICS:
            raise unknown("metric", metric, _METRICS)
