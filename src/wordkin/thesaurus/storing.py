"""A thesaurus's own files, which open in the same short time whatever their size."""

from functools import partial
from pathlib import Path

from wordkin.core.storage import load_arrays, load_table, save_arrays, save_table, scan_table
from wordkin.thesaurus.lookup import Lexicon
from wordkin.thesaurus.thesaurus import Thesaurus


def save_thesaurus(thesaurus: Thesaurus, folder: Path) -> None:
    arrays = {name: getattr(thesaurus, name) for name in ("offsets", "neighbors", "scores")}
    save_arrays(folder, **arrays)
    save_arrays(folder / "profiles", **thesaurus.profiles)
    save_table(thesaurus.words, folder / "words.parquet")
    for name, table in vars(thesaurus.lexicon()).items() if thesaurus.lexicon else ():
        save_table(table.collect(), folder / f"{name}.parquet")


def load_thesaurus(folder: Path, is_distance: bool) -> Thesaurus:
    tables = [folder / "forms.parquet", folder / "removed.parquet"]
    lexicon = partial(Lexicon, *map(scan_table, tables)) if tables[0].exists() else None
    offsets, neighbors, scores = load_arrays(folder, "offsets", "neighbors", "scores")
    names = [file.stem for file in folder.glob("profiles/*.npy")]
    profiles = dict(zip(names, load_arrays(folder / "profiles", *names), strict=True))
    words = load_table(folder / "words.parquet")
    return Thesaurus(
        words, offsets, neighbors, scores, is_distance, lexicon=lexicon, profiles=profiles
    )
