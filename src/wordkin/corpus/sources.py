"""Sources of shards. Each can be sent to a worker, and has a key that stands for its content."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
import polars as pl

from wordkin.annotation.correction.table import apply_corrections
from wordkin.annotation.language import Language
from wordkin.core.errors import InputError
from wordkin.core.executor import TASK_MEMORY, Executor
from wordkin.core.files import fingerprint, link_copies, load_table
from wordkin.core.registry import Variant
from wordkin.core.store import Store
from wordkin.corpus.document_index import DocumentIndex, without_duplicates
from wordkin.corpus.notes import Notes
from wordkin.corpus.shard import Annotation, Piece, Shard

if TYPE_CHECKING:
    from wordkin.corpus.formats import Format, ParseOptions

_VERSION = 7  # raised with any change to a reader that changes its shards

Step = Callable[[DocumentIndex], DocumentIndex]


class Source(Protocol):
    @property
    def key(self) -> str:
        """Changes whenever the shard would."""

    def load(self) -> Shard: ...


@dataclass(frozen=True)
class Unread:
    """Pieces of input in one format."""

    pieces: list[Piece]
    format: "Variant[Format]"
    options: "ParseOptions"

    @cached_property
    def piece_keys(self) -> tuple[str, ...]:
        return tuple(piece_key(piece, self.format, self.options) for piece in self.pieces)

    @cached_property
    def key(self) -> str:
        return fingerprint(self.piece_keys)

    def load(self) -> Shard:
        pieces, notes = self.pieces, Notes()
        if self.options.skip_bad:
            pieces = [piece.decodable(notes) for piece in pieces]
        shard = self.format().read(pieces, self.options)
        shard.notes.update(notes)
        return replace(shard, pieces=self.piece_keys) if len(self.pieces) > 1 else shard


def piece_key(piece: Piece, format: "Variant[Format]", options: "ParseOptions") -> str:
    method = (
        _VERSION,
        format.key,
        options.parser.fingerprint,
        options.parser_key,
        options.skip_bad,
    )
    return fingerprint(method, piece.digest)


@dataclass(frozen=True)
class Stored:
    """A shard in a build folder."""

    folder: Path

    @property
    def key(self) -> str:
        return self.folder.name.rpartition("-")[2]

    def load(self) -> Shard:
        return Shard.load(self.folder)


def store_shard(store: Store, source: Source, *, copy: bool = False) -> Stored:
    """Parse and store a shard. One that another build holds stays there, unless told to `copy`."""
    if isinstance(source, Stored) and not copy:
        return source

    def save(folder: Path) -> None:
        source.load().save(folder)
        # New metadata leaves the tokens as they are, and the build keeps both shards.
        if isinstance(source, Revised):
            link_copies(folder, store.path(f"tokens-{source.source.key}"))

    return Stored(store.get_or_create(f"tokens-{source.key}", save))


@dataclass(frozen=True, eq=False)
class Revised:
    """Some of another shard's sentences, with new metadata for its documents."""

    source: Source
    documents: pl.DataFrame
    sentences: pl.Series

    @cached_property
    def key(self) -> str:
        kept = self.sentences.to_numpy().tobytes()
        return fingerprint(self.source.key, self.documents.write_json(), kept)

    def load(self) -> Shard:
        shard = self.source.load()
        tokens = shard.tokens
        if len(self.sentences) < len(tokens.sentence_documents):
            tokens = tokens.of_sentences(self.sentences.to_numpy())
        used, numbers = np.unique(tokens.sentence_documents, return_inverse=True)
        tokens = replace(tokens, sentence_documents=numbers.astype(np.uint32))
        return Shard(tokens, self.documents[used], shard.notes)


