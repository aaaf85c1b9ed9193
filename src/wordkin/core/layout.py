"""Cells of a table for people: numbers as text, and columns that line up in a terminal."""

from collections.abc import Sequence
from numbers import Integral, Real


def cell_text(value: object, digits: int = 4) -> str:
    """Spell a cell. A number has its thousands marked, or `digits` decimals if below 1,000."""
    if isinstance(value, Real):
        whole = isinstance(value, Integral) or abs(float(value)) >= 1000
        return f"{value:,.{0 if whole else digits}f}"
    return "" if value is None else str(value)


def aligned(rows: Sequence[Sequence[str]], to_right: Sequence[bool]) -> list[str]:
    """Make a line of each row. `to_right` says which columns are padded on their left."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if right else cell + gap

    return ["  ".join(map(padded, row, widths, to_right)).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii():  # which spares a look-up the import
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
