"""Plain text, and what the formats that hold raw documents have in common."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from wordkin.core.errors import InputError
from wordkin.core.registry import Variant
from wordkin.corpus.document_table import Document, document_table
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, ParseOptions
from wordkin.corpus.formats.lines import LineMode, line_mode
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import Piece, Shard


@FORMATS.register("text")
@dataclass(frozen=True, kw_only=True)
class Text(Format):
    """Raw text, a document to a file, whose `lines` are separate items or wrapped prose."""

    lines: LineMode = "auto"

    suffixes = (".txt", ".text", ".md", "")
    shard_bytes = 8 << 20
    raw = True

    @property
    def boundaries(self) -> tuple[bytes, ...]:  # type: ignore[override]
        # A word may go on after any of the hyphens that end in these bytes.
        line_end = rb"\n(?<![-\x90\x91\x97\xac\xad\xbe\n]\n)(?<![-\xac\xad] \n)"
        first = line_end if self.lines == "separate" else line_end + rb"[ \t]*\n"
        return first, rb"[.!?]\n(?=[A-Z])", rb"[a-z]{4}[.!?] (?=[A-Z])", rb"\s"

    def settings(self, file: InputFile) -> dict[str, Any]:
        return {"lines": line_mode(file.start)} if self.lines == "auto" else {}

    def check(self, file: InputFile) -> None:
        if not file.skip_bad:
            next(file.texts())

    def parsed_as(self) -> Variant[Format] | None:
        return FORMATS.parse("text") if self.lines == "wrapped" else None

    def texts(self, piece: Piece) -> list[str]:
        return [piece.data.decode(errors="ignore")]

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        documents = document_table(Document(piece.file, piece.file) for piece in pieces)
        texts = [piece.text() for piece in pieces]
        if self.lines == "separate":
            texts = [text.replace("\n", "\n\n") for text in texts]
        return Shard(options.parser.annotate(texts), documents)


class Record(msgspec.Struct, array_like=True):
    """A document, or the next part of one. With a `fault`, it is a row that could not be read."""

    name: str
    text: str
    metadata: dict[str, str] = {}
    fault: str = ""


class RecordLists(Format):
    """Pieces that are lists of records, wherever those came from."""

    shard_bytes = Text.shard_bytes
    raw = True

    def texts(self, piece: Piece) -> list[str]:
        return [record.text for record in _decoded(piece)]

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        records = [(piece.file, record) for piece in pieces for record in _decoded(piece)]
        faults = [record.fault for _, record in records if record.fault]
        if faults and not options.skip_bad:
            raise InputError(f"{faults[0]} {SKIP_ADVICE}")
        records = [(file, record) for file, record in records if not record.fault]
        documents = [Document(record.name, file, record.metadata) for file, record in records]
        table = options.parser.annotate([record.text for _, record in records])
        notes = Notes()
        notes.count("bad rows skipped", len(faults))
        return Shard(table, document_table(documents, notes), notes)


RECORD_LISTS: Variant[Format] = Variant("records", {}, RecordLists)


class Records(RecordLists):
    """A format whose files are taken apart into records in order, as a stream."""

    @abstractmethod
    def records(self, file: InputFile) -> Iterator[Record]: ...

    def split(self, file: InputFile, size: int) -> Iterator[Piece]:
        return record_pieces(file.name, self.records(file), size)


def record_pieces(file: str, records: Iterable[Record], size: int) -> Iterator[Piece]:
    """Pack records into pieces of about `size`, splitting any text that is longer."""
    encode = msgspec.json.Encoder().encode
    batch: list[bytes] = []
    filled = 0
    for record in records:
        for part in _parts(record, size):
            batch.append(encode(part))
            filled += len(batch[-1])
            if filled >= size:
                yield Piece(file, b"[%b]" % b",".join(batch))
                batch, filled = [], 0
    if batch:
        yield Piece(file, b"[%b]" % b",".join(batch))


def _parts(record: Record, size: int) -> Iterator[Record]:
    if len(record.text) > size:
        for _, data in Text().segments(record.name, [record.text.encode()], size):
            yield Record(record.name, data.decode(), record.metadata)
    elif record.fault or record.text.strip():
        yield record


def _decoded(piece: Piece) -> list[Record]:
    return msgspec.json.decode(piece.data, type=list[Record])
