"""Putting thesauri and gold standards on one vocabulary, so that row numbers compare."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from wordkin.core.errors import OptionError
from wordkin.core.tokens import NONE, content_tags
from wordkin.thesaurus.lists import Lists, Rows, Scorer
from wordkin.thesaurus.thesaurus import Thesaurus

Links: TypeAlias = "sparse.csr_array[np.bool_, tuple[int, int]]"


def key(column: str) -> pl.Expr:
    """Give the spelling by which a gold standard's word is matched with a thesaurus's."""
    plain = pl.col(column).str.normalize("NFKC").str.to_lowercase()
    return plain.str.replace_many({" ": "_", "’": "'"})


def links(ends: pl.DataFrame, height: int, width: int) -> Links:
    """Make the matrix that is true at each (row, column) in a frame of two columns."""
    rows, columns = (column.cast(pl.Int64).to_numpy() for column in ends)
    return sparse.csr_array((np.ones(len(rows), np.bool_), (rows, columns)), (height, width))


def vocabulary(
    tables: Sequence[pl.DataFrame],
    pos: str | Iterable[str] | None = None,
    only: Iterable[str] | None = None,
) -> pl.DataFrame:
    """List the word, pos and count of all the tables' words, by tag and then by the tie rule.

    An untagged word is taken for a tagged one of the same spelling, or else for a `pos`.
    `only` replaces the words by a list, whose words need not be in any table.
    """
    words = pl.concat(
        table.select("word", pl.col("pos").cast(pl.String), pl.col("count").cast(pl.Int64))
        for table in tables
    )
    present = words["pos"].unique().sort().to_list()
    tags = list(content_tags(pos)) if pos else []
    untagged = words.filter(pos=NONE)
    tagged = words.filter(pl.col("pos").is_in(tags) if tags else pl.col("pos") != NONE)
    if len(tags) == 1:
        untagged = untagged.with_columns(pos=pl.lit(tags[0]))
    words = pl.concat([tagged, untagged.join(tagged, on="word", how="anti")])
    if words.is_empty():
        others = f", only {', '.join(present)}" if present else ""
        raise OptionError(f"The thesaurus has no {' or '.join(tags) or 'words'}{others}.")
    words = words.group_by("word", "pos").agg(pl.col("count").max())
    if only is not None:
        if words["pos"].n_unique() > 1:
            raise OptionError("A word list is for one part of speech: name it with --pos.")
        listed = pl.DataFrame({"word": list(only)}, {"word": pl.String}).unique()
        words = listed.with_columns(pos=pl.lit(words["pos"][0])).join(
            words, on=["word", "pos"], how="left"
        )
    words = words.with_columns(pl.col("count").fill_null(0))
    return words.sort("pos", "count", "word", descending=[False, True, False])


def align(thesaurus: Thesaurus, words: pl.DataFrame) -> Thesaurus:
    """Put a thesaurus on a `vocabulary`. Its words gain `known`: whether they had an entry."""
    old, new = _old_rows(thesaurus.words, words), np.full(len(thesaurus), -1, np.int32)
    new[old[old >= 0]] = np.flatnonzero(old >= 0)
    lists = thesaurus.lists
    offsets, neighbors, scores = lists.offsets, lists.neighbors, lists.scores
    if not np.array_equal(old, np.arange(len(thesaurus))):
        lengths = np.append(np.diff(offsets), 0)[old]
        starts = np.cumsum(lengths) - lengths
        taken = np.repeat(offsets[old] - starts, lengths) + np.arange(lengths.sum())
        neighbors = new[neighbors[taken]]
        kept = np.flatnonzero(neighbors >= 0)
        offsets = np.searchsorted(kept, np.append(starts, len(taken)))
        neighbors, scores = neighbors[kept], scores[taken[kept]]
    marked = words.with_columns(known=pl.Series(old >= 0))
    scorer = _AlignedScorer(lists, old)
    return Thesaurus(Lists(marked, offsets, neighbors, scores, lists.is_distance, scorer))


@dataclass(frozen=True, eq=False)
class _AlignedScorer(Scorer):
    """Scores a vocabulary's rows by the `old` rows that they have in some lists."""

    lists: Lists
    old: NDArray[np.int64]

    def scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        rows, others, scores = self.old[rows], self.old[others], np.full(len(rows), np.nan)
        if (both := (rows >= 0) & (others >= 0)).any():
            scores[both] = self.lists.pair_scores(rows[both], others[both])
        return scores


def _old_rows(own: pl.DataFrame, words: pl.DataFrame) -> NDArray[np.int64]:
    """For each of a vocabulary's words, its row among a thesaurus's own, or -1."""
    if own["word"].equals(words["word"]) and own["pos"].cast(pl.String).equals(words["pos"]):
        return np.arange(words.height)
    own = own.select("word", pl.col("pos").cast(pl.String)).with_row_index("old")
    numbered = words.with_row_index("new")
    likeliest = numbered.sort("count", "new", descending=[True, False]).unique("word", keep="first")
    old = np.full(words.height, -1)
    for matches in (
        own.filter(pos=NONE).join(likeliest, on="word"),
        own.filter(pl.col("pos") != NONE).join(numbered, on=["word", "pos"]),
    ):
        old[matches["new"].to_numpy()] = matches["old"].to_numpy()
    return old


def locate(items: pl.DataFrame, columns: Sequence[str], words: pl.DataFrame) -> pl.DataFrame:
    """Find each item's words in a vocabulary, all under one part of speech.

    An item's own `pos`, unless null, fixes it. Otherwise it is the one with most of the words, and
    then the one where the rarest is most frequent. Adds `rows` (-1 for a missing word) and `count`
    (the rarest's). Items of a part of speech that the vocabulary lacks are left out.
    """
    entries = words.with_row_index("row").with_columns(key=key("word"))
    fits = pl.col("pos").is_null() | (pl.col("pos") == pl.col("tag")) | (pl.col("tag") == NONE)
    tags = words.select(tag=pl.col("pos").unique())
    tried = items.with_row_index("item").join(tags, how="cross").filter(fits)
    for column in columns:
        for way, spelling in (("word", pl.col(column)), ("key", key(column))):
            table = entries.unique([way, "pos"], keep="first").select(
                pl.col("row").cast(pl.Int64).alias(way + column), spelling=way, tag="pos"
            )
            tried = tried.with_columns(spelling=spelling).join(table, ["spelling", "tag"], "left")
    found = [pl.coalesce(f"word{column}", f"key{column}") for column in columns]
    counts = [pl.lit(words["count"]).gather(row) for row in found]
    tried = tried.with_columns(
        found=pl.sum_horizontal(row.is_not_null() for row in found),
        rows=pl.concat_arr(row.fill_null(-1) for row in found),
        count=pl.min_horizontal(count.fill_null(0) for count in counts),
    )
    best = tried.sort("item", "found", "count", "tag", descending=[False, True, True, False])
    return best.unique("item", keep="first", maintain_order=True).select(
        *items.drop("pos").columns, "rows", "count", pos=pl.coalesce("pos", "tag")
    )
