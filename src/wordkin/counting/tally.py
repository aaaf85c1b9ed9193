"""Counting one shard, in the shard's own numbering."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.registry import Variant
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import CONTENT_TAGS, NONE, TAGS, UPOS
from wordkin.corpus.shard import Annotation, Shard
from wordkin.counting.contexts import Contexts, Meetings
from wordkin.counting.words import Array, Words


@dataclass(frozen=True, eq=False)
class Postings:
    """Pair counts for one part of speech, by context.

    Context i is ``(relation[i], other[i])``, in order of other and then relation. Its words are
    ``word[offsets[i]:offsets[i + 1]]``, beside their counts.
    """

    relation: Array
    other: Array
    offsets: Array
    word: Array
    count: Array


@dataclass(frozen=True, eq=False)
class Pairs:
    """Every pair count for one kind of context, before any cut.

    `relations` are sorted. `others` has the word and pos that contexts' `other` numbers stand for,
    or is None where those are words of the vocabulary.
    """

    relations: list[str]
    others: pl.DataFrame | None
    by_tag: dict[str, Postings]


@dataclass(frozen=True, eq=False)
class Tally:
    """A vocabulary (word, pos and count, sorted by word and pos), its words' inflected `forms`
    (see `Words.forms`), and their pairs for each kind of context.
    """

    vocabulary: pl.DataFrame
    forms: pl.DataFrame
    pairs: dict[str, Pairs]


def tally_shard(
    shard: Shard, variants: Sequence[Variant[Contexts]], function_words: pl.Series | None
) -> Tally:
    annotation = shard.annotation
    if annotation is Annotation.TRIPLES:
        return _tally_triples(shard.table, variants)
    words = Words.of(shard, function_words)
    pairs = {}
    for variant in variants:
        contexts = variant()
        if contexts.needs_trees and annotation < Annotation.PARSED and shard.table.height:
            raise InputError(
                f"{shard.documents[0, 'name']} has no dependency trees, which {variant} contexts "
                "need. Use --contexts window, or a --lang or --parser that gives trees."
            )
        pairs[str(variant)] = _tally_meetings(words, contexts.meetings(words))
    return Tally(words.vocabulary, words.forms(), pairs)


def _tally_meetings(words: Words, met: Meetings) -> Pairs:
    relations, relation_rank = np.unique(np.array(met.relations, object), return_inverse=True)
    size = words.vocabulary.height
    contexts = len(relations) * (size if met.labels is None else len(met.labels))
    # One number for each meeting: a plain sort is much faster than any grouping.
    leading = words.tag.astype(np.int64) * (contexts * size) + words.word
    keys = met.other.astype(np.int64)
    keys *= len(relations) * size
    keys += (relation_rank * size).take(met.relation)
    keys += leading.take(met.rows)
    keys.sort()
    by_tag = {}
    for tag in CONTENT_TAGS:
        first = TAGS.index(tag) * contexts * size
        start, end = np.searchsorted(keys, [first, first + contexts * size])
        if start < end:
            runs = _run_edges(keys[start:end])
            seen = keys[start:end].take(runs[:-1]) - first
            by_tag[tag] = _postings(seen, np.diff(runs), len(relations), size)
    return Pairs(relations.tolist(), None if met.labels is None else _untagged(met.labels), by_tag)


def _tally_triples(table: pl.DataFrame, variants: Sequence[Variant[Contexts]]) -> Tally:
    """Triples bring their own contexts, so they are the same for every variant."""
    words, relations, others = (distinct(table[name]) for name in ("word", "relation", "context"))
    if len(words) * len(relations) * len(others) >= 1 << 63:
        raise InputError("The triples have millions of distinct relations. Check their columns.")
    context = codes(table["context"]).astype(np.int64) * len(relations) + codes(table["relation"])
    keyed = pl.DataFrame({"key": context * len(words) + codes(table["word"]), "n": table["count"]})
    summed = keyed.group_by("key").sum().filter(pl.col("n") > 0).sort("key")
    postings = _postings(
        summed["key"].to_numpy(), summed["n"].to_numpy(), len(relations), len(words)
    )
    totals = np.zeros(len(words), np.int64)
    np.add.at(totals, postings.word, summed["n"].to_numpy())
    pairs = Pairs(relations.to_list(), _untagged(others), {NONE: postings})
    vocabulary = _untagged(words).with_columns(count=totals)
    forms = vocabulary.clear().select(pl.col("word").alias("form"), pl.all())
    return Tally(vocabulary, forms, {str(variant): pairs for variant in variants})


def _postings(keys: Array, counts: Array, relations: int, words: int) -> Postings:
    context = keys // max(words, 1)
    offsets = _run_edges(context)
    other, relation = np.divmod(context.take(offsets[:-1]), max(relations, 1))
    word = (keys - context * words).astype(np.int32)
    return Postings(narrow(relation), other.astype(np.int32), narrow(offsets), word, narrow(counts))


def _run_edges(values: Array) -> Array:
    """Where each run of equal values starts, and where the last one ends."""
    edge = np.ones(len(values) + 1, np.bool_)
    np.not_equal(values[1:], values[:-1], out=edge[1:-1])
    return np.flatnonzero(edge)


def _untagged(strings: pl.Series) -> pl.DataFrame:
    return strings.to_frame("word").with_columns(pos=pl.lit(NONE, UPOS))


def narrow(numbers: Array) -> Array:
    """The smallest type that holds the numbers, for keeping. Widen before computing."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))
