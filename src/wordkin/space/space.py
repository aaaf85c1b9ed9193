"""The space: a vector for each word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, OptionError
from wordkin.core.strings import normalized
from wordkin.core.tokens import NONE, UPOS, content_tags
from wordkin.counting.corpus_words import CorpusWords
from wordkin.counting.origin import Origin

Matrix = sparse.csr_array | Array


@dataclass(frozen=True, eq=False)
class Vectors:
    """The vectors of one part of speech.

    `words` has word, pos and count, most frequent first and then by code point: the order that
    breaks ties. A sparse `matrix` has sorted indices and stores no zero. `contexts` has the
    relation, context and context_pos of each column; reduced vectors have none, and keep
    the `unreduced` ones for explanations.
    """

    words: pl.DataFrame
    matrix: Matrix
    contexts: pl.LazyFrame | None = None
    unreduced: "Vectors | None" = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the contexts themselves, as their file may be gone when it is next read."""
        contexts = None if self.contexts is None else self.context_table.lazy()
        return Vectors, (self.words, self.matrix, contexts, self.unreduced)

    @property
    def nbytes(self) -> int:
        """The size of the matrix's values and their columns."""
        matrix = self.matrix
        return matrix.nbytes if isinstance(matrix, np.ndarray) else 12 * matrix.nnz

    @cached_property
    def context_words(self) -> Array:
        """How many words have each context."""
        matrix = sparse.csr_array(self.matrix)
        return np.bincount(matrix.indices, minlength=matrix.shape[1])

    @cached_property
    def context_table(self) -> pl.DataFrame:
        assert self.contexts is not None
        return self.contexts.collect()


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """Vectors for each part of speech. Words are only ever compared within one.

    `removed` says how many pairs or contexts each cut took on the way here. `origin` and
    `corpus_words` pass on to the thesaurus, which is saved, exported and looked up by them.
    """

    parts: Mapping[str, Vectors]
    removed: dict[str, int] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)
    corpus_words: CorpusWords | None = None

    def __repr__(self) -> str:
        sizes = (
            f"{tag} {v.matrix.shape[0]:,} x {v.matrix.shape[1]:,}" for tag, v in self.parts.items()
        )
        return f"<Space of {', '.join(sizes)}>"

    def part_of(self, row: int) -> tuple[Vectors, int]:
        """The vectors that hold a row of the thesaurus, and the row at which they begin."""
        first = 0
        for vectors in self.parts.values():
            if row < first + vectors.words.height:
                return vectors, first
            first += vectors.words.height
        raise IndexError(row)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        words: Sequence[str],
        *,
        counts: Sequence[int] | Array | None = None,
        pos: str = NONE,
    ) -> "Space":
        """A space from any SciPy or NumPy matrix, already weighted, with a row for each word.

        `counts` are the words' frequencies, which break ties. The matrix is never changed.
        """
        (tag,) = content_tags([pos])
        matrix = _canonical(matrix)
        if isinstance(words, str) or len(words) != matrix.shape[0]:
            raise OptionError(f"Give a list of {matrix.shape[0]:,} words, one for each row.")
        if counts is not None and len(counts) != len(words):
            raise OptionError(f"Give {len(words):,} counts, one for each word.")
        table = pl.DataFrame(
            {"word": normalized(pl.Series(list(map(str, words)), dtype=pl.String))}
        )
        if len(repeated := table["word"].filter(table["word"].is_duplicated())):
            raise OptionError(f"The word {repeated[0]!r} is given twice.")
        frequency = (
            np.zeros(len(words), np.int64) if counts is None else np.asarray(counts, np.int64)
        )
        table = table.with_columns(pos=pl.lit(tag, UPOS), count=frequency).with_row_index()
        table = table.sort("count", "word", descending=[True, False])
        if not table["index"].is_sorted():
            matrix = matrix[table["index"].to_numpy()]
        return cls({tag: Vectors(table.drop("index"), matrix, _numbered(matrix.shape[1]))})


def _canonical(matrix: Any) -> Matrix:
    if np.ndim(matrix) != 2:
        raise OptionError("The matrix must have two dimensions: words by contexts.")
    if not sparse.issparse(matrix):
        matrix = values = np.array(matrix, np.float64)
    else:
        matrix = sparse.csr_array(cast(Any, matrix))
        if matrix.dtype != np.float32:
            matrix = matrix.astype(np.float64, copy=False)
        if not matrix.has_canonical_format or not matrix.data.all():
            matrix = matrix.astype(np.float64, copy=True)
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
        values = matrix.data
    if not np.isfinite(values).all():
        raise InputError("The matrix holds NaN or infinity.")
    result: Matrix = matrix
    return result


def _numbered(columns: int) -> pl.LazyFrame:
    numbers = pl.int_range(columns).cast(pl.String)
    return pl.LazyFrame().select(
        relation=pl.lit("column"), context=numbers, context_pos=pl.lit(NONE)
    )
