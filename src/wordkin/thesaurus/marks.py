"""Marking a word's neighbors with their kinds, and grouping its relations as an entry does."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.lists import Lists, Mark
from wordkin.thesaurus.relations import (
    CONVERSES,
    MARKED,
    OF_SPELLING,
    PAIRS,
    Relation,
    Relations,
    RelationTable,
)

SPELLINGS = "also written"
# Siblings have none: they are most of the neighbors, and are marked among those.
HEADINGS = dict.fromkeys(OF_SPELLING, SPELLINGS) | {
    "synonym": "synonyms",
    "opposite": "opposites",
    "broader": "broader",
    "narrower": "narrower",
}
_COLUMNS = ("pos", "entry", "other_pos", "other_entry", "kind", "confidence")


def marks(
    table: RelationTable | None, words: pl.DataFrame, least: float, rows: list[int] | None = None
) -> pl.DataFrame:
    """List row, neighbor_row, kind and confidence for each direction of each pair of entries.

    `least` is the lowest confidence, and `rows` limits the first side. A pair that has several
    kinds gets its most confident.
    """
    entries = words.select("word", tag=pl.col("pos").cast(pl.String)).with_row_index("row")
    entries = entries.cast({"row": pl.Int32})
    pairs = table.pairs if table else PAIRS.to_frame(eager=False)
    pairs = pairs.select(_COLUMNS).filter(pl.col("confidence") >= least)
    if rows is not None:
        asked = pl.col("entry", "other_entry").is_in(words["word"][rows].implode())
        pairs = pairs.filter(pl.any_horizontal(asked))
    found = (
        pairs.collect()
        .with_row_index()
        .join(entries, left_on="entry", right_on="word")
        .filter(
            pl.all_horizontal(pl.col("pos", "other_pos") == pl.col("tag"))
            | pl.col("kind").is_in(OF_SPELLING)
        )
        .select("index", "row", "other_entry", "tag", "kind", "confidence")
        .join(entries, left_on=["other_entry", "tag"], right_on=["word", "tag"])
        .select("index", "row", pl.col("row_right").alias("neighbor_row"), "kind", "confidence")
    )
    converse = pl.col("kind").replace(CONVERSES)
    found = found.vstack(found.with_columns(converse, row="neighbor_row", neighbor_row="row"))
    found = found if rows is None else found.filter(pl.col("row").is_in(rows))
    return found.sort("index").drop("index").unique(["row", "neighbor_row"], keep="first")


@dataclass(frozen=True, eq=False)
class MarkedLists:
    """Makes entries whose neighbors have their kinds."""

    lists: Lists
    table: RelationTable | None

    def entries(self, rows: list[int], k: int) -> list[Entry]:
        marked = self._marks(rows) if self.lists.few_lookups else self._every_mark
        return [self.lists.entry(row, k, marked) for row in rows]

    def relation(self, row: int, other: int) -> Relation | None:
        """Find the relation that marks two entries, starting from the first if it can."""
        words, tags, _ = self.lists.columns
        if not self.table or row == other:
            return None
        for pair in self.table.about([(words[row], tags[row])], [], self.lists.few_lookups):
            is_tagged = pair.other_pos == tags[other] or pair.kind in OF_SPELLING
            if words[other] in (pair.entry, pair.other_entry) and is_tagged:
                return pair if pair.confidence >= MARKED else None
        return None

    @cached_property
    def _every_mark(self) -> dict[int, Mark]:
        return self._marks(None)

    def _marks(self, rows: list[int] | None) -> dict[int, Mark]:
        """Index the `marks` as `Lists.entry` takes them. Pairs that are marked alike share one."""
        marked = marks(self.table, self.lists.words, MARKED, rows)
        distinct = marked.select("kind", "confidence").unique()
        marked = marked.join(distinct.with_row_index(), distinct.columns)
        ids = marked["row"].cast(pl.Int64) * len(self.lists) + marked["neighbor_row"]
        shared = map(distinct.rows().__getitem__, marked["index"].to_list())
        return dict(zip(ids.to_list(), shared, strict=True))


def by_kind(relations: Relations, entry: str) -> dict[str, list[Relation]]:
    """Group an entry's relations under `HEADINGS`, leaving out doubtful ones."""
    groups: dict[str, list[Relation]] = {heading: [] for heading in HEADINGS.values()}
    for relation in relations:
        # The typed word may have other readings, as "leaves" has.
        is_own = relation.entry == entry or relation.kind in OF_SPELLING
        if is_own and relation.kind in HEADINGS and relation.confidence >= MARKED:
            groups[HEADINGS[relation.kind]].append(relation)
    return {heading: group for heading, group in groups.items() if group}
