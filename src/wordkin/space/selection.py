"""Context selection: which of a word's weighted contexts it keeps."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from wordkin.core.registry import Positive, Registry
from wordkin.counting.words import Array


class Selection(ABC):
    @abstractmethod
    def kept(self, weights: sparse.csr_array, counts: Array) -> Array:
        """A mask over the stored weights, some of which are 0. `counts` lies beside them."""


SELECTIONS: Registry[Selection] = Registry("selection")


@SELECTIONS.register("top")
@dataclass(frozen=True, kw_only=True)
class Top(Selection):
    """Each word's n heaviest contexts, leaving out those that over `max_words` words have.

    After `llr`, ``top(200)`` is Gamallo's BORDAG model. Ties go to the more frequent context.
    """

    n: Positive
    by: Literal["weight", "count"] = "weight"
    max_words: Positive | None = None

    def kept(self, weights: sparse.csr_array, counts: Array) -> Array:
        kept: Array = weights.data != 0
        if self.max_words:
            kept &= (np.bincount(weights.indices) <= self.max_words).take(weights.indices)
        frequency = np.bincount(weights.indices, counts)
        values = weights.data if self.by == "weight" else counts
        for row in np.flatnonzero(np.diff(weights.indptr) > self.n).tolist():
            part = slice(weights.indptr[row], weights.indptr[row + 1])
            strength = np.where(kept[part], values[part], -np.inf)
            least = np.partition(strength, -self.n)[-self.n]
            chosen, tied = strength > least, np.flatnonzero(strength == least)
            order = np.argsort(-frequency[weights.indices[part][tied]], kind="stable")
            chosen[tied[order[: self.n - np.count_nonzero(chosen)]]] = True
            kept[part] &= chosen
        return kept
