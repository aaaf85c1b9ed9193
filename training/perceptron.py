"""Learns a tagger's lexicon, and its weights: an averaged perceptron's, rounded to bytes."""

from collections.abc import Callable

import numba
import numpy as np
import polars as pl

from wordkin.annotation import tagger
from wordkin.annotation.lemmas import Endings
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.tagger import (
    COARSE,
    FINE_TAGS,
    TEMPLATES,
    VIEW_SIZE,
    best_subtype,
    best_tag,
    find_features,
    remember,
)
from wordkin.core.strings import encode

SURE_COUNT, SURE_SHARE = 15, 0.99  # a word this consistent skips the perceptron
TAG_SHARE = 0.03  # rarer tags of a word are not listed for it
MARGIN = 60  # a right answer that wins by less is still learnt from
PRUNED = 2  # smaller weights, of 127, become zero so that the file compresses


def learn_lexicon(words: pl.DataFrame, min_count: int, helped_by: str) -> Lexicon:
    """List the words that are seen often enough, outside derived examples."""
    words = words.filter(~pl.col("derived"))
    # A capital at the start of a sentence says nothing about the word.
    opens = pl.col("sentence").is_first_distinct() & (pl.col("upos") != "PROPN")
    counts = words.group_by("form", "upos", "tag", opens.alias("opens")).len()
    lowered = counts.filter("opens").with_columns(pl.col("form").str.to_lowercase())
    counts = pl.concat([counts, lowered.filter(counts.filter("opens")["form"] != pl.col("form"))])
    count, upos = pl.col("len"), pl.col("upos").to_physical().cast(pl.Int32)
    form, lower = pl.col("form"), pl.col("form").str.to_lowercase()
    by_tag = counts.group_by("form", "tag").agg(count.sum())
    sure = by_tag.filter(count >= SURE_COUNT, count >= SURE_SHARE * count.sum().over("form"))
    entries = (
        counts.group_by("form", "upos")
        .agg(count.sum())
        .group_by("form")
        .agg(
            count.sum(),
            tags=pl.lit(2).pow(upos).filter(count >= TAG_SHARE * count.sum()).sum(),
            usual=upos.sort_by(count, upos).last(),
        )
        .filter(count >= min_count)
        .join(sure.select("form", sure="tag"), "form", "left")
        .with_columns(name=count > count.filter(form == lower).sum().over(lower))
        .sort("form")
    )

    def column(name: str, kind: type) -> np.ndarray:
        return np.append(0, entries[name].fill_null(0).to_numpy()).astype(kind)

    listed = pl.concat([pl.Series([""]), entries["form"]])
    tags = column("tags", np.int32), column("usual", np.uint8), column("sure", np.uint8)
    return Lexicon(listed, *tags, column("name", np.bool_), helped_by)


def learn_weights(
    words: pl.DataFrame,
    endings: Endings,
    lexicon_of: Callable[[pl.DataFrame], Lexicon],
    bits: int,
    epochs: int,
    seed: int,
) -> np.ndarray:
    """Learn weights from `words`, whose column `times` says how often an epoch visits each."""
    sentence, fold = words["sentence"].to_numpy(), words["fold"].to_numpy()
    # Each fold sees the lexicon of the others, so that it meets unknown words as new text will.
    word, described, listed = np.empty(words.height, np.uint32), [], 0
    for held_out in np.unique(fold):
        lexicon, own = lexicon_of(words.filter(fold != held_out)), fold == held_out
        spellings = tagger.Spellings.of(encode(words["form"].filter(own)), sentence[own], lexicon)
        word[own] = spellings.word + listed
        listed += len(spellings.strings)
        described.append(tagger.describe(spellings, lexicon, endings))
    traits, allowed, sure = map(np.concatenate, zip(*described, strict=True))

    bounds = np.append(np.flatnonzero(np.diff(sentence, prepend=-1)), len(sentence))
    visits = np.repeat(np.arange(len(bounds) - 1), words["times"].to_numpy()[bounds[:-1]])
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(visits) for _ in range(epochs)])
    gold = words["tag"].to_numpy()
    average = _train(traits, allowed, sure, word, sentence, gold, bounds, order, 1 << bits, seed)
    # Clipping the few largest weights leaves more steps for the rest.
    scale = (
        127 / max(np.quantile(np.abs(average[average != 0]), 0.99999), 1e-9) if average.any() else 1
    )
    weights = np.clip(np.round(average * scale), -127, 127).astype(np.int8)
    weights[np.abs(weights) < PRUNED] = 0
    return weights


@numba.njit
def _train(traits, allowed, sure, word, sentence, gold, bounds, order, size, seed):
    np.random.seed(seed)  # noqa: NPY002 (Numba's own generator)
    weights = np.zeros((size, len(FINE_TAGS)), np.int32)
    timed = np.zeros(weights.shape, np.int64)  # each update, times the step that made it
    view, rows = np.zeros(VIEW_SIZE, np.int64), np.empty(len(TEMPLATES), np.uint32)
    scores = np.empty(len(FINE_TAGS), np.int32)
    step = 1
    for visit in order:
        for at in range(bounds[visit], bounds[visit + 1]):
            choice, right = np.int64(sure[word[at]]), np.int64(gold[at])
            coarse = np.int64(COARSE[right])
            if not choice:
                find_features(view, traits, word, sentence, at, size, rows)
                # Dropping features at random makes the others able to stand in for them.
                kept = np.random.randint(0, 1 << 62) | np.random.randint(0, 1 << 62)  # noqa: NPY002
                kept |= np.random.randint(0, 1 << 62)  # noqa: NPY002
                scores[:] = 0
                for i in range(len(rows)):
                    if kept >> i & 1:
                        for column in range(weights.shape[1]):
                            scores[column] += weights[rows[i], column]
                choice = best_subtype(scores, best_tag(scores, allowed[word[at]]))
                scores[coarse] -= MARGIN
                rival = best_tag(scores, allowed[word[at]] | 1 << coarse)
                for subtype in range(len(COARSE)):
                    if COARSE[subtype] != subtype:
                        scores[subtype] += MARGIN * ((right == coarse) - (right == subtype))
                rival_subtype = best_subtype(scores, coarse)
                for good, bad, fine in ((coarse, rival, False), (right, rival_subtype, True)):
                    for column, change in ((good, 1), (bad, -1)):
                        if coarse and good != bad and not (fine and column == coarse):
                            for i in range(len(rows)):
                                weights[rows[i], column] += change * (kept >> i & 1)
                                timed[rows[i], column] += change * step * (kept >> i & 1)
                step += 1
            remember(view, choice, traits[word[at], 0], at + 1 == bounds[visit + 1])
    return weights - timed / step
