"""The totals that a weighting needs, and its application to a table of counts."""

import numpy as np
from scipy import sparse

from wordkin.counting.words import Array
from wordkin.space.weighting import Cells, Floats, Weighting

# Pairs weighed at a time: few enough for the formulas' temporaries to stay in the cache.
STEP = 1 << 14


def weights_of(counts: sparse.csr_array, relation: Array, weighting: Weighting) -> Floats:
    """A weight for each stored count. `relation` has a code for each column."""
    observed = counts.data.astype(np.float64)
    group = relation.astype(np.intp) if weighting.by == "relation" else np.zeros(len(relation), int)
    column: Array = np.bincount(counts.indices, observed, counts.shape[1])
    total: Array = np.bincount(group, column)[group]
    if weighting.smoothing != 1:
        flattened = column**weighting.smoothing
        column = total * flattened / np.bincount(group, flattened).clip(min=1)[group]
    # Each pair's place among the row totals: its word's, or that of its word and relation.
    place: Array = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
    if weighting.by == "relation":
        keys = place * (group.max(initial=0) + np.int64(1)) + group.take(counts.indices)
        place = np.unique(keys, return_inverse=True)[1]
    row: Array = np.bincount(place, observed)
    for start in range(0, len(observed), STEP):
        part = slice(start, start + STEP)
        columns = counts.indices[part].astype(np.intp)
        cells = Cells(observed[part], row[place[part]], column[columns], total[columns])
        observed[part] = weighting.weigh(cells)
    return observed
