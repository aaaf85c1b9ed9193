"""Some words' vectors in each of several subcorpora, and in random halves of each, from one pass.

A subcorpus is a set of a build's documents, such as a period. Its vectors have the recipe's kinds
of context and its weighting, with totals over the chosen words alone, and no selection or SVD.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, run_edges
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.strings import codes
from wordkin.core.sums import summed_in_turn
from wordkin.core.tokens import NONE, TAGS, UPOS
from wordkin.corpus.corpus import Corpus
from wordkin.counting.mix import Mix, parse_mix
from wordkin.counting.passes import map_words
from wordkin.counting.words import Words
from wordkin.pipeline.folder import Build
from wordkin.space.marginals import STEP
from wordkin.space.weighting import WEIGHTINGS, Cells, Weighting
from wordkin.terminology.function_words import function_words
from wordkin.terminology.terms import Terms

_WORD = ["word", "pos"]
_ABSENT = -1 << 61  # in place of any digit of a key, this leaves the key below 0
Keyed = tuple[Array, Array]  # sorted keys, and a count for each


class _Shape(NamedTuple):
    """How many values each digit of a co-occurrence's key can have. A `pattern` says which half a
    document is in, for every split.
    """

    subcorpus: int
    kind: int
    relation: int
    other: int
    word: int
    pattern: int


class _Rows(NamedTuple):
    """A row is a `word` within a `group` of contexts, over which totals are taken. The rows of one
    `block`, which is a word and a kind of context, are scaled together.
    """

    word: Array
    group: Array
    block: Array


@dataclass(frozen=True, eq=False)
class Subcorpus:
    """One subcorpus's sorted `keys`, and a count for each."""

    keys: Array
    counts: Array
    shape: _Shape
    halves: Array  # patterns by splits
    tags: Array  # of the words, which are sorted by them
    lengths: Array  # that the mix gives each kind of context
    weighting: Weighting

    def vectors(self, *, whole: bool) -> Iterator[sparse.csc_array]:
        """Yield the words' vectors in the `whole` if asked, and then in each split's two halves."""
        shape = self.shape
        pairs, pattern = _divmod(self.keys, shape.pattern)
        ends = run_edges(pairs)[1:] - 1
        context, word = _divmod(pairs.take(ends), shape.word)
        relation = context // shape.other
        # Each kind of context, and each part of speech, has totals of its own.
        group = _numbered(
            relation if self.weighting.by == "relation" else relation // shape.relation
        )
        row = pl.Series(group * shape.word + word).rank("dense").to_numpy().astype(np.intp) - 1
        sample = np.empty(row.max(initial=-1) + 1, np.intp)
        sample[row] = np.arange(len(row))
        own = word.take(sample)
        rows = _Rows(
            own.astype(np.int32),
            group.take(sample) * len(TAGS) + self.tags.take(own),
            relation.take(sample) // shape.relation % shape.kind * shape.word + own,
        )
        weigh = partial(self._weighed, rows, row, _numbered(context * len(TAGS) + self.tags[word]))
        total = _run_sums(self.counts, ends)
        if whole:
            yield weigh(total)
        for half in self.halves.T:
            second = _run_sums(self.counts * half.take(pattern), ends)
            yield weigh(total - second)
            yield weigh(second)

    def _weighed(self, about: _Rows, row: Array, column: Array, counts: Array) -> sparse.csc_array:
        """Weigh the pairs, which are sorted by column."""
        seen = np.flatnonzero(counts > 0)
        row, column, observed = row.take(seen), column.take(seen), counts.take(seen).astype(float)
        rows, columns = _totals(row, observed, len(about.word)), _totals(column, observed)
        totals = _totals(about.group, rows)
        if self.weighting.smoothing != 1:
            group_of = np.zeros(len(columns), np.intp)
            group_of[column] = about.group.take(row)
            columns **= self.weighting.smoothing
            columns *= (totals / _totals(group_of, columns, len(totals)).clip(min=1))[group_of]
        # Single precision is twice as quick, and only the order of neighbors depends on it.
        margins = observed, rows, columns, totals.take(about.group)
        single: list[Array] = [a.astype(np.float32) for a in margins]
        weights, rows, columns, totals = single
        for start in range(0, len(weights), STEP):
            some = slice(start, start + STEP)
            cells = rows.take(row[some]), columns.take(column[some]), totals.take(row[some])
            weights[some] = self.weighting.weigh(Cells(weights[some], *cells))
        if len(self.lengths) > 1:
            squares = _totals(row, weights**2, len(rows))
            squares = _totals(about.block, squares, self.shape.kind * self.shape.word)
            scale = self.lengths.repeat(self.shape.word) / np.sqrt(squares).clip(min=1e-12)
            weights *= scale.astype(np.float32).take(about.block).take(row)
        offsets = run_edges(column).astype(np.int32)
        size = self.shape.word, len(offsets) - 1
        matrix = sparse.csc_array((weights, about.word.take(row), offsets), size)
        matrix.eliminate_zeros()
        return matrix


