"""A corpus: shards that are read only when a task asks for them."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from wordkin.annotation.language import Language
from wordkin.core.errors import InputError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.streams import is_remote
from wordkin.corpus.conditions import Condition
from wordkin.corpus.document_index import DocumentIndex, joined_documents, without_duplicates
from wordkin.corpus.name_pattern import NamePattern
from wordkin.corpus.names import real_name
from wordkin.corpus.notes import Notes
from wordkin.corpus.options import DocumentOptions
from wordkin.corpus.shard import Annotation, Shard, ShardSummary
from wordkin.corpus.sources import (
    Corrected,
    InLanguage,
    SentenceSelection,
    Source,
    Step,
    Stored,
    index_of,
)
from wordkin.corpus.summary import CorpusSummary, notes_of

if TYPE_CHECKING:
    from wordkin.corpus.metadata import SideTable

__all__ = ["Corpus", "Paths", "Source", "Stored", "shard_sources"]

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
# Gives a corpus's sources before any selection, and adds to the notes as it goes. It may put stored
# shards in the place of the files that they hold.
Read = Callable[[Notes, Sequence[Stored]], Iterable[Source]]


@dataclass(frozen=True, repr=False, eq=False)
class Corpus:
    """Texts that are read and parsed when they are used. Iterating gives the shards.

    A corpus never changes: each way of selecting from it returns another. `read_corpus` makes one,
    and a `Build` has one.

    Attributes:
        files: The names of its files.
        selection: In words, how its documents were chosen from the files.
        inputs: Every name of a file that it is read from, which no output may replace.
    """

    _read: Read
    files: tuple[str, ...] = ()
    language: Language | None = None
    selection: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    shard_count: int | None = None  # for showing progress, where it is known before reading
    corrections: Path | None = None  # the folder of those that were learnt from it
    _steps: tuple[Step, ...] = ()
    _digests: Mapping[str, str] = field(default_factory=dict)  # of each file's name and start

    @property
    def lang(self) -> str | None:
        """Its language's code, if that was stated."""
        return self.language.code if self.language else None

    def __repr__(self) -> str:
        return f"<Corpus of {', '.join([f'{len(self.files):,} files', *self.selection])}>"

    def __iter__(self) -> Iterator[Shard]:
        return (source.load() for source in shard_sources(self))

    def documents(self) -> pl.DataFrame:
        """List the documents. Unless it is a build's, the corpus is read to find them.

        Returns:
            Each document's name, file and metadata, in the order of their names.

        Example:
            >>> wk.read_corpus("novels").documents().columns
            ['name', 'file']
        """
        frames = [index_of(source).documents for source in shard_sources(self)]
        frame = joined_documents(frames or [pl.DataFrame(schema={"name": pl.String})])
        return frame.unique("name", keep="first", maintain_order=True).sort("name")

    def summary(self) -> CorpusSummary:
        """Read the whole corpus, and report on it as a build does.

        Returns:
            Its size, the choices that were made for you, and what was skipped and why.

        Example:
            >>> wk.read_corpus("novels").summary().documents
            2
        """
        notes = Notes()
        shards = (source.load() for source in shard_sources(self, notes))
        return summarize(self, notes, ((s.summary(), s.documents["name"]) for s in shards))

    def with_metadata(
        self, table: "str | PathLike[str] | pl.DataFrame | SideTable", key: str | None = None
    ) -> "Corpus":
        """Add the columns of a table that has a row for each file or document.

        Args:
            table: A file in any table format, or a Polars frame.
            key: The column that names the documents, where that is not plain.

        Returns:
            The same documents, with more metadata.

        Example:
            >>> wk.read_corpus("novels").with_metadata("novels.csv").documents()["year"].to_list()
            ['1850', '1910']
        """
        from wordkin.corpus.metadata import SideTable

        side_table = SideTable.of(table)
        join = partial(side_table.join, key=key)
        described = self._then(f"with metadata from {side_table.name}", join)
        return replace(described, inputs=(*self.inputs, *filter(None, [side_table.identity])))

    def with_name_pattern(self, pattern: str) -> "Corpus":
        """Add the metadata that the files' names hold.

        Args:
            pattern: Such as ``"ENG{year}*_{author}"``. ``{year}`` is four digits, ``{code:3}``
                three characters, any other field what lies between its neighbors, and ``*``
                anything.

        Returns:
            The same documents, with more metadata.

        Example:
            >>> wk.read_corpus("novels").with_name_pattern("{title}").documents().columns
            ['name', 'file', 'title']
        """
        return self._then(f"with metadata from names like {pattern}", NamePattern(pattern).describe)

    def where(self, condition: str) -> "Corpus":
        """Keep the documents whose metadata meets a condition.

        Args:
            condition: In SQL, such as ``"year < 1900"``.

        Returns:
            The corpus of those documents.

        Example:
            >>> novels = wk.read_corpus("novels", metadata="novels.csv")
            >>> len(novels.where("year < 1900").documents())
            1
        """
        holds = Condition(condition).holds

        def keep(index: DocumentIndex) -> DocumentIndex:
            mask = holds(index.documents)
            kept, unknown = index.keep_documents(mask), index.count_documents(mask.is_null())
            kept.notes.count("documents left out for lack of a value that --where needs", unknown)
            return kept

        return self._then(f"where {condition}", keep)

    def subset(self, names: Iterable[str]) -> "Corpus":
        """Keep the documents with these names.

        Args:
            names: As `documents` gives them.

        Returns:
            The corpus of those documents.

        Example:
            >>> names = build.corpus.documents()["name"]
            >>> len(build.corpus.subset(names[:2]).documents())
            2
        """
        wanted = pl.Series([names] if isinstance(names, str) else list(names), dtype=pl.String)

        def keep(index: DocumentIndex) -> DocumentIndex:
            known = index.documents["name"]
            if len(absent := wanted.filter(~wanted.is_in(known.implode()))):
                raise OptionError(f"The corpus has no document named {absent[0]!r}.")
            return index.keep_documents(known.is_in(wanted.implode()))

        return self._then(f"{wanted.n_unique():,} named documents", keep)

    def without_duplicates(self) -> "Corpus":
        """Keep one copy of each repeated document or paragraph.

        Returns:
            The corpus without the other copies.

        Example:
            >>> len(wk.read_corpus(texts=["Dogs bark."] * 3).without_duplicates().documents())
            1
        """
        return self._then("without duplicates", without_duplicates)

    @cached_property
    def _selected(self) -> SentenceSelection:
        # Selecting needs every shard's index, so a corpus that is not stored is read twice.
        return SentenceSelection(self._read(Notes(), ()), self._steps, Executor())

    def _then(self, description: str, step: Step) -> "Corpus":
        selection, steps = (*self.selection, description), (*self._steps, step)
        return replace(self, selection=selection, shard_count=None, _steps=steps)


