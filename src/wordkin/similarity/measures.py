"""The measures between words. To add one, register a function that returns its `Measure`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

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
    """A word's number is ``size(Σ x^power)``. `formula` is the closing, for people to read."""

    term: Term
    closing: Closing
    formula: str
    takes: Takes = Takes.ANY
    power: int = 1
    size: Transform = np.asarray
    shared_only: bool = False

    @property
    def size_meaning(self) -> str:
        if self.size not in (np.asarray, np.sqrt):
            return "the measure's own number"
        summed = "the sum of squared weights" if self.power == 2 else "the sum of weights"
        summed = "the number of contexts" if self.takes is Takes.PRESENCE else summed
        return f"the root of {summed}" if self.size is np.sqrt else summed

    @property
    def refuses_negatives(self) -> bool:
        return self.takes in (Takes.NO_NEGATIVES, Takes.SHARES)

    @property
    def refuses_reduced(self) -> bool:
        return self.refuses_negatives or self.takes in (Takes.PRESENCE, Takes.POSITIVE_PART)


MEASURES: Registry[Measure] = Registry("measure")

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
