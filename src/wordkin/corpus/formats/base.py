"""What a format must say: how its files are cut into pieces, and how pieces become a shard."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wordkin.annotation.parsers import Parser
from wordkin.core.errors import InputError
from wordkin.core.registry import Registry
from wordkin.corpus.shard import Piece, Shard


@dataclass(frozen=True)
class Reading:
    """The options that reach a format."""

    parser: Parser
    lang: str
    skip_bad: bool = False


class Format(ABC):
    suffixes: ClassVar[tuple[str, ...]]
    # About 1.5 million tokens, which bounds the memory of every task on a shard.
    shard_bytes: ClassVar[int]
    # Where a file may be cut, best first.
    boundaries: ClassVar[tuple[bytes, ...]] = (b"\n",)
    # How a line that opens a document starts, in formats that mark documents.
    document_mark: ClassVar[bytes | None] = None

    @abstractmethod
    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        """Runs as a task, side by side with others."""

    def cut(self, file: str, blocks: Iterable[bytes], size: int) -> Iterator[Piece]:
        """Runs in order, so it does little more than pass bytes on."""
        line, opening = 1, None
        for data in self._stretches(blocks, size):
            if not data.isspace():
                yield Piece(file, data, line, opening)
            if self.document_mark:
                start = data.rfind(b"\n" + self.document_mark) + 1
                if data.startswith(self.document_mark, start):
                    text = data[start : data.find(b"\n", start)].decode(errors="replace")
                    opening = (line + _lines(data, start), text)
            line += _lines(data, len(data))

    def _stretches(self, blocks: Iterable[bytes], size: int) -> Iterator[bytes]:
        waiting: list[bytes] = []
        for block in blocks:
            waiting.append(block)
            if sum(map(len, waiting)) > size:
                data = b"".join(waiting)
                start = 0
                while len(data) - start > size and (end := self._end(data, start, size)):
                    yield data[start:end]
                    start = end
                if len(data) - start > self.shard_bytes:
                    raise InputError(f"it runs for {self.shard_bytes >> 20} MB without a break.")
                waiting = [data[start:]]
        if rest := b"".join(waiting):
            yield rest

    def _end(self, data: bytes, start: int, size: int) -> int:
        """The best boundary near the limit, else the first one there is, else 0."""
        near = [(b, data.rfind(b, start + size // 2, start + size)) for b in self.boundaries]
        if all(at < 0 for _, at in near):
            near = [(b, data.find(b, start)) for b in self.boundaries]
        return next((at + len(boundary) for boundary, at in near if at >= 0), 0)


def _lines(data: bytes, end: int) -> int:
    # Unlike bytes.count, this lets the workers run meanwhile.
    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == ord("\n")))


FORMATS: Registry[Format] = Registry("format")
