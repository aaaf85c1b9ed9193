"""A thesaurus's lists by row number. This is for the package's own use: users ask `Thesaurus`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.thesaurus.entry import Entry, Neighbor
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.senses import group_neighbors

if TYPE_CHECKING:
    from wordkin.space.space import Space

Rows = NDArray[np.integer]
# A neighbor's kind, and the confidence in it.
Mark = tuple[str | None, float | None]
_UNMARKED: Mark = None, None

NO_CONTEXTS = "This thesaurus has only lists of neighbors, with no contexts."
# Senses are made of so many of a word's first neighbors.
SENSE_DEPTH = 100
# Making the indexes takes as long as one scan for each so many words, up to so many scans.
_WORDS_PER_SCAN, _MOST_SCANS = 5000, 16


class Scorer(ABC):
    """Scores any pair of rows, listed or not. One with a space also explains its scores."""

    @abstractmethod
    def scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Score each row with the other beside it. NaN marks a pair without a score."""

    @property
    def space(self) -> "Space | None":
        """The vectors that the scores come from, if any."""
        return None

    def explain(self, row: int, other: int, most: int | None = None) -> Explanation:
        """Take a pair's score apart. `most` limits the contexts that only one word has."""
        raise OptionError(NO_CONTEXTS)

    def typical_contexts(self, row: int, groups: list[Rows]) -> list[pl.DataFrame]:
        """Find the contexts of a word that mark each group of its neighbors."""
        raise OptionError(NO_CONTEXTS)


@dataclass(frozen=True, eq=False, repr=False)
class Lists:
    """Each word's neighbors, best first.

    `words` has the columns word, pos and count (0 where unknown), and its row numbers identify
    the words. Row i's neighbors are ``neighbors[offsets[i]:offsets[i + 1]]``, beside `scores`.
    """

    words: pl.DataFrame
    offsets: NDArray[np.int64]
    neighbors: NDArray[np.int32]
    scores: NDArray[np.float32]
    is_distance: bool = False
    scorer: Scorer | None = None
    profiles: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # a re-ranker's, by word
    few_lookups: bool = False  # so few that no index is ever made

    def __len__(self) -> int:
        return self.words.height

    @cached_property
    def columns(self) -> tuple[Sequence[str], Sequence[str], Sequence[int]]:
        """Words, tags and counts, which answer single look-ups far faster as Python lists."""
        columns: Any = self.words.select("word", "pos", "count")
        return tuple(column if self.few_lookups else column.to_list() for column in columns)

    def should_scan(self) -> bool:
        """Tell a look-up whether to scan a table. The first few do, and so wait for no index."""
        return self.few_lookups or next(self._scans_left, False)

    def stop_scanning(self) -> None:
        """Let the next look-ups make the indexes."""
        list(self._scans_left)

    @cached_property
    def _scans_left(self) -> Iterator[bool]:
        return iter([True] * min(len(self) // _WORDS_PER_SCAN, _MOST_SCANS))

    def entry(self, row: int, k: int, marks: Mapping[int, Mark] | None = None) -> Entry:
        """Make a row's entry, with its first `k` neighbors.

        `marks` has the kinds of some neighbors, by their rows.
        """
        if k < 1:
            raise OptionError(f"k must be at least 1, not {k}.")
        start = self.offsets.item(row)
        listed = slice(start, min(self.offsets.item(row + 1), start + k))
        words, tags, counts = self.columns
        pairs = zip(self.neighbors[listed].tolist(), self.scores[listed].tolist())  # noqa: B905
        new, mark = tuple.__new__, (marks or {}).get  # `new` is twice as quick as the class
        neighbors = [
            new(Neighbor, (words[i], tags[i], score, counts[i], kind, confidence))
            for i, score in pairs
            for kind, confidence in [mark(i, _UNMARKED)]
        ]
        return Entry(words[row], tags[row], counts[row], neighbors)

    def sense_groups(self, row: int) -> list[Rows]:
        """Group the places in a row's list by sense, from the lists alone."""
        # Among few words, a long list would hold them all.
        depth = min(SENSE_DEPTH, int((self.words["pos"] == self.columns[1][row]).sum()) // 4 + 1)
        rows = self.listed(row, SENSE_DEPTH)
        return group_neighbors(rows, [self.listed(other, depth) for other in rows.tolist()])

    def listed(self, row: int, k: int | None = None) -> Rows:
        """Give the rows of a word's neighbors, or of its first `k`."""
        return self.neighbors[self.offsets[row] : self.offsets[row + 1]][:k]

    def sample_rows(self, each: int = 3) -> list[int]:
        """Choose entries to show first: common in their tag, but not the vague commonest."""
        place, size = pl.int_range(pl.len()).over("pos"), pl.len().over("pos")
        step = (size // 60).clip(1, 40)
        chosen = self.words.with_row_index().filter(
            (place + 1) % step == 0, place < each * step, pl.col("pos") != "ADV"
        )
        return chosen["index"].to_list()

    def pair_scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Score pairs of rows. NaN marks a pair without one, which ranks last.

        Without a `scorer`, only listed pairs have a score: the mean of the directions listed.
        """
        if self.scorer:
            return self.scorer.scores(rows, others)
        asked = pl.DataFrame({"a": rows, "b": others}).cast(pl.Int32).with_row_index()
        listed = self.pairs().select(a="row", b="neighbor_row", score="score")
        both_ways = pl.concat([asked, asked.select("index", a="b", b="a")])
        found = both_ways.join(listed, on=["a", "b"], how="left")
        means = found.group_by("index").agg(pl.col("score").cast(pl.Float64).mean()).sort("index")
        return means["score"].to_numpy()

    def pairs(self, rows: Rows | None = None, k: int | None = None) -> pl.DataFrame:
        """List all or some rows' pairs, as row, neighbor_row, rank (from 1 to `k`) and score."""
        own = np.arange(len(self), dtype=np.int32) if rows is None else rows.astype(np.int32)
        starts = self.offsets[own]
        sizes = (self.offsets[own + 1] - starts).clip(
            max=min(len(self) if k is None else k, len(self))
        )
        ranks = np.arange(1, sizes.sum() + 1) - np.repeat(sizes.cumsum() - sizes, sizes)
        is_whole = rows is None and len(ranks) == len(self.neighbors)
        at = np.s_[:] if is_whole else np.repeat(starts - 1, sizes) + ranks
        columns = own.repeat(sizes), self.neighbors[at], ranks.astype(np.int32), self.scores[at]
        return pl.DataFrame(
            dict(zip(("row", "neighbor_row", "rank", "score"), columns, strict=True))
        )

    def to_frame(self, pairs: pl.DataFrame | None = None) -> pl.DataFrame:
        """Name every pair, or some of `pairs`, as word, pos, neighbor, neighbor_pos and score."""
        pairs = self.pairs() if pairs is None else pairs
        names = self.words.select("word", "pos")
        neighbors = names.rename({"word": "neighbor", "pos": "neighbor_pos"})
        return names[pairs["row"]].hstack(neighbors[pairs["neighbor_row"]]).hstack([pairs["score"]])
