"""Learns a tagger's lexicon, and its weights: an averaged perceptron's, rounded to bytes."""

from collections.abc import Callable

import numpy as np
import polars as pl

from wordkin.annotation import tagger
from wordkin.annotation.characters import Bytes
from wordkin.annotation.lemmas import Endings
from wordkin.annotation.lexicon import Lexicon
from wordkin.annotation.tagger import (
    COARSE,
    TEMPLATES,
    VIEW_SIZE,
    Words,
    best_subtype,
    best_tag,
    find_features,
    remember,
)
from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.core.strings import encode
from wordkin.training.derived import with_derived

_int64: Callable[[int], int] = np.int64  # type: ignore[assignment] # Numba's int() does not widen

FOLDS = 10
SURE_COUNT, SURE_SHARE = 15, 0.99  # a word this consistent skips the perceptron
TAG_SHARE = 0.03  # rarer tags of a word are not listed for it
MARGIN = 60  # a right answer that wins by less is still learnt from
PRUNED = 2  # smaller weights, of 127, become zero so that the file compresses


def learn_lexicon(words: pl.DataFrame, min_count: int, helped_by: str, capitals: bool) -> Lexicon:
    """List the words that are seen often enough, outside derived examples."""
    words = words.filter(~pl.col("derived"))
    # A capital at the start of a sentence says nothing about the word.
    opens = pl.col("sentence").is_first_distinct() & (pl.col("upos") != "PROPN")
    opens &= (pl.col("upos") != "NOUN") | (not capitals)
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

    def column(name: str, kind: type) -> Array:
        return np.append(0, entries[name].fill_null(0).to_numpy()).astype(kind)

    listed = pl.concat([pl.Series([""]), entries["form"]])
    tags = column("tags", np.int32), column("usual", np.uint8), column("sure", np.uint8)
    return Lexicon(listed, *tags, column("name", np.bool_), helped_by, capitals)


class TaggedWords:
    """Tagged words as the tagger will see them, and the sentences that are derived from them.

    The column `times` says how often an epoch visits each. A fold is described by the lexicon of
    the others, so that it has unknown words as new text will.
    """

    def __init__(
        self, words: pl.DataFrame, endings: Endings, lexicon_of: Callable[[pl.DataFrame], Lexicon]
    ) -> None:
        self._own = words.height
        stretch = max(1, words[-1, "sentence"] // (FOLDS * 20))
        fold = pl.col("sentence") // stretch % FOLDS
        words = with_derived(words.select("form", "upos", "tag", "sentence", "times", fold=fold), 0)
        self.lexicon = lexicon_of(words)
        self._sentence, self._fold, self._gold, times = (
            words[name].to_numpy(writable=True) for name in ("sentence", "fold", "tag", "times")
        )
        self._word, described, listed = np.empty(words.height, np.uint32), [], 0
        for held_out in np.unique(self._fold):
            own = self._fold == held_out
            lexicon, forms = lexicon_of(words.filter(~own)), encode(words["form"].filter(own))
            spellings = tagger.Spellings.of(forms, self._sentence[own], lexicon)
            self._word[own] = spellings.word + listed
            listed += len(spellings.strings)
            described.append(tagger.describe(spellings, lexicon, endings))
        self._words = Words(*map(np.concatenate, zip(*described, strict=True)))
        self._bounds = np.append(np.flatnonzero(np.diff(self._sentence, prepend=-1)), words.height)
        self._visits = np.repeat(np.arange(len(self._bounds) - 1), times[self._bounds[:-1]])

    def weights(self, shape: tuple[int, int], epochs: int, without: Array | None = None) -> Array:
        """Learn a table of weights from every sentence, or from those `without` some rows."""
        visits = self._visits
        visits = visits if without is None else visits[~without[self._bounds[visits]]]
        random = np.random.default_rng(0)
        order = np.concatenate([random.permutation(visits) for _ in range(epochs)])
        weights, timed = np.zeros(shape, np.int32), np.zeros(shape, np.int64)
        text = self._word, self._sentence, self._gold, self._bounds
        steps = _train(self._words, *text, order, weights, timed)
        return _as_bytes(weights - timed / steps)

    def guesses(self, shape: tuple[int, int], epochs: int) -> Bytes:
        """Tag each word with weights that were learnt without it, and so err as in new text."""
        tags, parts = np.empty(self._own, np.uint8), FOLDS // 2
        for part in range(parts):
            own = self._fold % parts == part
            rows = np.flatnonzero(own[: self._own])
            weights, given = self.weights(shape, epochs, own), np.zeros(len(rows), np.uint8)
            tags[rows] = tagger.tag(
                self._words, weights, self._word[rows], self._sentence[rows], given
            )
        return tags


def _as_bytes(weights: Array) -> Array:
    rounded, used = np.zeros(weights.shape, np.int8), weights != 0
    if used.any():
        # Clipping the few largest weights leaves more steps for the rest.
        scale = 127 / np.quantile(np.abs(weights[used]), 0.99999)
        steps = np.clip(np.round(weights[used] * scale), -127, 127)
        rounded[used] = np.where(np.abs(steps) < PRUNED, 0, steps)
    return rounded


@kernel
def _train(
    words: Words,
    word: Array,
    sentence: Array,
    gold: Bytes,
    bounds: Array,
    order: Array,
    weights: Array,
    timed: Array,
) -> int:
    """Visit sentences, and count the steps. `timed` sums each update times its step."""
    np.random.seed(0)  # noqa: NPY002 (Numba's own generator)
    traits, allowed, sure = words
    size, width = weights.shape
    view, rows = np.zeros(VIEW_SIZE, np.int64), np.empty(len(TEMPLATES), np.uint32)
    scores: Array = np.zeros(len(COARSE), np.int32)
    step = 1
    for visit in order:
        for at in range(bounds[visit], bounds[visit + 1]):
            choice, right = _int64(sure[word[at]]), _int64(gold[at])
            coarse = _int64(COARSE[right])
            if not choice:
                find_features(view, traits, word, sentence, at, size, rows)
                # Dropping features at random makes the others able to stand in for them.
                kept = np.random.randint(0, 1 << 62) | np.random.randint(0, 1 << 62)  # noqa: NPY002
                kept |= np.random.randint(0, 1 << 62)  # noqa: NPY002
                scores[:] = 0
                for i in range(len(rows)):
                    if kept >> i & 1:
                        for column in range(width):
                            scores[column] += weights[rows[i], column]
                choice = best_subtype(scores, best_tag(scores, allowed[word[at]]))
                scores[coarse] -= MARGIN
                rival = best_tag(scores, allowed[word[at]] | 1 << coarse)
                for subtype in range(width):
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
    return step
