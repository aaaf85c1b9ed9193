"""Opening files or objects as a corpus. Only this needs the parsers and the formats."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from wordkin.annotation.language import language_code
from wordkin.annotation.parsers import PARSERS
from wordkin.core.errors import OptionError
from wordkin.core.options import checked, pick
from wordkin.corpus.batches import sources_of
from wordkin.corpus.corpus import Corpus, from_sources, select
from wordkin.corpus.file_set import FileSet
from wordkin.corpus.formats import ParseOptions
from wordkin.corpus.metadata import SideTable
from wordkin.corpus.notes import Notes
from wordkin.corpus.objects import as_paths, object_sample, object_sources
from wordkin.corpus.options import DocumentOptions, ReadingOptions
from wordkin.corpus.sampling import check_sample
from wordkin.corpus.sources import (
    Source,
    Stored,
)


@checked
def read_corpus(inputs: Any = None, **options: Unpack[ReadingOptions]) -> Corpus:
    """Open a corpus. The files' starts and language are checked now; the rest is read on demand.

    Args:
        inputs: Files, folders, globs, archives or URLs; or else token lists, spaCy Docs or a data
            frame. A string here is always a path.

    Returns:
        The corpus, for `build` or `count`.

    Example:
        >>> wk.read_corpus("novels", metadata="novels.csv", where="year < 1900")
        <Corpus of 2 files, with metadata from novels.csv, where year < 1900>
    """
    if options.get("metadata") is not None:
        options["metadata"] = SideTable.of(options["metadata"])
    return select(read_whole(inputs, options), pick(DocumentOptions, options))


def read_whole(inputs: Any, options: ReadingOptions) -> Corpus:
    """Open a corpus and select nothing. A `SideTable` in the options is kept out of its files."""
    stated, texts, size = options.get("lang"), options.get("texts"), options.get("shard_bytes")
    lang = language_code(stated or "en")
    parser = PARSERS.parse(options.get("parser") or "rules")
    parsing = ParseOptions(parser(lang), lang, bool(options.get("skip_bad")), parser.key)
    if texts is not None and inputs is not None:
        raise OptionError("Give either inputs or texts=, not both.")
    paths, objects = as_paths(inputs)
    if (objects := texts if objects is None else objects) is not None:
        notes = Notes()
        sources = object_sources(objects, options.get("column") or "", parsing, size, notes)
        corpus = from_sources(sources, notes)
        sample: Callable[[], str] = partial(object_sample, sources)
    else:
        table = options.get("metadata")
        files = FileSet(paths, options, table.identity if isinstance(table, SideTable) else "")
        names, sample = tuple(file.name for file in files.files), files.sample
        corpus = Corpus(
            lambda notes, stored: sources_of(partial(files.split, notes), parsing, stored),
            names,
            inputs=(*names, *dict.fromkeys(file.identity for file in files.files)),
            _digests=files.digests,
        )
    if text := sample():
        check_sample(text, stated or "", parsing)
    choices = parsing.parser.choices() if text else {}

    def read(notes: Notes, stored: Sequence[Stored]) -> Iterable[Source]:
        if reason := parsing.parser.why_no_trees:
            notes.chose("trees", f"set aside: {reason}", str(parser))
        for option, value in choices.items():
            notes.chose(option, value, f"--lang {parsing.parser.lang}")
        return corpus._read(notes, stored)

    # A model that names its own language has stated it.
    language = parsing.parser.language
    return replace(
        corpus, _read=read, language=language if stated or language.code != lang else None
    )
