"""Counting one shard, in the shard's own numbering."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl

from wordkin.core.arrays import Array, narrow, run_edges
from wordkin.core.errors import InputError
from wordkin.core.files import load_arrays, save_arrays, save_table
from wordkin.core.registry import Variant
from wordkin.core.strings import codes, distinct
from wordkin.core.tokens import NONE, TAGS, UPOS
from wordkin.corpus.shard import Annotation
from wordkin.corpus.tagsets import split_jobim_tag
from wordkin.counting.contexts import Context
from wordkin.counting.words import Words

VOCABULARY, FORMS, OTHERS = "vocabulary.parquet", "forms.parquet", "others.parquet"
SPELLINGS, RELATIONS = "spellings.parquet", "relations.json"


class Postings(NamedTuple):
    """Pair counts by context, in order of tag, other and relation.

    Context i is ``(relation[i], other[i])`` for the words of the part of speech `tag[i]`. They are
    ``word[offsets[i]:offsets[i + 1]]``, beside their counts.
    """

    tag: Array
    other: Array
    relation: Array
    offsets: Array
    word: Array
    count: Array  # type: ignore[assignment]

    @classmethod
    def load(cls, folder: Path) -> "Postings":
        return cls(*load_arrays(folder, *cls._fields))

    def save(self, folder: Path) -> None:
        save_arrays(folder, **self._asdict())


class ShardPairs(NamedTuple):
    """One kind of context's counts. `relations` are sorted. `others` has the word and pos that
    the postings' `other` numbers stand for, or is None where those are words of the vocabulary.
    """

    postings: Postings
    relations: list[str]
    others: pl.DataFrame | None


@dataclass(frozen=True, eq=False)
class ShardCounts:
    """A vocabulary (word, pos and count, sorted by word and pos), its words' inflected `forms`
    and all `spellings` (see `Words`), and their pairs for each kind of context.
    """

    vocabulary: pl.DataFrame
    forms: pl.DataFrame
    spellings: pl.DataFrame
    pairs: list[ShardPairs]

    def save(self, folder: Path) -> None:
        save_table(self.vocabulary, folder / VOCABULARY)
        save_table(self.forms, folder / FORMS)
        save_table(self.spellings, folder / SPELLINGS)
        for kind, (postings, _, others) in enumerate(self.pairs):
            postings.save(folder / str(kind))
            if others is not None:
                save_table(others, folder / str(kind) / OTHERS)
        (folder / RELATIONS).write_bytes(msgspec.json.encode([p.relations for p in self.pairs]))


def count_shard(words: Words, variants: Sequence[Variant[Context]]) -> ShardCounts:
    shard = words.shard
    pairs = []
    for variant in variants:
        contexts = variant()
        if contexts.needs_trees and shard.annotation < Annotation.PARSED and shard.tokens:
            raise InputError(
                f"{shard.documents[0, 'name']} has no dependency trees, which {variant} contexts "
                "need. Use --contexts window, or a --lang or --parser that gives trees."
            )
        pairs.append(_count_cooccurrences(words, contexts))
    return ShardCounts(words.vocabulary, words.forms(), words.spellings(), pairs)


def _count_cooccurrences(words: Words, contexts: Context) -> ShardPairs:
    found = contexts.cooccurrences(words)
    relations, relation_rank = np.unique(np.array(found.relations, object), return_inverse=True)
    size = words.vocabulary.height
    others = size if found.labels is None else len(found.labels)
    # One number for each co-occurrence: a plain sort is much faster than any grouping.
    packing = _Packing(others, len(relations), size)
    context_keys = packing.context_keys(found.other, relation_rank.take(found.relation))
    word_keys = packing.keys(codes(words.vocabulary["pos"]), np.arange(size))
    use, number = (
        contexts.of_terms(words, found) if len(words.terms.word) else np.zeros((2, 0), int)
    )
    keys = np.empty(len(found.tokens) + len(use), np.int64)
    of_words, of_terms = np.split(keys, [len(found.tokens)])
    np.add(context_keys, word_keys.take(words.word).take(found.tokens), out=of_words)
    np.add(context_keys.take(number), word_keys.take(words.terms.word).take(use), out=of_terms)
    keys.sort()
    runs = run_edges(keys)
    postings = packing.postings(keys.take(runs[:-1]), np.diff(runs))
    labels = None if found.labels is None else _untagged(found.labels)
    return ShardPairs(postings, relations.tolist(), labels)


def tagged_words(triples: pl.DataFrame) -> pl.DataFrame:
    """Give the word and pos of each distinct word of some triples."""
    word, pos = split_jobim_tag(pl.col("word"))
    return distinct(triples["word"]).to_frame("word").select(word=word, pos=pos.cast(UPOS))


def count_triples(table: pl.DataFrame, tagged: pl.DataFrame, kinds: int) -> ShardCounts:
    """Count triples, which bring their own contexts, the same for each of so many `kinds`.

    `tagged` has the word and pos for each of the table's distinct words.
    """
    relations, others = distinct(table["relation"]), distinct(table["context"])
    vocabulary = tagged.unique().sort("word", "pos").with_row_index()
    rows = tagged.join(vocabulary, ["word", "pos"], maintain_order="left")
    packing = _Packing(len(others), len(relations), vocabulary.height)
    keys = packing.context_keys(codes(table["context"]), codes(table["relation"]))
    keys += packing.keys(codes(rows["pos"]), rows["index"].to_numpy()).take(codes(table["word"]))
    keyed = pl.DataFrame({"key": keys, "count": table["count"]})
    summed = keyed.group_by("key").sum().filter(pl.col("count") > 0).sort("key")
    postings = packing.postings(summed["key"].to_numpy(), summed["count"].to_numpy())
    totals = np.zeros(vocabulary.height, np.int64)
    np.add.at(totals, postings.word, summed["count"].to_numpy())
    vocabulary = vocabulary.drop("index").with_columns(count=totals)
    forms = vocabulary.clear().select(pl.col("word").alias("form"), pl.all())
    pairs = ShardPairs(postings, relations.to_list(), _untagged(others))
    form, reason = pl.col("word").str.to_lowercase(), pl.lit(None, pl.String)
    spellings = vocabulary.select(form.alias("form"), "word", "pos", reason=reason, count="count")
    return ShardCounts(vocabulary, forms, spellings, [pairs] * kinds)


class _Packing:
    """A pair's tag, other, relation and word, as the bits of one number."""

    def __init__(self, others: int, relations: int, words: int) -> None:
        self._relation = words.bit_length()
        self._other = self._relation + relations.bit_length()
        self._tag = self._other + others.bit_length()
        if self._tag + len(TAGS).bit_length() > 63:
            raise InputError(f"There are {relations:,} distinct relations. Check the columns.")

    def keys(self, tag: Array, word: Array) -> Array:
        keys: Array = (tag.astype(np.int64) << self._tag) + word
        return keys

    def context_keys(self, other: Array, relation: Array) -> Array:
        keys = other.astype(np.int64)
        keys <<= self._other - self._relation
        keys += relation
        keys <<= self._relation
        return keys

    def postings(self, keys: Array, counts: Array) -> Postings:
        def field(of: Array, low: int, high: int) -> Array:
            bits = (of >> low if low else of).astype(np.int32)
            bits &= (1 << (high - low)) - 1
            return bits

        offsets = run_edges(keys >> self._relation)
        contexts = keys.take(offsets[:-1])
        return Postings(
            (contexts >> self._tag).astype(np.uint8),
            field(contexts, self._other, self._tag),
            narrow(field(contexts, self._relation, self._other)),
            offsets.astype(np.int32),
            field(keys, 0, self._relation),
            narrow(counts),
        )


def _untagged(strings: pl.Series) -> pl.DataFrame:
    return strings.to_frame("word").with_columns(pos=pl.lit(NONE, UPOS))
