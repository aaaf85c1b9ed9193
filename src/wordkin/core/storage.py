"""Writing files so that a reader, or a crash, never meets half of one."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

PARTIAL = ".partial"
# The file that marks a folder as a build, finished or not.
BUILD_MARK = "wordkin.build"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a fresh path for a file or a new folder, which becomes `path` once it is whole."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}{PARTIAL}")
    try:
        yield draft
        for file in files_in(draft):
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(path)
    finally:
        remove(draft)


def files_in(path: Path) -> list[Path]:
    """The file itself, or every file under the folder."""
    return sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def fingerprint(*parts: object) -> str:
    """A short name that changes with any of the parts: bytes, or values that JSON can hold."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else msgspec.json.encode(part, order="deterministic")
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.hexdigest()[:24]


def save_arrays(folder: Path, **arrays: NDArray[Any]) -> None:
    folder.mkdir(exist_ok=True)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load_arrays(folder: Path, *names: str) -> list[NDArray[Any]]:
    """Arrays that are read from the disk only where they are used."""
    return [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names]