@dataclass(frozen=True)
class Prefixed:
    """Another shard, with a prefix on the names of its documents and their files."""

    source: Source
    prefix: str

    @property
    def key(self) -> str:
        return fingerprint(self.source.key, self.prefix)

    def load(self) -> Shard:
        shard = self.source.load()
        renamed = [(self.prefix + pl.col(name)).alias(name) for name in ("name", "file")]
        return Shard(
            shard.content, shard.documents.with_columns(renamed), Notes(shard.notes.counts)
        )


@dataclass(frozen=True)
class Corrected:
    """Another shard, with the tagger's guesses corrected by the tables in a folder."""

    source: Source
    corrections: Path

    @property
    def key(self) -> str:
        return fingerprint(self.source.key, self.corrections.name)

    def load(self) -> Shard:
        shard = self.source.load()
        if shard.annotation is Annotation.TRIPLES or not shard.tokens.dictionary:
            return shard
        table = _corrections(self.corrections / f"{shard.tokens.dictionary}.parquet")
        return replace(shard, content=apply_corrections(shard.tokens, table))


# A part's name stands for its content, and every pass needs this table for every shard.
_corrections = lru_cache(maxsize=2)(load_table)


@dataclass(frozen=True)
class InLanguage:
    """Another shard, with the data of its corpus's language."""

    source: Source
    language: Language

    @property
    def key(self) -> str:
        return fingerprint(self.source.key, self.language)

    def load(self) -> Shard:
        return replace(self.source.load(), language=self.language)


def index_of(source: Source) -> DocumentIndex:
    if isinstance(source, Corrected | InLanguage):
        return index_of(source.source)
    if isinstance(source, Stored):
        return Shard.load_index(source.folder)
    return source.load().index()


class SentenceSelection:
    """The sentences that some steps keep of a whole corpus, found from its shards' indexes.

    Only dropping duplicates holds a row for each sentence. The other steps keep whole documents.
    """

    def __init__(
        self, sources: Iterable[Source], steps: Sequence[Step], executor: Executor
    ) -> None:
        indexes, self._sizes, memory = list[DocumentIndex](), [], 0
        for whole in map(index_of, sources):
            index, sizes = (whole, 1) if without_duplicates in steps else whole.by_document()
            if (memory := memory + index.working_size) <= max(executor.budget, TASK_MEMORY):
                indexes.append(index)
                self._sizes.append(sizes)
        executor.require(memory, "Choosing documents", "choose from fewer files at a time")
        if all(index.sentences.is_empty() for index in indexes):
            raise InputError("There are no sentences to choose from: triples have no documents.")
        kept, self.notes = DocumentIndex.concat(indexes), Notes()
        tokens = kept.count_tokens()
        for step in steps:
            kept = step(kept)
            self.notes.update(kept.notes)
        if kept.sentences.is_empty():
            raise InputError("No document is selected. Check the condition against the metadata.")
        self.notes.count("tokens left out by the selection", tokens - kept.count_tokens())
        self._before, self._after = [index.documents for index in indexes], kept.documents
        self._marks = [np.zeros(index.sentences.height, np.bool_) for index in indexes]
        for (shard,), rows in kept.sentences.select("shard", "number").group_by("shard"):
            self._marks[shard][rows["number"].to_numpy()] = True
        for index, marks in zip(indexes, self._marks, strict=True):
            if not marks.any():  # the other shards carry their own notes
                self.notes.update(index.notes)

    def apply(self, sources: Iterable[Source]) -> Iterator[Source]:
        """Yield what is kept of the same sources. One that loses nothing keeps its key."""
        start, each = 0, zip(sources, self._before, self._marks, self._sizes, strict=True)
        for source, before, marks, sizes in each:
            documents = self._after.slice(start, before.height)
            documents = documents.select(c.name for c in documents if c.count())
            start += before.height
            if marks.any():
                same = marks.all() and all(
                    column.equals(before.get_column(column.name, default=column.clear()))
                    for column in documents
                )
                numbers = pl.Series(np.repeat(marks, sizes)).arg_true()
                yield source if same else Revised(source, documents, numbers)
