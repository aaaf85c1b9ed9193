"""Re-ranking: a second look at each word's candidates, which never needs all pairs."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import msgspec
import numpy as np
import polars as pl

from wordkin.core.arrays import Array, Floats
from wordkin.core.executor import Executor
from wordkin.core.registry import Registry
from wordkin.thesaurus.explanation import Step
from wordkin.thesaurus.lists import Lists

# A re-ranker sees at least so many of each word's nearest by the measure.
CANDIDATES = 100
_PAIRS_PER_TASK = 1 << 19
_TASK_BYTES = 200 * _PAIRS_PER_TASK
_HUBNESS_DEPTH = 50  # a word's hubness is the mean of so many of its best scores
_USUAL = 100  # the count at which a word's own frequency does not move its scores

Profiles = Mapping[str, Array]
Strength = Annotated[float, msgspec.Meta(ge=0, le=4)]


class Reranker(ABC):
    """A similarity is multiplied by factors, to x. The new score is x / (1 + x)."""

    @abstractmethod
    def profiles(self, lists: Lists) -> Profiles:
        """Compute what the factors need to know about each word. It is stored with the lists."""

    @abstractmethod
    def factors(self, profiles: Profiles, rows: Array, others: Array) -> dict[str, Floats]:
        """Compute the factors for each of `others` as a neighbor of its row, by "name: meaning"."""

    def scores(self, profiles: Profiles, rows: Array, others: Array, similarity: Array) -> Floats:
        x = similarity.astype(np.float64)
        for factor in self.factors(profiles, rows, others).values():
            x *= factor
        scores: Floats = x / (1 + np.abs(x))
        return scores

    def steps(self, profiles: Profiles, row: int, other: int, similarity: float) -> list[Step]:
        pair = np.array([row]), np.array([other])
        factors = self.factors(profiles, *pair).items()
        steps = [Step(*label.split(": "), float(value[0])) for label, value in factors]  # type: ignore[call-arg,arg-type]
        score = float(self.scores(profiles, *pair, np.array([similarity]))[0])
        meaning = "x / (1 + x), where x is the measure times these factors"
        return [*steps, Step("score", meaning, score)]


RERANKERS: Registry[Reranker] = Registry("re-ranker")


@RERANKERS.register("neighborhood")
@dataclass(frozen=True, kw_only=True)
class Neighborhood(Reranker):
    """Lowers words that are close to everything; raises those with the same neighbors, those more
    frequent than the word, and those that start or end as it does. 0 turns a factor off.
    """

    scaling: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.9
    overlap: Strength = 0.65
    frequency: Strength = 0.18
    spelling: Strength = 0.1

    def profiles(self, lists: Lists) -> Profiles:
        from wordkin.similarity.pair_features import AFFIX_LENGTH, OVERLAP_DEPTH

        lengths, starts = np.diff(lists.offsets), lists.offsets[:-1]
        hubness = np.zeros(len(starts))
        top_neighbors = np.full((len(starts), OVERLAP_DEPTH + 1), -1, np.int32)
        top_neighbors[:, 0] = np.arange(len(starts))
        for rank in range(_HUBNESS_DEPTH):
            rows = np.flatnonzero(lengths > rank)
            hubness[rows] += lists.scores[starts[rows] + rank]
            if rank < OVERLAP_DEPTH:
                top_neighbors[rows, rank + 1] = lists.neighbors[starts[rows] + rank]
        lower = lists.words["word"].str.to_lowercase()
        ends = pl.concat([lower, lower.str.reverse()]).to_numpy().astype(f"U{AFFIX_LENGTH}")
        # The keys are the names of stored files.
        return {
            "crowding": np.where(lengths > 0, hubness / lengths.clip(1, _HUBNESS_DEPTH), 1),
            "circles": top_neighbors,
            "counts": lists.words["count"].to_numpy().clip(min=1).astype(np.float64),
            "affixes": np.ascontiguousarray(
                ends.view(np.uint32).reshape(2, -1, AFFIX_LENGTH).swapaxes(0, 1)
            ),
        }

    def factors(self, profiles: Profiles, rows: Array, others: Array) -> dict[str, Floats]:
        from wordkin.similarity.pair_features import pair_features

        overlap, letters = pair_features(profiles["circles"], profiles["affixes"], rows, others)
        hubness, counts = profiles["crowding"], profiles["counts"]
        local = hubness[others] ** self.scaling * hubness[rows] ** (1 - self.scaling)
        # The last term leaves a word's own ranking alone, and evens out scores between words.
        commoner = np.maximum(counts[others] / counts[rows], 1) * np.sqrt(_USUAL / counts[rows])
        return {
            "scaling: less for a neighbor that is close to many words": 1 / local,
            "overlap: more where the two have the same neighbors": np.exp(self.overlap * overlap),
            "frequency: more for a neighbor that is commoner": commoner**self.frequency,
            "spelling: more for a shared start or end": np.exp(self.spelling * letters),
        }


def reranked(lists: Lists, reranker: Reranker, k: int, executor: Executor) -> Lists:
    """Score the lists again and cut them to `k`. Their arrays are overwritten, to spare a copy."""
    profiles, offsets, lengths = reranker.profiles(lists), lists.offsets, np.diff(lists.offsets)
    step = max(1, _PAIRS_PER_TASK // int(lengths.max(initial=1)))
    jobs = []
    for first in range(0, len(lists), step):
        pairs = slice(offsets[first], offsets[min(first + step, len(lists))])
        own = lengths[first : first + step]
        jobs.append((first, own, lists.neighbors[pairs], lists.scores[pairs]))
    task, end = partial(_rerank_rows, reranker, profiles, k), 0
    held = lists.neighbors.nbytes + lists.scores.nbytes
    # Results come in order and are no longer than their jobs, so none overwrites a waiting job.
    for neighbors, scores in executor.map(task, jobs, "Re-ranking", size=_TASK_BYTES, held=held):
        start, end = end, end + len(scores)
        lists.neighbors[start:end], lists.scores[start:end] = neighbors, scores
    return replace(
        lists,
        offsets=np.concatenate([[0], np.cumsum(lengths.clip(max=k))]),
        neighbors=lists.neighbors[:end],
        scores=lists.scores[:end],
        profiles=profiles,
    )


def _rerank_rows(
    reranker: Reranker, profiles: Profiles, k: int, job: tuple[int, Array, Array, Array]
) -> tuple[Array, Array]:
    first, lengths, others, similarity = job
    rows = np.repeat(np.arange(first, first + len(lengths)), lengths)
    scores = reranker.scores(profiles, rows, others, similarity).astype(np.float32)
    # Sorting these keys upwards puts high scores first and, among equals, early rows.
    listed = np.arange(lengths.max()) < lengths[:, None]
    keys = np.zeros(listed.shape, np.int64)
    keys[listed] = (~scores.view(np.int32).astype(np.int64) << 32) + others
    keys.sort(axis=1)
    best = keys[:, :k][listed[:, :k]]
    return best.astype(np.int32), (~(best >> 32)).astype(np.int32).view(np.float32)
