"""Measuring the kinds of a thesaurus's pairs."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.tokens import NONE, content_tags
from wordkin.counting.options import Tags
from wordkin.evaluation.gold import KindGold
from wordkin.evaluation.gold.kinds import EQUIVALENT, GROUPS
from wordkin.evaluation.report import Report, Table, figure, with_interval
from wordkin.evaluation.statistics import OVERALL, wilson_interval
from wordkin.thesaurus.filters import Filter, word_key, word_keys
from wordkin.thesaurus.relations import CONFIDENT, turned
from wordkin.thesaurus.thesaurus import Thesaurus

_FIGURES = pl.Schema(
    dict.fromkeys(["group", "metric"], pl.String())
    | dict.fromkeys(["value", "low", "high"], pl.Float64())
    | {"n": pl.Int64(), "by_score": pl.Float64()}
)
_SIDES = ("word", "pos", "other", "other_pos")
# The baseline takes so many of each word's neighbors.
_LISTED = 20


def evaluate_kinds(
    thesaurus: Thesaurus,
    name: str,
    gold: KindGold,
    pos: Tags,
    k: int | None,
    words: Collection[str] | None,
) -> Report:
    """Score each group of kinds in each part of speech, beside neighbors in the order of score."""
    if k is not None and k < 1:
        raise OptionError(f"k must be at least 1, not {k}.")
    depths = gold.depths if k is None else (k,)

    def judged(pairs: pl.DataFrame) -> pl.DataFrame:
        if pos:
            pairs = pairs.filter(pl.col("pos").is_in(content_tags(pos)))
        if words is not None:
            listed = [word_key(word) for word in words]
            pairs = pairs.filter(*(word_keys(pairs[s]).is_in(listed) for s in ("word", "other")))
        pairs = _distinct(pairs)
        return pairs.with_columns(right=gold.judge(thesaurus, pairs))

    found = turned(thesaurus.relations().to_frame(), pl.col("kind") == "narrower")
    items = judged(
        found.select(*_SIDES, "kind", "confidence", group=pl.col("kind").replace(GROUPS))
    )
    if items["right"].null_count() == items.height:
        raise OptionError(
            f"The gold standard {name} can judge none of these {items.height:,} pairs. "
            "Check the language and the part of speech, or use a larger corpus."
        )
    baseline = judged(_by_score(thesaurus, gold)) if gold.depths else items.clear()
    rows = []
    for label, chosen in _groups(items.drop_nulls("right")):
        rows += _figures(label, items.filter(chosen), baseline.filter(chosen), depths)
    figures = pl.DataFrame(rows, _FIGURES, orient="row").fill_nan(None)
    summary: dict[str, Any] = {"gold": name, "pos": pos, "k": k, "n": items["right"].count()}
    summary["coverage"] = 100 * summary["n"] / items.height
    cells, is_mixed = [], items["pos"].n_unique() > 1
    for (label,), group in figures.group_by("group", maintain_order=True):
        summary[str(label)] = dict(group.select("metric", "value").rows())
        # With one part of speech, its rows would repeat those for all.
        for row in group.to_dicts() if is_mixed or str(label).startswith(OVERALL) else ():
            shown = [with_interval(row, 1), f"{row['n']:,}", figure(row["by_score"], 1)]
            cells.append([str(label), row["metric"], *shown][: 5 if gold.depths else 4])
    header = ["group", "metric", "value [95% interval]", "n", "by_score"][: 5 if gold.depths else 4]
    return Report(summary, figures, items, [Table(name, header, cells, gold.note)])


def _distinct(pairs: pl.DataFrame) -> pl.DataFrame:
    """Keep the first of each pair in each group. Only a broader pair has a direction."""
    swap = (pl.col("group") != "broader") & (pl.col("word") > pl.col("other"))
    first = pl.when(swap).then("other").otherwise("word").alias("first")
    last = pl.when(swap).then("word").otherwise("other").alias("last")
    return pairs.filter(pl.struct(first, last, "pos", "other_pos", "group").is_first_distinct())


def _by_score(thesaurus: Thesaurus, gold: KindGold) -> pl.DataFrame:
    """Offer the best-scoring neighbors for every group."""
    # A wordnet has few of the words, and judges a word beside itself only if it has it.
    words = thesaurus.words.select("word", pl.col("pos").cast(pl.String))
    alone = words.with_columns(other="word", other_pos="pos", group=pl.lit(EQUIVALENT))
    known = gold.judge(thesaurus, alone).is_not_null()
    pairs = Filter(k=_LISTED).pairs(thesaurus)
    pairs = pairs.filter(known.gather(pairs["row"]) & known.gather(pairs["neighbor_row"]))
    pairs = pairs.sort("score", descending=not thesaurus.is_distance, maintain_order=True)
    named = thesaurus.lists.to_frame(pairs).drop("score").cast(pl.String)
    named.columns = list(_SIDES)
    groups = dict.fromkeys(GROUPS.values())
    return pl.concat(named.with_columns(group=pl.lit(group)) for group in groups)


def _groups(judged: pl.DataFrame) -> Iterator[tuple[str, pl.Expr]]:
    """Name each group of kinds that was judged, overall and in each part of speech."""
    for group in dict.fromkeys(GROUPS.values()):
        is_own = pl.col("group") == group
        tags = judged.filter(is_own)["pos"].unique().sort()
        if len(tags):
            yield f"{OVERALL} {group}", is_own
        for tag in tags.filter(tags != NONE):
            yield f"{tag} {group}", is_own & (pl.col("pos") == tag)


def _figures(
    label: str, items: pl.DataFrame, baseline: pl.DataFrame, depths: Sequence[int]
) -> list[tuple[object, ...]]:
    def share(metric: str, hits: Any, n: int, by_score: float | None = None) -> tuple[object, ...]:
        value = 100 * hits / n if n else math.nan
        return label, metric, value, *wilson_interval(hits, n), n, by_score

    right, others = items["right"].drop_nulls(), baseline["right"].drop_nulls()
    scale = 100 if len(others) else math.nan
    confident = items.filter(pl.col("confidence") >= CONFIDENT)["right"]
    # A list that is shorter than a depth counts its missing pairs as wrong.
    return [
        *(
            share(f"precision_at_{n}", right[:n].sum(), n, scale * int(others[:n].sum()) / n)
            for n in depths
        ),
        share("precision", right.sum(), len(right)),
        share("precision_confident", confident.sum(), confident.count()),
        share("coverage", len(right), items.height),
    ]
