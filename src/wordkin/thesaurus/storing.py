"""A thesaurus's own files, which open in the same short time whatever their size."""

from pathlib import Path

from wordkin.core.storage import load_arrays, load_table, save_arrays, save_table, scan_table
from wordkin.counting.corpus_words import CorpusWords
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus


def save_thesaurus(thesaurus: Thesaurus, folder: Path) -> None:
    lists, corpus_words = thesaurus.lists, thesaurus.corpus_words
    save_arrays(folder, offsets=lists.offsets, neighbors=lists.neighbors, scores=lists.scores)
    save_arrays(folder / "profiles", **lists.profiles)
    save_table(lists.words, folder / "words.parquet")
    for name, table in vars(corpus_words).items() if corpus_words else ():
        save_table(table.collect(), folder / f"{name}.parquet")


def load_thesaurus(folder: Path, is_distance: bool) -> Thesaurus:
    tables = [folder / "forms.parquet", folder / "removed.parquet"]
    corpus_words = CorpusWords(*map(scan_table, tables)) if tables[0].exists() else None
    offsets, neighbors, scores = load_arrays(folder, "offsets", "neighbors", "scores")
    names = [file.stem for file in folder.glob("profiles/*.npy")]
    profiles = dict(zip(names, load_arrays(folder / "profiles", *names), strict=True))
    words = load_table(folder / "words.parquet")
    lists = Lists(words, offsets, neighbors, scores, is_distance, profiles=profiles)
    return Thesaurus(lists, corpus_words)
