"""Opening bytes, whether local, remote or compressed. Every failure names its file."""

import bz2
import io
import lzma
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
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
# These two are read by `_Concatenated`.
_DECOMPRESSORS = {"bz2": bz2.BZ2Decompressor, "xz": lzma.LZMADecompressor}
# Seconds for which a server may send nothing. A download as a whole may take any time.
LONGEST_STALL = 120.0

# Outside HTTP, a user without a password may be part of the address, as an Azure container is.
_CREDENTIALS = re.compile(r"(https?://|://(?=[^/@]*:))[^/?#]*@")
STRAY_BYTE = re.compile("[\udc80-\udcff]")  # as "surrogateescape" decodes one


def public_name(location: object) -> str:
    """Spell a path or a URL without its password, and a byte that is not UTF-8 as in ``%E9``."""
    name = _CREDENTIALS.sub(r"\1", str(location))
    return STRAY_BYTE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:X}", name)


def is_http(path: object) -> bool:
    return str(path).startswith(("http://", "https://"))


def is_remote(path: object) -> bool:
    return re.match(r"\w[\w+:]+://", str(path)) is not None


@contextmanager
def wrap_read_errors(name: object) -> Iterator[None]:
    """Turn any failure of a file system or a decompressor into an `InputError` naming the file."""
    try:
        yield
    except (WordkinError, MemoryError):
        raise
    except Exception as error:
        reason = getattr(error, "strerror", "") or str(error) or type(error).__name__
        message = f"Cannot read {name}: {reason.splitlines()[0].rstrip('.')}."
        raise InputError(public_name(message)) from None


def open_raw(path: str | PathLike[str]) -> IO[bytes]:
    """Open a file's bytes as they are stored."""
    with wrap_read_errors(path):
        if not is_remote(path):
            return Path(path).open("rb")
        if is_http(path):
            return _temporary(partial(download, str(path)))
        from fsspec.core import url_to_fs

        system, location = url_to_fs(str(path))
        stream: IO[bytes] = system.open(location)
        return stream


def download(url: str, into: IO[bytes]) -> None:
    """Copy a file from an HTTP server."""
    with wrap_read_errors(url):
        from fsspec import get_filesystem_class

        system = get_filesystem_class("http")  # which says what to install, if aiohttp is missing
        from aiohttp import ClientResponseError, ClientTimeout

        patience = ClientTimeout(total=None, sock_connect=LONGEST_STALL, sock_read=LONGEST_STALL)
        try:
            system(client_kwargs={"timeout": patience, "raise_for_status": True}).get_file(
                url, into
            )
        except ClientResponseError as error:
            raise OSError(f"the server answered {error.status} {error.message}") from None
        except TimeoutError:
            raise OSError(f"the server sent nothing for {LONGEST_STALL:g} seconds") from None


def seekable_copy(stream: IO[bytes]) -> IO[bytes]:
    """Copy a stream to a temporary file, for a format that keeps its index at the end."""
    return _temporary(partial(shutil.copyfileobj, stream))


def _temporary(write: Callable[[IO[bytes]], object]) -> IO[bytes]:
    with ExitStack() as on_failure:
        copy = on_failure.enter_context(tempfile.TemporaryFile())
        write(copy)
        copy.seek(0)
        on_failure.pop_all()
    return copy


def expanded(raw: IO[bytes], name: str) -> io.BufferedReader:
    """Decompress a stream, if its first bytes say that it is compressed."""
    packed = _Metered(raw, name)
    stream: io.BufferedReader = io.BufferedReader(packed, START_BYTES)
    for compression, magic in _COMPRESSIONS.items():
        if re.match(magic, stream.peek()):
            from fsspec.compression import compr

            with wrap_read_errors(name):
                new = _DECOMPRESSORS.get(compression)
                unpacked = (
                    _Concatenated(stream, new) if new else compr[compression](stream, mode="rb")
                )
            return io.BufferedReader(_Metered(unpacked, name, packed), START_BYTES)
    return stream


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > FREE_BYTES + MOST_EXPANSION * packed:
        raise InputError(
            f"{name} expands to over {MOST_EXPANSION} times its size. "
            "If it really is a corpus, unpack it first."
        )


class _Concatenated:
    """Decompresses one stream after another, as parallel compressors write them.

    The standard library's files would take a damaged stream for trailing junk, and end in silence.
    """

    def __init__(self, packed: IO[bytes], new: Callable[[], Any]) -> None:
        self._packed, self._new, self._current = packed, new, new()

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data:
            if self._current.eof:
                block = self._current.unused_data.lstrip(b"\0")  # padding
                while not block and (more := self._packed.read(START_BYTES)):
                    block = more.lstrip(b"\0")
                if not block:
                    return 0
                self._current = self._new()
            elif not self._current.needs_input:
                block = b""
            elif not (block := self._packed.read(START_BYTES)):
                raise EOFError("it is cut short")
            data = self._current.decompress(block, len(buffer))
        buffer[: len(data)] = data
        return len(data)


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
