"""The measures between words. To add one, register a function that returns its `Measure`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar

import numpy as np

from wordkin.core.arrays import Floats
from wordkin.core.errors import OptionError
from wordkin.core.registry import Registry
from wordkin.similarity.formulas import Closing, Term

Transform = Callable[[Any], Any]


class Takes(Enum):
    """The weights that a measure is defined on, and how the kernel gets them."""

    ANY = auto()
    PRESENCE = auto()  # 1 for each weight that is not 0
    POSITIVE_PART = auto()  # negative weights are left out
    MAGNITUDES = auto()  # each context becomes two, one for each sign
    NO_NEGATIVES = auto()
    SHARES = auto()  # no negatives, and rows scaled to sum to 1
    ALL_DIMENSIONS = auto()  # dense and signed: every dimension counts as shared


@dataclass(frozen=True)
class Measure:
    """A measure that the kernel computes, at full speed and with nothing to compile.

    Each context that two words share adds a term to s. The closing formula then makes a score of s
    and the two words' sizes, a and b.

    Args:
        term: What a shared context adds.
        closing: The constants of the closing formula.
        formula: That formula as explanations show it.
        takes: Which weights it is defined on. A minimum or an entropy refuses negative ones,
            unless this says what to do with them.
        power: A word's size is ``size(Σ x^power)``.
        size: A function of an array, applied to each value by itself.
        shared_only: Whether a distance ranks only words that share a context, and a similarity
            over `Takes.ALL_DIMENSIONS` only those with a positive score.

    Example:
        >>> @wk.MEASURES.register("dice-product")
        ... def dice_product():
        ...     closing = wk.Closing(shared=2, sums=1)
        ...     return wk.Measure(wk.Term.PRODUCT, closing, "2s / (a + b)", power=2)
        >>> "car" in wk.search(build.space, "dice-product")
        True
    """

    term: Term
    closing: Closing
    formula: str
    takes: Takes = Takes.ANY
    power: float = 1
    size: Transform = np.asarray
    shared_only: bool = False

    is_symmetric: ClassVar[bool] = True

    def __post_init__(self) -> None:
        shared, sums, product, overlap, distance, root = self.closing
        if min(shared, self.power) <= 0 or min(sums, product, overlap) < 0:
            raise OptionError(
                "A measure's shared and power must be above 0, and no constant below."
            )
        if not (distance or sums or product):
            raise OptionError("A similarity needs a divisor: give its Closing sums=1 or product=1.")
        # Numba would compile the kernel again for constants of other types.
        constants = float(shared), float(sums), float(product), float(overlap)
        object.__setattr__(self, "closing", Closing(*constants, bool(distance), bool(root)))

    @property
    def is_distance(self) -> bool:
        return self.closing.distance

    @property
    def sums_differences(self) -> bool:
        """Whether this is Σ|x - y|^power, which two close vectors give exactly if subtracted."""
        plain = self.is_distance and self.closing.shared == 2 and self.size is np.asarray
        return plain and (self.term, self.power) in ((Term.MINIMUM, 1), (Term.PRODUCT, 2))

    @property
    def size_meaning(self) -> str:
        if self.size not in (np.asarray, np.sqrt):
            return "the measure's own number"
        powers: dict[float, str] = {1: "weights", 2: "squared weights"}
        summed = f"the sum of {powers.get(self.power, f'weights to the power {self.power:g}')}"
        summed = "the number of contexts" if self.takes is Takes.PRESENCE else summed
        return f"the root of {summed}" if self.size is np.sqrt else summed

    @property
    def refuses_negatives(self) -> bool:
        # The kernel reads a missing context as 0, which only these terms allow beside negatives.
        signed_terms = {
            Takes.ANY: (Term.PRODUCT, Term.SUM, Term.SKETCH),
            Takes.ALL_DIMENSIONS: (Term.PRODUCT, Term.MINIMUM),
        }
        if self.takes in signed_terms:
            return self.term not in signed_terms[self.takes]
        return self.takes in (Takes.NO_NEGATIVES, Takes.SHARES)

    @property
    def refuses_reduced(self) -> bool:
        return self.refuses_negatives or self.takes in (Takes.PRESENCE, Takes.POSITIVE_PART)


@dataclass(frozen=True)
class FunctionMeasure:
    """A measure that is any function of two vectors. It is called for each pair, which is slow.

    Registering a function of two vectors makes one of these. Return one from a function without
    arguments to choose the rest.

    Args:
        function: Takes a word's vector and a candidate's, as dense arrays, and returns a number.
            It need not be symmetric.
        is_distance: Whether low scores are best. A similarity lists only positive scores.
        max_hours: A search that would take longer is refused before it begins.

    Example:
        >>> @wk.MEASURES.register("chebyshev")
        ... def chebyshev():
        ...     return wk.FunctionMeasure(lambda x, y: abs(x - y).max(), is_distance=True)
        >>> space = wk.Space.from_matrix([[1, 5], [2, 2]], ["cat", "dog"])
        >>> wk.search(space, "chebyshev").score("cat", "dog")
        3.0
    """

    function: Callable[[Floats, Floats], Any]
    is_distance: bool = False
    max_hours: float = 1.0

    is_symmetric: ClassVar[bool] = False
    refuses_negatives: ClassVar[bool] = False
    refuses_reduced: ClassVar[bool] = False


AnyMeasure = Measure | FunctionMeasure

MEASURES: Registry[AnyMeasure] = Registry("measure", from_function=FunctionMeasure)

_OVER_PRODUCT = Closing(product=1.0)
_OVER_SUM = Closing(sums=1.0)
_DICE = Closing(shared=2.0, sums=1.0), "2s / (a + b)"
_JACCARD = Closing(sums=1.0, overlap=1.0), "s / (a + b - s)"


@MEASURES.register("overlap-bin")
def overlap_bin() -> Measure:
    """The number of shared contexts."""
    return Measure(Term.PRODUCT, _OVER_PRODUCT, "s", Takes.PRESENCE, size=np.ones_like)


@MEASURES.register("dice-bin")
def dice_bin() -> Measure:
    """Dice's coefficient of the two sets of contexts."""
    return Measure(Term.PRODUCT, *_DICE, Takes.PRESENCE)


