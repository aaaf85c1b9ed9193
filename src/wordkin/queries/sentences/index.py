"""The best sentence for every weight in a space, found in one pass over the corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array
from wordkin.core.executor import Executor
from wordkin.core.files import load_arrays, load_table, save_table
from wordkin.core.jit import kernel
from wordkin.core.mapping import map_file
from wordkin.corpus.corpus import Source, shard_sources
from wordkin.corpus.shard import Shard
from wordkin.counting.words import Words
from wordkin.pipeline.folder import Build
from wordkin.queries.sentences.passages import Passages, Quote
from wordkin.queries.sentences.uses import LocatedUses, Use, key_of, keys_of, locate_uses

_STREAMS = {"text": np.uint8, "checksums": np.uint16, "sentences": np.int64}


@dataclass(frozen=True, eq=False)
class SentenceIndex:
    """A thesaurus row's contexts are ``keys[offsets[row]:offsets[row + 1]]``, sorted.

    Beside each key, `tokens` has the place in the corpus of its best example, counted from 1,
    and `distances` says how far on the context's token is.
    """

    offsets: Array
    keys: Array
    tokens: Array
    distances: Array
    passages: Passages

    @classmethod
    def load(cls, folder: Path) -> "SentenceIndex":
        text, checksums, sentences = (
            map_file(folder / name).view(kind) for name, kind in _STREAMS.items()
        )
        sources = load_table(folder / "sources.parquet").to_series()
        passages = Passages(text, checksums, sentences.reshape(-1, 3), sources)
        offsets, keys, tokens, distances = load_arrays(
            folder, "offsets", "keys", "tokens", "distances"
        )
        return cls(offsets, keys, tokens, distances, passages)

    def quote(self, row: int, use: Use) -> Quote | None:
        start, end = self.offsets[row : row + 2].tolist()
        key = key_of(use)
        at = start + int(self.keys[start:end].searchsorted(np.uint32(key)))
        if at == end or self.keys[at] != key or not self.tokens[at]:
            return None
        return self.passages.quote(use, int(self.tokens[at]) - 1, int(self.distances[at]))


def write_index(
    build: Build, words_of: Callable[[Shard], Words], executor: Executor, folder: Path
) -> None:
    """Write the index a shard at a time, so that the corpus need not fit in memory."""
    offsets, keys = _write_keys(build, folder)
    place = np.min_scalar_type(max(build.manifest.corpus.tokens, 1 << 16))
    tokens = _mapped_zeros(folder / "tokens.npy", place, len(keys))
    distances = _mapped_zeros(folder / "distances.npy", np.int16, len(keys))
    best = np.zeros(len(keys), np.uint8), tokens, distances
    entries = build.thesaurus.words.select("word", "pos").with_row_index("row")

    def read(source: Source) -> tuple[Passages, Array, list[tuple[LocatedUses, Array]]]:
        words = words_of(source.load())
        passages = Passages.of(words)
        rows = words.vocabulary.join(entries, ["word", "pos"], "left", maintain_order="left")
        row_of = rows["row"].cast(pl.Int64).fill_null(-1).to_numpy()
        found = [
            (each, _cells(offsets, keys, row_of[each.words], each.keys))
            for each in locate_uses(words, build.manifest.recipe.contexts)
        ]
        return passages, passages.example_scores()[words.sentence], found

    corpus, sources, before = build.corpus, [], np.zeros(3, np.int64)
    for passages, scores, found in executor.map(
        read, shard_sources(corpus), "Indexing sentences", corpus.shard_count
    ):
        for each, cells in found:
            places = each.tokens + before[0] + 1
            _keep_best(best, cells, (scores[each.tokens], places, each.distances))
        arrays = passages.text, passages.checksums, passages.sentences + before
        for name, array in zip(_STREAMS, arrays, strict=True):
            with (folder / name).open("ab") as stream:
                stream.write(array.tobytes())
        sources.append(passages.sources)
        before += (len(passages.checksums), len(passages.text), len(passages.sources))
    save_table(pl.concat(sources).to_frame(), folder / "sources.parquet")


def _write_keys(build: Build, folder: Path) -> tuple[Array, Array]:
    parts = [vectors.unreduced or vectors for vectors in build.space.parts.values()]
    matrices = [sparse.csr_array(vectors.matrix) for vectors in parts]
    offsets = np.cumsum(np.concatenate([[0], *(np.diff(m.indptr) for m in matrices)]))
    np.save(folder / "offsets.npy", offsets)
    keys = _mapped_zeros(folder / "keys.npy", np.uint32, offsets[-1])
    filled = 0
    for vectors, matrix in zip(parts, matrices, strict=True):
        key_of_column = keys_of(vectors.context_table)
        for start, end in pairwise(matrix.indptr.tolist()):
            keys[filled + start : filled + end] = np.sort(key_of_column[matrix.indices[start:end]])
        filled += matrix.nnz
    return offsets, keys


def _mapped_zeros(path: Path, kind: Any, size: int) -> Array:
    # Real zeros, not a hole: a full disk then raises here, rather than kill the process later.
    zeros = np.broadcast_to(np.zeros(1, kind), size)
    np.save(path, zeros)
    return np.asarray(np.memmap(path, kind, "r+", path.stat().st_size - zeros.nbytes, size))


@kernel
def _cells(offsets: Array, keys: Array, rows: Array, contexts: Array) -> Array:
    """Find each occurrence's place among the keys, or -1 if a cut removed it."""
    cells = np.full(len(rows), -1, np.int64)
    for i, row in enumerate(rows):
        if row >= 0:
            at = offsets[row] + np.searchsorted(keys[offsets[row] : offsets[row + 1]], contexts[i])
            if at < offsets[row + 1] and keys[at] == contexts[i]:
                cells[i] = at
    return cells


@kernel
def _keep_best(
    index: tuple[Array, Array, Array], cells: Array, found: tuple[Array, Array, Array]
) -> None:
    """Keep each cell's best occurrence. Both tuples have scores, tokens and distances."""
    (best_scores, best_tokens, best_distances), (scores, tokens, distances) = index, found
    for i, cell in enumerate(cells):
        # A link that is too long to store would make no example anyway.
        if cell >= 0 and scores[i] > best_scores[cell] and abs(distances[i]) < 1 << 15:
            best_scores[cell], best_tokens[cell] = scores[i], tokens[i]
            best_distances[cell] = distances[i]