def shard_sources(corpus: Corpus, notes: Notes | None = None) -> Iterable[Source]:
    """List the shards for tasks to read, and add to `notes` what is chosen or skipped meanwhile."""
    notes = notes or Notes()
    sources = corpus._read(notes, ())
    if corpus._steps:
        notes.update(corpus._selected.notes)
        sources = corpus._selected.apply(sources)
    if folder := corpus.corrections:
        sources = (Corrected(source, folder) for source in sources)
    if language := corpus.language:
        sources = (InLanguage(source, language) for source in sources)
    return sources


def select(corpus: Corpus, options: DocumentOptions) -> Corpus:
    """Add the metadata, apply the condition and drop duplicates, as far as the options ask."""
    if pattern := options.get("name_pattern"):
        corpus = corpus.with_name_pattern(pattern)
    if (table := options.get("metadata")) is not None:
        corpus = corpus.with_metadata(table, options.get("metadata_key"))
    elif options.get("metadata_key"):
        raise OptionError("--metadata-key needs a table. Name one with --metadata.")
    if condition := options.get("where"):
        corpus = corpus.where(condition)
    return corpus.without_duplicates() if options.get("drop_duplicates") else corpus


def from_sources(sources: Sequence[Source], notes: Notes | None = None) -> Corpus:
    """Make a corpus of shards that are already listed, with the notes that listing them gave."""

    def read(into: Notes, _: Sequence[Stored]) -> Sequence[Source]:
        into.update(notes or Notes())
        return sources

    return Corpus(read, shard_count=len(sources))


