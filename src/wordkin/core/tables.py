"""Small tables that people type or save from a spreadsheet: word lists, rated pairs, reviews.

Cells may be separated by tabs, semicolons, commas, bars or spaces. Empty rows, rows that begin
with ``# ``, and a title or a header above the table are not data.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wordkin.core.cells import csv_rows, unquoted
from wordkin.core.errors import InputError
from wordkin.core.strings import normalize
from wordkin.core.text import read_text

_SEPARATORS = "\t;|,"  # a comma comes last, as it may be a decimal mark beside any other
_LONGEST_PREAMBLE = 6
_WORD = {"word": ["words", "lemma", "lemmas", "term", "terms"]}
_NOT_DATA = re.compile(r"\s*$|#+ +\S|\"?sep=.\"?\s*$")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class TypedTable:
    """A file's rows. `columns` gives the position of each role that the table has.

    To edit the file, one also needs its `separator` (None for spaces) and the `margin` of empty
    columns on its left.
    """

    path: Path
    rows: list[Row]
    header: list[str] | None
    columns: dict[str, int]
    separator: str | None
    margin: int

    def error(self, row: Row, problem: str) -> InputError:
        return InputError.at(self.path, row.line, problem)

    def cell(self, row: Row, role: str) -> str:
        """The row's text for a role, or "" if it has none."""
        column = self.columns.get(role, len(row.cells))
        return row.cells[column] if column < len(row.cells) else ""


def read_table(
    path: Path | str,
    roles: Mapping[str, Sequence[str]],
    *,
    required: int = 1,
    is_data: Callable[[list[str]], bool] | None = None,
    may_be_empty: bool = False,
) -> TypedTable:
    """Read a table whose columns play `roles`, each given with the other headings it may have.

    Every row must have the first `required` roles. A header that names them may put the columns
    in any order; without one they are in the order of `roles`. `is_data` lets a reader tell its
    first row from a title or a header in unforeseen words.
    """
    lines = _lines(Path(path))
    written = [line for line in lines if line]
    separator = _separator_of_header(written, roles) or _separator(written, required)
    return _table(Path(path), lines, separator, roles, required, is_data, may_be_empty)


def _table(
    path: Path,
    lines: list[str],
    separator: str | None,
    roles: Mapping[str, Sequence[str]],
    required: int = 1,
    is_data: Callable[[list[str]], bool] | None = None,
    may_be_empty: bool = False,
) -> TypedTable:
    header, columns = None, {role: column for column, role in enumerate(roles)}
    needed = list(roles)[:required]
    rows, margin = _rows(path, lines, separator)
    for position, row in enumerate(rows[:_LONGEST_PREAMBLE]):
        named = _named_columns(row.cells, roles)
        # In a list of single words, "word" is a heading only at the top or under a title and a gap.
        stands_out = len(named) > 1 or position == 0 or row.line > rows[position - 1].line + 1
        if named and stands_out and all(role in named for role in needed):
            header, columns = row.cells, named
            # A header comes again where files were joined, but a lone heading is a word too.
            rows = [r for r in rows[position + 1 :] if r.cells != header or len(header) == 1]
            break
    else:
        for position, row in enumerate(rows[:_LONGEST_PREAMBLE]):
            if len(row.cells) >= required:
                begins = is_data is None or is_data(row.cells)
            else:  # a title has one cell or a gap below it; anything else lacks a value
                begins = len(row.cells) > 1 and row.line + 1 in (below.line for below in rows)
            if begins:
                rows = rows[position:]
                break
    table = TypedTable(path, rows, header, columns, separator, margin)
    if not rows and not may_be_empty:
        raise InputError(f"{path} has no rows. Each needs: {', '.join(needed)}.")
    for row in rows:
        if missing := [role for role in needed if not table.cell(row, role)]:
            raise table.error(row, f"no {missing[0]}. Each row needs: {', '.join(needed)}.")
    return table


