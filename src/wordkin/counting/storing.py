"""Keeping a tally in a build: a small index for each kind of context, beside the parts it names."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from wordkin.core.executor import Executor
from wordkin.core.registry import Variant
from wordkin.core.storage import remove
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus
from wordkin.counting.contexts import Context
from wordkin.counting.count_corpus import Tally, tally_corpus
from wordkin.counting.merge import Pairs
from wordkin.counting.terms import Terms

_INDEX = "index.json"


class _Index(msgspec.Struct):
    """Paths are within the store."""

    vocabulary: str
    forms: str
    relations: list[str]
    others: str
    by_tag: dict[str, list[str]]

    @property
    def parts(self) -> list[str]:
        tables = (path.split("/")[0] for path in (self.vocabulary, self.forms, self.others))
        return [*tables, *(name for names in self.by_tag.values() for name in names)]


def stored_tally(
    corpus: Corpus,
    variants: Sequence[Variant[Context]],
    terms: Terms,
    store: Store,
    executor: Executor,
) -> tuple[Tally, list[str]]:
    """The tally of a stored corpus, counting only the kinds that the store lacks, and its parts."""
    shards = [source.key for source in corpus.sources()]
    names = {variant: part_name("pairs", shards, terms, variant.key) for variant in variants}

    def index_of(variant: Variant[Context]) -> _Index:
        return msgspec.json.decode((store.path(names[variant]) / _INDEX).read_bytes(), type=_Index)

    def within(path: Path) -> str:
        return path.relative_to(store.path("")).as_posix()

    missing = [
        v for v in variants if not (store.has(names[v]) and all(map(store.has, index_of(v).parts)))
    ]
    if missing:
        tally = tally_corpus(corpus, missing, terms, store, executor)
        for variant, pairs in zip(missing, tally.pairs.values(), strict=True):
            by_tag = {tag: list(map(within, folders)) for tag, folders in pairs.by_tag.items()}
            tables = within(tally.vocabulary), within(tally.forms)
            data = msgspec.json.encode(
                _Index(*tables, pairs.relations, within(pairs.others), by_tag)
            )
            remove(store.path(names[variant]))
            store.put(names[variant], partial(_save, data))
        store.drop("tally", "numbers")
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
    parts = {*names.values(), *(part for index in indexes.values() for part in index.parts)}
    return Tally(store.path(first.vocabulary), store.path(first.forms), all_pairs, store), sorted(
        parts
    )


def _save(data: bytes, folder: Path) -> None:
    (folder / _INDEX).write_bytes(data)
