"""A thesaurus's vectors, as the formats that hold them need them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.tokens import NONE
from wordkin.exchange.exports.base import ExportData
from wordkin.thesaurus.filters import Filter
from wordkin.thesaurus.thesaurus import Thesaurus

if TYPE_CHECKING:
    from wordkin.space.reduction import Svd
    from wordkin.space.space import Space, Vectors


def chosen_vectors(space: "Space", data: ExportData) -> list[tuple["Vectors", NDArray[np.intp]]]:
    """List each part of speech's vectors, with the rows that the filter keeps."""
    wanted = data.filter
    if wanted != Filter(words=wanted.words, pos=wanted.pos):
        raise OptionError("Vectors have no pairs to filter. Only --words and --pos apply to them.")
    parts = space.parts.values()
    masks = ((vectors, wanted.entries(vectors.words)) for vectors in parts)
    chosen = [(vectors, np.flatnonzero(mask.to_numpy())) for vectors, mask in masks if mask.any()]
    if not chosen:
        raise OptionError("No word of the thesaurus passes --words and --pos.")
    return chosen


def dense_matrices(parts: Iterable["Vectors"], svd: "Svd") -> list[NDArray[np.floating]]:
    """Reduce the sparse ones among some parts of speech, side by side."""

    def dense(vectors: "Vectors") -> NDArray[np.floating]:
        matrix = vectors.matrix
        return matrix if isinstance(matrix, np.ndarray) else svd.reduce(matrix)

    return list(Executor().map(dense, parts, "Reducing", blas=True))


def space_with_contexts(thesaurus: Thesaurus) -> "Space":
    """Get a thesaurus's space, with documents numbered: as contexts, they are named by paths."""
    space = required_space(thesaurus)
    if any((vectors.unreduced or vectors).contexts is None for vectors in space.parts.values()):
        raise OptionError("This format needs contexts, and imported vectors have none.")
    if not re.search(r"\bdocument\b", thesaurus.origin.recipe.get("contexts", "document")):
        return space
    is_document = (pl.col("relation") == "in") & (pl.col("context_pos") == NONE)
    return numbered(space, "context", is_document, "document")


def required_space(thesaurus: Thesaurus) -> "Space":
    if not (space := thesaurus.space):
        raise OptionError("This format needs a build's vectors, not only lists of neighbors.")
    return space


def numbered(space: "Space", column: str, hidden: pl.Expr, label: str) -> "Space":
    """Replace the hidden names in a column of the contexts with a label and a number."""
    # A coded column would be saved with all its strings, the hidden ones too.
    plain = pl.col(column).cast(pl.String)
    tables = {
        tag: (vectors.unreduced or vectors).context_table.with_columns(plain)
        for tag, vectors in space.parts.items()
    }
    names = pl.concat(table.filter(hidden)[column] for table in tables.values()).unique().sort()
    labels = f"{label} " + pl.int_range(1, len(names) + 1, eager=True).cast(pl.String)
    renamed = pl.when(hidden).then(pl.col(column).replace(names, labels)).otherwise(column)

    def relabelled(tag: str, vectors: "Vectors") -> "Vectors":
        if vectors.unreduced:
            return replace(vectors, unreduced=relabelled(tag, vectors.unreduced))
        return replace(vectors, contexts=tables[tag].lazy().with_columns(renamed))

    return replace(space, parts={tag: relabelled(tag, v) for tag, v in space.parts.items()})
