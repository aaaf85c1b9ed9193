"""Side tables: metadata in a table of its own, with a row for each file or document."""

import os
from collections.abc import Iterator
from os import PathLike
from pathlib import PurePosixPath

import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.streams import expanded
from wordkin.core.strings import normalize
from wordkin.corpus.document_index import DocumentIndex
from wordkin.corpus.documents import Document, document_table
from wordkin.corpus.formats import FORMATS
from wordkin.corpus.formats.rows import Row, frame_rows
from wordkin.corpus.formats.tables import Csv, Table
from wordkin.corpus.input_file import InputFile, plain_name
from wordkin.corpus.listing import Location
from wordkin.corpus.notes import Notes


class SideTable:
    """Its key is whichever column names the most documents, by path, file name, stem or id."""

    def __init__(self, table: str | PathLike[str] | pl.DataFrame) -> None:
        if isinstance(table, pl.DataFrame):
            self.name, self.identity, rows = "a data frame", "", frame_rows([table])
        else:
            entry = Location.at(os.fspath(table))
            self.name, self.identity, rows = entry.name, entry.identity, _rows(entry)
        self._rows = list(rows)
        for row in self._rows:
            if row.fault:
                raise InputError.at(self.name, row.line, row.fault)

    @classmethod
    def of(cls, table: "SideTableLike") -> "SideTable":
        return table if isinstance(table, SideTable) else cls(table)

    def describe(self, outline: DocumentIndex) -> DocumentIndex:
        """Add the table's columns to the documents. Its values win over their own."""
        documents = outline.documents
        files = documents["file"]
        aliases = list(map(_aliases, documents["name"], files))
        known = {alias for listed in aliases for alias in listed}
        headings = dict.fromkeys(heading for row in self._rows for heading in row.cells)
        keys = {h: [_key(row.cells.get(h, "")) for row in self._rows] for h in headings}
        key = max(keys, key=lambda heading: len(known.intersection(keys[heading])), default="")
        rows: dict[str, Row] = {}
        for value, row in zip(keys.get(key, []), self._rows, strict=False):
            if value in known and rows.setdefault(value, row).cells != row.cells:
                problem = f"{value!r} is in line {rows[value].line} already."
                raise InputError.at(self.name, row.line, problem)
        if not rows:
            raise InputError(
                f"No column of {self.name} names the corpus's files, such as {files[0]!r}."
            )
        found = [next((rows[a].cells for a in listed if a in rows), {}) for listed in aliases]
        added = document_table(Document("", "", cells) for cells in found).drop("name", "file")
        merged = (
            column.fill_null(documents[column.name]) if column.name in documents else column
            for column in added
        )
        unlisted = outline.count_documents(pl.Series([not cells for cells in found]))
        notes = Notes()
        notes.count("documents have no row in the metadata", unlisted)
        notes.chose("metadata key", key, self.name)
        return DocumentIndex(documents.with_columns(merged), outline.sentences, notes=notes)


SideTableLike = str | PathLike[str] | pl.DataFrame | SideTable


def _rows(entry: Location) -> Iterator[Row]:
    formats = (FORMATS.parse(name)() for name in FORMATS)
    table = next((f for f in formats if isinstance(f, Table) and entry.suffix in f.suffixes), Csv())
    with entry.open() as raw:
        yield from table.rows(InputFile(entry.name, expanded(raw, entry.name)))


def _key(text: str) -> str:
    return normalize(text.strip()).replace("\\", "/").removeprefix("./")


def _aliases(name: str, file: str) -> list[str]:
    """What a side table may call a document, from the most exact."""
    own = [name, name.removeprefix(f"{file}#")] if name != file else []
    path, plain = PurePosixPath(_key(file)), plain_name(_key(file))
    endings = (
        "/".join((*path.parts[start:-1], last))
        for start in range(len(path.parts))
        for last in (path.name, plain.name, plain.stem)
    )
    return [*map(_key, own), str(path), *endings]
