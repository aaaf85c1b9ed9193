"""Files on disk: atomic writes, fingerprints, and stored arrays and tables."""

import errno
import hashlib
import io
import os
import shutil
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import msgspec
import numpy as np
import polars as pl
from numpy.lib import format as npy
from numpy.typing import NDArray

from wordkin.core.forks import check_not_forked
from wordkin.core.mapping import map_file

PARTIAL = ".partial"
# The file that marks a folder as a build, finished or not.
BUILD_MARK = "wordkin.build"
# NumPy reads a header with `ast`, which in Python 3.11 can fail when two threads use it at once.
_HEADER_LOCK = threading.Lock()


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a fresh path for a file or a new folder, which becomes `path` once it is whole.

    As with writing in place, a link is followed, permissions are kept and obeyed, and a pipe or a
    device receives the bytes. Missing folders are made. What is `durable` survives a power cut.
    """
    if is_stream(path):
        with spooling(lambda: path.open("ab")) as draft:
            yield draft
        return
    path = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}{PARTIAL}")
    try:
        yield draft
        for file in files_in(draft) if durable else ():
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
        if durable:
            _sync_folder(path.parent)
    finally:
        remove(draft)


def is_stream(path: Path) -> bool:
    """Tell whether a path is a pipe, a device or an open descriptor, such as /dev/stdout."""
    special = path.exists() and not path.is_file() and not path.is_dir()
    return special or path.as_posix().startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))


@contextmanager
def spooling(opener: Callable[[], AbstractContextManager[IO[bytes]]]) -> Iterator[Path]:
    """Yield a fresh path for a file, whose bytes go to a stream once it is whole."""
    with tempfile.TemporaryDirectory(prefix="wordkin-") as scratch:
        draft = Path(scratch, "draft")
        yield draft
        with draft.open("rb") as written, opener() as stream:
            shutil.copyfileobj(written, stream, 1 << 20)
            stream.flush()


def _sync_folder(folder: Path) -> None:
    """Put a new name on the disk. Windows and some file systems cannot, and have no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def files_in(path: Path) -> list[Path]:
    """List every file under a folder, or else the one file."""
    return sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]


def link_copies(folder: Path, other: Path) -> None:
    """Let each file that has a copy in the `other` folder share its space, where links exist."""
    for file in files_in(folder):
        with suppress(OSError):
            if file.read_bytes() == (other / file.name).read_bytes():
                link = file.with_suffix(PARTIAL)
                link.hardlink_to(other / file.name)
                link.replace(file)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def fingerprint(*parts: object) -> str:
    """Hash bytes, or values that JSON can hold, to a short name."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else msgspec.json.encode(part, order="deterministic")
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.hexdigest()[:24]


def save_arrays(folder: Path, **arrays: NDArray[Any]) -> None:
    folder.mkdir(exist_ok=True)
    for name, array in arrays.items():
        # np.save writes through C's streams, and so cannot say that the disk is full.
        whole = np.ascontiguousarray(array)
        with (folder / f"{name}.npy").open("wb") as file:
            npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(whole))
            file.write(whole.reshape(-1).view(np.uint8).data)


def load_arrays(folder: Path, *names: str) -> list[NDArray[Any]]:
    """Map arrays into memory, so that only what is used is read."""
    with _HEADER_LOCK:
        return [_mapped(f"{folder}/{name}.npy") for name in names]


def _mapped(path: str) -> NDArray[Any]:
    """Map an array in a fifth of `np.load`'s time, as a large merge opens a million files."""
    data = map_file(path)
    start = 10 + int.from_bytes(data[8:10].tobytes(), "little")
    shape, by_column, dtype = _npy_header(data[8:start].tobytes())
    return np.ndarray(shape, dtype, data, start, order="F" if by_column else "C")


@lru_cache(1 << 16)
def _npy_header(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    return npy.read_array_header_1_0(io.BytesIO(header))


def save_table(table: pl.DataFrame, path: Path) -> None:
    """Write Parquet whose bytes depend on the table alone. A full disk is an `OSError`."""
    buffer = io.BytesIO()
    table.rechunk().write_parquet(
        buffer, compression="zstd", compression_level=1, statistics=False, row_group_size=1 << 18
    )
    path.write_bytes(buffer.getbuffer())


def load_table(path: Path) -> pl.DataFrame:
    check_not_forked()
    return pl.read_parquet(path, glob=False)


def scan_table(path: Path) -> pl.LazyFrame:
    """Open a table to read later. Like a mapped array, it outlasts its file's removal."""
    with path.open("rb") as file:
        return pl.scan_parquet(file)
