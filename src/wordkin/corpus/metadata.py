"""Side tables: metadata in a table of its own, with a row for each file or document."""

import os
import re
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import PurePosixPath

import polars as pl

from wordkin.core.errors import InputError, OptionError, unknown
from wordkin.core.streams import expanded
from wordkin.core.strings import normalized
from wordkin.corpus.document_index import DocumentIndex
from wordkin.corpus.document_table import Document, document_table
from wordkin.corpus.formats import FORMATS
from wordkin.corpus.formats.rows import NamedRow, frame_rows
from wordkin.corpus.formats.tables import FILE_HEADINGS, Csv, Table
from wordkin.corpus.input_file import InputFile, plain_name
from wordkin.corpus.listing import Location
from wordkin.corpus.notes import Notes

_ID_HEADING = re.compile(r"(.*[\W_]|doc|u|uu|gu)?id")


class SideTable:
    """A table of metadata, read once and joined to documents by its key."""

    def __init__(self, table: str | PathLike[str] | pl.DataFrame) -> None:
        self._notes = Notes()
        if isinstance(table, pl.DataFrame):
            self.name, self.identity, rows = "a data frame", "", list(frame_rows([table]))
        else:
            at = Location.at(os.fspath(table))
            self.name, self.identity, rows = at.name, at.identity, list(_rows(at, self._notes))
        for row in rows:
            if row.fault:
                raise InputError.at(self.name, row.line, row.fault)
        self._lines = [row.line for row in rows]
        # The columns are spelled as the documents' are, so `file` is `file_` in both.
        self._table = document_table(Document("", "", r.cells) for r in rows).drop("name", "file")

    @classmethod
    def of(cls, table: "SideTableLike") -> "SideTable":
        return table if isinstance(table, SideTable) else cls(table)

    def join(self, index: DocumentIndex, key: str | None = None) -> DocumentIndex:
        """Add the table's columns to the documents. Its values win over their own."""
        documents, notes = index.documents, Notes()
        notes.update(self._notes)
        matcher = _Matcher(documents, self._table)
        keys = self._given_key(key, matcher) if key else self._likely_key(matcher)
        if not key:
            notes.chose("metadata key", " and ".join(map(_heading, keys)), self.name)
        rows, groups = matcher.rows(keys), matcher.groups(keys)
        added = self._merged(groups, rows).select(pl.all().gather(rows))
        notes.count("documents have no row in the metadata", index.count_documents(rows.is_null()))
        return index.with_metadata(added, notes)

    def _given_key(self, key: str, matcher: "_Matcher") -> list[str]:
        columns = {_heading(column): column for column in self._table.columns}
        if not (column := columns.get(key.strip().lower())):
            raise OptionError(f"--metadata-key: {unknown('column', key, columns)}")
        if not matcher.count(column):
            raise InputError(f"The column {key!r} of {self.name} matches no document.")
        return [column]

    def _likely_key(self, matcher: "_Matcher") -> list[str]:
        """The columns that are headed as keys, or else the one that names far more documents."""
        own = matcher.documents.columns
        counts = {c: n for c in self._table.columns if (n := matcher.count(c))}
        ids = [c for c in counts if c in own and _ID_HEADING.fullmatch(c)]
        if headed := [c for c in counts if _heading(c) in FILE_HEADINGS][:1] + ids:
            return headed
        # Row numbers and ratings may match by chance, and so may a column such as the year.
        weights = {
            column: count * (1 if self._table[column].str.contains(r"^\d+$").all() else 2)
            for column, count in counts.items()
            if column not in own or column == "name_"
        }
        if not weights:
            shared = [_heading(column) for column in counts]
            advice = f" To join on {shared[0]!r}, pass --metadata-key." if shared else ""
            raise InputError(
                f"No column of {self.name} names the corpus's files or documents, such as "
                f"{matcher.documents[0, 'name']!r}, or has their ids.{advice}"
            )
        best, *others = sorted(weights, key=weights.__getitem__, reverse=True)
        for other in (other for other in others if 2 * weights[other] > weights[best]):
            if (matcher.rows([best]) != matcher.rows([other])).any():
                raise InputError(
                    f"Both {_heading(best)!r} and {_heading(other)!r} in {self.name} name the "
                    "documents, and they disagree. Choose one with --metadata-key."
                )
        return [best]

    def _merged(self, groups: pl.DataFrame, used: pl.Series) -> pl.DataFrame:
        """Unite the rows that have one key, as several sheets may. They must not disagree."""
        group = groups["row"]
        first = self._table.select(pl.all().drop_nulls().first().over(pl.lit(group)))
        differing = (self._table != first).select(pl.any_horizontal(pl.all())).to_series()
        for row in (differing & group.is_in(used.implode())).arg_true()[:1]:
            key = " and ".join(map(repr, groups.drop("row").row(row)))
            problem = f"{key} is in line {self._lines[group[row]]} already."
            raise InputError.at(self.name, self._lines[row], problem)
        return first