@MEASURES.register("jaccard-bin")
def jaccard_bin() -> Measure:
    """Jaccard's coefficient of the two sets of contexts."""
    return Measure(Term.PRODUCT, *_JACCARD, Takes.PRESENCE)


@MEASURES.register("cosine-bin")
def cosine_bin() -> Measure:
    """The cosine of the two sets of contexts."""
    return Measure(Term.PRODUCT, _OVER_PRODUCT, "s / (a · b)", Takes.PRESENCE, size=np.sqrt)


@MEASURES.register("cosine")
def cosine() -> Measure:
    """The cosine of the angle between the vectors."""
    return Measure(Term.PRODUCT, _OVER_PRODUCT, "s / (a · b)", power=2, size=np.sqrt)


@MEASURES.register("dice-min")
def dice_min(*, signed: bool = False) -> Measure:
    """Dice's coefficient over the smaller weights. signed=true allows it after SVD."""
    return Measure(Term.MINIMUM, *_DICE, Takes.ALL_DIMENSIONS if signed else Takes.NO_NEGATIVES)


@MEASURES.register("jaccard-min")
def jaccard_min(*, signed: bool = False) -> Measure:
    """The smaller weights over the larger. signed=true allows it after SVD."""
    return Measure(Term.MINIMUM, *_JACCARD, Takes.ALL_DIMENSIONS if signed else Takes.NO_NEGATIVES)


@MEASURES.register("lin")
def lin() -> Measure:
    """The share of both words' positive weight that lies in shared contexts (Lin 1998)."""
    return Measure(Term.SUM, _OVER_SUM, "s / (a + b)", Takes.POSITIVE_PART)


@MEASURES.register("cityblock")
def cityblock(*, shortcut: bool = False) -> Measure:
    """The sum of differences. shortcut=true ranks only words that share a context."""
    closing = Closing(shared=2.0, distance=True)
    return Measure(Term.MINIMUM, closing, "a + b - 2s", Takes.MAGNITUDES, shared_only=shortcut)


@MEASURES.register("euclidean")
def euclidean(*, shortcut: bool = False) -> Measure:
    """The straight-line distance. shortcut=true ranks only words that share a context."""
    closing = Closing(shared=2.0, distance=True, root=True)
    return Measure(Term.PRODUCT, closing, "√(a + b - 2s)", power=2, shared_only=shortcut)


@MEASURES.register("sketch")
def sketch() -> Measure:
    """Sketch Engine's: as lin, less a penalty for unlike weights. Meant for logdice."""
    return Measure(Term.SKETCH, _OVER_SUM, "s / (a + b)", Takes.NO_NEGATIVES)


@MEASURES.register("jensen-shannon")
def jensen_shannon(*, shortcut: bool = False) -> Measure:
    """The divergence of the rows as distributions. shortcut=true is as for cityblock."""
    closing = Closing(shared=0.5, distance=True)
    return Measure(
        Term.ENTROPY, closing, "ln 2 - s/2", Takes.SHARES, size=_half_ln2, shared_only=shortcut
    )


def _half_ln2(sums: Any) -> Any:
    return np.full_like(sums, math.log(2) / 2)
