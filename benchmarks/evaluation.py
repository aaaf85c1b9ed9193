"""WordNet thesauri beside NLTK, and `compare` beside SciPy: evaluation.py THESAURUS NLTK_WORDNET

THESAURUS gives the verbs, of which the 3,000 most frequent that WordNet has are used. NLTK_WORDNET
is the folder corpora/wordnet of NLTK's data, in a copy that only you can write to.

Everything runs on one thread and is timed in CPU seconds. The peers are timed on a sample, and
their results on it are checked against ours.
"""

import argparse
import itertools
import time
import warnings
from collections.abc import Callable
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from scipy.stats import kendalltau

import wordkin as wk
from wordkin.evaluation import statistics

VERBS, SAMPLED_PAIRS, SAMPLED_WORDS = 3000, 5000, 400


class English(WordNetCorpusReader):
    def map_wn(self, version: str = "") -> None:
        """Skip the mapping that only other languages need."""


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[Any, float]:
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def nltk_scores(reader: English, measure: str, pairs: list[list[str]], both_ways: bool) -> Any:
    senses = {
        w: [m.synset() for m in reader.lemmas(w.replace(" ", "_"), "v")] for p in pairs for w in p
    }
    scores = []
    for a, b in pairs:
        tried = list(itertools.product(senses[a], senses[b]))
        tried += [pair[::-1] for pair in tried] if both_ways else []
        similarity = (getattr(x, f"{measure}_similarity")(y, simulate_root=False) for x, y in tried)
        scores.append(max(score or 0 for score in similarity))
    return np.array(scores)


def scipy_taus(first: wk.Thesaurus, second: wk.Thesaurus, rows: Any, k: int) -> Any:
    taus = []
    for row in rows:
        lists = []
        for thesaurus in (first, second):
            part = slice(
                thesaurus.lists.offsets[row],
                min(thesaurus.lists.offsets[row + 1], thesaurus.lists.offsets[row] + k),
            )
            lists.append(
                dict(
                    zip(
                        thesaurus.lists.neighbors[part].tolist(),
                        thesaurus.lists.scores[part].tolist(),
                        strict=True,
                    )
                )
            )
        union = lists[0] | lists[1]
        taus.append(kendalltau(*([scores.get(w, -1) for w in union] for scores in lists)).statistic)
    return np.array(taus)


def main(source: str, folder: str) -> None:
    random = np.random.default_rng(0)
    thesaurus = wk.open_thesaurus(source)
    verbs = wk.wordnet_thesaurus(thesaurus, "wup", k=1).words.head(VERBS)
    nltk.data.path.append(folder)
    reader = English(folder, None)
    sample = random.integers(verbs.height, size=(SAMPLED_PAIRS, 2))
    pairs = verbs["word"].to_numpy()[sample].tolist()
    built = {}
    for measure in ("lch", "wup", "path"):
        built[measure], ours = timed(wk.wordnet_thesaurus, verbs, measure, threads=1)
        either_way = nltk_scores(reader, measure, pairs, both_ways=True)  # also fills NLTK's caches
        one_way, theirs = timed(nltk_scores, reader, measure, pairs, both_ways=False)
        theirs *= verbs.height * (verbs.height - 1) / 2 / len(pairs)
        scores = built[measure].lists.pair_scores(*sample.T)
        equal = [np.isclose(scores, expected).sum() for expected in (one_way, either_way)]
        print(
            f"{measure}, {verbs.height:,} verbs: {ours:.2f} s, NLTK {theirs:,.0f} s, "
            f"{theirs / ours:,.0f}x. Of {len(pairs):,} pairs, {equal[0]:,} equal NLTK's score, "
            f"and {equal[1]:,} the better of its two directions."
        )
    first, second = built["lch"], wk.wordnet_thesaurus(verbs, "wup", root=True)
    wk.compare(first, second, k=1)  # loads the kernel
    for k in (10, 100, "all"):
        statistics._draws.cache_clear()  # or an earlier call would have paid for the resamples
        report, ours = timed(wk.compare, first, second, k=k, threads=1)
        words = report.items.sample(SAMPLED_WORDS, seed=0)
        rows = [first.resolver.find(word) for word in words["word"]]
        expected, theirs = timed(scipy_taus, first, second, rows, VERBS if k == "all" else k)
        theirs *= report["n"] / len(rows)
        gap = np.nanmax(np.abs(words["kendall"].to_numpy() - expected))
        print(
            f"compare, k = {k}: {ours:.3f} s, SciPy's τ-b alone {theirs:.2f} s, "
            f"{theirs / ours:.0f}x. Largest difference {gap:.0e}."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thesaurus")
    parser.add_argument("nltk_wordnet")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    main(options.thesaurus, options.nltk_wordnet)
