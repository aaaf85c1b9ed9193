"""Finding a build's relations: one pass over the corpus, and then the rows of each kind."""

from functools import partial

import polars as pl

from wordkin.annotation.language import language
from wordkin.core.executor import Executor
from wordkin.core.store import Store
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation
from wordkin.corpus.sources import Source
from wordkin.relations.equivalents import abbreviation_rows, variant_rows, vocabulary
from wordkin.terminology import abbreviations, variants
from wordkin.thesaurus.relations import RelationTable
from wordkin.thesaurus.thesaurus import Thesaurus

# The shards' results are added up whenever so many are waiting, which bounds their memory.
_WAITING = 16


def find_relations(
    corpus: Corpus, thesaurus: Thesaurus, store: Store, executor: Executor
) -> RelationTable:
    """Find the relations among a corpus's words, given the thesaurus that was built from it."""
    # Text is read as English unless another language is named.
    patterns = (corpus.language or language("en")).variants
    spellings = variants.propose(vocabulary(thesaurus), patterns)
    task = partial(_search, store, spellings["spelling"])
    found = executor.map(task, shard_sources(corpus), "Finding relations", corpus.shard_count)
    results: list[tuple[pl.DataFrame, pl.DataFrame]] = []
    for result in filter(None, found):
        results = [_added(results), result] if len(results) == _WAITING else [*results, result]
    if not results:
        return RelationTable.of([], [])
    definitions, contexts = _added(results)
    rows = [
        abbreviation_rows(abbreviations.meanings(definitions), thesaurus),
        variant_rows(variants.judge(spellings, contexts, patterns), thesaurus),
    ]
    return RelationTable.of([pairs for pairs, _ in rows], [forms for _, forms in rows])


def _search(
    store: Store, spellings: pl.Series, source: Source
) -> tuple[pl.DataFrame, pl.DataFrame] | None:
    """Find a shard's definitions, and the contexts of some spellings. Triples have neither."""
    shard = source.load()
    if shard.annotation is Annotation.TRIPLES:
        return None
    found = abbreviations.stored_definitions(store, source.key, shard.tokens)
    documents = shard.documents["name"].gather(shard.tokens.document[found["start"].to_numpy()])
    found = found.with_columns(document=documents, count=pl.lit(1, pl.Int64))
    return abbreviations.summarize(found), variants.count_contexts(shard.tokens, spellings)


def _added(results: list[tuple[pl.DataFrame, pl.DataFrame]]) -> tuple[pl.DataFrame, pl.DataFrame]:
    definitions, contexts = (pl.concat(tables) for tables in zip(*results, strict=True))
    return abbreviations.summarize(definitions), contexts.group_by("spelling", "context").sum()