def stored_corpus(
    shards: Sequence[Source],
    summary: CorpusSummary,
    language: Language | None = None,
    inputs: Iterable[str] = (),
) -> Corpus:
    """Make a corpus of a build's shards."""
    return replace(
        from_sources(shards, notes_of(summary)),
        files=tuple(summary.files),
        language=language,
        selection=tuple(summary.selection),
        inputs=(*summary.files, *inputs),
        _digests=dict(zip(summary.files, summary.digests, strict=False)),
    )


def concat(parts: Sequence[Corpus]) -> Corpus:
    """Join corpora that have no selection still to apply."""
    if len(parts) == 1:
        return parts[0]
    seen: set[str] = set()
    for identities in map(_identities, parts):
        if twice := sorted(name for identity, name in identities.items() if identity in seen):
            raise InputError(f"{twice[0]} would be read twice: an earlier build holds it already.")
        seen.update(identities)
    language = parts[0].language
    return Corpus(
        lambda notes, stored: (source for part in parts for source in part._read(notes, stored)),
        tuple(file for part in parts for file in part.files),
        language if all(part.language == language for part in parts) else None,
        tuple(step for part in parts for step in part.selection),
        tuple(name for part in parts for name in part.inputs),
        _digests=ChainMap(*(dict(part._digests) for part in parts)),
    )


def _identities(corpus: Corpus) -> dict[str, str]:
    """Map what each file is known by, its real path and its digest, to a name for it."""
    # The inputs also hold side tables and word lists, which corpora may well share.
    names = {
        n for file in corpus.files for path in (file, real_name(file)) for n in Path(path).parts
    }
    paths = (p for p in corpus.inputs if Path(p).is_absolute() or is_remote(p))
    digests = {digest: name for name, digest in corpus._digests.items() if digest}
    return {path: path for path in paths if Path(path).name in names} | digests


def before_selection(corpus: Corpus) -> tuple[Read, Sequence[Step]]:
    """Take a corpus apart, so that a build can store all its shards before it selects from them."""
    return corpus._read, corpus._steps


def summarize(
    corpus: Corpus, notes: Notes, shards: Iterable[tuple[ShardSummary, pl.Series]]
) -> CorpusSummary:
    """Sum up a corpus from the notes of `shard_sources`, and each shard's summary and documents."""
    # A long document is in several shards. Hashes stand for the names, to save memory.
    filled, names = list[ShardSummary](), [pl.Series(dtype=pl.UInt64)]
    for shard, documents in shards:
        notes.update(shard.all_notes())
        if shard.tokens:
            filled.append(shard)
            names.append(documents.hash())
    annotation = min((shard.annotation for shard in filled), default=Annotation.UNTAGGED)
    choices = {name: dict(sorted(values.items())) for name, values in sorted(notes.choices.items())}
    files = [file for file in corpus.files if file not in notes.skipped]
    return CorpusSummary(
        files=files,
        digests=[corpus._digests.get(file, "") for file in files],
        skipped=sorted(notes.skipped),
        skip_reasons=dict(sorted(notes.skipped.items())),
        choices=choices,
        encodings=choices.get("encoding", {}),
        annotation=annotation.name.lower(),
        documents=pl.concat(names).n_unique(),
        sentences=sum(shard.sentences for shard in filled),
        tokens=sum(shard.tokens for shard in filled),
        notes=dict(sorted(notes.counts.items())),
        selection=list(corpus.selection),
    )
