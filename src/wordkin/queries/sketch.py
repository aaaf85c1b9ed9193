"""Word sketches: a word's collocations by relation, and how two words' differ."""

from dataclasses import dataclass
from math import log10
from typing import Any

import polars as pl

from wordkin.core.errors import OptionError, UnknownWordError, unknown
from wordkin.core.options import checked
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.pipeline.folder import Build, BuildSource, opened
from wordkin.queries.collocations import Reading, collocations, reading_of, word_counts
from wordkin.queries.sentences.index import index_of
from wordkin.queries.sentences.uses import Finder
from wordkin.space.weighting import Cells, LogDice

_KEY = ["relation", "collocate", "collocate_pos"]
_IS_CONTENT = pl.col("collocate_pos").is_in(CONTENT_TAGS)


@dataclass(frozen=True, eq=False, repr=False)
class Sketch:
    """A word's collocations by relation, or those of two words side by side.

    Attributes:
        word: As the build spells it.
        pos: Its part of speech.
        count: How often it is used.
        other: The word that it is set beside, or None.
        other_pos: That word's part of speech, or None.
        other_count: How often that word is used, or None.
        min_count: How often a collocation must be seen to be listed.
    """

    word: str
    pos: str
    count: int
    other: str | None
    other_pos: str | None
    other_count: int | None
    min_count: int
    _relations: pl.DataFrame
    _collocations: pl.DataFrame

    def __repr__(self) -> str:
        words = " and ".join(filter(None, (self.word, self.other)))
        return f"<Sketch of {words} ({self.pos}): {self._relations.height:,} relations>"

    def to_frame(self) -> pl.DataFrame:
        """List the collocations as a table, relation by relation.

        Returns:
            A data frame of relation, collocate, collocate_pos, count and logdice. Two words also
            have other_count, other_logdice and the difference of the two scores.

        Example:
            >>> wk.sketch(build, "soup").to_frame().columns
            ['relation', 'collocate', 'collocate_pos', 'count', 'logdice']
        """
        return self._collocations.clone()

    def to_dict(self) -> dict[str, Any]:
        """Give the sketch as ``wordkin sketch --json`` prints it.

        Returns:
            The attributes, and `relations`. Each has its `count`, the number of its `collocates`
            that are seen often enough, and the best of those as `collocations`.

        Example:
            >>> groups = wk.sketch(build, "soup").to_dict()["relations"]
            >>> sorted(group["relation"] for group in groups)
            ['adjective', 'determiner', 'object-of']
        """
        groups: dict[str, dict[str, Any]] = {
            row["relation"]: row | {"collocations": []} for row in self._relations.to_dicts()
        }
        for row in self._collocations.to_dicts():
            groups[row.pop("relation")]["collocations"].append(row)
        about = {name: value for name, value in vars(self).items() if name[0] != "_"}
        return about | {"relations": list(groups.values())}


@checked
def sketch(
    build: BuildSource,
    word: str,
    other: str | None = None,
    *,
    pos: str | None = None,
    relation: str | None = None,
    where: str | None = None,
    n: int | None = 10,
    min_count: int | None = None,
) -> Sketch:
    """Count a word's collocations by relation, or set two words' side by side.

    `concordance` shows the lines behind each count, given its `relation` and `collocate`.

    Args:
        build: An open build, or its folder.
        word: In any form that `similar` accepts. It need not have an entry.
        other: A second word, for the difference of the two sketches.
        pos: The part of speech. The default is the commonest reading.
        relation: Only this relation.
        where: Count and score only in the documents whose metadata meets this condition.
        n: The most collocations of each word in each relation, or None for all.
        min_count: List collocations seen so often. The default is 1 for a word seen under 100
            times, 2 under 1,000, and so on.

    Returns:
        The collocations: content words first, and then by logDice.

    Example:
        >>> verbs = wk.sketch(build, "soup", relation="object-of").to_frame()["collocate"]
        >>> sorted(verbs)
        ['boil', 'pour', 'stir', 'warm']
    """
    for name, value in (("-n", n), ("--min-count", min_count)):
        if value is not None and value < 1:
            raise OptionError(f"{name} must be at least 1, not {value}.")
    own = opened(build)
    readings = _pair(own, word, other, pos) if other else [reading_of(own, word, pos)]
    counts, tables = zip(*(_counted(own, reading, where) for reading in readings), strict=True)
    least = min_count or max(int(log10(max(min(counts), 1))), 1)
    table = _side_by_side(*tables) if other else tables[0]
    if relation is not None:
        if relation not in (known := table["relation"].unique().sort()):
            raise unknown("relation", relation, known)
        table = table.filter(relation=relation)

    prefixes = ("", "other_")[: len(readings)]
    frequent = pl.any_horizontal(pl.col(f"{p}count") >= least for p in prefixes)
    relations = _relations(table, prefixes, frequent)
    listed = table.filter(pl.any_horizontal(_is_among_best(p, least, n) for p in prefixes))
    place = pl.col("relation").cast(pl.Enum(relations["relation"]))
    score = pl.col("difference" if other else "logdice")
    listed = listed.sort(place, ~_IS_CONTENT, -score, -pl.col("count"), *_KEY)
    second, tag, count = (*readings[1], counts[1]) if other else (None, None, None)
    return Sketch(*readings[0], counts[0], second, tag, count, least, relations, listed)


