"""The model of kinds: one hidden layer from the evidence about a pair to each kind's chance."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wordkin.core.arrays import Array
from wordkin.similarity.evidence import Evidence

DATA = Path(__file__).with_name("data")
# `broader` says that the pair's earlier row is the broader word.
OUTPUTS = ("synonym", "opposite", "broader", "narrower", "sibling")


@dataclass(frozen=True, eq=False)
class Inputs:
    """How facts enter a network: as ln(fact + `shift`), bounded by `low` and `high`, less their
    `mean` and divided by their `spread`. A fact that is missing or NaN enters as 0.
    """

    names: Array
    shift: Array
    low: Array
    high: Array
    mean: Array
    spread: Array

    def of(self, evidence: Evidence) -> Array:
        """Make a matrix of inputs by pairs."""
        matrix = np.zeros((len(self.names), len(evidence["count"])), np.float32)
        for row, name, shift, low, high, mean, spread in zip(
            matrix, *vars(self).values(), strict=True
        ):
            if name in evidence:
                row[:] = evidence[name]
                row[:] = (np.log(row + shift).clip(low, high) - mean) / spread
                row[np.isnan(row)] = 0
        return matrix


@dataclass(frozen=True, eq=False)
class Network:
    """Each layer has a row of weights for each of its units, with the bias last."""

    inputs: Inputs
    hidden: Array
    output: Array

    @classmethod
    def load(cls, file: Path) -> "Network":
        with np.load(file) as stored:
            arrays = dict(stored)
        hidden, output = (arrays.pop(name).astype(np.float32) for name in ("hidden", "output"))
        return cls(Inputs(**arrays), hidden, output)

    def save(self, file: Path) -> None:
        layers: dict[str, Any] = {"hidden": self.hidden.astype(np.float16), "output": self.output}
        np.savez_compressed(file, **(vars(self.inputs) | layers))

    def chances(self, evidence: Evidence) -> Array:
        """Give a row for each of `OUTPUTS`, with a chance for each pair. Kinds may overlap."""
        units = self.hidden[:, :-1] @ self.inputs.of(evidence) + self.hidden[:, -1:]
        odds = self.output[:, :-1] @ units.clip(min=0) + self.output[:, -1:]
        chances: Array = (1 + np.tanh(odds / 2)) / 2  # the logistic function, without overflow
        return chances


def weights_file(blended: bool) -> Path:
    return DATA / ("kinds-blended.npz" if blended else "kinds.npz")
