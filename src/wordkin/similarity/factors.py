"""A ranking model: factors, each computed from a few columns of the evidence about a pair."""

from collections.abc import Collection

import msgspec
import numpy as np

from wordkin.core.arrays import Array, Floats
from wordkin.similarity.evidence import Evidence

_PAIRS_AT_ONCE = 512  # their sums stay in the first-level cache


class Scale(msgspec.Struct, array_like=True):
    """A fact enters a model as ln(fact + `shift`). Beyond `low` and `high` it counts as those."""

    shift: float = 0
    low: float = -1000
    high: float = 1000


class Factor(msgspec.Struct, omit_defaults=True):
    """The exponential of a sum: a constant, weighted facts, and any rectified linear `units`.

    A unit has a weight for each of the `inputs`, then its bias and its own weight. `meaning` may
    name facts in braces, which an explanation fills in.
    """

    meaning: str
    weights: dict[str, float] = {}
    constant: float = 0
    inputs: list[str] = []
    units: list[list[float]] = []


class Model(msgspec.Struct, omit_defaults=True):
    """Named factors, and the `scales` of the facts that enter them as logarithms.

    A model suits the parts of speech in `tags`, or all, that have the evidence that it `needs`.
    `typical` has a usual candidate's value of each fact that only one factor sees.
    """

    factors: dict[str, Factor]
    scales: dict[str, Scale]
    tags: list[str] = []
    needs: list[str] = []
    typical: dict[str, float] = {}

    def suits(self, tag: str, available: Collection[str]) -> bool:
        return tag in (self.tags or [tag]) and all(need in available for need in self.needs)

    def logarithms(self, evidence: Evidence) -> Floats:
        """Compute each factor's logarithm, as a row with a value for each pair."""
        from wordkin.similarity.pair_kernels import add_units

        factors, pairs = self.factors.values(), len(evidence["count"])
        names = list(dict.fromkeys(name for factor in factors for name in factor.inputs))
        inputs = np.empty((len(names), pairs), np.float32)
        for row, name in zip(inputs, names, strict=True):
            row[:] = evidence[name]
            self._scale(name, row)
        logarithms, sums = np.empty((len(factors), pairs)), np.empty(_PAIRS_AT_ONCE, np.float32)
        for total, factor in zip(logarithms, factors, strict=True):
            total[:] = factor.constant
            for name, weight in factor.weights.items():
                total += weight * self.scaled(name, evidence[name].astype(np.float64, copy=False))
            if factor.units:
                used = np.array([names.index(name) for name in factor.inputs])
                add_units(inputs, used, np.array(factor.units, np.float32), sums, total)
        return logarithms

    def attributed(self, evidence: Evidence) -> Floats:
        """Do as `logarithms`, but with each factor at 1 where its own facts are `typical`.

        What a factor makes of the facts that all of them see then counts towards the first.
        """
        logarithms = self.logarithms(evidence)
        if self.typical:
            usual = {name: np.full(logarithms.shape[1], v) for name, v in self.typical.items()}
            moved = self.logarithms(evidence | usual)[1:]
            logarithms[1:] -= moved
            logarithms[0] += moved.sum(axis=0)
        return logarithms

    def scaled(self, name: str, fact: Array) -> Array:
        scaled = fact.astype(np.result_type(fact, 1.0))
        self._scale(name, scaled)
        return scaled

    def _scale(self, name: str, fact: Array) -> None:
        if scale := self.scales.get(name):
            fact += scale.shift
            np.log(fact, out=fact).clip(scale.low, scale.high, out=fact)
