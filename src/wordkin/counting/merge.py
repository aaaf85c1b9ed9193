"""Shards' tallies to the corpus's, whose contents do not depend on how it was sharded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.executor import Executor
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.counting.tally import Pairs, Postings, Tally, narrow
from wordkin.counting.words import Array


def merge_tallies(tallies: Sequence[Tally], executor: Executor) -> Tally:
    vocabulary, word_rows = _united([tally.vocabulary for tally in tallies])
    pairs: dict[str, Pairs] = {}
    jobs: dict[tuple[str, str], _Merge] = {}
    for variant in tallies[0].pairs:
        parts = [tally.pairs[variant] for tally in tallies]
        relations = sorted({name for part in parts for name in part.relations})
        number = {name: code for code, name in enumerate(relations)}
        labels = [part.others for part in parts if part.others is not None]
        others, other_rows = _united(labels) if labels else (None, word_rows)
        pairs[variant] = Pairs(relations, others, {})
        for tag in CONTENT_TAGS:
            shards = [
                (part.by_tag[tag], np.array([number[r] for r in part.relations], int), other, word)
                for part, other, word in zip(parts, other_rows, word_rows, strict=True)
                if tag in part.by_tag
            ]
            if shards:
                jobs[variant, tag] = _Merge(shards, len(relations), vocabulary.height)
    largest_first = sorted(jobs, key=lambda key: -jobs[key].size)
    merged = executor.map(_Merge.run, [jobs[key] for key in largest_first], "Merging counts")
    for (variant, tag), postings in zip(largest_first, list(merged), strict=True):
        pairs[variant].by_tag[tag] = postings
    forms = pl.concat([tally.forms for tally in tallies]).group_by("form", "word", "pos").sum()
    return Tally(vocabulary, forms.sort("form", "word", "pos"), pairs)


def _united(tables: Sequence[pl.DataFrame]) -> tuple[pl.DataFrame, list[Array]]:
    """One sorted table of words with their counts summed, and where each table's rows went."""
    stacked = pl.concat(tables)
    united = stacked.group_by("word", "pos").sum().sort("word", "pos")
    numbered = united.select("word", "pos").with_row_index()
    rows = stacked.join(numbered, on=["word", "pos"], how="left", maintain_order="left")["index"]
    ends = np.cumsum([table.height for table in tables])
    return united, np.split(rows.to_numpy().astype(np.int32), ends[:-1])


@dataclass(frozen=True)
class _Merge:
    """Shards' postings, each with the corpus's numbers for its relations, others and words."""

    shards: list[tuple[Postings, Array, Array, Array]]
    relations: int
    words: int

    @property
    def size(self) -> int:
        return sum(len(postings.word) for postings, *_ in self.shards)

    def run(self) -> Postings:
        parts = [
            replace(p, relation=relation[p.relation], other=other[p.other], word=word.take(p.word))
            for p, relation, other, word in self.shards
        ]
        keys = np.concatenate(
            [p.other.astype(np.int64) * self.relations + p.relation for p in parts]
        )
        # Renumbering keeps each shard's order, and a stable sort merges such runs quickly.
        order = np.argsort(keys, kind="stable").astype(np.int32)
        keys = keys.take(order)
        edges = np.flatnonzero(np.diff(keys, prepend=-1, append=-1)).astype(np.int32)
        lengths = np.concatenate([[0], *(np.diff(p.offsets) for p in parts)])
        stacked = sparse.csr_array(
            (
                np.concatenate([p.count for p in parts], dtype=np.int64),
                np.concatenate([p.word for p in parts]),
                np.cumsum(lengths, dtype=np.int32),
            ),
            shape=(len(keys), self.words),
        )
        # Multiplying by this adds up the shards' rows for each context.
        adder = sparse.csr_array(
            (np.ones(len(keys), np.int64), order, edges), shape=(len(edges) - 1, len(keys))
        )
        summed = adder @ stacked
        other, relation = np.divmod(keys[edges[:-1]], max(self.relations, 1))
        return Postings(
            narrow(relation),
            other.astype(np.int32),
            summed.indptr,
            summed.indices,
            narrow(summed.data),
        )
