"""Reusing a build's counts: each kind of context has a small index of the folders that hold it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from wordkin.core.executor import Executor
from wordkin.core.files import remove
from wordkin.core.registry import Variant
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.counting.contexts import Context
from wordkin.counting.count_corpus import count_corpus
from wordkin.counting.merge import CountFiles, Pairs
from wordkin.terminology.terms import Terms

_INDEX = "index.json"


class _Index(msgspec.Struct):
    """Paths are within the store."""

    vocabulary: str
    forms: str
    spellings: str
    relations: list[str]
    others: str
    by_tag: dict[str, list[str]]

    def parts(self, with_pairs: bool) -> list[str]:
        paths = (self.vocabulary, self.forms, self.spellings, self.others)
        ranges = (name for names in self.by_tag.values() for name in names if with_pairs)
        return [*(path.split("/")[0] for path in paths), *ranges]


def cached_counts(
    corpus: Corpus,
    variants: Sequence[Variant[Context]],
    terms: Terms,
    store: Store,
    executor: Executor,
    with_pairs: bool,
) -> tuple[CountFiles, list[str]]:
    """Count the kinds of context that the store lacks. Returns the counts and their parts.

    Unless `with_pairs`, the tables of words are enough, and the pairs may be gone.
    """
    shards = [source.key for source in shard_sources(corpus)]
    names = {variant: part_name("pairs", shards, terms.key, variant.key) for variant in variants}

    def index_of(variant: Variant[Context]) -> _Index:
        return msgspec.json.decode((store.path(names[variant]) / _INDEX).read_bytes(), type=_Index)

    def within(path: Path) -> str:
        return path.relative_to(store.path("")).as_posix()

    missing = [
        v
        for v in variants
        if not (store.has(names[v]) and all(map(store.has, index_of(v).parts(with_pairs))))
    ]
    if missing:
        files = count_corpus(corpus, missing, terms, store, executor)
        for variant, pairs in zip(missing, files.pairs.values(), strict=True):
            by_tag = {tag: list(map(within, folders)) for tag, folders in pairs.by_tag.items()}
            tables = within(files.vocabulary), within(files.forms), within(files.spellings)
            data = msgspec.json.encode(
                _Index(*tables, pairs.relations, within(pairs.others), by_tag)
            )
            remove(store.path(names[variant]))
            store.put(names[variant], partial(_save, data))
        store.drop("shardcounts", "numbers")
    indexes = {str(variant): index_of(variant) for variant in variants}
    first = next(iter(indexes.values()))
    all_pairs = {
        name: Pairs(
            index.relations,
            store.path(index.others),
            {tag: list(map(store.path, folders)) for tag, folders in index.by_tag.items()},
        )
        for name, index in indexes.items()
    }
    parts = {*names.values(), *(p for index in indexes.values() for p in index.parts(with_pairs))}
    vocabulary, forms, spellings = map(store.path, (first.vocabulary, first.forms, first.spellings))
    return CountFiles(vocabulary, forms, spellings, terms, all_pairs, store), sorted(parts)


def _save(data: bytes, folder: Path) -> None:
    (folder / _INDEX).write_bytes(data)
