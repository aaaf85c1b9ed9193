"""A build's first stage: the corpus is read, parsed and chosen from, and its shards stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.storage import load_table
from wordkin.core.store import Store
from wordkin.corpus.corpus import Corpus, Step
from wordkin.corpus.document_index import DocumentIndex, without_duplicates
from wordkin.corpus.shard import Annotation, ShardSummary
from wordkin.corpus.sources import Source, Stored, index_of
from wordkin.pipeline.manifest import CorpusSummary

_PREFIX = "tokens-"
_MANY_REPEATS = 0.05
# To bound memory, the summary looks for repeats in no more sentences than this.
_MOST_SENTENCES = 5_000_000


def store_corpus(corpus: Corpus, store: Store, executor: Executor) -> tuple[Corpus, CorpusSummary]:
    """Read and parse the shards that are not stored yet.

    What a selection leaves out is kept as well, so that another selection needs no parsing.
    """
    whole = corpus.whole or corpus
    task = partial(_store_shard, store, not corpus.steps)
    sources = whole.sources_given(_shared_shards(store))
    read = list(executor.map(task, sources, "Reading", whole.shards))
    summaries = [ShardSummary.load(shard.folder) for shard in read]
    notes = sum((Counter(summary.notes) for summary in summaries), Counter[str]())
    if not (tokens := sum(summary.tokens for summary in summaries)):
        skipped = "".join(f" {number:,} {note}." for note, number in notes.items())
        raise InputError(f"The corpus has no words.{skipped}")
    shards = [shard for shard, summary in zip(read, summaries, strict=True) if summary.tokens]
    if corpus.steps:
        steps = [partial(_noting, notes, step) for step in corpus.steps]
        chosen = Corpus(shards.copy).selected(steps).sources()
        shards = list(executor.map(partial(_store_shard, store, True), chosen, "Selecting"))
    # The order in which stored shards turn up varies; a file's own shards stay in their order.
    shards.sort(key=lambda shard: _documents(shard)[0, "file"])
    summaries = [ShardSummary.load(shard.folder) for shard in shards]
    kept = sum(summary.tokens for summary in summaries)
    notes["tokens left out by the selection"] = tokens - kept
    repeats = _repeated_tokens(shards)
    notes["tokens repeat other text; --drop-duplicates leaves them out"] = repeats
    summary = CorpusSummary(
        files=corpus.files,
        skipped=sorted(corpus.skipped),
        encodings=dict(corpus.encodings),
        annotation=Annotation(min(summary.annotation for summary in summaries)).name.lower(),
        documents=_count_documents(shards),
        sentences=sum(summary.sentences for summary in summaries),
        tokens=kept,
        notes=dict(+notes),
        shards=[shard.folder.name for shard in shards],
        selection=list(corpus.selection),
        spare_shards=sorted({shard.folder.name for shard in set(read) - set(shards)}),
    )
    stored = replace(corpus, whole=None, steps=(), resumed=None)
    return replace(stored, sources=shards.copy, shards=len(shards)), summary


def _noting(notes: Counter[str], step: Step, index: DocumentIndex) -> DocumentIndex:
    revised = step(index)
    notes.update(revised.notes)
    return revised


def _store_shard(store: Store, needed: bool, source: Source) -> Stored:
    """Unless it is `needed` here, another build's shard stays where it is."""
    if isinstance(source, Stored) and not needed:
        return source
    name = _PREFIX + source.key
    if not store.has(name):
        store.put(name, source.load().save)
    return Stored(store.path(name))


def _shared_shards(store: Store) -> list[Stored]:
    """The sound shards that several files share. A shard of one piece is found by its key."""
    folders = sorted(store.path("").glob(f"{_PREFIX}*"))
    sound = (folder for folder in folders if store.has(folder.name))
    return [Stored(folder) for folder in sound if ShardSummary.load(folder).pieces]


def _documents(shard: Stored) -> pl.DataFrame:
    return load_table(shard.folder / "documents.parquet")


def _count_documents(shards: Sequence[Stored]) -> int:
    """A long document is in several shards. Hashes stand for the names, to save memory."""
    return pl.concat([_documents(shard)["name"].hash() for shard in shards]).n_unique()


def _repeated_tokens(shards: Sequence[Stored]) -> int:
    """How many tokens are duplicates, if they are many."""
    indexes, sentences = [], 0
    for index in map(index_of, shards):
        indexes.append(DocumentIndex(index.documents.select("name"), index.sentences))
        if (sentences := sentences + index.sentences.height) >= _MOST_SENTENCES:
            break
    whole = DocumentIndex.concat(indexes)
    before, after = (
        int(index.sentences["length"].cast(pl.Int64).sum())
        for index in (whole, without_duplicates(whole))
    )
    return before - after if before - after >= _MANY_REPEATS * before else 0
