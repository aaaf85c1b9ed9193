"""The slow path, for a measure that is a plain function of two vectors: one call for each pair."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, Floats, Matrix
from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.similarity.measures import FunctionMeasure
from wordkin.space.space import Space

if TYPE_CHECKING:
    from wordkin.similarity.top_k import Ranked

# A search that is expected to take more seconds than this is announced by a warning.
_NOTICEABLE = 10
_TIMED_PAIRS = 20


@dataclass(frozen=True, eq=False)
class FunctionOperands:
    """A part of speech's vectors, and the function that compares them."""

    measure: FunctionMeasure
    matrix: Matrix

    def scores(self, rows: Array, others: Array) -> Floats:
        """Call the function on pairs of rows. A result that is not a number counts as no score."""
        scores, last, x = np.empty(len(rows)), -1, np.zeros(0)
        for pair, (row, other) in enumerate(zip(rows.tolist(), others.tolist(), strict=True)):
            x, last = x if row == last else self._vector(row), row
            score = self.measure.function(x, self._vector(other))
            if not isinstance(score, int | float | np.number | np.bool_):
                raise OptionError(f"A measure must return a number, not {type(score).__name__}.")
            scores[pair] = score
        return scores

    def nearest(self, k: int, executor: Executor, stage: str) -> "Iterator[Ranked]":
        """Find each row's k best others."""
        words = self.matrix.shape[0]
        # Python's lock would only make threads wait for each other.
        executor = replace(executor, threads=1)
        return executor.map(lambda row: self._ranked(row, k), range(words), f"{stage} (slow path)")

    def _ranked(self, row: int, k: int) -> "Ranked":
        others = np.delete(np.arange(self.matrix.shape[0]), row)
        scores = self.scores(np.full(len(others), row), others).astype(np.float32)
        listed = np.isfinite(scores) & (self.measure.is_distance | (scores > 0))
        others, scores = others[listed], scores[listed]
        best = np.argsort(scores if self.measure.is_distance else -scores, kind="stable")[:k]
        return np.array([len(best)]), others[best], scores[best]

    def _vector(self, row: int) -> Floats:
        """Make a row's dense vector, read-only so that the function cannot change later scores."""
        matrix = self.matrix
        if isinstance(matrix, sparse.csr_array):
            own = slice(matrix.indptr[row], matrix.indptr[row + 1])
            vector = np.zeros(matrix.shape[1])
            vector[matrix.indices[own]] = matrix.data[own]
        else:
            vector = matrix[row].view()
        vector.flags.writeable = False
        return vector


def announce_search(space: Space, measure: FunctionMeasure, name: str) -> None:
    """Time a few calls, and say how long the search will take, or refuse it."""
    pairs, seconds = 0, 0.0
    for vectors in space.parts.values():
        operands, words = FunctionOperands(measure, vectors.matrix), vectors.words.height
        times = []
        for row in np.linspace(1, words - 1, min(_TIMED_PAIRS, max(words - 1, 0)), dtype=int):
            start = time.perf_counter()
            operands.scores(np.array([row]), np.array([row - 1]))
            times.append(time.perf_counter() - start)
        pairs += words * (words - 1)
        # The median ignores a first call that imports or compiles something.
        seconds += words * (words - 1) * float(np.median(times or [0]))
    length = f"{seconds / 3600:,.1f} hours" if seconds > 3600 else f"{seconds:,.0f} seconds"
    message = (
        f"The measure {name} is a Python function, which is slow: {pairs:,} pairs will take about "
        f"{length}."
    )
    if seconds > 3600 * measure.max_hours:
        raise OptionError(
            f"{message} Cut the words with --max-words or --words, or the contexts with --reduce; "
            "or define it as a Measure, which runs at full speed; or raise the max_hours of its "
            "FunctionMeasure."
        )
    level = logging.WARNING if seconds > _NOTICEABLE else logging.INFO
    logging.getLogger("wordkin").log(level, message)
