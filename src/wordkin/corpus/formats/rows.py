"""Large tables as a stream of rows, whatever they were saved as."""

import csv
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from itertools import chain, islice, repeat
from statistics import mode
from typing import Any

import msgspec
import polars as pl

from wordkin.core.dialects import (
    SAMPLED_ROWS,
    ColumnFinder,
    Row,
    by_headings,
    detect_dialect,
    find_header,
)
from wordkin.core.errors import InputError
from wordkin.core.streams import seekable_copy, wrap_read_errors
from wordkin.core.text import ADVICE
from wordkin.corpus.archives import open_zip
from wordkin.corpus.input_file import LONGEST_LINE, InputFile

_CHUNK_ROWS = 10_000
TEXT_HEADINGS = {"text", "texts", "body", "content", "fulltext", "full_text", "texto", "texte"}
NOT_UTF8 = f"this is not UTF-8. {ADVICE}"


class NamedRow(msgspec.Struct, array_like=True, gc=False):
    """Cells by their headings, or else the `fault` that kept them from being read.

    `sheet` is named only in a workbook that has several.
    """

    line: int
    cells: dict[str, str]
    fault: str = ""
    sheet: str = ""


def delimited_rows(
    file: InputFile, column: str, separator: str, header: int | None
) -> Iterator[NamedRow]:
    """Read CSV and its kin. The `separator` and the `header`'s line are detected unless given."""
    find = _known_headings(column)
    dialect = detect_dialect(file.name, file.start, find, separator=separator)
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    rows = dialect.rows(file.lines(errors="surrogateescape"), file.name)
    headings, header_cells, rows = _split_header(file, file.name, rows, find, header)
    if not separator:
        file.chose("separator", dialect.name if len(headings) > 1 else "none")
    width = len(headings)
    for line, cells, _ in rows:
        if len(cells) > width and any(map(str.strip, cells[width:])):
            yield NamedRow(line, {}, f"expected {width} cells, found {len(cells)}.")
        elif not _is_utf8("".join(cells)):
            yield NamedRow(line, {}, NOT_UTF8)
        elif cells != header_cells:  # it comes again where files were joined
            yield NamedRow(line, dict(zip(headings, cells, strict=False)))


def _is_utf8(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def _known_headings(column: str) -> ColumnFinder:
    asked = {} if column.isdecimal() or not column else {column: ()}
    return by_headings({"text": (), "id": (), "file": ("filename",)} | asked)


def _split_header(
    file: InputFile, name: str, rows: Iterator[Row], find: ColumnFinder, line: int | None
) -> tuple[list[str], list[str], Iterator[Row]]:
    """The columns' distinct names, the header's cells, and the rows below it.

    A column without a heading is named by its number. `line` is the header's, or 0 for none.
    """
    first = list(islice(rows, SAMPLED_ROWS))
    if line is None and first:
        header, start = find_header(first, find, guess=True)
        file.notes.chose("header", f"line {header.line}" if header else "none", name)
    else:
        start = sum(row.line <= (line or 0) for row in first)
        header = first[start - 1] if start else None
    # Without a header, the first rows may be shorter than the rest.
    width = mode(len(row.cells) for row in first) if first else 0
    headings: list[str] = []
    for number, cell in enumerate(header.cells if header else [""] * width, 1):
        heading = " ".join(cell.encode(errors="replace").decode().split())
        headings.append(heading if heading and heading not in headings else f"{heading}{number}")
    return headings, header.cells if header else [], chain(first[start:], rows)


def sheet_rows(file: InputFile, column: str, sheet: str, header: int | None) -> Iterator[NamedRow]:
    """Read a workbook's named sheet, or else all the visible ones, from the fullest on."""
    from openpyxl import load_workbook

    with seekable_copy(file.stream) as copy, wrap_read_errors(file.name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        open_zip(copy, file.name)
        book = load_workbook(copy, read_only=True, data_only=True)
        if sheet and sheet not in book.sheetnames:
            raise InputError(f"{file.name} has no sheet {sheet!r}: {', '.join(book.sheetnames)}.")
        sheets: list[Any] = [book[sheet]] if sheet else []
        for each in () if sheet else book.worksheets:
            if each.sheet_state == "visible":
                sheets.append(each)
            else:
                file.notes.skip(f"{file.name}#{each.title}", "a hidden sheet")
        if several := len(sheets) > 1:
            sheets.sort(key=_amount_of_text, reverse=True)
        spellings: dict[str, str] = {}  # so that "Comment" and "comment" are one column
        for each in sheets:
            title = each.title if several else ""
            name = f"{file.name}#{title}" if several else file.name
            find = _known_headings(column)
            headings, header_cells, rows = _split_header(
                file, name, _sheet_cells(each), find, header
            )
            headings = [spellings.get(heading.lower(), heading) for heading in headings]
            spellings |= {heading.lower(): heading for heading in headings}
            for line, cells, _ in rows:
                if cells != header_cells:
                    # A sheet's rows end at their last cell, before or after the header's.
                    named = dict(zip(headings, chain(cells, repeat("")), strict=False))
                    beyond = enumerate(cells[len(headings) :], len(headings) + 1)
                    yield NamedRow(
                        line, {**named, **{str(n): c for n, c in beyond if c}}, "", title
                    )


def _sheet_cells(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write wrong ones
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(map(str.strip, cells := list(map(_as_text, values)))):
            yield Row(line, cells, line)


def _amount_of_text(sheet: Any) -> int:
    return sum(len("".join(row.cells)) for row in islice(_sheet_cells(sheet), SAMPLED_ROWS))


def parquet_rows(file: InputFile) -> Iterator[NamedRow]:
    from polars.exceptions import PanicException

    with seekable_copy(file.stream) as copy, wrap_read_errors(file.name):
        try:
            yield from frame_rows(pl.scan_parquet(copy).collect_batches(chunk_size=_CHUNK_ROWS))
        except PanicException:
            raise InputError(f"Cannot read {file.name}: it is damaged.") from None


def frame_rows(frames: Iterable[pl.DataFrame]) -> Iterator[NamedRow]:
    rows = (row for frame in frames for row in frame.iter_rows(named=True))
    return (NamedRow(number, flat_cells(row)) for number, row in enumerate(rows, 1))


def flat_cells(values: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Join nested keys with dots. In a list of objects, each key's values become paragraphs."""
    cells: dict[str, str] = {}
    for key, value in values.items():
        if isinstance(value, str):
            cells[prefix + key] = value
        elif isinstance(value, dict):
            cells |= flat_cells(value, f"{prefix}{key}.")
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            cells |= _list_cells(value, prefix + key)
        else:
            cells[prefix + key] = _as_text(value)
    return cells


def _list_cells(items: list[Any], key: str) -> dict[str, str]:
    # Chat exports write formatted text as strings mixed with {"type": "bold", "text": "..."}.
    if all(isinstance(item, str) or (isinstance(item, dict) and "type" in item) for item in items):
        runs = [item if isinstance(item, str) else item.get("text", "") for item in items]
        if any(isinstance(item, str) for item in items):
            return {key: "".join(map(_as_text, runs))}
        if any(runs) and all(len(item) == 2 for item in items):
            return {key: " ".join(map(_as_text, runs))}
    columns = defaultdict(list)
    for item in items:
        for heading, cell in flat_cells({key: item}).items():
            columns[heading].append(cell)
    return {heading: "\n\n".join(cells) for heading, cells in columns.items()}


def _as_text(value: object) -> str:
    """A cell's value, as a CSV file would have it."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return " ".join(map(_as_text, value)) if isinstance(value, list) else str(value)
