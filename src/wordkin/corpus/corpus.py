"""A corpus: shards that are read only when a task asks for them."""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial, reduce
from os import PathLike
from typing import Any

import polars as pl

from wordkin.annotation.language import language_code
from wordkin.annotation.parsers import PARSERS
from wordkin.core.errors import InputError, OptionError
from wordkin.core.text import check_encoding
from wordkin.corpus.batches import batched, resumed
from wordkin.corpus.conditions import Condition
from wordkin.corpus.document_index import DocumentIndex, joined_documents, without_duplicates
from wordkin.corpus.file_set import FileSet
from wordkin.corpus.formats import FORMATS, ParseOptions
from wordkin.corpus.metadata import SideTable, SideTableLike
from wordkin.corpus.objects import as_paths, object_sample, object_sources
from wordkin.corpus.sampling import MIXED, check_language
from wordkin.corpus.shard import Shard
from wordkin.corpus.sources import Source, Stored, index_of, revising

__all__ = ["Corpus", "Paths", "Source", "Stored", "read_corpus"]

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
Step = Callable[[DocumentIndex], DocumentIndex]


@dataclass(frozen=True, repr=False)
class Corpus:
    """Iterating gives the shards.

    `skipped` and `encodings` fill as the files are read. `selection` says in words how this corpus
    was chosen from the files; where that is still to do, `steps` do it to the `whole`. `resumed`
    is `sources` for a build that has some shards already. `identities` are the files' real paths.
    """

    sources: Callable[[], Iterable[Source]]
    files: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    encodings: MutableMapping[str, str] = field(default_factory=dict)
    shards: int | None = None
    selection: Sequence[str] = ()
    whole: "Corpus | None" = None
    steps: Sequence[Step] = ()
    resumed: Callable[[Sequence[Stored]], Iterable[Source]] | None = None
    other_inputs: Sequence[str] = ()  # side tables, and what an earlier build was made from
    identities: Sequence[str] = ()

    @classmethod
    def concat(cls, parts: Sequence["Corpus"]) -> "Corpus":
        if len(parts) == 1:
            return parts[0]
        files = [file for part in parts for file in part.files]
        names = Counter(name for part in parts for name in {*part.files, *part.identities})
        if twice := sorted(name for name, times in names.items() if times > 1):
            raise InputError(f"{twice[0]} would be read twice: an earlier build holds it already.")
        skipped = [file for part in parts for file in part.skipped]

        def sources(stored: Sequence[Stored] = ()) -> Iterator[Source]:
            for part in parts:
                yield from part.sources_given(stored)
            skipped[:] = (file for part in parts for file in part.skipped)

        return cls(
            sources,
            files,
            skipped,
            ChainMap(*(part.encodings for part in parts)),
            selection=[choice for part in parts for choice in part.selection],
            resumed=sources,
            other_inputs=[file for part in parts for file in part.other_inputs],
            identities=[name for part in parts for name in part.identities],
        )

    def __repr__(self) -> str:
        return f"<Corpus of {', '.join([f'{len(self.files):,} files', *self.selection])}>"

    def __iter__(self) -> Iterator[Shard]:
        return (source.load() for source in self.sources())

    @property
    def inputs(self) -> list[str]:
        """Every name of a file that is read, which no output may replace."""
        return [*self.files, *self.identities, *self.other_inputs]

    def sources_given(self, stored: Sequence[Stored]) -> Iterable[Source]:
        """The sources, with stored shards in the place of the files that they hold."""
        return self.resumed(stored) if self.resumed else self.sources()

    def documents(self) -> pl.DataFrame:
        """Each document's name, file and metadata, in the order of their names."""
        frames = [index_of(source).documents for source in self.sources()]
        frame = joined_documents(frames or [pl.DataFrame(schema={"name": pl.String})])
        return frame.unique("name", keep="first", maintain_order=True).sort("name")

    def choose(
        self,
        *,
        metadata: SideTableLike | None = None,
        where: str | None = None,
        drop_duplicates: bool = False,
    ) -> "Corpus":
        """`with_metadata`, `where` and `without_duplicates`, in that order, as far as given."""
        corpus = self if metadata is None else self.with_metadata(metadata)
        corpus = corpus.where(where) if where else corpus
        return corpus.without_duplicates() if drop_duplicates else corpus

    def with_metadata(self, table: SideTableLike) -> "Corpus":
        """Add the columns of a table that has a row for each file or document."""
        side_table = SideTable.of(table)
        described = self._then(f"with metadata from {side_table.name}", side_table.describe)
        read = [side_table.identity] if side_table.identity else []
        return replace(described, other_inputs=[*self.other_inputs, *read])

    def where(self, condition: str) -> "Corpus":
        """The documents whose metadata meets a condition, such as ``"year < 1900"``."""
        holds = Condition(condition).holds

        def keep(index: DocumentIndex) -> DocumentIndex:
            mask = holds(index.documents)
            unknown = index.count_documents(mask.is_null())
            notes = {"documents left out for lack of a value that --where needs": unknown}
            return replace(index.keep_documents(mask), notes=notes)

        return self._then(f"where {condition}", keep)

    def subset(self, names: Iterable[str]) -> "Corpus":
        """The documents with these names, as `documents` gives them."""
        wanted = pl.Series([names] if isinstance(names, str) else list(names), dtype=pl.String)

        def keep(index: DocumentIndex) -> DocumentIndex:
            known = index.documents["name"]
            if len(absent := wanted.filter(~wanted.is_in(known.implode()))):
                raise OptionError(f"The corpus has no document named {absent[0]!r}.")
            return index.keep_documents(known.is_in(wanted.implode()))

        return self._then(f"{wanted.n_unique():,} named documents", keep)

    def without_duplicates(self) -> "Corpus":
        """The corpus with one copy of each repeated document or paragraph."""
        return self._then("without duplicates", without_duplicates)

    def selected(self, steps: Sequence[Step]) -> "Corpus":
        """Choosing needs every shard's index, so a corpus that is not stored is read twice."""

        def revise(index: DocumentIndex) -> DocumentIndex:
            return reduce(lambda so_far, step: step(so_far), steps, index)

        plan = cache(lambda: revising(list(map(index_of, self.sources())), revise))
        return replace(
            self,
            sources=lambda: plan()(iter(self.sources())),
            shards=None,
            whole=self,
            steps=steps,
            resumed=None,
        )

    def _then(self, description: str, step: Step) -> "Corpus":
        chosen = (self.whole or self).selected([*self.steps, step])
        return replace(
            chosen, selection=[*self.selection, description], other_inputs=self.other_inputs
        )


