"""Opening bytes, whether local, remote or compressed. Every failure names its file."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

from wordkin.core.errors import InputError, WordkinError

# How much of a stream `peek` shows.
START_BYTES = 1 << 16
# Text compresses about fourfold, and XML up to thirtyfold. Far more is an accident or an attack.
MOST_EXPANSION, FREE_BYTES = 200, 32 << 20

_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}


def is_remote(path: object) -> bool:
    return re.match(r"\w[\w+:]+://", str(path)) is not None


@contextmanager
def wrap_read_errors(name: object) -> Iterator[None]:
    """For calls into file systems and decompressors, which have no class of error in common."""
    try:
        yield
    except (WordkinError, MemoryError):
        raise
    except Exception as error:
        reason = getattr(error, "strerror", "") or str(error) or type(error).__name__
        raise InputError(f"Cannot read {name}: {reason.splitlines()[0].rstrip('.')}.") from None


def open_raw(path: str | PathLike[str]) -> IO[bytes]:
    """A file's bytes as they are stored."""
    with wrap_read_errors(path):
        if not is_remote(path):
            return Path(path).open("rb")
        from fsspec.core import url_to_fs

        system, location = url_to_fs(str(path))
        stream: IO[bytes] = system.open(location)
        return stream


def expanded(raw: IO[bytes], name: str) -> io.BufferedReader:
    """A stream, decompressed if its first bytes say that it is compressed."""
    packed = _Metered(raw, name)
    stream: io.BufferedReader = io.BufferedReader(packed, START_BYTES)
    for compression, magic in _COMPRESSIONS.items():
        if re.match(magic, stream.peek()):
            from fsspec.compression import compr

            with wrap_read_errors(name):
                unpacked = compr[compression](stream, mode="rb")
            return io.BufferedReader(_Metered(unpacked, name, packed), START_BYTES)
    return stream


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > FREE_BYTES + MOST_EXPANSION * packed:
        raise InputError(
            f"{name} expands to over {MOST_EXPANSION} times its size. "
            "If it really is a corpus, unpack it first."
        )


class _Metered(io.RawIOBase):
    """Counts the bytes that pass, to hold them against those that they were `packed` in."""

    def __init__(self, stream: Any, name: str, packed: "_Metered | None" = None) -> None:
        self._stream, self._name, self._packed = stream, name, packed
        self.passed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with wrap_read_errors(self._name):
            size: int = self._stream.readinto(buffer)
        self.passed += size
        if self._packed:
            check_expansion(self._name, self._packed.passed, self.passed)
        return size
