"""Growing a class of words from a few members, along the links of the thesaurus's lists.

Summing the seeds' lists favors words that are close to everything, and those close to one seed.
So a link is strong only if each word ranks the other high, a word must be within reach of every
seed, and the best words found so far vote together with the seeds. That takes only ranks, so
any thesaurus will do. One with vectors also favors the words that share the best ones' syntax.

The constants were tuned on a third of the classes of benchmarks/expand.py.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, Floats, row_sums, with_data
from wordkin.space.space import Vectors
from wordkin.thesaurus.lists import Lists

_DEPTH = 100  # of the lists
_RANK_OFFSET = 4  # a neighbor weighs 1 / (its rank + this)
_LISTED, _LISTED_BY = 0.25, 0.1  # what a link counts for in one direction alone
_HUB_PENALTY = 0.25
_VOTERS = (10, 20, 30)  # how many of the best words vote, in each round
_SEEDS_SHARE = 0.25  # the least share of the vote that the seeds keep
_OUT_OF_REACH = 0.1  # softens the loss of a word that one seed does not reach
# Rejected words are mostly near misses, whose neighbors do belong. So a word sinks only if its link
# to one is more than so many times its vote.
_TOLERANCE = 8
_SYNTAX_POWER, _LEAST_COSINE = 0.7, 0.01
_NOT_SYNTAX = r"^(near|and/or|(preceded|followed)-by-\d+)$"
_LONGEST = 500  # the latest stop
_SIZE_PENALTY = 0.25

_GRAPHS: WeakKeyDictionary[Lists, dict[str, "Graph"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Graph:
    """The `links` among the words of one part of speech, which have these `rows` in the lists."""

    rows: Array
    links: sparse.csr_array

    @classmethod
    def of(cls, lists: Lists, pos: str) -> "Graph":
        """Make the graph, or find the one that was made for these lists."""
        made = _GRAPHS.setdefault(lists, {})
        if pos not in made:
            rows = (lists.words["pos"] == pos).arg_true().to_numpy()
            lengths = np.diff(lists.offsets)[rows].clip(max=_DEPTH)
            offsets = np.append(0, lengths.cumsum())
            rank = np.arange(offsets[-1]) - offsets[:-1].repeat(lengths)
            neighbors = lists.neighbors[lists.offsets[rows].repeat(lengths) + rank]
            weights = 1 / (rank + (1 + _RANK_OFFSET)).astype(np.float32)
            listed = sparse.csr_array((weights, neighbors, offsets), (len(rows), len(lists)))
            listed_by = listed.T.tocsr()[rows]
            listed = listed_by.T.tocsr()
            links = (listed * listed_by).sqrt() + _LISTED * listed + _LISTED_BY * listed_by
            scale = sparse.diags_array(links.sum(axis=1).clip(min=1e-9) ** -_HUB_PENALTY)
            made[pos] = cls(rows, sparse.csr_array(scale @ links @ scale))
        return made[pos]

    def grow(self, seeds: Array, negative: Array) -> tuple[Array, Floats]:
        """Rank the words that the seeds reach. Returns their rows, best first, and scores."""
        seeds, negative = (np.searchsorted(self.rows, rows) for rows in (seeds, negative))
        prior = self._agreement(seeds)
        prior[seeds] = prior[negative] = 0
        from_seeds = self._votes(seeds, np.ones(len(seeds)))
        against = np.full(len(self.rows), 1e-12)
        for word in negative:
            np.maximum(against, self._votes(word[None], np.ones(1)), out=against)

        def scored(votes: Floats) -> Floats:
            return np.asarray(prior * votes * (_TOLERANCE * votes / against).clip(max=1))

        scores = scored(from_seeds)
        for size in _VOTERS:
            voters, share = (
                _best(scores)[:size],
                max(_SEEDS_SHARE, len(seeds) / (len(seeds) + size)),
            )
            scores = scored(share * from_seeds + (1 - share) * self._votes(voters, scores[voters]))
        order = _best(scores)
        return self.rows[order], scores[order]

    def stop(self, seeds: Array, ranked: Array) -> int:
        """Count the first words with which the class keeps most of its links within itself.

        That share grows with any class, so it is divided by a power of the size.
        """
        places = np.searchsorted(self.rows, np.append(seeds, ranked[:_LONGEST]))
        links = self.links[places]
        among = links[:, places].toarray()
        inside = (np.tril(among).sum(axis=1) + np.triu(among).sum(axis=0)).cumsum()
        share = inside / links.sum(axis=1).cumsum().clip(min=1e-12)
        quality = (share / np.arange(1, len(places) + 1) ** _SIZE_PENALTY)[len(seeds) :]
        return int(quality.argmax()) + 1 if len(quality) else 0

    def _votes(self, voters: Array, weights: Floats) -> Floats:
        """Sum some words' weighted links, as shares of the whole."""
        votes: Floats = weights @ self.links[voters]
        return votes / max(votes.sum(), 1e-12)

    def _agreement(self, seeds: Array) -> Floats:
        """Tell how evenly the seeds reach each word in two steps: 1 if all reach it alike."""
        reached = []
        for seed in seeds:
            near = self._votes(seed[None], np.ones(1))
            voters = _best(near)[: _VOTERS[-1]]
            further = self._votes(voters, near[voters])
            reached.append(sparse.csr_array([_SEEDS_SHARE * near + (1 - _SEEDS_SHARE) * further]))
        reach = sparse.vstack(reached, format="csr")
        relative = reach.data / reach.mean(axis=0)[reach.indices]
        logs = np.bincount(reach.indices, np.log1p(relative / _OUT_OF_REACH), len(self.rows))
        # The geometric mean of the reach over its arithmetic mean, both softened.
        return np.asarray(np.sqrt(np.exp(logs / len(seeds)) / (1 + 1 / _OUT_OF_REACH)))


def by_syntax(
    vectors: Vectors, first: int, seeds: Array, rows: Array, scores: Floats
) -> tuple[Array, Floats]:
    """Rank words again, by their cosine with the seeds and the best in rare syntactic contexts.

    The `vectors` are those of their part of speech, which begins at the row `first`.
    """
    matrix = sparse.csr_array(vectors.matrix[np.append(seeds, rows) - first])
    relation = vectors.context_table["relation"]
    names = relation.unique()
    is_syntax = relation.is_in(
        names.filter(~names.cast(pl.String).str.contains(_NOT_SYNTAX)).implode()
    )
    rarity = np.log(vectors.words.height / vectors.context_words.clip(min=1)) * is_syntax.to_numpy()
    matrix = with_data(matrix, matrix.data * rarity.take(matrix.indices))
    lengths = np.sqrt(row_sums(matrix, matrix.data**2)).clip(min=1e-12)
    best = scores[: _VOTERS[-1]]
    votes = np.append(
        np.full(len(seeds), _SEEDS_SHARE / len(seeds)), (1 - _SEEDS_SHARE) * best / best.sum()
    )
    voters = slice(len(votes))
    cosines = matrix @ ((votes / lengths[voters]) @ matrix[voters]) / lengths
    cosines[voters] -= votes  # a voter's likeness to itself is no evidence
    scores = scores * (cosines[len(seeds) :].clip(min=0) + _LEAST_COSINE) ** _SYNTAX_POWER
    order = _best(scores)
    return rows[order], scores[order]


def _best(scores: Floats) -> Array:
    """List the places of the positive scores, best first. A tie goes to the commoner word."""
    places = np.flatnonzero(scores > 0)
    return places[np.argsort(-scores[places], kind="stable")]
