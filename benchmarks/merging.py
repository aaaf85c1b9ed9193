"""The time to merge the counts of many small shards, and of ten times as many.

    python benchmarks/merging.py [--shards 1000 10000]

A shard has random triples of words with Zipf's frequencies, so the vocabulary keeps growing. Ranges
are made small too, to hold some 16 shards' pairs; with the usual size there would be only one.
"""

import argparse
import math
import time

import numpy as np
import polars as pl
from timing import heading, row

import wordkin as wk
from wordkin.core.store import Store
from wordkin.core.strings import encode
from wordkin.counting import merge
from wordkin.counting.count_shard import count_triples, tagged_words
from wordkin.counting.mix import parse_mix
from wordkin.terminology.terms import Terms

PAIRS = 500


def write_shards(store, number):
    random, folders = np.random.default_rng(0), [store.path(f"shard-{n}") for n in range(number)]
    for folder in folders:
        word, context = (encode(pl.Series(n).cast(pl.String)) for n in random.zipf(1.3, (2, PAIRS)))
        relation = encode(pl.Series(["near"] * PAIRS))
        table = pl.select(word=word, relation=relation, context=context, count=1)
        folder.mkdir()
        count_triples(table, tagged_words(table), 1).save(folder)
    return folders


def merging_seconds(number):
    store, kinds = Store.temporary(), list(parse_mix("window"))
    shards, start = write_shards(store, number), time.process_time()
    files = merge.merge_counts(shards, "key", kinds, Terms.none(), store, wk.Executor(1))
    seconds = time.process_time() - start
    assert pl.read_parquet(files.vocabulary)["count"].sum() == number * PAIRS
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, nargs="+", default=[1000, 10_000])
    sizes = parser.parse_args().shards
    merge.RANGE_PAIRS = 16 * PAIRS
    heading("Shards", "CPU seconds", "Over the first", "n log n over the first")
    first = None
    for number in sizes:
        seconds, bound = merging_seconds(number), number * math.log(number)
        first = first or (seconds, bound)
        row(number, seconds, seconds / first[0], bound / first[1])


if __name__ == "__main__":
    main()
