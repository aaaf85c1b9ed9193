"""Thesauri from a wordnet's taxonomy. Two words score as their nearest two senses do.

Each measure is h / (h + a + b) at a common ancestor that is a and b links above the two senses.
For path, h is 1 and the best ancestor counts. For Wu-Palmer, h is twice the ancestor's depth and
the deepest counts. Leacock-Chodorow is ln(2D · path). So one pass over an index from ancestors to
senses scores a word against all others.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from wordkin.core.errors import OptionError, unknown
from wordkin.core.executor import Executor
from wordkin.core.jit import kernel
from wordkin.corpus.names import local_files
from wordkin.counting.origin import Origin
from wordkin.exchange.wordnet.files import read_wordnet
from wordkin.exchange.wordnet.wordnet import HYPERNYM, LETTERS, WordNet
from wordkin.thesaurus.lists import Lists, Rows, Scorer
from wordkin.thesaurus.matching import links, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus

MEASURES = ("lch", "wup", "path")
Ints = NDArray[np.int64]
_WORDS_PER_TASK = 128
_PAIR_BYTES = 16  # a row and a score, held twice while the tasks' lists are joined


class _Index(NamedTuple):
    """Units (senses, or whole words) and their ancestors, listed both ways."""

    first_unit: Ints  # of each word
    first_ancestor: Ints  # of each unit
    ancestors: Ints
    ancestor_links: Ints
    first_member: Ints  # of each ancestor
    members: Ints
    member_links: Ints
    h: Ints
    priority: Ints


@dataclass(frozen=True, eq=False)
class _WordNetScorer(Scorer):
    index: _Index
    lch_depth: int | None  # for Leacock-Chodorow only

    def against_all(self, rows: Rows) -> NDArray[np.float32]:
        scores = _score(self.index, rows.astype(np.int64))
        if self.lch_depth is not None:
            np.log(scores * (2 * self.lch_depth), out=scores, where=scores > 0)
        return scores.astype(np.float32)

    def scores(self, rows: Rows, others: Rows) -> NDArray[np.float64]:
        scores = np.zeros(len(rows))
        for block in _blocks(np.unique(rows)):
            asked = np.isin(rows, block)
            places = np.searchsorted(block, rows[asked])
            scores[asked] = self.against_all(block)[places, others[asked]]
        return scores


def rank_by_taxonomy(
    words: Thesaurus | pl.DataFrame,
    measure: str,
    pos: str,
    k: int | None,
    file: str,
    root: bool,
    executor: Executor,
) -> Thesaurus:
    """Do the work of `wordnet_thesaurus`, which describes the arguments."""
    if measure not in MEASURES:
        raise unknown("WordNet measure", measure, MEASURES)
    if k is not None and k < 1:
        raise OptionError(f"k must be at least 1, not {k}.")
    pos = pos.upper()
    if LETTERS.get(pos) not in ("n", "v"):
        raise OptionError(f"Only nouns and verbs have a taxonomy in a wordnet, not {pos}.")
    net = read_wordnet(file)
    entries = vocabulary([words.words if isinstance(words, Thesaurus) else words], pos)
    entries = entries.filter(np.diff(net.senses_of(entries["word"], pos).indptr) > 0)
    if entries.is_empty():
        raise OptionError(f"The wordnet has none of these words as a {pos}.")
    pairs = entries.height * min(k or entries.height, entries.height)
    what = f"A WordNet thesaurus of {entries.height:,} words and {pairs:,} neighbors"
    executor.require(_PAIR_BYTES * pairs, what, "shorten its lists with a setting such as k=100")
    taxonomy = _taxonomy(net, LETTERS[pos], root)
    index = _index(net, entries["word"], pos, taxonomy, by_sense=measure == "wup")

    scorer = _WordNetScorer(index, taxonomy.depth if measure == "lch" else None)

    def lists_of(rows: Rows) -> tuple[Ints, NDArray[np.int32], NDArray[np.float32]]:
        scores = scorer.against_all(rows)
        scores[np.arange(len(rows)), rows] = 0
        # Positive floats sort as their bits do, and the words are in the order of the tie rule.
        keys = -(scores.view(np.int32).astype(np.int64) << 32) + np.arange(entries.height)
        order = np.sort(keys)[:, :k].astype(np.int32)
        ranked = np.take_along_axis(scores, order, axis=1)
        return (ranked > 0).sum(axis=1), order[ranked > 0], ranked[ranked > 0]

    parts = executor.map(lists_of, _blocks(np.arange(entries.height)), "Ranking")
    lengths, neighbors, scores = map(np.concatenate, zip(*parts, strict=True))
    offsets = np.append(0, np.cumsum(lengths))
    inputs = [*(words.origin.inputs if isinstance(words, Thesaurus) else ()), *local_files(file)]
    lists = Lists(entries, offsets, neighbors, scores, scorer=scorer)
    return Thesaurus(lists, origin=Origin(inputs=inputs))


@dataclass(frozen=True)
class _Taxonomy:
    above: pl.DataFrame  # synset, ancestor (itself too) and the fewest links up to it
    levels: pl.DataFrame  # ancestor, and the shortest and longest way to a top
    depth: int  # Leacock and Chodorow's D


def _taxonomy(net: WordNet, letter: str, root: bool) -> _Taxonomy:
    edges = net.links.filter(pl.col("source").str.ends_with(letter), relation=HYPERNYM)
    edges = edges.select(ancestor=net.number("source"), parent=net.number("target"))
    nodes = net.synsets.to_frame().filter(pl.col("synset").str.ends_with(letter))
    nodes = nodes.select(ancestor=net.number("synset"))
    edges = _without_loops(edges, nodes)
    tops = nodes.join(edges, on="ancestor", how="anti")
    if root and tops.height > 1:
        top = pl.lit(len(net.synsets), pl.Int64)
        edges = pl.concat([edges, tops.with_columns(parent=top)])
        tops = pl.select(ancestor=top)
        nodes = pl.concat([nodes, tops])
    ways = _ways_up(nodes, edges)
    levels = ways.join(tops, on="ancestor").group_by(ancestor="synset")
    depths = levels.agg(shortest=pl.col("links").min(), longest=pl.col("links").max())
    # As is usual, D counts a root above several taxonomies whether or not paths may cross it.
    depth = depths.select(pl.col("longest").max()).item() + (tops.height > 1)
    above = ways.group_by("synset", "ancestor").agg(pl.col("links").min())
    return _Taxonomy(above, depths, max(depth, 1))


def _without_loops(edges: pl.DataFrame, nodes: pl.DataFrame) -> pl.DataFrame:
    """In a loop, such as WordNet 3.0's restrain and inhibit, keep links to earlier synsets only."""
    size = 1 + max(int(column.to_numpy().max(initial=0)) for column in (*edges, *nodes))
    _, loop = connected_components(links(edges, size, size).astype(np.int8), connection="strong")
    child, parent = (column.to_numpy() for column in edges)
    return edges.filter((loop[child] != loop[parent]) | (parent < child))


