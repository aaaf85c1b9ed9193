"""People's decisions on pairs of words, in a CSV file that they own.

A decision names two words, in any letter case and without a part of speech, so it holds for every
build of every corpus. ``accept`` and ``reject`` hold both ways. ``one-way`` accepts the neighbor
for the word, and rejects the word for the neighbor.

The file is read afresh for each question, and a change touches only the cells concerned, so the
user's own columns, notes, titles and order stay as they are.
"""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from wordkin.core.errors import InputError, OptionError, unknown
from wordkin.core.spreadsheets import guarded_cell, unguarded
from wordkin.core.storage import replacing
from wordkin.core.tables import Dialect, Row, TypedTable, parse_table
from wordkin.core.text import read_text
from wordkin.review.decisions import ACCEPT, DECISIONS, ONE_WAY, REJECT, Decision, undecided
from wordkin.thesaurus.filters import Filter, word_key
from wordkin.thesaurus.thesaurus import Thesaurus

REVIEW_FILE = "review.csv"
COLUMNS = ("word", "neighbor", "decision", "note", "pos", "score")


_ROLES = {
    "word": ["term", "headword"],
    "neighbor": ["neighbor", "synonym", "candidate"],
    "decision": ["verdict"],
    "note": ["notes", "comment", "comments"],
}
_SPELLINGS = {
    **dict.fromkeys(["accept", "accepted", "yes", "y"], ACCEPT),
    **dict.fromkeys(["reject", "rejected", "no", "n"], REJECT),
    "oneway": ONE_WAY,
}
_COMMENT = re.compile(r"#+ ")
_LOCK_SECONDS = 60


class Review:
    """A review file, which need not exist until the first decision."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).absolute()

    def decisions(self) -> list[Decision]:
        """One for each decided pair, in the file's order. Rows that disagree are an error."""
        table = self._table()
        found: dict[frozenset[str], tuple[Row, Decision]] = {}
        for row in table.rows:
            if not (new := _decision_in(table, row)):
                continue
            first, old = found.setdefault(_pair(new.word, new.neighbor), (row, new))
            if old is not new and old.verdicts() != new.verdicts():
                raise table.error(
                    row,
                    f"{new.decision} for {new.word!r} and {new.neighbor!r} contradicts "
                    f"{old.decision} on line {first.line}. Keep one decision for the pair.",
                )
        return [decision for _, decision in found.values()]

    def decide(self, word: str, neighbor: str, decision: str, note: str | None = None) -> None:
        """Record a decision in place of any earlier one. It is on the disk when this returns."""
        if not (known := _spelled(decision)):
            raise unknown("decision", decision, DECISIONS)
        if len(_pair(word, neighbor) - {""}) < 2:
            raise OptionError(f"A decision needs two different words, not {word!r}, {neighbor!r}.")
        cells = {"word": word, "neighbor": neighbor, "decision": known}
        with self._editing() as sheet:
            if note is not None and "note" in sheet.table.columns:
                cells["note"] = note
            elif note:
                raise InputError(f"{self.path} has no column for the note. Add one named note.")
            rows = sheet.rows_of(word, neighbor)
            for row in reversed(rows[1:]):
                sheet.write(row, {"decision": ""})
            sheet.write(rows[0] if rows else None, cells)

    def undo(self, word: str, neighbor: str) -> None:
        """Make a pair undecided again. Its row stays, with any notes."""
        if self.path.exists():
            with self._editing() as sheet:
                for row in reversed(sheet.rows_of(word, neighbor)):
                    sheet.write(row, {"decision": ""})

    def candidates(self, thesaurus: Thesaurus, **filters: Any) -> pl.DataFrame:
        """The undecided pairs, as word, pos, neighbor, neighbor_pos, score and rank.

        `filters` are the fields of `Filter`; `k` is 10 unless given. The most frequent words come
        first, and each pair comes once, whichever way round and in whatever part of speech.
        """
        return undecided(thesaurus, Filter(**filters), self.decisions())

    def is_filled_in(self) -> bool:
        """Whether the file, which may be of any kind, is a review sheet that somebody typed in."""
        with self.path.open("rb") as file:
            start = file.read(4096).replace(b"\0", b"").decode("ascii", "ignore").lower()
        rows = ({c.strip(' "') for c in re.split("[,;\t]", line)} for line in start.splitlines())
        if not any({"word", "decision"} <= row and row & {"neighbor"} for row in rows):
            return False
        try:
            table = self._table()
        except InputError:
            return True
        typed = (table.cell(row, role) for row in table.rows for role in ("decision", "note"))
        return table.header != list(COLUMNS) or any(typed)

    def _table(self) -> TypedTable:
        if not self.path.exists():
            return _empty_table(self.path)
        table = parse_table(self.path, read_text(self.path), _ROLES, required=2)
        if "decision" not in table.columns:
            raise InputError(f"{self.path} is not a review file: it has no column named decision.")
        return table

    @contextmanager
    def _editing(self) -> Iterator["_Sheet"]:
        from filelock import FileLock, Timeout

        # The lock is a file of its own, as each change puts a new file in the review's place.
        real = self.path.resolve()
        try:
            real.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_SECONDS):
                sheet = _Sheet(self._table(), read_text(real) if real.exists() else "")
                yield sheet
                with replacing(real) as draft:
                    draft.write_text(sheet.text(), encoding="utf-8-sig", newline="")
        except Timeout:
            raise InputError(f"Another program is still writing {self.path}. Try again.") from None
        except OSError as error:
            raise InputError(
                f"Cannot write {self.path}: {error.strerror or error}. The decision is not saved."
            ) from None


