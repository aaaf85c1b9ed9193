"""How words stand in one another's lists."""

import numpy as np
import polars as pl

from wordkin.thesaurus.thesaurus import Thesaurus

# Two of a word's neighbors are linked if either has the other among so many of its own.
_CLOSE = 4


def rank_of(thesaurus: Thesaurus, row: int, other: int) -> int | None:
    """The other word's place in a word's list, from 1."""
    places = np.flatnonzero(thesaurus.listed(row) == other)
    return int(places[0]) + 1 if len(places) else None


def links_among(thesaurus: Thesaurus, row: int, k: int) -> list[tuple[int, int]]:
    """The close pairs among a word's first `k` neighbors, as places in its list, from 0."""
    places = {near: at for at, near in enumerate(thesaurus.listed(row, k).tolist())}
    links = {
        (min(at, places[far]), max(at, places[far]))
        for near, at in places.items()
        for far in thesaurus.listed(near, _CLOSE).tolist()
        if far in places
    }
    return sorted(links)


def senses_among(thesaurus: Thesaurus, row: int, k: int) -> list[list[int]]:
    """The senses that a word's first `k` neighbors show, as places in its list, from 0."""
    groups = (group[group < k].tolist() for group in thesaurus.sense_groups(row))
    return [group for group in groups if group]


def sample_rows(thesaurus: Thesaurus, each: int = 3) -> list[int]:
    """Entries to show first: common in their part of speech, but not the vague commonest."""
    place, size = pl.int_range(pl.len()).over("pos"), pl.len().over("pos")
    step = (size // 60).clip(1, 40)
    chosen = thesaurus.words.with_row_index().filter(
        (place + 1) % step == 0, place < each * step, pl.col("pos") != "ADV"
    )
    return chosen["index"].to_list()
