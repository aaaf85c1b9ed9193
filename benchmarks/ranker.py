"""The learnt ranker beside `neighborhood`, on the same candidates.

    python benchmarks/ranker.py BUILD [--weights FILE] [--lists FOLDER] [--wordnet FILE]
                                [--pairs SimLex-999.txt]

BUILD is made with --rerank none. Quality is Gamallo's mean AP over the held-out words, whose CRC-32
is odd, among the words of the folder's nouns.txt and verbs.txt, or else among the 10,000 most
frequent single words that are seen 10 times. The time is the processor's, for re-ranking alone.
"""

import argparse
import time
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from timing import heading, row

import wordkin as wk
from wordkin.counting.occurrences import find_occurrences
from wordkin.similarity import reranking

TAGS = {"NOUN": "nouns", "VERB": "verbs", "ADJ": "adjectives"}


def reranked(build, name):
    plain, executor = build.thesaurus, wk.Executor()
    lists = plain.lists
    lists = replace(lists, neighbors=lists.neighbors.copy(), scores=lists.scores.copy())
    tokens = build.manifest.corpus.tokens
    find = partial(find_occurrences, build.corpus, tokens, build.terms, executor)
    reranker, start = reranking.RERANKERS.parse(name)(), time.process_time()
    lists = reranking.reranked(lists, build.space, reranker, 100, executor, find)
    seconds, scorer = time.process_time() - start, lists.scorer
    scorer = replace(scorer, rerank=name, profiles=lists.profiles)
    return replace(plain, lists=replace(lists, scorer=scorer)), seconds


def held_out_mean_ap(thesaurus, gold, tag, words):
    items = wk.evaluate(thesaurus, gold, pos=tag, words=words).items
    held_out = [zlib.crc32(word.encode()) % 2 == 1 for word in items["word"]]
    return items.filter(held_out)["mean_ap"].mean()


def word_lists(entries, folder):
    common = entries.filter(pl.col("count") >= 10, ~pl.col("word").str.contains(" "))
    return {
        tag: file.read_text(encoding="utf-8").split()
        if folder and (file := folder / f"{name}.txt").exists()
        else common.filter(pos=tag)["word"].head(10_000).to_list()
        for tag, name in TAGS.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build")
    parser.add_argument("--weights", type=Path, default=reranking.WEIGHTS)
    parser.add_argument("--lists", type=Path)
    parser.add_argument("--wordnet")
    parser.add_argument("--pairs")
    options = parser.parse_args()
    build, reranking.WEIGHTS = wk.open_build(options.build), options.weights
    gold = f'wordnet(file="{options.wordnet}")' if options.wordnet else "wordnet"
    lists = word_lists(build.thesaurus.words, options.lists)
    heading(build.folder.name, "Nouns", "Verbs", "Adjectives", "SimLex nouns", "Seconds")
    for name in ("neighborhood", "learnt"):
        (thesaurus, seconds), rated = reranked(build, name), np.nan
        scores = [held_out_mean_ap(thesaurus, gold, tag, words) for tag, words in lists.items()]
        if options.pairs:
            figures = wk.evaluate(thesaurus, f'pairs(file="{options.pairs}")', pos="NOUN").figures
            rated = figures.filter(metric="spearman")["value"][0]
        row(name, *scores, f"{rated:.3f}", f"{seconds:.1f}")


if __name__ == "__main__":
    main()
