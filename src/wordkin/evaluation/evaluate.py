"""Measuring a thesaurus against a gold standard, alone or beside a rival."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.registry import Variant
from wordkin.core.tables import word_list
from wordkin.corpus.names import local_files
from wordkin.evaluation.gold import GOLDS, Exam, Gold
from wordkin.evaluation.report import Report, Table, figure, with_interval
from wordkin.evaluation.statistics import OVERALL, SPEARMAN, paired_test
from wordkin.thesaurus.matching import align, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus

DEPTH = 10
DIFFERENCE = ("first", "second", "difference [95% interval]", "n", "p")


def evaluate(
    thesaurus: Thesaurus,
    gold: str | Variant[Gold] = "wordnet",
    *,
    pos: str | None = None,
    k: int = DEPTH,
    words: Iterable[str] | str | Path | None = None,
    against: Thesaurus | None = None,
) -> Report:
    """Score a thesaurus, with coverage, intervals, frequency bands and baselines.

    Lists are read to depth `k`. With `words`, a list or the path of one, only those are targets and
    neighbors, and one without an entry scores 0. With `against`, the report is a paired test of
    the two thesauri on the items that both cover. Every metric but ρ is a percentage.
    """
    variant = parse_gold(gold)
    systems = [thesaurus] if against is None else [thesaurus, against]
    if variant.name in ("wordnet", "wbst") and not variant.settings.get("file"):
        for system in systems:
            if system.language not in (None, "en"):
                raise OptionError(
                    f"The built-in WordNet is English, and this build has --lang {system.language}."
                    f' Give a wordnet of that language: --gold "{variant.name}(FILE)".'
                )
    shared = vocabulary(
        [system.words for system in systems], pos, None if words is None else word_list(words)
    )
    exam = set_exam(str(variant), variant(), shared, k)
    results = [exam.results(align(system, shared)) for system in systems]
    heading = f"{variant}, {' '.join(shared['pos'].unique().sort())}".removesuffix(", _")
    summary = {"gold": str(variant), "pos": pos, "k": k}
    if against is None:
        report = _alone(heading, summary, exam, results[0])
    else:
        report = _paired(heading, summary, exam, results)
    inputs = [file for system in systems for file in system.inputs]
    return replace(report, inputs=inputs + local_files(words, variant.settings.get("file")))


def parse_gold(gold: str | Variant[Gold]) -> Variant[Gold]:
    if not isinstance(gold, Variant) and str(gold) not in GOLDS and Path(gold).suffix[1:].isalnum():
        forms = ", ".join(
            f"{name}({gold})" for name in ("pairs", "classes", "related", "questions")
        )
        raise OptionError(
            f"Say what kind of gold standard the file is: {forms} or wordnet({gold})."
        )
    return GOLDS.parse(gold)


def set_exam(name: str, gold: Gold, words: pl.DataFrame, k: int = DEPTH) -> Exam:
    """What a gold standard asks about a `vocabulary`. Raises if that is nothing."""
    if k < 1:
        raise OptionError(f"k must be at least 1, not {k}.")
    exam = gold(words, k)
    if exam.items.is_empty():
        raise OptionError(
            f"The gold standard {name} has nothing to ask about these {words.height:,} words. "
            "Check the language and the part of speech, or use a larger corpus."
        )
    return exam


def shared_results(*results: pl.DataFrame) -> list[pl.DataFrame]:
    """Two systems' results on the items that both cover, in one order."""
    asked = results[0].select(pl.col(pl.String)).columns
    # A file may ask the same thing twice.
    turn = pl.int_range(pl.len()).over(asked).alias("turn")
    a, b = (side.filter(pl.col("coverage") > 0).with_columns(turn) for side in results)
    a, b = (
        side.join(other, on=[*asked, "turn"], how="semi").sort(*asked, "turn").drop("turn")
        for side, other in ((a, b), (b, a))
    )
    if a.is_empty():
        raise OptionError("The two thesauri cover nothing of the gold standard in common.")
    # An item that counts for one system only, as under the strict condition, counts for neither.
    return [
        side.select(pl.when(other[name].is_not_null()).then(name) for name in side.columns)
        for side, other in ((a, b), (b, a))
    ]


def difference_cells(row: dict[str, Any]) -> list[str]:
    """A row of a paired test, under the headings `DIFFERENCE`."""
    digits, p = digits_of(row["metric"]), row["p"]
    return [
        figure(row["first"], digits),
        figure(row["second"], digits),
        with_interval(row, digits, "difference"),
        f"{row['n']:,}",
        "<0.001" if p is not None and p < 0.001 else figure(p, 3),
    ]


def digits_of(metric: str) -> int:
    return 3 if metric == SPEARMAN else 2


def _alone(heading: str, summary: dict[str, Any], exam: Exam, results: pl.DataFrame) -> Report:
    figures = exam.figures(results)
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
    first, second = shared_results(*results)
    figures = paired_test(first, second, exam.metrics)
    shown = figures.filter((pl.col("group") == OVERALL) | (pl.col("metric") == exam.metrics[0]))
    rows = [[row["metric"], row["group"], *difference_cells(row)] for row in shown.to_dicts()]
    coverage = [side.select(pl.col("coverage").mean()).item() for side in results]
    note = (
        f"{exam.note} The first thesaurus covers {coverage[0]:.1f}% and the second "
        f"{coverage[1]:.1f}%; the test is on the {first.height:,} that both cover."
    )
    overall = figures.filter(group=OVERALL).drop("group").to_dicts()
    summary |= {"n": first.height, "coverage": coverage}
    summary |= {row.pop("metric"): row for row in overall}
    items = first.hstack(second.drop(exam.items.columns).select(pl.all().name.suffix("_second")))
    table = Table(f"{heading}: paired test", ["metric", "group", *DIFFERENCE], rows, note)
    return Report(summary, figures, items, [table])
