"""Tables with a document to a row: its text in one column, and its metadata in the others."""

import re
import tempfile
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Annotated, ClassVar

import msgspec

from wordkin.core.dialects import SAMPLED_ROWS
from wordkin.core.errors import InputError
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.json_rows import json_lines_rows, json_rows
from wordkin.corpus.formats.markup import has_html, without_html
from wordkin.corpus.formats.rows import (
    TEXT_HEADINGS,
    NamedRow,
    delimited_rows,
    parquet_rows,
    sheet_rows,
)
from wordkin.corpus.formats.text import Record, Records
from wordkin.corpus.input_file import InputFile, NotCorpus, plain_name
from wordkin.corpus.notes import Notes

FILE_HEADINGS = {"file", "filename", "file_name", "file name", "fileid", "file_id", "path"}
# Prose has so many words to a cell, and is obvious with so many times those of any other column.
_FEWEST_WORDS, _LEAD = 3, 3
_DATE = re.compile(r"\d{4}|\d:\d\d")  # has several words, but is no prose

_Line = Annotated[int, msgspec.Meta(ge=0, le=SAMPLED_ROWS)]


@dataclass(frozen=True, kw_only=True)
class Table(Records):
    column: str = ""

    @abstractmethod
    def rows(self, file: InputFile) -> Iterator[NamedRow]: ...

    def check(self, file: InputFile) -> None:
        rows = self.rows(file)
        sample = list(islice(rows, SAMPLED_ROWS))
        try:
            next(self._records(file, iter(sample)), None)
        except InputError:  # only the whole table can show that it has no text
            next(self._records(file, chain(sample, rows)), None)

    def records(self, file: InputFile) -> Iterator[Record]:
        return self._records(file, self.rows(file))

    def _records(self, file: InputFile, rows: Iterator[NamedRow]) -> Iterator[Record]:
        stems = file.stems if file.found else None
        return table_records(file.name, rows, self.column, file.notes, stems)


def table_records(
    name: str,
    rows: Iterator[NamedRow],
    column: str,
    notes: Notes,
    stems: Collection[str] | None = None,
    *,
    sparse: bool = False,
) -> Iterator[Record]:
    """Make a document of each row, with the text of `column` or else of the obvious column.

    Given the `stems` of the files beside it, a table about those files is not corpus. In a
    `sparse` table, a row may lack the column.
    """
    sample = list(islice(rows, SAMPLED_ROWS))
    if not sample:
        return
    if all(row.fault for row in sample):
        raise InputError.at(name, sample[0].line, sample[0].fault)
    rows = chain(sample, rows)
    with tempfile.SpooledTemporaryFile(1 << 22) as copy:
        if not (chosen := _ColumnSizes([sample]).named(column)):
            # A column may start empty, so all rows are measured. A stream is read only once.
            sizes = _ColumnSizes(_saving(rows, copy))
            chosen, rows = sizes.named(column), _saved(copy)
            if not (chosen or column) and stems is not None and _describes_files(sample, stems):
                raise NotCorpus(f"{name} describes other files.")
            chosen = chosen or sizes.prose(name, column)
        if not column:
            notes.chose("column", chosen, name)
        yield from _documents(name, rows, chosen, notes, sparse)


def _documents(
    name: str, rows: Iterable[NamedRow], column: str, notes: Notes, sparse: bool
) -> Iterator[Record]:
    sheets: dict[str, bool] = {}  # whether each is read
    for row in rows:
        line, cells, fault, sheet = row.line, row.cells, row.fault, row.sheet
        if has_html(cells.get(column, "")):
            cells[column] = without_html(cells[column], name)
            notes.count("cells read as HTML")
        if sheet:
            if sheets.setdefault(sheet, column in cells) and column in cells:
                yield Record(f"{name}#{sheet}:{line}", cells.pop(column), {"sheet": sheet} | cells)
        elif sparse and not fault and column not in cells:
            notes.count(f"records without {column!r} skipped")
        elif fault := fault or ("" if column in cells else f"this row has no {column!r}."):
            yield Record("", "", fault=str(InputError.at(name, line, fault)))
        else:
            yield Record(f"{name}#{line}", cells.pop(column), cells)
    if sheets:
        notes.chose("sheets", ", ".join(sheet for sheet, read in sheets.items() if read), name)
    for sheet in (sheet for sheet, read in sheets.items() if not read):
        notes.skip(f"{name}#{sheet}", f"a sheet without the column {column!r}")


