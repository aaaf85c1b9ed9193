"""Blending a thesaurus with pretrained vectors. Each side offers candidates; both score them."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.executor import Executor
from wordkin.core.registry import Registry
from wordkin.similarity.blend_scorer import Blend, BlendScorer
from wordkin.similarity.encoder import Encoder
from wordkin.similarity.pretrained import Pretrained
from wordkin.similarity.pretrained_file import VectorFile
from wordkin.similarity.scorer import SpaceScorer
from wordkin.similarity.search import search
from wordkin.space.space import Space
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.thesaurus import Thesaurus

BLENDS: Registry[Pretrained] = Registry("blend")
BLENDS.register("encoder")(Encoder)
BLENDS.register("vectors")(VectorFile)

# These three were chosen on tuning words. The two sides weigh the same for a word seen so often,
# and the pretrained side's odds fall by this power of the count.
EVEN_COUNT, DECAY = 50, 1 / 3
# A word's baseline lies so far on the way from the mean of all cosines to that of its nearest.
HUBNESS = 0.4
# What the re-ranker gives a typical word's best neighbor. Every measure is scaled to match.
TYPICAL_BEST = 0.68
# The pretrained side offers so many candidates, or a quarter of k if that is more.
_CANDIDATES = 25
_PAIRS_PER_TASK = 1 << 19
_BYTES_PER_VALUE = 12  # as given, as stored, as searched and as squared for its length


def blended(thesaurus: Thesaurus, vectors: Array, k: int, executor: Executor) -> Thesaurus:
    """Blend the result of a search with a vector for each of its words, and cut its lists to k."""
    lists, corpus, held = thesaurus.lists, thesaurus.lists.scorer, _BYTES_PER_VALUE * vectors.size
    assert isinstance(corpus, SpaceScorer)
    executor.require(held, "The blend", "cut with --min-count or --max-words")
    vectors = vectors.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30)
    # Scoring with the rounded values that are stored lets an explanation match its list.
    vectors[:] = rounded = vectors.astype(np.float16)
    offered = _nearest(corpus.space, vectors, max(_CANDIDATES, k // 4), executor)
    blend = _blend_of(lists, offered, vectors)
    step = max(1, _PAIRS_PER_TASK // (k + int(np.diff(lists.offsets).max()) + _CANDIDATES))
    starts = range(0, len(lists), step)
    jobs = ((_pairs(lists, row, step), _pairs(offered, row, step)) for row in starts)
    task = partial(_blend_rows, BlendScorer(corpus, blend), k)
    pairs = pl.concat(executor.map(task, jobs, "Blending", len(starts), held=held))
    blend = replace(blend, vectors=rounded)
    lists = replace(
        lists,
        offsets=np.searchsorted(pairs["row"].to_numpy(), np.arange(len(lists) + 1)),
        neighbors=pairs["other"].to_numpy(),
        scores=pairs["score"].to_numpy(),
        scorer=BlendScorer(corpus, blend),
        profiles={**lists.profiles, **blend.to_profiles()},
    )
    return replace(thesaurus, lists=lists)


def _blend_of(lists: Lists, offered: Lists, vectors: Array) -> Blend:
    """Compute each word's weight, baseline and scale from the two sides' lists."""
    known = np.asarray(vectors.any(axis=1))
    weight = known / (1 + (lists.words["count"].to_numpy() / EVEN_COUNT) ** DECAY)
    mean, scale = np.zeros(len(lists)), np.ones(len(lists))
    for tag in lists.words["pos"].unique():
        rows = (lists.words["pos"] == tag).to_numpy()
        mean[rows] = _mean_cosine(vectors[rows & known])
        best = lists.scores[lists.offsets[:-1][rows & (np.diff(lists.offsets) > 0)]]
        scale[rows] = TYPICAL_BEST / np.median(best) if len(best) else 1
    nearest = offered.pairs().filter(pl.col("rank") <= _CANDIDATES)
    means, hubness = nearest.group_by("row").agg(pl.col("score").cast(float).mean()), mean.copy()
    hubness[means["row"].to_numpy()] = means["score"].to_numpy()
    # Identical vectors would leave no room above the baseline.
    baseline = (mean + HUBNESS * (hubness - mean)).clip(max=0.99)
    return Blend(vectors, weight, baseline, scale)


def _mean_cosine(vectors: Array) -> float:
    """Average the cosines of all pairs of unit vectors. Models differ widely in this."""
    total, count = vectors.sum(axis=0, dtype=np.float64), len(vectors)
    return float(total @ total - count) / (count * (count - 1)) if count > 1 else 0


def _nearest(space: Space, vectors: Array, k: int, executor: Executor) -> Lists:
    """Search the pretrained vectors of a space's words."""
    ends = np.cumsum([own.words.height for own in space.parts.values()])
    parts = {
        tag: replace(own, matrix=matrix, contexts=None, unreduced=None)
        for (tag, own), matrix in zip(space.parts.items(), np.split(vectors, ends), strict=False)
    }
    return search(Space(parts), "cosine", k, threads=executor).lists


def _pairs(lists: Lists, first: int, rows: int) -> pl.DataFrame:
    """List the pairs of so many rows from the first on."""
    offsets = lists.offsets[first : first + rows + 1]
    listed, own = slice(offsets[0], offsets[-1]), first + np.arange(len(offsets) - 1)
    own = np.repeat(own, np.diff(offsets))
    return pl.DataFrame(
        {"row": own, "other": lists.neighbors[listed], "score": lists.scores[listed]}
    )


def _blend_rows(
    scorer: BlendScorer, k: int, job: tuple[pl.DataFrame, pl.DataFrame]
) -> pl.DataFrame:
    listed, offered = job
    new = offered.join(listed, ["row", "other"], "anti", maintain_order="left")
    scores = scorer.corpus.directed(new["row"].to_numpy(), new["other"].to_numpy())
    pairs = pl.concat([listed, new.with_columns(score=pl.Series(scores, dtype=pl.Float32))])
    own, pretrained = scorer.blend.shares(*(column.to_numpy() for column in pairs))
    pairs = pairs.with_columns(score=pl.Series(own + pretrained, dtype=pl.Float32))
    pairs = pairs.filter(pl.col("score") > 0)
    pairs = pairs.sort("row", "score", "other", descending=[False, True, False])
    return pairs.filter(pl.int_range(pl.len()).over("row") < k)
