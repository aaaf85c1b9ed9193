"""What the formats have in common whose documents a converter must take apart."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

import msgspec

from wordkin.core.errors import InputError
from wordkin.core.processes import map_apart
from wordkin.core.strings import valid_text
from wordkin.corpus.converters.prose import PARAGRAPH, Prose
from wordkin.corpus.formats.base import SKIP_ADVICE, ParseOptions
from wordkin.corpus.formats.markup import Html
from wordkin.corpus.formats.text import Record, RecordLists, record_pieces
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import Piece, Shard

# A document is parsed whole, so this bounds a task's memory.
LONGEST_TEXT = 32 << 20
_SAMPLED_DOCUMENTS = 5


class Unconverted(msgspec.Struct, array_like=True):
    """A document as its file has it."""

    name: str
    data: bytes
    metadata: dict[str, str] = {}


class _Packed(Piece):
    """A piece that is a list of unconverted documents, and so has no lines to check."""

    def decodable(self, notes: Notes) -> Piece:
        return self


class Converted(RecordLists):
    """A format whose pieces hold unconverted documents.

    The slow work is so left to the tasks, which run side by side or on a cluster, and is not done
    again for a shard that is stored.
    """

    convert: ClassVar["staticmethod[[bytes], Prose]"]
    largest: ClassVar[int] = 256 << 20

    def documents(self, file: InputFile) -> Iterator[Unconverted]:
        """Yield a file's documents. Unless a format says otherwise, the file is one."""
        if self.binary:
            # One read would reserve the whole limit for each small file.
            buffer = io.BytesIO()
            while buffer.write(file.stream.read(1 << 20)):
                _check_size(file, buffer.tell(), self.largest)
            data = buffer.getvalue()
        else:
            data = whole_text(file, self.largest).encode()
        if data:
            yield Unconverted(file.name, data)
        else:
            file.notes.skip(file.name, "empty")

    def cleaned(self, text: str) -> str:
        """Leave out what is not prose, once a document is plain text."""
        return text

    def sampled(self, piece: Piece) -> list[Prose | str]:
        """Convert enough of a piece to tell its language."""
        return map_apart(self.convert, [d.data for d in unconverted(piece)[:_SAMPLED_DOCUMENTS]])

    def split(self, file: InputFile, size: int) -> Iterator[Piece]:
        batch, filled = [], 0
        for document in self.documents(file):
            batch.append(document)
            if (filled := filled + len(document.data)) >= size:
                yield _Packed(file.name, msgspec.msgpack.encode(batch))
                batch, filled = [], 0
        if batch:
            yield _Packed(file.name, msgspec.msgpack.encode(batch))

    def texts(self, piece: Piece) -> list[str]:
        return [self._plain(piece.file, p) for p in self.sampled(piece) if isinstance(p, Prose)]

    def read(self, pieces: Sequence[Piece], options: ParseOptions) -> Shard:
        notes = Notes()
        shard = super().read(self.converted(pieces, notes, options.skip_bad), options)
        shard.notes.update(notes)
        return shard

    def converted(self, pieces: Sequence[Piece], notes: Notes, skip_bad: bool) -> list[Piece]:
        """Turn pieces of this format into lists of records."""
        documents = [(piece.file, document) for piece in pieces for document in unconverted(piece)]
        results = map_apart(self.convert, [document.data for _, document in documents])
        converted: list[Piece] = []
        for (file, document), result in zip(documents, results, strict=True):
            try:
                converted += record_pieces(file, [self._record(document, result, notes)], 1 << 23)
            except InputError as error:
                if not skip_bad:
                    raise InputError(f"{error} {SKIP_ADVICE}") from None
                notes.skip(document.name, str(error))
        return converted

    def _record(self, document: Unconverted, prose: Prose | str, notes: Notes) -> Record:
        if isinstance(prose, str):
            raise InputError(f"Cannot read {document.name}: {prose}.")
        if sum(map(len, prose.parts)) > LONGEST_TEXT:
            raise InputError(f"{document.name} has over {LONGEST_TEXT >> 20} MB of text. Split it.")
        for what, number in prose.counts.items():
            notes.count(what, number)
        metadata = {key: valid_text(value) for key, value in prose.metadata.items()}
        text = self._plain(document.name, prose)
        if not text.strip():
            notes.skip(document.name, prose.skipped or "no text")
        return Record(document.name, text, document.metadata | metadata)

    def _plain(self, name: str, prose: Prose) -> str:
        parts: Iterable[str] = map(valid_text, prose.parts)
        if prose.html:
            pages: Iterable[Any] = (io.BufferedReader(io.BytesIO(part.encode())) for part in parts)
            parts = (
                r.text for page in pages for r in Html().records(InputFile(name, page, "utf-8"))
            )
        return self.cleaned(PARAGRAPH.join(parts))


def whole_text(file: InputFile, most: int) -> str:
    """Decode a file that cannot be read in parts."""
    texts, size = [], 0
    for text in file.texts("replace" if file.skip_bad else "strict"):
        texts.append(text)
        _check_size(file, size := size + len(text), most)
    return "".join(texts)


def _check_size(file: InputFile, size: int, most: int) -> None:
    if size > most:
        raise InputError(f"{file.name} is over {most >> 20} MB. Split it.")


def unconverted(piece: Piece) -> list[Unconverted]:
    return msgspec.msgpack.decode(piece.data, type=list[Unconverted])
