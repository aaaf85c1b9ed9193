"""Passes over a corpus's tokens as numbered words."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from wordkin.core.executor import Executor
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation, Shard
from wordkin.corpus.sources import Source
from wordkin.counting.words import Words
from wordkin.terminology.terms import Terms

Result = TypeVar("Result")


def map_words(
    task: Callable[[Words], Result],
    corpus: Corpus,
    terms: Terms,
    executor: Executor,
    stage: str,
    store: Store | None = None,
    held: int = 0,
) -> Iterator[Result]:
    """Yield a task's result for each shard, in order. Triples have no tokens, and give none.

    The passes that use one `store` number each shard's words only once. `held` is the memory that
    is in use beside the tasks.
    """
    run, sources = partial(_run, task, terms, store), shard_sources(corpus)
    for results in executor.map(run, sources, stage, corpus.shard_count, held=held):
        yield from results


def numbered(shard: Shard, key: str, terms: Terms, store: Store | None) -> Words:
    """Give the `Words` of the shard with some key, from the store if there is one."""
    if store is None:
        return Words.of(shard, None, terms)
    name = part_name("shardwords", key, terms.key)
    if store.has(name):
        return Words.load(store.path(name), shard)
    words = Words.of(shard, None, terms)
    store.put(name, words.save, intermediate=True)
    return words


def _run(
    task: Callable[[Words], Result], terms: Terms, store: Store | None, source: Source
) -> list[Result]:
    shard = source.load()
    if shard.annotation is Annotation.TRIPLES:
        return []
    return [task(numbered(shard, source.key, terms, store))]
