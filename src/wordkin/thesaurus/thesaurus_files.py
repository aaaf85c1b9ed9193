"""A thesaurus's own files, which open in the same short time whatever their size."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.files import load_arrays, load_table, save_arrays, save_table, scan_table
from wordkin.counting.corpus_words import CorpusWords
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus

_TABLES = ("forms", "removed", "spellings", "others")
# This empty file says that the tables have every spelling of the corpus.
_COMPLETE = "complete"
_PROFILES = "profiles/arrays.parquet"
_ARRAYS = pl.Schema(
    {"name": pl.String(), "dtype": pl.String(), "shape": pl.List(pl.Int64), "data": pl.Binary()}
)


def save_thesaurus(thesaurus: Thesaurus, folder: Path) -> None:
    lists, corpus_words = thesaurus.lists, thesaurus.corpus_words
    save_arrays(folder, offsets=lists.offsets, neighbors=lists.neighbors, scores=lists.scores)
    _save_profiles(lists.profiles, folder / _PROFILES)
    save_table(lists.words, folder / "words.parquet")
    if corpus_words:
        tables = pl.collect_all(getattr(corpus_words, name) for name in _TABLES)
        for name, table in zip(_TABLES, tables, strict=True):
            save_table(table, folder / f"{name}.parquet")
        if corpus_words.complete:
            (folder / _COMPLETE).touch()


def load_thesaurus(folder: Path, is_distance: bool) -> Thesaurus:
    offsets, neighbors, scores = load_arrays(folder, "offsets", "neighbors", "scores")
    profiles: Mapping[str, NDArray[Any]]
    if (folder / _PROFILES).exists():
        profiles = _Profiles(scan_table(folder / _PROFILES))
    else:  # format 1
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


def _save_profiles(profiles: Mapping[str, NDArray[Any]], path: Path) -> None:
    """Save arrays as the rows of a table, which compresses them to under half."""
    rows = [(name, a.dtype.str, a.shape, a.tobytes()) for name, a in sorted(profiles.items())]
    path.parent.mkdir()
    save_table(pl.DataFrame(rows, _ARRAYS, orient="row"), path)


class _Profiles(Mapping[str, NDArray[Any]]):
    """Saved profiles, which are read when one is first needed. No look-up needs any."""

    def __init__(self, table: pl.LazyFrame) -> None:
        self._table = table

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self._arrays,)

    @cached_property
    def _names(self) -> list[str]:
        return self._table.select("name").collect()["name"].to_list()

    @cached_property
    def _arrays(self) -> dict[str, NDArray[Any]]:
        rows = self._table.collect().iter_rows()
        return {name: np.frombuffer(data, kind).reshape(shape) for name, kind, shape, data in rows}
