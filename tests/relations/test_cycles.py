import graphlib

import numpy as np
import pytest

from wordkin.relations.cycles import acyclic


def test_the_last_link_of_a_cycle_goes():
    sources, targets = np.array([list("abcdx"), list("bcaax")])
    assert acyclic(sources, targets).tolist() == [True, True, False, True, False]
    assert acyclic(sources[:0], targets[:0]).tolist() == []


@pytest.mark.parametrize("seed", range(5))
def test_what_is_kept_can_be_sorted_and_each_lost_link_closed_a_cycle_of_better_ones(seed):
    links = np.random.default_rng(seed).integers(12, size=(30, 2))
    kept = acyclic(*links.T)

    def graph(some):
        return {node: [b for a, b in some.tolist() if a == node] for node in range(12)}

    graphlib.TopologicalSorter(graph(links[kept])).prepare()
    for lost in np.flatnonzero(~kept):
        source, target = links[lost]
        reached, better = {target}, graph(links[:lost])
        for _ in range(12):
            reached |= {further for node in reached for further in better[node]}
        assert source in reached
