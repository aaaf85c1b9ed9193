"""The table of evidence about pairs of words, which ranking and explanation share.

A table has a named column for each fact. A fact about one word comes twice: `count` is the word's,
and `other_count` its neighbor's. Profiles hold what is known of each word. They are stored with the
lists, so their keys are the names of files.
"""

from collections.abc import Mapping
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, frozen, with_data
from wordkin.thesaurus.lists import Lists

if TYPE_CHECKING:
    from wordkin.space.space import Vectors

Profiles = Mapping[str, Array]
Evidence = dict[str, Array]

HUBNESS_DEPTH = 50  # a word's hubness is the mean of so many of its best scores
OVERLAP_DEPTH = 20  # its top neighbors are the word itself and so many of its nearest
AFFIX_LENGTH = 6  # the most letters that are compared at each end
_MARKED_RANKS = np.array([1.0, 2, 4, 8, 16, 32, 64, 100])
_BY_RANK = 1 / (np.arange(OVERLAP_DEPTH + 1) + 3.0)
_BY_RANK /= np.linalg.norm(_BY_RANK)

# Kinds of context, by the first pattern that a relation matches.
_SYNTAX = {
    "coordination": "and/or",
    "adjective": "adjective(-of)?",
    "adverb": "adverb(-of)?",
    "subject": "subject(-of)?",
    "object": "object(-of)?",
    "modified": "noun-modifier-of|possessor-of",
    "modifier": "noun-modifier|possessor",
    "governor": "prep-.+-of",
    "preposition": "prep-.+",
    "grammar": "(determiner|number|auxiliary|copula|marker|expletive)(-of)?",
    "rest": ".*",
}
_KINDS = {"window": "near", "before": r"preceded-by-\d+", "after": r"followed-by-\d+", **_SYNTAX}
KINDS = tuple(_KINDS)
# Bands of contexts, by the most words that have one.
_BANDS = {"rare": 20, "usual": 200, "common": np.inf}
# A column's class is its kind and its band. These are the sets of classes that get a cosine.
CONTEXT_SETS = (*KINDS, "syntax", *_BANDS)
_CLASSES = [(kind, band) for kind in KINDS for band in _BANDS]
_SETS = np.array(
    [
        [float(name in (kind, band, kind in _SYNTAX and "syntax")) for kind, band in _CLASSES]
        for name in CONTEXT_SETS
    ]
)
PASSAGES = ("sentences", "stretches", "sections")


def list_profiles(lists: Lists) -> dict[str, Array]:
    """Describe each word by its spelling, its count, and its list by the measure alone."""
    words, lengths, starts = lists.words, np.diff(lists.offsets), lists.offsets[:-1]
    hubness, top = np.zeros(len(starts)), np.full((len(starts), OVERLAP_DEPTH + 1), -1, np.int32)
    top[:, 0] = np.arange(len(starts))
    for rank in range(HUBNESS_DEPTH):
        rows = np.flatnonzero(lengths > rank)
        hubness[rows] += lists.scores[starts[rows] + rank]
        if rank < OVERLAP_DEPTH:
            top[rows, rank + 1] = lists.neighbors[starts[rows] + rank]
    hubness = np.where(lengths > 0, hubness / lengths.clip(1, HUBNESS_DEPTH), 1)
    marks, listed = np.ones((len(starts), len(_MARKED_RANKS)), np.float32), lengths > 0
    places = np.minimum(_MARKED_RANKS.astype(int), lengths[listed, None]) - 1
    marks[listed] = lists.scores[starts[listed, None] + places]
    lower = words["word"].str.to_lowercase()
    ends = pl.concat([lower, lower.str.reverse()]).to_numpy().astype(f"U{AFFIX_LENGTH}")
    affixes = ends.view(np.uint32).reshape(2, -1, AFFIX_LENGTH).swapaxes(0, 1)
    usual = words.select(pl.lit(pl.Series(hubness)).median().over("pos")).to_series().to_numpy()
    return {
        # Builds of 0.1.0 store hubness and the top neighbors under these two names.
        "crowding": hubness,
        "circles": top,
        "counts": words["count"].to_numpy().clip(min=1).astype(np.float64),
        "affixes": np.ascontiguousarray(affixes),
        "marks": marks,
        "relative_hubness": (hubness / usual).astype(np.float32),
        "mentions": np.bincount(top[top >= 0], minlength=len(top)).astype(np.float32),
        "length": lower.str.len_chars().to_numpy().astype(np.float32),
    }


