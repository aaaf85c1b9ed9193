"""A corpus: shards that are read only when a task asks for them."""

from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from os import PathLike

import polars as pl

from wordkin.annotation.language import language_code
from wordkin.annotation.parsers import PARSERS
from wordkin.core.errors import InputError, OptionError
from wordkin.core.text import Utf8Blocks, check_encoding, open_bytes
from wordkin.corpus.conditions import Condition
from wordkin.corpus.duplicates import without_duplicates
from wordkin.corpus.files import list_files
from wordkin.corpus.formats import FORMATS, Format, Reading
from wordkin.corpus.outline import Outline
from wordkin.corpus.shard import Piece, Shard
from wordkin.corpus.sources import Source, Stored, Unread, outline_of, revising

__all__ = ["Corpus", "Paths", "Source", "Stored", "read_corpus"]

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
Step = Callable[[Outline], Outline]


@dataclass(frozen=True, repr=False)
class Corpus:
    """Iterating gives the shards.

    `skipped` and `encodings` fill as the files are read. `selection` says in words how this corpus
    was chosen from the files; where that is still to do, `steps` do it to the `whole`. `resumed`
    is `sources` for a build that has some shards already.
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

    @classmethod
    def concat(cls, parts: Sequence["Corpus"]) -> "Corpus":
        if len(parts) == 1:
            return parts[0]
        files = [file for part in parts for file in part.files]
        if twice := [file for file, times in Counter(files).items() if times > 1]:
            raise InputError(f"{twice[0]} would be read twice: an earlier build holds it already.")
        return cls(
            lambda: (source for part in parts for source in part.sources()),
            files,
            [file for part in parts for file in part.skipped],
            ChainMap(*(part.encodings for part in parts)),
            selection=[choice for part in parts for choice in part.selection],
            resumed=lambda stored: (s for part in parts for s in part.sources_given(stored)),
        )

    def __repr__(self) -> str:
        return f"<Corpus of {', '.join([f'{len(self.files):,} files', *self.selection])}>"

    def __iter__(self) -> Iterator[Shard]:
        return (source.load() for source in self.sources())

    def sources_given(self, stored: Sequence[Stored]) -> Iterable[Source]:
        """The sources, with stored shards in the place of the files that they hold."""
        return self.resumed(stored) if self.resumed else self.sources()

    def documents(self) -> pl.DataFrame:
        """Each document's name, file and metadata, in the order of their names."""
        frames = [outline_of(source).documents for source in self.sources()]
        frame = pl.concat(frames or [pl.DataFrame(schema={"name": pl.String})], how="diagonal")
        return frame.unique("name", keep="first", maintain_order=True).sort("name")

    def where(self, condition: str) -> "Corpus":
        """The documents whose metadata meets a condition, such as ``"year < 1900"``."""
        holds = Condition(condition).holds
        return self._then(f"where {condition}", lambda o: o.keep_documents(holds(o.documents)))

    def subset(self, names: Iterable[str]) -> "Corpus":
        """The documents with these names, as `documents` gives them."""
        wanted = pl.Series([names] if isinstance(names, str) else list(names), dtype=pl.String)

        def keep(outline: Outline) -> Outline:
            known = outline.documents["name"]
            if len(absent := wanted.filter(~wanted.is_in(known.implode()))):
                raise OptionError(f"The corpus has no document named {absent[0]!r}.")
            return outline.keep_documents(known.is_in(wanted.implode()))

        return self._then(f"{wanted.n_unique():,} named documents", keep)

    def without_duplicates(self) -> "Corpus":
        """The corpus with one copy of each repeated document or paragraph."""
        return self._then("without duplicates", without_duplicates)

    def selected(self, steps: Sequence[Step]) -> "Corpus":
        """Choosing needs every shard's outline, so a corpus that is not stored is read twice."""

        def revise(outline: Outline) -> Outline:
            return reduce(lambda so_far, step: step(so_far), steps, outline)

        plan = cache(lambda: revising(list(map(outline_of, self.sources())), revise))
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
        return replace(chosen, selection=[*self.selection, description])


def read_corpus(
    inputs: Paths,
    *,
    format: str | None = None,
    encoding: str | None = None,
    lang: str = "en",
    parser: str = "rules",
    skip_bad: bool = False,
    shard_bytes: int | None = None,
) -> Corpus:
    """Open files, folders or globs as a corpus. Nothing is read until a stage needs it.

    A file's name gives its format, unless `format` does. `skip_bad` skips and counts faulty
    sentences, which otherwise stop the reading. `shard_bytes` trades speed for memory.
    """
    paths = [inputs] if isinstance(inputs, str | PathLike) else inputs
    lang = language_code(lang)
    reading = Reading(PARSERS.parse(parser)(lang), lang, skip_bad)
    encoding = encoding and check_encoding(encoding)
    listing = list_files(map(str, paths), FORMATS.parse(format) if format else None)
    encodings: dict[str, str] = {}

    def pieces(file: str, format_: Format, size: int) -> Iterator[Piece]:
        with open_bytes(file) as stream:
            blocks = Utf8Blocks(stream, file, encoding)
            if blocks.encoding != "utf-8":
                encodings[file] = blocks.encoding
            try:
                yield from format_.cut(file, blocks, size)
            except InputError as error:
                raise error if file in str(error) else InputError(f"{file}: {error}") from None

    def sources() -> Iterator[Source]:
        for variant in dict.fromkeys(listing.files.values()):
            size = shard_bytes or variant().shard_bytes
            files = (file for file, format_ in listing.files.items() if format_ == variant)
            stream = (piece for file in files for piece in pieces(file, variant(), size))
            yield from (Unread(batch, variant, reading) for batch in _batches(stream, size))

    return Corpus(sources, list(listing.files), listing.skipped, encodings)


def _batches(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    """Small files share a shard, since each shard has a fixed cost."""
    batch: list[Piece] = []
    filled = 0
    for piece in pieces:
        batch.append(piece)
        filled += len(piece.data)
        if 2 * filled >= size:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch
