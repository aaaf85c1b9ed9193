"""Merging the shards' counts into the corpus's, on disk, in tasks of bounded size.

Every vocabulary is sorted, so renumbering keeps the order of a shard's contexts. Any range of the
corpus's contexts is therefore one run of each shard's, and can be summed by itself. The counts
do not depend on how the corpus was sharded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, narrow
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.files import load_arrays, load_table, save_arrays, save_table
from wordkin.core.registry import Variant
from wordkin.core.store import Store, part_name
from wordkin.core.tokens import TAGS
from wordkin.counting.contexts import Context
from wordkin.counting.count_shard import FORMS, OTHERS, RELATIONS, SPELLINGS, VOCABULARY, Postings
from wordkin.terminology.terms import Terms

# Shards to a task, and unmerged pairs to a range of contexts.
GROUP = 8
RANGE_PAIRS = 1 << 22
_SAMPLES_PER_RANGE = 256
_TAG_SHIFT = 58


@dataclass(frozen=True)
class Pairs:
    """Every pair count for one kind of context, before any cut: folders of `Postings` by tag.

    `others` is the table whose rows the postings' `other` numbers.
    """

    relations: list[str]
    others: Path
    by_tag: dict[str, list[Path]]


@dataclass(frozen=True)
class CountFiles:
    """The files of a corpus's vocabulary, forms, spellings and pairs by kind of context."""

    vocabulary: Path
    forms: Path
    spellings: Path
    terms: Terms
    pairs: dict[str, Pairs]
    store: Store = field(repr=False)  # a temporary one lasts as long as this


def merge_counts(
    shards: Sequence[Path],
    key: str,
    variants: Sequence[Variant[Context]],
    terms: Terms,
    store: Store,
    executor: Executor,
) -> CountFiles:
    """Merge the folders that shards were counted into. `key` identifies the corpus."""
    kinds = [variant.key for variant in variants]
    listed = [msgspec.json.decode((shard / RELATIONS).read_bytes()) for shard in shards]
    relations = [sorted(set().union(*kind)) for kind in zip(*listed, strict=True)]
    files = {VOCABULARY: VOCABULARY, FORMS: FORMS, SPELLINGS: SPELLINGS}
    for kind, name in enumerate(kinds):
        labelled = {(shard / str(kind) / OTHERS).exists() for shard in shards}
        if len(labelled) > 1:
            raise InputError("Triples cannot be mixed with text.")
        files |= {name: f"{kind}/{OTHERS}"} if labelled.pop() else {}
    own = {name: [shard / file for shard in shards] for name, file in files.items()}
    tables = _united(own, key, store, executor)
    others = [tables.get(name, tables[VOCABULARY]) for name in kinds]
    pairs = [Pairs(*kind, {}) for kind in zip(relations, others, strict=True)]

    groups = [shards[start : start + GROUP] for start in range(0, len(shards), GROUP)]
    task = partial(_renumbered, store, tables[VOCABULARY], pairs)
    numbered = list(executor.map(task, groups, "Numbering words"))
    places = [
        (shard, folder / str(place))
        for group, folder in zip(groups, numbered, strict=True)
        for place, shard in enumerate(group)
    ]
    ranges = [r for kind, p in enumerate(pairs) for r in _ranges(kind, len(p.relations), numbered)]
    summing = partial(
        _sum_range, store, [(key, name) for name in kinds], places, _height(tables[VOCABULARY])
    )
    for chosen, folder in zip(
        ranges, list(executor.map(summing, ranges, "Merging counts")), strict=True
    ):
        pairs[chosen.kind].by_tag.setdefault(TAGS[chosen.start >> _TAG_SHIFT], []).append(folder)
    by_name = dict(zip(map(str, variants), pairs, strict=True))
    return CountFiles(tables[VOCABULARY], tables[FORMS], tables[SPELLINGS], terms, by_name, store)


def _united(
    tables: dict[str, list[Path]], key: str, store: Store, executor: Executor
) -> dict[str, Path]:
    """Merge each list of tables into one, sorted and with its counts summed, a few at a time."""
    while True:
        jobs = [
            (
                name,
                part_name("words", key, name, len(paths), start),
                paths[start : start + 4 * GROUP],
            )
            for name, paths in tables.items()
            for start in range(0, len(paths), 4 * GROUP)
        ]
        tables = {name: [] for name in tables}
        for name, path in executor.map(partial(_unite, store), jobs, "Merging words"):
            tables[name].append(path)
        if len(jobs) == len(tables):
            return {name: paths[0] for name, paths in tables.items()}


def _unite(store: Store, job: tuple[str, str, list[Path]]) -> tuple[str, Path]:
    name, part, paths = job

    def save(folder: Path) -> None:
        stacked = pl.scan_parquet(paths, glob=False)
        keys = [column for column in stacked.collect_schema() if column != "count"]
        save_table(stacked.group_by(keys).sum().sort(keys).collect(), folder / "table.parquet")

    return name, store.get_or_create(part, save) / "table.parquet"