def _ways_up(nodes: pl.DataFrame, edges: pl.DataFrame) -> pl.DataFrame:
    steps = [nodes.select(synset="ancestor", ancestor="ancestor", links=pl.lit(0, pl.Int64))]
    while steps[-1].height:
        higher = steps[-1].join(edges, on="ancestor")
        steps.append(higher.select("synset", ancestor="parent", links=pl.col("links") + 1).unique())
    return pl.concat(steps)


def _index(net: WordNet, words: pl.Series, pos: str, taxonomy: _Taxonomy, by_sense: bool) -> _Index:
    senses = net.senses_of(words, pos)
    word_of = np.repeat(np.arange(len(words)), np.diff(senses.indptr))
    unit = np.arange(senses.nnz) if by_sense else word_of
    units = pl.DataFrame({"unit": unit, "synset": senses.indices}).cast(pl.Int64)
    above = units.join(taxonomy.above, on="synset")
    size = len(net.synsets) + 1
    h, priority = np.ones(size, np.int64), np.zeros(size, np.int64)
    if by_sense:
        ancestor, shortest, longest = (column.to_numpy() for column in taxonomy.levels)
        h[ancestor], priority[ancestor] = 2 * (longest + 1), shortest
        # With several parents, the shortest way to an ancestor may go over a higher one.
        higher = taxonomy.above.select(ancestor="synset", over="ancestor", down="links")
        detours = above.select("unit", "ancestor").join(higher, on="ancestor")
        detours = detours.join(above, left_on=["unit", "over"], right_on=["unit", "ancestor"])
        above = detours.with_columns(pl.col("links") + pl.col("down"))
    above = above.group_by("unit", "ancestor").agg(pl.col("links").min())
    up, down = (above.sort(*by).to_numpy().T.copy() for by in (above.columns, above.columns[1::-1]))
    return _Index(
        senses.indptr.astype(np.int64) if by_sense else np.arange(len(words) + 1),
        np.searchsorted(up[0], np.arange(unit[-1] + 2)),
        up[1],
        up[2],
        np.searchsorted(down[1], np.arange(size + 1)),
        down[0],
        down[2],
        h,
        priority,
    )


def _blocks(rows: Rows) -> list[Rows]:
    return list(np.array_split(rows, len(rows) // _WORDS_PER_TASK + 1))


@kernel
def _score(index: _Index, rows: Ints) -> NDArray[np.float64]:
    words, units = len(index.first_unit) - 1, len(index.first_ancestor) - 1
    scores = np.zeros((len(rows), words))
    nearest, best, priority = np.empty(units), np.empty(units), np.empty(units, np.int64)
    for at, word in enumerate(rows):
        nearest[:] = 0
        for unit in range(index.first_unit[word], index.first_unit[word + 1]):
            best[:] = 0
            priority[:] = -1
            for i in range(index.first_ancestor[unit], index.first_ancestor[unit + 1]):
                ancestor = index.ancestors[i]
                h, rank = index.h[ancestor], index.priority[ancestor]
                for j in range(index.first_member[ancestor], index.first_member[ancestor + 1]):
                    other = index.members[j]
                    if rank >= priority[other]:
                        score = h / (h + index.ancestor_links[i] + index.member_links[j])
                        best[other] = score if rank > priority[other] else max(score, best[other])
                        priority[other] = rank
            for other in range(units):
                nearest[other] = max(nearest[other], best[other])
        for other in range(words):
            for unit in range(index.first_unit[other], index.first_unit[other + 1]):
                scores[at, other] = max(scores[at, other], nearest[unit])
    return scores
