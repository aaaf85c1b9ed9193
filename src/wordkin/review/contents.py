"""What a review file says about each pair, indexed so that one pair is read or changed at once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from wordkin.core.errors import InputError
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.review.decisions import (
    DECISIONS,
    STATES,
    UNDECIDED,
    Decision,
    Pair,
    pair_key,
    parse_decision,
    state_of,
)
from wordkin.review.sheet import Roles, Sheet, Splice
from wordkin.thesaurus.filters import word_key

COLUMNS = ("word", "neighbor", "decision", "note", "pos", "score")

ROLES = {
    "word": ["term", "headword"],
    "neighbor": ["neighbour", "synonym", "candidate"],
    "decision": ["verdict"],
    "note": ["notes", "comment", "comments"],
    "pos": [],
}
_WORDS = "word", "neighbor"


@dataclass(frozen=True, eq=False)
class Layout:
    """A kind of decision file: the other headings of each role, and the columns of a new file.

    If it `is_ordered`, a row's two sides are different kinds of thing, and cannot trade places.
    """

    roles: Roles
    columns: tuple[str, ...]
    is_ordered: bool = False

    def key(self, word: str, neighbor: str) -> Pair:
        """Identify what a row decides, whatever its letter case."""
        return (word_key(word), word_key(neighbor)) if self.is_ordered else pair_key(word, neighbor)


PAIRS = Layout(ROLES, COLUMNS)


class Edit(NamedTuple):
    """A pair's decided rows before and after a write. A `note` replaces that of its first row."""

    word: str
    neighbor: str
    before: tuple[Decision, ...]
    after: tuple[Decision, ...]
    note: str | None = None


class Problem(NamedTuple):
    """A cell that is not a decision, a decision without its words, or rows that disagree."""

    message: str
    word: str
    neighbor: str
    is_contradiction: bool = False


