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

_UNMARKED = ("utf_16_le", "utf_16_be")
# In order of preference: text that is valid UTF-8 is UTF-8.
GUESSED_ENCODINGS = ["utf_8", "utf_16", "cp1252", *_UNMARKED]
BLOCK_BYTES = 1 << 22
ADVICE = "Name its encoding with --encoding, or save it as UTF-8."

# UTF-8's quotation marks, dashes, accented letters and emoji, which no one types in Windows-1252.
_PLAINLY_UTF8 = re.compile(
    rb"\xe2\x80[\x90-\xa6]|\xc3[\xa1-\xaa\xac-\xba\xbc-\xbf]|\xef\xbb\xbf|\xf0\x9f[\x80-\xbf]{2}"
)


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
    end. One that the file has `declared` is preferred to Windows-1252.
    """

    def __init__(
        self, stream: IO[bytes], name: str, encoding: str | None = None, declared: str | None = None
    ) -> None:
        self._stream, self._name, self._declared = stream, name, declared
        self._given = encoding is not None
        self.encoding = check_encoding(encoding or "utf-8")

    def __iter__(self) -> Iterator[bytes]:
        held = b""
        for block in self._recoded():
            block = held + block
            # Hold back what the next block may complete: a CRLF or a byte-order mark.
            ending = next((e for e in (b"\r", b"\xef", b"\xef\xbb") if block.endswith(e)), b"")
            block, held = block[: len(block) - len(ending)], ending
            yield _cleaned(block)
        yield _cleaned(held)

    def _recoded(self) -> Iterator[bytes]:
        rest = iter(partial(self._stream.read, BLOCK_BYTES), b"")
        block, line = self._stream.read(START_BYTES), 1
        if not self._given:
            while block and block.isascii() and (line > 1 or b"\0" not in block):
                yield block
                line += count_lines(block)
                block = next(rest, b"")
            if block:
                block += self._stream.read(START_BYTES)
                self.encoding = check_encoding(self._guess(block, line))
        if self.encoding == "utf-8":
            yield from chain([block], rest)
            return
        decoder = codecs.getincrementaldecoder(self.encoding)()
        for data in chain([block], rest, [b""]):
            if self.encoding == "cp1252" and not self._given and _PLAINLY_UTF8.search(data):
                decode(data, self._name, line)  # raises, with the line of the stray byte
                raise InputError(f"{self._name} mixes UTF-8 and Windows-1252. {ADVICE}")
            try:
                text = decoder.decode(data, final=not data).encode()
            except UnicodeError as error:
                line += data.count(b"\n", 0, getattr(error, "start", 0))
                problem = f"this is not {self.encoding}. {ADVICE}"
                raise InputError.at(self._name, line, problem) from None
            yield text
            line += count_lines(text)

    def _guess(self, block: bytes, line: int) -> str:
        from charset_normalizer import from_bytes

        start = len(block) - len(block.lstrip(bytes(range(1, 128))))
        choices = GUESSED_ENCODINGS.copy()
        choices[2:2] = [self._declared] if self._declared else []
        matches = from_bytes(
            _whole_characters(block[start & ~1 :], START_BYTES // 2),
            cp_isolation=choices,
            threshold=float("inf"),  # no text is too odd to be a corpus
            preemptive_behaviour=False,
            steps=1,
            chunk_size=8,
        )
        fitting = {e for m in matches for e in m.could_be_from_charset if _is_text(str(m), e)}
        chosen = next((choice for choice in choices if choice in fitting), None)
        if chosen in (None, "cp1252") and _PLAINLY_UTF8.search(block) and b"\0" not in block:
            return "utf-8"  # whoever decodes it names the line of the stray byte, or skips that
        if chosen:
            return chosen
        decode(block, self._name, line)  # raises, if it can name a line
        raise InputError(f"{self._name} is not text in UTF-8, UTF-16 or Windows-1252. {ADVICE}")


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


def _is_text(text: str, encoding: str) -> bool:
    # Any bytes pass for UTF-16 without its mark, but only text has spaces.
    if encoding in _UNMARKED:
        return " " in text and "\0" not in text
    return text.count("\0") <= max(2, len(text) // 100)


def _cleaned(block: bytes) -> bytes:
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    block = block.replace(b"\0", b"") if b"\0" in block else block
    return block.replace(codecs.BOM_UTF8, b"") if b"\xef" in block else block


def _whole_characters(data: bytes, most: int) -> bytes:
    """Take the first bytes, ending inside neither a character of UTF-8 nor a pair of UTF-16."""
    if len(data) <= most:
        return data
    if data.count(0) > most // 100 or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        ends = (e for e in range(most, 0, -2) if not {*data[e - 2 : e]} & {*range(0xD8, 0xDC)})
    else:
        ends = (e for e in range(most, 0, -1) if data[e] >> 6 != 0b10)
    return data[: next(ends, most)]
