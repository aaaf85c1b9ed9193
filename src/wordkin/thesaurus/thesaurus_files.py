"""A thesaurus's own files, which open in the same short time whatever their size."""

from pathlib import Path

import polars as pl

from wordkin.core.files import load_arrays, load_table, save_arrays, save_table, scan_table
from wordkin.counting.corpus_words import CorpusWords
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus

_TABLES = ("forms", "removed", "spellings", "others")
# This empty file says that the tables have every spelling of the corpus.
_COMPLETE = "complete"


def save_thesaurus(thesaurus: Thesaurus, folder: Path) -> None:
    lists, corpus_words = thesaurus.lists, thesaurus.corpus_words
    save_arrays(folder, offsets=lists.offsets, neighbors=lists.neighbors, scores=lists.scores)
    save_arrays(folder / "profiles", **lists.profiles)
    save_table(lists.words, folder / "words.parquet")
    if corpus_words:
        tables = pl.collect_all(getattr(corpus_words, name) for name in _TABLES)
        for name, table in zip(_TABLES, tables, strict=True):
            save_table(table, folder / f"{name}.parquet")
        if corpus_words.complete:
            (folder / _COMPLETE).touch()


def load_thesaurus(folder: Path, is_distance: bool) -> Thesaurus:
    offsets, neighbors, scores = load_arrays(folder, "offsets", "neighbors", "scores")
    names = [file.stem for file in folder.glob("profiles/*.npy")]
    profiles = dict(zip(names, load_arrays(folder / "profiles", *names), strict=True))
    words = load_table(folder / "words.parquet")
    lists = Lists(words, offsets, neighbors, scores, is_distance, profiles=profiles)
    return Thesaurus(lists, _load_corpus_words(folder, words))


def _load_corpus_words(folder: Path, entries: pl.DataFrame) -> CorpusWords | None:
    def scan(name: str) -> pl.LazyFrame:
        return scan_table(folder / f"{name}.parquet")

    if not (folder / "forms.parquet").exists():
        return None
    if not (folder / "spellings.parquet").exists():  # 0.1.0 stored none
        return CorpusWords.of(entries, scan("forms"), scan("removed"))
    tables = {name: scan(name) for name in _TABLES}
    return CorpusWords(**tables, complete=(folder / _COMPLETE).exists())
