"""The corpora that the ranker learns from, and their candidate pairs with WordNet's verdicts."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

import wordkin as wk
from wordkin.core.arrays import Array
from wordkin.counting.occurrences import find_occurrences
from wordkin.exchange.wordnet.files import read_wordnet
from wordkin.similarity import evidence as facts
from wordkin.similarity.evidence import Evidence
from wordkin.similarity.pair_kernels import shared_passages
from wordkin.similarity.ranking import Ranking
from wordkin.similarity.reranking import Neighborhood

# Adjectives are left to measure with, also in untagged text.
WORDNET_TAGS = {"NOUN": ["NOUN"], "VERB": ["VERB"], "_": ["NOUN", "VERB"]}
DECOYS = 4


def corpora(data: Path) -> dict[str, tuple[Any, dict[str, Any]]]:
    """Name each corpus, with its inputs and its options. A name begins with its genre."""
    wiki, novels = (sorted((data / name).glob("*.txt")) for name in ("wiki-text", "novels"))
    return {
        "wikipedia": (wiki, {}),
        "novels": (novels, {}),
        "technical-biomed": (data / "technical" / "biomed", {}),
        "technical-government": (data / "technical" / "government", {}),
        "addresses": (wk.demo_corpus(), {}),
        "wikipedia-small": (wiki[0], {}),
        "novels-tiny": (novels[:2], {}),
        "wikipedia-untagged": (wiki[1:4], {"parser": "none"}),
        "wikipedia-syntax": (wiki[4:6], {"contexts": "syntax"}),
        "wikipedia-windows": (wiki[6], {"contexts": "0.65 * window + 0.4 * function-window"}),
    }


def plain_build(inputs: Any, folder: Path, **options: Any) -> wk.Build:
    """Build without re-ranking. What the folder already holds is not done again."""
    wk.build(inputs, folder, rerank="none", terms="none", pos="_,NOUN,VERB,ADJ", **options)
    return wk.open_build(folder)


def occurrences_in(build: wk.Build, words: pl.DataFrame) -> sparse.csr_array:
    tokens = build.manifest.corpus.tokens
    return find_occurrences(build.corpus, tokens, build.terms, wk.Executor(), words)


def for_tuning(words: pl.Series) -> Array:
    return np.array([zlib.crc32(word.encode()) % 2 == 0 for word in words])


@dataclass(frozen=True)
class Examples:
    """Pairs of one part of speech of one corpus, in `lists` whose numbers never fall.

    A pair's `worth` is 2 for synonyms, 1 for other words that WordNet relates, and else 0.
    """

    tag: str
    available: set[str]
    evidence: Evidence
    lists: Array
    similarity: Array
    worth: Array

    def __getitem__(self, kept: Array) -> "Examples":
        evidence = {name: column[kept] for name, column in self.evidence.items()}
        columns = self.lists, self.similarity, self.worth
        return Examples(self.tag, self.available, evidence, *(column[kept] for column in columns))


def examples_of(build: wk.Build) -> Iterator[tuple[Examples, Examples]]:
    """For each part of speech, list the words' candidates, and then the `contrasts`.

    Both words of every pair are for tuning, and are in WordNet.
    """
    lists, wordnet = build.thesaurus.lists, read_wordnet()
    occurrences = occurrences_in(build, lists.words)
    profiles = facts.list_profiles(lists) | facts.passage_profiles(occurrences)
    listed = np.repeat(np.arange(len(lists)), np.diff(lists.offsets))
    for tag in sorted(build.space.parts.keys() & WORDNET_TAGS):
        vectors, first = build.space.parts[tag], (lists.words["pos"] == tag).arg_max() or 0
        words, tags = vectors.words["word"], WORDNET_TAGS[tag]
        senses = sparse.csr_array(sum(wordnet.senses_of(words, pos) for pos in tags) > 0)
        own = np.flatnonzero((np.diff(senses.indptr) > 0) & for_tuning(words))
        synonyms = senses[own] @ senses[own].T
        related = sum(wordnet.related(words.gather(own), pos) for pos in tags) > 0
        worth = sparse.csr_array(related.astype(np.float32) + synonyms)
        worth.sort_indices()
        place = np.full(len(lists), -1)
        place[first + own] = np.arange(len(own))
        kept = np.flatnonzero((place[listed] >= 0) & (place[lists.neighbors] >= 0))
        rows, others, similarity = listed[kept], lists.neighbors[kept], lists.scores[kept]
        profiles |= facts.context_profiles(tag, vectors)
        ranking = Ranking.of(Neighborhood().models(profiles), profiles, tag, first, vectors)
        table = ranking.evidence(
            rows, others, similarity, shared_passages(occurrences, rows, others)
        )
        available, verdicts = facts.available(profiles, tag), worth[place[rows], place[others]]
        candidates = Examples(tag, available, table, rows, similarity, verdicts)

        rows, others = first + own[contrasts(synonyms)]
        similarity = lists.pair_scores(rows, others)
        table = facts.list_evidence(profiles, rows, others, similarity)
        number, within = np.divmod(np.arange(len(rows)), 1 + DECOYS)
        mixed = Examples(tag, set(), table, number, similarity, np.float32(within == 0))
        yield candidates, mixed[(similarity > 0) & (rows != others)]


def contrasts(synonyms: sparse.csr_array) -> Array:
    """Follow each pair of synonyms with `DECOYS`: the words of such pairs, paired at random.

    They show how to compare the scores of different words, and of pairs that no list has.
    """
    pairs = np.stack(sparse.csr_array(synonyms).sorted_indices().nonzero())
    pairs, random = pairs[:, pairs[0] != pairs[1]], np.random.default_rng(0)
    decoys = (random.permuted(pairs, axis=1) for _ in range(DECOYS))
    return np.stack([pairs, *decoys], axis=2).reshape(2, -1)
