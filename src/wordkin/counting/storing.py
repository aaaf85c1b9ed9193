"""A tally's files."""

from dataclasses import fields
from pathlib import Path

import msgspec
import polars as pl

from wordkin.core.storage import load_arrays, save_arrays
from wordkin.counting.tally import Pairs, Postings


def save_pairs(pairs: Pairs, folder: Path) -> None:
    (folder / "relations.json").write_bytes(msgspec.json.encode(pairs.relations))
    if pairs.others is not None:
        pairs.others.write_parquet(folder / "others.parquet")
    for tag, postings in pairs.by_tag.items():
        save_arrays(folder / tag, **vars(postings))


def load_pairs(folder: Path) -> Pairs:
    others, names = folder / "others.parquet", [field.name for field in fields(Postings)]
    return Pairs(
        msgspec.json.decode((folder / "relations.json").read_bytes()),
        pl.read_parquet(others, glob=False) if others.exists() else None,
        {tag.name: Postings(*load_arrays(tag, *names)) for tag in folder.iterdir() if tag.is_dir()},
    )
