"""A space's files: a folder for each part of speech."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.files import load_arrays, load_table, save_arrays, save_table, scan_table
from wordkin.space.packing import load_matrix, save_matrix
from wordkin.space.space import Space, Vectors

if TYPE_CHECKING:
    from wordkin.core.executor import Executor
    from wordkin.space.weigh import Weigher


def save_space(space: Space, folder: Path) -> None:
    tags = [_save_vectors(folder, tag, vectors) for tag, vectors in space.parts.items()]
    _save_about(folder, tags, space.removed)


def weigh_into(weigher: "Weigher", executor: "Executor", folder: Path) -> None:
    """Make a space and save it, without ever holding all of it."""
    tags, removed = weigher.each_tag(partial(_save_vectors, folder), executor)
    _save_about(folder, list(tags), removed)


def load_space(folder: Path, *, one_at_a_time: bool = False) -> Space:
    """Open a space. With `one_at_a_time`, a part of speech leaves memory once it is unused."""
    about = msgspec.json.decode((folder / "space.json").read_bytes())
    parts = _Stored(folder, about["tags"])
    return Space(parts if one_at_a_time else dict(parts), about["removed"])


def load_entries(folder: Path) -> dict[str, pl.DataFrame]:
    """Read each part of speech's words, without their vectors."""
    tags = msgspec.json.decode((folder / "space.json").read_bytes())["tags"]
    return {tag: load_table(folder / tag / "words.parquet") for tag in tags}


def _save_about(folder: Path, tags: list[str], removed: dict[str, int]) -> None:
    (folder / "space.json").write_bytes(msgspec.json.encode({"tags": tags, "removed": removed}))


def _save_vectors(folder: Path, tag: str, vectors: Vectors) -> str:
    plain = vectors.unreduced or vectors
    save_matrix(sparse.csr_array(plain.matrix), folder / tag)
    if vectors.unreduced:
        save_arrays(folder / tag, reduced=np.asarray(vectors.matrix))
    save_table(vectors.words, folder / tag / "words.parquet")
    save_table(plain.context_table, folder / tag / "contexts.parquet")
    if vectors.terms.height:
        save_table(vectors.terms, folder / tag / "terms.parquet")
    return tag


@dataclass(frozen=True, eq=False)
class _Stored(Mapping[str, Vectors]):
    folder: Path
    tags: list[str]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tags)

    def __len__(self) -> int:
        return len(self.tags)

    def __getitem__(self, tag: str) -> Vectors:
        folder = self.folder / tag
        words = load_table(folder / "words.parquet")
        contexts = scan_table(folder / "contexts.parquet")
        shape = (words.height, contexts.select(pl.len()).collect().item())
        vectors = Vectors(words, load_matrix(folder, shape), contexts)
        if (folder / "terms.parquet").exists():
            vectors = replace(vectors, terms=load_table(folder / "terms.parquet"))
        if not (folder / "reduced.npy").exists():
            return vectors
        (reduced,) = load_arrays(folder, "reduced")
        return replace(vectors, matrix=reduced, contexts=None, unreduced=vectors)