class Counted(NamedTuple):
    """`uses` is documents by words, and `tokens` has each document's size."""

    subcorpora: list[Subcorpus]
    uses: sparse.csr_array
    tokens: Array


def count_subcorpora(
    build: Build,
    corpus: Corpus,
    documents: pl.DataFrame,
    halves: Array,
    words: pl.DataFrame,
    terms: Terms,
    executor: Executor,
) -> Counted:
    """Count some of a build's words, which are sorted by part of speech, in a part of its corpus.

    `documents` has name and subcorpus, and `halves` gives each one's half in each split.
    """
    recipe, words = build.manifest.recipe, words.select("word", pl.col("pos").cast(UPOS))
    mix, (patterns, pattern) = parse_mix(recipe.contexts), np.unique(halves, False, True, axis=0)
    parts = (build.space.parts[tag] for tag in words["pos"].unique())
    contexts = pl.concat((vectors.unreduced or vectors).context_table for vectors in parts)
    relations = contexts["relation"].unique().cast(pl.String).sort().to_frame()
    others = contexts.select(word="context", pos="context_pos").unique().cast({"pos": UPOS})
    shape = _Shape(
        int(documents["subcorpus"].to_numpy().max()) + 1,
        *(len(mix), relations.height, others.height, words.height, len(patterns)),
    )
    if math.prod(shape) >= -_ABSENT:
        raise InputError(
            "There are too many contexts to count apart. Give fewer periods or splits."
        )
    step = math.prod(shape[1:])
    starts = documents["subcorpus"].to_numpy().astype(np.int64) * step + pattern
    frequent = function_words(corpus, executor) if NONE in build.manifest.entries else None
    counter = _Counter(
        mix, shape, documents.select("name"), starts, words, relations, others.sort(_WORD), frequent
    )
    size = documents.height, words.height
    uses, tokens = sparse.csr_array(size, dtype=np.int64), np.zeros(documents.height, np.int64)

    def tables() -> Iterator[Keyed]:
        nonlocal uses
        for table, used, places, sizes in map_words(counter, corpus, terms, executor, "Counting"):
            uses = uses + used.tocsr()
            np.add.at(tokens, places, sizes)
            yield table

    keys, counts = summed_in_turn(tables(), _merged, lambda table: len(table[0]))
    edges = np.searchsorted(keys, np.arange(shape.subcorpus + 1) * step)
    weighting = WEIGHTINGS.parse(recipe.weighting)()
    shared = shape, patterns, codes(words["pos"]), np.array(list(mix.values())), weighting
    subcorpora = [Subcorpus(keys[a:b], counts[a:b], *shared) for a, b in pairwise(edges)]
    return Counted(subcorpora, uses, tokens)


