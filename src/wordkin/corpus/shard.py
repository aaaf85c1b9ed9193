"""The units in which a corpus is read: pieces of files going in, and shards coming out."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import accumulate
from pathlib import Path

import msgspec
import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.text import decode
from wordkin.core.tokens import NONE


@dataclass(frozen=True)
class Piece:
    """A stretch of one file, as UTF-8 that starts at `line`.

    `opening` is the line that began the document under way, if an earlier piece held it.
    """

    file: str
    data: bytes
    line: int = 1
    opening: tuple[int, str] | None = None

    def text(self) -> str:
        return decode(self.data, self.file, self.line)


class JoinedPieces:
    """Pieces end to end, with the way back from a row to its file and line."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        ended = [p.data if p.data.endswith(b"\n") else p.data + b"\n" for p in pieces]
        self.data = b"".join(ended)
        self.first_rows = [0, *accumulate(data.count(b"\n") for data in ended[:-1])]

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
    """`edges` names the first and last documents, which may go on in other shards."""

    annotation: Annotation
    tokens: int
    sentences: int
    documents: int
    edges: tuple[str, ...]
    notes: dict[str, int]

    @classmethod
    def load(cls, folder: Path) -> "ShardSummary":
        return msgspec.json.decode((folder / "summary.json").read_bytes(), type=cls)


@dataclass(frozen=True, eq=False)
class Shard:
    """A bounded part of a corpus.

    `table` is a token table, or for counted input has word, relation, context (coded strings) and
    count. `documents` has a name, and any metadata, for each of the table's document numbers; a
    long document goes on under one name in the next shard. `notes` counts repairs for the summary.
    """

    table: pl.DataFrame
    documents: pl.DataFrame
    notes: Counter[str] = field(default_factory=Counter)

    @property
    def annotation(self) -> Annotation:
        if "context" in self.table.columns:
            return Annotation.TRIPLES
        if (self.table["relation"] != NONE).any():
            return Annotation.PARSED
        return Annotation.TAGGED if (self.table["upos"] != NONE).any() else Annotation.UNTAGGED

    def summary(self) -> ShardSummary:
        table, annotation = self.table, self.annotation
        counted = annotation is Annotation.TRIPLES
        names = self.documents["name"]
        return ShardSummary(
            annotation,
            tokens=int(table["count"].sum()) if counted else table.height,
            sentences=0 if counted or table.is_empty() else table[-1, "sentence"] + 1,
            documents=names.n_unique(),
            edges=(*names.head(1), *names.tail(1)),
            notes=dict(sorted(self.notes.items())),
        )

    def save(self, folder: Path) -> None:
        self.table.write_parquet(folder / "table.parquet", compression="lz4", statistics=False)
        self.documents.write_parquet(folder / "documents.parquet")
        (folder / "summary.json").write_bytes(msgspec.json.encode(self.summary()))

    @classmethod
    def load(cls, folder: Path) -> "Shard":
        return cls(
            pl.read_parquet(folder / "table.parquet", glob=False),
            pl.read_parquet(folder / "documents.parquet", glob=False),
            Counter(ShardSummary.load(folder).notes),
        )