SideTableLike = str | PathLike[str] | pl.DataFrame | SideTable


class _Matcher:
    """Compares a side table's columns with what the documents are called.

    A column that the documents have too is compared with theirs. Any other is compared with their
    names, ids and files, and never with a row's position, which an id need not follow.
    """

    def __init__(self, documents: pl.DataFrame, table: pl.DataFrame) -> None:
        self.documents, self._table = documents, table
        own = [_comparable(documents[c]) for c in ("name", "id") if c in documents]
        files = documents["file"].unique().sort()
        endings = pl.Series(list(map(_file_names, _comparable(files))), dtype=pl.List(pl.String))
        endings = endings.gather(files.search_sorted(documents["file"]))
        self._names = pl.select(pl.concat_list(*own, endings)).to_series()  # from the most exact

    def count(self, column: str) -> int:
        """How many distinct values of a column belong to a document."""
        known = self._values(column).explode().drop_nulls()
        return int(_comparable(self._table[column]).unique().is_in(known.implode()).sum())

    def groups(self, keys: Sequence[str]) -> pl.DataFrame:
        """Each row's key, and the first `row` that has it."""
        values = pl.DataFrame({f"key{n}": _comparable(self._table[k]) for n, k in enumerate(keys)})
        return values.with_row_index("row").with_columns(pl.first("row").over(values.columns))

    def rows(self, keys: Sequence[str]) -> pl.Series:
        """For each document, the first row that has its key, or null."""
        values = pl.DataFrame({f"key{n}": self._values(key) for n, key in enumerate(keys)})
        named = values.with_row_index("document")
        for column in values.columns:
            named = named.explode(column)
        found = named.join(self.groups(keys).unique(), values.columns, maintain_order="left")
        found = found.unique("document", keep="first")
        rows = pl.repeat(None, values.height, dtype=pl.UInt32, eager=True)
        return rows.scatter(found["document"], found["row"])

    def _values(self, column: str) -> pl.Series:
        if column not in self.documents:
            return self._names
        own = _comparable(self.documents[column])
        also = [self._names] if _heading(column) in {"id", "name", *FILE_HEADINGS} else []
        return pl.select(pl.concat_list(own, *also)).to_series()


def _rows(location: Location, notes: Notes) -> Iterator[NamedRow]:
    tables = (f for name in FORMATS if isinstance(f := FORMATS.parse(name)(), Table))
    table = next((table for table in tables if location.suffix in table.suffixes), Csv())
    with location.open() as raw:
        yield from table.rows(InputFile(location.name, expanded(raw, location.name), notes=notes))


def _heading(column: str) -> str:
    return column.removesuffix("_") if column in ("name_", "file_") else column


def _comparable(values: pl.Series) -> pl.Series:
    return normalized(values).str.replace_all("\\", "/", literal=True).str.strip_prefix("./")


def _file_names(file: str) -> list[str]:
    """The path and its endings, with and without suffixes, from the most exact."""
    path, plain = PurePosixPath(file), plain_name(file)
    endings = (
        "/".join((*path.parts[start:-1], last))
        for start in range(len(path.parts))
        for last in (path.name, plain.name, plain.stem)
    )
    return list(dict.fromkeys([str(path), *endings]))
