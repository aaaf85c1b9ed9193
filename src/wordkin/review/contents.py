"""What a review file says about each pair, indexed so that one pair is read or changed at once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from wordkin.core.dialects import number
from wordkin.core.errors import InputError
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.review.decisions import (
    ACCEPT,
    DECISIONS,
    KIND_SPELLINGS,
    STATES,
    UNDECIDED,
    Decision,
    Pair,
    kind_from,
    pair_key,
    parse_decision,
    state_of,
)
from wordkin.review.sheet import Roles, Sheet, Splice
from wordkin.thesaurus.filters import word_key
from wordkin.thesaurus.relations import KINDS

# Sheets of 0.1.0 end at the score. Later columns follow it, so that rows can be pasted below.
FIRST_COLUMNS = ("word", "neighbor", "decision", "note", "pos", "score")
COLUMNS = (*FIRST_COLUMNS, "kind", "confidence", "reasons")

ROLES = {
    "word": ["term", "headword"],
    "neighbor": ["neighbour", "synonym", "candidate"],
    "decision": ["verdict"],
    "note": ["notes", "comment", "comments"],
    "pos": [],
}
_LATER_ROLES: Roles = {"score": [], "kind": [], "confidence": []}
_READ = (*ROLES, "kind", "confidence")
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
    """A pair's decided rows before and after a write. A `note` replaces that of its first row.

    `kind` is the one to leave in that row if it is undecided afterwards.
    """

    word: str
    neighbor: str
    before: tuple[Decision, ...]
    after: tuple[Decision, ...]
    note: str | None = None
    kind: str | None = None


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
        self.sheet = Sheet(path, data, {**layout.roles, **_LATER_ROLES}, required=2)
        if "decision" not in self.sheet.columns:
            raise InputError(f"{path} is not a review file: it has no column named decision.")
        columns = self.sheet.columns
        self._has_kinds = bool(self.sheet.header) and "kind" in columns
        self._is_sheet = self._has_kinds and "confidence" in columns
        if not self._has_kinds:
            pasted = {role: columns["word"] + COLUMNS.index(role) for role in _READ[-2:]}
            self.sheet.columns = {**columns, **pasted}
        self.tally: Counter[str] = Counter()
        self.unclear: dict[Pair, None] = {}
        self._rows: dict[Pair, tuple[int, ...]] = {}
        self._decided: dict[int, Decision] = {}
        decided: dict[Pair, None] = {}
        for row, cells in enumerate(self.sheet.read_rows(*_READ)):
            pair = layout.key(cells[0], cells[1])
            if cells[2] and (decision := self._decision(*cells)):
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

    def kind(self, word: str, neighbor: str) -> str:
        """Find the kind that a pair's first row shows, decided or not, as seen from the word."""
        for row in self._ordered(self.layout.key(word, neighbor))[:1]:
            if decided := self._decided.get(row):
                return kind_from(word, decided.word, decided.kind)
            cells = self.sheet.cells(row)
            if (shown := self._shown_kind(cells["kind"], cells.get("confidence", ""))) in KINDS:
                return kind_from(word, cells["word"], shown)
        return ""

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
                own, others = (state_of([self._decided[r]], word) for r in (row, other))
                text = (
                    f"{own} for {word!r} and {neighbor!r} contradicts {others} on line "
                    f"{other_line}. Keep one decision for the pair."
                )
            elif word and neighbor:
                text = (
                    f"{decision!r} is not a decision or a kind. Write {', '.join(DECISIONS)} or "
                    f"nothing, and as the kind {', '.join(KINDS)}."
                )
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
            for at, (row, new) in enumerate(zip_longest(self._ordered(pair), edit.after)):
                blank = dict.fromkeys(self.sheet.columns, "")
                old = blank if row is None else self.sheet.cells(row)
                wanted = dict(zip(ROLES, new[:3], strict=False)) if new else {"decision": ""}
                if at == 0 and edit.note is not None:
                    wanted["note"] = edit.note
                if at == 0 or new:
                    wanted |= self._kind_cells(edit, new, old)
                if row is None:
                    row = len(self.sheet) + len(added)
                    added.append(_differing({"pos": new.pos, **wanted}, old))
                    self._rows[pair], cells = (*self._rows.get(pair, ()), row), added[-1]
                elif cells := _differing(wanted, old):
                    changed[row] = cells
                self._decided.pop(row, None)
                now = {**old, **cells}
                if decision := self._decision(*(" ".join(now.get(r, "").split()) for r in _READ)):
                    self._decided[row] = decision
            self._count(pair, 1)
        return self.sheet.edit(changed, added)

    def _ordered(self, pair: Pair) -> list[int]:
        """List a pair's rows. Decided ones come first, so that a decision stays beside its note."""
        return sorted(self._rows.get(pair, ()), key=lambda row: row not in self._decided)

    def _shown_kind(self, typed: str, confidence: str) -> str | None:
        """Read a row's kind, which may be empty or mistyped. None means that it has no such cell.

        A user's own column may be headed "kind" too, and a sheet's rows may have been pasted under
        a header that lacks the heading. Those rows still have their confidence.
        """
        if not self._has_kinds and not 0 < (number(confidence) or 0) <= 1:
            return None
        kind = parse_decision(typed)
        return kind if kind in KINDS or not kind or self._is_sheet or _is_slip(kind) else None

    def _decision(self, *cells: str) -> Decision | None:
        word, neighbor, typed, note, pos, kind, confidence = cells
        if (decision := parse_decision(typed)) in ("", UNDECIDED):
            return None
        kind = self._shown_kind(kind, confidence) or ""
        if decision in KINDS:
            decision, kind = ACCEPT, decision
        elif kind and kind not in KINDS:
            # It may be a mistyped "opposite", so accepting it is no clear decision.
            decision, kind = f"{typed} {kind}" if decision == ACCEPT else decision, ""
        tag = pos.upper()
        return Decision(word, neighbor, decision, note, tag * (tag in CONTENT_TAGS[1:]), kind)

    def _kind_cells(self, edit: Edit, new: Decision | None, old: dict[str, str]) -> dict[str, str]:
        """Find where to write a row's kind: in its own cell, or else as its decision."""
        shown = self._shown_kind(old["kind"], old.get("confidence", ""))
        if shown is None:
            is_told = new and new.decision == ACCEPT and new.kind not in ("", "synonym")
            return {"decision": new.kind} if new and is_told else {}
        if new:
            kind = new.kind
        else:
            kind = shown if edit.kind is None else kind_from(old["word"], edit.word, edit.kind)
        # Text that is no kind gives way only where it would leave an accepted pair unclear.
        is_kept = not kind and shown not in KINDS and not (new and new.decision == ACCEPT)
        return {} if kind == shown or is_kept else {"kind": kind}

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


@lru_cache(256)
def _is_slip(typed: str) -> bool:
    """Tell whether some text is nearly the name of a kind, or holds one."""
    words = typed.lower().split()
    return any(get_close_matches(word, KIND_SPELLINGS, 1, 0.8) for word in words)


def _differing(wanted: dict[str, str], old: dict[str, str]) -> dict[str, str]:
    """Find the cells to write. A word in lower case keeps any capitals that the row gives it."""
    typed = {word_key(old[role]): old[role] for role in _WORDS}
    cells = {r: typed.get(text, text) if r in _WORDS else text for r, text in wanted.items()}
    return {role: text for role, text in cells.items() if old.get(role, text) != text}