class Contents:
    """`tally` counts the pairs in each decision, and `unclear` has those with a `Problem`."""

    def __init__(self, path: Path, data: bytes, layout: Layout) -> None:
        self.path, self.layout = path, layout
        self.sheet = Sheet(path, data, layout.roles, required=2)
        if "decision" not in self.sheet.columns:
            raise InputError(f"{path} is not a review file: it has no column named decision.")
        self.tally: Counter[str] = Counter()
        self.unclear: dict[Pair, None] = {}
        self._rows: dict[Pair, tuple[int, ...]] = {}
        self._decided: dict[int, Decision] = {}
        decided: dict[Pair, None] = {}
        for row, cells in enumerate(self.sheet.read_rows(*ROLES)):
            pair = layout.key(cells[0], cells[1])
            if cells[2] and (decision := _decision(*cells)):
                self._decided[row], decided[pair] = decision, None
            elif not all(pair):  # a note or a heading of the user's
                continue
            self._rows[pair] = (*self._rows.get(pair, ()), row)
        for pair in decided:
            self._count(pair, 1)

    def rows(self, pair: Pair) -> tuple[Decision, ...]:
        """List a pair's rows that have anything in the decision column."""
        return tuple([self._decided[r] for r in self._rows.get(pair, ()) if r in self._decided])

    def state(self, word: str, neighbor: str) -> str:
        return state_of(self.rows(self.layout.key(word, neighbor)), word)

    def note(self, word: str, neighbor: str) -> str:
        """Find the first note among a pair's rows, decided or not."""
        pair = self.layout.key(word, neighbor)
        rows = self._rows.get(pair, ()) if self.sheet.is_editable else ()
        return next(filter(None, (self.sheet.cells(row).get("note") for row in rows)), "")

    def decisions(self) -> list[Decision]:
        """List one row for each pair that is clearly decided, in the file's order."""
        clear = (self.rows(pair) for pair in self._rows if pair not in self.unclear)
        return [rows[0] for rows in clear if rows]

    def problems(self, most: int | None = None) -> list[Problem]:
        """Explain the pairs whose rows give no clear decision, or the first of them."""
        faults = [self._fault(pair) for pair in islice(self.unclear, most)]
        lines = self.sheet.line_numbers([row for fault in faults for row in fault])
        problems = []
        for (row, other), line, other_line in zip(faults, lines[::2], lines[1::2], strict=True):
            word, neighbor, decision = self._decided[row][:3]
            if row != other:
                text = (
                    f"{decision} for {word!r} and {neighbor!r} contradicts "
                    f"{self._decided[other].decision} on line {other_line}. "
                    "Keep one decision for the pair."
                )
            elif word and neighbor:
                text = f"{decision!r} is not a decision. Write {', '.join(DECISIONS)}, or nothing."
            else:
                text = f"no {'neighbor' if word else 'word'}. A decision needs two words."
            problems.append(Problem(f"line {line}: {text}", word, neighbor, row != other))
        return problems

    def editable(self) -> "Contents":
        """Give the same contents in a form that can be edited, which is usually this one."""
        if self.sheet.is_editable:
            return self
        header = self.layout.columns[: len(ROLES) if len(self.sheet) else None]
        return Contents(self.path, self.sheet.editable(header), self.layout)

    def edit(self, edits: Iterable[Edit]) -> Splice | None:
        """Give each of some distinct pairs its new rows, and tell which bytes that changes."""
        changed: dict[int, dict[str, str]] = {}
        added: list[dict[str, str]] = []
        for edit in edits:
            if edit.note and "note" not in self.sheet.columns:
                raise InputError(f"{self.path} has no column for the note. Add one named note.")
            pair = self.layout.key(edit.word, edit.neighbor)
            self._count(pair, -1)
            # Decided rows come first, so that a decision stays beside its note.
            rows = sorted(self._rows.get(pair, ()), key=lambda row: row not in self._decided)
            for at, (row, new) in enumerate(zip_longest(rows, edit.after)):
                wanted = dict(zip(ROLES, new[:3], strict=False)) if new else {"decision": ""}
                if at == 0 and edit.note is not None:
                    wanted["note"] = edit.note
                if row is None:
                    row, old = len(self.sheet) + len(added), dict.fromkeys(self.sheet.columns, "")
                    added.append(_differing({"pos": new.pos, **wanted}, old))
                    self._rows[pair], cells = (*self._rows.get(pair, ()), row), added[-1]
                elif cells := _differing(wanted, old := self.sheet.cells(row)):
                    changed[row] = cells
                self._decided.pop(row, None)
                now = {**old, **cells}
                if decision := _decision(*(" ".join(now.get(r, "").split()) for r in ROLES)):
                    self._decided[row] = decision
            self._count(pair, 1)
        return self.sheet.edit(changed, added)

    def _count(self, pair: Pair, step: int) -> None:
        """Add a pair to the tally or to the unclear ones, or with a step of -1, take it out."""
        if not (rows := self.rows(pair)):
            return
        agree = len(rows) == 1 or state_of(rows, pair[0]) in STATES
        if agree and all(pair) and rows[0].decision in DECISIONS:
            self.tally[rows[0].decision] += step
        elif step > 0:
            self.unclear[pair] = None
        else:
            del self.unclear[pair]

    def _fault(self, pair: Pair) -> tuple[int, int]:
        """Find an unclear pair's faulty row, and the row that it contradicts, or else itself."""
        states = {
            row: state_of([self._decided[row]], pair[0])
            for row in self._rows[pair]
            if row in self._decided
        }
        clear = [row for row, state in states.items() if state in STATES and all(pair)]
        if differing := [row for row in clear if states[row] != states[clear[0]]]:
            return differing[0], clear[0]
        faulty = next(row for row in states if row not in clear)
        return faulty, faulty


def _decision(word: str, neighbor: str, typed: str, note: str, pos: str) -> Decision | None:
    if (decision := parse_decision(typed)) in ("", UNDECIDED):
        return None
    tag = pos.upper()
    return Decision(word, neighbor, decision, note, tag if tag in CONTENT_TAGS[1:] else "")


def _differing(wanted: dict[str, str], old: dict[str, str]) -> dict[str, str]:
    """Find the cells to write. A word in lower case keeps any capitals that the row gives it."""
    typed = {word_key(old[role]): old[role] for role in _WORDS}
    cells = {r: typed.get(text, text) if r in _WORDS else text for r, text in wanted.items()}
    return {role: text for role, text in cells.items() if old.get(role, text) != text}