def word_list(given: Iterable[str] | str | Path) -> list[str]:
    """The distinct words of a list, or of the file that holds one."""
    if isinstance(given, str | Path):
        given = _listed(Path(given))
    return sorted({normalize(str(word)) for word in given})


def number(cell: str) -> float | None:
    """The finite number in a cell, with a decimal point or a decimal comma, or else None."""
    try:
        value = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _lines(path: Path) -> list[str]:
    """Those that are not data are emptied, so that the others keep their numbers."""
    lines = normalize(read_text(path)).split("\n")
    return ["" if _NOT_DATA.match(line) else line for line in lines]


def _listed(path: Path) -> list[str]:
    """Each line is an entry, commas and all, unless the file is plainly a table."""
    lines = _lines(path)
    written = [line.strip() for line in lines if line]
    sheet = path.suffix.lower() in (".csv", ".tsv")
    separator = _list_separator(written, sheet)
    if written and not separator and not sheet:
        return [" ".join(unquoted(line).split()) for line in written]
    table = _table(path, lines, separator or "\t", _WORD)
    return [table.cell(row, "word") for row in table.rows]


def _list_separator(lines: list[str], sheet: bool) -> str | None:
    """A tab, the mark in a header, or one that a spreadsheet has put in most lines."""
    for mark in _SEPARATORS:
        # In "Paris, Texas" a space follows the mark, and no quotation mark precedes it.
        bare = [n for n in lines if re.search(rf'[{mark}](?! )|"[{mark}]', n)]
        regular = lines[:1] == bare[:1] or all(mark in line for line in lines)
        headed = bool(lines) and regular and _named_columns(lines[0].split(mark), _WORD)
        tabbed = mark == "\t" and any(mark in line for line in lines)
        if tabbed or (headed and mark in lines[0]) or (sheet and 2 * len(bare) > len(lines)):
            return mark
    return None


def _rows(path: Path, lines: list[str], separator: str | None) -> tuple[list[Row], int]:
    if separator in (";", ",", "|"):
        ended = (line.rstrip() + "\n" for line in lines)
        rows = [Row(*row) for row in csv_rows(str(path), ended, separator)]
    else:
        rows = [
            Row(at, [unquoted(cell.strip()) for cell in text.split(separator)])
            for at, text in enumerate(lines, 1)
        ]
    rows = [Row(row.line, [" ".join(cell.split()) for cell in row.cells]) for row in rows]
    rows = [row for row in rows if any(row.cells)]
    margin = min((next(i for i, c in enumerate(row.cells) if c) for row in rows), default=0)
    for row in rows:
        del row.cells[:margin]
        while not row.cells[-1]:
            row.cells.pop()
    return rows, margin


def _separator_of_header(lines: list[str], roles: Mapping[str, Sequence[str]]) -> str | None:
    """The mark between known headings. Notes in the rows below may be full of the other marks."""
    splits = ((m, line.split(m)) for line in lines[:_LONGEST_PREAMBLE] for m in _SEPARATORS)
    return next((m for m, cells in splits if len(_named_columns(cells, roles)) > 1), None)


def _separator(lines: list[str], required: int) -> str | None:
    """The mark that most lines have. None stands for runs of spaces."""
    for mark in _SEPARATORS:
        if 2 * sum(line.count(mark) >= max(required - 1, 1) for line in lines) > len(lines):
            return mark
    if required == 1 or any("\t" in line and " " in line for line in lines):
        return "\t"
    # Two rows under a title and a note are still a table.
    marks = (m for m in _SEPARATORS if lines and lines[-1].count(m) >= required - 1)
    return next(marks, None) if lines and len(lines[-1].split()) < required else None


def _named_columns(cells: list[str], roles: Mapping[str, Sequence[str]]) -> dict[str, int]:
    def plain(heading: str) -> str:
        return re.sub(r"[\W_]+", "", heading.lower())

    headings = [plain(cell) for cell in cells]
    named = {}
    for role, others in roles.items():
        if found := [name for name in map(plain, (role, *others)) if name in headings]:
            named[role] = headings.index(found[0])
    return named
