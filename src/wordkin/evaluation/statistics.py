"""Figures with bootstrap intervals, overall and for each part of speech and frequency band.

It is the Poisson bootstrap: a resample takes each item a Poisson(1) number of times. Those numbers
do not depend on how many items there are, so one seeded table of them serves every metric, every
group and both systems of a paired test, and resampling means is one matrix product.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from wordkin.core.arrays import Floats

OVERALL = "all"
SPEARMAN = "spearman"
RESAMPLES = 1000
TEST_RESAMPLES = 4000

_Z = 1.959964
_BLOCK = 128  # items at a time, whose draws stay in the cache
# Poisson(1) in 256 quantiles: translating random bytes is many times faster than drawing from it.
_POISSON = b"".join(bytes([times]) * share for times, share in enumerate((94, 94, 47, 16, 4, 1)))
_BLAS = ThreadpoolController().select(user_api="blas")


def summarize(
    items: pl.DataFrame, metrics: Sequence[str], baselines: Mapping[str, pl.DataFrame] | None = None
) -> pl.DataFrame:
    """Rows of group, metric, value, its 95% interval (low, high), n, and each baseline's value.

    `SPEARMAN` correlates the columns rating and score, and any other metric is its column's mean.
    Nulls do not count. A baseline has the same items, with its own results.
    """
    columns = _columns(items, metrics)
    baseline_columns = {
        name: _columns(baseline, metrics) for name, baseline in (baselines or {}).items()
    }
    rows = []
    for group, chosen in groups(items):
        values, sizes = _estimates(columns[chosen], metrics, RESAMPLES)
        others = [
            _estimates(baseline[chosen], metrics, 0)[0][:, 0]
            for baseline in baseline_columns.values()
        ]
        for metric, value, *rest in zip(metrics, values, sizes, *others, strict=True):
            rows.append((group, metric, value[0], *_interval(value[1:]), *rest))
    return _frame(rows, ["value", "low", "high", "n", *baseline_columns])


def paired_test(first: pl.DataFrame, second: pl.DataFrame, metrics: Sequence[str]) -> pl.DataFrame:
    """Run a paired bootstrap of two systems' results on the same items.

    Rows of group, metric, first, second, their difference, its 95% interval, n, and the two-sided
    p: twice the share of resamples on the rarer side of zero.
    """
    sides = _columns(first, metrics), _columns(second, metrics)
    rows = []
    for group, chosen in groups(first):
        (a, sizes), (b, _) = (_estimates(side[chosen], metrics, TEST_RESAMPLES) for side in sides)
        for metric, x, y, size in zip(metrics, a, b, sizes, strict=True):
            gaps = (x - y)[1:]
            below, above = (gaps <= 0).sum(), (gaps >= 0).sum()
            p = min(1, 2 * (min(below, above) + 1) / (np.isfinite(gaps).sum() + 1))
            p = p if size > 1 and below + above else None
            rows.append((group, metric, x[0], y[0], x[0] - y[0], *_interval(gaps), size, p))
    return _frame(rows, ["first", "second", "difference", "low", "high", "n", "p"])


def wilson_interval(hits: int, n: int) -> tuple[float, float]:
    """Find Wilson's 95% interval for a share, in percent. It has a width at 0 and 100 too."""
    if not n:
        return np.nan, np.nan
    middle, spread = hits + _Z**2 / 2, _Z * (hits * (n - hits) / n + _Z**2 / 4) ** 0.5
    return max(0, 100 * (middle - spread) / (n + _Z**2)), min(
        100, 100 * (middle + spread) / (n + _Z**2)
    )


def groups(items: pl.DataFrame) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """Group the items: all, each part of speech if there are several, each decade of counts."""
    yield OVERALL, np.ones(items.height, np.bool_)
    tags = items["pos"].unique().sort()
    for tag in tags if len(tags) > 1 else ():
        yield tag, (items["pos"] == tag).to_numpy()
    digits = np.searchsorted(10 ** np.arange(19), items["count"].to_numpy(), side="right")
    for length in np.unique(digits[digits > 0])[::-1].tolist():
        yield f"count {10 ** (length - 1):,}-{10**length - 1:,}", digits == length


def spearman(x: Floats, y: Floats, drawn: Floats) -> Floats:
    """Spearman's ρ, with average ranks for ties, for each row of how often the items are drawn."""
    x, y = _centred_ranks(x, drawn), _centred_ranks(y, drawn)
    xy, xx, yy = ((drawn * a * b).sum(axis=1) for a, b in ((x, y), (x, x), (y, y)))
    return np.asarray(xy / np.sqrt(xx * yy))


def _columns(items: pl.DataFrame, metrics: Sequence[str]) -> Floats:
    """Items by metrics, with NaN for null. The ratings that ρ needs come last."""
    names = ["score" if metric == SPEARMAN else metric for metric in metrics]
    names += ["rating"] * (SPEARMAN in metrics)
    return np.stack([items[name].cast(pl.Float64).to_numpy() for name in names], axis=1)


def _estimates(columns: Floats, metrics: Sequence[str], resamples: int) -> tuple[Floats, list[int]]:
    """For each metric, its value and then its value in each resample; and how many items count."""
    counted = ~np.isnan(columns[:, : len(metrics)])
    summed = np.hstack([np.where(counted, columns[:, : len(metrics)], 0), counted])
    blocks = range(0, len(columns), _BLOCK)
    sums = np.zeros((summed.shape[1], resamples + 1))
    # Products this small would only keep a second thread spinning.
    with np.errstate(invalid="ignore", divide="ignore"), _BLAS.limit(limits=1):
        for start in blocks:
            part = summed[start : start + _BLOCK]
            sums += part.T @ _draws(start, resamples)[: len(part)].astype(np.float64)
        values = sums[: len(metrics)] / sums[len(metrics) :]
        if SPEARMAN in metrics and counted[:, metrics.index(SPEARMAN)].any():
            at = metrics.index(SPEARMAN)
            rows = np.flatnonzero(counted[:, at])
            drawn = np.vstack([_draws(start, resamples) for start in blocks])[rows].T
            batches = np.array_split(drawn, drawn.size // (1 << 20) + 1)
            x, y = columns[rows, at], columns[rows, -1]
            values[at] = np.hstack([spearman(x, y, batch.astype(np.float64)) for batch in batches])
    return values, counted.sum(axis=0).tolist()


@lru_cache(maxsize=256)
def _draws(start: int, resamples: int) -> NDArray[np.uint8]:
    """How often each item of a block is taken: once in the sample itself, then in each resample."""
    bits = np.random.SFC64(start).random_raw(_BLOCK // 8 * (resamples + 1)).astype("<u8")
    draws = np.frombuffer(bytearray(bits).translate(_POISSON), np.uint8).reshape(_BLOCK, -1)
    draws[:, 0] = 1
    return draws


def _interval(values: Floats) -> tuple[float, float]:
    ordered = np.sort(values[~np.isnan(values)])
    tail = len(ordered) // 40
    return (ordered[tail], ordered[-1 - tail]) if len(ordered) else (np.nan, np.nan)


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
