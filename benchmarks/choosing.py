"""The memory that choosing documents takes, beside the estimate by which --memory refuses it.

    python benchmarks/choosing.py [--shards 50]

The shards are only indexes, of 60,000 sentences each: in long documents, or each in its own.
"""

import argparse
import multiprocessing
import resource
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import polars as pl
from timing import heading, row

from wordkin.corpus.corpus import from_sources, shard_sources
from wordkin.corpus.document_index import DocumentIndex

SENTENCES = 60_000


@dataclass
class Indexed:
    number: int
    documents: int

    def load(self):
        return SimpleNamespace(index=self.index)

    def index(self):
        random, place = np.random.default_rng(self.number), pl.int_range(self.documents)
        documents = pl.select(
            name=pl.format("letters/{}.csv:{}", self.number, place),
            file=pl.format("letters/{}.csv", self.number),
            year=(place % 200 + 1800).cast(pl.String),
        )
        sentences = {
            "document": (np.arange(SENTENCES) * self.documents // SENTENCES).astype(np.uint32),
            "length": np.full(SENTENCES, 25, np.uint32),
            "digest": random.integers(1 << 24, size=SENTENCES, dtype=np.uint64),
        }
        return DocumentIndex(documents, pl.DataFrame(sentences))


def measure(shards, documents, duplicates):
    sources = [Indexed(number, documents) for number in range(shards)]
    whole = sources[0].index()
    estimate = shards * (whole if duplicates else whole.by_document()[0]).working_size
    corpus = from_sources(sources).where("year < 1990")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for _ in shard_sources(corpus.without_duplicates() if duplicates else corpus):
        pass
    return 1024 * (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before), estimate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, default=50)
    shards = parser.parse_args().shards
    heading("Sentences", "Documents", "Choice", "Peak MB", "Estimate")
    for documents in (100, SENTENCES):
        for duplicates in (False, True):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                sizes = pool.apply(measure, (shards, documents, duplicates))
            choice = "--where --drop-duplicates" if duplicates else "--where"
            row(shards * SENTENCES, shards * documents, choice, *(size // 10**6 for size in sizes))


if __name__ == "__main__":
    main()