class _ColumnSizes:
    """How many words and how many filled cells each column has."""

    def __init__(self, batches: Iterable[list[NamedRow]]) -> None:
        self._words, self._filled = Counter[str](), Counter[str]()
        for rows in batches:
            columns = defaultdict(list)
            for row in rows:
                for heading, cell in row.cells.items():
                    columns[heading].append(cell)
            for heading, cells in columns.items():
                filled = list(filter(str.strip, cells))
                dates = all(len(cell) < 40 and _DATE.search(cell) for cell in filled)
                self._words[heading] += len(filled if dates else " ".join(filled).split())
                self._filled[heading] += len(filled)

    def named(self, asked: str) -> str | None:
        """The column that was `asked` for, or else the one that is headed as text."""
        words = self._words
        if asked:
            alike = (heading for heading in words if heading.lower() == asked.strip().lower())
            by_place = dict(enumerate(words, 1)).get(int(asked)) if asked.isdecimal() else None
            return asked if asked in words else next(alike, by_place)
        named = [heading for heading in words if heading.lower() in TEXT_HEADINGS]
        obvious = len(named) == 1 and _LEAD * words[named[0]] >= max(words.values())
        return named[0] if obvious else None

    def prose(self, name: str, asked: str) -> str:
        """The column with by far the most prose, unless another was `asked` for in vain."""
        words = self._words
        advice = f"Choose --column from: {', '.join(h[:40] for h in islice(words, 30))}."
        if asked:
            raise NotCorpus(f"{name} has no column {asked!r}. {advice}")
        prose = [h for h, n in words.most_common() if n >= _FEWEST_WORDS * max(self._filled[h], 1)]
        if not prose:
            raise NotCorpus(
                f"{name} has no column of prose. {advice} Counts need --format triples."
            )
        if len(prose) > 1 and words[prose[0]] < _LEAD * words[prose[1]]:
            raise InputError(f"{name} has text in both {prose[0]!r} and {prose[1]!r}. {advice}")
        return prose[0]


def _saving(rows: Iterator[NamedRow], copy: IO[bytes]) -> Iterator[list[NamedRow]]:
    """Yield the rows in batches, and write each batch as a line."""
    while batch := list(islice(rows, SAMPLED_ROWS)):
        copy.write(msgspec.json.encode(batch) + b"\n")
        yield batch


def _saved(copy: IO[bytes]) -> Iterator[NamedRow]:
    copy.seek(0)
    return chain.from_iterable(map(msgspec.json.Decoder(list[NamedRow]).decode, copy))


def _describes_files(sample: list[NamedRow], stems: Collection[str]) -> bool:
    for heading in {heading for row in sample for heading in row.cells}:
        cells = [cell for row in sample if (cell := row.cells.get(heading))]
        known = sum(cell in stems or plain_name(cell[:300]).stem in stems for cell in set(cells))
        if 2 * known > len(cells) or heading.lower() in FILE_HEADINGS:
            return True
    return False


@FORMATS.register("csv")
@dataclass(frozen=True, kw_only=True)
class Csv(Table):
    """A table with a document to a row, separated by commas or semicolons.

    `header` is the header's line, or 0 if there is none.
    """

    separator: str = ""
    header: _Line | None = None

    suffixes: ClassVar[tuple[str, ...]] = (".csv",)

    def rows(self, file: InputFile) -> Iterator[NamedRow]:
        return delimited_rows(file, self.column, self.separator, self.header)


@FORMATS.register("tsv")
class Tsv(Csv):
    """A table with a document to a row, separated by tabs."""

    suffixes = (".tsv", ".tab")


@FORMATS.register("jsonl")
class JsonLines(Table):
    """JSON Lines, with a document to a line."""

    suffixes = (".jsonl", ".ndjson")

    def rows(self, file: InputFile) -> Iterator[NamedRow]:
        return json_lines_rows(file)


@FORMATS.register("json")
class Json(Table):
    """JSON, with a document to each record of its array."""

    suffixes = (".json",)

    def rows(self, file: InputFile) -> Iterator[NamedRow]:
        return json_rows(file)

    def _records(self, file: InputFile, rows: Iterator[NamedRow]) -> Iterator[Record]:
        first = list(islice(rows, 2))
        # A folder's settings and descriptions are single objects too.
        lone = len(first) == 1 and not first[0].cells.keys() & TEXT_HEADINGS and not self.column
        if file.found and (lone or any(row.fault for row in first[:1])):
            raise NotCorpus(f"{file.name} has no records of text. --column names their field.")
        stems = file.stems if file.found else None
        rows = chain(first, rows)
        return table_records(file.name, rows, self.column, file.notes, stems, sparse=True)


@FORMATS.register("parquet")
class Parquet(Table):
    """A Parquet table with a document to a row."""

    suffixes = (".parquet",)
    binary = True

    def rows(self, file: InputFile) -> Iterator[NamedRow]:
        return parquet_rows(file)


@FORMATS.register("xlsx")
@dataclass(frozen=True, kw_only=True)
class Workbook(Table):
    """An Excel workbook with a document to a row, in every sheet that has the text's column."""

    sheet: str = ""
    header: _Line | None = None

    suffixes = (".xlsx", ".xlsm")
    binary = True

    def rows(self, file: InputFile) -> Iterator[NamedRow]:
        return sheet_rows(file, self.column, self.sheet, self.header)
