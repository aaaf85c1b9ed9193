"""Splitting corpora or periods into random halves that share no text.

Halves that shared text would agree more than two samples do. So copies and near copies of a
document form a group, within a corpus and across them, and a group stays in one half.
"""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordkin.core.arrays import Array
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.document_index import SHORTEST_PASSAGE, DocumentIndex
from wordkin.corpus.sources import index_of

# Two documents are near copies if they share this much of the shorter one's tokens.
NEAR_COPY = 1 / 3


def group_copies(*corpora: Corpus) -> pl.DataFrame:
    """List some corpora's documents, as `corpus` (from 0), `name` and `group`."""
    passages = pl.concat(
        _passages(corpus).with_columns(corpus=number) for number, corpus in enumerate(corpora)
    )
    passage = pl.col("passage")
    documents = passages.group_by("corpus", "name").agg(
        size=pl.col("length").sum(), least=passage.min(), whole=passage.bitwise_xor()
    )
    # In this order copies are adjacent, so a passage need only link each holder to the one before.
    documents = documents.sort("least", "whole", "corpus", "name").with_row_index("row")
    held = passages.join(documents, ["corpus", "name"]).sort("passage", "row")
    repeated = held.with_columns(other=pl.col("row").shift(), other_size=pl.col("size").shift())
    overlaps = (
        repeated.filter(passage == passage.shift())
        .group_by("row", "other")
        .agg(share=pl.col("length").sum() / pl.min_horizontal("size", "other_size").first())
    )
    # One file may be in both corpora, but split into tokens in another way.
    namesakes = documents.select("row", other=pl.col("row").first().over("name"))
    links = pl.concat([overlaps.filter(pl.col("share") >= NEAR_COPY).drop("share"), namesakes])
    ends = links["row"].to_numpy(), links["other"].to_numpy()
    graph = sparse.coo_array((np.ones(links.height), ends), (documents.height, documents.height))
    return documents.select("corpus", "name", group=connected_components(graph, directed=False)[1])


def random_halves(documents: pl.DataFrame, splits: int) -> Array:
    """Give each document's half, 0 or 1, in each split. They have a `group` and a `subcorpus`."""
    kind = pl.col("subcorpus").unique().sort().cast(pl.String).str.join(" ")
    groups, halves = documents.group_by("group").agg(kind=kind).sort("group"), []
    for seed in range(splits):
        # The groups of each subcorpus, and those that several share, are each dealt out in turn.
        order = np.random.default_rng(seed).permutation(groups.height)
        turn = pl.int_range(pl.len()) + pl.first("index")  # from a random start
        dealt = groups[order].with_row_index().with_columns(half=turn.over("kind") % 2)
        halves.append(documents.join(dealt, "group", maintain_order="left")["half"].to_numpy())
    return np.column_stack(halves).astype(np.uint8)


def _passages(corpus: Corpus) -> pl.DataFrame:
    """List each document's distinct sentences. A short one recurs by chance, so it is identified
    together with the next.
    """
    index = DocumentIndex.concat([index_of(source) for source in shard_sources(corpus)])
    sentences = index.sentences.with_columns(
        index.documents["name"].gather(index.sentences["document"])
    )
    name, digest = pl.col("name"), pl.col("digest")
    extended = (pl.col("length") < SHORTEST_PASSAGE) & (name == name.shift(-1))
    passage = pl.when(extended).then(digest ^ (digest.shift(-1) // 2)).otherwise(digest)
    return sentences.select("name", "length", passage=passage).unique(["name", "passage"])
