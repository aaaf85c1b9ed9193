"""A corpus: shards that are read only when a task asks for them."""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Protocol

from wordkin.annotation.language import language_code
from wordkin.annotation.parsers import PARSERS
from wordkin.core.errors import InputError
from wordkin.core.registry import Variant
from wordkin.core.storage import fingerprint
from wordkin.core.text import Utf8Blocks, check_encoding, open_bytes
from wordkin.corpus.files import list_files
from wordkin.corpus.formats import FORMATS, Format, Reading
from wordkin.corpus.shard import Piece, Shard

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


class Source(Protocol):
    """The way to one shard. It is small or plain enough to send to a worker."""

    @property
    def key(self) -> str:
        """Changes whenever the shard would."""

    def load(self) -> Shard: ...


@dataclass(frozen=True)
class Unread:
    pieces: list[Piece]
    format: Variant[Format]
    reading: Reading

    @cached_property
    def key(self) -> str:
        reading = self.reading
        contents = [part for p in self.pieces for part in ((p.file, p.line, p.opening), p.data)]
        return fingerprint(
            str(self.format), reading.parser.fingerprint, reading.skip_bad, *contents
        )

    def load(self) -> Shard:
        return self.format().read(self.pieces, self.reading)


@dataclass(frozen=True)
class Stored:
    folder: Path

    @property
    def key(self) -> str:
        return self.folder.name.rpartition("-")[2]

    def load(self) -> Shard:
        return Shard.load(self.folder)


@dataclass(frozen=True)
class Corpus:
    """Iterating gives the shards. `encodings` fills with the files that prove not to be UTF-8."""

    sources: Callable[[], Iterable[Source]]
    files: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    encodings: MutableMapping[str, str] = field(default_factory=dict)
    shards: int | None = None

    @classmethod
    def concat(cls, parts: Sequence["Corpus"]) -> "Corpus":
        if len(parts) == 1:
            return parts[0]
        files = [file for part in parts for file in part.files]
        if twice := [file for file, times in Counter(files).items() if times > 1]:
            raise InputError(f"{twice[0]} would be read twice: an earlier build holds it already.")
        return cls(
            lambda: (source for part in parts for source in part.sources()),
            files,
            [file for part in parts for file in part.skipped],
            ChainMap(*(part.encodings for part in parts)),
        )

    def __iter__(self) -> Iterator[Shard]:
        return (source.load() for source in self.sources())


def read_corpus(
    inputs: Paths,
    *,
    format: str | None = None,
    encoding: str | None = None,
    lang: str = "en",
    parser: str = "rules",
    skip_bad: bool = False,
    shard_bytes: int | None = None,
) -> Corpus:
    """Open files, folders or globs as a corpus. Nothing is read until a stage needs it.

    A file's name gives its format, unless `format` does. `skip_bad` skips and counts faulty
    sentences, which otherwise stop the reading. `shard_bytes` trades speed for memory.
    """
    paths = [inputs] if isinstance(inputs, str | PathLike) else inputs
    lang = language_code(lang)
    reading = Reading(PARSERS.parse(parser)(lang), lang, skip_bad)
    encoding = encoding and check_encoding(encoding)
    listing = list_files(map(str, paths), FORMATS.parse(format) if format else None)
    encodings: dict[str, str] = {}

    def pieces(file: str, format_: Format, size: int) -> Iterator[Piece]:
        with open_bytes(file) as stream:
            blocks = Utf8Blocks(stream, file, encoding)
            if blocks.encoding != "utf-8":
                encodings[file] = blocks.encoding
            try:
                yield from format_.cut(file, blocks, size)
            except InputError as error:
                raise error if file in str(error) else InputError(f"{file}: {error}") from None

    def sources() -> Iterator[Source]:
        for variant in dict.fromkeys(listing.files.values()):
            size = shard_bytes or variant().shard_bytes
            files = (file for file, format_ in listing.files.items() if format_ == variant)
            stream = (piece for file in files for piece in pieces(file, variant(), size))
            yield from (Unread(batch, variant, reading) for batch in _batches(stream, size))

    return Corpus(sources, list(listing.files), listing.skipped, encodings)


def _batches(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    """Small files share a shard, since each shard has a fixed cost."""
    batch: list[Piece] = []
    filled = 0
    for piece in pieces:
        batch.append(piece)
        filled += len(piece.data)
        if 2 * filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch
