"""Displays of the cells' figures: tables of scores, and rankings."""

from typing import Any

import msgspec
import polars as pl

from wordkin.core.executor import Executor
from wordkin.evaluation.evaluate import decimals_for
from wordkin.evaluation.report import MISSING, figure, with_interval
from wordkin.grid.cells import Axes, check_axes
from wordkin.grid.display import Display, Section, check_metrics
from wordkin.grid.plots import Bars
from wordkin.grid.results import SIZES, Results

_THIN = 50  # percent: below this, a score says more about coverage than about quality


class Scores(Display, kw_only=True):
    """Metrics by rows and columns of axes. Whatever else varies is added to those."""

    metrics: list[str] = msgspec.field(default_factory=list)
    rows: list[str] = msgspec.field(default_factory=list)
    columns: list[str] = msgspec.field(default_factory=list)
    intervals: bool = False

    def check(self, axes: Axes) -> None:
        super().check(axes)
        check_axes(self.rows + self.columns, [*axes, "gold", "metric"])
        check_metrics(self.metrics)

    def render(self, results: Results, executor: Executor) -> Section:
        data = results.overall(self.where, self.metrics).with_columns(pl.col("gold").fill_null(""))
        placed = self.rows + self.columns
        free = [name for name in (*results.axes, "metric") if data[name].n_unique() > 1]
        free += ["gold"] * data.select(*results.axes, "metric").is_duplicated().any()
        down = self.rows + [name for name in free if name in results.axes and name not in placed]
        across = self.columns + [name for name in free if name not in placed + down] or ["metric"]
        order = {"gold": list(data["gold"]), "metric": self.metrics or list(data["metric"])}
        order |= {axis: list(labels) for axis, labels in results.axes.items()}

        def headings(names: list[str]) -> list[tuple[str, ...]]:
            distinct = {tuple(row[name] for name in names) for row in data.to_dicts()}
            return sorted(
                distinct, key=lambda h: [order[n].index(h[i]) for i, n in enumerate(names)]
            )

        sides, tops = headings(down), headings(across)
        rows = [[*side, *[MISSING] * len(tops)] for side in sides]
        best = []
        coverage = results.overall(self.where, ["coverage"])
        coverage = coverage.filter(pl.col("gold").is_in(set(data["gold"])))
        thin = coverage.filter(pl.col("value") < _THIN, "coverage" not in self.metrics)
        starred = set(thin.select(*results.axes, "gold").rows())
        comparable = data["metric"].n_unique() == data["gold"].n_unique() == 1
        for row in data.to_dicts():
            i = sides.index(tuple(row[name] for name in down))
            j = len(down) + tops.index(tuple(row[name] for name in across))
            star = tuple(row[name] for name in (*results.axes, "gold")) in starred
            rows[i][j] = self._cell(row) + "*" * star
            if comparable and row["n"] and row["value"] == data["value"].max():
                best.append((i, j))
        header = [*down, *map(" ".join, tops)]
        notes = self._notes(data)
        if coverage.height and "coverage" not in self.metrics:
            notes.append(f"Coverage {_span(coverage['value'], 1)}%.")
        if starred:
            notes.append(f"* Under {_THIN}% of the items are covered.")
        if any(MISSING in row for row in rows):
            notes.append(f"{MISSING} Skipped, or the corpus is too small for any item to count.")
        return Section(self.table(header, rows, " ".join(notes), best), data)

    def _cell(self, row: dict[str, Any]) -> str:
        if row["metric"] in SIZES:
            return figure(row["value"], 0)
        digits = decimals_for(row["metric"])
        if self.intervals and row["n"]:
            return f"{with_interval(row, digits)} n={row['n']:,}"
        return figure(row["value"], digits)

    def _notes(self, data: pl.DataFrame) -> list[str]:
        """Give n, the intervals and the baselines as ranges over the table's cells."""
        notes = []
        for part in data.drop_nulls("n").partition_by("gold", "metric", maintain_order=True):
            metric = part["metric"][0]
            digits, spans = decimals_for(metric), {}
            if not self.intervals:
                spans["n"] = _span(part["n"], 0)
                spans["95% intervals ±"] = _span((part["high"] - part["low"]) / 2, digits)
            spans["chance"] = _span(part["chance"], digits)
            spans["most frequent"] = _span(part["most_frequent"], digits)
            if listed := ", ".join(f"{name} {span}" for name, span in spans.items() if span):
                notes.append(f"{metric}: {listed}.")
        return notes


class Ranking(Display, kw_only=True):
    """Systems by their mean over one axis's tables, each scaled to 0-1 by its extremes.

    With `by`, the labels of those axes are ranked instead, by the mean of their systems.
    """

    over: str
    by: list[str] = msgspec.field(default_factory=list)
    metric: str = ""

    def check(self, axes: Axes) -> None:
        super().check(axes)
        check_axes([self.over], axes)
        check_axes(self.by, [axis for axis in axes if axis != self.over])
        check_metrics(filter(None, [self.metric]))

    def render(self, results: Results, executor: Executor) -> Section:
        data = results.overall(self.where, [self.metric] if self.metric else []).drop_nulls("value")
        axes = [axis for axis in results.axes if axis != self.over] or [self.over]
        value, table = pl.col("value"), [self.over, "gold"]
        scaled = ((value - value.min()) / (value.max() - value.min())).over(table).fill_nan(1)
        systems = (
            data.with_columns(scaled).group_by(axes, maintain_order=True).agg(mean=value.mean())
        )
        systems = systems.sort("mean", descending=True, maintain_order=True)
        tables = ", ".join(data[self.over].unique(maintain_order=True))
        note = (
            f"Each table of scores ({tables}) is scaled to 0-1, and a system's scores are averaged."
        )
        if not self.by:
            systems = systems.with_row_index("rank", 1)
            rows = [[*map(str, row[:-1]), figure(row[-1])] for row in systems.rows()]
            return Section(self.table(systems.columns, rows, note), systems)
        mean = pl.col("mean")
        parts = {
            axis: systems.group_by(choice=axis, maintain_order=True)
            .agg(mean.mean(), sd=mean.std(), systems=pl.len())
            .sort("mean", descending=True, maintain_order=True)
            for axis in self.by
        }
        ranked = pl.concat(
            p.select(pl.lit(axis).alias("axis"), pl.all()) for axis, p in parts.items()
        )
        rows = [[a, c, figure(m), figure(sd), str(n)] for a, c, m, sd, n in ranked.rows()]
        bars = Bars("scaled score: mean and sd", {a: p[:, :3].rows() for a, p in parts.items()})
        return Section(self.table(ranked.columns, rows, note), ranked, bars if rows else None)


def _span(values: pl.Series, digits: int) -> str:
    known = values.drop_nulls().sort()
    ends = dict.fromkeys(figure(known[at], digits) for at in (0, -1)) if len(known) else {}
    return " to ".join(ends)
