"""Tab-separated lines to coded columns, in one pass over the bytes.

A CSV reader would make a string for every field, and hide how many fields a line had. Here even
numbers arrive coded, so that checking and parsing are done once per distinct string.
"""

import html
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError, unknown
from wordkin.core.jit import helper, kernel
from wordkin.core.strings import codes as codes_of
from wordkin.core.strings import distinct, encode, from_codes, normalized
from wordkin.corpus.shard import JoinedPieces

Bytes = NDArray[np.uint8]
Codes = NDArray[np.uint32]
U = np.uint64
_ENTITY = r"&(?:\w+|#\w+);"


class Column:
    """A field of each line, as ``strings[codes]``. A missing field is the empty string."""

    def __init__(self, codes: Codes, strings: pl.Series) -> None:
        self.codes, self.strings = codes, strings

    @classmethod
    def of(cls, strings: pl.Series) -> "Column":
        coded = encode(strings)
        return cls(codes_of(coded).astype(np.uint32), distinct(coded))

    def __getitem__(self, rows: NDArray[np.integer]) -> "Column":
        return Column(self.codes.take(rows), self.strings)

    def at(self, row: int) -> str:
        return str(self.strings[int(self.codes[row])])

    def each(self, compute: Callable[[pl.Series], pl.Series]) -> NDArray[Any]:
        """Compute a value for each line, once for each distinct string."""
        values = compute(self.strings).to_numpy(writable=True)
        if values.dtype == np.bool_ and not values.any():
            return np.zeros(len(self.codes), np.bool_)
        return values.take(self.codes) if values.dtype == object else _take(values, self.codes)

    def mapped(self, change: Callable[[pl.Series], pl.Series]) -> "Column":
        return Column(self.codes, change(self.strings))

    def scattered(self, rows: NDArray[np.integer], values: "Column") -> "Column":
        """Put other values in some rows."""
        codes = self.codes.copy()
        codes[rows] = values.codes + np.uint32(len(self.strings))
        return Column(codes, pl.concat([self.strings, values.strings], rechunk=True))

    def replaced(self, mask: NDArray[np.bool_], other: "Column") -> "Column":
        """Take the other column's values where the mask holds."""
        rows = np.flatnonzero(mask)
        return self.scattered(rows, other[rows]) if len(rows) else self

    def filled(self, rows: NDArray[Any], value: str) -> "Column":
        """Put one value in some rows, which may be given as a mask."""
        return self.scattered(rows, Column(np.zeros(1, np.uint32), pl.Series([value])))

    def compact(self) -> "Column":
        """Keep each string that is in use once, and no others."""
        used = np.zeros(len(self.strings), np.bool_)
        used[self.codes] = True
        kept = Column.of(self.strings.filter(used))
        return kept[(np.cumsum(used) - 1).take(self.codes)]

    def coded(self) -> pl.Series:
        """Convert to a coded column of normalised strings."""
        return from_codes(self.codes, normalized(self.strings))


def unescaped(strings: pl.Series) -> pl.Series:
    """Replace XML's entities. None may bring in a line break, which no word holds."""

    def spell(entity: re.Match[str]) -> str:
        return re.sub(r"[\t\n\r]", " ", html.unescape(entity[0]))

    at = strings.str.contains(_ENTITY).arg_true()
    plain = [re.sub(_ENTITY, spell, string) for string in strings.gather(at)]
    return strings.clone().scatter(at, pl.Series(plain, dtype=pl.String))


def parse_layout(text: str, roles: Sequence[str]) -> list[str]:
    """Parse the columns' roles, as in ``word,tag,_,lemma``."""
    layout = [{"form": "word", "pos": "tag"}.get(n, n) for n in re.findall(r"\w+", text.lower())]
    for role in layout:
        if role != "_" and role not in roles:
            raise unknown("column in --layout", role, [*roles, "_"])
        if role != "_" and layout.count(role) > 1:
            raise OptionError(f"--layout {text} has {role} twice.")
    return layout