def read_corpus(
    inputs: Any = None,
    *,
    texts: Any = None,
    format: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    layout: str | None = None,
    lang: str = "en",
    parser: str = "rules",
    skip_bad: bool = False,
    metadata: SideTableLike | None = None,
    where: str | None = None,
    drop_duplicates: bool = False,
    shard_bytes: int | None = None,
) -> Corpus:
    """Open a corpus. The files' starts and language are checked now; the rest is read on demand.

    `inputs` are files, folders, globs, archives or URLs, or else token lists, spaCy Docs or a data
    frame. A string there is always a path: the texts themselves go in `texts`.

    A file's name gives its format, unless `format` does. `column` names a table's text, and
    `layout` the columns of a vertical file or of triples. `skip_bad` skips and counts faulty
    sentences and rows, which otherwise stop the reading. `metadata`, `where` and `drop_duplicates`
    are as in `Corpus.choose`. `shard_bytes` trades speed for memory. A `lang` such as "en-mixed"
    accepts text that looks like another language.
    """
    mixed, lang = lang.strip().lower().endswith(MIXED), language_code(lang)
    side_table = None if metadata is None else SideTable.of(metadata)
    reading = ParseOptions(PARSERS.parse(parser)(lang), lang, skip_bad)
    paths, objects = as_paths(inputs)
    if texts is not None and inputs is not None:
        raise OptionError("Give either inputs or texts=, not both.")
    if (objects := texts if objects is None else objects) is not None:
        sources = object_sources(objects, column or "", reading, shard_bytes)
        corpus = Corpus(sources.copy, shards=len(sources))
        sample: Callable[[], str] = partial(object_sample, sources)
    else:
        files = FileSet(
            paths,
            FORMATS.parse(format) if format else None,
            encoding and check_encoding(encoding),
            {name: value for name, value in (("column", column), ("layout", layout)) if value},
            side_table.identity if side_table else None,
        )
        split_files, sample = partial(files.split_files, shard_bytes), files.sample
        corpus = Corpus(
            lambda: batched(split_files(), reading),
            files.files,
            files.skipped,
            files.encodings,
            resumed=partial(resumed, split_files, reading),
            identities=files.identities,
        )
    if not mixed and (text := sample()):
        check_language(text, reading)
    return corpus.choose(metadata=side_table, where=where, drop_duplicates=drop_duplicates)
