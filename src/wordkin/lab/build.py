"""A whole build: from files to a folder that holds a thesaurus."""

import os
import tempfile
import weakref
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from wordkin.core.errors import OptionError
from wordkin.core.executor import Executor
from wordkin.core.storage import BUILD_MARK, replacing
from wordkin.core.store import writing
from wordkin.corpus.corpus import Corpus, Paths, read_corpus
from wordkin.counting.mix import parse_mix, spell_mix
from wordkin.lab.manifest import MANIFEST, CorpusSummary
from wordkin.lab.opened import open_build
from wordkin.lab.recipe import Recipe
from wordkin.lab.shards import store_corpus
from wordkin.lab.stages import store_thesaurus
from wordkin.thesaurus.thesaurus import Thesaurus


def build(
    inputs: Paths | Corpus,
    output: str | PathLike[str] | None = None,
    *,
    recipe: str | Path | Recipe = "default",
    threads: int | Executor | None = None,
    memory: str | int | None = None,
    cluster: Any = None,
    **options: Any,
) -> Thesaurus:
    """Build a thesaurus from files, folders, globs, a `Corpus` or an earlier build folder.

    `options` are the fields of `Recipe`, which override it, and those of `read_corpus`. Without an
    `output` folder, the build lasts as long as the thesaurus does. `memory` is a limit such as
    "4GB". `cluster` is a Dask scheduler's address, or a `distributed.Client`.
    """
    reading = {name: options.pop(name, None) for name in read_corpus.__kwdefaults__ or ()}
    chosen, executor = Recipe.load(recipe, **options), Executor.of(threads)
    corpus, earlier = open_corpus(inputs, **reading)
    scratch = None if output is not None else tempfile.TemporaryDirectory(prefix="wordkin-")
    folder = Path(scratch.name if scratch else str(output)).absolute()
    with (
        executor.within(memory, cluster) as executor,
        writing(folder, earlier, durable=not scratch) as store,
    ):
        executor.check_shared(folder)
        stored, summary = store_corpus(corpus, store, executor)
        if options.get("contexts") is None or summary.annotation == "triples":
            chosen = _fitted(chosen, summary)
        manifest = store_thesaurus(stored, summary, chosen, store, executor)
        named = [
            *corpus.files,
            inputs,
            recipe,
            options.get("words"),
            options.get("terms"),
            *reading.values(),
        ]
        manifest = msgspec.structs.replace(manifest, inputs=_files_among(named, earlier))
        with replacing(folder / MANIFEST) as draft:
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)))
        store.keep_only([*summary.shards, *summary.spare_shards, *manifest.parts.values()])
        built = open_build(folder)
        weakref.finalize(built, scratch.cleanup if scratch else int)
        return built.thesaurus


def open_corpus(inputs: Paths | Corpus, **reading: Any) -> tuple[Corpus, list[Path]]:
    """The corpus that inputs name, and those of them that are earlier builds.

    Options of `read_corpus` that are None keep their defaults.
    """
    reading = {name: value for name, value in reading.items() if value not in (None, False)}
    if isinstance(inputs, Corpus):
        corpora, builds, files = [inputs], [], []
    else:
        paths = [inputs] if isinstance(inputs, str | PathLike) else list(inputs)
        builds = list(
            dict.fromkeys(Path(p).resolve() for p in paths if Path(p, BUILD_MARK).exists())
        )
        files = [path for path in paths if not Path(path, BUILD_MARK).exists()]
        corpora = [open_build(folder).corpus for folder in builds]
    if files or not corpora:
        corpora.append(read_corpus(files, **reading))
    elif reading:
        flag = next(iter(reading)).replace("_", "-")
        raise OptionError(f"--{flag} cannot change a corpus that is already read. Give its files.")
    return Corpus.concat(corpora), builds


def _files_among(values: Iterable[object], earlier: list[Path]) -> list[str]:
    """The local files that arguments name, and those that earlier builds read."""
    flat = (item for v in values for item in (v if isinstance(v, list | tuple) else [v]))
    paths = (path for path in flat if isinstance(path, str | PathLike))
    files = {os.path.realpath(path) for path in paths if os.path.isfile(path)}  # noqa: PTH113
    return sorted(files.union(*(open_build(folder).manifest.inputs for folder in earlier)))


def _fitted(recipe: Recipe, corpus: CorpusSummary) -> Recipe:
    """The recipe for a corpus without trees: windows take the place of syntax."""
    if corpus.annotation == "parsed":
        return recipe
    if corpus.annotation == "triples":
        # The user has chosen the words and the contexts.
        return recipe.changed(contexts="syntax", wordlike=False)
    mix = {
        kind: weight
        for kind, weight in parse_mix(recipe.contexts).items()
        if not kind().needs_trees
    }
    return recipe.changed(contexts=spell_mix(mix) or "window")
