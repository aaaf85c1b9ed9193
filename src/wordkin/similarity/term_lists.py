"""Neighbors among words and multiword terms, such that the terms do not crowd the words out.

Words are searched among themselves, just as without terms. A second search covers only the pairs
that have a term, and the two are merged.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl

from wordkin.core.arrays import Array, Matrix, descending, run_edges
from wordkin.space.space import Vectors

# A word's list has at most so many terms, or this share of it if that is more.
MOST_TERMS, TERM_SHARE = 10, 0.1
_PAIRS_AT_ONCE = 1 << 19

# Lengths, neighbors and scores, as `TopK.ranked` gives them.
Ranked = tuple[Array, Array, Array]
# Searches a matrix: all pairs, or if given a number, those with one of so many first rows.
Search = Callable[[Matrix, int | None], Iterable[Ranked]]


def nearest_with_terms(
    vectors: Vectors, search: Search, k: int, is_distance: bool
) -> Iterator[Ranked]:
    """Find each row's k best others, with few terms for a word and none that contains it."""
    is_term = np.isin(np.arange(vectors.words.height), vectors.terms["row"].to_numpy())
    if not is_term.any():
        yield from search(vectors.matrix, None)
        return
    terms, words = np.flatnonzero(is_term), np.flatnonzero(~is_term)
    of_words = deque(_pairs(search(vectors.matrix[words], None), words) if len(words) else ())
    order, containing = np.append(terms, words), ContainingTerms(vectors)
    of_terms, with_terms = deque[Ranked](), deque[Ranked]()
    for rows, others, scores in _pairs(search(vectors.matrix[order], len(terms)), order):
        kept = ~containing(rows, others)
        of_terms.append(_taken((rows, others, scores), kept & is_term[rows]))
        few = _taken((rows, others, scores), kept & ~is_term[rows] & is_term[others])
        with_terms.append(_taken(few, _places(few[0]) < max(MOST_TERMS, TERM_SHARE * k)))
    step = max(1, _PAIRS_AT_ONCE // k)
    for first in range(0, len(order), step):
        end = min(first + step, len(order))
        found = [some for run in (of_words, of_terms, with_terms) for some in _popped(run, end)]
        rows, others, scores = map(np.concatenate, zip(*found, strict=True))
        keys = (rows.astype(np.int64) << 32) + descending(-scores if is_distance else scores)
        best = np.argsort(keys, kind="stable")
        best = best[_places(rows[best]) < k]
        yield np.bincount(rows[best] - first, minlength=end - first), others[best], scores[best]


class ContainingTerms:
    """Marks the pairs of rows of which one is a term that contains the other.

    The two share their very uses, so they are close without being alike. A term keeps only the
    parts that hold its head, which are broader than it is.
    """

    def __init__(self, vectors: Vectors) -> None:
        lower = vectors.words.select(key=pl.col("word").str.to_lowercase()).with_row_index("row")
        terms = vectors.terms.select("row", "key", "head")
        terms = pl.concat([terms, terms.with_columns(lower["key"].gather(terms["row"]))]).unique()
        words = pl.col("key").str.split(" ")
        longest = terms.select(words.list.len().max()).item() or 0
        parts = [
            terms.select("head", whole="row", key=words.list.slice(start, length).list.join(" "))
            for length in range(1, longest)
            for start in range(longest - length + 1)
        ]
        self._size, self._pairs = vectors.words.height, pl.Series(dtype=pl.Int64)
        if parts:
            inside = pl.concat(parts).join(pl.concat([terms.drop("head"), lower]), "key")
            inside = inside.cast({"row": pl.Int64, "whole": pl.Int64})
            headless = inside.filter(~pl.col("key").str.contains(pl.col("head"), literal=True))
            pairs = [inside["row"] * self._size + inside["whole"]]
            pairs += [headless["whole"] * self._size + headless["row"]]
            self._pairs = pl.concat(pairs).unique()

    def __call__(self, rows: Array, others: Array) -> Array:
        pairs = pl.Series(rows.astype(np.int64) * self._size + others)
        return pairs.is_in(self._pairs.implode()).to_numpy()


def _pairs(found: Iterable[Ranked], rows: Array) -> Iterator[Ranked]:
    """Turn the lists of a matrix of some `rows` into rows, their neighbors and the scores."""
    first, rows = 0, rows.astype(np.int32)
    for lengths, others, scores in found:
        own = np.repeat(rows[first : first + len(lengths)], lengths)
        yield own, rows[others], scores.astype(np.float32)
        first += len(lengths)


def _places(rows: Array) -> Array:
    """Give each pair's place in its row's list."""
    edges = run_edges(rows)
    places: Array = np.arange(len(rows)) - np.repeat(edges[:-1], np.diff(edges))
    return places


def _taken(pairs: Ranked, chosen: Array | slice) -> Ranked:
    return pairs[0][chosen], pairs[1][chosen], pairs[2][chosen]


def _popped(run: deque[Ranked], end: int) -> Iterator[Ranked]:
    """Take the pairs before some row off a run, so that their memory is freed as the lists grow."""
    while len(run) > 1 and (run[0][0] < end).all():
        yield run.popleft()
    if run:
        cut = run[0][0].searchsorted(end)
        yield _taken(run[0], slice(cut))
        run[0] = _taken(run[0], slice(cut, None))
