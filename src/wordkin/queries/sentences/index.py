"""A build's stored shards, opened for searching.

The shards are the index. Their tokens are narrow codes mapped into memory, so a search marks the
types that it wants, and compares codes. Tokens, sentences and documents are numbered through the
whole corpus.
"""

import threading
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from wordkin.annotation.language import Language
from wordkin.core.coded_tokens import Array
from wordkin.core.errors import BuildError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.packed import Packed
from wordkin.core.strings import codes
from wordkin.corpus.conditions import Condition
from wordkin.corpus.corpus import Source, shard_sources
from wordkin.corpus.document_index import joined_documents
from wordkin.corpus.names import common_folder
from wordkin.corpus.shard import Shard
from wordkin.pipeline.folder import Build

# With more keys than this, looking each token up in a table is quicker than comparing.
_MOST_COMPARED = 12
_BLOCK = 1 << 17  # keys that stay in the processor's cache while they are compared

T = TypeVar("T")
_OPEN: "WeakKeyDictionary[Build, Index]" = WeakKeyDictionary()
_OPENING = threading.Lock()


def hashes(strings: pl.Series | Sequence[str], language: Language | None = None) -> Array:
    """Hash strings in lower case, for this process only.

    Forms follow their `language`, as for the Turkish I. Lemmas do not, as terms' keys do not.
    """
    if language and language.lower_case:
        strings = language.lower(pl.Series(strings, dtype=pl.String))
    if isinstance(strings, pl.Series):
        return strings.str.to_lowercase().hash().to_numpy()
    return pl.Series([text.lower() for text in strings], dtype=pl.String).hash().to_numpy()


def ranges(starts: Array, ends: Array) -> Array:
    """Join the numbers from each start up to its end."""
    lengths = ends - starts
    numbers: Array = np.repeat(ends - lengths.cumsum(), lengths) + np.arange(lengths.sum())
    return numbers


class ShardIndex:
    """One shard. `form`, `lemma`, `tag` and `count` have a value for each of its types, the first
    two as `hashes`. Its methods number tokens from 0.
    """

    def __init__(self, source: Source) -> None:
        shard = source.load()
        self.tokens, self.documents, types = shard.tokens, shard.documents, shard.tokens.types
        self.language = shard.language
        self.form = hashes(types["form"], self.language)
        # Most lemmas are their forms, and putting strings in lower case is slow.
        own = ((types["lemma"] != types["form"]) | bool(self.language.lower_case)).arg_true()
        self.lemma = self.form.copy()
        self.lemma[own.to_numpy()] = hashes(types["lemma"].gather(own))
        self.tag, self.count = codes(types["upos"]), types["count"].to_numpy()
        self.surfaces = set(types["surface"].drop_nulls().str.to_lowercase())
        self.sentence_starts = self.tokens.sentence_starts.astype(np.intp)
        self._space = self.tokens.arcs["space"].to_numpy()

    @cached_property
    def written(self) -> pl.Series:
        """How each type is written. All but the first word of a contraction are empty."""
        types = self.tokens.types
        return types["surface"].fill_null(types["form"]) if self.surfaces else types["form"]

    @cached_property
    def written_hashes(self) -> Array:
        return hashes(self.written, self.language) if self.surfaces else self.form

    def types_at(self, rows: Array) -> Array:
        return self.tokens.type_codes.take(rows)

    def space_at(self, rows: Array) -> Array:
        """Tell whether a space follows each of some tokens."""
        return self._space.take(self.tokens.arc_codes.take(rows))

    def sentence_at(self, rows: Array) -> Array:
        return self.sentence_starts.searchsorted(rows, "right") - 1

    def particles(self, rows: Array) -> tuple[Array, Array]:
        """Find the verbs' particles among some tokens, and the verb of each."""
        arcs, numbers = self.tokens.arcs, self.tokens.arc_codes.take(rows)
        found = (arcs["relation"] == "compound:prt").to_numpy().take(numbers).nonzero()[0]
        return rows[found], rows[found] + arcs["head"].to_numpy().take(numbers[found])

    def total(self, wanted: Array) -> int:
        """Count the tokens of the types that a mask marks."""
        return int(self.count[wanted].sum())

    def scan(self, wanted: Array, most: int | None = None) -> Array:
        """Find the tokens of the types that a mask marks, in order: all, or the first `most`."""
        types = wanted.nonzero()[0]
        total, keys = int(self.count[types].sum()), self.lemma[types].astype(np.uint16)
        is_key = np.zeros(1 << 16, np.bool_)
        is_key[keys] = True
        few, found = is_key.nonzero()[0].tolist(), [np.zeros(0, np.intp)]
        # Other types may have the same keys, so what they mark is checked.
        enough = most or total
        for start in range(0, len(self.tokens) if total else 0, _BLOCK):
            block = self.keys[start : start + _BLOCK]
            marked = among(block, few) if len(few) <= _MOST_COMPARED else is_key.take(block)
            found.append(marked.nonzero()[0] + start)
            if enough < total and sum(map(len, found)) >= enough:
                found = [self._checked(np.concatenate(found), wanted)]
                if len(found[0]) >= enough:
                    return found[0][:most]
        rows = np.concatenate(found)
        return (rows if len(rows) == total else self._checked(rows, wanted))[:most]

    def _checked(self, rows: Array, wanted: Array) -> Array:
        checked: Array = rows[wanted.take(self.types_at(rows))]
        return checked

    @cached_property
    def keys(self) -> Array:
        """16 bits of each token's lemma. One comparison with them finds all of a word's types."""
        packed, keys = self.tokens.type_codes, self.lemma.astype(np.uint16)
        spread = keys.take(packed.codes, mode="clip")
        spread[packed.rare_rows] = keys.take(packed.rare)
        return spread


