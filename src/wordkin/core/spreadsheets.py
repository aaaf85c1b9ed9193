"""Keeping words as text in a spreadsheet, which reads ``=)`` as a formula and ``1/2`` as a date.

Such a cell gets an apostrophe in front. So does one that would otherwise look as if it had been
given one, so that `unguarded` can always undo `guarded`.
"""

import re

import polars as pl

# The last kind is what our own reader of typed tables takes for a comment.
_RISKY = r"'*(?:[=+\-@\t\r]|[0-9.][0-9.,:/%eE+\- ]*$|#+ )"
_GUARD = re.compile(f"^'(?={_RISKY})")


def guarded(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.contains(f"^{_RISKY}")).then("'" + text).otherwise(text).name.keep()


def guarded_cell(text: str) -> str:
    return f"'{text}" if re.match(_RISKY, text) else text


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)
