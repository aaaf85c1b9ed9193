"""A space's files: a folder for each part of speech."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.storage import load_arrays, save_arrays
from wordkin.space.space import Space, Vectors


def save_space(space: Space, folder: Path) -> None:
    about = {"tags": list(space.parts), "removed": space.removed}
    (folder / "space.json").write_bytes(msgspec.json.encode(about))
    for tag, vectors in space.parts.items():
        plain = vectors.unreduced or vectors
        matrix = sparse.csr_array(plain.matrix)
        save_arrays(
            folder / tag, weights=matrix.data, columns=matrix.indices, offsets=matrix.indptr
        )
        if vectors.unreduced:
            save_arrays(folder / tag, reduced=np.asarray(vectors.matrix))
        vectors.words.write_parquet(folder / tag / "words.parquet")
        plain.context_table.write_parquet(folder / tag / "contexts.parquet", compression="lz4")


def load_space(folder: Path) -> Space:
    about = msgspec.json.decode((folder / "space.json").read_bytes())
    return Space({tag: _load_vectors(folder / tag) for tag in about["tags"]}, about["removed"])


def _load_vectors(folder: Path) -> Vectors:
    words = pl.read_parquet(folder / "words.parquet", glob=False)
    contexts = pl.scan_parquet(folder / "contexts.parquet", glob=False)
    shape = (words.height, contexts.select(pl.len()).collect().item())
    weights, columns, offsets = load_arrays(folder, "weights", "columns", "offsets")
    vectors = Vectors(words, sparse.csr_array((weights, columns, offsets), shape), contexts)
    if not (folder / "reduced.npy").exists():
        return vectors
    (reduced,) = load_arrays(folder, "reduced")
    return replace(vectors, matrix=reduced, contexts=None, unreduced=vectors)
