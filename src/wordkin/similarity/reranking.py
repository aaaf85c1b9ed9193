"""Re-ranking: a second look at each word's candidates, which never needs all pairs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, best_first
from wordkin.core.executor import Executor
from wordkin.core.registry import Registry
from wordkin.similarity.evidence import Profiles, context_profiles, list_profiles, passage_profiles
from wordkin.similarity.factors import Factor, Model, Scale
from wordkin.similarity.ranking import CANDIDATES, Ranking, Shortlists
from wordkin.thesaurus.lists import Lists

if TYPE_CHECKING:
    from wordkin.space.space import Space

WEIGHTS = Path(__file__).with_name("data") / "ranker.json"
_PAIRS_PER_TASK = 1 << 18
_TASK_BYTES = 600 * _PAIRS_PER_TASK
_USUAL = 100  # the count at which a word's own frequency does not move its scores

Strength = Annotated[float, msgspec.Meta(ge=0, le=4)]
# Makes the matrix of `find_occurrences` for some words, beside so many bytes in use.
FindOccurrences = Callable[[pl.DataFrame, int], sparse.csr_array]


class Reranker(ABC):
    @abstractmethod
    def models(self, profiles: Profiles) -> list[Model]:
        """List the models to choose from, best first. The last needs no contexts or passages."""

    def profiles(self, lists: Lists) -> dict[str, Array]:
        """Compute what is stored with the lists, beside what contexts and passages add."""
        return list_profiles(lists)


RERANKERS: Registry[Reranker] = Registry("re-ranker")


@RERANKERS.register("learnt")
class Learnt(Reranker):
    """Weighs ranks, shared neighbors, frequency, spelling, each kind of context and shared
    passages, by weights that were learnt on several corpora and name no word.
    """

    def profiles(self, lists: Lists) -> dict[str, Array]:
        # A build keeps its weights, so that it explains its scores after any upgrade.
        return list_profiles(lists) | {"models": np.fromfile(WEIGHTS, np.uint8)}

    def models(self, profiles: Profiles) -> list[Model]:
        return msgspec.json.decode(profiles["models"].tobytes(), type=list[Model])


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

    def models(self, profiles: Profiles) -> list[Model]:
        factors = {
            "scaling": Factor(
                "less for a neighbor that is close to many words",
                {"other_hubness": -self.scaling, "hubness": self.scaling - 1},
            ),
            "overlap": Factor(
                "more where the two have the same neighbors", {"overlap": self.overlap}
            ),
            # The word's own count leaves its ranking alone, and evens out scores between words.
            "frequency": Factor(
                "more for a neighbor that is commoner",
                {"commoner": self.frequency, "count": -self.frequency / 2},
                self.frequency / 2 * math.log(_USUAL),
            ),
            "spelling": Factor("more for a shared start or end", {"letters": self.spelling}),
        }
        logarithmic = ("hubness", "other_hubness", "commoner", "count")
        return [Model(factors, dict.fromkeys(logarithmic, Scale()))]


def reranked(
    lists: Lists,
    space: "Space",
    reranker: Reranker,
    k: int,
    executor: Executor,
    find_occurrences: FindOccurrences | None = None,
) -> Lists:
    """Score the lists again and cut them to `k`. Their arrays are overwritten, to spare a copy."""
    profiles, offsets, lengths = reranker.profiles(lists), lists.offsets, np.diff(lists.offsets)
    models, occurrences = reranker.models(profiles), None
    needs = {need for model in models for need in model.needs}
    stored = Shortlists.empty(len(lists) if needs else 0)
    held = sum(a.nbytes for a in (lists.neighbors, lists.scores, *profiles.values(), *stored))
    if find_occurrences and "passages" in needs:
        occurrences = find_occurrences(lists.words, held)
        profiles |= passage_profiles(occurrences)
        held += occurrences.data.nbytes + occurrences.indices.nbytes
    step = max(1, _PAIRS_PER_TASK // int(lengths.max(initial=0).clip(min=CANDIDATES)))
    first = end = 0
    for tag, vectors in space.parts.items():
        profiles |= context_profiles(tag, vectors) if needs else {}
        ranking = Ranking.of(models, dict(profiles), tag, first, vectors)
        last, jobs = first + vectors.words.height, []
        for row in range(first, last, step):
            own = lengths[row : min(row + step, last)]
            pairs = slice(offsets[row], offsets[row + len(own)])
            jobs.append((row, own, lists.neighbors[pairs], lists.scores[pairs]))
        task = partial(_rerank_rows, ranking, occurrences, k)
        stage, in_use = f"Re-ranking {tag}", held + vectors.nbytes
        results = executor.map(task, jobs, stage, size=_TASK_BYTES, held=in_use, blas=True)
        # Results come in order and are no longer than their jobs, so none overwrites a waiting job.
        for (neighbors, scores, shortlists), (row, *_) in zip(results, jobs, strict=True):
            start, end = end, end + len(scores)
            lists.neighbors[start:end], lists.scores[start:end] = neighbors, scores
            for whole, some in zip(stored, shortlists or (), strict=False):
                whole[row : row + len(some)] = some
        first = last
    return replace(
        lists,
        offsets=np.concatenate([[0], np.cumsum(lengths.clip(max=k))]),
        neighbors=lists.neighbors[:end],
        scores=lists.scores[:end],
        profiles=profiles | (stored._asdict() if needs else {}),
    )


def _rerank_rows(
    ranking: Ranking,
    occurrences: sparse.csr_array | None,
    k: int,
    job: tuple[int, Array, Array, Array],
) -> tuple[Array, Array, Shortlists | None]:
    _, lengths, others, _ = job
    scores, shortlists = ranking.score_lists(*job, occurrences)
    listed = np.arange(lengths.max()) < lengths[:, None]
    rows, padded = np.zeros(listed.shape, np.int32), np.full(listed.shape, -np.inf, np.float32)
    rows[listed], padded[listed] = others, scores
    rows, padded = best_first(rows, padded, k)
    return rows[listed[:, :k]], padded[listed[:, :k]], shortlists
