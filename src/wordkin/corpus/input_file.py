"""An input file, opened: its first lines to judge it by, and then its content, once."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import PurePosixPath

from wordkin.core.errors import InputError
from wordkin.core.streams import START_BYTES
from wordkin.core.text import ADVICE, Utf8Blocks
from wordkin.corpus.notes import Notes

LONGEST_LINE = 64 << 20  # characters, in a table whose rows may be whole books
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")


class NotCorpus(InputError):
    """A file holds no corpus. It is skipped if a folder led to it, and refused if it was named."""


@lru_cache(maxsize=1 << 14)  # it is asked for several times for each file
def plain_name(name: str) -> PurePosixPath:
    """Take the suffix of its compression off a file's path."""
    path = PurePosixPath(name.replace("\\", "/"))
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


@dataclass(eq=False)
class InputFile:
    """An open file, as a reader gets it. It can be read once, as text or as bytes.

    Attributes:
        name: Its path, which may lead into an archive.
        stream: Its bytes, decompressed. It may not be able to seek.
        encoding: The encoding that the user named, if any.
        found: Whether a folder, an archive or a pattern led to it.
        stems: The names of the corpus's files, without their folders and endings.
        skip_bad: Whether the user allows faulty parts to be skipped.
        notes: What the summary should say of it.
    """

    name: str
    stream: io.BufferedReader
    encoding: str | None = None
    found: bool = False
    stems: frozenset[str] = frozenset()
    skip_bad: bool = False
    notes: Notes = field(default_factory=Notes)

    def chose(self, option: str, value: object) -> None:
        """Tell the user, in the summary, of a choice that was made for them in this file.

        Args:
            option: What there was to choose, such as "column".
            value: What was chosen.

        Example:
            >>> with open("terms.txt", "rb") as stream:
            ...     wk.InputFile("terms.txt", stream).chose("column", "term")
        """
        self.notes.chose(option, value, self.name)

    def read_text(self) -> str:
        """Decode the whole file.

        Returns:
            Its text, in which every line ending is a line feed.

        Example:
            >>> with open("terms.txt", "rb") as stream:
            ...     wk.InputFile("terms.txt", stream).read_text().split()
            ['car', 'soup']
        """
        return "".join(self.texts())

    @property
    def used_encoding(self) -> str:
        """The encoding of what has been read so far."""
        return self._decoding.encoding

    @cached_property
    def _decoding(self) -> Utf8Blocks:
        return Utf8Blocks(self.stream, self.name, self.encoding, keep_strays=self.skip_bad)

    @cached_property
    def start(self) -> str:
        """The first lines. How they are judged must not depend on the size of shards."""
        first = self._blocks[0]
        if len(first) >= START_BYTES // 4 and self.stream.peek():
            first = first[: first.rfind(b"\n") + 1] or first
        return first.decode(errors="replace")

    def blocks(self) -> Iterator[bytes]:
        """Recode the file as UTF-8, a few megabytes at a time, without checking it.

        Returns:
            The blocks, which may end inside a character.

        Example:
            >>> with open("terms.txt", "rb") as stream:
            ...     b"".join(wk.InputFile("terms.txt", stream).blocks()).split()
            [b'car', b'soup']
        """
        first, rest = self._blocks
        return chain([first], rest)

    def texts(self, errors: str = "strict") -> Iterator[str]:
        """Decode the file, a few megabytes at a time.

        Args:
            errors: As in `bytes.decode`. By default, a stray byte is an error that names its line.

        Returns:
            The blocks, which may end inside a line.

        Example:
            >>> with open("terms.txt", "rb") as stream:
            ...     next(wk.InputFile("terms.txt", stream).texts()).split()
            ['car', 'soup']
        """
        decoder, line = codecs.getincrementaldecoder("utf-8")(errors), 1
        for block in chain(filter(None, self.blocks()), [b""]):
            try:
                yield decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                line += block.count(b"\n", 0, error.start)
                raise InputError.at(self.name, line, f"this is not UTF-8. {ADVICE}") from None
            line += block.count(b"\n")

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """Decode the file, a line at a time.

        Args:
            errors: As in `texts`.

        Returns:
            The lines, each with a line feed at its end.

        Example:
            >>> with open("terms.txt", "rb") as stream:
            ...     [line.strip() for line in wk.InputFile("terms.txt", stream).lines()]
            ['car', 'soup']
        """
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
        blocks = self._recoded()
        return next(blocks), blocks

    def _recoded(self) -> Iterator[bytes]:
        yield from self._decoding
        if not self.encoding and self.used_encoding != "utf-8":
            self.chose("encoding", self.used_encoding)
        self.notes.count("cut-off characters skipped", self._decoding.was_cut)
