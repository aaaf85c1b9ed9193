"""Association scores: how strongly a word and a context attract each other.

Each is a few lines over the same four numbers, in natural logarithms. To add one, subclass
`Weighting`, write `weigh`, and register it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from wordkin.core.arrays import Floats
from wordkin.core.registry import Registry


@dataclass(frozen=True)
class Cells:
    """For each seen pair: its count O, the word's total R, the context's C, and the table's N."""

    observed: Floats
    row: Floats
    column: Floats
    total: Floats

    @property
    def expected(self) -> Floats:
        return self.row * self.column / self.total

    @property
    def pmi(self) -> Floats:
        return np.log(self.observed / self.expected)


@dataclass(frozen=True, kw_only=True)
class Weighting(ABC):
    """An association score. A subclass writes `weigh`, and gets these two settings.

    ``by=relation`` takes R, C and N within the context's relation. `smoothing` (α) replaces each C
    by N·C^α / ΣC^α, which lowers the weights of rare contexts.
    """

    by: Literal["table", "relation"] = "table"
    smoothing: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0

    can_be_negative: ClassVar[bool] = False

    @abstractmethod
    def weigh(self, cells: Cells) -> Floats:
        """Weigh many pairs of a word and a context at once.

        Args:
            cells: Each pair's count and totals, as arrays.

        Returns:
            A weight for each pair. A weight of 0 drops it.

        Example:
            >>> import numpy as np
            >>> cells = wk.Cells(*np.array([[4.0], [10], [20], [100]]))
            >>> wk.WEIGHTINGS.parse("t-score")().weigh(cells).tolist()
            [1.0]
        """


WEIGHTINGS: Registry[Weighting] = Registry("weighting")


@WEIGHTINGS.register("count")
class Count(Weighting):
    """O, the raw count."""

    def weigh(self, cells: Cells) -> Floats:
        return cells.observed


@WEIGHTINGS.register("log")
class Log(Weighting):
    """ln(1 + O)."""

    def weigh(self, cells: Cells) -> Floats:
        return np.log1p(cells.observed)


@WEIGHTINGS.register("ppmi")
class PositivePmi(Weighting):
    """Pointwise mutual information, ln(O/E), where positive."""

    def weigh(self, cells: Cells) -> Floats:
        return np.maximum(cells.pmi, 0)


@WEIGHTINGS.register("npmi")
class NormalizedPmi(Weighting):
    """ln(O/E) / -ln(O/N), negatives kept; 0 where O = N."""

    can_be_negative = True

    def weigh(self, cells: Cells) -> Floats:
        return _ratio(cells.pmi, np.log(cells.total / cells.observed))


@WEIGHTINGS.register("lmi")
class LocalMutualInformation(Weighting):
    """Local mutual information, O ln(O/E), where positive."""

    def weigh(self, cells: Cells) -> Floats:
        return np.maximum(cells.observed * cells.pmi, 0)


@WEIGHTINGS.register("llr")
@dataclass(frozen=True, kw_only=True)
class LogLikelihood(Weighting):
    """Dunning's G² where O > E; with signed=false, for repelled pairs too."""

    signed: bool = True

    def weigh(self, cells: Cells) -> Floats:
        from wordkin.space.logarithm import log1p  # it loads Numba

        both, row, column, total = cells.observed, cells.row, cells.column, cells.total
        only_word, only_context = row - both, column - both
        neither = total - row - only_context
        # O - E from the cells, and each logarithm from that, keeps the digits of large counts.
        excess = (both * neither - only_word * only_context) / total
        share, rest, half = column / total, (total - column) / total, np.zeros_like(excess)
        for observed, expected, change in (
            (both, row * share, excess),
            (only_word, row * rest, -excess),
            (only_context, (total - row) * share, -excess),
            (neither, (total - row) * rest, excess),
        ):
            half += observed * log1p(_ratio(change, expected, where=observed > 0))
        return np.where((excess > 0) | (not self.signed), 2 * np.maximum(half, 0), 0)


@WEIGHTINGS.register("log-llr")
class LogLogLikelihood(LogLikelihood):
    """ln(1 + llr)."""

    def weigh(self, cells: Cells) -> Floats:
        from wordkin.space.logarithm import log1p

        return log1p(super().weigh(cells))


@WEIGHTINGS.register("t-score")
class TScore(Weighting):
    """(O - E) / √O, negatives kept."""

    can_be_negative = True

    def weigh(self, cells: Cells) -> Floats:
        return (cells.observed - cells.expected) / np.sqrt(cells.observed)


@WEIGHTINGS.register("chi2")
class ChiSquared(Weighting):
    """Pearson's χ² over the four cells, where O > E."""

    def weigh(self, cells: Cells) -> Floats:
        excess = np.maximum(cells.observed - cells.expected, 0)
        spread = cells.expected * (cells.total - cells.row) * (cells.total - cells.column)
        return _ratio((excess * cells.total) ** 2, spread)


@WEIGHTINGS.register("logdice")
class LogDice(Weighting):
    """14 + log2(2O / (R + C)), where positive."""

    def weigh(self, cells: Cells) -> Floats:
        weights: Floats = 14 + np.log2(2 * cells.observed / (cells.row + cells.column))
        return weights.clip(min=0)


def _ratio(above: Floats, below: Floats, where: NDArray[np.bool_] | bool = True) -> Floats:
    """above / below, and 0 where that is undefined."""
    with np.errstate(all="ignore"):  # a masked division takes several times as long
        ratio: Floats = above / below
    ratio[~((below > 0) & where)] = 0
    return ratio
