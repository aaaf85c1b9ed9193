"""A build's first stage: the corpus is read, parsed and chosen from, and its shards stored."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import msgspec
import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.files import scan_table
from wordkin.core.store import Store
from wordkin.corpus.corpus import Corpus, before_selection, stored_corpus, summarize
from wordkin.corpus.corrections import store_corrections
from wordkin.corpus.document_index import DocumentIndex, without_duplicates
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import ShardSummary
from wordkin.corpus.sources import SentenceSelection, Stored, index_of, store_shard
from wordkin.corpus.summary import CorpusSummary

_MANY_REPEATS = 0.05
# To bound memory, the summary looks for repeats in no more sentences than this.
_MOST_SENTENCES = 2_000_000


def store_corpus(corpus: Corpus, store: Store, executor: Executor) -> tuple[Corpus, CorpusSummary]:
    """Read and parse the shards that are not stored yet, and learn the tagger's corrections.

    What a selection leaves out is kept as well, so that another selection needs no parsing.
    """
    (read, steps), notes = before_selection(corpus), Notes()
    task, sources = partial(store_shard, store, copy=not steps), read(notes, _shared_shards(store))
    whole = list(executor.map(task, sources, "Reading", corpus.shard_count))
    about = cache(lambda shard: ShardSummary.load(shard.folder))
    shards = [shard for shard in whole if about(shard).tokens]
    for shard in whole:
        if not about(shard).tokens:
            notes.update(about(shard).all_notes())
    if not shards:
        counts = [f" {number:,} {note}." for note, number in notes.counts.items()]
        skipped = [f" Skipped {name}: {reason}." for name, reason in notes.skipped.items()]
        raise InputError("".join(["The corpus has no words.", *counts, *skipped[:3]]))
    if steps:
        selection = SentenceSelection(shards, steps, executor)
        notes.update(selection.notes)
        task = partial(store_shard, store, copy=True)
        shards = list(executor.map(task, selection.apply(shards), "Selecting"))
    # The order in which stored shards turn up varies; a file's own shards stay in their order.
    names = {shard: _names(shard) for shard in shards}
    shards.sort(key=lambda shard: names[shard][0])
    repeats = _repeated_tokens(shards)
    notes.count("tokens repeat other text; --drop-duplicates leaves them out", repeats)
    each = ((about(shard), names[shard][1]) for shard in shards)
    summary = msgspec.structs.replace(
        summarize(corpus, notes, each),
        shards=[shard.folder.name for shard in shards],
        spare_shards=sorted({shard.folder.name for shard in set(whole) - set(shards)}),
    )
    stored = stored_corpus(shards, summary, corpus.language, corpus.inputs)
    return replace(
        stored, corrections=store_corrections(shards, corpus.language, store, executor)
    ), summary


def _shared_shards(store: Store) -> list[Stored]:
    """List the intact shards that hold several files. A shard of one piece is found by its key."""
    folders = sorted(store.path("").glob("tokens-*"))
    intact = (folder for folder in folders if store.has(folder.name))
    return [Stored(folder) for folder in intact if ShardSummary.load(folder).pieces]


def _names(shard: Stored) -> tuple[str, pl.Series]:
    """Give a shard's first file, and hashes of its documents' names."""
    documents = scan_table(shard.folder / "documents.parquet").select("file", "name").collect()
    return documents[0, "file"], documents["name"].hash()


def _repeated_tokens(shards: Sequence[Stored]) -> int:
    """Count the tokens that are duplicates, or give 0 if they are few."""
    indexes, sentences = [], 0
    for index in map(index_of, shards):
        indexes.append(DocumentIndex(index.documents.select("name"), index.sentences))
        if (sentences := sentences + index.sentences.height) >= _MOST_SENTENCES:
            break
    whole = DocumentIndex.concat(indexes)
    repeats = whole.count_tokens() - without_duplicates(whole).count_tokens()
    return repeats if repeats >= _MANY_REPEATS * whole.count_tokens() else 0
