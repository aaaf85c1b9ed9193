"""Marking a word's neighbors with their kinds, and grouping its relations as an entry does."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.groups import Groups
from wordkin.thesaurus.lists import Lists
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
_ENDS = ("row", "neighbor_row")
_COLUMNS = ("pos", "entry", "other_pos", "other_entry", "kind", "confidence")


def marks(
    table: RelationTable | None, words: pl.DataFrame, least: float, rows: list[int] | None = None
) -> pl.DataFrame:
    """List row, neighbor_row, kind and confidence for each direction of each pair of entries.

    `least` is the lowest confidence, and `rows` limits the first side. A pair that has several
    kinds gets its most confident.
    """
    entries = words.lazy().select("word", tag=pl.col("pos").cast(pl.String)).with_row_index("row")
    entries = entries.cast({"row": pl.Int32})
    pairs = table.pairs if table else PAIRS.to_frame(eager=False)
    pairs = pairs.select(_COLUMNS).filter(pl.col("confidence") >= least)
    if rows is not None:
        asked = pl.col("entry", "other_entry").is_in(words["word"][rows].implode())
        pairs = pairs.filter(pl.any_horizontal(asked))
    found = (
        pairs.with_row_index()
        .join(entries, left_on="entry", right_on="word")
        .filter(
            pl.all_horizontal(pl.col("pos", "other_pos") == pl.col("tag"))
            | pl.col("kind").is_in(OF_SPELLING)
        )
        .join(entries, left_on=["other_entry", "tag"], right_on=["word", "tag"])
        .select("index", "row", pl.col("row_right").alias("neighbor_row"), "kind", "confidence")
        .sort("index")
        .filter(pair_id(pl.min_horizontal(_ENDS), pl.max_horizontal(_ENDS)).is_first_distinct())
        .drop("index")
        .collect()
    )
    converse = pl.col("kind").replace(CONVERSES)
    back = found.filter(pl.col("row") != pl.col("neighbor_row"))
    found = found.vstack(back.with_columns(converse, row="neighbor_row", neighbor_row="row"))
    return found if rows is None else found.filter(pl.col("row").is_in(rows))


def pair_id(first: str | pl.Expr, second: str | pl.Expr) -> pl.Expr:
    """Pack an ordered pair of numbers into one, which is far quicker to match than two."""
    a, b = (pl.col(side) if isinstance(side, str) else side for side in (first, second))
    return a.cast(pl.Int64) * (1 << 32) + b


@dataclass(frozen=True, eq=False)
class MarkedLists:
    """Makes entries whose neighbors have their kinds."""

    lists: Lists
    table: RelationTable | None

    def entries(self, rows: list[int], k: int) -> list[Entry]:
        return [self.entry(row, k) for row in rows]

    def entry(self, row: int, k: int) -> Entry:
        marked = self._marks([row]) if self.lists.should_scan() else self._every_mark
        own, (neighbors, kinds) = marked.rows(row), marked.columns
        return self.lists.entry(row, k, dict(zip(neighbors[own], kinds[own])))  # noqa: B905

    def relation(self, row: int, other: int) -> Relation | None:
        """Find the relation that marks two entries, starting from the first if it can."""
        words, tags, _ = self.lists.columns
        if not self.table or row == other:
            return None
        for pair in self.table.about([(words[row], tags[row])], [], self.lists.should_scan()):
            is_tagged = pair.other_pos == tags[other] or pair.kind in OF_SPELLING
            if words[other] in (pair.entry, pair.other_entry) and is_tagged:
                return pair if pair.confidence >= MARKED else None
        return None

    @cached_property
    def _every_mark(self) -> Groups:
        return self._marks(None)

    def _marks(self, rows: list[int] | None) -> Groups:
        """Index each row's neighbors and their marks. Pairs that are marked alike share one."""
        marked = marks(self.table, self.lists.words, MARKED, rows)
        distinct = marked.select("kind", "confidence").unique()
        marked = marked.join(distinct.with_row_index(), distinct.columns)
        groups = Groups(marked.select("row", "neighbor_row", "index").sort("row"))
        groups.columns[1] = list(map(distinct.rows().__getitem__, groups.columns[1]))
        return groups


def by_kind(relations: Relations, entry: str) -> dict[str, list[Relation]]:
    """Group an entry's relations under `HEADINGS`, leaving out doubtful ones."""
    groups: dict[str, list[Relation]] = {heading: [] for heading in HEADINGS.values()}
    for relation in relations:
        # The typed word may have other readings, as "leaves" has.
        is_own = relation.entry == entry or relation.kind in OF_SPELLING
        if is_own and relation.kind in HEADINGS and relation.confidence >= MARKED:
            groups[HEADINGS[relation.kind]].append(relation)
    return {heading: group for heading, group in groups.items() if group}
