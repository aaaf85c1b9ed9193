"""Plain text, and what the formats that hold raw documents have in common."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from wordkin.core.errors import InputError
from wordkin.corpus.documents import Document, document_table
from wordkin.corpus.file import File
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, Reading
from wordkin.corpus.shard import Piece, Shard


@FORMATS.register("text")
class Text(Format):
    """Raw text, a document to a file."""

    suffixes = (".txt", ".text", ".md", "")
    shard_bytes = 8 << 20
    boundaries = (rb"\n[ \t]*\n", rb"[.!?]\n(?=[A-Z])", rb"[a-z]{4}[.!?] (?=[A-Z])", rb"\s")

    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        documents = [Document(piece.file, piece.file) for piece in pieces]
        return _annotated([piece.text() for piece in pieces], documents, reading)


class Record(msgspec.Struct, array_like=True):
    """A document, or the next part of one. With a `fault`, it is a row that could not be read."""

    name: str
    text: str
    metadata: dict[str, str] = {}
    fault: str = ""


class Records(Format):
    """A format that is taken apart in order, as a stream, and whose pieces are lists of records."""

    shard_bytes = Text.shard_bytes

    @abstractmethod
    def records(self, file: File) -> Iterator[Record]: ...

    def cut(self, file: File, size: int) -> Iterator[Piece]:
        return record_pieces(file.name, self.records(file), size)

    def read(self, pieces: Sequence[Piece], reading: Reading) -> Shard:
        decoder = msgspec.json.Decoder(list[Record])
        records = [(p.file, record) for p in pieces for record in decoder.decode(p.data)]
        faults = [record.fault for _, record in records if record.fault]
        if faults and not reading.skip_bad:
            raise InputError(f"{faults[0]} {SKIP_ADVICE}")
        records = [(file, record) for file, record in records if not record.fault]
        documents = [Document(record.name, file, record.metadata) for file, record in records]
        shard = _annotated([record.text for _, record in records], documents, reading)
        return Shard(shard.table, shard.documents, +Counter({"bad rows skipped": len(faults)}))


def record_pieces(file: str, records: Iterable[Record], size: int) -> Iterator[Piece]:
    """Bounded lists of records, in which a long text becomes several."""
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
        for _, data in Text().stretches(record.name, [record.text.encode()], size):
            yield Record(record.name, data.decode(), record.metadata)
    elif record.fault or record.text.strip():
        yield record


def _annotated(texts: Sequence[str], documents: Sequence[Document], reading: Reading) -> Shard:
    try:
        reading.parser.check_language(_sample(texts))
    except InputError as error:
        others = " and the files beside it" if documents[0].file != documents[-1].file else ""
        raise InputError(f"{documents[0].file}{others}: {error}") from None
    return Shard(reading.parser.annotate(texts), document_table(documents))


def _sample(texts: Sequence[str], places: int = 40, length: int = 500) -> str:
    """Stretches from all over, so that one foreign preface does not decide."""
    whole = "\n".join(texts)
    step = max(length, len(whole) // places)
    return " ".join(whole[start : start + length] for start in range(0, len(whole), step))
