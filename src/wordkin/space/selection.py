"""Context selection: which of a word's weighted contexts it keeps."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array
from wordkin.core.registry import Positive, Registry


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Keeps the contexts that from `min_words` to `max_words` words have, and of those each word's
    `n` strongest.
    """

    n: int | None = None
    by: str = "weight"
    min_words: int = 1
    max_words: int | None = None

    def contexts(self, words: Array) -> Array:
        """Mask the contexts to keep, given how many words have each."""
        kept: Array = (words >= self.min_words) & (words <= (self.max_words or np.inf))
        return kept

    def strongest(self, strengths: sparse.csr_array, frequency: Array) -> Array:
        """Mask each row's `n` strongest values. A tie goes to the more frequent context."""
        kept, n = np.ones(strengths.nnz, np.bool_), self.n or strengths.nnz
        for row in np.flatnonzero(np.diff(strengths.indptr) > n).tolist():
            own = slice(strengths.indptr[row], strengths.indptr[row + 1])
            strength = strengths.data[own]
            least = np.partition(strength, -n)[-n]
            chosen, tied = strength > least, np.flatnonzero(strength == least)
            order = np.argsort(-frequency[strengths.indices[own][tied]], kind="stable")
            chosen[tied[order[: n - np.count_nonzero(chosen)]]] = True
            kept[own] = chosen
        return kept


SELECTIONS: Registry[Selection] = Registry("selection")


@SELECTIONS.register("top")
def top(
    *, n: Positive, by: Literal["weight", "count"] = "weight", max_words: Positive | None = None
) -> Selection:
    """Each word's n heaviest contexts, leaving out those that over max_words words have.

    After `llr`, ``top(200)`` is Gamallo's BORDAG model.
    """
    return Selection(n=n, by=by, max_words=max_words)


@SELECTIONS.register("shared")
def shared(*, min_words: Positive = 2) -> Selection:
    """The contexts that at least so many words have. The others only lengthen a vector."""
    return Selection(min_words=min_words)
