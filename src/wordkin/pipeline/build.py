"""A whole build: from files to a folder that holds a thesaurus."""

import tempfile
import weakref
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import msgspec

from wordkin.core.errors import BuildError, OptionError
from wordkin.core.executor import Executor
from wordkin.core.options import checked, pick
from wordkin.core.store import writing
from wordkin.corpus.names import local_files
from wordkin.corpus.options import ReadingOptions
from wordkin.pipeline.blend import blend_inputs, corpus_side, language_of, pin_blend, store_blend
from wordkin.pipeline.corpora import open_corpus
from wordkin.pipeline.differences import differences
from wordkin.pipeline.folder import Build, open_build
from wordkin.pipeline.manifest import holds_grid
from wordkin.pipeline.options import BuildOptions, RecipeOptions
from wordkin.pipeline.recipe import Recipe, fit_to_corpus, recipe_inputs
from wordkin.pipeline.shards import store_corpus
from wordkin.pipeline.stages import store_relations, store_thesaurus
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
    """Build a thesaurus from a corpus. The options are those of ``wordkin build``.

    Work that the output folder already holds is not done again, and the build that it holds stays
    whole until the new one is.

    Args:
        inputs: A `Corpus`, earlier build folders, or anything that `read_corpus` takes.
        output: The folder to write. Without one, the build lasts as long as the thesaurus does.
        recipe: A built-in recipe's name, a TOML file or a `Recipe`. Options override it.
        threads: Their number, or an `Executor`. The default is every core.

    Returns:
        The thesaurus. After a rebuild, its ``origin.differences`` says what changed.

    Example:
        >>> built = wk.build("my-texts/", "out", pos="NOUN", k=3)
        >>> sorted(neighbor.word for neighbor in built.similar("car"))
        ['boat', 'truck', 'van']
    """
    # Check all that was asked for before anything is written.
    choices = pick(RecipeOptions, options)
    chosen, executor = Recipe.load(recipe, **choices), Executor.of(threads)
    corpus, earlier_builds = open_corpus(inputs, **pick(ReadingOptions, options))
    pin_blend(chosen, corpus.lang or "en", executor)
    scratch = (
        tempfile.TemporaryDirectory(prefix="wordkin-", ignore_cleanup_errors=True)
        if output is None
        else None
    )
    folder = _output_folder(scratch.name if scratch else output)

    with (
        executor.within(options.get("memory"), options.get("cluster")) as executor,
        writing(folder, earlier_builds, durable=not scratch) as store,
    ):
        executor.check_shared(folder)

        # Read and parse, which shows the corpus's size and whether it has trees.
        stored, summary = store_corpus(corpus, store, executor)
        given = {name for name, value in choices.items() if value is not None}
        chosen = fit_to_corpus(chosen, summary.tokens, summary.annotation, given)
        language = language_of(stored) if chosen.blend else None
        chosen = pin_blend(chosen, language, executor)

        # Count, weigh, search, blend and relate.
        manifest = store_thesaurus(stored, summary, corpus_side(chosen), store, executor)
        manifest = store_blend(manifest, chosen, language, store, executor)
        manifest = store_relations(manifest, stored, store, executor)
        if stored.corrections:
            manifest.parts["corrections"] = stored.corrections.name
        named = inputs if isinstance(inputs, list | tuple) else [inputs]
        lists = choices.get("words"), choices.get("terms"), *blend_inputs(chosen)
        read = local_files(*corpus.inputs, *named, *recipe_inputs(recipe), *lists)
        changes = corpus.language.changes() if corpus.language else {}
        manifest = msgspec.structs.replace(
            manifest, inputs=read, language=corpus.lang, language_data=changes
        )
        built = Build(folder, manifest)

        # Writing the manifest replaces the earlier build, whose parts can then go.
        found = differences(built)
        built.manifest.write(folder)
        store.keep_only([*summary.shards, *summary.spare_shards, *manifest.parts.values()])
        thesaurus = open_build(folder).thesaurus

    if scratch:
        weakref.finalize(thesaurus.lists.scorer, scratch.cleanup)
    return replace(thesaurus, origin=replace(thesaurus.origin, differences=found))


def _output_folder(output: str | PathLike[str] | None) -> Path:
    if str(output) == "-":
        raise OptionError(
            "A build is a folder, so it cannot go to standard output. Name one with -o."
        )
    folder = Path(output or "").absolute()
    if holds_grid(folder):
        raise BuildError(f"{folder} holds a grid. Give the build a folder of its own with -o.")
    return folder
