"""The blended score of any pair: a weighted sum of the corpus's score and a pretrained cosine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from wordkin.similarity.scorer import SpaceScorer
from wordkin.thesaurus.explanation import Explanation, Step
from wordkin.thesaurus.lists import Rows, Scorer

if TYPE_CHECKING:  # a look-up loads this module, and must not load SciPy
    from wordkin.core.arrays import Array, Floats
    from wordkin.space.space import Space

_PAIRS_AT_ONCE = 256  # so few that their vectors stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Blend:
    """What a blend stores about each word, which is enough to score it without the model.

    `vectors` have length 1, or 0 for a word that the source lacks. `weight` is the pretrained
    side's, from 0 to 1. Only a cosine above a neighbor's `baseline` counts, and `scale` brings the
    scores of any measure to one size.
    """

    vectors: Array
    weight: Array
    baseline: Array
    scale: Array

    @classmethod
    def from_profiles(cls, profiles: Mapping[str, Array]) -> Blend | None:
        """Find the blend among a thesaurus's profiles, if it has one."""
        own = {n.removeprefix("blend_"): profiles[n] for n in profiles if n.startswith("blend_")}
        return cls(**own) if own else None

    def to_profiles(self) -> dict[str, Array]:
        return {f"blend_{name}": array for name, array in vars(self).items()}

    def cosines(self, rows: Rows, others: Rows) -> Floats:
        """Give the cosine of each pair's pretrained vectors, or NaN if a word has none."""
        cosines = np.empty(len(rows))
        for start in range(0, len(rows), _PAIRS_AT_ONCE):
            pairs = slice(start, start + _PAIRS_AT_ONCE)
            a, b = (np.asarray(self.vectors[ends[pairs]], np.float32) for ends in (rows, others))
            cosines[pairs] = np.vecdot(a, b)
        cosines[(self.weight[rows] == 0) | (self.weight[others] == 0)] = np.nan
        return cosines

    def shares(self, rows: Rows, others: Rows, corpus: Array) -> tuple[Floats, Floats]:
        """Give what the corpus and the pretrained vectors add to each pair's score."""
        cosines, baseline = self.cosines(rows, others), self.baseline[others]
        above = np.nan_to_num((cosines - baseline) / (1 - baseline)).clip(min=0)
        weight = np.where(np.isnan(cosines), 0, self.weight[rows])
        return (1 - weight) * self.scale[rows] * corpus, weight * above


@dataclass(frozen=True, eq=False)
class BlendScorer(Scorer):
    """Adds a blend to the corpus's own scores."""

    corpus: SpaceScorer
    blend: Blend

    @property
    def space(self) -> Space:
        return self.corpus.space

    def scores(self, rows: Rows, others: Rows) -> Floats:
        """Score pairs of rows, as the mean of the two directions."""
        return (self.directed(rows, others) + self.directed(others, rows)) / 2

    def directed(self, rows: Rows, others: Rows) -> Floats:
        """Give the score that each row's list gives the other beside it, or would give."""
        own, pretrained = self.blend.shares(rows, others, self.corpus.directed(rows, others))
        return own + pretrained

    def explain(self, row: int, other: int, most: int | None = None) -> Explanation:
        why, blend = self.corpus.explain(row, other, most), self.blend
        pair = np.array([row]), np.array([other])
        own, pretrained = (float(s[0]) for s in blend.shares(*pair, np.array([why.score])))
        steps = [s._replace(name="corpus score") if s.name == "score" else s for s in why.steps]
        own_formula = f"(1 - weight) × {blend.scale[row]:.5g} × {steps[-1].name}"
        if np.isnan(cosine := float(blend.cosines(*pair)[0])):
            steps.append(Step("weight", "none, as one of the two has no pretrained vector", 0.0))
        else:
            usual = f"a cosine that is nothing special for {why.other}"
            weighs = f"of the pretrained side: less, the more often {why.word} is seen"
            steps += [
                Step("pretrained cosine", "of the two words' pretrained vectors", cosine),
                Step("baseline", usual, float(blend.baseline[other])),
                Step("weight", weighs, float(blend.weight[row])),
            ]
        formula = "weight × (pretrained cosine - baseline) / (1 - baseline), if positive"
        steps += [
            Step("corpus share", own_formula, own),
            Step("pretrained share", formula, pretrained),
            Step("score", "the sum of the two shares", own + pretrained),
        ]
        return replace(why, steps=steps)

    def typical_contexts(self, row: int, groups: list[Rows]) -> list[pl.DataFrame]:
        return self.corpus.typical_contexts(row, groups)


def with_blend(corpus: SpaceScorer) -> Scorer:
    """Give the scorer of stored lists: the corpus's own, unless their profiles hold a blend."""
    blend = Blend.from_profiles(corpus.profiles)
    return BlendScorer(corpus, blend) if blend else corpus
