"""Displays that compare two cells: paired tests, and agreement."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.evaluation.agreement import METRICS
from wordkin.evaluation.compare import compare_aligned, parse_depths
from wordkin.evaluation.evaluate import DIFFERENCE, difference_cells, shared_results
from wordkin.evaluation.report import figure
from wordkin.evaluation.statistics import OVERALL, paired_test
from wordkin.grid.cells import Axes, Cell, Where, check_where, varying
from wordkin.grid.display import Display, Section, check_metrics
from wordkin.grid.plots import Line, Lines
from wordkin.grid.results import SIZES, Results
from wordkin.thesaurus.matching import align, vocabulary


class _Comparison(Display, kw_only=True):
    """Each of `pairs` picks two sides. Their cells are matched on the axes that neither names."""

    pairs: list[tuple[Where, Where]]

    def check(self, axes: Axes) -> None:
        for where in (self.where, *(side for pair in self.pairs for side in pair)):
            check_where(where, axes)

    def matched(self, results: Results) -> Iterator[tuple[str, Cell, Cell]]:
        for one, other in self.pairs:
            firsts, seconds = (results.built(self.where | side) for side in (one, other))
            free = [axis for axis in results.axes if axis not in one | other]
            for a in firsts:
                for b in seconds:
                    if a is not b and a.name(free) == b.name(free):
                        apart = varying([a, b])
                        shared = a.name(axis for axis in results.axes if axis not in apart)
                        yield f"{a.name(apart)} and {b.name(apart)}, {shared}".strip(", "), a, b


class Difference(_Comparison, kw_only=True):
    """A paired bootstrap test, on a metric or on each gold standard's first."""

    metric: str = ""

    def check(self, axes: Axes) -> None:
        super().check(axes)
        check_metrics(filter(None, [self.metric]))
        if self.metric in SIZES:
            raise OptionError(f"{self.metric} has one value for each cell, so it cannot be tested.")

    def render(self, results: Results, executor: Executor) -> Section:
        tests = []
        for name, a, b in self.matched(results):
            first, second = results.items(a), results.items(b)
            asked = results.overall(dict(a.labels), [self.metric] if self.metric else [])
            for gold, metric in asked.filter(pl.col("gold").is_in(set(second)))[
                "gold", "metric"
            ].rows():
                with suppress(OptionError):  # they cover nothing in common
                    x, y = shared_results(first[gold], second[gold])
                    labels = pl.lit(name).alias("pair"), pl.lit(gold).alias("gold")
                    tests.append(paired_test(x, y, [metric]).select(*labels, pl.all()))
        if not tests:
            return Section(self.table([], []))
        data = pl.concat(tests)
        overall = data.filter(group=OVERALL).to_dicts()
        rows = [[row["pair"], row["metric"], *difference_cells(row)] for row in overall]
        note = "A paired bootstrap, on the items that both systems cover."
        return Section(self.table(["pair", "metric", *DIFFERENCE], rows, note), data)


class Agreement(_Comparison, kw_only=True):
    """The metrics of `compare` at several depths, or with `bands` for each band of frequency."""

    k: list[int | str] = msgspec.field(default_factory=lambda: [10, 20, 50, 100, 200, 500, "all"])
    bands: bool = False

    def check(self, axes: Axes) -> None:
        super().check(axes)
        parse_depths(self.k)

    def render(self, results: Results, executor: Executor) -> Section:
        compared = []
        for name, *cells in self.matched(results):
            a, b = map(results.thesaurus, cells)
            words = vocabulary([a.words, b.words])
            items, figures = compare_aligned(
                align(a, words), align(b, words), parse_depths(self.k), executor
            )
            if items.height:
                compared.append(figures.select(pl.lit(name).alias("pair"), pl.all()))
        if not compared:
            return Section(self.table([], []))
        data = pl.concat(compared)
        shown = data if self.bands else data.filter(group=OVERALL)
        keys = ["pair", "k", "group"] if self.bands else ["pair", "k"]
        rows = [
            [*labels, *(figure(value, 3) for value in part["value"]), f"{part['n'][0]:,}"]
            for labels, part in shown.group_by(keys, maintain_order=True)
        ]
        note = (
            "Means over the words that have a list in both. The CSV file has intervals and bands."
        )
        return Section(self.table([*keys, *METRICS, "words"], rows, note), data, self._plot(shown))

    def _plot(self, shown: pl.DataFrame) -> Lines:
        if not self.bands:
            return Lines("k", {m: _lines(shown.filter(metric=m), "k") for m in METRICS})
        least = pl.col("group").str.replace_all(",", "").str.extract(r"^count (\d+)").cast(int)
        bands = (
            shown.with_columns(least=least).drop_nulls("least").sort("least", maintain_order=True)
        )
        panels = {
            f"{metric}, k = {k}": _lines(bands.filter(metric=metric, k=k), "least")
            for k in shown["k"].unique(maintain_order=True)
            for metric in METRICS[:3]
        }
        return Lines("the band's least count", panels)


def _lines(figures: pl.DataFrame, x: str) -> dict[str, Line]:
    return {
        part["pair"][0]: (part[x].to_list(), part["value"].to_list())
        for part in figures.partition_by("pair", maintain_order=True)
    }
