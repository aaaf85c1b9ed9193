"""The build and the vectors behind a selection."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wordkin.core.errors import OptionError
from wordkin.lab.opened import Build, open_build
from wordkin.thesaurus.exports import Selection
from wordkin.thesaurus.filters import Filter

if TYPE_CHECKING:
    from wordkin.space.space import Vectors


def build_of(selection: Selection) -> Build:
    if selection.thesaurus.folder is None:
        raise OptionError("This format needs a build folder, not only lists of neighbors.")
    return open_build(selection.thesaurus.folder)


def chosen_vectors(selection: Selection) -> list[tuple["Vectors", NDArray[np.intp]]]:
    """Each part of speech's vectors, and the rows of them that the filter keeps."""
    wanted = selection.filter
    if wanted != Filter(words=wanted.words, pos=wanted.pos):
        raise OptionError("Vectors have no pairs to filter. Only --words and --pos apply to them.")
    parts = build_of(selection).space.parts.values()
    masks = ((vectors, wanted.entries(vectors.words)) for vectors in parts)
    chosen = [(vectors, np.flatnonzero(mask.to_numpy())) for vectors, mask in masks if mask.any()]
    if not chosen:
        raise OptionError("No word of the thesaurus passes --words and --pos.")
    return chosen
