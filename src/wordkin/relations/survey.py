"""A thesaurus's candidate pairs, and the evidence about their kinds, to judge them or to learn.

That is the ranker's table for the finished lists, with patterns and more about spelling. A pair's
own word is its later row, and the `other` its earlier. The contexts are not compared again: that
would double the time, and adds almost nothing to what the lists say.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.annotation.language import RelationPatterns
from wordkin.core.arrays import Array, frozen, sorted_distinct
from wordkin.core.executor import Executor
from wordkin.core.jit import leaf
from wordkin.core.store import Store
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.corpus.corpus import Corpus
from wordkin.relations.candidates import listed_pairs, pair_keys, pair_rows
from wordkin.relations.mentions import SAME_SENTENCE, find_mentions
from wordkin.relations.patterns import DIRECTED, PATTERNS, Matcher
from wordkin.relations.spelling import spelling_evidence, spellings
from wordkin.similarity import evidence as facts
from wordkin.similarity.blend_scorer import Blend
from wordkin.similarity.evidence import Evidence, Profiles
from wordkin.similarity.pair_kernels import shared_passages
from wordkin.terminology.terms import Terms
from wordkin.thesaurus.lists import Lists

Result = TypeVar("Result")

# A word that is not among so many of the other's first neighbors has this place.
_DEEPEST, UNLISTED = 100, 150
_PAIRS_PER_TASK = 1 << 15
_TASK_BYTES = 3000 * _PAIRS_PER_TASK


@dataclass(frozen=True, eq=False)
class Survey:
    """The sorted `pairs`, their `mentions`, and the evidence that needs a view of all of them."""

    words: pl.DataFrame
    pairs: Array
    mentions: pl.DataFrame
    of_pairs: Evidence
    of_words: "_WordFacts"

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        lists: Lists,
        terms: Terms,
        occurrences: sparse.csr_array | None,
        language: RelationPatterns,
        executor: Executor,
        store: Store | None = None,
        blended: Lists | None = None,
    ) -> "Survey":
        """Take candidates from the lists, from spelling and from what the corpus says outright.

        `lists` are the corpus's own, and any `blended` ones add to their candidates and evidence.
        """
        if lists.is_distance and len(lists.scores):
            lists = replace(lists, scores=1 / (1 + lists.scores / (lists.scores.mean() + 1e-30)))
        spelled = spellings(lists.words, terms, language)
        listed = listed_pairs([lists, blended] if blended else [lists], spelled)
        matcher = Matcher.of(language)
        mentions = find_mentions(corpus, terms, lists.words, listed, matcher, executor, store)
        pairs = sorted_distinct(np.append(listed, mentions["pair"].to_numpy()))
        table = _places(lists, pairs) | _pattern_counts(pairs, mentions)
        table |= _of_relatives(pairs, spelled["stem"].to_numpy(), table)
        profiles = {**(blended or lists).profiles, **facts.list_profiles(lists)}
        if blended:
            places = _places(blended, pairs)
            table |= {f"blended_{name}": places[name] for name in ("place", "other_place")}
        if occurrences is not None and "passages" not in profiles:
            profiles |= facts.passage_profiles(occurrences)
        own = _word_facts(lists.words, spelled, pairs, table)
        return cls(
            lists.words, pairs, mentions, table, _WordFacts(profiles, own, spelled, occurrences)
        )

    @property
    def is_blended(self) -> bool:
        return Blend.from_profiles(self.of_words.profiles) is not None

    def map(
        self, task: Callable[[Array, Evidence], Result], executor: Executor
    ) -> Iterator[Result]:
        """Run a task on batches of pairs and all the evidence about them."""
        starts = range(0, len(self.pairs), _PAIRS_PER_TASK)
        batches = [slice(start, start + _PAIRS_PER_TASK) for start in starts]
        jobs = [
            (self.pairs[batch], {name: fact[batch] for name, fact in self.of_pairs.items()})
            for batch in batches
        ]
        arrays = [*self.of_pairs.values(), *self.of_words.profiles.values()]
        if (occurrences := self.of_words.occurrences) is not None:
            arrays += [occurrences.data, occurrences.indices]
        held = sum(array.nbytes for array in arrays) + int(self.mentions.estimated_size())
        work = partial(self.of_words.run, task)
        return executor.map(work, jobs, "Judging pairs", size=_TASK_BYTES, held=held, blas=True)


@dataclass(frozen=True, eq=False)
class _WordFacts:
    """What is known of each word, from which a task completes the evidence about its pairs."""

    profiles: Profiles
    own: dict[str, Array]
    spelled: pl.DataFrame
    occurrences: sparse.csr_array | None

    def run(self, task: Callable[[Array, Evidence], Result], job: tuple[Array, Evidence]) -> Result:
        (pairs, table), profiles = job, self.profiles
        rows, others = pair_rows(pairs)
        table = table | facts.list_evidence(profiles, rows, others, table["score"])
        table |= facts.of_both(rows, others, **self.own)
        table |= spelling_evidence(self.spelled, rows, others)
        table["has_passages"] = np.full(len(pairs), self.occurrences is not None)
        if self.occurrences is not None:
            shared = shared_passages(self.occurrences, rows, others)
            table |= facts.passage_evidence(profiles, shared, rows, others)
            for name in ("alternative", "conjunction", "list", "contrast"):
                table[f"{name}_rate"] = table[name] / (shared[:, 0] + 2)
        if blend := Blend.from_profiles(profiles):
            table["pretrained"] = cosines = blend.cosines(rows, others).clip(0, 1)
            table["has_vectors"] = ~np.isnan(cosines)
            table["pretrained_gap"] = (1 - cosines) / (1 - blend.baseline[rows])
            table["other_pretrained_gap"] = (1 - cosines) / (1 - blend.baseline[others])
        return task(pairs, table)


def _places(lists: Lists, pairs: Array) -> Evidence:
    """Find each word's place in the other's list, from 1, and the mean score of those listed."""
    ends, table = pair_rows(pairs), {}
    total, listed = np.zeros((2, len(pairs)), np.float32)
    for name, (rows, others) in (("place", ends), ("other_place", ends[::-1])):
        table[name] = places = np.full(len(pairs), UNLISTED, np.uint8)
        _find_places(frozen(lists.offsets), frozen(lists.neighbors), rows, others, places)
        at = np.flatnonzero(places < UNLISTED)
        total[at] += lists.scores[lists.offsets[rows[at]] + places[at] - 1]
        listed[at] += 1
    return table | {"score": total / listed.clip(min=1)}


@leaf
def _find_places(
    offsets: Array, neighbors: Array, rows: Array, others: Array, places: Array
) -> None:
    for pair in range(len(rows)):
        start = offsets[rows[pair]]
        for place in range(min(offsets[rows[pair] + 1] - start, _DEEPEST)):
            if neighbors[start + place] == others[pair]:
                places[pair] = place + 1
                break


def _pattern_counts(pairs: Array, mentions: pl.DataFrame) -> Evidence:
    """Count each pair's uses in each pattern. `other_` marks those in which it is turned."""
    said = mentions.filter(pl.col("pattern") < SAME_SENTENCE).cast({"turned": pl.Int8})
    pair, pattern, turned, count = (
        said[n].to_numpy() for n in ("pair", "pattern", "turned", "count")
    )
    names = [*PATTERNS, *(f"other_{name}" for name in DIRECTED)]
    counts = np.zeros((len(names), len(pairs)), np.float32)
    counts[pattern + len(PATTERNS) * turned, np.searchsorted(pairs, pair)] = count
    return dict(zip(names, counts, strict=True))


