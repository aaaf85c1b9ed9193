"""Running a grid. The corpus is parsed and counted once, and each space is weighed once."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Unpack

import polars as pl

from wordkin.core.errors import BuildError, OptionError, WordkinError
from wordkin.core.executor import Executor
from wordkin.core.files import files_in, fingerprint
from wordkin.core.options import checked, pick
from wordkin.core.registry import Variant
from wordkin.core.store import MANIFEST, Store, part_name, writing
from wordkin.corpus.corpus import Corpus, Paths
from wordkin.corpus.names import local_files
from wordkin.corpus.options import ReadingOptions
from wordkin.corpus.summary import CorpusSummary
from wordkin.counting.counts import Counts, view_of
from wordkin.counting.mix import parse_mix, spell_mix
from wordkin.evaluation.evaluate import make_task
from wordkin.evaluation.gold import Gold, Task
from wordkin.evaluation.report import Report
from wordkin.exchange.imports.opening import wordnet_thesaurus
from wordkin.exchange.output import target_of
from wordkin.grid.cells import Cell
from wordkin.grid.output import write_outputs
from wordkin.grid.plan import Plan, System, read_plan
from wordkin.grid.results import Results, save_cell
from wordkin.pipeline.blend import blend_inputs, blend_of, corpus_side, language_of, pin_blend
from wordkin.pipeline.corpora import open_corpus
from wordkin.pipeline.options import GridOptions
from wordkin.pipeline.recipe import Recipe, fit_to_corpus, search_key, space_key, unbuildable_reason
from wordkin.pipeline.shards import store_corpus
from wordkin.pipeline.stages import (
    occurrence_finder,
    space_of,
    store_counts,
    thesaurus_of,
)
from wordkin.similarity.reranking import FindOccurrences
from wordkin.space.space import Space
from wordkin.thesaurus.matching import align, vocabulary
from wordkin.thesaurus.thesaurus import Thesaurus


@checked
def run_grid(
    grid: str | Path,
    inputs: Paths | Corpus,
    output: str | PathLike[str],
    *,
    threads: int | Executor | None = None,
    **options: Unpack[GridOptions],
) -> Report:
    """Build and measure every cell of a grid, and write its tables, plots and page.

    Args:
        grid: "gamallo", "padro" or the path of a TOML file.
        inputs: The corpus: files, folders, an earlier build or a `Corpus`.
        output: The folder to write. Cells that an earlier run finished there are not built again.
        threads: The number of threads, or an executor. The default is every core.

    Returns:
        The grid's tables, with the figures of every cell.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("two.toml").write_text('choices.measure = ["cosine", "lin"]')
        >>> wk.run_grid("two.toml", "my-thesaurus", "study")["built"]
        2
    """
    if not target_of(output):
        raise OptionError("A grid is a folder, so it cannot go to standard output. Name one.")
    plan, executor, folder = read_plan(grid), Executor.of(threads), Path(output).absolute()
    systems = [system for system in plan.cells.values() if isinstance(system, System)]
    golds = {gold: gold() for system in systems for gold in system.golds}  # a bad file stops us now
    corpus, earlier = open_corpus(inputs, **pick(ReadingOptions, options))
    blends = {system.recipe.blend: system.recipe for system in systems if system.recipe.blend}
    pinned = [pin_blend(recipe, corpus.lang or "en", executor) for recipe in blends.values()]
    vectors = [path for recipe in pinned for path in blend_inputs(recipe)]
    read = local_files(*corpus.inputs, grid, *_gold_files(systems), *vectors)
    if (folder / MANIFEST).exists():
        raise BuildError(f"{folder} holds a build. Give the grid a folder of its own with -o.")
    memory, cluster = options.get("memory"), options.get("cluster")
    with executor.within(memory, cluster) as executor, writing(folder, earlier) as store:
        executor.check_shared(folder)
        corpus, summary = store_corpus(corpus, store, executor)
        results = _run(plan, corpus, summary, _Builder(store, golds, executor, language_of(corpus)))
        return replace(write_outputs(plan, summary, results, folder, executor), inputs=read)


@dataclass
class _Builder:
    store: Store
    golds: dict[Variant[Gold], Gold]
    executor: Executor
    language: str | None
    tasks: dict[tuple[Variant[Gold], str], Task] = field(default_factory=dict)

    def build(
        self, counts: Counts, find: FindOccurrences | None, systems: dict[str, System]
    ) -> Iterator[tuple[str, str | None]]:
        """Store systems that share a space. Yields each one's name, and the reason if it failed."""
        quiet = replace(self.executor, progress=None)  # the grid counts whole systems instead
        recipe = next(iter(systems.values())).recipe
        counts = Counts(replace(view_of(counts), mix=parse_mix(recipe.contexts), cuts=recipe.cuts))
        try:
            space = space_of(counts, recipe, quiet)
        except WordkinError as error:
            yield from dict.fromkeys(systems, str(error)).items()
            return
        # A word that loses all its contexts is still asked about, so that cells compare.
        words = vocabulary([counts.words])
        for name, system in systems.items():
            try:
                thesaurus = _thesaurus(space, find, system, self.language, quiet)
            except WordkinError as error:
                yield name, str(error)
            else:
                self.store.put(
                    name, partial(save_cell, thesaurus, *self._evaluate(thesaurus, system, words))
                )
                yield name, None

    def _evaluate(
        self, thesaurus: Thesaurus, system: System, words: pl.DataFrame
    ) -> tuple[dict[str, tuple[pl.DataFrame, pl.DataFrame]], list[str]]:
        evaluated, notes = {}, []
        aligned, which = (
            align(thesaurus, words),
            fingerprint(words.hash_rows().to_numpy().tobytes()),
        )
        for gold in system.golds:
            try:
                if (gold, which) not in self.tasks:
                    self.tasks[gold, which] = make_task(str(gold), self.golds[gold], words)
            except OptionError as error:
                notes.append(str(error))
                continue
            task = self.tasks[gold, which]
            items = task.results(aligned)
            evaluated[str(gold)] = items, task.figures(items)
            notes.append(f"{gold}: {task.note}")
            if not items["coverage"].sum():
                notes.append(f"The corpus is too small: no item of {gold} is covered.")
        return evaluated, notes


