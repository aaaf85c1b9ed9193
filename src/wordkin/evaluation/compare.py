"""Agreement between thesauri: overall, for each word and for each frequency band."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from os import PathLike
from typing import Any, Unpack

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked
from wordkin.evaluation.agreement import METRICS, agreement
from wordkin.evaluation.options import DEPTH, CompareOptions, Depths
from wordkin.evaluation.report import Report, Table, figure, with_interval
from wordkin.evaluation.statistics import OVERALL, summarize
from wordkin.exchange.imports.opening import ThesaurusSource, open_thesaurus
from wordkin.thesaurus.matching import align, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus

ALL = "all"
_EXTREMES = 5


@checked
def compare(
    *thesauri: ThesaurusSource,
    names: Sequence[str] | None = None,
    threads: int | Executor | None = None,
    **options: Unpack[CompareOptions],
) -> Report:
    """Measure how far every two of the thesauri agree, on the words that have a list in both.

    Args:
        thesauri: Two or more thesauri, or anything that `open_thesaurus` opens.
        names: What to call them in the report. By default a path is its own name.
        threads: The number of threads, or an executor. The default is every core.

    Returns:
        The report. With two thesauri, the means at the first depth are ``report["jaccard"]``,
        ``report["intersection"]`` and ``report["kendall"]``.

    Example:
        >>> wk.compare("my-thesaurus", thesaurus, k=[10, "all"])["jaccard"]
        1.0
    """
    depths = parse_depths(DEPTH if (k := options.get("k")) is None else k)
    names = list(names or ()) or [
        str(each) if isinstance(each, str | PathLike) else f"thesaurus {at}"
        for at, each in enumerate(thesauri, 1)
    ]
    if len(thesauri) < 2 or len(names) != len(thesauri):
        raise OptionError("Give at least two thesauri to compare, and a name for each or for none.")
    names = [f"{n} ({at + 1})" if names.count(n) > 1 else n for at, n in enumerate(names)]
    opened = list(map(open_thesaurus, thesauri))
    words = vocabulary([thesaurus.words for thesaurus in opened], options.get("pos"))
    aligned = {name: align(thesaurus, words) for name, thesaurus in zip(names, opened, strict=True)}
    all_items, all_figures = [], []
    for first, second in combinations(names, 2):
        labels = pl.lit(first).alias("first"), pl.lit(second).alias("second")
        items, figures = compare_aligned(
            aligned[first], aligned[second], depths, Executor.of(threads)
        )
        all_items.append(items.select(*labels, pl.all()))
        all_figures.append(figures.select(*labels, pl.all()))
    items, figures = pl.concat(all_items), pl.concat(all_figures)
    if items.is_empty():
        raise OptionError("The thesauri have no word in common, with the same part of speech.")
    inputs = [file for thesaurus in opened for file in thesaurus.origin.inputs]
    if len(names) > 2:
        return Report({"thesauri": names}, figures, items, _matrices(names, figures), inputs)
    first_depth = pl.col("k") == str(depths[0])
    overall = figures.filter(first_depth, group=OVERALL)
    each = items.filter(first_depth).drop("first", "second", "k")
    summary: dict[str, Any] = {"thesauri": names, "k": depths[0], "n": each.height}
    summary |= dict(overall.select("metric", "value").rows())
    summary |= {"kendall_undefined": each["kendall"].null_count(), "words": each.to_dicts()}
    return Report(summary, figures, items, _tables(aligned, figures, each), inputs)


def compare_aligned(
    first: Thesaurus, second: Thesaurus, depths: Sequence[int | str], executor: Executor
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Compute each word's metrics and their means, for two thesauri on one vocabulary."""
    all_items, all_figures = [], []
    for depth in depths:
        label = pl.lit(str(depth)).alias("k")
        items = agreement(first, second, None if depth == ALL else int(depth), executor)
        figures = summarize(items, METRICS)
        all_items.append(items.select(label, pl.all()))
        all_figures.append(figures.select(label, pl.all()))
    return pl.concat(all_items), pl.concat(all_figures)


def parse_depths(k: Depths) -> list[int | str]:
    listed = [k] if isinstance(k, str) or not isinstance(k, Sequence) else k
    typed = " ".join(map(str, listed)).lower().replace(",", " ").split()
    if not typed or not all(t == ALL or (t.isdecimal() and int(t) > 0) for t in typed):
        given = ",".join(typed)
        raise OptionError(
            f"A depth is a number from 1, or {ALL}, as in -k 10,100,all; not {given!r}."
        )
    return list(dict.fromkeys(t if t == ALL else int(t) for t in typed))


def _tables(
    thesauri: Mapping[str, Thesaurus], figures: pl.DataFrame, each: pl.DataFrame
) -> list[Table]:
    listed = [int((t.lists.offsets[1:] > t.lists.offsets[:-1]).sum()) for t in thesauri.values()]
    note = f"{each.height:,} words have a list in both, of {listed[0]:,} and {listed[1]:,}."
    rows = [
        [row["k"], row["metric"], with_interval(row, 3), f"{each.height - row['n']:,}"]
        for row in figures.filter(group=OVERALL).to_dicts()
    ]
    header = ["k", "metric", "mean [95% interval]", "undefined"]
    tables = [Table(" and ".join(thesauri), header, rows, note)]
    parts = figures.filter(pl.col("group") != OVERALL).partition_by(
        "k", "group", maintain_order=True
    )
    if parts:
        rows = [
            [part["k"][0], part["group"][0]]
            + [figure(value, 3) for value in part["value"][:3]]
            + [f"{part['n'][0]:,}"]
            for part in parts
        ]
        tables.append(Table("By group", ["k", "group", *METRICS[:3], "n"], rows))
    ranked = each.sort(
        "intersection", "count", "word", "pos", descending=[True, True, False, False]
    )
    least = ranked.sort("intersection", maintain_order=True)
    for title, words in (("Most agreement", ranked), ("Least agreement", least)):
        rows = [
            [row["word"], row["pos"], *(figure(row[metric], 3) for metric in METRICS[:3])]
            for row in words.head(_EXTREMES).to_dicts()
        ]
        tables.append(Table(f"{title}, k = {figures['k'][0]}", ["word", "pos", *METRICS[:3]], rows))
    return tables


def _matrices(names: Sequence[str], figures: pl.DataFrame) -> list[Table]:
    overall = figures.filter(pl.col("metric").is_in(METRICS[:3]), group=OVERALL)
    tables = []
    for part in overall.partition_by("k", "metric", maintain_order=True):
        values = {frozenset(row[:2]): row[2] for row in part["first", "second", "value"].rows()}
        rows = [
            [f"{at}  {a}", *("" if a == b else figure(values[frozenset((a, b))], 3) for b in names)]
            for at, a in enumerate(names, 1)
        ]
        header = ["", *map(str, range(1, len(names) + 1))]
        tables.append(Table(f"{part['metric'][0]}, k = {part['k'][0]}", header, rows))
    return tables
