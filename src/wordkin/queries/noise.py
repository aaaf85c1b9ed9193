"""Telling a change in a word's neighbors from chance.

Lists from two samples differ by chance, most of all for rare words. So each corpus is split into
random halves by document, several times, and each half gets its lists. If a word is used alike in
both corpora, halves of different corpora agree on it about as well as halves of one. Its change is
the shortfall:

    change = √(agreement within the first · agreement within the second) − agreement across

A word too rare for its own halves to agree has no room to fall short, so it cannot stand out.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.special import ndtr

from wordkin.core.arrays import Array

DEPTH = 25
LEAST_COUNT = 20
LEAST_DOCUMENTS = 4
LEAST_WORDS = 2 * DEPTH + 1  # among fewer, any two lists would agree
FALSE_DISCOVERIES = 0.05
SPLITS = 3
_BANDS, _LEAST_BAND = 10, 12
_HARMONIC = np.append(0, np.cumsum(1 / np.arange(1, DEPTH + 1)))


def judge(first: Sequence[Array], second: Sequence[Array], counts: Array) -> pl.DataFrame:
    """Give some words' change, expected and found agreement, and z.

    Each corpus has lists for both halves of the first split, then of the second, and so on. Lists
    are words by `DEPTH`, and a short one ends in -1s.
    """
    # Halves are only ever set against those that share no document with them.
    agreements = np.array(
        [
            [agreement(a, b), agreement(c, d), agreement(a, d), agreement(b, c)]
            for a, b, c, d in zip(first[::2], first[1::2], second[::2], second[1::2], strict=True)
        ]
    )
    within_first, within_second, *across = agreements.mean(axis=0)
    expected, found = np.sqrt(within_first * within_second), np.mean(across, axis=0)
    z = (expected - found) / _noise(agreements[:, :2], expected, counts)
    return pl.DataFrame({"change": expected - found, "expected": expected, "found": found, "z": z})


def confident(z: pl.Series) -> pl.Series:
    """Mark the changes that pass Benjamini and Hochberg's test among all that were judged."""
    chances = ndtr(-z.to_numpy())
    ordered = np.sort(chances)
    passing = ordered[ordered <= FALSE_DISCOVERIES * np.arange(1, len(z) + 1) / max(len(z), 1)]
    return pl.Series("confident", chances <= passing.max(initial=-1))


def agreement(a: Array, b: Array) -> Array:
    """Compute the intersection metric for each word's two lists: 0 if either is empty."""
    length = np.maximum((a >= 0).sum(axis=1), (b >= 0).sum(axis=1))
    word, i, j = np.nonzero((a[:, :, None] == b[:, None, :]) & (a >= 0)[:, :, None])
    # A word that both lists have by some depth adds to the overlap at every depth from there on.
    gains = _HARMONIC[length[word]] - _HARMONIC[np.maximum(i, j)]
    return np.asarray(np.bincount(word, gains, len(a)) / length.clip(min=1))


def _noise(within: Array, *traits: Array) -> Array:
    """Estimate the standard deviation of agreement from one random split to the next.

    A few splits tell little of one word, so words alike in a trait pool theirs. Each word takes
    the noisiest of its pools.
    """
    variance = within.var(axis=0, ddof=1).mean(axis=0)
    # Agreement cannot be known more finely than by one neighbor.
    pooled = np.full(len(variance), DEPTH**-2)
    bands = min(max(len(variance) // _LEAST_BAND, 1), _BANDS)
    for trait in traits:
        for band in np.array_split(np.argsort(trait, kind="stable"), bands):
            pooled[band] = np.maximum(pooled[band], variance[band].mean())
    noise: Array = np.sqrt(pooled)
    return noise
