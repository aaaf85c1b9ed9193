"""Correcting the built-in tagger's guesses once the whole corpus has been seen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from wordkin.annotation.correction.table import VERSION, learn_corrections
from wordkin.annotation.correction.usage import Usage
from wordkin.annotation.dictionary import dictionary_version
from wordkin.annotation.language import Language, language
from wordkin.core.executor import Executor
from wordkin.core.files import save_table
from wordkin.core.store import Store, part_name
from wordkin.corpus.corpus import Corpus, from_sources, shard_sources
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import ShardSummary
from wordkin.corpus.sources import Stored, store_shard


def store_corrections(
    shards: Sequence[Stored], stated: Language | None, store: Store, executor: Executor
) -> Path | None:
    """Store a table of corrections for each language that the built-in tagger has labelled."""
    by_language: dict[str, list[Stored]] = {}
    for shard in shards:
        if lang := ShardSummary.load(shard.folder).dictionary:
            by_language.setdefault(lang, []).append(shard)
    if not by_language:
        return None
    data = {
        code: stated if stated and stated.code == code else language(code) for code in by_language
    }

    def save(folder: Path) -> None:
        for lang, own in by_language.items():
            usage = Usage.sum(executor.map(_usage, own, "Correcting"))
            save_table(learn_corrections(usage, data[lang]), folder / f"{lang}.parquet")

    keys = sorted(shard.key for shard in shards)
    name = part_name("corrections", VERSION, dictionary_version(), keys, data)
    return store.get_or_create(name, save)


def corrected(corpus: Corpus, store: Store, executor: Executor) -> Corpus:
    """Give a corpus as a build would see it. Its shards wait in `store`, to be parsed only once."""
    if corpus.corrections:
        return corpus
    notes = Notes()
    sources = shard_sources(replace(corpus, language=None), notes)
    shards = list(executor.map(partial(store_shard, store), sources, "Reading", corpus.shard_count))
    stored = from_sources(shards, notes)
    corrections = store_corrections(shards, corpus.language, store, executor)
    return replace(corpus, _read=stored._read, _steps=(), corrections=corrections)


def _usage(shard: Stored) -> Usage:
    return Usage.of(shard.load().tokens)
