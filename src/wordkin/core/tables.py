"""Small tables that people type: word lists, rated pairs, reviews."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from wordkin.core.dialects import (
    LONGEST_PREAMBLE,
    SAMPLED_ROWS,
    Dialect,
    Row,
    by_headings,
    detect_dialect,
    empty_margin,
    find_header,
    split_lines,
    typed_dialect,
)
from wordkin.core.errors import InputError
from wordkin.core.spreadsheets import unguarded
from wordkin.core.strings import normalize
from wordkin.core.text import read_text


@dataclass(frozen=True)
class SmallTable:
    """A small table. `columns` gives the position of each role that it has.

    The cells of `header` and `rows` are normalised, and lack the `margin` of empty columns on
    the left. `lines` are the file's own, so that a change can leave all else as it was typed.
    """

    path: Path
    lines: list[str]
    dialect: Dialect
    margin: int
    header: list[str] | None
    header_line: int
    rows: list[Row]
    columns: Mapping[str, int]

    def error(self, row: Row, problem: str) -> InputError:
        return InputError.at(self.path, row.line, problem)

    def cell(self, row: Row, role: str) -> str:
        """The row's text for a role, or "" if it has none."""
        column = self.columns.get(role, len(row.cells))
        return row.cells[column] if column < len(row.cells) else ""

    def raw_cells(self, row: Row) -> list[str]:
        """All the row's cells as they were typed, the margin included."""
        return next(self.dialect.rows(self.lines[row.line - 1 : row.last_line])).cells


def parse_table(
    path: Path, text: str, roles: Mapping[str, Sequence[str]], *, required: int = 1
) -> SmallTable:
    """Take a file's text apart as `read_table` does, but let rows lack any value."""
    lines, find = split_lines(text), by_headings(roles, required)
    dialect = typed_dialect(path, lines, find, required)
    rows = list(dialect.rows(lines, str(path), comments=True))
    for row in rows:
        row.cells[:] = (" ".join(normalize(cell).split()) for cell in row.cells)
        while row.cells and not row.cells[-1]:
            row.cells.pop()
    if margin := empty_margin(rows):
        for row in rows:
            del row.cells[:margin]
    header, start = find_header(rows, find, min_columns=required)
    if not header:
        columns = {role: at for at, role in enumerate(roles)}
        return SmallTable(path, lines, dialect, margin, None, 0, rows[start:], columns)
    # A header comes again where files were joined, but a lone heading is a word too.
    rows = [row for row in rows[start:] if row.cells != header.cells or len(row.cells) == 1]
    return SmallTable(
        path, lines, dialect, margin, header.cells, header.line, rows, find(header.cells)
    )


def read_table(
    path: Path | str,
    roles: Mapping[str, Sequence[str]],
    *,
    required: int = 1,
    is_data: Callable[[list[str]], bool] | None = None,
) -> SmallTable:
    """Read a table whose columns play `roles`, each given with the other headings it may have.

    Every row must have the first `required` roles. A header that names them may put the columns
    in any order; without one they are in the order of `roles`. `is_data` lets a reader tell its
    first row from a header in unforeseen words. Rows that begin with ``# `` are comments.
    """
    table = parse_table(Path(path), read_text(path), roles, required=required)
    if is_data and not table.header:
        top = (row.cells for row in table.rows[:LONGEST_PREAMBLE])
        begins = [len(cells) < required or is_data(cells) for cells in top]
        del table.rows[: begins.index(True) if True in begins else 0]
    needed = list(roles)[:required]
    if not table.rows:
        raise InputError(f"{path} has no rows. Each needs: {', '.join(needed)}.")
    for row in table.rows:
        if missing := [role for role in needed if not table.cell(row, role)]:
            raise table.error(row, f"no {missing[0]}. Each row needs: {', '.join(needed)}.")
    return table


def word_list(given: Iterable[str] | str | PathLike[str]) -> list[str]:
    """Read the distinct words of a list, or of the file that holds one."""
    if isinstance(given, str | PathLike):
        given = _listed_words(Path(given))
    return sorted({normalize(str(word)) for word in given})


def _listed_words(path: Path) -> list[str]:
    """Read an entry from each line, commas and all, unless the file is plainly a table."""
    roles, text = {"word": ["words", "lemma", "lemmas", "term", "terms"]}, read_text(path)
    if path.suffix.lower() not in (".csv", ".tsv") and "\t" not in text:
        rows = list(Dialect("\t", quoted=False).rows(split_lines(text), comments=True))
        entries, find = [" ".join(row.cells[0].split()) for row in rows], by_headings(roles)
        start = "\n".join(entries[:SAMPLED_ROWS])
        dialect = detect_dialect(str(path), start, find)
        if entries and (dialect.name == "tab" or not find_header(dialect.sample(start), find)[0]):
            return entries
    table = read_table(path, roles)
    return [unguarded(table.cell(row, "word")) for row in table.rows]