def _pair(build: Build, word: str, other: str, pos: str | None) -> list[Reading]:
    """Read two words in one part of speech, if they have one in common."""
    readings = [reading_of(build, word, pos), reading_of(build, other, pos)]
    for tag in (r.pos for r in readings) if readings[0].pos != readings[1].pos else ():
        try:
            return [reading_of(build, word, tag), reading_of(build, other, tag)]
        except UnknownWordError:
            continue
    return readings


def _counted(build: Build, reading: Reading, where: str | None) -> tuple[int, pl.DataFrame]:
    """Count a word's uses, and count and score its collocations."""
    index, (hits, found) = index_of(build), collocations(build, reading)
    if (documents := index.chosen(where)) is None:
        totals = word_counts(build)
    elif documents.any():
        found = found.filter(documents.take(index.document_at(hits["first"])))
        totals = index.remember("counts where", where, lambda: Finder(build).count_words(documents))
    else:
        raise OptionError(f"No document meets --where {where!r}.")
    links = found.filter(pl.col("relation") != "")
    table = links.group_by("relation", collocate="context", collocate_pos="context_pos").len(
        "count"
    )
    totals = totals.filter(pl.col("word").is_in(table["collocate"].implode()))
    totals = totals.select(collocate="word", collocate_pos="pos", total="count")
    table = table.cast({"count": pl.Int64}).join(totals, _KEY[1:], "left")
    count = pl.col("count")
    # In "buy and sell shares", one use of a collocate has two links.
    sizes = count, count.sum().over("relation").alias("row"), pl.max_horizontal("total", count)
    observed, row, column = table.select(sizes).cast(pl.Float64).to_numpy().T
    scores = LogDice().weigh(Cells(observed, row, column, row))
    return found.height - links.height, table.select(*_KEY, count, logdice=scores)


def _side_by_side(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    """Join two words' collocations. One that is never seen scores 0."""
    second = second.rename({"count": "other_count", "logdice": "other_logdice"})
    table = first.join(second, _KEY, "full", coalesce=True).fill_null(0)
    return table.with_columns(difference=pl.col("logdice") - pl.col("other_logdice"))


def _relations(table: pl.DataFrame, prefixes: tuple[str, ...], frequent: pl.Expr) -> pl.DataFrame:
    """List the relations, commonest first. Those that are mostly of function words come last."""
    counts = [pl.col(f"{prefix}count") for prefix in prefixes]
    both = pl.sum_horizontal(counts)
    # Pronouns are most of many a verb's subjects, so each collocate has one vote.
    is_grammar = 2 * (_IS_CONTENT & frequent).sum() < frequent.sum()
    groups = table.group_by("relation").agg(
        *(count.sum() for count in counts), collocates=frequent.sum(), is_grammar=is_grammar
    )
    groups = groups.filter(pl.col("collocates") > 0)
    return groups.sort("is_grammar", -both, "relation").drop("is_grammar")


def _is_among_best(prefix: str, least: int, n: int | None) -> pl.Expr:
    """Mark the first `n` collocations of one word in each relation."""
    count, score = pl.col(f"{prefix}count"), pl.col(f"{prefix}logdice")
    order = pl.struct(rare=count < least, last=~_IS_CONTENT, score=-score, count=-count)
    place = pl.int_range(pl.len()).over("relation", order_by=[order, *_KEY[1:]])
    return (count >= least) & (True if n is None else place < n)
