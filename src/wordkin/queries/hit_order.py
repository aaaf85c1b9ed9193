"""Choosing a page of a concordance's hits: in the corpus's order, at random, or sorted."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from wordkin.core.coded_tokens import Array
from wordkin.core.strings import folded
from wordkin.queries.sentences.index import Index
from wordkin.queries.sentences.passages import HIT, joined

_SORTED_WORDS = 5  # lines that agree in so many stay in the corpus's order


def window(batches: Iterable[Array], start: int, end: int) -> tuple[int, Array]:
    """Count hits, and keep only those from `start` up to `end`."""
    count, kept = 0, []
    for hits in batches:
        kept.append(hits[max(start - count, 0) : max(end - count, 0)].copy())
        count += len(hits)
    return count, joined(kept)


def sample(batches: Iterable[Array], size: int, seed: int) -> tuple[int, Array]:
    """Count hits, and keep some at random in their order. A larger sample has a smaller one's."""
    random, count = np.random.default_rng(seed), 0
    kept, lots = np.zeros(0, HIT), np.zeros(0)
    for hits in batches:
        count, lots = count + len(hits), np.append(lots, random.random(len(hits)))
        chosen = np.sort(lots.argpartition(size)[:size]) if len(lots) > size else np.s_[:]
        kept, lots = np.concatenate([kept, hits])[chosen], lots[chosen]
    return count, kept


def sorted_window(index: Index, hits: Array, by: str, start: int, end: int) -> Array:
    """Give the hits that come from `start` up to `end` when sorted by the words on one side.

    They are sorted by one word at a time, and those that cannot reach the page are then dropped.
    """
    end, groups = min(end, len(hits)), np.zeros(len(hits), np.int64)
    if start >= end:
        return hits[:0]
    places, firsts, lasts = np.arange(len(hits)), hits["first"], hits["last"]
    for step in range(_SORTED_WORDS):
        first, last = firsts[places], lasts[places]
        rows = {"left": first - 1 - step, "match": first + step, "right": last + 1 + step}[by]
        document = index.document_at(first)
        inside = rows <= last if by == "match" else index.document_at(rows) == document
        ranks = np.zeros(len(rows), np.int64)
        ranks[inside] = _alphabetical(index, rows[inside])
        keys = groups * (ranks.max() + 1) + ranks
        low, high = np.partition(keys, [start, end - 1])[[start, end - 1]]
        passed, kept = int((keys < low).sum()), (keys >= low) & (keys <= high)
        places, start, end = places[kept], start - passed, end - passed
        groups = np.unique(keys[kept], return_inverse=True)[1]
    return hits[places[np.argsort(groups, kind="stable")[start:end]]]


def _alphabetical(index: Index, rows: Array) -> Array:
    """Rank some tokens' forms from 1, without regard to case or accents."""
    if not len(rows):
        return rows
    order = np.argsort(rows, kind="stable")
    forms, numbers, offset = [], [], 0
    for shard, own in index.by_shard(rows[order]):
        types, number = np.unique(shard.types_at(own), return_inverse=True)
        forms.append(shard.tokens.types["form"].gather(types))
        numbers.append(number + offset)
        offset += len(types)
    ranked = pl.concat(forms).to_frame().select(folded(pl.col("form")).rank("dense"))
    ranks = np.empty(len(rows), np.int64)
    ranks[order] = ranked["form"].to_numpy()[np.concatenate(numbers)]
    return ranks
