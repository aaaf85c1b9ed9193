"""The bytes of a user's table, in which single cells can be changed.

Every other cell keeps its bytes, so notes survive even if the encoding was guessed wrongly.
"""

import codecs
import io
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.core.dialects import (
    SAMPLED_ROWS,
    Dialect,
    by_headings,
    empty_margin,
    find_header,
    typed_dialect,
    unquoted,
)
from wordkin.core.spreadsheets import guarded_cell, unguarded
from wordkin.core.strings import normalize
from wordkin.core.text import Utf8Blocks, decode

Roles = Mapping[str, Sequence[str]]
Cells = Mapping[str, str]

_BYTE_ORDERS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_START_BYTES = 1 << 12
_HEADINGS_COMPARED = 3  # as a later file may have more columns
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
    """A table's `data`, with rows numbered from 0 and columns known by their roles.

    Call `read_rows` first, which finds where each row is.
    """

    def __init__(self, path: Path, data: bytes, roles: Roles, *, required: int) -> None:
        self.data = bytearray(data)
        blocks = Utf8Blocks(io.BytesIO(data), str(path))
        lines = io.StringIO(decode(b"".join(blocks), str(path))).readlines()
        find = by_headings(roles, required)
        self._dialect = typed_dialect(path, lines, find, required)
        rows = self._dialect.rows(lines, str(path), comments=True)
        top = list(islice(rows, SAMPLED_ROWS))
        header, start = find_header(top, find, min_columns=required)
        self.header = header.cells if header else None
        self._margin = empty_margin(top[start:])
        in_order = {role: at for at, role in enumerate(roles, self._margin)}
        self.columns = find(header.cells) if header else in_order
        self._unread = chain(top[start:], rows)
        self._starts, self._ends = array("q"), array("q")

        # These codecs treat a byte-order mark as a character, and so neither add nor drop one.
        marked = (name for name in _BYTE_ORDERS if data.startswith("\ufeff".encode(name)))
        self._encoding = next(marked, blocks.encoding)
        self._is_ascii = data.isascii() and self._encoding == "utf-8"
        ending = _LINE_END.search(data[:_START_BYTES].decode(self._encoding, "ignore"))
        self._line_end = ending[0] if ending else "\n"

    def read_rows(self, *roles: str) -> Iterator[tuple[str, ...]]:
        """Give each row's text for two or more roles, once."""
        offsets = [0, *accumulate(map(len, map(self._encode, self._lines())))]
        # A role that the table lacks is read from the padding.
        pick = itemgetter(*(self.columns.get(role, -1) for role in roles))
        padding, value = [""] * (max(self.columns.values()) + 1), cache(_value)
        headings = self.header and pick(self.header + padding)[:_HEADINGS_COMPARED]
        for line, cells, last_line in self._unread:
            # The header comes again where files were joined.
            if (picked := pick(cells + padding))[:_HEADINGS_COMPARED] != headings:
                self._starts.append(offsets[line - 1])
                self._ends.append(offsets[last_line])
                yield tuple(map(value, picked))

    def cells(self, row: int) -> dict[str, str]:
        """Read a row's present text for each role that the table has."""
        raw = dict(enumerate(self._split(row)[0]))
        return {r: _value(unquoted(raw.get(at, "").strip())) for r, at in self.columns.items()}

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
        return bool(self.header) and self._dialect.separator != " "

    def editable(self, header: Sequence[str]) -> bytes:
        """Give the data a header if it has none, and commas if spaces separate its cells."""
        lines = self._lines()
        mark = "\ufeff" if not lines or lines[0].startswith("\ufeff") else ""
        lines[:1] = [line.removeprefix(mark) for line in lines[:1]]
        dialect = self._dialect
        if dialect.separator == " " or not (self.header or len(self)):
            dialect = Dialect(",")
            plain = [line.rstrip("\r\n") + "\n" for line in lines]
            for row in self._dialect.rows(plain, comments=True):
                lines[row.line - 1] = dialect.join(row.cells).replace("\n", self._line_end)
        if not self.header:
            heading = dialect.join([""] * self._margin + list(header))
            lines[-1:] = [line.rstrip("\r\n") + self._line_end for line in lines[-1:]]
            first = self.line_numbers([0])[0] - 1 if len(self) else len(lines)
            lines.insert(first, heading.replace("\n", self._line_end))
        return self._encode(mark + "".join(lines))

    def edit(self, changed: Mapping[int, Cells], added: Sequence[Cells]) -> Splice | None:
        """Set cells in some rows and add others, and tell which bytes that changes, if any."""
        rows = {row: self._filled(*self._split(row), changed[row]) for row in sorted(changed)}
        blank = [""] * len(self.header or ())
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
        body, dialect = text.rstrip("\r\n"), self._dialect
        mark = re.escape(dialect.separator)
        quoted = r' *"(?:[^"]|"")*" *|' if dialect.quoted else ""
        cells = re.findall(f"({quoted}[^{mark}]*){mark}", body + dialect.separator)
        return cells, text[len(body) :]

    def _filled(self, raw: list[str], ending: str, cells: Cells) -> bytes:
        dialect, raw = self._dialect, raw.copy()
        for role, value in cells.items():
            column = self.columns[role]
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
    """Find the text that a cell stands for."""
    text = " ".join(normalize(cell).split())
    text = _CODE_POINT.sub(lambda match: chr(int(match[1], 16)), text)
    return unguarded(_TRUTH_VALUES.get(text, text))
