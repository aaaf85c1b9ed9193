"""How models score the pairs of one part of speech: a similarity times factors gives x, and the
score is x / (1 + x).

One model scores any pair from the lists, counts and spellings. Another, with costlier evidence,
scores the pairs that the first puts on a word's shortlist.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from wordkin.core.arrays import Array, Floats, best_first
from wordkin.similarity import evidence as facts
from wordkin.similarity.evidence import Evidence, Profiles
from wordkin.similarity.factors import Model
from wordkin.thesaurus.explanation import Step

if TYPE_CHECKING:
    from wordkin.space.space import Vectors

# A re-ranker sees at least so many of each word's nearest by the measure, and shortlists of those.
CANDIDATES, SHORTLIST = 100, 32


class Shortlists(NamedTuple):
    """For some words: their shortlisted rows (or -1), the passages that each of those shares with
    the word, and the amount that gives the two models the same mean logarithm on the shortlist.

    Passages are stored only as these counts, so that a shared build gives no text away.
    """

    shortlists: Array
    shared_passages: Array
    levels: Array

    @classmethod
    def empty(cls, words: int) -> "Shortlists":
        rows = np.full((words, SHORTLIST), -1, np.int32)
        shared = np.zeros((words, SHORTLIST, len(facts.PASSAGES)), np.uint16)
        return cls(rows, shared, np.zeros(words, np.float32))


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows are the thesaurus's, and `matrix` has the weights of those from `first` on."""

    general: Model
    close: Model
    profiles: Profiles
    tag: str
    first: int
    matrix: sparse.csr_array | None

    @classmethod
    def of(
        cls, models: Sequence[Model], profiles: Profiles, tag: str, first: int, vectors: "Vectors"
    ) -> "Ranking":
        """Choose the first of the models that suits the evidence. The last suits any."""
        available = facts.available(profiles, tag)
        close = next(model for model in models if model.suits(tag, available))
        matrix = facts.context_weights(vectors) if "contexts" in available else None
        return cls(models[-1], close, profiles, tag, first, matrix)

    def evidence(
        self, rows: Array, others: Array, similarity: Array, shared: Array | None = None
    ) -> Evidence:
        """Tell all that is known of any pairs, given their `shared_passages` if there are any."""
        profiles = self.profiles
        table = facts.list_evidence(profiles, rows, others, similarity)
        if self.matrix is not None:
            own = rows - self.first, others - self.first
            table |= facts.context_evidence(profiles, self.tag, self.matrix, *own)
        if shared is not None and "passages" in profiles:
            table |= facts.passage_evidence(profiles, shared, rows, others)
        return table

    def score_lists(
        self,
        first: int,
        lengths: Array,
        others: Array,
        similarity: Array,
        occurrences: sparse.csr_array | None,
    ) -> tuple[Floats, Shortlists | None]:
        """Score the candidates of the words from row `first` on, and make their shortlists."""
        from wordkin.similarity.pair_kernels import shared_passages

        rows = np.repeat(np.arange(first, first + len(lengths)), lengths)
        logarithm = self._general(rows, others, similarity)
        if self.close == self.general:
            return _score(similarity, logarithm), None
        starts, found = np.cumsum(lengths) - lengths, Shortlists.empty(len(lengths))
        listed = np.arange(CANDIDATES) < lengths[:, None]
        places = np.where(listed, starts[:, None] + np.arange(CANDIDATES), -1)
        scores = np.append(_score(similarity, logarithm), -1)[places]
        best, _ = best_first(np.arange(CANDIDATES), scores, SHORTLIST)
        chosen = listed[:, :SHORTLIST]
        places = np.take_along_axis(places, best, axis=1)[chosen]
        pairs, word = (rows[places], others[places]), rows[places] - first
        found.shortlists[chosen] = pairs[1]
        if occurrences is not None:
            shared = shared_passages(occurrences, *pairs)
            found.shared_passages[chosen] = shared.clip(max=np.iinfo(np.uint16).max)
        table = self.evidence(*pairs, similarity[places], found.shared_passages[chosen])
        close = self.close.logarithms(table).sum(axis=0)
        gaps = np.bincount(word, logarithm[places] - close, len(lengths))
        found.levels[:] = gaps / lengths.clip(1, SHORTLIST)
        logarithm[places] = close + found.levels[word]
        return _score(similarity, logarithm), found

    def scores(self, rows: Array, others: Array, similarity: Array) -> Floats:
        """Score any pairs as `score_lists` did, from the stored shortlists."""
        logarithm = self._general(rows, others, similarity)
        pairs, table = self._shortlisted(rows, others, similarity)
        if table:
            levels = self.profiles["levels"][rows[pairs]]
            logarithm[pairs] = self.close.logarithms(table).sum(axis=0) + levels
        return _score(similarity, logarithm)

    def steps(self, row: int, other: int, similarity: float) -> list[Step]:
        """List the factors of a pair's score, and the score."""
        pair = np.array([row]), np.array([other]), np.array([similarity])
        _, table = self._shortlisted(*pair)
        model, level = (self.close, self.profiles["levels"][row]) if table else (self.general, 0)
        table = table or facts.list_evidence(self.profiles, *pair)
        logarithms = model.attributed(table)[:, 0]
        logarithms[0] += level  # the first factor sets the word's scale
        known = {name: float(column[0]) for name, column in table.items()}
        steps = [
            Step(name, factor.meaning.format_map(known), float(np.exp(logarithm)))
            for (name, factor), logarithm in zip(model.factors.items(), logarithms, strict=True)
        ]
        score = float(_score(pair[2], logarithms.sum())[0])
        meaning = "x / (1 + x), where x is the measure times these factors"
        return [*steps, Step("score", meaning, score)]

    def _general(self, rows: Array, others: Array, similarity: Array) -> Floats:
        table = facts.list_evidence(self.profiles, rows, others, similarity)
        logarithm: Floats = self.general.logarithms(table).sum(axis=0)
        return logarithm

    def _shortlisted(self, rows: Array, others: Array, similarity: Array) -> tuple[Array, Evidence]:
        """Find the pairs that are on a shortlist, and the evidence about them."""
        if self.close == self.general:
            return rows[:0], {}
        pairs, place = np.nonzero(self.profiles["shortlists"][rows] == others[:, None])
        if not len(pairs):
            return pairs, {}
        shared = self.profiles["shared_passages"][rows[pairs], place]
        return pairs, self.evidence(rows[pairs], others[pairs], similarity[pairs], shared)


def _score(similarity: Array, logarithm: Floats) -> Floats:
    x = similarity * np.exp(logarithm)
    scores: Floats = x / (1 + np.abs(x))
    return scores
