"""Telling whether a file of any kind holds somebody's review."""

import codecs
from pathlib import Path

from wordkin.core.errors import InputError
from wordkin.core.tables import SmallTable, parse_table
from wordkin.core.text import open_bytes, read_text
from wordkin.review.contents import COLUMNS, FIRST_COLUMNS, ROLES
from wordkin.review.decisions import DECISIONS, parse_decision
from wordkin.review.history import HISTORY_START
from wordkin.thesaurus.relations import KINDS

_START_BYTES = 1 << 15
_OTHER_VERDICTS = 5  # such as "maybe" and "?"
_BYTE_ORDER_MARKS = codecs.BOM_UTF8 + codecs.BOM_UTF16


def holds_review(path: Path) -> bool:
    """Tell whether replacing a file would lose decisions or notes. Most need only a glance."""
    try:
        with open_bytes(path) as stream:
            start = stream.read(_START_BYTES)
    except InputError:
        return False
    if start.startswith(HISTORY_START):
        return True
    # Headings and decisions are ASCII, so this serves for a file in any encoding, or in none.
    text = start.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS).decode("latin-1")
    lines = text.replace('"', "").replace("\r", "\n").split("\n")
    try:
        sample = _table(path, "\n".join(lines[:-1] if len(start) == _START_BYTES else lines))
    except InputError:
        return False
    if not sample.header and (typed := _typed(sample, "decision")):
        others = [cell for cell in typed if parse_decision(cell) not in (*DECISIONS, *KINDS)]
        # A column of other words may have a "no" too, but it has many different ones.
        is_regular = len(set(others)) <= _OTHER_VERDICTS or 2 * len(others) <= len(typed)
        return is_regular and len(others) < len(typed)
    if "decision" not in sample.columns or not (sample.header or _has_empty_cells(sample)):
        return False
    try:
        table = _table(path, read_text(path))
    except InputError:
        return True
    columns = COLUMNS if table.header == list(COLUMNS) else FIRST_COLUMNS
    if table.header and (table.header != list(columns) or table.header_line > 1):
        return True
    is_widened = any(len(row.cells) > len(columns) for row in table.rows)
    return is_widened or bool(_typed(table, "decision") or _typed(table, "note"))


def _table(path: Path, text: str) -> SmallTable:
    return parse_table(path, text, ROLES, required=2)


def _typed(table: SmallTable, role: str) -> list[str]:
    return [cell for row in table.rows if (cell := table.cell(row, role))]


def _has_empty_cells(table: SmallTable) -> bool:
    """Tell whether most rows are pairs with an empty decision, unlike short lines of other text."""
    return 2 * sum(len(table.raw_cells(row)) > 2 for row in table.rows) > len(table.rows)
