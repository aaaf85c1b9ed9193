"""Finding the words whose use differs between two builds by more than chance."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array
from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.files import load_table, save_table
from wordkin.core.options import checked
from wordkin.core.store import Store, fault_in, part_name
from wordkin.core.tokens import content_tags
from wordkin.evaluation.report import Report, Table, figure
from wordkin.pipeline.blend import without_blend
from wordkin.pipeline.folder import Build, BuildSource, opened
from wordkin.queries.halves import group_copies, random_halves
from wordkin.queries.noise import (
    DEPTH,
    FALSE_DISCOVERIES,
    LEAST_COUNT,
    LEAST_DOCUMENTS,
    LEAST_WORDS,
    SPLITS,
    confident,
    judge,
)
from wordkin.queries.shift import lost_and_gained
from wordkin.queries.subcorpora import count_subcorpora
from wordkin.similarity.search import search
from wordkin.space.space import Space, Vectors, numbered_contexts
from wordkin.thesaurus.matching import align, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus

MOST_WORDS = 5000
_VERSION = 3  # raised with any change to the method, so that no stored result is reused
_SHOWN = 20
_STAGE = "Building halves"
_MIRRORED = {
    "first_count": "second_count", "second_count": "first_count", "lost": "gained", "gained": "lost"
}  # fmt: skip


@checked
def changes(
    first: BuildSource,
    second: BuildSource,
    *,
    pos: str | Iterable[str] | None = None,
    splits: int = SPLITS,
    threads: int | Executor | None = None,
) -> Report:
    """Find the words whose neighbors changed most between two builds.

    The result is kept in the first build's folder until that is rebuilt. Its figures do not depend
    on which build is given first.

    Args:
        first: The earlier build, or its folder. Both must hold their corpus's text.
        second: The later one.
        pos: Only these parts of speech, such as "NOUN".
        splits: How often to halve the corpora. More tell the noise more exactly, and take longer.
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
    # Pretrained vectors are the same for both corpora, so they could only hide a change.
    first, second = without_blend(opened(first)), without_blend(opened(second))
    # The random halves depend on the order of the builds, so they are measured in a fixed one.
    one, other = sorted((first, second), key=lambda build: build.manifest.parts["thesaurus"])
    parts = (build.manifest.parts["thesaurus"] for build in (one, other))
    name = part_name("changes", _VERSION, splits, *parts)
    places = (Store(build.folder).path(name) for build in (first, second))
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
    documents = documents.with_columns(subcorpus="corpus")
    halves, lists = random_halves(documents, splits), list[Array]()
    report = executor.progress or (lambda *_: None)
    # The stages of so many searches would say little, so each reports how many are done.
    executor = replace(executor, progress=lambda *_: report(_STAGE, len(lists), 4 * splits))
    for number, build in enumerate((first, second)):
        own = (documents["corpus"] == number).to_numpy()
        named = documents.filter(own).with_columns(subcorpus=0)
        counted = count_subcorpora(
            build, build.corpus, named, halves[own], words, build.terms, executor
        )
        for vectors in counted.subcorpora[0].vectors(whole=False):
            lists.append(
                _nearest(
                    vectors.tocsr().astype(np.float64),
                    words,
                    build.manifest.recipe.measure,
                    executor,
                )
            )
    report(_STAGE, len(lists), 4 * splits)
    judged = judge(lists[: 2 * splits], lists[2 * splits :], words["count"].to_numpy())
    items = words.hstack(judged).with_columns(confident(judged["z"]))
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
    both = both.filter(pl.int_range(pl.len()).over("pos") < MOST_WORDS)
    both = both.filter(pl.len().over("pos") >= LEAST_WORDS)
    if both.is_empty():
        raise InputError(
            f"Judging change needs over {LEAST_WORDS - 1} words of one part of speech that each "
            f"build has seen {LEAST_COUNT} times. Add text."
        )
    return both


def _documents(first: Build, second: Build) -> pl.DataFrame:
    """Group the documents with their copies, and check that there are enough groups to split."""
    for build in (first, second):
        if build.manifest.corpus.annotation == "triples" or not build.manifest.corpus.shards:
            raise _unsplittable(build)
    documents = group_copies(first.corpus, second.corpus)
    for number, build in enumerate((first, second)):
        if documents.filter(corpus=number)["group"].n_unique() < LEAST_DOCUMENTS:
            raise _unsplittable(build)
    return documents


def _unsplittable(build: Build) -> InputError:
    return InputError(
        f"{build.folder.name} does not hold the text of 4 or more documents that are not copies "
        "of each other, so it cannot be split into halves to tell change from noise."
    )


def _nearest(
    vectors: sparse.csr_array, words: pl.DataFrame, measure: str, executor: Executor
) -> Array:
    """List each word's nearest neighbors as `judge` takes them."""
    by_tag = words.with_row_index().partition_by("pos", maintain_order=True)
    contexts = numbered_contexts(vectors.shape[1])
    parts = {
        own[0, "pos"]: Vectors(
            own.select("word", "pos", "count"), vectors[own["index"].to_numpy()], contexts
        )
        for own in by_tag
    }
    pairs = search(Space(parts), measure, DEPTH, threads=executor).lists.pairs()
    nearest = np.full((words.height, DEPTH), -1, np.int32)
    nearest[pairs["row"], pairs["rank"] - 1] = pairs["neighbor_row"]
    return nearest


def _lost_and_gained(first: Thesaurus, second: Thesaurus, most: int = 5) -> pl.DataFrame:
    """List for each word of two aligned thesauri its best neighbors that only one has."""
    entries = (
        [each.lists.entry(row, DEPTH) for each in (first, second)] for row in range(len(first))
    )
    rows = (lost_and_gained(*([n.word for n in entry] for entry in pair)) for pair in entries)
    columns = dict.fromkeys(("lost", "gained"), pl.List(pl.String))
    return pl.DataFrame([(a[:most], b[:most]) for a, b in rows], columns, orient="row")


def _report(items: pl.DataFrame, splits: int) -> Report:
    beyond = items.filter("confident")
    summary = {"judged": items.height, "confident": beyond.height, "splits": splits}
    rows = [
        [row["word"], row["pos"], figure(row["change"], 3), figure(row["z"], 1)]
        + [", ".join(row[side][:3]) for side in ("lost", "gained")]
        for row in beyond.head(_SHOWN).to_dicts()
    ]
    note = (
        f"{beyond.height:,} of {items.height:,} words changed by more than the noise between "
        f"random halves explains ({splits} splits; false discovery rate {FALSE_DISCOVERIES:.0%})."
    )
    table = Table("Most change", ["word", "pos", "change", "z", "lost", "gained"], rows, note)
    return Report(summary, items, items, [table])
