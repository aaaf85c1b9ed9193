"""Where two entries are mentioned together: in a pattern, or just in one sentence.

A table of mentions has a row for each `pair` and `pattern`, and for a directed pattern `turned`
says that the pair's later row is its Y. Beside their `count` stands the mention that is best to
quote: the one with the least `awkwardness`, in the tokens from `first` to `last` of some `shard`.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.executor import Executor
from wordkin.core.jit import leaf
from wordkin.core.store import Store
from wordkin.core.sums import summed_in_turn
from wordkin.corpus.corpus import Corpus
from wordkin.corpus.sources import Source
from wordkin.counting.passes import map_words
from wordkin.counting.words import Words
from wordkin.relations.candidates import pair_keys, pair_rows
from wordkin.relations.patterns import DIRECTED, PATTERNS, Matcher
from wordkin.terminology.terms import Terms

SAME_SENTENCE = len(PATTERNS)  # the pattern of any other mention
# These make a candidate of any pair. The others are so common that they are counted only for those.
TELLING = [PATTERNS.index(name) for name in (*DIRECTED, "alias")]
MENTIONS = pl.Schema(
    {"pair": pl.Int64(), "pattern": pl.Int8(), "turned": pl.Boolean(), "count": pl.Int64()}
    | {"awkwardness": pl.Int64(), "first": pl.Int32(), "last": pl.Int32()}
)
# A quotation has at most so many tokens on either side of its two words.
_MARGIN = 15
_FARTHEST, _BEST_LENGTH = 127, 18
_NONE = np.iinfo(np.int64).max


def find_mentions(
    corpus: Corpus,
    terms: Terms,
    words: pl.DataFrame,
    listed: Array,
    matcher: Matcher,
    executor: Executor,
    store: Store | None,
) -> pl.DataFrame:
    """Find the mentions of some sorted pairs of `words`, and of any in a `TELLING` pattern."""
    finder = _Finder(words.select("word", "pos").with_row_index("row"), listed, matcher)
    found = map_words(finder, corpus, terms, executor, "Finding patterns", store)
    tables = (table.with_columns(shard=number) for number, table in enumerate(found))
    return summed_in_turn(chain([MENTIONS.to_frame().with_columns(shard=0)], tables), _added, len)


@dataclass(frozen=True, eq=False)
class _Finder:
    """Finds the mentions in a shard. `entries` has word, pos and row, and `listed` is sorted."""

    entries: pl.DataFrame
    listed: Array
    matcher: Matcher

    def __call__(self, words: Words) -> pl.DataFrame:
        found = words.vocabulary.join(self.entries, ["word", "pos"], "left", maintain_order="left")
        row_of = np.append(found["row"].cast(pl.Int32).fill_null(-1).to_numpy(), np.int32(-1))
        row = row_of.take(words.word)
        term, inner = _longest_terms(words, row_of)
        awkward = _awkwardness(words, row)
        tables = [
            self._in_patterns(words, row, term, inner, awkward),
            self._in_sentences(words, row, row_of, awkward),
        ]
        return pl.concat(table.select(*MENTIONS).cast(MENTIONS) for table in tables)

    def _in_patterns(
        self, words: Words, row: Array, term: Array, inner: Array, awkward: Array
    ) -> pl.DataFrame:
        x, y, pattern = self.matcher.find(words, inner)
        own, other = (np.where(term[side] >= 0, term[side], row[side]) for side in (x, y))
        # An example of "infectious diseases" is one of diseases too.
        again = np.flatnonzero((pattern < len(DIRECTED)) & (term[y] >= 0))
        other = np.append(other, row[y[again]])
        own, x, y, pattern = (np.append(each, each[again]) for each in (own, x, y, pattern))
        pairs = pair_keys(own, other)
        listed = np.append(self.listed, -1)[np.searchsorted(self.listed, pairs)] == pairs
        columns = {
            "pair": pairs,
            "pattern": pattern,
            "turned": (own < other) & (pattern < len(DIRECTED)),
            "count": np.ones_like(pairs),
            "awkwardness": np.abs(x - y).astype(np.int64) << 48 | awkward[words.sentence[x]],
            "first": np.minimum(x, y),
            "last": np.maximum(x, y),
        }
        kept = (own >= 0) & (other >= 0) & (own != other) & (listed | np.isin(pattern, TELLING))
        return pl.DataFrame(columns).filter(kept)

    def _in_sentences(
        self, words: Words, row: Array, row_of: Array, awkward: Array
    ) -> pl.DataFrame:
        tokens = np.append(np.flatnonzero(row >= 0), words.terms.head)
        rows = np.append(row[row >= 0], row_of[words.terms.word])
        order = np.argsort(tokens, kind="stable")
        order = order[rows[order] >= 0]
        tokens, rows = tokens[order].astype(np.int64), rows[order].astype(np.int64)
        starts = np.searchsorted(words.sentence[tokens], np.arange(len(awkward) + 1))
        later, earlier = pair_rows(self.listed)
        offsets = np.searchsorted(later, np.arange(self.entries.height + 1))
        best = np.full((len(later), 3), _NONE)
        places = np.full(self.entries.height, -1)
        _closest(starts, tokens, rows, awkward, offsets, earlier, places, best)
        met = np.flatnonzero(best[:, 0] < _NONE)
        table = pl.DataFrame(best[met], ["awkwardness", "first", "last"], orient="row")
        return table.with_columns(
            pair=self.listed[met], pattern=SAME_SENTENCE, turned=False, count=1
        )


def _longest_terms(words: Words, row_of: Array) -> tuple[Array, Array]:
    """Give the row of the longest term that each token is the head of, or -1. Mark the tokens that
    are only a part of a term, a name or a compound.
    """
    uses, term = words.terms, np.full(len(words.word), -1, np.int32)
    inner = words.word < 0
    inner[:-1] |= words.related("compound")[:-1] & words.tagged("NOUN", "PROPN")[1:]
    rows, lengths = row_of[uses.word], uses.last - uses.first + 1
    for length in np.unique(lengths):
        some = np.flatnonzero((lengths == length) & (rows >= 0))
        term[uses.head[some]] = rows[some]
        members = uses.first[some] + np.arange(length)[:, None]
        inner[members[members != uses.head[some]]] = True
    return term, inner


def _awkwardness(words: Words, row: Array) -> Array:
    """Rank sentences by their length. Ties go by their words and documents, not by their order."""
    tokens = words.shard.tokens
    bounds = tokens.sentence_starts.astype(np.int64)
    starts, lengths = bounds[:-1], np.diff(bounds)
    names = words.shard.documents["name"].hash().to_numpy()[tokens.sentence_documents]
    lots = (names >> 24).astype(np.int64) + np.add.reduceat(row, starts, dtype=np.int64)
    awkward: Array = np.abs(lengths - _BEST_LENGTH).clip(max=255) << 40 | lots % (1 << 40)
    return awkward


@leaf
def _closest(
    starts: Array,
    tokens: Array,
    rows: Array,
    awkward: Array,
    offsets: Array,
    partners: Array,
    places: Array,
    best: Array,
) -> None:
    """Find each pair's least awkward mention, as its awkwardness and its first and last token."""
    for sentence in range(len(awkward)):
        start, end = starts[sentence], starts[sentence + 1]
        for use in range(start, end):
            places[rows[use]] = use
        for use in range(start, end):
            for pair in range(offsets[rows[use]], offsets[rows[use] + 1]):
                if places[partners[pair]] >= start:
                    here, there = tokens[use], tokens[places[partners[pair]]]
                    value = min(abs(here - there), _FARTHEST + 1) << 48 | awkward[sentence]
                    if value < best[pair, 0] and abs(here - there) <= _FARTHEST:
                        best[pair, 0] = value
                        best[pair, 1], best[pair, 2] = min(here, there), max(here, there)


