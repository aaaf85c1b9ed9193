"""The vectors that an encoder has given, kept for all of a user's builds.

Each batch is a file of its own, so builds can run at once and an interrupted one loses little.
"""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import xxhash

from wordkin.core.arrays import Array
from wordkin.core.files import load_table, replacing, save_table


@dataclass(frozen=True)
class VectorCache:
    """The vectors of one revision of one model, under their texts' hashes and not the texts."""

    folder: Path

    def read(self, texts: list[str]) -> dict[str, Array]:
        """Give the vectors of those texts that have one."""
        wanted = dict(zip(_keys(texts), texts, strict=True))
        keys, found = pl.Series(wanted.keys(), dtype=pl.UInt64).implode(), {}
        for file in sorted(self.folder.glob("*.parquet")):
            # The words of a damaged file are only encoded again.
            with suppress(OSError, pl.exceptions.PolarsError):
                table = load_table(file).filter(pl.col("key").is_in(keys))
                for key, vector in table.iter_rows():
                    found[wanted[key]] = np.frombuffer(vector, "<f2")
        return found

    def add(self, texts: list[str], vectors: Array) -> None:
        """Keep a row of 16-bit floats for each text. A folder that is read-only only costs time."""
        rows = [vector.tobytes() for vector in vectors.astype("<f2")]
        table = pl.DataFrame([_keys(texts), rows], {"key": pl.UInt64, "vector": pl.Binary})
        with suppress(OSError), replacing(self.folder / f"{uuid.uuid4().hex}.parquet") as draft:
            save_table(table, draft)


def _keys(texts: list[str]) -> list[int]:
    return [xxhash.xxh3_64_intdigest(text.encode()) for text in texts]