def _renumbered(store: Store, vocabulary: Path, pairs: list[Pairs], shards: Sequence[Path]) -> Path:
    """Store the corpus's numbers for each shard's words, and its keys for the shard's contexts.

    The keys of evenly spaced pairs are stored too, to plan ranges by.
    """

    def save(folder: Path) -> None:
        words = _rows_in(vocabulary, [shard / VOCABULARY for shard in shards])
        for place, rows in enumerate(words):
            save_arrays(folder / str(place), words=rows)
        for kind, whole in enumerate(pairs):
            own = [shard / str(kind) / OTHERS for shard in shards]
            others = words if whole.others == vocabulary else _rows_in(whole.others, own)
            samples = []
            for place, shard in enumerate(shards):
                postings = Postings.load(shard / str(kind))
                names = msgspec.json.decode((shard / RELATIONS).read_bytes())[kind]
                relation = np.searchsorted(
                    np.array(whole.relations, object), np.array(names, object)
                )
                keys = others[place].take(postings.other) * np.int64(len(whole.relations))
                keys += relation.take(postings.relation) + (postings.tag.astype(int) << _TAG_SHIFT)
                save_arrays(folder / str(place), **{f"keys-{kind}": keys})
                spaced = np.arange(0, len(postings.word), RANGE_PAIRS // _SAMPLES_PER_RANGE)
                samples.append(keys[np.searchsorted(postings.offsets, spaced, side="right") - 1])
                samples.append(keys[np.flatnonzero(np.diff(postings.tag.astype(int), prepend=-1))])
            save_arrays(folder, **{f"samples-{kind}": np.concatenate(samples)})

    name = part_name("numbers", vocabulary.parent.name, [shard.name for shard in shards])
    return store.get_or_create(name, save, intermediate=True)


def _rows_in(whole: Path, tables: list[Path]) -> list[Array]:
    parts = [load_table(table).select("word", "pos") for table in tables]
    numbered = pl.scan_parquet(whole, glob=False, row_index_name="row").select("word", "pos", "row")
    joined = pl.concat(parts).lazy().join(numbered, ["word", "pos"], "left", maintain_order="left")
    rows = joined.select("row").collect()["row"].to_numpy().astype(np.int32)
    return np.split(rows, np.cumsum([part.height for part in parts])[:-1])


def _height(table: Path) -> int:
    return int(pl.scan_parquet(table, glob=False).select(pl.len()).collect().item())


@dataclass(frozen=True)
class _Range:
    """The contexts of one kind, for one part of speech, whose keys are from `start` to `end`."""

    kind: int
    relations: int
    start: int
    end: int


def _ranges(kind: int, relations: int, numbered: list[Path]) -> Iterator[_Range]:
    samples = np.sort(
        np.concatenate([load_arrays(f, f"samples-{kind}")[0].copy() for f in numbered])
    )
    for tag in np.unique(samples >> _TAG_SHIFT).tolist():
        own = samples[samples >> _TAG_SHIFT == tag]
        pieces = -(-len(own) // _SAMPLES_PER_RANGE)
        edges = {*own[np.arange(pieces) * len(own) // pieces].tolist(), (tag + 1) << _TAG_SHIFT}
        yield from (_Range(kind, relations, *ends) for ends in pairwise(sorted(edges)))


def _sum_range(
    store: Store,
    keys: list[tuple[str, str]],
    places: list[tuple[Path, Path]],
    words: int,
    chosen: _Range,
) -> Path:
    def save(folder: Path) -> None:
        held: list[tuple[Array, sparse.csr_array]] = []
        for shard, numbers in places:
            held.append(_in_range(shard, numbers, words, chosen))
            # One context, such as "the", may outgrow a range by itself.
            if sum(counts.nnz for _, counts in held[1:]) > 2 * RANGE_PAIRS:
                held = [_added(held)]
        found, counts = _added(held)
        other, relation = np.divmod(found & ((1 << _TAG_SHIFT) - 1), chosen.relations)
        contexts = (found >> _TAG_SHIFT).astype(np.uint8), other.astype(np.int32), narrow(relation)
        Postings(*contexts, counts.indptr, counts.indices, narrow(counts.data)).save(folder)

    return store.get_or_create(
        part_name("counts", keys[chosen.kind], chosen.start, chosen.end), save
    )


def _in_range(
    shard: Path, numbers: Path, words: int, chosen: _Range
) -> tuple[Array, sparse.csr_array]:
    """Read a shard's contexts within the range: their keys, and a row of counts for each."""
    rows, keys = load_arrays(numbers, "words", f"keys-{chosen.kind}")
    offsets, word, count = load_arrays(shard / str(chosen.kind), "offsets", "word", "count")
    first, last = np.searchsorted(keys, [chosen.start, chosen.end])
    pairs = slice(offsets[first], offsets[last])
    cells = (
        count[pairs].astype(np.int64),
        rows.take(word[pairs]),
        offsets[first : last + 1] - pairs.start,
    )
    return keys[first:last].copy(), sparse.csr_array(cells, (last - first, words))


def _added(runs: list[tuple[Array, sparse.csr_array]]) -> tuple[Array, sparse.csr_array]:
    keys = np.concatenate([keys for keys, _ in runs])
    # Each run is in order, and a stable sort merges such runs quickly.
    order = np.argsort(keys, kind="stable").astype(np.int32)
    keys = keys.take(order)
    edges = np.flatnonzero(np.diff(keys, prepend=-1, append=-1)).astype(np.int32)
    # Multiplying by this adds up the runs' rows for each context.
    ones = np.ones(len(keys), np.int64)
    adder = sparse.csr_array((ones, order, edges), shape=(len(edges) - 1, len(keys)))
    return keys[edges[:-1]], adder @ sparse.vstack([counts for _, counts in runs], format="csr")