@dataclass(frozen=True, eq=False)
class _Counter:
    """Counts a shard. Each table numbers its rows, and `starts` has the documents' digits."""

    mix: Mix
    shape: _Shape
    documents: pl.DataFrame
    starts: Array
    words: pl.DataFrame
    relations: pl.DataFrame
    others: pl.DataFrame
    function_words: pl.Series | None

    def __call__(self, words: Words) -> tuple[Keyed, sparse.coo_array, Array, Array]:
        words, shape = replace(words, function_words=self.function_words), self.shape
        tokens, terms = words.shard.tokens, words.terms
        of_sentence = _places(words.shard.documents, self.documents)[tokens.sentence_documents]
        sizes = np.diff(tokens.sentence_starts)
        document = of_sentence.repeat(sizes)
        rows, word_others = (_places(words.vocabulary, t) for t in (self.words, self.others))
        row = np.where(words.content & (document >= 0), rows.take(words.word), -1)
        term_row = np.where(document[terms.head] >= 0, rows[terms.word], -1)
        starts, keys = self.starts.take(document), []
        token_keys = _digits(row, shape.pattern) + starts
        term_keys = _digits(term_row, shape.pattern) + starts.take(terms.head)
        unit = shape.word * shape.pattern
        for kind, variant in enumerate(self.mix):
            contexts = variant()
            found = contexts.cooccurrences(words)
            number = np.flatnonzero((row >= 0).take(found.tokens))
            key = token_keys.take(found.tokens.take(number))
            if len(term_row):
                use, shared = contexts.of_terms(words, found)
                number, key = np.append(number, shared), np.append(key, term_keys.take(use))
            others = word_others
            if found.labels is not None:
                labels = found.labels.to_frame("word").with_columns(pos=pl.lit(NONE, UPOS))
                others = _places(labels, self.others)
            named = pl.DataFrame({"relation": found.relations}, {"relation": pl.String})
            relations = _digits(_places(named, self.relations), shape.other * unit)
            relations += kind * shape.relation * shape.other * unit
            key += relations.take(found.relation.take(number))
            key += _digits(others, unit).take(found.other.take(number))
            keys.append(key)
        key = np.concatenate(keys)
        key.sort()
        key = key[key.searchsorted(0) :]
        ends = run_edges(key)[1:] - 1
        table = key.take(ends), np.diff(ends, prepend=-1).astype(np.uint32)
        at, word = np.append(document, document[terms.head]), np.append(row, term_row)
        at, word, kept = at[word >= 0], word[word >= 0], of_sentence >= 0
        uses = sparse.coo_array((np.ones_like(at), (at, word)), (len(self.starts), shape.word))
        return table, uses, of_sentence[kept], sizes[kept]


def _places(rows: pl.DataFrame, table: pl.DataFrame) -> Array:
    """Find each row's place in a table, by the table's columns: -1 if it has none."""
    found = rows.join(table.with_row_index("at"), table.columns, "left", maintain_order="left")
    return found["at"].cast(pl.Int64).fill_null(-1).to_numpy()


def _digits(places: Array, unit: int) -> Array:
    return np.where(places < 0, _ABSENT, places * unit)


def _merged(tables: list[Keyed]) -> Keyed:
    keys, counts = map(np.concatenate, zip(*tables, strict=True))
    order = np.argsort(keys, kind="stable")  # which is quick on sorted runs
    keys = keys.take(order)
    ends = run_edges(keys)[1:] - 1
    return keys.take(ends), _run_sums(counts.take(order), ends)


def _divmod(numbers: Array, base: int) -> tuple[Array, Array]:
    """Do as `np.divmod`, which is several times slower than a division."""
    above = numbers // base
    return above, numbers - above * base


def _totals(places: Array, values: Array, size: int = 0) -> Array:
    return np.bincount(places, values, size).astype(np.float64, copy=False)


def _numbered(ordered: Array) -> Array:
    """Number the runs of equal values."""
    return np.cumsum(np.diff(ordered, prepend=ordered[:1]) != 0)


def _run_sums(values: Array, ends: Array) -> Array:
    """Add up runs of counts. Where the running total wraps round, the differences still hold."""
    return np.diff(values.cumsum(dtype=np.uint32).take(ends), prepend=np.uint32(0))
