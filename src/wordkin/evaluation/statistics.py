"""Figures with bootstrap intervals, overall and for each part of speech and frequency band.

A statistic is computed from the items and from how often a resample drew each of them, so one set
of resamples serves every metric, and both systems of a paired test.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Takes resamples by items, and gives a value for each resample.
Estimator = Callable[[Floats], Floats]
Statistic = Callable[[pl.DataFrame], tuple[Estimator, int]]

OVERALL = "all"
RESAMPLES = 1000
TEST_RESAMPLES = 4000
_BATCH = 1 << 18  # draws at a time: they stay in the cache while every metric reads them


def mean(column: str) -> Statistic:
    """The mean over the items that have a value."""

    def statistic(items: pl.DataFrame) -> tuple[Estimator, int]:
        counted = items[column].is_not_null().cast(pl.Float64).to_numpy()
        values = items[column].cast(pl.Float64).fill_null(0).to_numpy()
        return lambda drawn: (drawn @ values) / (drawn @ counted), int(counted.sum())

    return statistic


def spearman(first: str, second: str) -> Statistic:
    """Spearman's ρ, with average ranks for ties, over the items that have both values."""

    def statistic(items: pl.DataFrame) -> tuple[Estimator, int]:
        complete = items.with_row_index().drop_nulls([first, second])
        rows = complete["index"].to_numpy()

        def estimate(drawn: Floats) -> Floats:
            if not len(rows):
                return np.full(len(drawn), np.nan)
            drawn = drawn[:, rows]
            x, y = (_centred_ranks(complete[c].to_numpy(), drawn) for c in (first, second))
            xy, xx, yy = ((drawn * a * b).sum(axis=1) for a, b in ((x, y), (x, x), (y, y)))
            return np.asarray(xy / np.sqrt(xx * yy))

        return estimate, len(rows)

    return statistic


def summarize(
    items: pl.DataFrame,
    metrics: Mapping[str, Statistic],
    baselines: Mapping[str, pl.DataFrame] | None = None,
) -> pl.DataFrame:
    """Rows of group, metric, value, its 95% interval (low, high), n, and each baseline's value.

    A baseline has the metrics' columns for the same items, or some of them.
    """
    baselines = baselines or {}
    rows = []
    for group, chosen in groups(items):
        part = items.filter(chosen)
        estimators, sizes = zip(*(statistic(part) for statistic in metrics.values()), strict=True)
        resampled = _resampled(estimators, part.height, RESAMPLES)
        for at, (name, statistic) in enumerate(metrics.items()):
            others = [
                _value(statistic(baseline.filter(chosen))[0], part.height)
                if name != "coverage"
                else None
                for baseline in baselines.values()
            ]
            value = _value(estimators[at], part.height)
            rows.append((group, name, value, *_interval(resampled[at]), sizes[at], *others))
    return _frame(rows, ["value", "low", "high", "n", *baselines])


def paired_test(
    first: pl.DataFrame, second: pl.DataFrame, metrics: Mapping[str, Statistic]
) -> pl.DataFrame:
    """A paired bootstrap of two systems' results on the same items.

    Rows of group, metric, first, second, their difference, its 95% interval, n, and the two-sided
    p: twice the share of resamples on the rarer side of zero.
    """
    rows = []
    for group, chosen in groups(first):
        a, b = first.filter(chosen), second.filter(chosen)
        estimators = [statistic(side)[0] for statistic in metrics.values() for side in (a, b)]
        resampled = _resampled(estimators, a.height, TEST_RESAMPLES)
        for at, (name, statistic) in enumerate(metrics.items()):
            x, y = (_value(estimator, a.height) for estimator in estimators[2 * at : 2 * at + 2])
            gaps = resampled[2 * at] - resampled[2 * at + 1]
            gaps = gaps[~np.isnan(gaps)]
            rarer = min((gaps <= 0).sum(), (gaps >= 0).sum())
            p = min(1, 2 * (rarer + 1) / (len(gaps) + 1)) if len(gaps) else None
            rows.append((group, name, x, y, x - y, *_interval(gaps), statistic(a)[1], p))
    return _frame(rows, ["first", "second", "difference", "low", "high", "n", "p"])


def groups(items: pl.DataFrame) -> Iterator[tuple[str, pl.Series]]:
    """Every item; each part of speech, if there are several; each decade of known counts."""
    yield OVERALL, pl.repeat(True, items.height, eager=True)
    tags = items["pos"].unique().sort()
    for tag in tags if len(tags) > 1 else ():
        yield tag, items["pos"] == tag
    digits = items["count"].cast(pl.String).str.len_chars() * (items["count"] > 0)
    for length in digits.filter(digits > 0).unique().sort(descending=True):
        yield f"count {10 ** (length - 1):,}-{10**length - 1:,}", digits == length


def _value(estimator: Estimator, size: int) -> float:
    with np.errstate(invalid="ignore", divide="ignore"):
        return float(estimator(np.ones((1, size)))[0])


def _resampled(estimators: Sequence[Estimator], size: int, resamples: int) -> Floats:
    """Estimators by resamples. The seed is fixed, so a report is the same on every run."""
    random = np.random.default_rng(0)
    step = max(1, _BATCH // max(size, 1))
    values = []
    for start in range(0, resamples, step):
        height = min(step, resamples - start)
        picks = random.integers(max(size, 1), size=(height, size))
        picks += size * np.arange(height)[:, None]
        drawn = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)
        with np.errstate(invalid="ignore", divide="ignore"):
            values.append([estimator(drawn) for estimator in estimators])
    return np.concatenate(values, axis=1)


def _interval(values: Floats) -> list[float]:
    defined = values[~np.isnan(values)]
    return list(np.percentile(defined, [2.5, 97.5])) if len(defined) else [np.nan, np.nan]


def _centred_ranks(values: Floats, drawn: Floats) -> Floats:
    order = np.argsort(values)
    _, starts, level = np.unique(values[order], return_index=True, return_inverse=True)
    tied = np.add.reduceat(drawn[:, order], starts, axis=1)
    ranks = np.cumsum(tied, axis=1) - tied / 2 - drawn.sum(axis=1, keepdims=True) / 2
    return np.asarray(ranks[:, level[np.argsort(order)]])


def _frame(rows: Sequence[tuple[object, ...]], figures: list[str]) -> pl.DataFrame:
    numbers = {name: pl.Int64 if name == "n" else pl.Float64 for name in figures}
    schema = {"group": pl.String, "metric": pl.String, **numbers}
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)
