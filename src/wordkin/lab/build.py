"""A whole build: from files to a folder that holds a thesaurus."""

import os
import tempfile
import weakref
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from wordkin.core.executor import Executor
from wordkin.core.store import writing
from wordkin.corpus.corpus import read_corpus
from wordkin.corpus.names import real_name
from wordkin.counting.mix import parse_mix, spell_mix
from wordkin.lab.corpora import open_corpus
from wordkin.lab.manifest import CorpusSummary
from wordkin.lab.opened import open_build
from wordkin.lab.recipe import Recipe
from wordkin.lab.shards import store_corpus
from wordkin.lab.stages import store_thesaurus
from wordkin.thesaurus.thesaurus import Thesaurus


def build(
    inputs: Any = None,
    output: str | PathLike[str] | None = None,
    *,
    recipe: str | Path | Recipe = "default",
    threads: int | Executor | None = None,
    memory: str | int | None = None,
    cluster: Any = None,
    **options: Any,
) -> Thesaurus:
    """Build a thesaurus from a `Corpus`, an earlier build folder, or what `read_corpus` takes.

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
        given = {name for name, value in options.items() if value is not None}
        chosen = _fitted(chosen.for_size(summary.tokens), summary, given)
        manifest = store_thesaurus(stored, summary, chosen, store, executor)
        named = [*corpus.files, inputs, recipe, *map(options.get, ("words", "terms"))]
        read = _files_among([*named, *reading.values()], earlier)
        msgspec.structs.replace(manifest, inputs=read).write(folder)
        store.keep_only([*summary.shards, *summary.spare_shards, *manifest.parts.values()])
        built = open_build(folder)
        weakref.finalize(built, scratch.cleanup if scratch else int)
        return built.thesaurus


def _files_among(values: Iterable[object], earlier: list[Path]) -> list[str]:
    """The local files that arguments name, and those that earlier builds read."""
    flat = (item for v in values for item in (v if isinstance(v, list | tuple) else [v]))
    paths = (path for path in flat if isinstance(path, str | PathLike))
    files = {real_name(path) for path in paths if os.path.isfile(path)}  # noqa: PTH113
    return sorted(files.union(*(open_build(folder).manifest.inputs for folder in earlier)))


def _fitted(recipe: Recipe, corpus: CorpusSummary, given: set[str]) -> Recipe:
    """Without trees, windows take the place of syntax, unless the contexts are `given`."""
    if corpus.annotation == "triples":
        # The user has chosen the words and the contexts.
        return recipe.changed(contexts="syntax", wordlike=None if "wordlike" in given else False)
    if corpus.annotation == "parsed" or "contexts" in given:
        return recipe
    mix = {
        kind: weight
        for kind, weight in parse_mix(recipe.contexts).items()
        if not kind().needs_trees
    }
    return recipe.changed(contexts=spell_mix(mix) or "window")
