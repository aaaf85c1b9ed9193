"""The shape that every measure has: a term for each shared context, summed to s, then a closing
formula over s and one number for each word, a and b.

These are plain functions. The kernel compiles them, and explanations call them on arrays.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np


class Term(IntEnum):
    """What a shared context with the weights x and y adds to s."""

    PRODUCT = 0
    MINIMUM = 1
    SUM = 2
    SKETCH = 3
    ENTROPY = 4

    @property
    def formula(self) -> str:
        entropy = "(x + y) ln(x + y) - x ln x - y ln y"
        return ("x · y", "min(x, y)", "x + y", "x + y - (x - y)²/50", entropy)[self]


def term(kind: int, x: Any, y: Any) -> Any:
    if kind == Term.PRODUCT:
        return x * y
    if kind == Term.MINIMUM:
        return np.minimum(x, y)
    if kind == Term.SUM:
        return x + y
    if kind == Term.SKETCH:
        return x + y - (x - y) * (x - y) * 0.02
    # (x + y) ln(x + y) - x ln x - y ln y, without its cancellation
    return x * np.log1p(y / x) + y * np.log1p(x / y)


class Closing(NamedTuple):
    """The constants of the formula that turns s, a and b into a score.

    A similarity is ``shared·s / (sums·(a + b) + product·ab - overlap·s)``, and 0 where that divisor
    is not positive. A distance is ``a + b - shared·s``, or its `root`, and never below 0.
    """

    shared: float = 1.0
    sums: float = 0.0
    product: float = 0.0
    overlap: float = 0.0
    distance: bool = False
    root: bool = False


# A difference below this share of what was subtracted is mostly rounding, and counts as 0.
CANCELLED = 1e-8


def divisor(closing: Closing, s: Any, a: Any, b: Any) -> Any:
    return closing.sums * (a + b) + closing.product * (a * b) - closing.overlap * s


def can_divide(closing: Closing, s: Any, divisor: Any) -> Any:
    """Tell whether a divisor is positive by more than rounding."""
    return divisor > CANCELLED * closing.overlap * abs(s)
