"""How words stand in one another's lists."""

import numpy as np

from wordkin.thesaurus.thesaurus import Thesaurus

# Two of a word's neighbors are linked if either has the other among so many of its own.
_CLOSE = 4


def rank_of(thesaurus: Thesaurus, row: int, other: int) -> int | None:
    """The other word's place in a word's list, from 1."""
    places = np.flatnonzero(thesaurus.lists.listed(row) == other)
    return int(places[0]) + 1 if len(places) else None


def links_among(thesaurus: Thesaurus, row: int, k: int) -> list[tuple[int, int]]:
    """The close pairs among a word's first `k` neighbors, as places in its list, from 0."""
    places = {near: at for at, near in enumerate(thesaurus.lists.listed(row, k).tolist())}
    links = {
        (min(at, places[far]), max(at, places[far]))
        for near, at in places.items()
        for far in thesaurus.lists.listed(near, _CLOSE).tolist()
        if far in places
    }
    return sorted(links)


def senses_among(thesaurus: Thesaurus, row: int, k: int) -> list[list[int]]:
    """The senses that a word's first `k` neighbors show, as places in its list, from 0."""
    groups = (group[group < k].tolist() for group in thesaurus.lists.sense_groups(row))
    return [group for group in groups if group]
