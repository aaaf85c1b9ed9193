"""Keeping words as text in a spreadsheet, which reads ``=)`` as a formula and ``1/2`` as a date.

Such a cell gets an apostrophe in front. So does one that would otherwise look as if it had been
given one, so that `unguarded` can always undo `guarded`.
"""

import re

import polars as pl

_NUMBER = r"[$€£¥(]*[0-9.][0-9.,:/%eE+\- $€£¥)]*$"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = rf"(?i:{_MONTH}[ ,./-]*[0-9]|[0-9][0-9 ,./:-]*(?:{_MONTH}|[ap]m))[0-9 ,./-]*$"
# The last kind is what our own reader of small tables takes for a comment.
_RISKY = rf"'*(?:[=+\-@\t\r]|{_NUMBER}|{_DATE}|#+ )"
_GUARD = re.compile(f"^'(?={_RISKY})")


def guarded(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.contains(f"^{_RISKY}")).then("'" + text).otherwise(text).name.keep()


def guarded_cell(text: str) -> str:
    return f"'{text}" if re.match(_RISKY, text) else text


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)
