"""Each stage of a build, run only if the store lacks its result."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import polars as pl

from wordkin.core.executor import Executor
from wordkin.core.storage import fingerprint
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.corpus.corpus import Corpus
from wordkin.counting.counts import Counts, tally_corpus
from wordkin.counting.mix import parse_mix
from wordkin.counting.storing import load_pairs, save_pairs
from wordkin.counting.tally import Tally
from wordkin.lab.manifest import CorpusSummary, Manifest
from wordkin.lab.recipe import Recipe
from wordkin.lab.store import Store
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search import search
from wordkin.space.space import Space
from wordkin.space.storing import load_space, save_space
from wordkin.space.weigh import NO_CONTEXTS, weigh
from wordkin.thesaurus.lookup import Lexicon
from wordkin.thesaurus.storing import save_thesaurus
from wordkin.thesaurus.thesaurus import Thesaurus

# Raised with any change to the code that changes a stage's result, so that none is reused.
_METHODS_VERSION = 1


def store_counts(
    corpus: Corpus, recipe: Recipe, store: Store, executor: Executor
) -> tuple[Counts, dict[str, str]]:
    """The recipe's counts, and the names of their parts. Cuts are applied only on reading."""
    mix = parse_mix(recipe.contexts)
    words = part_name("words", [source.key for source in corpus.sources()])
    names = {variant: part_name("counts", words, str(variant)) for variant in mix}
    missing = [variant for variant in mix if not store.has(names[variant])]
    has_words = store.has(words)
    if missing or not has_words:
        tally = tally_corpus(corpus, missing, executor)
        saves = {names[v]: partial(save_pairs, tally.pairs[str(v)]) for v in missing}
        if not has_words:
            saves[words] = partial(_save_words, tally)
        list(executor.map(lambda name: store.put(name, saves[name]), list(saves), "Storing counts"))
    tables = (pl.read_parquet(store.path(words) / name, glob=False) for name in _WORD_TABLES)
    pairs = {str(variant): load_pairs(store.path(name)) for variant, name in names.items()}
    parts = {"words": words} | {f"counts: {variant}": name for variant, name in names.items()}
    return Counts(Tally(next(tables), next(tables), pairs), mix, recipe.cuts), parts


_WORD_TABLES = ("vocabulary.parquet", "forms.parquet")


def _save_words(tally: Tally, folder: Path) -> None:
    for table, name in zip((tally.vocabulary, tally.forms), _WORD_TABLES, strict=True):
        table.write_parquet(folder / name, compression="lz4")


def space_choices(recipe: Recipe) -> tuple[object, ...]:
    """The choices that a space depends on."""
    return recipe.contexts, asdict(recipe.cuts), recipe.weighting, recipe.select, recipe.reduce


def space_of(counts: Counts, recipe: Recipe, executor: Executor) -> Space:
    return weigh(
        counts, recipe.weighting, select=recipe.select, reduce=recipe.reduce, threads=executor
    )


def thesaurus_of(space: Space, recipe: Recipe, executor: Executor) -> Thesaurus:
    return search(space, recipe.measure, recipe.k, threads=executor)


def store_thesaurus(
    corpus: Corpus, summary: CorpusSummary, recipe: Recipe, store: Store, executor: Executor
) -> Manifest:
    """Count, weigh and search."""
    counts, parts = store_counts(corpus, recipe, store, executor)
    parts["space"] = part_name("space", parts["words"], space_choices(recipe))
    parts["thesaurus"] = part_name("thesaurus", parts["space"], recipe.measure, recipe.k)
    if not store.has(parts["space"]):
        store.put(parts["space"], partial(save_space, space_of(counts, recipe, executor)))
    space = load_space(store.path(parts["space"]))
    entries = pl.concat([vectors.words for vectors in space.parts.values()])
    lexicon = _lexicon(counts, entries)
    if not store.has(parts["thesaurus"]):
        thesaurus = replace(thesaurus_of(space, recipe, executor), lexicon=lambda: lexicon)
        store.put(parts["thesaurus"], partial(save_thesaurus, thesaurus))
    reasons = lexicon.removed.filter(pl.col("pos").is_in(CONTENT_TAGS)).group_by("reason").len()
    words_removed = reasons.sort("len", "reason", descending=True).collect().rows()
    return Manifest(
        recipe=recipe,
        corpus=summary,
        parts=parts,
        entries={tag: vectors.words.height for tag, vectors in space.parts.items()},
        removed={f"words {reason}": number for reason, number in words_removed} | space.removed,
        is_distance=MEASURES.parse(recipe.measure)().closing.distance,
    )


def _lexicon(counts: Counts, entries: pl.DataFrame) -> Lexicon:
    removed = counts.judged.join(entries, on=["word", "pos"], how="anti", maintain_order="left")
    removed = removed.select("word", "pos", "count", pl.col("reason").fill_null(NO_CONTEXTS))
    forms = counts.tally.forms.join(entries, on=["word", "pos"], how="semi", maintain_order="left")
    return Lexicon(forms.lazy(), removed.lazy())


def part_name(kind: str, *inputs: object) -> str:
    return f"{kind}-{fingerprint(_METHODS_VERSION, *inputs)}"
