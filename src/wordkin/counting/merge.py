"""Merging the shards' counts into the corpus's, on disk, in tasks of bounded size.

Every vocabulary is sorted, so renumbering keeps the order of a shard's contexts. Any range of the
corpus's contexts is therefore one run of each shard's, and can be summed by itself. The counts
do not depend on how the corpus was sharded.

A range is read from every input, so only a few dozen shards are merged at a time. The results have
a shard's shape and are merged in turn, which takes n log n time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, narrow, run_edges
from wordkin.core.errors import InputError
from wordkin.core.executor import Executor
from wordkin.core.files import fingerprint, load_arrays, load_table, save_arrays, save_table
from wordkin.core.registry import Variant
from wordkin.core.store import Store, part_name
from wordkin.core.tokens import TAGS
from wordkin.counting.contexts import Context
from wordkin.counting.count_shard import FORMS, OTHERS, RELATIONS, SPELLINGS, VOCABULARY, Postings
from wordkin.terminology.terms import Terms

# Inputs to a merge, inputs to a task that renumbers them, and unmerged pairs to a range.
FAN_IN, GROUP = 32, 8
RANGE_PAIRS = 1 << 22
_SAMPLES_PER_RANGE = 256
_TAG_SHIFT = 58
_TABLE = "table.parquet"


@dataclass(frozen=True)
class Pairs:
    """Every pair count for one kind of context, before any cut: folders of `Postings` by tag.

    `others` is the table whose rows the postings' `other` numbers.
    """

    relations: list[str]
    others: Path
    by_tag: dict[str, list[Path]]

    @property
    def folders(self) -> list[Path]:
        return [*chain(*self.by_tag.values())]


@dataclass(frozen=True)
class CountFiles:
    """The files of a corpus's vocabulary, forms, spellings and pairs by kind of context."""

    vocabulary: Path
    forms: Path
    spellings: Path
    terms: Terms
    pairs: dict[str, Pairs]
    store: Store = field(repr=False)  # a temporary one lasts as long as this


class _Counted(NamedTuple):
    """The files of one shard's counts or of several's, with pairs for each kind of context."""

    vocabulary: Path
    forms: Path
    spellings: Path
    pairs: list[Pairs]

    @classmethod
    def of(cls, shard: Path) -> "_Counted":
        pairs = []
        for kind, relations in enumerate(msgspec.json.decode((shard / RELATIONS).read_bytes())):
            folder = shard / str(kind)
            others = folder / OTHERS if (folder / OTHERS).exists() else shard / VOCABULARY
            pairs.append(Pairs(relations, others, {"all": [folder]}))
        return cls(shard / VOCABULARY, shard / FORMS, shard / SPELLINGS, pairs)


class _Input(NamedTuple):
    """A folder of `Postings`, and where the merge's numbers for its `words` and its `keys` are."""

    postings: Path
    numbers: Path
    keys: str


@dataclass(frozen=True)
class _Range:
    """The contexts of one kind, for one part of speech, whose keys are from `start` to `end`."""

    part: str
    inputs: list[_Input]
    words: int
    relations: int
    start: int
    end: int


def merge_counts(
    shards: Sequence[Path],
    key: str,
    variants: Sequence[Variant[Context]],
    terms: Terms,
    store: Store,
    executor: Executor,
) -> CountFiles:
    """Merge the folders that shards were counted into. `key` identifies the corpus."""
    kinds, counted = [variant.key for variant in variants], list(map(_Counted.of, shards))
    while True:
        groups = {
            fingerprint(key, len(counted), start): counted[start : start + FAN_IN]
            for start in range(0, len(counted), FAN_IN)
        }
        counted = _united(groups, kinds, store, executor)
        _add_pairs(groups, counted, kinds, store, executor)
        if len(counted) == 1:
            vocabulary, forms, spellings, pairs = counted[0]
            by_name = dict(zip(map(str, variants), pairs, strict=True))
            return CountFiles(vocabulary, forms, spellings, terms, by_name, store)