def split_columns(lines: JoinedPieces, wanted: Sequence[int]) -> tuple[list[Column], Codes]:
    """Extract the wanted fields, counted from 0, and each line's width to its last filled field."""
    data = np.frombuffer(lines.data, np.uint8)
    slots = np.full(max(wanted) + 1, -1, np.int32)
    slots[list(wanted)] = np.arange(len(wanted))
    codes = np.zeros((len(wanted), lines.height), np.uint32)
    widths = np.zeros(lines.height, np.uint32)
    bits = min(19, len(data).bit_length() + 1)
    while not len(spans := _intern_fields(data, slots, codes, widths, bits)):
        bits += 2
    try:
        return [_column(data, spans, column) for column in codes], widths
    except UnicodeDecodeError:
        for piece in lines.pieces:
            piece.text()  # raises, with the line
        raise


def _column(data: Bytes, spans: Codes, codes: Codes) -> Column:
    spelled = _renumber(data, spans, codes).tobytes().decode()
    return Column(codes, pl.Series([spelled]).str.split("\n")[0][:-1].alias(""))


@kernel
def _take(values: NDArray[Any], codes: Codes) -> NDArray[Any]:
    """Look codes up. NumPy would first widen them to 64 bits, which costs more than the look-up."""
    taken = np.empty(len(codes), values.dtype)
    for line in range(len(codes)):
        taken[line] = values[codes[line]]
    return taken


@kernel
def _intern_fields(
    data: Bytes, slots: NDArray[np.int32], codes: Codes, widths: Codes, bits: int
) -> Codes:
    """Number the distinct fields, and return their starts and lengths; nothing if over capacity."""
    table = np.zeros(1 << bits, np.uint32)
    spans = np.zeros((len(table) // 2, 2), np.uint32)
    digests = np.zeros(len(spans), np.uint64)
    known, line, field = 1, U(0), U(0)
    start, digest = U(0), U(0)
    for at in range(U(len(data))):
        byte = data[at]
        if byte > 10 or byte < 9:
            digest = (digest << U(8) | digest >> U(56)) ^ U(byte)
            continue
        length = U(at) - start
        if length:
            widths[line] = field + U(1)
        if length and field < U(len(slots)) and slots[field] >= 0:
            place = digest * U(0x9E3779B97F4A7C15) >> U(64 - bits)
            while table[place]:
                # Up to eight bytes, the digest is the field itself.
                code = table[place]
                alike = digests[code] == digest and spans[code, 1] == length
                if alike and (length <= 8 or _same(data, start, U(spans[code, 0]), length)):
                    break
                place = (place + U(1)) & U(len(table) - 1)
            if not table[place]:
                if known == len(spans):
                    return spans[:0]
                table[place], digests[known] = known, digest
                spans[known, 0], spans[known, 1] = start, length
                known += 1
            codes[U(slots[field]), line] = table[place]
        start, digest = U(at) + U(1), U(0)
        line, field = (line + U(1), U(0)) if byte == 10 else (line, field + U(1))
    return spans[:known]


@helper
def _same(data: Bytes, start: np.uint64, other: np.uint64, length: np.uint64) -> bool:
    difference = 0
    for i in range(length):
        difference |= data[start + U(i)] ^ data[other + U(i)]
    return difference == 0


@kernel
def _renumber(data: Bytes, spans: Codes, codes: Codes) -> Bytes:
    """Number one column's strings from 0, in place, and spell them out a line each."""
    numbers = np.zeros(len(spans), np.uint32)
    for code in codes:
        numbers[code] = 1
    used = np.flatnonzero(numbers)
    size = 0
    for number, code in enumerate(used):
        numbers[code] = number
        size += spans[code, 1] + 1
    for line, code in enumerate(codes):
        codes[line] = numbers[code]
    spelled = np.full(size, 10, np.uint8)
    at = 0
    for code in used:
        for i in range(spans[code, 1]):
            spelled[at + i] = data[spans[code, 0] + i]
        at += spans[code, 1] + 1
    return spelled
