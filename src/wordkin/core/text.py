"""Bytes to text: the one place where files are decompressed and decoded."""

import codecs
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from os import PathLike
from typing import IO

from wordkin.core.errors import InputError, OptionError

# In order of preference: text that is valid UTF-8 is UTF-8.
GUESSED_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK_BYTES = 1 << 22


@contextmanager
def open_bytes(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    """Open a file, decompressed as its name says. A failure while reading names the file."""
    from fsspec.core import OpenFile, get_compression, url_to_fs

    try:
        system, location = url_to_fs(str(path))
        compression = get_compression(str(path).lower(), "infer")
        with OpenFile(system, location, compression=compression) as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(
            f"Cannot read {path}: {getattr(error, 'strerror', '') or error}."
        ) from None


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise OptionError(f"Unknown --encoding {encoding!r}. Try utf-8 or latin-1.") from None
    return codecs.lookup(encoding).name


class Utf8Blocks:
    """A stream's text as blocks of UTF-8, with line feeds only and no byte-order mark."""

    def __init__(self, stream: IO[bytes], name: str, encoding: str | None = None) -> None:
        self._stream, self._name = stream, name
        self._first = stream.read(BLOCK_BYTES)
        self.encoding = check_encoding(encoding or _guess_encoding(self._first, name))

    def __iter__(self) -> Iterator[bytes]:
        blocks: Iterator[bytes] = chain([self._first], iter(self._read, b""))
        if self.encoding != "utf-8":
            blocks = (text.encode() for text in codecs.iterdecode(blocks, self.encoding))
        held = b""
        try:
            for block in blocks:
                block = held + block
                # Hold back what the next block may complete: a CRLF or a byte-order mark.
                ending = next((e for e in (b"\r", b"\xef", b"\xef\xbb") if block.endswith(e)), b"")
                block, held = block[: len(block) - len(ending)], ending
                yield _cleaned(block)
        except UnicodeError as error:
            raise InputError(f"{self._name} is not {self.encoding} ({error}). {ADVICE}") from None
        yield _cleaned(held)

    def _read(self) -> bytes:
        return self._stream.read(BLOCK_BYTES)


ADVICE = "Name its encoding with --encoding, or save it as UTF-8."


def decode(data: bytes, name: str, first_line: int = 1) -> str:
    """Blocks of a file as a string. They are checked only here, by whoever needs them."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError.at(name, line, f"this is not UTF-8. {ADVICE}") from None


def read_text(path: str | PathLike[str], encoding: str | None = None) -> str:
    """The whole of a small file."""
    with open_bytes(path) as stream:
        return decode(b"".join(Utf8Blocks(stream, str(path), encoding)), str(path))


def _cleaned(block: bytes) -> bytes:
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return block.replace(codecs.BOM_UTF8, b"") if b"\xef" in block else block


def _guess_encoding(start: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    if len(start) == BLOCK_BYTES:
        # An ASCII byte at an even offset starts a character in all three encodings.
        ends = range(BLOCK_BYTES - 2, 0, -2)
        start = start[: next((end for end in ends if start[end] < 128), BLOCK_BYTES)]
    for encoding in GUESSED_ENCODINGS:
        # No text is too odd to be a corpus, so the library's limit on mess is lifted.
        match = from_bytes(
            start, cp_isolation=[encoding], threshold=float("inf"), steps=1, chunk_size=64
        ).best()
        if match is not None and "\0" not in str(match):
            return encoding
    raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. {ADVICE}")
