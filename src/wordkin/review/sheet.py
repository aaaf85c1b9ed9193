"""The bytes of a user's table, in which single cells can be changed.

Every other cell keeps its bytes, so notes survive even if the encoding was guessed wrongly.
"""

import codecs
import io
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.core.spreadsheets import guarded_cell, unguarded
from wordkin.core.tables import Dialect, parse_table, unquoted
from wordkin.core.text import Utf8Blocks, decode

Roles = Mapping[str, Sequence[str]]
Cells = Mapping[str, str]

_BYTE_ORDERS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_LINE_END = re.compile(r"\r\n?|\n")
_TRUTH_VALUES = {"TRUE": "true", "FALSE": "false"}  # as a spreadsheet saves these two words
# How R, too, writes a character that a file's encoding lacks.
_CODE_POINT = re.compile(r"<U\+((?!D[89A-F])(?:10|[1-9A-F])?[0-9A-F]{4})>")


class Splice(NamedTuple):
    """A stretch of a file, and the bytes that replace it."""

    start: int
    end: int
    data: bytes


class Sheet:
    """A table's `data`, with rows numbered from 0 and columns known by their roles."""

    def __init__(self, path: Path, data: bytes, roles: Roles, *, required: int) -> None:
        self.data = bytearray(data)
        blocks = Utf8Blocks(io.BytesIO(data), str(path))
        text = decode(b"".join(blocks), str(path))
        self._table = parse_table(path, text, roles, required=required)
        self.columns, self.header = self._table.columns, self._table.header
        # These codecs treat a byte-order mark as a character, and so neither add nor drop one.
        marked = (name for name in _BYTE_ORDERS if data.startswith("\ufeff".encode(name)))
        self._encoding = next(marked, blocks.encoding)
        self._is_ascii = data.isascii() and self._encoding == "utf-8"
        lines = self._lines()
        ending = _LINE_END.search(lines[0]) if lines else None
        self._line_end = ending[0] if ending else "\n"
        offsets = [0, *accumulate(len(self._encode(line)) for line in lines)]
        rows = self._table.rows
        self._starts = array("q", [offsets[row.line - 1] for row in rows])
        self._ends = array("q", [offsets[row.last_line] for row in rows])

    def take_rows(self, *roles: str) -> Iterator[list[str]]:
        """Give some cells of each row as it was read. This works once, as it frees the rows."""
        rows, places = self._table.rows, [self.columns.get(role, 1 << 30) for role in roles]
        for _, cells, _ in rows:
            width = len(cells)
            yield [_value(cells[at]) if at < width else "" for at in places]
        rows.clear()

    def cells(self, row: int) -> dict[str, str]:
        """Read a row's present text for each role that the table has."""
        raw, _ = self._split(row)
        texts = dict(enumerate(raw[self._table.margin :]))
        return {
            role: _value(" ".join(unquoted(texts.get(at, "").strip()).split()))
            for role, at in self.columns.items()
        }

    def line_numbers(self, rows: Sequence[int]) -> list[int]:
        """Find the line on which each of some rows begins, counting from 1."""
        lines, line, position = {}, 1, 0
        for row in sorted(set(rows)):
            text = self._decode(self.data[position : self._starts[row]])
            line += text.count("\n") + text.count("\r") - text.count("\r\n")
            lines[row], position = line, self._starts[row]
        return [lines[row] for row in rows]

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def is_editable(self) -> bool:
        """Whether a header settles the separator, and a cell can hold spaces."""
        return bool(self.header) and self._table.dialect.separator != " "

    def editable(self, header: Sequence[str]) -> bytes:
        """Give the data a header if it has none, and commas if spaces separate its cells."""
        table, lines = self._table, self._lines()
        mark = "\ufeff" if not lines or lines[0].startswith("\ufeff") else ""
        lines[:1] = [line.removeprefix(mark) for line in lines[:1]]
        dialect = table.dialect
        if dialect.separator == " " or not (self.header or len(self)):
            dialect = Dialect(",")
            plain = [line.rstrip("\r\n") + "\n" for line in lines]
            for row in table.dialect.rows(plain, comments=True):
                lines[row.line - 1] = dialect.join(row.cells).replace("\n", self._line_end)
        if not self.header:
            heading = dialect.join([""] * table.margin + list(header))
            lines[-1:] = [line.rstrip("\r\n") + self._line_end for line in lines[-1:]]
            first = self.line_numbers([0])[0] - 1 if len(self) else len(lines)
            lines.insert(first, heading.replace("\n", self._line_end))
        return self._encode(mark + "".join(lines))

    def edit(self, changed: Mapping[int, Cells], added: Sequence[Cells]) -> Splice | None:
        """Set cells in some rows and add others, and tell which bytes that changes, if any."""
        rows = {row: self._filled(*self._split(row), changed[row]) for row in sorted(changed)}
        blank = [""] * (self._table.margin + len(self.header or ()))
        new_rows = [self._filled(blank, self._line_end, cells) for cells in added]
        if not rows and not new_rows:
            return None
        size = len(self.data)
        start = position = self._starts[min(rows)] if rows else size
        data, growth = bytearray(), {}
        for row, written in rows.items():
            data += self.data[position : self._starts[row]] + written
            position = self._ends[row]
            growth[row] = len(written) - (position - self._starts[row])
        self._shift(growth)
        if new_rows:
            data += self.data[position:]
            position = size
            if not self.data.endswith((self._encode("\n"), self._encode("\r"))):
                data += self._encode(self._line_end)
        for written in new_rows:
            self._starts.append(start + len(data))
            data += written
            self._ends.append(start + len(data))
        self.data[start:position] = data
        if self._is_ascii and not data.isascii():  # Excel knows UTF-8 only by this mark
            self.data[:0], self._is_ascii = codecs.BOM_UTF8, False
            for offsets in (self._starts, self._ends):
                np.frombuffer(offsets, np.int64)[:] += len(codecs.BOM_UTF8)
            return Splice(0, size, bytes(self.data))
        return Splice(start, position, bytes(data))

    def _shift(self, growth: Mapping[int, int]) -> None:
        """Move the offsets of rows, given how many bytes some of them gain, in order."""
        starts, ends = (np.frombuffer(offsets, np.int64) for offsets in (self._starts, self._ends))
        limits = [*growth, len(self)][1:]
        for row, limit, gained in zip(growth, limits, accumulate(growth.values()), strict=True):
            if gained:
                starts[row + 1 : limit + 1] += gained
                ends[row:limit] += gained

    def _split(self, row: int) -> tuple[list[str], str]:
        """Cut a row into its cells as they are written, quotation marks and all, and its ending."""
        text = self._decode(self.data[self._starts[row] : self._ends[row]])
        body, dialect = text.rstrip("\r\n"), self._table.dialect
        mark = re.escape(dialect.separator)
        quoted = r' *"(?:[^"]|"")*" *|' if dialect.quoted else ""
        cells = re.findall(f"({quoted}[^{mark}]*){mark}", body + dialect.separator)
        return cells, text[len(body) :]

    def _filled(self, raw: list[str], ending: str, cells: Cells) -> bytes:
        dialect, raw = self._table.dialect, raw.copy()
        for role, value in cells.items():
            column = self._table.margin + self.columns[role]
            raw += [""] * (column + 1 - len(raw))
            text = "".join(map(self._encodable, guarded_cell(" ".join(value.split()))))
            raw[column] = dialect.join([text]).removesuffix("\n")
        return self._encode(dialect.separator.join(raw) + ending)

    def _encodable(self, character: str) -> str:
        fits = character.encode(self._encoding, "ignore") and character not in "\0\ufeff"
        return character if fits else f"<U+{ord(character):04X}>"

    def _lines(self) -> list[str]:
        return io.StringIO(self._decode(self.data), newline="").readlines()

    def _decode(self, data: bytes | bytearray) -> str:
        return data.decode(self._encoding, "surrogateescape")

    def _encode(self, text: str) -> bytes:
        return text.encode(self._encoding, "surrogateescape")


def _value(cell: str) -> str:
    if "<U+" in cell:
        cell = _CODE_POINT.sub(lambda match: chr(int(match[1], 16)), cell)
    return unguarded(cell) if cell.startswith("'") else _TRUTH_VALUES.get(cell, cell)
