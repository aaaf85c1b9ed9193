"""The corpus that a run's inputs name, whether they are files or earlier builds."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import msgspec
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.files import BUILD_MARK
from wordkin.core.options import flag, pick
from wordkin.core.streams import public_name
from wordkin.corpus.corpus import Corpus, concat, select, shard_sources, stored_corpus
from wordkin.corpus.metadata import SideTable
from wordkin.corpus.objects import as_paths
from wordkin.corpus.options import DocumentOptions, FileOptions, ReadingOptions
from wordkin.corpus.reading import read_whole
from wordkin.corpus.sources import Prefixed, index_of
from wordkin.corpus.summary import notes_of
from wordkin.pipeline.folder import Build, open_build


def open_corpus(inputs: Any, **options: Unpack[ReadingOptions]) -> tuple[Corpus, list[Path]]:
    """Open the corpus that inputs name, and list those of them that are earlier builds."""
    if options.get("metadata") is not None:
        options["metadata"] = SideTable.of(options["metadata"])
    paths, objects = ([], None) if isinstance(inputs, Corpus) else as_paths(inputs)
    files = [path for path in paths if not os.path.exists(Path(path, BUILD_MARK))]  # noqa: PTH110
    builds = sorted({Path(path).resolve() for path in set(paths) - set(files)})
    earlier = list(map(open_build, builds))
    corpora = [inputs] if isinstance(inputs, Corpus) else [build.corpus for build in earlier]
    given = [k for k, v in pick(FileOptions, options).items() if v is not None and v is not False]
    if files or not corpora:
        corpora.append(read_whole(files or objects, options))
    elif given:
        raise OptionError(
            f"{flag(given[0])} cannot change a corpus that is already read. Give its files."
        )
    if len(corpora) > 1 and _names_clash(corpora, len(builds)):
        corpora[: len(builds)] = (_under_its_name(build, builds) for build in earlier)
    return select(concat(corpora), pick(DocumentOptions, options)), builds


def _names_clash(corpora: Sequence[Corpus], builds: int) -> bool:
    """Tell whether two corpora use one name for a file or a document. The builds come first."""
    names = [pl.Series(corpus.files, dtype=pl.String) for corpus in corpora]
    for number, corpus in enumerate(corpora[:builds]):
        for source in shard_sources(corpus):
            names[number].append(index_of(source).documents["name"])
    return pl.concat([each.unique() for each in names]).is_duplicated().any()


def _under_its_name(build: Build, others: Sequence[Path]) -> Corpus:
    """Open a build's corpus as if its files and documents lay in a folder of the build's name."""
    unique = [other.name for other in others].count(build.folder.name) == 1
    prefix = public_name(build.folder.name if unique else build.folder) + "/"
    summary, notes = build.manifest.corpus, notes_of(build.manifest.corpus)
    choices = {
        option: {prefix + file: value for file, value in values.items()}
        for option, values in notes.choices.items()
    }
    renamed = msgspec.structs.replace(
        summary,
        files=[prefix + file for file in summary.files],
        skipped=[],
        skip_reasons={prefix + name: reason for name, reason in notes.skipped.items()},
        choices=choices | {"prefix for its names": {public_name(build.folder): prefix}},
        encodings={},
    )
    uncorrected = replace(build.corpus, corrections=None, language=None)
    shards = [Prefixed(source, prefix) for source in shard_sources(uncorrected)]
    return stored_corpus(shards, renamed, build.corpus.language, build.corpus.inputs)
