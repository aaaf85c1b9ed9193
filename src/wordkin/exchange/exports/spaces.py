"""The vectors behind a data."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.core.tokens import NONE
from wordkin.exchange.exports.base import ExportData
from wordkin.thesaurus.filters import Filter
from wordkin.thesaurus.thesaurus import Thesaurus

if TYPE_CHECKING:
    from wordkin.space.space import Space, Vectors


def chosen_vectors(data: ExportData) -> list[tuple["Vectors", NDArray[np.intp]]]:
    """Each part of speech's vectors, and the rows of them that the filter keeps."""
    wanted = data.filter
    if wanted != Filter(words=wanted.words, pos=wanted.pos):
        raise OptionError("Vectors have no pairs to filter. Only --words and --pos apply to them.")
    parts = anonymous_space(data.thesaurus).parts.values()
    masks = ((vectors, wanted.entries(vectors.words)) for vectors in parts)
    chosen = [(vectors, np.flatnonzero(mask.to_numpy())) for vectors, mask in masks if mask.any()]
    if not chosen:
        raise OptionError("No word of the thesaurus passes --words and --pos.")
    return chosen


def anonymous_space(thesaurus: Thesaurus) -> "Space":
    """The space with its documents numbered: as contexts, they are named by their paths."""
    if not (space := thesaurus.space):
        raise OptionError("This format needs a build folder, not only lists of neighbors.")
    if not re.search(r"\bdocument\b", thesaurus.origin.recipe.get("contexts", "document")):
        return space
    is_document = (pl.col("relation") == "in") & (pl.col("context_pos") == NONE)
    tables = ((v.unreduced or v).context_table for v in space.parts.values())
    names = pl.concat(table.filter(is_document)["context"] for table in tables).unique().sort()
    numbered = pl.col("context").replace(names, [f"document {n + 1}" for n in range(len(names))])

    def renamed(vectors: "Vectors") -> "Vectors":
        if vectors.unreduced:
            return replace(vectors, unreduced=renamed(vectors.unreduced))
        context = pl.when(is_document).then(numbered).otherwise("context")
        return replace(vectors, contexts=vectors.context_table.lazy().with_columns(context))

    return replace(space, parts={tag: renamed(vectors) for tag, vectors in space.parts.items()})
