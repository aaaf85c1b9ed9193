"""The units in which a corpus is read: pieces of files going in, and shards coming out."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import msgspec
import polars as pl
import xxhash

from wordkin.annotation.language import Language, any_language
from wordkin.core.coded_tokens import Tokens
from wordkin.core.errors import InputError
from wordkin.core.files import fingerprint, load_table, save_table
from wordkin.core.streams import STRAY_BYTE
from wordkin.core.strings import distinct
from wordkin.core.text import count_lines, decode
from wordkin.core.tokens import NONE
from wordkin.corpus.document_index import DocumentIndex
from wordkin.corpus.notes import Notes

_CODED = ("form", "lemma", "word", "context")
SENTENCES = "sentences.parquet"
_UNDECODED_LINE = re.compile(f"(?m)^.*?{STRAY_BYTE.pattern}.*")


@dataclass(frozen=True)
class Piece:
    """A stretch of one file, as UTF-8 that starts at `line`.

    `opening` is the line that began the document under way, if an earlier piece held it.
    `metadata` holds for the whole file.
    """

    file: str
    data: bytes
    line: int = 1
    opening: tuple[int, str] | None = None
    metadata: dict[str, str] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        contents = xxhash.xxh3_128_digest(self.data)  # ten times as fast as the fingerprint's hash
        return fingerprint((self.file, self.line, self.opening, self.metadata), contents)

    def text(self) -> str:
        return decode(self.data, self.file, self.line)

    def decodable(self, notes: Notes) -> "Piece":
        """Blank the lines that are not UTF-8, and count them."""
        text = self.data.decode(errors="surrogateescape")
        text, lines = _UNDECODED_LINE.subn("", text) if STRAY_BYTE.search(text) else (text, 0)
        notes.count("lines that are not UTF-8 skipped", lines)
        return replace(self, data=text.encode()) if lines else self


class JoinedPieces:
    """Pieces end to end, with the way back from a row to its file and line."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        ended = [p.data if p.data.endswith(b"\n") else p.data + b"\n" for p in pieces]
        self.data = b"".join(ended)
        *self.first_rows, self.height = [0, *accumulate(map(count_lines, ended))]

    def locate(self, row: int) -> tuple[str, int]:
        index = bisect_right(self.first_rows, row) - 1
        return self.pieces[index].file, self.pieces[index].line + row - self.first_rows[index]

    def error(self, row: int, problem: str) -> InputError:
        return InputError.at(*self.locate(int(row)), problem)


class Annotation(IntEnum):
    """How much is known about a shard's words."""

    TRIPLES = 0
    UNTAGGED = 1
    TAGGED = 2
    PARSED = 3


class ShardSummary(msgspec.Struct, frozen=True):
    """A shard's size and notes. `pieces` are the keys of its pieces, if it has several, and
    `dictionary` is that of its `Tokens`.
    """

    annotation: Annotation
    tokens: int
    sentences: int
    notes: dict[str, int]
    pieces: tuple[str, ...] = ()
    choices: dict[str, dict[str, str]] = {}
    skipped: dict[str, str] = {}
    dictionary: str = ""

    def all_notes(self) -> Notes:
        return Notes(Counter(self.notes), self.choices, self.skipped)

    @classmethod
    def load(cls, folder: Path) -> "ShardSummary":
        return msgspec.json.decode((folder / "summary.json").read_bytes(), type=cls)


@dataclass(frozen=True, eq=False)
class Shard:
    """A bounded part of a corpus.

    Its `content` is a token table, or the same as `Tokens`. For counted input it is a table of
    word, relation, context (coded strings) and count. `documents` has a name, a file and any
    metadata, all as text, for each document number; a long document goes on under one name in the
    next shard. `language` is the corpus's, and is not stored with the shard.
    """

    content: pl.DataFrame | Tokens
    documents: pl.DataFrame
    notes: Notes = field(default_factory=Notes)
    pieces: tuple[str, ...] = ()
    language: Language = field(default_factory=any_language)

    @property
    def table(self) -> pl.DataFrame:
        return self.content.table if isinstance(self.content, Tokens) else self.content

    @cached_property
    def tokens(self) -> Tokens:
        """The coded tokens, which a stored shard gives far sooner than its `table`."""
        return self.content if isinstance(self.content, Tokens) else Tokens.of(self.content)

    @property
    def annotation(self) -> Annotation:
        if isinstance(self.content, pl.DataFrame) and "context" in self.content:
            return Annotation.TRIPLES
        if (self.tokens.arcs["relation"] != NONE).any():
            return Annotation.PARSED
        tagged = (self.tokens.types["upos"] != NONE).any()
        return Annotation.TAGGED if tagged else Annotation.UNTAGGED

    def summary(self) -> ShardSummary:
        counted = self.annotation is Annotation.TRIPLES
        return ShardSummary(
            self.annotation,
            tokens=int(self.table["count"].sum()) if counted else len(self.tokens),
            sentences=0 if counted else len(self.tokens.sentence_documents),
            notes=dict(sorted((+self.notes.counts).items())),
            pieces=self.pieces,
            choices=self.notes.choices,
            skipped=self.notes.skipped,
            dictionary="" if counted else self.tokens.dictionary,
        )

    def index(self) -> DocumentIndex:
        tokens = None if self.annotation is Annotation.TRIPLES else self.tokens
        return replace(DocumentIndex.of(tokens, self.documents), notes=self.notes)

    def save(self, folder: Path) -> None:
        if self.annotation is Annotation.TRIPLES:
            _save_coded(self.table, folder)
        else:
            self.tokens.save(folder)
        save_table(self.documents, folder / "documents.parquet")
        save_table(self.index().sentences, folder / SENTENCES)
        (folder / "summary.json").write_bytes(msgspec.json.encode(self.summary()))

    @classmethod
    def load(cls, folder: Path) -> "Shard":
        about = ShardSummary.load(folder)
        # Format 1 stored tokens as triples still are.
        is_table = (folder / "table.parquet").exists()
        content = _load_coded(folder) if is_table else Tokens.load(folder, about.dictionary)
        return cls(content, load_table(folder / "documents.parquet"), about.all_notes())

    @staticmethod
    def load_index(folder: Path) -> DocumentIndex:
        tables = (load_table(folder / name) for name in ("documents.parquet", SENTENCES))
        return DocumentIndex(*tables, notes=ShardSummary.load(folder).all_notes())


def _save_coded(table: pl.DataFrame, folder: Path) -> None:
    # Parquet would repeat a coded column's strings in each group of rows, and hash them again.
    coded = [name for name in _CODED if name in table.columns]
    for name in coded:
        save_table(distinct(table[name]).to_frame(name), folder / f"{name}.parquet")
    save_table(table.with_columns(pl.col(coded).to_physical()), folder / "table.parquet")


def _load_coded(folder: Path) -> pl.DataFrame:
    table = load_table(folder / "table.parquet")
    for name in set(_CODED) & set(table.columns):
        strings = load_table(folder / f"{name}.parquet")[name]
        table = table.with_columns(table[name].cat.to(pl.Enum(strings)))
    return table
