"""The pairs that may have a kind. A pair is one number, made of its two rows."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wordkin.core.arrays import Array, sorted_distinct
from wordkin.thesaurus.lists import Lists

# A word that is seen so often offers so many of its first neighbors. Few kinds lie further down.
_COUNTS, _DEPTHS = [0, 10, 20, 200], np.array([2, 3, 5, 10])


def pair_keys(rows: Array, others: Array) -> Array:
    """Number pairs, whichever way round they are."""
    keys: Array = np.maximum(rows, others).astype(np.int64) << 32 | np.minimum(rows, others)
    return keys


def pair_rows(keys: Array) -> tuple[Array, Array]:
    """Give each pair's later row, which within a part of speech is the rarer, and its earlier."""
    return keys >> 32, keys & 0xFFFFFFFF


def listed_pairs(lists: Sequence[Lists], spellings: pl.DataFrame) -> Array:
    """Pair each word with its first neighbors, and with those that its spelling points to."""
    keys = list(map(_first_neighbors, lists))
    for others in spellings.select("head", "positive", "opposite").to_numpy().T:
        keys.append(pair_keys(np.flatnonzero(others >= 0), others[others >= 0]))
    return sorted_distinct(np.concatenate(keys))


def _first_neighbors(lists: Lists) -> Array:
    depths = _DEPTHS[np.searchsorted(_COUNTS, lists.words["count"].to_numpy(), "right") - 1]
    depths = np.minimum(depths, np.diff(lists.offsets))
    rows = np.repeat(np.arange(len(lists)), depths)
    places = np.arange(len(rows)) + (lists.offsets[:-1] - (np.cumsum(depths) - depths))[rows]
    return pair_keys(rows, lists.neighbors[places])