def list_evidence(profiles: Profiles, rows: Array, others: Array, similarity: Array) -> Evidence:
    """Tell what the lists, counts and spellings say about pairs, which every thesaurus has."""
    from wordkin.similarity.pair_kernels import overlaps, shared_letters, soft_ranks

    rows, others = rows.astype(np.int64), others.astype(np.int64)
    top, overlap = frozen(profiles["circles"]), np.zeros(len(rows))
    overlaps(top, _BY_RANK, rows, others, np.zeros(len(top) + 1), overlap)
    letters = np.zeros((2, len(rows)), np.float32)
    shared_letters(frozen(profiles["affixes"]), rows, others, letters)
    table = {"overlap": overlap, "prefix": letters[0], "suffix": letters[1]}
    table["letters"] = (letters.max(axis=0) - 2).clip(min=0)
    table |= of_both(rows, others, hubness=profiles["crowding"], count=profiles["counts"])
    table["commoner"] = np.maximum(table["other_count"] / table["count"], 1)
    if "marks" not in profiles:  # 0.1.0 stored no more
        return table
    names = ("relative_hubness", "mentions", "length")
    table |= of_both(rows, others, **{name: profiles[name] for name in names})
    marks, scores = frozen(profiles["marks"]), similarity.astype(np.float32).clip(min=0)
    for side, words in (("", rows), ("other_", others)):
        table[f"{side}rank"] = np.empty(len(rows), np.float32)
        soft_ranks(marks, _MARKED_RANKS, words, scores, table[f"{side}rank"])
        table[f"{side}closeness"] = scores / table[f"{side}hubness"].astype(np.float32)
        table[f"{side}share_of_best"] = scores / marks[:, 0].take(words)
        table[f"{side}spelling_shared"] = letters.max(axis=0) / table[f"{side}length"].clip(min=1)
    return table


def context_profiles(tag: str, vectors: "Vectors") -> dict[str, Array]:
    """Describe one part of speech's contexts: each column's class, and each word's number of
    contexts and squared weights within each of `CONTEXT_SETS`. Rows count from its first word.
    """
    from wordkin.similarity.pair_kernels import class_squares

    plain = vectors.unreduced or vectors
    if plain.contexts is None or not plain.matrix.shape[1]:
        return {}
    matrix, relations = (
        context_weights(vectors),
        plain.contexts.select("relation").collect().to_series(),
    )
    names = relations.cast(pl.String).unique()
    matches = [names.str.contains(f"(?s)^(?:{pattern})$") for pattern in _KINDS.values()]
    kinds = relations.cast(pl.String).replace_strict(names, np.argmax(matches, axis=0)).to_numpy()
    bands = np.searchsorted(list(_BANDS.values()), plain.context_words)
    classes = (kinds * len(_BANDS) + bands).astype(np.uint8)
    squares = np.zeros((matrix.shape[0], len(_CLASSES)))
    stored = matrix.indptr.astype(np.int64), frozen(matrix.indices), frozen(matrix.data)
    class_squares(*stored, classes, squares)
    return {
        f"classes-{tag}": classes,
        f"squares-{tag}": (_SETS @ squares.T).astype(np.float32),
        f"contexts-{tag}": np.diff(matrix.indptr).astype(np.float32),
    }


