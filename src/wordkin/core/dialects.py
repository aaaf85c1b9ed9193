"""Users' tables as text: finding the separator and the header, and splitting rows into cells.

Every reader of a table calls `detect_dialect` and `find_header` on its first lines.
"""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from wordkin.core.errors import InputError, unknown
from wordkin.core.strings import normalize

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
SAMPLED_ROWS = 200

_MARKS = "\t;|,"
_SAMPLED_CHARACTERS = 100_000  # below the csv module's limit on a cell
LONGEST_PREAMBLE = 10
_SEP_LINE = re.compile(r'"?sep=(.)"?[\s,;]*$', re.MULTILINE)  # Excel's way to state the separator
_COMMENT = re.compile(r"#+ +\S")
_SENTENCE = re.compile(r"(\S+\s+){2,}\S*[.!]\W*$|(\S+\s+){6,}\S*[^?:\s]$")

# Gives the position of each role that a row names as a header, and nothing for any other row.
ColumnFinder = Callable[[list[str]], Mapping[str, int]]


class Row(NamedTuple):
    """Cells, and the first and last line that they stand on, counted from 1."""

    line: int
    cells: list[str]
    last_line: int


@dataclass(frozen=True)
class Dialect:
    """How a table is written. A space as the `separator` stands for any run of spaces and tabs.

    Where cells are `quoted` as in CSV, they may hold separators and line ends. Elsewhere a row is
    a line, and a lone quotation mark is text.
    """

    separator: str = ","
    quoted: bool = True

    @property
    def name(self) -> str:
        """The separator in a word."""
        return next((n for n, mark in SEPARATORS.items() if mark == self.separator), self.separator)

    def rows(
        self, lines: Iterable[str], file: str = "", *, comments: bool = False
    ) -> Iterator[Row]:
        """Split lines, which end in line feeds, into the rows that are not empty.

        An unclosed quotation mark is an error that names the `file`. A sample has no such name,
        and may end anywhere. With `comments`, rows that begin with ``# `` are left out.
        """
        last = 0

        def data() -> Iterator[str]:
            for at, line in enumerate(lines):
                aside = (comments and _COMMENT.match(line)) or (not at and _SEP_LINE.match(line))
                if aside and at == last:  # not inside a quoted cell
                    yield "\n"
                else:  # the csv module allows no space after a closing quotation mark
                    yield line.rstrip(" \n") + "\n" if line.endswith(" \n") else line

        reader = csv.reader(
            data(), delimiter=self.separator, skipinitialspace=self.quoted, strict=bool(file)
        )
        try:
            for cells in reader if self.quoted else map(self._split, data()):
                first, last = last + 1, reader.line_num or last + 1
                if any(map(str.strip, cells)):
                    yield Row(first, cells, last)
        except csv.Error:
            problem = "a quotation mark is not closed at a cell's end."
            raise InputError.at(file, last + 1, problem) from None

    def sample(self, text: str) -> list[Row]:
        """Read the first rows of a text."""
        return list(islice(self.rows(split_lines(text[:_SAMPLED_CHARACTERS])), SAMPLED_ROWS))

    def join(self, cells: Iterable[str]) -> str:
        """Write cells as a line. Unless it is `quoted`, no cell may hold a separator."""
        special = re.compile(f'["\n{re.escape(self.separator)}]')
        written = ('"' + c.replace('"', '""') + '"' if special.search(c) else c for c in cells)
        return self.separator.join(written) + "\n"

    def _split(self, line: str) -> list[str]:
        if self.separator == " ":
            return list(map(unquoted, re.split("[ \t]+", line.strip(" \t\n"))))
        return [unquoted(cell.strip(" ")) for cell in line.rstrip("\n").split(self.separator)]


