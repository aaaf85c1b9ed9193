"""A thesaurus's own files, which open in the same short time whatever their size."""

from pathlib import Path

import polars as pl

from wordkin.core.storage import load_arrays, save_arrays
from wordkin.thesaurus.lookup import Lexicon
from wordkin.thesaurus.thesaurus import Thesaurus


def save_thesaurus(thesaurus: Thesaurus, folder: Path) -> None:
    arrays = {name: getattr(thesaurus, name) for name in ("offsets", "neighbors", "scores")}
    save_arrays(folder, **arrays)
    thesaurus.words.write_parquet(folder / "words.parquet", compression="lz4")
    for name, table in vars(thesaurus.lexicon()).items() if thesaurus.lexicon else ():
        table.collect().write_parquet(folder / f"{name}.parquet", compression="lz4")


def load_thesaurus(folder: Path, is_distance: bool) -> Thesaurus:
    def lexicon() -> Lexicon:
        tables = (folder / "forms.parquet", folder / "removed.parquet")
        return Lexicon(*(pl.scan_parquet(table, glob=False) for table in tables))

    offsets, neighbors, scores = load_arrays(folder, "offsets", "neighbors", "scores")
    words = pl.read_parquet(folder / "words.parquet", glob=False)
    return Thesaurus(words, offsets, neighbors, scores, is_distance, lexicon=lexicon)