def context_evidence(
    profiles: Profiles, tag: str, matrix: sparse.csr_array, rows: Array, others: Array
) -> Evidence:
    """Compare pairs within each set of contexts, given their part of speech's weights.

    A `weight` is a set's share of a word's squared weights, and `covered` is the share of them that
    is on contexts which the other word has too. `profile` is the cosine of the kinds' weights.
    """
    from wordkin.similarity.pair_kernels import class_sums

    classes, squares = profiles[f"classes-{tag}"], profiles[f"squares-{tag}"]
    products, totals = class_sums(matrix, classes, len(_CLASSES), rows, others)
    shared, largest, own, other = totals.T.astype(np.float32)
    sums, whole = np.asarray(_SETS @ products.T, np.float32), squares[: len(KINDS)].sum(axis=0)
    lengths, weights = np.sqrt(squares), _ratio(squares, whole)
    table = of_both(rows, others, contexts=profiles[f"contexts-{tag}"])
    for name, summed, length, weight in zip(CONTEXT_SETS, sums, lengths, weights, strict=True):
        table[f"{name}_cosine"] = _ratio(summed, length.take(rows) * length.take(others))
        table |= of_both(rows, others, **{f"{name}_weight": weight})
    profile = sum(np.sqrt(table[f"{k}_weight"] * table[f"other_{k}_weight"]) for k in KINDS)
    return table | {
        "profile_gap": (1 - np.asarray(profile)).clip(min=0),
        "shared_contexts": shared,
        "largest_part": _ratio(largest, sums[: len(KINDS)].sum(axis=0)),
        "covered": _ratio(own, whole.take(rows)),
        "other_covered": _ratio(other, whole.take(others)),
    }


def passage_profiles(occurrences: sparse.csr_array) -> dict[str, Array]:
    """Count each word's `PASSAGES`, and all that have any of the words. See `find_occurrences`."""
    from wordkin.similarity.pair_kernels import shared_passages

    rows, bits = np.arange(occurrences.shape[0]), np.zeros((1, occurrences.shape[1]), np.uint64)
    np.bitwise_or.at(bits[0], occurrences.indices, occurrences.data)
    return {
        "passages": shared_passages(occurrences, rows, rows),
        "all_passages": shared_passages(sparse.csr_array(bits), *np.zeros((2, 1), int))[0],
    }


def passage_evidence(profiles: Profiles, shared: Array, rows: Array, others: Array) -> Evidence:
    """Weigh the `shared_passages` of pairs: as a share of each word's own, and against chance."""
    table = {}
    for level, name in enumerate(PASSAGES):
        both, each = (
            counts[:, level].astype(np.float32) for counts in (shared, profiles["passages"])
        )
        own, other = each.take(rows), each.take(others)
        by_chance = own * other / max(int(profiles["all_passages"][level]), 1)
        table[f"shared_{name}"] = both
        table[f"{name}_lift"] = (both + 0.5) / (by_chance + 0.5)
        table[f"{name}_share"], table[f"other_{name}_share"] = (
            _ratio(both, own),
            _ratio(both, other),
        )
    sentences, _, sections = profiles["passages"].T.astype(np.float32)
    return table | of_both(rows, others, burstiness=_ratio(sentences, sections))


def available(profiles: Profiles, tag: str) -> set[str]:
    """Name the evidence that a part of speech has: passages, contexts, and its sets of contexts."""
    found = {"passages"} & profiles.keys()
    if (squares := profiles.get(f"squares-{tag}")) is not None:
        found |= {"contexts", *compress(CONTEXT_SETS, np.ravel(squares.any(axis=1)))}
    return found


def context_weights(vectors: "Vectors") -> sparse.csr_array:
    matrix = sparse.csr_array((vectors.unreduced or vectors).matrix)
    return with_data(matrix, matrix.data.astype(np.float32, copy=False))


def of_both(rows: Array, others: Array, **facts: Array) -> Evidence:
    sides = (("", rows), ("other_", others))
    return {side + name: fact.take(words) for name, fact in facts.items() for side, words in sides}


def _ratio(above: Array, below: Array) -> Array:
    ratio: Array = above / np.where(below > 0, below, np.inf)
    return ratio
