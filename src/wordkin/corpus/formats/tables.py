"""Tables with a document to a row: its text in one column, and its metadata in the others."""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from wordkin.core.errors import InputError
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.rows import Row, delimited_rows, json_rows, parquet_rows, sheet_rows
from wordkin.corpus.formats.text import Record, Records
from wordkin.corpus.input_file import InputFile, NotCorpus, plain_name

_TEXT_HEADINGS = {"text", "texts", "body", "content", "fulltext", "full_text", "texto", "texte"}
_FILE_HEADINGS = {"file", "filename", "file_name", "file name", "fileid", "file_id", "path"}
_SAMPLED_ROWS = 200
# Prose has so many words to a cell, and is obvious with so many times those of any other column.
_FEWEST_WORDS, _LEAD = 3, 3


@dataclass(frozen=True, kw_only=True)
class Table(Records):
    column: str = ""

    @abstractmethod
    def rows(self, file: InputFile) -> Iterator[Row]: ...

    def check(self, file: InputFile) -> None:
        next(self.records(file), None)

    def records(self, file: InputFile) -> Iterator[Record]:
        stems = file.stems if file.found else None
        return table_records(file.name, self.rows(file), self.column, stems)


def table_records(
    name: str, rows: Iterator[Row], column: str, stems: Collection[str] | None = None
) -> Iterator[Record]:
    """Given the `stems` of the files beside it, a table about those files is not corpus."""
    sample = list(islice(rows, _SAMPLED_ROWS))
    if sample and all(row.fault for row in sample):
        raise InputError.at(name, sample[0].line, sample[0].fault)
    column = _text_column(name, sample, column, stems) if sample else ""
    for line, cells, fault in chain(sample, rows):
        if fault := fault or ("" if column in cells else f"this row has no {column!r}."):
            yield Record("", "", fault=str(InputError.at(name, line, fault)))
        else:
            yield Record(f"{name}#{line}", cells.pop(column), cells)


def _text_column(name: str, sample: list[Row], asked: str, stems: Collection[str] | None) -> str:
    headings = list(dict.fromkeys(heading for row in sample for heading in row.cells))
    listed = ", ".join(heading[:40] for heading in headings[:30])
    if asked:
        places = dict(enumerate(headings, 1))
        alike = (h for h in headings if h.lower() == asked.strip().lower())
        by_place = places.get(int(asked)) if asked.isdecimal() else None
        if found := asked if asked in headings else next(alike, by_place):
            return found
        raise NotCorpus(f"{name} has no column {asked!r}. Choose --column from: {listed}.")
    cells = {h: [row.cells[h] for row in sample if row.cells.get(h)] for h in headings}
    words = {h: sum(len(cell.split()) for cell in cells[h]) for h in headings}
    named = [heading for heading in headings if heading.lower() in _TEXT_HEADINGS]
    if len(named) == 1 and _LEAD * words[named[0]] >= max(words.values()):
        return named[0]
    prose = [h for h in headings if words[h] >= _FEWEST_WORDS * max(len(cells[h]), 1)]
    prose.sort(key=words.__getitem__, reverse=True)
    advice = f"Choose --column from: {listed}."
    if not prose:
        raise NotCorpus(f"{name} has no column of prose. {advice} Counts need --format triples.")
    if stems is not None and any(_names_files(h, cells[h], stems) for h in headings):
        raise NotCorpus(f"{name} describes other files.")
    if len(prose) > 1 and words[prose[0]] < _LEAD * words[prose[1]]:
        raise InputError(f"{name} has text in both {prose[0]!r} and {prose[1]!r}. {advice}")
    return prose[0]


def _names_files(heading: str, cells: list[str], stems: Collection[str]) -> bool:
    known = sum(cell in stems or plain_name(cell[:300]).stem in stems for cell in set(cells))
    return 2 * known > len(cells) or heading.lower() in _FILE_HEADINGS


@FORMATS.register("csv")
class Csv(Table):
    """A table with a document to a row, separated by commas or semicolons."""

    suffixes = (".csv",)

    def rows(self, file: InputFile) -> Iterator[Row]:
        return delimited_rows(file, ",", self.column)


@FORMATS.register("tsv")
class Tsv(Table):
    """A table with a document to a row, separated by tabs."""

    suffixes = (".tsv", ".tab")

    def rows(self, file: InputFile) -> Iterator[Row]:
        return delimited_rows(file, "\t", self.column)


@FORMATS.register("jsonl")
class JsonLines(Table):
    """JSON Lines, with a document to a line."""

    suffixes = (".jsonl", ".ndjson")

    def rows(self, file: InputFile) -> Iterator[Row]:
        return json_rows(file)


@FORMATS.register("parquet")
class Parquet(Table):
    """A Parquet table with a document to a row."""

    suffixes = (".parquet",)
    binary = True

    def rows(self, file: InputFile) -> Iterator[Row]:
        return parquet_rows(file)


@FORMATS.register("xlsx")
@dataclass(frozen=True, kw_only=True)
class Workbook(Table):
    """An Excel sheet with a document to a row: the fullest sheet, unless one is named."""

    sheet: str = ""

    suffixes = (".xlsx", ".xlsm")
    binary = True

    def rows(self, file: InputFile) -> Iterator[Row]:
        return sheet_rows(file, self.sheet, self.column)
