"""The thesaurus: each word's neighbors, best first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.core.strings import normalize
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.lookup import Lexicon, WordIndex
from wordkin.thesaurus.senses import group_neighbors

Rows = NDArray[np.integer]
PairScorer = Callable[[Rows, Rows], NDArray[np.float64]]

# An entry for a word seen less often than this is marked as resting on little evidence.
THIN_COUNT = 20


class Evidence(Protocol):
    """The vectors behind a thesaurus, asked by its rows."""

    def scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]: ...

    def explain(self, row: int, other: int, most: int | None = None) -> Explanation: ...

    def typical(self, row: int, groups: list[Rows]) -> list[pl.DataFrame]: ...


class Neighbor(NamedTuple):
    word: str
    pos: str
    score: float
    count: int  # type: ignore[assignment]


@dataclass(frozen=True, eq=False)
class Sense:
    """Neighbors that belong together, and the relation, context, context_pos and weight of the
    contexts that are typical of them.
    """

    neighbors: list[Neighbor]
    contexts: pl.DataFrame

    def to_dict(self) -> dict[str, object]:
        neighbors = [neighbor._asdict() for neighbor in self.neighbors]
        return {"neighbors": neighbors, "contexts": self.contexts.to_dicts()}


@dataclass(frozen=True)
class Entry:
    """A word and its neighbors. Iterating or indexing gives the neighbors."""

    word: str
    pos: str
    count: int
    neighbors: list[Neighbor]

    @property
    def thin(self) -> bool:
        """Whether the word was seen too seldom for its neighbors to be trusted."""
        return 0 < self.count < THIN_COUNT

    def __iter__(self) -> Iterator[Neighbor]:
        return iter(self.neighbors)

    def __len__(self) -> int:
        return len(self.neighbors)

    def __getitem__(self, rank: int) -> Neighbor:
        return self.neighbors[rank]

    def _repr_html_(self) -> str:
        from wordkin.thesaurus.display import entry_html

        return entry_html(self)

    def to_dict(self) -> dict[str, object]:
        neighbors = [neighbor._asdict() for neighbor in self.neighbors]
        return {**vars(self), "neighbors": neighbors, "thin": self.thin}


@dataclass(frozen=True, eq=False, repr=False)
class Thesaurus:
    """Ranked neighbors for every word.

    `words` has the columns word, pos and count (0 where unknown), and its row numbers identify
    the words. Row i's neighbors are ``neighbors[offsets[i]:offsets[i + 1]]``, beside `scores`.
    """

    words: pl.DataFrame
    offsets: NDArray[np.int64]
    neighbors: NDArray[np.int32]
    scores: NDArray[np.float32]
    is_distance: bool = False
    scorer: PairScorer | None = None
    lexicon: Callable[[], Lexicon] | None = None
    evidence: Callable[[], Evidence] | None = None
    profiles: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # a re-ranker's, by word
    indexing: type[WordIndex] = WordIndex
    folder: Path | None = None  # of the build that this was loaded from
    part: str = ""  # its name in that build, which a rebuild changes
    inputs: Sequence[str] = ()  # the files that it was made from, which no output may replace
    language: str | None = None  # a code such as "pt", where it is known

    @classmethod
    def concat(cls, parts: Sequence["Thesaurus"]) -> "Thesaurus":
        """Join thesauri of different parts of speech."""
        first_rows = np.cumsum([0, *map(len, parts)]).tolist()
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(
            pl.concat([part.words for part in parts]),
            np.cumsum(lengths),
            np.concatenate([p.neighbors + row for p, row in zip(parts, first_rows, strict=False)]),
            np.concatenate([part.scores for part in parts]),
            parts[0].is_distance,
        )

    def __len__(self) -> int:
        return self.words.height

    def __contains__(self, word: str) -> bool:
        return bool(self.index.rows(normalize(word)))

    def __repr__(self) -> str:
        return f"<Thesaurus of {len(self):,} words and {len(self.neighbors):,} neighbors>"

    def _repr_html_(self) -> str:
        from wordkin.thesaurus.display import thesaurus_html

        return thesaurus_html(self)

    @cached_property
    def index(self) -> WordIndex:
        return self.indexing(self.words, self.lexicon)

    def similar(self, word: str, pos: str | None = None, k: int = 10) -> Entry:
        """The `k` nearest neighbors of a word, as typed: "Kettles" finds "kettle".

        Without `pos`, the word's most frequent part of speech is taken. A missing word raises
        `UnknownWordError`, which says why it is missing.
        """
        return self.entry(self.index.find(word, pos), k)

    def entry(self, row: int, k: int) -> Entry:
        if k < 1:
            raise OptionError(f"k must be at least 1, not {k}.")
        start, end = self.offsets[row : row + 2].tolist()
        listed = slice(start, min(end, start + k))
        words, tags, counts = self.index.columns
        pairs = zip(self.neighbors[listed].tolist(), self.scores[listed].tolist(), strict=True)
        neighbors = [Neighbor(words[i], tags[i], score, counts[i]) for i, score in pairs]
        return Entry(words[row], tags[row], counts[row], neighbors)

    def score(self, word: str, other: str, pos: str | None = None) -> float:
        """The score of any two words of one part of speech, listed or not."""
        row, other_row = self.index.find_pair(word, other, pos)
        return float(self.pair_scores(np.array([row]), np.array([other_row]))[0])

    def explain(
        self, word: str, other: str, pos: str | None = None, *, most: int | None = None
    ) -> Explanation:
        """Why two words score as they do: the contexts they share, and those that part them.

        `most` keeps only the strongest of the latter, which is quicker for frequent words.
        """
        return self._evidence().explain(*self.index.find_pair(word, other, pos), most)

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """A word's first 100 neighbors in groups, one for each way in which it is used."""
        row = self.index.find(word, pos)
        entry, rows, groups = self.entry(row, 100), self.listed(row, 100), self.sense_groups(row)
        contexts = self._evidence().typical(row, [rows[group] for group in groups])
        pairs = zip(groups, contexts, strict=True)
        return [Sense([entry[i] for i in group], typical) for group, typical in pairs]

    def sense_groups(self, row: int) -> list[Rows]:
        """`senses` as places in a row's list, which takes no look at the vectors."""
        # Among few words, a long list would hold them all.
        depth = min(100, int((self.words["pos"] == self.index.columns[1][row]).sum()) // 4 + 1)
        rows = self.listed(row, 100)
        return group_neighbors(rows, [self.listed(other, depth) for other in rows.tolist()])

    def listed(self, row: int, k: int | None = None) -> Rows:
        """The rows of a word's neighbors, or of its first `k`."""
        return self.neighbors[self.offsets[row] : self.offsets[row + 1]][:k]

    def backed_by(self, evidence: Callable[[], Evidence]) -> "Thesaurus":
        return replace(self, evidence=evidence, scorer=lambda *pair: evidence().scores(*pair))

    def _evidence(self) -> Evidence:
        if not self.evidence:
            raise OptionError("This thesaurus has only lists of neighbors, with no contexts.")
        return self.evidence()

    def pair_scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        """Scores for pairs of rows. NaN marks a pair without one, which ranks last.

        Without a `scorer`, only listed pairs have a score: the mean of the directions listed.
        """
        if self.scorer:
            return self.scorer(rows, others)
        asked = pl.DataFrame({"a": rows, "b": others}).cast(pl.Int32).with_row_index()
        listed = self.pairs().select(a="row", b="neighbor_row", score="score")
        both_ways = pl.concat([asked, asked.select("index", a="b", b="a")])
        found = both_ways.join(listed, on=["a", "b"], how="left")
        means = found.group_by("index").agg(pl.col("score").cast(pl.Float64).mean()).sort("index")
        return means["score"].to_numpy()

    def pairs(self) -> pl.DataFrame:
        """Every listed pair, as row, neighbor_row, rank (from 1) and score."""
        rows = np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))
        ranks = (np.arange(1, len(rows) + 1) - self.offsets[rows]).astype(np.int32)
        return pl.DataFrame(
            {"row": rows, "neighbor_row": self.neighbors, "rank": ranks, "score": self.scores}
        )

    def to_frame(self, pairs: pl.DataFrame | None = None) -> pl.DataFrame:
        """Every listed pair, or some of `pairs`, as word, pos, neighbor, neighbor_pos and score."""
        pairs = self.pairs() if pairs is None else pairs
        names = self.words.select("word", "pos")
        neighbors = names.rename({"word": "neighbor", "pos": "neighbor_pos"})
        return names[pairs["row"]].hstack(neighbors[pairs["neighbor_row"]]).hstack([pairs["score"]])
