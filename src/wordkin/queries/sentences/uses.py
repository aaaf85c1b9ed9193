"""Where a build's words occur, and in which contexts.

The sentences that have a word's lemmas are numbered and counted again, by the code that the build
ran. So names, phrasal verbs, terms and links are here just what they were there.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from wordkin.core.arrays import Array, run_edges, sorted_distinct
from wordkin.core.executor import Executor
from wordkin.core.sums import summed
from wordkin.core.tokens import NONE, RELATIONS
from wordkin.counting.contexts.base import Context
from wordkin.counting.words import Words
from wordkin.pipeline.folder import Build
from wordkin.queries.sentences.index import Index, ShardIndex, among, hashes, index_of
from wordkin.queries.sentences.passages import hits_of, joined
from wordkin.terminology.function_words import function_words

_BATCH = 500_000  # tokens that are numbered at once, which bounds the memory used
_IDEAL_LENGTH = 18
_CLUTTER = r'[0-9()\[\]{}|=*";:/]'


class Use(NamedTuple):
    """A word in a context. The last three fields are a row of `strongest_contexts`.

    Example:
        >>> wk.Use("soup", "NOUN", "object-of", "stir", "VERB").context
        'stir'
    """

    word: str
    pos: str
    relation: str
    context: str
    context_pos: str


class Located(NamedTuple):
    """Some hits, beside a `table` with the fields of `Use` and the `faults` of each one's sentence
    as an example. A word's own uses have no relation or context: those fields are empty.
    """

    hits: Array
    table: pl.DataFrame

    @classmethod
    def concat(cls, parts: Sequence["Located"]) -> "Located":
        none = pl.DataFrame(schema=dict.fromkeys(Use._fields, pl.String) | {"faults": pl.Int64})
        hits = joined([part.hits for part in parts])
        return cls(hits, pl.concat([none, *(part.table for part in parts)], rechunk=True))


class Finder:
    """Finds the uses of a build's words."""

    def __init__(self, build: Build) -> None:
        self._build = build

    @property
    def index(self) -> Index:
        return index_of(self._build)

    def sentences_with(self, word: str) -> Array:
        """Find the sentences that may have a word: those with its lemmas, in any order."""

        def find() -> Array:
            table = self._build.terms.table
            phrases = {word.lower(), *table["key"].filter(table["word"] == word)}
            phrases.update(map(" ".join, self.index.separated(word)))
            return sorted_distinct(np.concatenate(list(map(self._with_lemmas, phrases))))

        return self.index.remember("sentences", word, find, most=16)

    def _with_lemmas(self, phrase: str) -> Array:
        index, parts, found = self.index, _parts(phrase), []
        for shard, first in zip(index.shards, index.first_sentences, strict=False):
            rarest = min((among(shard.lemma, part) for part in parts), key=shard.total)
            found.append(shard.sentence_at(shard.scan(rarest)) + first)
        near = sorted_distinct(np.concatenate(found))
        return near[self._holding(near, [phrase])[0]] if len(parts) > 1 else near

    def holding_words(self, sentences: Array, words: Sequence[str]) -> list[Array]:
        """Tell, for each word, which of some sorted sentences may have it."""
        each = [[word, *map(" ".join, self.index.separated(word))] for word in words]
        held = self._holding(sentences, [phrase for phrases in each for phrase in phrases])
        return [
            np.max(rows, axis=0) for rows in np.split(held, np.cumsum(list(map(len, each)))[:-1])
        ]

    def _holding(self, sentences: Array, phrases: Sequence[str]) -> Array:
        """Tell, for each phrase, which of some sorted sentences may have all its lemmas."""
        index, held = self.index, [np.zeros((len(phrases), 0), np.bool_)]
        for batch in self._batches(sentences):
            rows, lengths = index.rows_of(batch), index.lengths(batch)
            keys = np.concatenate([shard.keys.take(own) for shard, own in index.by_shard(rows)])
            starts = lengths.cumsum() - lengths
            held.append(np.ones((len(phrases), len(batch)), np.bool_))
            for row, phrase in zip(held[-1], phrases, strict=True):
                for part in _parts(phrase):
                    row &= np.logical_or.reduceat(among(keys, part.astype(np.uint16)), starts)
        return np.hstack(held)

    def sentences_of_any(self, shard: ShardIndex, words: Collection[str]) -> Array:
        """Find a shard's sentences that may have any of many words, in its own numbering."""
        terms = self._build.terms.table.filter(pl.col("word").is_in(list(words)))
        single = set(words) - set(terms["word"])
        lemmas = [*terms["head"], *words, *(part for word in single for part in word.split(" "))]
        lemmas += [lemma for word in single for lemma, _ in self.index.separated(word)]
        return sorted_distinct(shard.sentence_at(shard.scan(np.isin(shard.lemma, hashes(lemmas)))))

    def locate(
        self, sentences: Array, words: Collection[tuple[str, str]], contexts: Sequence[Context] = ()
    ) -> Located:
        """Find some words in some sorted sentences: their own uses, and their contexts."""
        terms = self._build.terms
        own = terms.table.filter(pl.col("word").is_in([word for word, _ in words]))
        terms, found = replace(terms, table=own), list[Located]()
        for batch in self._batches(sentences):
            numbered = Words.of(self.index.excerpt(batch), self._function_words(), terms)
            found += _Excerpt(numbered, self.index.rows_of(batch)).uses(words, contexts)
        return Located.concat(found)

    def count_words(self, documents: Array) -> pl.DataFrame:
        """Count the words of the documents that a mask marks, as word, pos and count."""
        index = self.index
        sentences = documents.take(index.document_at(index.sentence_starts[:-1])).nonzero()[0]
        tables = (Words.of(index.excerpt(batch)).vocabulary for batch in self._batches(sentences))
        return summed(tables).cast({"pos": pl.String})

    def misfit(self, sentences: Array) -> Array:
        """Say how far each sentence's length is from that of a good example."""
        return abs(self.index.lengths(sentences) - _IDEAL_LENGTH)

    def _batches(self, sentences: Array) -> Iterator[Array]:
        batch = self.index.lengths(sentences).cumsum() // _BATCH
        edges = run_edges(batch).tolist()
        return (sentences[start:end] for start, end in pairwise(edges))

    def _function_words(self) -> pl.Series | None:
        if self._build.manifest.corpus.annotation != "untagged":
            return None
        find = partial(function_words, self._build.corpus, Executor())
        return self.index.remember("function words", None, find)


