"""Measuring a thesaurus against a gold standard, alone or beside a rival."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.registry import Variant
from wordkin.evaluation.gold import GOLDS, Exam, Gold
from wordkin.evaluation.matching import align, vocabulary
from wordkin.evaluation.report import MISSING, Report, Table, figure, with_interval
from wordkin.evaluation.statistics import OVERALL, paired_test, summarize
from wordkin.thesaurus.thesaurus import Thesaurus

DEPTH = 10


def evaluate(
    thesaurus: Thesaurus,
    gold: str | Variant[Gold] = "wordnet",
    *,
    pos: str | None = None,
    k: int = DEPTH,
    words: Iterable[str] | None = None,
    against: Thesaurus | None = None,
) -> Report:
    """Score a thesaurus, with coverage, intervals, frequency bands and baselines.

    Lists are read to depth `k`. With `words`, only those are targets and neighbours, and one
    without an entry scores 0. With `against`, the report is a paired test of the two thesauri on
    the items that both cover. Every metric but Spearman's ρ is a percentage.
    """
    variant = parse_gold(gold)
    systems = [thesaurus] if against is None else [thesaurus, against]
    shared = vocabulary([system.words for system in systems], pos, words)
    exam = set_exam(variant, shared, k)
    results = [exam.results(align(system, shared)) for system in systems]
    heading = f"{variant}, {' '.join(shared['pos'].unique().sort())}".removesuffix(", _")
    summary = {"gold": str(variant), "pos": pos, "k": k}
    if against is None:
        return _alone(heading, summary, exam, results[0])
    return _paired(heading, summary, exam, results)


def parse_gold(gold: str | Variant[Gold]) -> Variant[Gold]:
    if not isinstance(gold, Variant) and str(gold) not in GOLDS and Path(gold).suffix[1:].isalnum():
        forms = ", ".join(
            f"{name}({gold})" for name in ("pairs", "classes", "related", "questions")
        )
        raise OptionError(
            f"Say what kind of gold standard the file is: {forms} or wordnet({gold})."
        )
    return GOLDS.parse(gold)


def set_exam(gold: Variant[Gold], words: pl.DataFrame, k: int = DEPTH) -> Exam:
    """What a gold standard asks about a `vocabulary`. Raises if that is nothing."""
    if k < 1:
        raise OptionError(f"k must be at least 1, not {k}.")
    exam = gold()(words, k)
    if exam.items.is_empty():
        raise OptionError(
            f"The gold standard {gold} has nothing to ask about these {words.height:,} words. "
            "Check the language and the part of speech, or use a larger corpus."
        )
    return exam


def figures_of(exam: Exam, results: pl.DataFrame) -> pl.DataFrame:
    figures = summarize(results, exam.metrics_and_coverage, exam.baselines_for(results))
    if results["count"].max() == 0:  # an imported thesaurus has no counts
        return figures.with_columns(most_frequent=pl.lit(None, pl.Float64))
    return figures


def digits_of(metric: str) -> int:
    return 3 if metric == "spearman" else 2


def _alone(heading: str, summary: dict[str, Any], exam: Exam, results: pl.DataFrame) -> Report:
    figures = figures_of(exam, results)
    overall = figures.filter(group=OVERALL).to_dicts()
    rows = [
        [
            row["metric"],
            with_interval(row, digits_of(row["metric"])),
            f"{row['n']:,}",
            *(figure(row[name], digits_of(row["metric"])) for name in exam.baselines),
        ]
        for row in overall
    ]
    header = ["metric", "value [95% interval]", "n", *exam.baselines]
    tables = [Table(heading, header, rows, exam.note)]
    groups = figures.filter(pl.col("group") != OVERALL).partition_by("group", maintain_order=True)
    if groups:
        shown = list(exam.metrics)[:2]
        cells = [
            [
                group["group"][0],
                *(
                    with_interval(row, digits_of(row["metric"]))
                    for row in group.to_dicts()[:-1][:2]
                ),
                figure(group["value"][-1]),
                f"{group['n'][-1]:,}",
            ]
            for group in groups
        ]
        tables.append(Table("By group", ["group", *shown, "coverage", "n"], cells))
    summary |= {"n": results.height} | {row["metric"]: row["value"] for row in overall}
    return Report(summary, figures, results, tables)


def _paired(
    heading: str, summary: dict[str, Any], exam: Exam, results: Sequence[pl.DataFrame]
) -> Report:
    both = (results[0]["coverage"] > 0) & (results[1]["coverage"] > 0)
    if not both.any():
        raise OptionError("The two thesauri cover nothing of the gold standard in common.")
    first, second = (side.filter(both) for side in results)
    marks = [column for column in first.columns if column not in exam.items.columns]
    # An item that counts for one system only, as under the strict condition, counts for neither.
    first, second = (
        side.with_columns(pl.when(other[c].is_not_null()).then(c).alias(c) for c in marks)
        for side, other in ((first, second), (second, first))
    )
    figures = paired_test(first, second, exam.metrics)
    main = next(iter(exam.metrics))
    rows = [
        [
            row["metric"],
            row["group"],
            *(figure(row[side], digits_of(row["metric"])) for side in ("first", "second")),
            with_interval(row, digits_of(row["metric"]), "difference"),
            f"{row['n']:,}",
            MISSING if row["p"] is None else "<0.001" if row["p"] < 0.001 else figure(row["p"], 3),
        ]
        for row in figures.filter(
            (pl.col("group") == OVERALL) | (pl.col("metric") == main)
        ).to_dicts()
    ]
    header = ["metric", "group", "first", "second", "difference [95% interval]", "n", "p"]
    coverage = [side.select(pl.col("coverage").mean()).item() for side in results]
    note = (
        f"{exam.note} The first thesaurus covers {coverage[0]:.1f}% and the second "
        f"{coverage[1]:.1f}%; the test is on the {first.height:,} that both cover."
    )
    overall = figures.filter(group=OVERALL).drop("group").to_dicts()
    summary |= {"n": first.height, "coverage": coverage}
    summary |= {row.pop("metric"): row for row in overall}
    items = first.hstack(second.select(pl.col(marks).name.suffix("_second")))
    return Report(summary, figures, items, [Table(f"{heading}: paired test", header, rows, note)])
