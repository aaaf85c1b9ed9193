"""Measuring a thesaurus against a gold standard, alone or against a second thesaurus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.options import checked
from wordkin.core.registry import Variant
from wordkin.core.tables import word_list
from wordkin.corpus.names import local_files
from wordkin.evaluation.gold import GOLDS, Gold, KindGold, Task
from wordkin.evaluation.kinds import evaluate_kinds
from wordkin.evaluation.options import DEPTH, EvaluateOptions
from wordkin.evaluation.report import Report, Table, figure, with_interval
from wordkin.evaluation.statistics import OVERALL, SPEARMAN, paired_test
from wordkin.exchange.imports.opening import ThesaurusSource, open_thesaurus
from wordkin.thesaurus.matching import align, vocabulary

DIFFERENCE = ("first", "second", "difference [95% interval]", "n", "p")


@checked
def evaluate(
    thesaurus: ThesaurusSource,
    gold: str | Variant[Any] = "wordnet",
    *,
    against: ThesaurusSource | None = None,
    **options: Unpack[EvaluateOptions],
) -> Report:
    """Score a thesaurus against a gold standard, with intervals, frequency bands and baselines.

    Args:
        thesaurus: A thesaurus, or anything that `open_thesaurus` opens, such as a build folder.
        gold: The gold standard, such as "wordnet", "places" or "pairs(FILE)". "kinds" and "review"
            score the kinds of pairs, against a wordnet and against your own decisions.
        against: A second thesaurus, for a paired test on the items that both cover.

    Returns:
        The report. Every metric but Spearman's ρ is a percentage.

    Example:
        >>> wk.evaluate("my-thesaurus", "pairs(SimLex-999.txt)")["coverage"]
        100.0
    """
    variant, pos, words = parse_gold(gold), options.get("pos"), options.get("words")
    k = DEPTH if (given := options.get("k")) is None else given
    systems = [open_thesaurus(each) for each in (thesaurus, against) if each is not None]
    if variant.name in ("wordnet", "wbst", "kinds") and not variant.settings.get("file"):
        for system in systems:
            if (language := system.origin.language) not in (None, "en"):
                raise OptionError(
                    f"The built-in WordNet is English, and this build has --lang {language}."
                    f' Give a wordnet of that language: --gold "{variant.name}(FILE)".'
                )
    standard, listed = variant(), None if words is None else word_list(words)
    inputs = [file for system in systems for file in system.origin.inputs]
    inputs += local_files(words, variant.settings.get("file"))
    if isinstance(standard, KindGold):
        if against is not None:
            raise OptionError(
                "Two thesauri offer different pairs, so their kinds have no paired test. "
                "Evaluate each without --against, and compare the intervals."
            )
        report = evaluate_kinds(systems[0], str(variant), standard, pos, given, listed)
        return replace(report, inputs=inputs)
    shared = vocabulary([system.words for system in systems], pos, listed)
    task = make_task(str(variant), standard, shared, k)
    results = [task.results(align(system, shared)) for system in systems]
    heading = f"{variant}, {' '.join(shared['pos'].unique().sort())}".removesuffix(", _")
    summary = {"gold": str(variant), "pos": pos, "k": k}
    if against is None:
        report = _single_report(heading, summary, task, results[0])
    else:
        report = _paired_report(heading, summary, task, results)
    return replace(report, inputs=inputs)


def parse_gold(gold: str | Variant[Gold]) -> Variant[Gold]:
    if not isinstance(gold, Variant) and str(gold) not in GOLDS and Path(gold).suffix[1:].isalnum():
        forms = ", ".join(
            f"{name}({gold})" for name in ("pairs", "classes", "related", "questions", "review")
        )
        raise OptionError(
            f"Say what kind of gold standard the file is: {forms} or wordnet({gold})."
        )
    return GOLDS.parse(gold)


def make_task(name: str, gold: Gold, words: pl.DataFrame, k: int = DEPTH) -> Task:
    """Make a gold standard's task for a `vocabulary`, or raise if it would have no items."""
    if k < 1:
        raise OptionError(f"k must be at least 1, not {k}.")
    if isinstance(gold, KindGold):
        raise OptionError(f"The gold standard {name} scores kinds, which only a whole build has.")
    task = gold(words, k)
    if task.items.is_empty():
        raise OptionError(
            f"The gold standard {name} has nothing to ask about these {words.height:,} words. "
            "Check the language and the part of speech, or use a larger corpus."
        )
    return task


def shared_results(*results: pl.DataFrame) -> list[pl.DataFrame]:
    """Cut two systems' results to the items that both cover, in the same order."""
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
    """Format a row of a paired test, for the headings `DIFFERENCE`."""
    digits, p = decimals_for(row["metric"]), row["p"]
    return [
        figure(row["first"], digits),
        figure(row["second"], digits),
        with_interval(row, digits, "difference"),
        f"{row['n']:,}",
        "<0.001" if p is not None and p < 0.001 else figure(p, 3),
    ]


def decimals_for(metric: str) -> int:
    return 3 if metric == SPEARMAN else 2


def _single_report(
    heading: str, summary: dict[str, Any], task: Task, results: pl.DataFrame
) -> Report:
    figures = task.figures(results)
    overall = figures.filter(group=OVERALL).to_dicts()
    rows = [
        [
            row["metric"],
            with_interval(row, decimals_for(row["metric"])),
            f"{row['n']:,}",
            *(figure(row[name], decimals_for(row["metric"])) for name in task.baselines),
        ]
        for row in overall
    ]
    header = ["metric", "value [95% interval]", "n", *task.baselines]
    tables = [Table(heading, header, rows, task.note)]
    groups = figures.filter(pl.col("group") != OVERALL).partition_by("group", maintain_order=True)
    if groups:
        shown = list(task.metrics)[:2]
        cells = [
            [
                group["group"][0],
                *(
                    with_interval(row, decimals_for(row["metric"]))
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


def _paired_report(
    heading: str, summary: dict[str, Any], task: Task, results: Sequence[pl.DataFrame]
) -> Report:
    first, second = shared_results(*results)
    figures = paired_test(first, second, task.metrics)
    shown = figures.filter((pl.col("group") == OVERALL) | (pl.col("metric") == task.metrics[0]))
    rows = [[row["metric"], row["group"], *difference_cells(row)] for row in shown.to_dicts()]
    coverage = [side.select(pl.col("coverage").mean()).item() for side in results]
    note = (
        f"{task.note} The first thesaurus covers {coverage[0]:.1f}% and the second "
        f"{coverage[1]:.1f}%; the test is on the {first.height:,} that both cover."
    )
    overall = figures.filter(group=OVERALL).drop("group").to_dicts()
    summary |= {"n": first.height, "coverage": coverage}
    summary |= {row.pop("metric"): row for row in overall}
    items = first.hstack(second.drop(task.items.columns).select(pl.all().name.suffix("_second")))
    table = Table(f"{heading}: paired test", ["metric", "group", *DIFFERENCE], rows, note)
    return Report(summary, figures, items, [table])