def detect_dialect(
    file: str, text: str, find: ColumnFinder, *, min_columns: int = 1, separator: str = ""
) -> Dialect:
    """Tell from the start of a file's text how its table is written.

    A `separator` that the user has named is kept. A table of one column counts as tab-separated.
    """
    text = text[:_SAMPLED_CHARACTERS]
    if separator:
        if separator not in SEPARATORS:
            raise unknown("separator", separator, SEPARATORS)
        return _dialect(SEPARATORS[separator], text)
    if stated := _SEP_LINE.match(text):
        return _dialect(stated[1], text)
    # In "Paris, Texas" and in prose, a space follows the mark.
    unpunctuated = re.sub(r'(?<!")[,;] ', " ", text)
    written = {mark: _dialect(mark, text).sample(text) for mark in _MARKS}
    bare = {mark: _dialect(mark, text).sample(unpunctuated) for mark in _MARKS}

    def splits_most(rows: list[Row]) -> bool:
        # Only in a table of several columns can a title be told from a row.
        rows = rows[min(len(rows) // 2, LONGEST_PREAMBLE) :] if min_columns > 1 else rows
        return 2 * sum(len(row.cells) >= max(min_columns, 2) for row in rows) > len(rows)

    def is_named_in_header(mark: str) -> bool:
        top = written[mark][:LONGEST_PREAMBLE]
        first = any(len(row.cells) > 1 and find(row.cells) for row in bare[mark][:1])
        return first or any(len(find(row.cells)) > 1 for row in top)

    def is_spaced_out(mark: str) -> bool:
        if not splits_most(rows := written[mark]):
            return False
        headed = len(rows[0].cells) > 1 and (find(rows[0].cells) or _header_evidence(rows) > 0)
        return min_columns > 1 or bool(headed)

    marks = list(filter(is_named_in_header, _MARKS))
    top = written["\t"][:2]
    if not marks and [row.line for row in top] == [1, 2] and find(top[0].cells):
        return _dialect("\t", text)  # the header of a single column
    marks = (
        marks
        or [mark for mark in _MARKS if splits_most(bare[mark])]
        or list(filter(is_spaced_out, _MARKS))
    )
    if not marks:
        if min_columns == 1:
            return _dialect("\t", text)
        commonest = max(_MARKS, key=text.count)
        if splits_most((spaced := _dialect(" ", text)).sample(text)) or commonest not in text:
            return spaced
        marks = [commonest]  # so that an error names the row that is short
    if len(marks) > 1 and marks[0] != "\t":  # no one types a tab inside a cell
        return Dialect(_most_regular(file, unpunctuated, marks))
    return _dialect(marks[0], text)


def _dialect(separator: str, text: str) -> Dialect:
    """Between tabs, quoting is CSV's only if all cells that open with a quotation mark close."""
    if separator != "\t" or '"' not in text:
        return Dialect(separator, quoted=separator not in " \t")
    opening = r'(?m)(?:^|\t)"'
    rest, closed = re.subn(opening + r'(?!\t)(?:[^"]|"")*+(?:"(?=\t|$)|\Z)', "", text)
    # Only the sample's end may leave one open, and only if others have shown the convention.
    return Dialect("\t", quoted=closed > text.count('"') % 2 and not re.search(opening, rest))


def _most_regular(file: str, text: str, marks: list[str]) -> str:
    """Find the mark that gives the most rows of one shape, by CleverCSV's measure.

    The other half of that measure, the share of cells of a known type, counts against prose.
    """
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    if not re.search(r"\D,|,\D", text):  # decimal commas
        marks = [mark for mark in marks if mark != ","]
    scores = {mark: pattern_score(text, SimpleDialect(mark, '"', "")) for mark in marks}
    best, *tied = (mark for mark in marks if scores[mark] == max(scores.values()))
    if tied:
        raise InputError(
            f"{file} may be separated by {best!r} or by {tied[0]!r}. Say which in a first line "
            f'"sep={best}" or, for a corpus, as in --format "csv(separator={Dialect(best).name})".'
        )
    return best


def find_header(
    rows: Sequence[Row], find: ColumnFinder, *, min_columns: int = 1, guess: bool = False
) -> tuple[Row | None, int]:
    """Find the header among a table's first rows, and the index of the first row of data.

    Titles and notes above are neither. With `guess`, a header needs no heading that `find` knows.
    """
    top = rows[:LONGEST_PREAMBLE]
    widths = [sum(bool(cell.strip()) for cell in row.cells) for row in top]
    gap_below = [below.line > row.last_line + 1 for row, below in pairwise(top)] + [False]
    for at, row in enumerate(top):
        # A lone "word" or "text" further down is data.
        above = max(widths[:at], default=0)
        stands_out = above < widths[at] or (above == 1 and gap_below[at - 1])
        named = len(find(row.cells))
        if named == 1 and widths[at] > 1 and not guess:  # the lower row of a header in two
            stands_out |= _header_evidence(rows[at:]) > 0
        if named >= (1 if stands_out else 2):
            return row, at + 1
    # A title has one cell, or too few and a gap below. Any other short row lacks a value.
    titles = [
        w == 1 or (w < min_columns and gap) for w, gap in zip(widths, gap_below, strict=False)
    ]
    start = titles.index(False) if False in titles else 0
    if guess and rows and _header_evidence(rows[start:]) >= 0:
        return rows[start], start + 1
    return None, start if min_columns > 1 else 0


def _header_evidence(rows: Sequence[Row]) -> int:
    """1 if the first row is unlike those below, -1 if it is like data, and 0 if nothing tells."""
    columns = [
        (head.strip()[:200], [c for row in rows[1:] for c in row.cells[at : at + 1] if c.strip()])
        for at, head in enumerate(rows[0].cells)
        if head.strip()
    ]
    if any(number(head) is not None for head, _ in columns):
        return -1
    votes = set()
    for head, cells in columns:
        words = len(head.split())
        usual = median(len(cell[:200].split()) for cell in cells) if cells else 0
        numeric = 2 * sum(cell.lstrip(" -")[:1].isdigit() for cell in cells) > len(cells)
        if numeric and not head[0].isdigit():
            return 1
        # Over a single column, a heading read as text costs nothing, and a lost text does.
        alike = (
            words > 1 if len(columns) == 1 else words > 2 and (2 * words > usual or head.islower())
        )
        if head.endswith(("?", ":")) and 2 * sum(c.endswith(head[-1]) for c in cells) <= len(cells):
            votes.add(1)  # a survey's question
        elif _SENTENCE.match(head) or (usual >= 3 and alike):
            votes.add(-1)
        elif usual >= 3:
            votes.add(1)
    return min(votes, default=0)


def by_headings(roles: Mapping[str, Sequence[str]], required: int = 0) -> ColumnFinder:
    """Know each role by its name or its other headings. A header has the first `required` roles."""

    def plain(heading: str) -> str:
        return re.sub(r"[\W_]+", "", normalize(heading[:200]).lower())

    names = {role: [*filter(None, map(plain, (role, *others)))] for role, others in roles.items()}

    def find(cells: list[str]) -> dict[str, int]:
        headings = list(map(plain, cells))
        found = {
            role: headings.index(known[0])
            for role in roles
            if (known := [name for name in names[role] if name in headings])
        }
        return found if all(role in found for role in list(roles)[:required]) else {}

    return find


def typed_dialect(path: Path, lines: Sequence[str], find: ColumnFinder, required: int) -> Dialect:
    """Detect the dialect of a table that may have comments."""
    sample = "".join("\n" if _COMMENT.match(line) else line for line in lines[: 5 * SAMPLED_ROWS])
    return detect_dialect(str(path), sample, find, min_columns=required)


def empty_margin(rows: Iterable[Row]) -> int:
    """Count the columns on the left that are empty in every row."""
    return min((next((i for i, c in enumerate(r.cells) if c.strip()), 0) for r in rows), default=0)


def number(cell: str) -> float | None:
    """Read a finite number, with a decimal point or a decimal comma, or else give None."""
    try:
        value = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def unquoted(cell: str) -> str:
    """Remove the quotation marks that a spreadsheet has put around a cell. A lone one is text."""
    wrapped = len(cell) > 1 and cell[0] == cell[-1] == '"'
    if wrapped and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    return cell


def split_lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.removesuffix("\n").split("\n") if text]