def _pair(word: str, neighbor: str) -> frozenset[str]:
    return frozenset((word_key(word), word_key(neighbor)))


def _spelled(decision: str) -> str | None:
    return _SPELLINGS.get(re.sub(r"[\W_]+", "", decision.lower()))


def _decision_in(table: TypedTable, row: Row) -> Decision | None:
    if not (typed := table.cell(row, "decision")):
        return None
    if not (decision := _spelled(typed)):
        raise table.error(row, f"{typed!r} is not a decision. Write {', '.join(DECISIONS)}.")
    word, neighbor, note = (unguarded(table.cell(row, r)) for r in ("word", "neighbor", "note"))
    if not (word and neighbor):
        raise table.error(row, f"no {'neighbor' if word else 'word'}.")
    return Decision(word, neighbor, decision, note)


def _empty_table(path: Path) -> TypedTable:
    return TypedTable(path, [], Dialect(), 0, None, 0, [], {c: at for at, c in enumerate(COLUMNS)})


class _Sheet:
    """The file's lines as they were typed. Write to later rows first: a row may lose lines."""

    def __init__(self, table: TypedTable, text: str) -> None:
        self._lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n") if text]
        self.table = table
        if not table.header and not table.rows:
            self.table = replace(_empty_table(table.path), header=list(COLUMNS))
            self._lines = [*filter(_COMMENT.match, self._lines), self._line(list(COLUMNS))]
        elif table.dialect.name == "space":  # Spaces cannot part words that hold spaces.
            self.table = replace(table, dialect=Dialect())
            self._lines = [
                line if _COMMENT.match(line) else self._line(line.split()) for line in self._lines
            ]

    def rows_of(self, word: str, neighbor: str) -> list[Row]:
        pair, cell = _pair(word, neighbor), self.table.cell
        return [
            row
            for row in self.table.rows
            if word_key(unguarded(cell(row, "word"))) in pair
            and _pair(unguarded(cell(row, "word")), unguarded(cell(row, "neighbor"))) == pair
        ]

    def write(self, row: Row | None, values: dict[str, str]) -> None:
        """Set the cells of some roles, in a row of the file or in a new one."""
        start = row.line - 1 if row else len(self._lines)
        reader = csv.reader(self._lines[start:], skipinitialspace=True, **self._dialect())
        cells = next(reader, [])
        for role, value in values.items():
            column = self.table.margin + self.table.columns[role]
            width = max(column + 1, self.table.margin + len(self.table.header or ()))
            cells += [""] * (width - len(cells))
            cells[column] = guarded_cell(" ".join(value.split()))
            if self.table.dialect.separator == "\t" and '"' in value:
                cells[column] = '"' + cells[column].replace('"', '""') + '"'
        self._lines[start : start + reader.line_num] = [self._line(cells)]

    def text(self) -> str:
        """The whole file. It gains a header if it had none, which settles its separator."""
        lines = list(self._lines)
        if not self.table.header:
            header = self._line([""] * self.table.margin + list(_ROLES))
            lines.insert(self.table.rows[0].line - 1, header)
        return "".join(lines)

    def _line(self, cells: list[str]) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="\n", **self._dialect()).writerow(cells)
        return line.getvalue()

    def _dialect(self) -> dict[str, Any]:
        if self.table.dialect.separator == "\t":  # where a lone quotation mark is a word
            return {"delimiter": "\t", "quoting": csv.QUOTE_NONE, "quotechar": None}
        return {"delimiter": self.table.dialect.separator}