def _united(
    groups: dict[str, list[_Counted]], kinds: list[str], store: Store, executor: Executor
) -> list[_Counted]:
    """Merge each group's tables and relations. The results have no ranges of pairs yet."""
    jobs: dict[str, list[Path]] = {}

    def united(key: str, name: str, tables: list[Path]) -> Path:
        jobs[part := part_name("words", key, name)] = tables
        return store.path(part) / _TABLE

    merged = []
    for key, group in groups.items():
        vocabulary = united(key, VOCABULARY, [each.vocabulary for each in group])
        forms = united(key, FORMS, [each.forms for each in group])
        spellings = united(key, SPELLINGS, [each.spellings for each in group])
        merged.append(_Counted(vocabulary, forms, spellings, []))
        for kind, name in enumerate(kinds):
            own = [each.pairs[kind] for each in group]
            labelled = {each.pairs[kind].others != each.vocabulary for each in group}
            if len(labelled) > 1:
                raise InputError("Triples cannot be mixed with text.")
            others = united(key, name, [p.others for p in own]) if labelled.pop() else vocabulary
            relations = sorted({relation for pairs in own for relation in pairs.relations})
            merged[-1].pairs.append(Pairs(relations, others, {}))
    list(executor.map(partial(_unite, store), list(jobs.items()), "Merging words"))
    return merged


def _unite(store: Store, job: tuple[str, list[Path]]) -> None:
    """Merge tables into one, sorted and with its counts summed."""
    part, paths = job

    def save(folder: Path) -> None:
        stacked = pl.scan_parquet(paths, glob=False)
        keys = [column for column in stacked.collect_schema() if column != "count"]
        save_table(stacked.group_by(keys).sum().sort(keys).collect(), folder / _TABLE)

    store.get_or_create(part, save)


def _add_pairs(
    groups: dict[str, list[_Counted]],
    merged: list[_Counted],
    kinds: list[str],
    store: Store,
    executor: Executor,
) -> None:
    """Sum each group's pairs, and list their ranges in its `merged` counts."""
    jobs = [
        (whole, group[start : start + GROUP])
        for whole, group in zip(merged, groups.values(), strict=True)
        for start in range(0, len(group), GROUP)
    ]
    numbered: dict[Path, list[tuple[Path, list[_Counted]]]] = {}
    folders = list(executor.map(partial(_renumbered, store), jobs, "Numbering words"))
    for (whole, some), folder in zip(jobs, folders, strict=True):
        numbered.setdefault(whole.vocabulary, []).append((folder, some))
    ranges = []
    for key, whole in zip(groups, merged, strict=True):
        words = _height(whole.vocabulary)
        for kind, pairs in enumerate(whole.pairs):
            for start, end, inputs in _ranges(kind, numbered[whole.vocabulary]):
                part = part_name("counts", key, kinds[kind], start, end)
                pairs.by_tag.setdefault(TAGS[start >> _TAG_SHIFT], []).append(store.path(part))
                ranges.append(_Range(part, inputs, words, len(pairs.relations), start, end))
    list(executor.map(partial(_sum_range, store), ranges, "Merging counts"))


