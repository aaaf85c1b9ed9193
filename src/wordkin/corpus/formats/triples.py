"""Counts made elsewhere: word, relation, context and count, or word-context pairs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from wordkin.core.dialects import (
    SEPARATORS,
    Dialect,
    Row,
    by_headings,
    detect_dialect,
    empty_margin,
    find_header,
    unquoted,
)
from wordkin.core.errors import InputError, OptionError
from wordkin.core.tokens import NONE
from wordkin.corpus.columns import Column, parse_layout, split_columns
from wordkin.corpus.document_table import Document, document_table
from wordkin.corpus.formats.base import FORMATS, SKIP_ADVICE, Format, ParseOptions
from wordkin.corpus.input_file import InputFile
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import JoinedPieces, Piece, Shard

_HEADINGS = {
    "word": "word target lemma term headword jo word1 w w1 head",
    "relation": "relation rel deprel dep gr dependency gramrel",
    "context": "context feature ctx bim collocate word2 w2 dependent",
    "count": "count counts freq frequency n f occurrences total",
}
_named_columns = by_headings({role: names.split() for role, names in _HEADINGS.items()})
_NUMBER = re.compile(r"[-+−]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
_COUNT_FIRST = r"^ *(\d+) +"
_LARGEST_COUNT = 10**13  # so that no sum overflows


@FORMATS.register("triples")
@dataclass(frozen=True, kw_only=True)
class Triples(Format):
    """Word, relation, context and count. The relation and the count may be missing.

    `skip` counts the lines above the data. With `uniq`, a count and a space come before the tabs.
    """

    layout: str = ""
    separator: str = ""
    skip: int = 0
    uniq: bool = False

    suffixes = (".triples", ".pairs", ".sm", ".contexts")
    shard_bytes = 32 << 20

    def settings(self, file: InputFile) -> dict[str, Any]:
        text = file.start
        dialect = detect_dialect(
            file.name, text, _header_columns, min_columns=2, separator=self.separator
        )
        lines = [line for line in text.split("\n", 500)[:500] if line.strip()]
        uniq = dialect.name != "space" and all(re.match(_COUNT_FIRST + r"\S", n) for n in lines)
        if uniq:
            text = re.sub(f"(?m){_COUNT_FIRST}", rf"\1{dialect.separator}", text)
        # A row is a line here, so between tabs a quotation mark never opens a cell.
        rows = Dialect(dialect.separator, quoted=dialect.name not in ("tab", "space")).sample(text)
        for row in rows:
            row.cells[:] = map(str.strip, row.cells)
            while not row.cells[-1]:
                row.cells.pop()
        skip, header = _preamble(rows)
        data = [row for row in rows if row.line > skip]
        # The first line of such a cell would pass for a title.
        broken = rf'(?m)^"[^"\n]*\n[^"]*"{re.escape(dialect.separator)}'
        for cell in re.finditer(broken, "\n".join(text.split("\n", skip + 1)[: skip + 1])):
            if data and not header and not self.skip and text.count("\n", 0, cell.end()) == skip:
                problem = "a quoted word holds a line break. Put each row on one line."
                raise InputError.at(file.name, text.count("\n", 0, cell.start()) + 1, problem)
        if self.layout:
            layout = parse_layout(self.layout, tuple(_HEADINGS))
            if not {"word", "context"} <= set(layout):
                raise OptionError(f"--layout {self.layout} needs a word and a context.")
        else:
            counted_first = uniq or all(re.match(r" +\d+ ", line) for line in lines)
            layout = header or _layout(file.name, data, counted_first)
        skip = self.skip or skip
        return {"layout": ",".join(layout), "separator": dialect.name, "skip": skip, "uniq": uniq}

    def read(self, pieces: Sequence[Piece], reading: ParseOptions) -> Shard:
        lines = JoinedPieces([replace(piece, data=self._tabbed(piece)) for piece in pieces])
        layout = self.layout.split(",")
        found, widths = split_columns(lines, range(len(layout) - self.uniq))
        if self.uniq:
            count = found[0].mapped(lambda s: s.str.extract(_COUNT_FIRST).fill_null(""))
            found[:1] = count, found[0].mapped(lambda s: s.str.replace(_COUNT_FIRST, ""))
        found = [column.mapped(_unquoted) for column in found]
        columns = {role: c for role, c in zip(layout, found, strict=True) if role != "_"}
        filled = {role: column.each(lambda s: s != "") for role, column in columns.items()}
        is_data = np.any(list(filled.values()), axis=0)
        for piece, row in zip(pieces, lines.first_rows, strict=True):
            if (above := self.skip + 1 - piece.line) > 0:
                is_data[row : row + min(above, len(piece.data.split(b"\n", above)))] = False
        if self.skip:  # the header comes again where files were joined
            is_data &= ~np.all([_is_heading(c, role) for role, c in columns.items()], axis=0)
        counts = columns["count"].each(self._counts) if "count" in columns else is_data.astype(int)
        misshapen = ~(filled["word"] & filled["context"]) | (widths + self.uniq > len(layout))
        faulty = is_data & (misshapen | (counts < 0))
        if faulty.any() and not reading.skip_bad:
            row = int(faulty.argmax())
            problem = f"expected the columns {self.layout}"
            if not misshapen[row]:
                problem = f"the count {columns['count'].at(row)!r} is not a whole number, 0 or more"
            raise lines.error(row, f"{problem}. {SKIP_ADVICE}")
        rows = np.flatnonzero(is_data & ~faulty)
        relation = columns.get("relation") or Column(np.zeros_like(widths), pl.Series([NONE]))
        words = {"word": columns["word"], "relation": relation, "context": columns["context"]}
        table = pl.DataFrame(
            {role: c[rows].compact().mapped(_or_none).coded() for role, c in words.items()}
        ).with_columns(count=counts[rows].astype(np.int64))
        documents = document_table(Document(piece.file, piece.file) for piece in pieces)
        return Shard(table, documents, Notes(+Counter({"bad rows skipped": int(faulty.sum())})))

    def _tabbed(self, piece: Piece) -> bytes:
        """Rewrite lines with tabs between their cells."""
        mark = SEPARATORS.get(self.separator, self.separator).encode()
        if mark == b" ":
            data = np.frombuffer(piece.data.replace(b" ", b"\t"), np.uint8)
            after_gap = np.append(True, (data[:-1] == ord("\t")) | (data[:-1] == ord("\n")))
            return bytes(data[~(after_gap & (data == ord("\t")))].data)
        if mark == b"\t" or b'"' not in piece.data:
            return piece.data.replace(mark, b"\t")
        piece.text()  # raises if the bytes are not text
        # A separator inside a quoted cell is not one.
        quoted = rb'((?<![^\n%b]) *"(?:[^"\n]|"")*")' % re.escape(mark)
        parts = re.split(quoted, piece.data)
        parts[::2] = [part.replace(mark, b"\t") for part in parts[::2]]
        return b"".join(parts)

    def _counts(self, cells: pl.Series) -> pl.Series:
        """Parse counts, with -1 for all else, such as "1.000", which may be one or a thousand."""
        # Where a semicolon separates the cells, a comma is a decimal mark.
        mark = r"[\s']" if self.separator == "semicolon" else r"[\s',]"
        grouped = cells.str.contains(rf"^[1-9]\d{{0,2}}({mark}\d{{3}})+$")
        cells = cells.str.replace_all(mark, "").zip_with(grouped, cells)
        values = cells.str.replace(r",0{1,2}$", "").cast(pl.Float64, strict=False)
        whole = values.is_between(0, _LARGEST_COUNT) & (values == values.floor())
        whole &= ~cells.str.contains(r"^\d{1,3}\.\d{3}$")
        return values.set(~whole.fill_null(False), -1).cast(pl.Int64)


def _unquoted(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars(" ")
    # Two quotation marks alone are a token: a spreadsheet leaves an empty cell bare.
    quoted = (cells.str.starts_with('"') & (cells != '""')).arg_true()
    return cells.scatter(quoted, pl.Series(map(unquoted, cells.gather(quoted)), dtype=pl.String))


def _is_heading(column: Column, role: str) -> Any:
    return column.each(lambda s: s.str.to_lowercase().is_in(_HEADINGS[role].split()))


def _or_none(cells: pl.Series) -> pl.Series:
    return cells.replace("", NONE)


def _header_columns(cells: list[str]) -> Mapping[str, int]:
    """Data may spell "word" or "head" too, but not without a number, or in every cell."""
    named = _named_columns(cells)
    if any(map(_NUMBER.fullmatch, cells)):
        return {}
    if {"word", "context"} <= set(named):
        return named if "count" in named or len(named) == sum(map(bool, cells)) else {}
    counted = len(cells) > 2 and named.get("count") == len(cells) - 1 and len(cells[-1]) > 1
    return {"count": named["count"]} if counted else {}


def _preamble(rows: list[Row]) -> tuple[int, list[str]]:
    """Count the lines above the data, and give the layout that a header there names."""
    header, start = find_header(rows, _header_columns, min_columns=2)
    if not header:
        return (rows[start].line - 1 if rows else 0), []
    roles = {at: role for role, at in _header_columns(header.cells).items()}
    if len(roles) > 1:
        return header.line, [roles.get(at, "_") for at in range(len(header.cells))]
    # A last cell such as "total" is a heading only above numbers.
    counted = all(_NUMBER.fullmatch(row.cells[-1]) for row in rows[start : start + 6])
    return header.line - (not counted), []


def _layout(name: str, data: list[Row], counted_first: bool) -> list[str]:
    """Guess the roles of columns that have no header."""
    if not data:
        return list(_HEADINGS)
    margin = empty_margin(data)
    rows = [row.cells[margin:] for row in data]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    rows = [row for row in rows if len(row) == width]

    def numeric(column: int) -> bool:
        return 2 * sum(bool(_NUMBER.fullmatch(row[column])) for row in rows) >= len(rows)

    first = counted_first or (numeric(0) and not numeric(-1))
    last = not first and (numeric(-1) or width == 4)
    words = {2: ["word", "context"], 3: ["word", "relation", "context"]}.get(width - first - last)
    if not words:
        raise InputError(
            f"{name}: {'  '.join(rows[0])[:80]!r} is not word, relation, context and count. State "
            "the columns, as in --layout word,context,count, with _ for any to ignore."
        )
    return ["_"] * margin + ["count"] * first + words + ["count"] * last
