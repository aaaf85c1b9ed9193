"""Finding the words whose use differs between two builds by more than chance.

Lists from two samples differ by chance, most of all for rare words. So each corpus is split into
random halves by document, and each half is built. If a word is used alike in both corpora, halves
of different corpora agree on it about as well as halves of one. Its change is the shortfall:

    change = √(agreement within the first · agreement within the second) − agreement across

A word too rare for its own halves to agree has no room to fall short, so it cannot top the list.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from os import PathLike

import numpy as np
import polars as pl
from scipy import stats

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.files import load_table, save_table
from wordkin.core.options import checked
from wordkin.core.store import Store, fault_in, part_name
from wordkin.core.tokens import content_tags
from wordkin.evaluation.agreement import agreement
from wordkin.evaluation.report import Report, Table, figure
from wordkin.pipeline.blend import without_blend
from wordkin.pipeline.build import build
from wordkin.pipeline.folder import Build, open_build
from wordkin.queries.halves import group_copies, random_halves
from wordkin.thesaurus.matching import align, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus

DEPTH = 25
LEAST_COUNT = 20
MOST_WORDS = 5000
FALSE_DISCOVERIES = 0.05
_VERSION = 2  # raised with any change to the method, so that no stored result is reused
_BANDS = 10
_SHOWN = 20
_MIRRORED = {
    "first_count": "second_count", "second_count": "first_count", "lost": "gained", "gained": "lost"
}  # fmt: skip


@checked
def changes(
    first: Build | str | PathLike[str],
    second: Build | str | PathLike[str],
    *,
    pos: str | Iterable[str] | None = None,
    splits: int = 3,
    threads: int | Executor | None = None,
) -> Report:
    """Find the words whose neighbors changed most between two builds.

    The result is kept in the first build's folder until that is rebuilt. Its figures do not depend
    on which build is given first.

    Args:
        first: The earlier build, or its folder. Both must hold their corpus's text.
        second: The later one.
        pos: Only these parts of speech, such as "NOUN".
        splits: How often to halve the corpora. Each time costs about as much as building both
            again from their parsed text.
        threads: How many threads to use, or an `Executor`. The default is one for each core.

    Returns:
        A report whose `items` have a row for each word, most changed first. `z` is its `change` in
        standard deviations of the noise, and `confident` says whether that is beyond chance.

    Example:
        >>> _ = wk.build(wk.demo_corpus(where="year < 1830"), "early", recipe="lin")
        >>> _ = wk.build(wk.demo_corpus(where="year > 1990"), "late", recipe="lin")
        >>> report = wk.changes("early", "late", pos="NOUN", splits=2)
        >>> report.items.select("word", "change", "confident").height > 50
        True
    """
    if splits < 2:
        raise OptionError(f"Noise is measured between splits, so give at least 2, not {splits}.")
    tags = content_tags(pos or "")
    first, second = (b if isinstance(b, Build) else open_build(b) for b in (first, second))
    # Pretrained vectors are the same for both corpora, so they could only hide a change.
    first, second = without_blend(first), without_blend(second)
    # The random halves depend on the order of the builds, so they are measured in a fixed one.
    one, other = sorted((first, second), key=lambda opened: opened.manifest.parts["thesaurus"])
    parts = (opened.manifest.parts["thesaurus"] for opened in (one, other))
    name = part_name("changes", _VERSION, splits, *parts)
    places = (Store(opened.folder).path(name) for opened in (first, second))
    if stored := next((place for place in places if not fault_in(place, thorough=True)), None):
        items = load_table(stored / "words.parquet")
    else:
        items = _measure(one, other, splits, Executor.of(threads))
        with suppress(OSError):  # a folder that cannot be written only costs time
            Store(first.folder).put(name, lambda at: save_table(items, at / "words.parquet"))
    items = items if one is first else items.rename(_MIRRORED).select(items.columns)
    items = items.filter(pl.col("pos").is_in(tags)) if tags else items
    return replace(_report(items, splits), inputs=first.manifest.inputs + second.manifest.inputs)


def _measure(first: Build, second: Build, splits: int, executor: Executor) -> pl.DataFrame:
    words = _shared_words(first.thesaurus, second.thesaurus)
    documents = _documents(first, second)
    measured, built = [], 0
    report = executor.progress or (lambda *_: None)
    # The stages of so many builds would say little, so each reports how many are done.
    executor = replace(executor, progress=lambda *_: report("Building halves", built, 4 * splits))
    for seed in range(splits):
        halves = []
        for opened, names in zip(
            (first, first, second, second), random_halves(documents, seed), strict=True
        ):
            halves.append(_build_half(opened, names, words, executor))
            built += 1
        # Halves are only ever set against those that share no document with them.
        pairs = (0, 1), (2, 3), (0, 3), (1, 2)
        measured.append([_agreements(halves[a], halves[b], executor) for a, b in pairs])
    agreements: Array = np.array(measured)
    within_first, within_second, *across = agreements.mean(axis=0)
    expected, found = np.sqrt(within_first * within_second), np.mean(across, axis=0)
    z = (expected - found) / _noise(agreements[:, :2], expected, words["count"].to_numpy())
    confident = stats.false_discovery_control(stats.norm.sf(z)) <= FALSE_DISCOVERIES
    items = words.with_columns(
        change=expected - found, expected=expected, found=found, z=z, confident=confident
    )
    items = items.hstack(
        _lost_and_gained(align(first.thesaurus, words), align(second.thesaurus, words))
    )
    return items.sort("confident", "change", descending=True, maintain_order=True)


def _shared_words(first: Thesaurus, second: Thesaurus) -> pl.DataFrame:
    """Choose the words to judge. Only they count as neighbors, or a word that one corpus lacks
    would make all its neighbors seem to change.
    """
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


def _documents(first: Build, second: Build) -> pl.DataFrame:
    """Group the documents with their copies, and check that there are enough groups to split."""
    for opened in (first, second):
        if opened.manifest.corpus.annotation == "triples" or not opened.manifest.corpus.shards:
            raise _unsplittable(opened)
    documents = group_copies(first.corpus, second.corpus)
    for number, opened in enumerate((first, second)):
        if documents.filter(corpus=number)["group"].n_unique() < 4:
            raise _unsplittable(opened)
    return documents


def _unsplittable(opened: Build) -> InputError:
    return InputError(
        f"{opened.folder.name} does not hold the text of 4 or more documents that are not copies "
        "of each other, so it cannot be split into halves to tell change from noise."
    )


def _build_half(
    opened: Build, names: list[str], words: pl.DataFrame, executor: Executor
) -> Thesaurus:
    # One spelling may be shared in one part of speech only, so the lists need some slack.
    recipe = opened.manifest.recipe.changed(words=words["word"].to_list(), min_count=1, k=2 * DEPTH)
    built = build(opened.corpus.subset(names), recipe=recipe, threads=executor)
    # A scorer would keep the temporary build on the disk.
    return Thesaurus(replace(align(built, words).lists, scorer=None))


def _agreements(a: Thesaurus, b: Thesaurus, executor: Executor) -> Array:
    """Compute the intersection metric for every word: 0 for one without a list in both."""
    scored = agreement(a, b, DEPTH, executor)
    joined = a.words.join(scored, ["word", "pos"], "left", maintain_order="left")
    return joined["intersection"].fill_null(0).to_numpy()


def _noise(within: Array, *traits: Array) -> Array:
    """Estimate the standard deviation of agreement from one random split to the next.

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


def _lost_and_gained(first: Thesaurus, second: Thesaurus, most: int = 5) -> pl.DataFrame:
    """List for each word of two aligned thesauri its best neighbors that only one has."""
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
