"""What differs between two builds: for one word, and over all words, judged against noise.

Lists from two samples differ by chance, most of all for rare words. So each corpus is split into
random halves by document, and each half is built. If a word is used alike in both corpora, halves
of different corpora agree on it about as well as halves of one. Its change is the shortfall:

    change = √(agreement within the first · agreement within the second) − agreement across

A word too rare for its own halves to agree has no room to fall short, so it cannot top the list.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import special

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, OptionError, UnknownWordError
from wordkin.core.executor import Executor
from wordkin.core.storage import fingerprint, load_table, save_table
from wordkin.core.store import Store, fault_in
from wordkin.core.tokens import content_tags
from wordkin.evaluation.agreement import agreement
from wordkin.evaluation.report import Report, Table, figure
from wordkin.pipeline.build import build
from wordkin.pipeline.folder import Build
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.matching import align, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus

DEPTH = 25
LEAST_COUNT = 20
MOST_WORDS = 5000
FALSE_DISCOVERIES = 0.05
_VERSION = 1
_BANDS = 10
_SHOWN = 20


class Shift(NamedTuple):
    """A word's entries in two thesauri, and its neighbors by their fate."""

    first: Entry
    second: Entry
    kept: list[str]
    lost: list[str]
    gained: list[str]


def shift(
    first: Thesaurus, second: Thesaurus, word: str, pos: str | None = None, k: int = 20
) -> Shift:
    """The neighbors that a word kept, lost and gained among its first `k`."""
    side = "first"
    try:
        before, side = first.similar(word, pos, k), "second"
        after = second.similar(before.word, before.pos, k)
    except UnknownWordError as missing:
        raise UnknownWordError(f"In the {side} build: {missing}", missing.suggestions) from None
    old, new = ([neighbor.word for neighbor in entry] for entry in (before, after))
    kept = [neighbor for neighbor in old if neighbor in new]
    return Shift(before, after, kept, *([w for w in own if w not in kept] for own in (old, new)))


def changes(
    first: Build,
    second: Build,
    *,
    pos: str | None = None,
    splits: int = 3,
    threads: int | Executor | None = None,
) -> Report:
    """The words that changed most, with `z`, their change in standard deviations of the noise.

    Each of the `splits` costs about as much as building both again from their parsed text. The
    result is kept in the first build's folder until that is rebuilt.
    """
    if splits < 2:
        raise OptionError(f"Noise is measured between splits, so give at least 2, not {splits}.")
    parts = (opened.manifest.parts["thesaurus"] for opened in (first, second))
    store, name = Store(first.folder), f"changes-{fingerprint(_VERSION, splits, *parts)}"
    if not fault_in(store.path(name), thorough=True):
        items = load_table(store.path(name) / "words.parquet")
    else:
        items = _measure(first, second, splits, Executor.of(threads))
        with suppress(OSError):  # a folder that cannot be written only costs time
            store.put(name, lambda folder: save_table(items, folder / "words.parquet"))
    items = items.filter(pl.col("pos").is_in(content_tags(pos))) if pos else items
    return replace(_report(items, splits), inputs=first.manifest.inputs + second.manifest.inputs)


def _measure(first: Build, second: Build, splits: int, executor: Executor) -> pl.DataFrame:
    words = _shared_words(first.thesaurus, second.thesaurus)
    documents = _documents(first), _documents(second)
    measured, built = [], 0
    report = executor.progress or (lambda *_: None)
    # The stages of so many builds would say little, so each reports how many are done.
    executor = replace(executor, progress=lambda *_: report("Building halves", built, 4 * splits))
    for seed in range(splits):
        halves = []
        for opened, pair in zip((first, second), _halves(*documents, seed), strict=True):
            for half in pair:
                halves.append(_half(opened, half, words, executor))
                built += 1
        # Halves are only ever set against those that share no document with them.
        pairs = (0, 1), (2, 3), (0, 3), (1, 2)
        measured.append([_agreements(halves[a], halves[b], executor) for a, b in pairs])
    agreements: Array = np.array(measured)
    within_first, within_second, *across = agreements.mean(axis=0)
    expected, found = np.sqrt(within_first * within_second), np.mean(across, axis=0)
    z = (expected - found) / _noise(agreements[:, :2], expected, words["count"].to_numpy())
    items = words.with_columns(
        change=expected - found, expected=expected, found=found, z=z, confident=_discoveries(z)
    )
    items = items.hstack(_turnover(align(first.thesaurus, words), align(second.thesaurus, words)))
    return items.sort("confident", "change", descending=True, maintain_order=True)