def _thesaurus(
    space: Space,
    find: FindOccurrences | None,
    system: System,
    language: str | None,
    executor: Executor,
) -> Thesaurus:
    if not system.wordnet:
        own = thesaurus_of(space, corpus_side(system.recipe), executor, find=find)
        return blend_of(own, system.recipe, language, executor)
    if len(system.recipe.pos) != 1:
        raise OptionError("A WordNet thesaurus is of one part of speech: set pos to NOUN or VERB.")
    (pos,), file = system.recipe.pos, system.wordnet_file
    return wordnet_thesaurus(
        space.parts[pos].words,
        system.wordnet,
        pos=pos,
        k=system.recipe.k,
        file=file,
        threads=executor,
    )


def _run(plan: Plan, corpus: Corpus, summary: CorpusSummary, builder: _Builder) -> Results:
    store, executor = builder.store, builder.executor

    def fitted(system: System) -> Recipe:
        recipe = fit_to_corpus(system.recipe, summary.tokens, summary.annotation, system.given)
        return pin_blend(recipe, builder.language, executor)

    planned = {
        cell: replace(system, recipe=fitted(system))
        for cell, system in plan.cells.items()
        if isinstance(system, System)
    }
    names = _part_names(planned, summary)
    systems = {names[cell]: system for cell, system in planned.items()}
    failed = {
        name: why
        for name, s in systems.items()
        if (why := unbuildable_reason(s.recipe, summary.annotation))
    }
    finished = {name for name in systems if name in failed or store.has(name)}
    report = executor.progress or (lambda *_: None)
    kept = [*summary.shards, *summary.spare_shards, *systems]
    possible = {name: system for name, system in systems.items() if name not in failed}
    # Terms change what a word is, so only they call for another pass over the corpus.
    for alike in _grouped(possible, lambda recipe: recipe.terms):
        recipes = [system.recipe for system in alike.values()]
        kinds = {kind: 1.0 for recipe in recipes for kind in parse_mix(recipe.contexts)}
        every = Recipe(contexts=spell_mix(kinds), terms=recipes[0].terms)
        counts, parts = store_counts(corpus, every, store, executor)
        kept += parts.values()
        terms = view_of(counts).files.terms
        find = occurrence_finder(corpus, summary, terms, store, replace(executor, progress=None))
        report("Building systems", len(finished), len(systems))
        pending = {name: system for name, system in alike.items() if name not in finished}
        for sharing in _grouped(pending, space_key):
            for name, reason in builder.build(counts, find, sharing):
                failed |= {name: reason} if reason else {}
                finished.add(name)
                report("Building systems", len(finished), len(systems))
    store.keep_only(kept)
    folders = {cell: store.path(name) for cell, name in names.items() if name not in failed}
    skipped = {
        cell: system if isinstance(system, str) else failed[names[cell]]
        for cell, system in plan.cells.items()
        if cell not in folders
    }
    return Results(plan.axes, folders, skipped)


def _part_names(systems: dict[Cell, System], corpus: CorpusSummary) -> dict[Cell, str]:
    """Name each cell's stored part by its corpus, its settings and its gold files' contents."""
    contents = cache(lambda file: [fingerprint(path.read_bytes()) for path in files_in(Path(file))])
    names = {}
    for cell, system in systems.items():
        golds = [contents(file) for file in _gold_files([system])]
        recipe = space_key(system.recipe), search_key(system.recipe), system.recipe.terms
        choices = recipe, system.wordnet, [gold.key for gold in system.golds]
        names[cell] = part_name("cell", corpus.shards, choices, golds)
    return names


def _gold_files(systems: Iterable[System]) -> Iterator[str]:
    for system in systems:
        files = [system.wordnet_file, *(gold.settings.get("file") for gold in system.golds)]
        yield from filter(None, files)


def _grouped(
    systems: dict[str, System], choices: Callable[[Recipe], object]
) -> Iterable[dict[str, System]]:
    """Group the systems whose recipes agree on some choices."""
    groups: dict[str, dict[str, System]] = {}
    for name, system in systems.items():
        groups.setdefault(fingerprint(choices(system.recipe)), {})[name] = system
    return groups.values()
