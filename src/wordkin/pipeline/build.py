"""A whole build: from files to a folder that holds a thesaurus."""

import tempfile
import weakref
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import msgspec

from wordkin.core.errors import BuildError
from wordkin.core.executor import Executor
from wordkin.core.options import checked, pick
from wordkin.core.store import writing
from wordkin.corpus.names import local_files
from wordkin.corpus.options import ReadingOptions
from wordkin.pipeline.corpora import open_corpus
from wordkin.pipeline.folder import open_build
from wordkin.pipeline.manifest import holds_grid
from wordkin.pipeline.options import BuildOptions, RecipeOptions
from wordkin.pipeline.recipe import Recipe, fit_to_corpus, recipe_inputs
from wordkin.pipeline.shards import store_corpus
from wordkin.pipeline.stages import store_thesaurus
from wordkin.thesaurus.thesaurus import Thesaurus


@checked
def build(
    inputs: Any = None,
    output: str | PathLike[str] | None = None,
    *,
    recipe: str | Path | Recipe = "default",
    threads: int | Executor | None = None,
    **options: Unpack[BuildOptions],
) -> Thesaurus:
    """Build a thesaurus from a `Corpus`, an earlier build folder, or what `read_corpus` takes.

    `options` are the fields of `Recipe`, which override it, and those of `read_corpus`. Without an
    `output` folder, the build lasts as long as the thesaurus does. `memory` is a limit such as
    "4GB". `cluster` is a Dask scheduler's address, or a `distributed.Client`.
    """
    reading, choices = pick(ReadingOptions, options), pick(RecipeOptions, options)
    chosen, executor = Recipe.load(recipe, **choices), Executor.of(threads)
    corpus, earlier = open_corpus(inputs, **reading)
    named = inputs if isinstance(inputs, list | tuple) else [inputs]
    scratch = None
    if output is None:
        scratch = tempfile.TemporaryDirectory(prefix="wordkin-", ignore_cleanup_errors=True)
    folder = Path(scratch.name if scratch else str(output)).absolute()
    if holds_grid(folder):
        raise BuildError(f"{folder} holds a grid. Give the build a folder of its own with -o.")
    with (
        executor.within(options.get("memory"), options.get("cluster")) as executor,
        writing(folder, earlier, durable=not scratch) as store,
    ):
        executor.check_shared(folder)
        stored, summary = store_corpus(corpus, store, executor)
        given = {name for name, value in options.items() if value is not None}
        chosen = fit_to_corpus(chosen, summary.tokens, summary.annotation, given)
        manifest = store_thesaurus(stored, summary, chosen, store, executor)
        lists = options.get("words"), options.get("terms")
        read = local_files(*corpus.inputs, *named, *recipe_inputs(recipe), *lists)
        msgspec.structs.replace(manifest, inputs=read, language=corpus.lang).write(folder)
        store.keep_only([*summary.shards, *summary.spare_shards, *manifest.parts.values()])
        thesaurus = open_build(folder).thesaurus
        if scratch:
            weakref.finalize(thesaurus.lists.scorer, scratch.cleanup)
        return thesaurus
