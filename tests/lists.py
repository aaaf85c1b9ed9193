"""Thesauri written out by hand."""

import numpy as np
import polars as pl

from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus


def thesaurus_of(lists, pos="NOUN", counts=None, is_distance=False):
    """From each word's neighbors: a string of words, best first, or a dict of their scores."""
    scored = {
        word: listed
        if isinstance(listed, dict)
        else {w: 1 / r for r, w in enumerate(listed.split(), 1)}
        for word, listed in lists.items()
    }
    counts = counts or {}
    words = list(dict.fromkeys([*scored, *(w for s in scored.values() for w in s), *counts]))
    rows = [scored.get(word, {}) for word in words]
    lists = Lists(
        pl.DataFrame({"word": words, "pos": pos, "count": [counts.get(w, 0) for w in words]}),
        np.cumsum([0, *map(len, rows)]),
        np.array([words.index(other) for row in rows for other in row], np.int32),
        np.array([score for row in rows for score in row.values()], np.float32),
        is_distance,
    )
    return Thesaurus(lists)


def lists_of(thesaurus):
    """Each (word, pos) that has neighbors, with their words in order."""
    lists = {}
    for word, pos, neighbor, *_ in thesaurus.to_frame().rows():
        lists.setdefault((word, pos), []).append(neighbor)
    return lists
