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
    wk.build(inputs, folder, rerank="none", pos="_,NOUN,VERB,ADJ", **options)
    return wk.open_build(folder)


def occurrences_in(build: wk.Build, words: pl.DataFrame) -> sparse.csr_array:
    tokens = build.manifest.corpus.tokens
    return find_occurrences(build.corpus, tokens, build.terms, wk.Executor(), words)


def for_tuning(words: pl.Series) -> Array:
    return np.array([zlib.crc32(word.encode()) % 2 == 0 for word in words])


@dataclass(frozen=True)
class Examples:
    """Pairs of one part of speech of one corpus, in the order of their words' `rows`.

    `relatives` counts the tuning words that WordNet relates to each pair's first word.
    """

    tag: str
    available: set[str]
    evidence: Evidence
    rows: Array
    others: Array
    similarity: Array
    related: Array
    relatives: Array

    def __getitem__(self, kept: Array) -> "Examples":
        evidence = {name: column[kept] for name, column in self.evidence.items()}
        columns = self.rows, self.others, self.similarity, self.related, self.relatives
        return Examples(self.tag, self.available, evidence, *(column[kept] for column in columns))


def examples_of(build: wk.Build) -> Iterator[Examples]:
    """List the candidate pairs whose words are both for tuning, and both in WordNet."""
    lists, wordnet = build.thesaurus.lists, read_wordnet()
    occurrences = occurrences_in(build, lists.words)
    profiles = facts.list_profiles(lists) | facts.passage_profiles(occurrences)
    listed = np.repeat(np.arange(len(lists)), np.diff(lists.offsets))
    for tag in sorted(build.space.parts.keys() & WORDNET_TAGS):
        vectors, first = build.space.parts[tag], (lists.words["pos"] == tag).arg_max() or 0
        words, tags = vectors.words["word"], WORDNET_TAGS[tag]
        known = sum(np.diff(wordnet.senses_of(words, pos).indptr) for pos in tags) > 0
        usable = np.zeros(len(lists), np.bool_)
        usable[first : first + len(words)] = known & for_tuning(words)
        kept = np.flatnonzero(usable[listed] & usable[lists.neighbors])
        rows, others, similarity = listed[kept], lists.neighbors[kept], lists.scores[kept]
        gold = sparse.csr_array(sum(wordnet.related(words, pos) for pos in tags) > 0)
        gold.sort_indices()
        related = gold[rows - first, others - first]
        relatives = (gold @ for_tuning(words).astype(np.float32))[rows - first]
        profiles |= facts.context_profiles(tag, vectors)
        ranking = Ranking.of(Neighborhood().models(profiles), profiles, tag, first, vectors)
        shared = shared_passages(occurrences, rows, others)
        table = ranking.evidence(rows, others, similarity, shared)
        available = facts.available(profiles, tag)
        yield Examples(tag, available, table, rows, others, similarity, related, relatives)
