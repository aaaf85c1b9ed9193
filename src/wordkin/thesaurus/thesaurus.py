"""The thesaurus: each word's neighbors, best first."""

import pickle
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from wordkin.core.errors import OptionError, WordkinError
from wordkin.core.forks import check_not_forked
from wordkin.core.options import checked
from wordkin.core.tokens import content_tags
from wordkin.counting.corpus_words import CorpusWords
from wordkin.counting.origin import Origin
from wordkin.thesaurus.display import table_html
from wordkin.thesaurus.entry import Entry, Sense
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.lists import NO_CONTEXTS, SENSE_DEPTH, Lists, Scorer
from wordkin.thesaurus.lookup import Resolver
from wordkin.thesaurus.marks import MarkedLists
from wordkin.thesaurus.relations import (
    NO_RELATIONS,
    Relations,
    RelationTable,
    by_heading,
    chosen,
    every_pair,
)

if TYPE_CHECKING:
    from wordkin.space.space import Space


@dataclass(frozen=True, eq=False, repr=False)
class Thesaurus:
    """Ranked neighbors for every word. `build`, `load`, `search` and `open_thesaurus` give one.

    Words are taken as typed, in any case or inflection and with or without accents, and `in` takes
    them so too. A thesaurus can be pickled, with its vectors. Its fields, `resolver` and `marked`
    work with row numbers, and are for the package's own use.
    """

    lists: Lists
    corpus_words: CorpusWords | None = None
    origin: Origin = field(default_factory=Origin)
    relation_table: RelationTable | None = None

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
        return Resolver(self.lists, self.corpus_words, self.relation_table, self.origin.language)

    @cached_property
    def marked(self) -> MarkedLists:
        """Makes the entries of rows of `lists`, with their neighbors' kinds."""
        return MarkedLists(self.lists, self.relation_table)

    def __len__(self) -> int:
        return len(self.lists)

    def __contains__(self, word: object) -> bool:
        check_not_forked()
        return isinstance(word, str) and bool(self.resolver.matches(word))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle no index, and unpickle only where Polars can work."""
        fields = replace(self.lists), self.corpus_words, self.origin, self.relation_table
        return _unpickled, (pickle.dumps(fields, pickle.HIGHEST_PROTOCOL),)

    def __repr__(self) -> str:
        return f"<Thesaurus of {len(self):,} words and {len(self.lists.neighbors):,} neighbors>"

    def _repr_html_(self) -> str:
        entries = (self.lists.entry(row, 6) for row in self.lists.sample_rows())
        rows = [(e.word, e.pos, ", ".join(n.word for n in e), e.count) for e in entries]
        return table_html(repr(self).strip("<>"), ("word", "pos", "neighbors", "count"), rows)

    @checked
    def similar(self, word: str, pos: str | None = None, k: int = 10) -> Entry:
        """Find a word's nearest neighbors.

        Args:
            word: As typed. Of several `readings`, the commonest is taken.
            pos: Its part of speech, such as "NOUN". An entry spelled exactly so then comes first.
            k: The most neighbors to give. A list holds no more than the search's own `k`.

        Returns:
            The entry. A word without one raises `UnknownWordError`, which gives the reason.

        Example:
            >>> entry = thesaurus.similar("Kettles", k=3)
            >>> entry.word, entry.pos, sorted(neighbor.word for neighbor in entry)
            ('kettle', 'NOUN', ['broth', 'sauce', 'soup'])
        """
        return self.marked.entry(self.resolver.find(word, pos), k)

    @checked
    def readings(self, word: str, pos: str | None = None, k: int = 10) -> list[Entry]:
        """Find every entry that a word may mean, as "left" may mean "leave" or "left".

        Args:
            word: As typed.
            pos: Only entries of this part of speech.
            k: The most neighbors to give each.

        Returns:
            The entries, commonest reading first. A word without any raises `UnknownWordError`.

        Example:
            >>> [(entry.word, entry.pos) for entry in thesaurus.readings("Kettles")]
            [('kettle', 'NOUN')]
        """
        return self.marked.entries(self.resolver.readings(word, pos), k)

    @checked
    def score(self, word: str, other: str, pos: str | None = None) -> float:
        """Score any two words of one part of speech, listed or not.

        Args:
            word: As typed.
            other: As typed.
            pos: Their part of speech. By default, that in which the rarer is most frequent.

        Returns:
            The score; after re-ranking, the mean of its two directions. Imported lists give NaN
            for a pair that they lack.

        Example:
            >>> thesaurus.score("car", "van") > thesaurus.score("car", "soup")
            True
        """
        row, other_row = self.resolver.find_pair(word, other, pos)
        return float(self.lists.pair_scores(np.array([row]), np.array([other_row]))[0])

    @checked
    def explain(
        self, word: str, other: str, pos: str | None = None, *, most: int | None = None
    ) -> Explanation:
        """Show why two words score as they do.

        Args:
            word: As typed.
            other: As typed.
            pos: Their part of speech. By default, that in which the rarer is most frequent.
            most: Keep only so many of the contexts that one word has alone, which is quicker.

        Returns:
            Its kind, the score's steps, the contexts that the words share, and each one's own.

        Example:
            >>> why = thesaurus.explain("car", "van")
            >>> "steer" in why.shared["context"]
            True
        """
        rows = self.resolver.find_pair(word, other, pos)
        return replace(self._scorer().explain(*rows, most), relation=self.marked.relation(*rows))

    @checked
    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """Group a word's first 100 neighbors by the ways in which it is used.

        Args:
            word: As typed.
            pos: Its part of speech.

        Returns:
            The senses, each with its neighbors and its typical contexts, best-ranked first.

        Example:
            >>> "van" in [neighbor.word for neighbor in thesaurus.senses("car")[0].neighbors]
            True
        """
        row = self.resolver.find(word, pos)
        entry, rows = self.marked.entry(row, SENSE_DEPTH), self.lists.listed(row)
        groups = self.lists.sense_groups(row)
        contexts = self._scorer().typical_contexts(row, [rows[group] for group in groups])
        pairs = zip(groups, contexts, strict=True)
        return [Sense([entry[i] for i in group], typical) for group, typical in pairs]

    @checked
    def relations(
        self,
        word: str | None = None,
        pos: str | None = None,
        *,
        kind: str | Collection[str] | None = None,
        n: int | None = None,
    ) -> Relations:
        """Find pairs of words with their kinds, such as synonyms, opposites and abbreviations.

        Args:
            word: As typed. It needs no entry. Without one, every word's pairs are given, each once.
            pos: Only those of this part of speech.
            kind: Only these kinds, such as "synonym" or "broader".
            n: The most pairs to give.

        Returns:
            The pairs, most confident first; one word's come kind by kind, with equivalents first.
            `word` is the first side of each, unless it is an abbreviation's long form. With no
            entry and no pair, it raises `UnknownWordError`.

        Example:
            >>> texts = ["The heart rate (HR) rose. The heart rate fell."] * 5
            >>> first = wk.build(wk.read_corpus(texts=texts), min_count=1).relations("HR")[0]
            >>> first.word, first.kind, first.other
            ('HR', 'abbreviation', 'heart rate')
        """
        if not self.relation_table:
            raise OptionError(NO_RELATIONS)
        if word is not None:
            return chosen(by_heading(self.resolver.relations(word, pos)), kind, n)
        pairs = every_pair(self.relation_table, kind)
        tagged = pl.col("pos", "other_pos").is_in(content_tags(pos or ()))
        return chosen(pairs.filter(pl.any_horizontal(tagged)) if pos else pairs, kind, n)

    @checked
    def to_frame(self) -> pl.DataFrame:
        """List every pair in a table.

        Returns:
            A Polars frame with each word's neighbors together, best first.

        Example:
            >>> thesaurus.to_frame().columns
            ['word', 'pos', 'neighbor', 'neighbor_pos', 'score']
        """
        return self.lists.to_frame()

    def _scorer(self) -> Scorer:
        if not self.lists.scorer:
            raise OptionError(NO_CONTEXTS)
        return self.lists.scorer


def _unpickled(fields: bytes) -> Thesaurus:
    try:
        check_not_forked()
    except WordkinError:
        # An error here would hang a pool's parent. The first method that is called raises it.
        return object.__new__(Thesaurus)
    return Thesaurus(*pickle.loads(fields))
