"""Counts made elsewhere: word, relation, context and count, or word-context pairs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from wordkin.core.cells import unquoted
from wordkin.core.errors import InputError, OptionError
from wordkin.core.tokens import NONE
from wordkin.corpus.columns import Column, parse_layout, split_columns
from wordkin.corpus.documents import Document, document_table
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
_ROLE_OF = {name: role for role, names in _HEADINGS.items() for name in names.split()}
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_NUMBER = re.compile(r"[-+−]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
_COUNT_FIRST = r"^ *(\d+) +"
_LARGEST_COUNT = 10**13  # so that no sum overflows
_SAMPLED_LINES, _LONGEST_PREAMBLE = 500, 6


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
        lines = file.start.split("\n", _SAMPLED_LINES)[:_SAMPLED_LINES]
        filled = [line for line in lines if line.strip()]
        if self.separator and self.separator not in _SEPARATORS:
            raise OptionError(f"The separator is one of: {', '.join(_SEPARATORS)}.")
        separator = self.separator or _separator(filled)
        uniq = separator != "space" and all(re.match(_COUNT_FIRST + r"\S", n) for n in filled)
        rows = {
            number: cells
            for number, line in enumerate(lines)
            if any(cells := _cells(line, separator, uniq))
        }
        skip, header = _top(rows)
        data = [cells for number, cells in rows.items() if number >= skip]
        if self.layout:
            layout = parse_layout(self.layout, tuple(_HEADINGS))
            if not {"word", "context"} <= set(layout):
                raise OptionError(f"--layout {self.layout} needs a word and a context.")
        else:
            counted_first = uniq or all(re.match(r" +\d+ ", line) for line in filled)
            layout = header or _layout(file.name, data, counted_first)
        skip = self.skip or skip
        return {"layout": ",".join(layout), "separator": separator, "skip": skip, "uniq": uniq}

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
        """The same lines, with tabs between their cells."""
        mark = _SEPARATORS[self.separator].encode()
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
        """-1 for what is not a count. "1.000" may be one or a thousand, so it is not."""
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


def _separator(lines: list[str]) -> str:
    """The first mark that most lines have."""
    having = {name: sum(mark in line for line in lines) for name, mark in _SEPARATORS.items()}
    most = (name for name in having if 2 * having[name] > len(lines))
    # Under a title, the last line tells.
    last = (name for name, mark in _SEPARATORS.items() if lines and mark in lines[-1])
    found = next(most, "space")
    return next(last, "tab") if found == "space" and len(lines) < 2 * _LONGEST_PREAMBLE else found


def _cells(line: str, separator: str, uniq: bool) -> list[str]:
    mark = _SEPARATORS[separator]
    line = re.sub(_COUNT_FIRST, rf"\1{mark}", line[:10_000]) if uniq else line[:10_000]
    if separator == "space":
        cells = re.split("[ \t]+", line.strip(" \t"))
    elif separator == "tab":
        cells = [unquoted(cell.strip(" ")) for cell in line.split("\t")]
    else:
        reader = csv.reader(io.StringIO(line), delimiter=mark, skipinitialspace=True)
        cells = [cell.strip() for cell in next(reader, [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _top(rows: dict[int, list[str]]) -> tuple[int, list[str]]:
    """How many lines stand above the data, and the layout that a header there names."""
    first = list(rows.items())[:_LONGEST_PREAMBLE]
    for number, cells in first:
        roles = [_ROLE_OF.get(re.sub(r"[\W_]", "", cell.lower()), "_") for cell in cells]
        named = [role for role in roles if role != "_"]
        # Data may spell "word" or "head" too, but not without a number, or in every cell.
        plain = not any(map(_NUMBER.fullmatch, cells)) and len(set(named)) == len(named)
        if plain and {"word", "context"} <= set(named) and ("count" in named or roles == named):
            return number + 1, roles
        if plain and roles[-1] == "count" and len(cells) > 2 and len(cells[-1]) > 1:
            below = [row for at, row in rows.items() if at > number]
            if all(_NUMBER.fullmatch(row[-1]) for row in below[:_LONGEST_PREAMBLE]):
                return number + 1, []
    # A title or a note is a single cell, where the rows below have several.
    return next((number for number, cells in first if len(cells) > 1), 0), []


def _layout(name: str, rows: list[list[str]], counted_first: bool) -> list[str]:
    if not rows:
        return list(_HEADINGS)
    margin = min(next(i for i, cell in enumerate(row) if cell) for row in rows)
    rows = [row[margin:] for row in rows]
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
