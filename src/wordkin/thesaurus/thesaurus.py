"""The thesaurus: each word's neighbors, best first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.strings import normalize
from wordkin.counting.corpus_words import CorpusWords
from wordkin.thesaurus.display import table_html
from wordkin.thesaurus.entry import Entry, Sense
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.lists import NO_CONTEXTS, SENSE_DEPTH, Lists, Scorer
from wordkin.thesaurus.lookup import Resolver

if TYPE_CHECKING:
    from wordkin.space.space import Space


@dataclass(frozen=True, kw_only=True)
class Origin:
    """How a thesaurus was made, as plain data. What is not known is empty."""

    recipe: Mapping[str, Any] = field(default_factory=dict)  # some fields of a `Recipe`
    corpus: Mapping[str, Any] = field(default_factory=dict)  # the manifest's summary of it
    removed: Mapping[str, int] = field(default_factory=dict)  # what each cut took
    inputs: Sequence[str] = ()  # the files that it was made from, which no output may replace
    language: str | None = None  # a code such as "pt"
    review: Path | None = None  # the file of decisions that its exports obey
    differences: Mapping[str, Any] = field(default_factory=dict)  # from a build that it replaced


@dataclass(frozen=True, eq=False, repr=False)
class Thesaurus:
    """Ranked neighbors for every word."""

    lists: Lists
    corpus_words: CorpusWords | None = None
    origin: Origin = field(default_factory=Origin)

    @property
    def words(self) -> pl.DataFrame:
        """The entries, as word, pos and count (0 where unknown)."""
        return self.lists.words

    @property
    def is_distance(self) -> bool:
        """Whether the best scores are the lowest."""
        return self.lists.is_distance

    @property
    def space(self) -> "Space | None":
        """The vectors that were searched. Imported lists have none."""
        return self.lists.scorer.space if self.lists.scorer else None

    @cached_property
    def resolver(self) -> Resolver:
        """Finds the rows of `lists` that typed words mean."""
        return Resolver(self.lists, self.corpus_words)

    def __len__(self) -> int:
        return len(self.lists)

    def __contains__(self, word: str) -> bool:
        return bool(self.resolver.rows(normalize(word)))

    def __repr__(self) -> str:
        return f"<Thesaurus of {len(self):,} words and {len(self.lists.neighbors):,} neighbors>"

    def _repr_html_(self) -> str:
        entries = (self.lists.entry(row, 6) for row in self.lists.sample_rows())
        rows = [(e.word, e.pos, ", ".join(n.word for n in e), e.count) for e in entries]
        return table_html(repr(self).strip("<>"), ("word", "pos", "neighbors", "count"), rows)

    def similar(self, word: str, pos: str | None = None, k: int = 10) -> Entry:
        """The `k` nearest neighbors of a word, as typed: "Kettles" finds "kettle".

        Without `pos`, the word's most frequent part of speech is taken. A missing word raises
        `UnknownWordError`, which says why it is missing.
        """
        return self.lists.entry(self.resolver.find(word, pos), k)

    def score(self, word: str, other: str, pos: str | None = None) -> float:
        """The score of any two words of one part of speech, listed or not."""
        row, other_row = self.resolver.find_pair(word, other, pos)
        return float(self.lists.pair_scores(np.array([row]), np.array([other_row]))[0])

    def explain(
        self, word: str, other: str, pos: str | None = None, *, most: int | None = None
    ) -> Explanation:
        """Why two words score as they do: the contexts they share, and those that part them.

        `most` keeps only the strongest of the latter, which is quicker for frequent words.
        """
        return self._scorer().explain(*self.resolver.find_pair(word, other, pos), most)

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """A word's first 100 neighbors in groups, one for each way in which it is used."""
        row = self.resolver.find(word, pos)
        entry, rows = self.lists.entry(row, SENSE_DEPTH), self.lists.listed(row)
        groups = self.lists.sense_groups(row)
        contexts = self._scorer().typical_contexts(row, [rows[group] for group in groups])
        pairs = zip(groups, contexts, strict=True)
        return [Sense([entry[i] for i in group], typical) for group, typical in pairs]

    def to_frame(self) -> pl.DataFrame:
        """Every listed pair, as word, pos, neighbor, neighbor_pos and score."""
        return self.lists.to_frame()

    def _scorer(self) -> Scorer:
        if not self.lists.scorer:
            raise OptionError(NO_CONTEXTS)
        return self.lists.scorer
