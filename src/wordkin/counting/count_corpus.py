"""Counting a whole corpus: a task for each shard, then the merge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.files import fingerprint
from wordkin.core.registry import Variant
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation
from wordkin.corpus.sources import Source
from wordkin.counting.contexts import Context
from wordkin.counting.count_shard import count_shard, count_triples, tagged_words
from wordkin.counting.merge import CountFiles, merge_counts
from wordkin.counting.passes import numbered
from wordkin.terminology.choice import TermsChoice, discovers, listed_terms
from wordkin.terminology.discovery import find_terms
from wordkin.terminology.function_words import function_words
from wordkin.terminology.terms import Terms


def resolve_terms(choice: TermsChoice, corpus: Corpus, store: Store, executor: Executor) -> Terms:
    """Find the terms that a recipe asks for."""
    return find_terms(corpus, listed_terms(choice), discovers(choice), store, executor)


def count_corpus(
    corpus: Corpus,
    variants: Sequence[Variant[Context]],
    terms: Terms,
    store: Store,
    executor: Executor,
) -> CountFiles:
    """Count several kinds of context in one pass. Work that the store holds is not done again."""

    def count_shards(frequent: pl.Series | None) -> list[tuple[str, Path]]:
        task = partial(_count_source, store, variants, frequent, terms)
        return list(executor.map(task, shard_sources(corpus), "Counting", corpus.shard_count))

    try:
        shards = count_shards(None)
    except _Untagged:
        shards = count_shards(function_words(corpus, executor))
    if not shards:
        raise InputError("The corpus has no words.")
    keys, folders = zip(*shards, strict=True)
    return merge_counts(folders, fingerprint(keys, terms.key), variants, terms, store, executor)


class _Untagged(Exception):
    """Untagged text cannot be counted until its most frequent forms are known."""


def _count_source(
    store: Store,
    variants: Sequence[Variant[Context]],
    frequent: pl.Series | None,
    terms: Terms,
    source: Source,
) -> tuple[str, Path]:
    def save(folder: Path) -> None:
        shard = source.load()
        if frequent is None and shard.annotation is Annotation.UNTAGGED:
            raise _Untagged
        if shard.annotation is Annotation.TRIPLES:
            counts = count_triples(shard.table, tagged_words(shard.table), len(variants))
        else:
            words = numbered(shard, source.key, terms, store)
            counts = count_shard(replace(words, function_words=frequent), variants)
        counts.save(folder)

    choices = [v.key for v in variants], None if frequent is None else frequent.to_list(), terms.key
    return source.key, store.get_or_create(
        part_name("shardcounts", source.key, choices), save, intermediate=True
    )