def _shared_words(first: Thesaurus, second: Thesaurus) -> pl.DataFrame:
    """Neighbors too are drawn from these, as a word that one corpus lacks is no news of others."""
    a, b = (vocabulary([thesaurus.words]) for thesaurus in (first, second))
    both = a.join(b.rename({"count": "second_count"}), ["word", "pos"])
    both = both.rename({"count": "first_count"})
    both = both.with_columns(count=pl.min_horizontal("first_count", "second_count"))
    both = both.filter(pl.col("count") >= LEAST_COUNT).sort(
        "pos", "count", "word", descending=[False, True, False]
    )
    # Among few words, any two lists would agree.
    both = both.filter(pl.int_range(pl.len()).over("pos") < MOST_WORDS)
    both = both.filter(pl.len().over("pos") > 2 * DEPTH)
    if both.is_empty():
        raise InputError(
            f"Judging change needs over {2 * DEPTH} words of one part of speech that each build "
            f"has seen {LEAST_COUNT} times. Add text."
        )
    return both


def _documents(opened: Build) -> set[str]:
    about = opened.manifest.corpus
    if about.annotation == "triples" or not about.shards or about.documents < 4:
        raise InputError(
            f"{opened.folder.name} does not hold the text of 4 or more documents, so it cannot be "
            "split into halves to tell change from noise."
        )
    return set(opened.corpus.documents()["name"])


def _halves(first: set[str], second: set[str], seed: int) -> Iterator[tuple[set[str], set[str]]]:
    """Each corpus in two. A document that both have falls on the same side in both."""
    random, left = np.random.default_rng(seed), set[str]()
    for group in (first & second, first - second, second - first):
        left.update(random.permutation(np.array(sorted(group), object))[::2])
    return ((names & left, names - left) for names in (first, second))


def _half(opened: Build, names: set[str], words: pl.DataFrame, executor: Executor) -> Thesaurus:
    # One spelling may be shared in one part of speech only, so the lists need some slack.
    recipe = opened.manifest.recipe.changed(words=words["word"].to_list(), min_count=1, k=2 * DEPTH)
    built = build(opened.corpus.subset(names), recipe=recipe, threads=executor)
    # A scorer would keep the temporary build on the disk.
    return Thesaurus(replace(align(built, words).lists, scorer=None))


def _agreements(a: Thesaurus, b: Thesaurus, executor: Executor) -> Array:
    """The intersection metric for every word: 0 for one without a list in both."""
    scored = agreement(a, b, DEPTH, executor)
    joined = a.words.join(scored, ["word", "pos"], "left", maintain_order="left")
    return joined["intersection"].fill_null(0).to_numpy()


def _noise(within: Array, *traits: Array) -> Array:
    """How far agreement varies from one random split to the next, as a standard deviation.

    A few splits tell little of one word, so words alike in a trait pool theirs. Each word takes
    the noisiest of its pools.
    """
    variance = within.var(axis=0, ddof=1).mean(axis=0)
    # Agreement cannot be known more finely than by one neighbor.
    pooled = np.full(len(variance), DEPTH**-2)
    for trait in traits:
        for band in np.array_split(np.argsort(trait, kind="stable"), _BANDS):
            pooled[band] = np.maximum(pooled[band], variance[band].mean())
    noise: Array = np.sqrt(pooled)
    return noise


def _discoveries(z: Array) -> Array:
    """Benjamini and Hochberg's rule, one-sided."""
    chances = special.ndtr(-z)
    ordered = np.sort(chances)
    passing = ordered[ordered <= FALSE_DISCOVERIES * np.arange(1, len(z) + 1) / len(z)]
    found: Array = chances <= passing.max(initial=-1)
    return found


def _turnover(first: Thesaurus, second: Thesaurus, most: int = 5) -> pl.DataFrame:
    """For each word of two aligned thesauri, its best neighbors that only one of them has."""
    lists = [
        [
            [neighbor.word for neighbor in thesaurus.lists.entry(row, DEPTH)]
            for row in range(len(first))
        ]
        for thesaurus in (first, second)
    ]
    columns = {
        name: [[w for w in own if w not in other][:most] for own, other in zip(*way, strict=True)]
        for name, way in (("lost", lists), ("gained", lists[::-1]))
    }
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.List(pl.String)))


def _report(items: pl.DataFrame, splits: int) -> Report:
    confident = items.filter("confident")
    summary = {"judged": items.height, "confident": confident.height, "splits": splits}
    rows = [
        [row["word"], row["pos"], figure(row["change"], 3), figure(row["z"], 1)]
        + [", ".join(row[side][:3]) for side in ("lost", "gained")]
        for row in confident.head(_SHOWN).to_dicts()
    ]
    note = (
        f"{confident.height:,} of {items.height:,} words changed by more than the noise between "
        f"random halves explains ({splits} splits; false discovery rate {FALSE_DISCOVERIES:.0%})."
    )
    table = Table("Most change", ["word", "pos", "change", "z", "lost", "gained"], rows, note)
    return Report(summary, items, items, [table])
