"""The corpus that a run's inputs name, whether they are files or earlier builds."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordkin.core.errors import OptionError
from wordkin.core.storage import BUILD_MARK
from wordkin.corpus.corpus import Corpus, read_corpus
from wordkin.corpus.metadata import SideTable
from wordkin.corpus.names import real_name
from wordkin.corpus.objects import as_paths
from wordkin.pipeline.folder import open_build


def open_corpus(inputs: Any, **options: Any) -> tuple[Corpus, list[Path]]:
    """The corpus that inputs name, and those of them that are earlier builds.

    Options of `read_corpus` that are None keep their defaults.
    """
    reading = {
        key: value for key, value in options.items() if value is not None and value is not False
    }
    choices = {
        key: reading.pop(key) for key in Corpus.choose.__kwdefaults__ or () if key in reading
    }
    if "metadata" in choices:
        choices["metadata"] = SideTable.of(choices["metadata"])
    paths, objects = ([], None) if isinstance(inputs, Corpus) else as_paths(inputs)
    files = [path for path in paths if not os.path.exists(Path(path, BUILD_MARK))]  # noqa: PTH110
    builds = sorted({Path(path).resolve() for path in set(paths) - set(files)})
    corpora = [inputs] if isinstance(inputs, Corpus) else list(map(_earlier, builds))
    if files or not corpora:
        # The side table is named here too, so that it is not taken for a part of the corpus.
        read = read_corpus(files or objects, **reading, metadata=choices.get("metadata"))
        corpora.append(read.whole or read)
    elif reading:
        flag = next(iter(reading)).replace("_", "-")
        raise OptionError(f"--{flag} cannot change a corpus that is already read. Give its files.")
    return Corpus.concat(corpora).choose(**choices), builds


def _earlier(folder: Path) -> Corpus:
    """A build's corpus, with the real paths that its files had from where it was built."""
    build = open_build(folder)
    corpus = build.corpus
    # The inputs also hold side tables and word lists, which builds may well share.
    names = {Path(name).name for file in corpus.files for name in (file, real_name(file))}
    return replace(corpus, identities=[p for p in build.manifest.inputs if Path(p).name in names])
