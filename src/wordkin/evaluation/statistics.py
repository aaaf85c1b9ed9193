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

OVERALL = "all"
SPEARMAN = "spearman"
RESAMPLES = 1000
TEST_RESAMPLES = 4000
_BATCH = 1 << 18  # draws at a time: they stay in the cache while every metric reads them


def statistic(items: pl.DataFrame, metric: str) -> tuple[Estimator, int]:
    """A metric's estimator, and the number of items that count for it.

    `SPEARMAN` correlates the columns rating and score. Any other metric is its column's mean.
    """
    if metric == SPEARMAN:
        return _spearman(items.with_row_index().drop_nulls(["rating", "score"]))
    counted = items[metric].is_not_null().cast(pl.Float64).to_numpy()
    values = items[metric].cast(pl.Float64).fill_null(0).to_numpy()
    return lambda drawn: (drawn @ values) / (drawn @ counted), int(counted.sum())


def summarize(
    items: pl.DataFrame, metrics: Sequence[str], baselines: Mapping[str, pl.DataFrame] | None = None
) -> pl.DataFrame:
    """Rows of group, metric, value, its 95% interval (low, high), n, and each baseline's value.

    A baseline has the same items, with its own results.
    """
    baselines = baselines or {}
    rows = []
    for group, chosen in groups(items):
        part, rivals = items.filter(chosen), [other.filter(chosen) for other in baselines.values()]
        estimators, sizes = zip(*(statistic(part, metric) for metric in metrics), strict=True)
        resampled = _resampled(estimators, part.height, RESAMPLES)
        for at, metric in enumerate(metrics):
            value, *others = (_value(side, metric) for side in (part, *rivals))
            rows.append((group, metric, value, *_interval(resampled[at]), sizes[at], *others))
    return _frame(rows, ["value", "low", "high", "n", *baselines])


def paired_test(first: pl.DataFrame, second: pl.DataFrame, metrics: Sequence[str]) -> pl.DataFrame:
    """A paired bootstrap of two systems' results on the same items.

    Rows of group, metric, first, second, their difference, its 95% interval, n, and the two-sided
    p: twice the share of resamples on the rarer side of zero.
    """
    rows = []
    for group, chosen in groups(first):
        a, b = first.filter(chosen), second.filter(chosen)
        estimators, sizes = zip(*(statistic(s, m) for m in metrics for s in (a, b)), strict=True)
        resampled = _resampled(estimators, a.height, TEST_RESAMPLES)
        for at, metric in enumerate(metrics):
            x, y = _value(a, metric), _value(b, metric)
            gaps = resampled[2 * at] - resampled[2 * at + 1]
            gaps = gaps[~np.isnan(gaps)]
            rarer = min((gaps <= 0).sum(), (gaps >= 0).sum())
            p = min(1, 2 * (rarer + 1) / (len(gaps) + 1)) if len(gaps) else None
            rows.append((group, metric, x, y, x - y, *_interval(gaps), sizes[2 * at], p))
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


def _spearman(complete: pl.DataFrame) -> tuple[Estimator, int]:
    rows = complete["index"].to_numpy()

    def estimate(drawn: Floats) -> Floats:
        if not len(rows):
            return np.full(len(drawn), np.nan)
        drawn = drawn[:, rows]
        x, y = (_centred_ranks(complete[name].to_numpy(), drawn) for name in ("rating", "score"))
        xy, xx, yy = ((drawn * a * b).sum(axis=1) for a, b in ((x, y), (x, x), (y, y)))
        return np.asarray(xy / np.sqrt(xx * yy))

    return estimate, len(rows)


def _value(items: pl.DataFrame, metric: str) -> float:
    with np.errstate(invalid="ignore", divide="ignore"):
        return float(statistic(items, metric)[0](np.ones((1, items.height)))[0])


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
