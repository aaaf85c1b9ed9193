"""Bytes to text: the one place where files are decoded."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from os import PathLike
from typing import IO

import numpy as np

from wordkin.core.errors import InputError, OptionError
from wordkin.core.streams import START_BYTES, expanded, open_raw

BLOCK_BYTES = 1 << 22
ADVICE = "Name its encoding with --encoding, or save it as UTF-8."

# Encodings that corpora are hardly ever in, but that a short text in Windows-1252 may resemble.
_UNLIKELY = ["mac-latin2", "mac-iceland", "mac-turkish", "mac-greek", "utf-7", "hz"]
_EVIDENCE_BYTES = 1 << 20
_STRETCH = 64  # bytes; a multiple of the units of UTF-16 and UTF-32
_UNFINISHED = re.compile(rb"(?:\r|[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")
_DECLARATION = re.compile(rb"<(?:\?xml|meta)\s[^<>]*(?:encoding|charset)[^<>]*>", re.IGNORECASE)


@contextmanager
def open_bytes(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    """Open a file, decompressed if need be. A failure while reading names the file."""
    with open_raw(path) as raw:
        yield expanded(raw, str(path))


def check_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise OptionError(f"Unknown --encoding {encoding!r}. Try utf-8 or latin-1.") from None
    return codecs.lookup(encoding).name


class Utf8Blocks:
    """A stream's text as blocks of UTF-8, with line feeds only, and no byte-order mark or NUL.

    The encoding is chosen where the text first leaves ASCII, so `encoding` is final only at the
    end. So is `was_cut`, which tells that half a character was dropped there. UTF-8 with
    stray bytes is refused, unless `keep_strays` leaves them for the reader to skip.
    """

    def __init__(
        self, stream: IO[bytes], name: str, encoding: str | None = None, keep_strays: bool = False
    ) -> None:
        self._stream, self._name, self._keep_strays = stream, name, keep_strays
        self._given = encoding is not None
        self.encoding = check_encoding(encoding or "utf-8")
        self.was_cut = False

    def __iter__(self) -> Iterator[bytes]:
        held = b""
        for block in self._recoded():
            block = held + block
            # Hold back what the next block may complete: a CRLF or a character.
            ending = _UNFINISHED.search(block, max(0, len(block) - 3))
            block, held = (block[: ending.start()], ending[0]) if ending else (block, b"")
            yield _cleaned(block)
        self.was_cut |= not held.isascii()
        yield _cleaned(held) if held.isascii() else b""

    def _recoded(self) -> Iterator[bytes]:
        blocks = chain(
            [start := self._stream.read(START_BYTES)],
            iter(partial(self._stream.read, BLOCK_BYTES), b""),
        )
        line = 1
        for block in () if self._given else blocks:
            if not block.isascii() or (block is start and b"\0" in block):
                more = self._stream.read(_EVIDENCE_BYTES)
                encoding = _detect(_evidence(start, block + more))
                # Stray nulls in ASCII say nothing about what follows.
                if not (block + more).isascii() or encoding.startswith(("utf-16", "utf-32")):
                    self.encoding, blocks = encoding, chain([block, more], blocks)
                    break
                block += more
            yield block
            line += count_lines(block)
        yield from blocks if self.encoding == "utf-8" else self._transcoded(blocks, line)

    def _transcoded(self, blocks: Iterator[bytes], line: int) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        for data in blocks:
            if not self._given and not self.encoding.startswith("utf") and _mostly_utf8(data):
                if not self._keep_strays:
                    raise self._mixture(data, line)
                self.encoding = "utf-8"
                yield from chain([data], blocks)
                return
            try:
                text = decoder.decode(data).encode()
            except UnicodeError as error:
                line += data.count(b"\n", 0, getattr(error, "start", 0))
                problem = f"this is not {self.encoding}. {ADVICE}"
                raise InputError.at(self._name, line, problem) from None
            yield text
            line += count_lines(text)
        self.was_cut = bool(decoder.getstate()[0])

    def _mixture(self, data: bytes, line: int) -> InputError:
        try:
            data.decode()
        except UnicodeDecodeError as error:
            line += data.count(b"\n", 0, error.start)
        problem = (
            "this is not UTF-8, but other lines are. Save the file in one encoding or, for "
            "a corpus, skip such lines with --skip-bad."
        )
        return InputError.at(self._name, line, problem)


def _mostly_utf8(data: bytes) -> bool:
    """Tell UTF-8 with a few stray bytes, all of which any other encoding would garble."""
    strays = len(data) - len(data.decode(errors="ignore").encode())
    return bool(2 * strays < np.count_nonzero(np.frombuffer(data, np.int8) < 0))


def _detect(sample: bytes) -> str:
    """Name the encoding of a sample. What is not text at all fails later, as UTF-8."""
    from chardet import EncodingEra, detect

    found = detect(
        sample,
        encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC,
        exclude_encodings=_UNLIKELY,
        prefer_superset=True,  # as in browsers, Latin-1 means Windows-1252
        compat_names=False,
    )
    return check_encoding(found["encoding"] or "utf-8").removesuffix("-sig")


def _evidence(start: bytes, data: bytes) -> bytes:
    """Take the stretches of `data` around what is not ASCII, and the declaration at its `start`.

    chardet weighs only a sample's first 16 KB, where much ASCII would drown a little else.
    """
    padding = -len(data) % _STRETCH
    stretches = np.frombuffer(data + b" " * padding, np.int8).reshape(-1, _STRETCH)
    telling = np.zeros(len(stretches) + 2, np.bool_)
    telling[np.flatnonzero(stretches <= 0) // _STRETCH + 1] = True
    kept = telling[:-2] | telling[1:-1] | telling[2:]
    sample = stretches[kept].tobytes()
    declared = [] if sample.startswith(codecs.BOM_UTF8) else _DECLARATION.findall(start, 0, 4096)
    return b"".join([*declared, sample[: len(sample) - padding * int(kept[-1])]])


def decode(data: bytes, name: str, first_line: int = 1) -> str:
    """Decode blocks of a file, naming the line of a stray byte. Nothing checks them earlier."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError.at(name, line, f"this is not UTF-8. {ADVICE}") from None


def read_text(path: str | PathLike[str], encoding: str | None = None) -> str:
    """Read the whole of a small file."""
    with open_bytes(path) as stream:
        return decode(b"".join(Utf8Blocks(stream, str(path), encoding)), str(path))


def count_lines(data: bytes | memoryview) -> int:
    # Unlike bytes.count, this lets other threads run meanwhile.
    view, step = np.frombuffer(data, np.uint8), 1 << 19
    parts = (view[start : start + step] == ord("\n") for start in range(0, len(view), step))
    return sum(map(int, map(np.count_nonzero, parts)))


def _cleaned(block: bytes) -> bytes:
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    block = block.replace(b"\0", b"") if b"\0" in block else block
    return block.replace(codecs.BOM_UTF8, b"") if b"\xef" in block else block
