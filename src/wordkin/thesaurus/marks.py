"""The kinds of pairs of entries by row number, with which lists of neighbors are marked."""

import polars as pl

from wordkin.thesaurus.relations import OF_SPELLING, RelationTable, turned

_COLUMNS = ("word", "pos", "entry", "other", "other_pos", "other_entry", "kind", "confidence")


def marks(
    table: RelationTable, words: pl.DataFrame, least: float, rows: list[int] | None = None
) -> pl.DataFrame:
    """List row, neighbor_row, kind and confidence for each direction of each pair of entries.

    `least` is the lowest confidence, and `rows` limits the first side. A pair that has several
    kinds gets its most confident.
    """
    entries = words.select("word", tag=pl.col("pos").cast(pl.String)).with_row_index("row")
    entries = entries.cast({"row": pl.Int32})
    own = entries if rows is None else entries[rows]
    pairs = table.pairs.select(_COLUMNS).filter(pl.col("confidence") >= least)
    if rows is not None:
        asked = pl.col("entry", "other_entry").is_in(own["word"].implode())
        pairs = pairs.filter(pl.any_horizontal(asked))
    found = pairs.collect().with_row_index()
    return (
        pl.concat([found, turned(found, pl.lit(True))])
        .join(own, left_on="entry", right_on="word")
        .filter((pl.col("pos") == pl.col("tag")) | pl.col("kind").is_in(OF_SPELLING))
        .join(entries, left_on=["other_entry", "tag"], right_on=["word", "tag"])
        .sort("index")
        .select("row", pl.col("row_right").alias("neighbor_row"), "kind", "confidence")
        .unique(["row", "neighbor_row"], keep="first")
    )


def marks_by_row(marked: pl.DataFrame) -> dict[int, dict[int, str]]:
    """Index `marks` by row, and then by the neighbor's row."""
    index: dict[int, dict[int, str]] = {}
    for row, neighbor_row, kind in marked.drop("confidence").iter_rows():
        index.setdefault(row, {})[neighbor_row] = kind
    return index