@lru_cache(1024)
def _parts(phrase: str) -> list[Array]:
    """For each word of a phrase, hash the lemmas that may hold it. A lemma may have spaces."""
    words = phrase.split(" ")
    runs = [(start, end) for end in range(1, len(words) + 1) for start in range(end)]
    hashed = hashes([" ".join(words[start:end]) for start, end in runs])
    return [hashed[[start <= at < end for start, end in runs]] for at in range(len(words))]


class _Excerpt:
    """Some sentences as numbered words. `rows` are their tokens' places in the corpus."""

    def __init__(self, words: Words, rows: Array) -> None:
        self._words, self._rows = words, rows
        self._names = words.vocabulary.select("word", pl.col("pos").cast(pl.String))
        # The first and last token of the word that each token stands for.
        self._first, self._last = np.tile(np.arange(len(rows)), (2, 1))
        members = np.flatnonzero(words.word < 0)
        np.minimum.at(self._first, words.head[members], members)
        np.maximum.at(self._last, words.head[members], members)
        self._apart = np.zeros(len(rows), np.bool_)
        particles = members[words.relation[members] == RELATIONS.index("compound:prt")]
        self._apart[words.head[particles]] = abs(particles - words.head[particles]) > 1
        # The best examples are of middling length, and free of the digits and brackets of lists.
        tokens = words.shard.tokens
        clutter = tokens.spread(tokens.types["form"].str.count_matches(_CLUTTER))
        faults = abs(np.bincount(words.sentence) - _IDEAL_LENGTH)
        self._faults = faults + 2 * np.bincount(words.sentence, clutter).astype(np.int64)

    def uses(
        self, wanted: Collection[tuple[str, str]], contexts: Sequence[Context]
    ) -> Iterator[Located]:
        words, terms = self._words, self._words.terms
        near = self._names["word"].is_in([word for word, _ in wanted]).arg_true()
        is_wanted = np.zeros(self._names.height + 1, np.bool_)
        is_wanted[near] = [name in wanted for name in self._names[near].rows()]
        tokens, uses = (np.flatnonzero(is_wanted[word]) for word in (words.word, terms.word))
        hits, names, faults = self._of(tokens, uses)
        yield self._located(hits, names, faults, dict.fromkeys(Use._fields[2:], pl.lit("")))
        for context in contexts:
            found = context.cooccurrences(words)
            own = np.flatnonzero(is_wanted[words.word[found.tokens]])
            use, number = context.of_terms(words, found) if len(uses) else (uses, uses)
            kept = is_wanted[terms.word[use]]
            hits, names, faults = self._of(found.tokens[own], use[kept])
            chosen = np.append(own, number[kept])
            if found.other_tokens is not None:
                other = found.other_tokens[chosen]
                hits["other_first"] = self._rows[self._first[other]]
                hits["other_last"] = self._rows[self._last[other]]
                hits["other_apart"] = self._apart[other]
            others = found.other[chosen]
            labelled = found.labels is not None
            columns = {
                "relation": pl.Series(found.relations, dtype=pl.String)[found.relation[chosen]],
                "context": (self._names["word"] if found.labels is None else found.labels)[others],
                "context_pos": pl.lit(NONE) if labelled else self._names["pos"][others],
            }
            yield self._located(hits, names, faults, columns)

    def _of(self, tokens: Array, uses: Array) -> tuple[Array, Array, Array]:
        """Give the hits, words and faults of some tokens, and then of some uses of terms."""
        words, terms = self._words, self._words.terms
        first = np.append(self._first[tokens], terms.first[uses])
        last = np.append(self._last[tokens], terms.last[uses])
        apart = np.append(self._apart[tokens], np.zeros(len(uses), np.bool_))
        hits = hits_of(self._rows[first], self._rows[last], apart)
        names = np.append(words.word[tokens], terms.word[uses])
        return hits, names, self._faults[words.sentence[first]]

    def _located(
        self, hits: Array, names: Array, faults: Array, columns: dict[str, pl.Expr | pl.Series]
    ) -> Located:
        return Located(hits, self._names[names].with_columns(**columns, faults=faults))
