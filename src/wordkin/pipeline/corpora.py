"""The corpus that a run's inputs name, whether they are files or earlier builds."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from wordkin.core.errors import OptionError
from wordkin.core.options import flag, pick
from wordkin.core.storage import BUILD_MARK
from wordkin.corpus.corpus import Corpus, concat, read_whole, select
from wordkin.corpus.metadata import SideTable
from wordkin.corpus.names import real_name
from wordkin.corpus.objects import as_paths
from wordkin.corpus.options import DocumentOptions, FileOptions, ReadingOptions
from wordkin.pipeline.folder import open_build


def open_corpus(inputs: Any, **options: Unpack[ReadingOptions]) -> tuple[Corpus, list[Path]]:
    """Open the corpus that inputs name, and list those of them that are earlier builds."""
    if options.get("metadata") is not None:
        options["metadata"] = SideTable.of(options["metadata"])
    paths, objects = ([], None) if isinstance(inputs, Corpus) else as_paths(inputs)
    files = [path for path in paths if not os.path.exists(Path(path, BUILD_MARK))]  # noqa: PTH110
    builds = sorted({Path(path).resolve() for path in set(paths) - set(files)})
    corpora = [inputs] if isinstance(inputs, Corpus) else list(map(_earlier, builds))
    given = [k for k, v in pick(FileOptions, options).items() if v is not None and v is not False]
    if files or not corpora:
        corpora.append(read_whole(files or objects, options))
    elif given:
        raise OptionError(
            f"{flag(given[0])} cannot change a corpus that is already read. Give its files."
        )
    return select(concat(corpora), pick(DocumentOptions, options)), builds


def _earlier(folder: Path) -> Corpus:
    """Open a build's corpus, with the real paths that its files had from where it was built."""
    build = open_build(folder)
    corpus = build.corpus
    # The inputs also hold side tables and word lists, which builds may well share.
    names = {Path(name).name for file in corpus.files for name in (file, real_name(file))}
    paths = tuple(path for path in build.manifest.inputs if Path(path).name in names)
    return replace(corpus, _identities=paths)
