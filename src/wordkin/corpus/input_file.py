"""An input file, opened: its first lines to judge it by, and then its content, once."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import PurePosixPath

from wordkin.core.errors import InputError
from wordkin.core.streams import START_BYTES
from wordkin.core.text import ADVICE, Utf8Blocks
from wordkin.corpus.notes import Notes

LONGEST_LINE = 64 << 20  # characters, in a table whose rows may be whole books
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")


class NotCorpus(InputError):
    """Skipped and named if it was found in a folder, and an error if it was asked for."""


def plain_name(name: str) -> PurePosixPath:
    """A file's path without the suffix of its compression."""
    path = PurePosixPath(name.replace("\\", "/"))
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


@dataclass(eq=False)
class InputFile:
    """`found` says that a folder or an archive held it, among files with the `stems`."""

    name: str
    stream: io.BufferedReader
    encoding: str | None = None
    found: bool = False
    stems: frozenset[str] = frozenset()
    skip_bad: bool = False
    notes: Notes = field(default_factory=Notes)

    def chose(self, option: str, value: object) -> None:
        """Tell the user of a choice that was made for them in this file, such as its "column"."""
        self.notes.chose(option, value, self.name)

    @cached_property
    def decoding(self) -> Utf8Blocks:
        return Utf8Blocks(self.stream, self.name, self.encoding, self._declared_encoding())

    @cached_property
    def start(self) -> str:
        """The first lines. How they are judged must not depend on the size of shards."""
        first = self._blocks[0]
        if len(first) >= START_BYTES // 4 and self.stream.peek():
            first = first[: first.rfind(b"\n") + 1] or first
        return first.decode(errors="replace")

    def blocks(self) -> Iterator[bytes]:
        first, rest = self._blocks
        return chain([first], rest)

    def texts(self, errors: str = "strict") -> Iterator[str]:
        """Yield the blocks as strings. `errors` is as in `bytes.decode`."""
        decoder, line = codecs.getincrementaldecoder("utf-8")(errors), 1
        for block in chain(filter(None, self.blocks()), [b""]):
            try:
                yield decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                line += block.count(b"\n", 0, error.start)
                raise InputError.at(self.name, line, f"this is not UTF-8. {ADVICE}") from None
            line += block.count(b"\n")

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Each with its line feed. No other character ends a line."""
        rest, number = "", 1
        for text in self.texts(errors):
            *whole, rest = (rest + text).split("\n")
            yield from (line + "\n" for line in whole)
            number += len(whole)
            if len(rest) > LONGEST_LINE:
                raise InputError.at(self.name, number, f"the line is over {LONGEST_LINE >> 20} MB.")
        if rest:
            yield rest + "\n"

    @cached_property
    def _blocks(self) -> tuple[bytes, Iterator[bytes]]:
        blocks = iter(self.decoding)
        return next(blocks), blocks

    def _declared_encoding(self) -> str | None:
        start = self.stream.peek()[:4096]
        if not re.match(rb"\s*<", start):
            return None
        from charset_normalizer.utils import any_specified_encoding

        # As in browsers, Latin-1 means Windows-1252.
        declared = any_specified_encoding(start) or "ascii"
        return None if declared.startswith(("ascii", "latin_1", "utf")) else declared
