"""Large tables as a stream of rows, whatever they were saved as."""

import csv
import re
import shutil
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import msgspec
import polars as pl

from wordkin.core.cells import csv_rows, unquoted
from wordkin.core.errors import InputError
from wordkin.core.streams import wrap_read_errors
from wordkin.corpus.input_file import LONGEST_LINE, InputFile
from wordkin.corpus.listing import open_zip

_LONGEST_PREAMBLE = 10
_CHUNK_ROWS = 10_000


class Row(NamedTuple):
    """Cells by their headings, or else the `fault` that kept them from being read."""

    line: int
    cells: dict[str, str]
    fault: str = ""


def delimited_rows(file: InputFile, usual: str, heading: str = "") -> Iterator[Row]:
    """CSV and its kin. `usual` is the separator that the file's name suggests."""
    lines = file.start.split("\n", 200)[:200]
    stated = re.fullmatch(r'"?sep=(.)"?\s*', lines[0])
    separator = stated[1] if stated else _separator(lines, usual)
    if separator != "\t" or _is_quoted(file.start):
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        rows = csv_rows(file.name, file.lines(), separator)
    else:
        split = (line[:-1].split("\t") for line in file.lines())
        rows = enumerate(([unquoted(cell.lstrip(" ")) for cell in row] for row in split), 1)
    return _under_header(islice(rows, bool(stated), None), heading)


def _separator(lines: list[str], usual: str) -> str:
    """The mark that gives a header, and the most rows of the header's width."""

    def agreement(mark: str) -> tuple[int, int]:
        rows = [r for r in csv.reader((n[:20_000] for n in lines), delimiter=mark) if any(r)]
        widths = Counter(map(len, rows))
        heads = [len(row) for row in rows[:_LONGEST_PREAMBLE] if len(row) > 1]
        fitting = max((widths[width] for width in heads), default=0)
        # Commas in prose may agree by chance, but spaces follow them, and the header has none.
        first = bool(rows) and len(rows[0]) > 1 and 2 * widths[len(rows[0])] >= len(rows)
        prose = 2 * sum(f"{mark} " in line for line in lines) > sum(mark in n for n in lines)
        return first, fitting if first or (2 * fitting > len(rows) and not prose) else 0

    scores = {mark: agreement(mark) for mark in dict.fromkeys([usual, "\t", ";", ",", "|"])}
    best = max(scores, key=scores.__getitem__)
    header = next((line for line in lines if line.strip()), "")
    # In a table of one column, every mark but a tab is part of the text.
    return best if scores[best][1] else usual if usual in header else "\t"


def _is_quoted(start: str) -> bool:
    """Whether tab-separated cells that open with a quotation mark all close as in CSV."""
    opening = r'(?m)(?:^|\t)"'
    rest, closed = re.subn(opening + r'(?:[^"]|"")*+(?:"(?=\t|$)|\Z)', "", start)
    # Only the sample's end may leave one open, and only if others have shown the convention.
    return closed > start.count('"') % 2 and not re.search(opening, rest)


def _under_header(rows: Iterable[tuple[int, list[str]]], heading: str) -> Iterator[Row]:
    """Find the header below any title. A table that has none gets the headings 1, 2 and so on."""
    filled = ((line, cells) for line, cells in rows if "".join(cells).strip())
    first = list(islice(filled, 4 * _LONGEST_PREAMBLE))
    if not first:
        return
    sizes = [sum(bool(cell.strip()) for cell in cells) for _, cells in first]
    top = 0
    if sizes[0] == 1 and not {"text", heading.lower() or "text"} & {*map(str.lower, first[0][1])}:
        wide = (i for i, size in enumerate(sizes[:_LONGEST_PREAMBLE]) if size > 1)
        top = next((i for i in wide if _is_header(first[i][1], heading)), 0)
    header = first[top][1]
    if headed := _is_header(header, heading):
        top += 1
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) if headed else ""
        names.append(name if name and name not in names else f"{name}{number}")
    for line, cells in chain(first[top:], filled):
        if any(cells[len(names) :]):
            yield Row(line, {}, f"expected {len(names)} cells, found {len(cells)}.")
        elif not headed or cells != header:
            yield Row(line, dict(zip(names, cells, strict=False)))


def _is_header(cells: list[str], heading: str) -> bool:
    """Headings are neither numbers nor sentences, though in a survey they are questions."""
    data = re.compile(r"\s*-?\d[\d.,]*\s*$|\s*(\S+\s+){2,}\S*[.!]\W*$|\s*(\S+\s+){6,}\S*[^?\s]\s*$")
    cells = [cell.strip()[:200] for cell in cells]
    known = {"text", "id", "file", "filename", *([] if heading.isdigit() else [heading.lower()])}
    return any(c and c.lower() in known for c in cells) or not any(map(data.match, cells))


def sheet_rows(file: InputFile, sheet: str = "", heading: str = "") -> Iterator[Row]:
    """A workbook's named sheet, or else the visible one whose first rows hold the most text."""
    from openpyxl import load_workbook

    with _seekable(file) as copy, wrap_read_errors(file.name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        open_zip(copy, file.name)
        book = load_workbook(copy, read_only=True, data_only=True)
        if sheet and sheet not in book.sheetnames:
            raise InputError(f"{file.name} has no sheet {sheet!r}: {', '.join(book.sheetnames)}.")
        visible = (s for s in book.worksheets if s.sheet_state == "visible")
        chosen = book[sheet] if sheet else max(visible, key=_amount_of_text)
        yield from _under_header(enumerate(_sheet_cells(chosen), 1), heading)


def _sheet_cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write wrong ones
    return (list(map(_spelled, row)) for row in sheet.iter_rows(values_only=True))


def _amount_of_text(sheet: Any) -> int:
    return sum(len("".join(cells)) for cells in islice(_sheet_cells(sheet), 500))


def json_rows(file: InputFile) -> Iterator[Row]:
    """An object to a line. Nested keys are joined with dots, and a bare string is a text."""
    decode = msgspec.json.Decoder().decode
    for line, text in enumerate(file.lines(), 1):
        if text.isspace():
            continue
        try:
            value = decode(text)
            cells = _flat({"text": value} if isinstance(value, str) else value)
        except (msgspec.DecodeError, RecursionError, AttributeError):
            yield Row(line, {}, "this is not one JSON object.")
        else:
            yield Row(line, cells)


def parquet_rows(file: InputFile) -> Iterator[Row]:
    from polars.exceptions import PanicException

    with _seekable(file) as copy, wrap_read_errors(file.name):
        try:
            yield from frame_rows(pl.scan_parquet(copy).collect_batches(chunk_size=_CHUNK_ROWS))
        except PanicException:
            raise InputError(f"Cannot read {file.name}: it is damaged.") from None


def frame_rows(frames: Iterable[pl.DataFrame]) -> Iterator[Row]:
    rows = (row for frame in frames for row in frame.iter_rows(named=True))
    return (Row(number, _flat(row)) for number, row in enumerate(rows, 1))


def _flat(values: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in values.items():
        if isinstance(value, dict):
            cells |= _flat(value, f"{prefix}{key}.")
        else:
            cells[prefix + key] = value if isinstance(value, str) else _spelled(value)
    return cells


def _spelled(value: object) -> str:
    """A cell's value, as a CSV file would have it."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return " ".join(map(_spelled, value)) if isinstance(value, list) else str(value)


@contextmanager
def _seekable(file: InputFile) -> Iterator[IO[bytes]]:
    """These formats keep their index at the end, and the file may be a stream from an archive."""
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file.stream, copy)
        copy.seek(0)
        yield copy