def _renumbered(store: Store, job: tuple[_Counted, list[_Counted]]) -> Path:
    """Store the whole's numbers for the words of some of its inputs, and its keys for contexts.

    To plan ranges by, each folder's first and last key are stored too, and those of spaced pairs.
    """
    whole, some = job

    def save(folder: Path) -> None:
        words = _rows_in(whole.vocabulary, [each.vocabulary for each in some])
        for place, rows in enumerate(words):
            save_arrays(folder / str(place), words=rows)
        for kind, merged in enumerate(whole.pairs):
            own, samples, ends = [each.pairs[kind] for each in some], [np.zeros(0, int)], []
            labelled = merged.others != whole.vocabulary
            others = _rows_in(merged.others, [p.others for p in own]) if labelled else words
            names = np.array(merged.relations, object)
            for place, pairs in enumerate(own):
                relation = np.searchsorted(names, np.array(pairs.relations, object))
                for number, postings in enumerate(map(Postings.load, pairs.folders)):
                    keys = others[place].take(postings.other) * np.int64(len(names))
                    tag = postings.tag.astype(int)
                    keys += relation.take(postings.relation) + (tag << _TAG_SHIFT)
                    save_arrays(folder / str(place), **{f"keys-{kind}-{number}": keys})
                    spaced = np.arange(0, len(postings.word), RANGE_PAIRS // _SAMPLES_PER_RANGE)
                    samples.append(keys[np.searchsorted(postings.offsets, spaced, "right") - 1])
                    samples.append(keys[run_edges(tag)[:-1]])
                    ends += [keys[0], keys[-1]] if len(keys) else [-1, -1]
            plan = {f"samples-{kind}": np.concatenate(samples), f"ends-{kind}": np.array(ends, int)}
            save_arrays(folder, **plan)

    inputs = [
        path.relative_to(store.folder).parts
        for each in some
        for pairs in each.pairs
        for path in pairs.folders
    ]
    name = part_name(
        "numbers", whole.vocabulary.parent.name, some[0].vocabulary.parent.name, inputs
    )
    return store.get_or_create(name, save, intermediate=True)


def _rows_in(whole: Path, tables: list[Path]) -> list[Array]:
    parts = [load_table(table).select("word", "pos") for table in tables]
    numbered = pl.scan_parquet(whole, glob=False, row_index_name="row").select("word", "pos", "row")
    joined = pl.concat(parts).lazy().join(numbered, ["word", "pos"], "left", maintain_order="left")
    rows = joined.select("row").collect()["row"].to_numpy().astype(np.int32)
    return np.split(rows, np.cumsum([part.height for part in parts])[:-1])


def _height(table: Path) -> int:
    return int(pl.scan_parquet(table, glob=False).select(pl.len()).collect().item())


def _ranges(
    kind: int, numbered: list[tuple[Path, list[_Counted]]]
) -> Iterator[tuple[int, int, list[_Input]]]:
    """Cut one kind of context's keys into ranges, each with the inputs that reach into it."""

    def joined(name: str) -> Array:
        return np.concatenate([load_arrays(folder, f"{name}-{kind}")[0] for folder, _ in numbered])

    samples, (first, last) = np.sort(joined("samples")), joined("ends").reshape(-1, 2).T
    inputs = [
        _Input(postings, folder / str(place), f"keys-{kind}-{number}")
        for folder, some in numbered
        for place, each in enumerate(some)
        for number, postings in enumerate(each.pairs[kind].folders)
    ]
    for tag in np.unique(samples >> _TAG_SHIFT).tolist():
        own = samples[samples >> _TAG_SHIFT == tag]
        pieces = -(-len(own) // _SAMPLES_PER_RANGE)
        edges = {*own[np.arange(pieces) * len(own) // pieces].tolist(), (tag + 1) << _TAG_SHIFT}
        for start, end in pairwise(sorted(edges)):
            yield start, end, [inputs[i] for i in np.flatnonzero((first < end) & (last >= start))]


def _sum_range(store: Store, chosen: _Range) -> None:
    def save(folder: Path) -> None:
        held: list[tuple[Array, sparse.csr_array]] = []
        for each in chosen.inputs:
            held.append(_in_range(each, chosen))
            # One context, such as "the", may outgrow a range by itself.
            if sum(counts.nnz for _, counts in held[1:]) > 2 * RANGE_PAIRS:
                held = [_added(held)]
        found, counts = _added(held)
        other, relation = np.divmod(found & ((1 << _TAG_SHIFT) - 1), chosen.relations)
        contexts = (found >> _TAG_SHIFT).astype(np.uint8), other.astype(np.int32), narrow(relation)
        Postings(*contexts, counts.indptr, counts.indices, narrow(counts.data)).save(folder)

    store.get_or_create(chosen.part, save, intermediate=True)


def _in_range(source: _Input, chosen: _Range) -> tuple[Array, sparse.csr_array]:
    """Read an input's contexts within the range: their keys, and a row of counts for each."""
    rows, keys = load_arrays(source.numbers, "words", source.keys)
    offsets, word, count = load_arrays(source.postings, "offsets", "word", "count")
    first, last = np.searchsorted(keys, [chosen.start, chosen.end])
    pairs = slice(offsets[first], offsets[last])
    cells = (
        count[pairs].astype(np.int64),
        rows.take(word[pairs]),
        offsets[first : last + 1] - pairs.start,
    )
    return keys[first:last].copy(), sparse.csr_array(cells, (last - first, chosen.words))


def _added(runs: list[tuple[Array, sparse.csr_array]]) -> tuple[Array, sparse.csr_array]:
    from wordkin.counting.kernels import add_rows  # it loads Numba

    keys = np.concatenate([keys for keys, _ in runs])
    # Each run is in order, and a stable sort merges such runs quickly.
    order = np.argsort(keys, kind="stable")
    keys = keys.take(order)
    edges = run_edges(keys)
    rows = sparse.vstack([counts for _, counts in runs], format="csr")
    words, offsets = rows.shape[1], np.zeros(len(edges), np.int32)
    columns, sums = np.empty(rows.nnz, np.int32), np.zeros(rows.nnz, np.int64)
    cells = rows.indptr.astype(np.int32), rows.indices.astype(np.int32, copy=False), rows.data
    add_rows(*cells, order, edges, np.full(words, -1, np.int32), offsets[1:], columns, sums)
    added = sums[: offsets[-1]], columns[: offsets[-1]], offsets
    return keys[edges[:-1]], sparse.csr_array(added, (len(edges) - 1, words))
