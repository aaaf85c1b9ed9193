"""The space: a vector for each word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, Matrix
from wordkin.core.errors import OptionError
from wordkin.core.options import checked
from wordkin.core.tokens import NONE, UPOS, content_tags
from wordkin.counting.corpus_words import CorpusWords
from wordkin.counting.matrices import COLUMN, checked_matrix, checked_names
from wordkin.counting.origin import Origin
from wordkin.terminology.terms import TERMS


@dataclass(frozen=True, eq=False)
class Vectors:
    """The vectors of one part of speech.

    `words` has word, pos and count, most frequent first and then by code point: the order that
    breaks ties. A sparse `matrix` has sorted indices and stores no zero. `contexts` has the
    relation, context and context_pos of each column; reduced vectors have none, and keep
    the `unreduced` ones for explanations. `terms` has the `row` of each multiword term, beside
    the columns of `Terms.table`, such as its head.
    """

    words: pl.DataFrame
    matrix: Matrix
    contexts: pl.LazyFrame | None = None
    unreduced: "Vectors | None" = None
    terms: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema={"row": pl.UInt32, **TERMS})
    )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the contexts themselves, as their file may be gone when it is next read."""
        contexts = None if self.contexts is None else self.context_table.lazy()
        return Vectors, (self.words, self.matrix, contexts, self.unreduced, self.terms)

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

    @classmethod
    @checked
    def from_matrix(
        cls,
        matrix: Any,
        words: Sequence[str],
        *,
        counts: Sequence[int] | Array | None = None,
        pos: str = NONE,
    ) -> "Space":
        """Make a space of your own vectors. For raw counts, see `Counts.from_matrix`.

        Args:
            matrix: Any SciPy or NumPy matrix, already weighted. It is never changed.
            words: A name for each row.
            counts: The words' frequencies, which break ties.
            pos: The part of speech of all the words.

        Returns:
            The space, which `search` takes.

        Example:
            >>> wk.Space.from_matrix([[0.5, 0, 2], [1, 0, 1.5]], ["cat", "dog"], pos="NOUN")
            <Space of NOUN 2 x 3>
        """
        (tag,) = content_tags([pos])
        matrix = checked_matrix(matrix)
        table = checked_names(words, matrix.shape[0], "word", "row").to_frame()
        if counts is not None and len(counts) != len(words):
            raise OptionError(f"Give {len(words):,} counts, one for each word.")
        frequency = (
            np.zeros(len(words), np.int64) if counts is None else np.asarray(counts, np.int64)
        )
        table = table.with_columns(pos=pl.lit(tag, UPOS), count=frequency).with_row_index()
        table = table.sort("count", "word", descending=[True, False])
        if not table["index"].is_sorted():
            matrix = matrix[table["index"].to_numpy()]
        return cls({tag: Vectors(table.drop("index"), matrix, numbered_contexts(matrix.shape[1]))})


def vectors_at(space: Space, row: int) -> tuple[Vectors, int]:
    """Find the vectors that hold a row of the thesaurus, and the row at which they begin."""
    first = 0
    for vectors in space.parts.values():
        if row < first + vectors.words.height:
            return vectors, first
        first += vectors.words.height
    raise IndexError(row)


def numbered_contexts(columns: int) -> pl.LazyFrame:
    """Name the columns of a matrix whose contexts are not known."""
    numbers = pl.int_range(columns).cast(pl.String)
    return pl.LazyFrame().select(relation=pl.lit(COLUMN), context=numbers, context_pos=pl.lit(NONE))