def _of_relatives(pairs: Array, stems: Array, table: Evidence) -> Evidence:
    """Add up the other pairs of the same two stems, as "start/begin" for "starting/beginning"."""
    stem, other = (stems[rows] for rows in pair_rows(pairs))
    _, family = np.unique(pair_keys(stem, other), return_inverse=True)
    counted = (stem != other) & (np.minimum(stem, other) > 0)
    own = {
        "relatives": 1 / np.sqrt(table["place"].astype(np.float32) * table["other_place"]),
        "relatives_contrasted": table["contrast"],
        "relatives_listed": table["conjunction"] + table["list"],
    }
    return {
        name: ((np.bincount(family, fact)[family] - fact).clip(min=0) * counted).astype(np.float32)
        for name, fact in own.items()
    }


def _word_facts(
    words: pl.DataFrame, spelled: pl.DataFrame, pairs: Array, table: Evidence
) -> dict[str, Array]:
    """Describe each word's shape, and how many partners it has in each pattern for its count."""
    heads, counts = spelled["head"].to_numpy(), words["count"].to_numpy().clip(min=1)
    own = {
        "gaps": words["word"].str.count_matches("[ -]").to_numpy(),
        "capitals": words["word"].str.count_matches(r"\p{Lu}").to_numpy(),
        "is_term": heads >= 0,
        "terms_headed": np.bincount(heads[heads >= 0], minlength=len(heads)),
        **{f"is_{tag}": (words["pos"] == tag).to_numpy() for tag in CONTENT_TAGS},
    }
    rows, others = pair_rows(pairs)

    def partners(as_own: str, as_other: str) -> Array:
        found = np.append(rows[table[as_own] > 0], others[table[as_other] > 0])
        rates: Array = np.bincount(found, minlength=len(counts)) / counts
        return rates.astype(np.float32)

    for name in PATTERNS:
        if name in DIRECTED:
            own[f"{name}_x"] = partners(name, f"other_{name}")
            own[f"{name}_y"] = partners(f"other_{name}", name)
        else:
            own[f"{name}_xy"] = partners(name, name)
    return own