def _added(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """Unite tables of mentions, which have a `shard` too."""
    best = pl.col("awkwardness", "shard", "first", "last").first()
    ordered = pl.concat(tables).sort("awkwardness", maintain_order=True)
    return (
        ordered.group_by("pair", "pattern", "turned")
        .agg(pl.sum("count"), best)
        .select(*MENTIONS, "shard")
    )


def quote(job: tuple[Source, pl.DataFrame]) -> pl.DataFrame:
    """Give some mentions of one shard their sentence and document."""
    source, mentions = job
    shard, first, last = source.load(), mentions["first"].to_numpy(), mentions["last"].to_numpy()
    numbers = np.searchsorted(shard.tokens.sentence_starts, first, "right") - 1
    tokens = shard.tokens.of_sentences(numbers)
    # Each token's place is counted as in the shard.
    bounds = tokens.sentence_starts.astype(np.int64)
    own = tokens.sentence
    place = np.arange(len(tokens)) + (shard.tokens.sentence_starts[numbers] - bounds[:-1])[own]
    rows = np.flatnonzero((place >= first[own] - _MARGIN) & (place <= last[own] + _MARGIN))
    written = tokens.types["surface"].fill_null(tokens.types["form"])
    spelled = pl.concat([written, written + " "], rechunk=True)
    words = spelled.gather(tokens.type[rows] + len(written) * tokens.space[rows])
    table = pl.DataFrame({"word": words, "own": own[rows]}).set_sorted("own")
    texts = table.group_by("own", maintain_order=True).agg("word")["word"].list.join("")
    before, after = (
        pl.Series(["", mark]).gather(cut.astype(np.int8))
        for mark, cut in (
            ("… ", place[bounds[:-1]] < first - _MARGIN),
            (" …", place[bounds[1:] - 1] > last + _MARGIN),
        )
    )
    documents = shard.documents["name"].gather(tokens.sentence_documents)
    return mentions.with_columns(
        sentence=before + texts.str.strip_chars_end() + after, document=documents
    )