def among(numbers: Array, few: Sequence[int] | Array) -> Array:
    """Do as `np.isin`, which is slower for a few numbers."""
    marked: Array = numbers == few[0]
    for number in few[1:]:
        marked |= numbers == number
    return marked


class Index:
    """All the shards. Each array of `starts` ends with the number of tokens.

    `documents` has a row for each stretch of text under one name.
    """

    def __init__(self, shards: list[ShardIndex], files: Sequence[str]) -> None:
        self.shards, self.language, self._root = shards, shards[0].language, common_folder(files)
        self._recent, self._lock = dict[str, dict[Hashable, Any]](), threading.Lock()
        self.starts = np.cumsum([0, *(len(shard.tokens) for shard in shards)])
        sentences, documents, tables = [], [], []
        for shard, start in zip(shards, self.starts, strict=False):
            numbers = shard.tokens.sentence_documents
            firsts = np.flatnonzero(np.append(True, numbers[1:] != numbers[:-1]))
            sentences.append(shard.sentence_starts[:-1] + start)
            documents.append(sentences[-1][firsts])
            tables.append(shard.documents[numbers[firsts]])
        self.sentence_starts = np.concatenate([*sentences, self.starts[-1:]])
        self.first_sentences = np.cumsum([0, *map(len, sentences)])
        # A long document goes on in the next shard.
        table = joined_documents(tables)
        begins = (table["name"] != table["name"].shift()).fill_null(True)
        self.documents = table.filter(begins).rechunk()
        self.document_starts = np.append(np.concatenate(documents)[begins], self.starts[-1])

    def remember(self, kind: str, key: Hashable, make: Callable[[], T], most: int = 1) -> T:
        """Make a result, unless it is among the `most` of its kind that were last asked for."""
        recent = self._recent.setdefault(kind, {})
        result: T = known if (known := recent.get(key)) is not None else make()
        with self._lock:
            recent.pop(key, None)
            recent[key] = result
            if len(recent) > most:
                del recent[next(iter(recent))]
        return result

    @cached_property
    def citations(self) -> pl.DataFrame:
        """The `documents`, without the folder that all their files are in."""
        return self.documents.with_columns(pl.col("name", "file").str.strip_prefix(self._root))

    def separated(self, verb: str) -> list[tuple[str, str]]:
        """List the lemmas and particles that may make a separable verb, such as "anfangen"."""
        particles = self._particles if self.language.particle_first else ()
        splits = ((verb[at:], verb[:at].lower()) for at in range(1, len(verb)))
        return [
            (lemma, particle)
            for rest, particle in splits
            if particle in particles
            for lemma in (rest, f"{particle}_{rest}")
        ]

    @cached_property
    def _particles(self) -> set[str]:
        found = set[str]()
        for shard in self.shards:
            types = np.unique(shard.types_at(shard.particles(np.arange(len(shard.tokens)))[0]))
            found.update(shard.tokens.types["lemma"][types].str.to_lowercase())
        return found

    def named(self, names: Collection[str]) -> Array:
        """Mask the documents that have some names, in full or as they are cited."""
        wanted = pl.Series(list(names), dtype=pl.String).implode()
        full, cited = self.documents["name"], self.citations["name"]
        return (full.is_in(wanted) | cited.is_in(wanted)).to_numpy()

    def chosen(self, where: str | None, name: str | None = None) -> Array | None:
        """Mask the documents that meet a condition and have a name. None stands for all."""
        chosen = self.named([name]) if name else None
        if chosen is not None and not chosen.any():
            raise OptionError(f"The corpus has no document named {name!r}.")
        if not where:
            return chosen
        holds = Condition(where).holds(self.documents).fill_null(False).to_numpy()
        return holds if chosen is None else chosen & holds

    def document_at(self, rows: Array) -> Array:
        return self.document_starts.searchsorted(rows, "right") - 1

    def sentence_at(self, rows: Array) -> Array:
        return self.sentence_starts.searchsorted(rows, "right") - 1

    def rows_of(self, sentences: Array) -> Array:
        return ranges(self.sentence_starts[sentences], self.sentence_starts[sentences + 1])

    def lengths(self, sentences: Array) -> Array:
        lengths: Array = self.sentence_starts[sentences + 1] - self.sentence_starts[sentences]
        return lengths

    def by_shard(self, rows: Array) -> Iterator[tuple[ShardIndex, Array]]:
        """Part sorted tokens among their shards, in each shard's own numbering."""
        edges = pairwise(rows.searchsorted(self.starts).tolist())
        for shard, start, (first, end) in zip(self.shards, self.starts, edges, strict=False):
            if first < end:
                yield shard, rows[first:end] - start

    def text_at(self, rows: Array) -> tuple[list[str], Array]:
        """Give how some tokens are written, and whether a space follows each."""
        order, at = np.argsort(rows, kind="stable"), 0
        written, space = np.empty(len(rows), object), np.empty(len(rows), np.bool_)
        for shard, own in self.by_shard(rows[order]):
            places, at = order[at : at + len(own)], at + len(own)
            written[places] = shard.written[shard.types_at(own)].to_list()
            space[places] = shard.space_at(own)
        return written.tolist(), space

    def excerpt(self, sentences: Array) -> Shard:
        """Make one small shard of some sentences, which are sorted."""
        tables, types, arc_tables, arcs = list[pl.DataFrame](), [], list[pl.DataFrame](), []
        for shard, rows in self.by_shard(self.rows_of(sentences)):
            used, numbers = np.unique(shard.types_at(rows), return_inverse=True)
            types.append(numbers + sum(map(len, tables)))
            tables.append(shard.tokens.types[used])
            arcs.append(shard.tokens.arc_codes.take(rows) + sum(map(len, arc_tables)))
            arc_tables.append(shard.tokens.arcs)
        documents = self.document_at(self.sentence_starts[sentences])
        used, numbers = np.unique(documents, return_inverse=True)
        # Corrected tokens have a further column, and a class that reads it.
        model = max(self.shards, key=lambda shard: shard.tokens.types.width)
        table = pl.concat([model.tokens.types.clear(), *tables], how="diagonal", rechunk=True)
        numbered = np.concatenate(types)
        tokens = replace(
            model.tokens,
            types=table.with_columns(
                pl.col(pl.Boolean).fill_null(False), count=np.bincount(numbered)
            ),
            type_codes=Packed.of(numbered, np.uint32),
            arcs=pl.concat(arc_tables, rechunk=True),
            arc_codes=Packed.of(np.concatenate(arcs), np.uint32),
            sentence_starts=np.append(0, self.lengths(sentences).cumsum()).astype(np.uint32),
            sentence_documents=numbers.astype(np.uint32),
        )
        return Shard(tokens, self.documents[used], language=self.language)


def why_no_text(build: Build) -> str | None:
    """Say why a build has no text to search, if it has none."""
    corpus = build.manifest.corpus
    if corpus.annotation == "triples":
        return "This build was made from counts, so it has no sentences."
    return None if corpus.shards else "This build holds no corpus text, so it has no sentences."


def index_of(build: Build) -> Index:
    """Open a build's index, which then stays open as long as the build does."""
    if index := _OPEN.get(build):
        return index
    if reason := why_no_text(build):
        raise BuildError(f"{reason} A concordance or a sketch needs a build of the texts.")
    with _OPENING:
        if build not in _OPEN:
            shards = Executor().map(ShardIndex, shard_sources(build.corpus), "Opening the text")
            _OPEN[build] = Index(list(shards), build.manifest.corpus.files)
        return _OPEN[build]


def is_open(build: Build) -> bool:
    return build in _OPEN
