"""What a format must say: how its files are cut into pieces, and how pieces become a shard."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from wordkin.annotation.parsers import Parser
from wordkin.core.errors import InputError
from wordkin.core.registry import Registry, Variant
from wordkin.core.text import count_lines
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.shard import Piece, Shard

# How far past a shard's size a place to cut is looked for.
LONGEST_STRETCH = 4 << 20
SKIP_ADVICE = "--skip-bad skips and counts such faults."


@dataclass(frozen=True)
class ParseOptions:
    """The options that reach a format."""

    parser: Parser
    lang: str
    skip_bad: bool = False
    parser_key: str = ""  # changes with the code of a parser from outside this package


@dataclass(frozen=True, kw_only=True)
class Format(ABC):
    """How files are split into pieces, and pieces parsed. A format's fields are its settings."""

    suffixes: ClassVar[tuple[str, ...]]
    # About 1.5 million tokens, which bounds the memory of every task on a shard.
    shard_bytes: ClassVar[int]
    # Patterns after which a file may be cut. A cut at the first changes nothing that is read.
    boundaries: ClassVar[tuple[bytes, ...]] = (rb"\n",)
    binary: ClassVar[bool] = False
    # Whether it holds raw text, which `texts` gives.
    raw: ClassVar[bool] = False

    def settings(self, file: InputFile) -> dict[str, Any]:
        """Detect settings from a file's first lines, so that all its pieces are read alike."""
        return {}

    def check(self, file: InputFile) -> None:  # noqa: B027
        """Raise early what `split` would raise at its start. It may use the file up."""

    @abstractmethod
    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        """Parse pieces into a shard. This runs as a task, side by side with others."""

    def split(self, file: InputFile, size: int) -> Iterator[Piece]:
        """Split a file into pieces. This runs in order, so it does little but pass bytes on."""
        opening = None
        for line, data in self.segments(file.name, file.blocks(), size):
            if not data.isspace():
                yield Piece(file.name, data, line, opening)
            if (start := self.last_opening(data)) >= 0:
                text = data[start : data.find(b"\n", start)].decode(errors="replace")
                opening = (line + count_lines(memoryview(data)[:start]), text)

    def parsed_as(self) -> "Variant[Format] | None":
        """Name another format that reads this one's pieces, so that workers need only that."""
        return None

    def texts(self, piece: Piece) -> list[str]:
        return []

    def last_opening(self, data: bytes) -> int:
        """Find where the last line that opens a document starts, or give -1."""
        return -1

    def segments(
        self, name: str, blocks: Iterable[bytes], size: int
    ) -> Iterator[tuple[int, bytes]]:
        """Yield the first line's number and the bytes of each stretch a little over `size`."""
        waiting: list[bytes] = []
        line, filled = 1, 0
        for block in blocks:
            waiting.append(block)
            filled += len(block)
            if filled <= size:
                continue
            data, start = b"".join(waiting), 0
            waiting.clear()
            while end := self._end(data, start + size):
                yield line, (stretch := data[start:end])
                line, start = line + count_lines(stretch), end
            if len(data) - start > size + LONGEST_STRETCH:
                line += data.count(b"\n", start, start + size)
                problem = f"it runs for over {LONGEST_STRETCH >> 20} MB without a break."
                raise InputError.at(name, line, problem)
            waiting, filled = [data[start:]], len(data) - start
        if rest := b"".join(waiting):
            yield line, rest

    def _end(self, data: bytes, start: int) -> int:
        """Find the next boundary, or give 0. A lesser kind serves only if the first is absent."""
        limit = start + LONGEST_STRETCH
        for boundary in self.boundaries if len(data) > limit else self.boundaries[:1]:
            if found := re.compile(boundary).search(data, start, limit):
                return found.end()
        return 0


def last_line(data: bytes, *starts: bytes) -> int:
    """Find where the last line with one of these starts begins, or give -1."""
    start = max(data.rfind(b"\n" + start) for start in starts) + 1
    return start if data.startswith(starts, start) else -1


FORMATS: Registry[Format] = Registry("format")
