"""Each stage of a build, run only if the store lacks its result."""

from dataclasses import replace
from functools import partial

import polars as pl
from msgspec import structs

from wordkin.core.executor import Executor
from wordkin.core.store import Store, part_name
from wordkin.core.strings import folded
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.names import common_folder
from wordkin.corpus.summary import CorpusSummary
from wordkin.counting.count_cache import cached_counts
from wordkin.counting.count_corpus import resolve_terms
from wordkin.counting.counts import Counts, view_of
from wordkin.counting.mix import parse_mix
from wordkin.counting.occurrences import stored_occurrences
from wordkin.counting.view import CountView
from wordkin.pipeline.manifest import Manifest
from wordkin.pipeline.recipe import Recipe, search_key, space_key
from wordkin.relations.network import weights_file
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.reranking import FindOccurrences
from wordkin.similarity.search import resumable_search
from wordkin.space.space import Space
from wordkin.space.space_files import load_entries, load_space, weigh_into
from wordkin.space.weigh import Weigher, weigh
from wordkin.terminology.choice import listed_terms
from wordkin.terminology.terms import Terms
from wordkin.thesaurus.thesaurus import Thesaurus
from wordkin.thesaurus.thesaurus_files import load_thesaurus, save_thesaurus


def store_counts(
    corpus: Corpus, recipe: Recipe, store: Store, executor: Executor, *, with_pairs: bool = True
) -> tuple[Counts, dict[str, str]]:
    """Store the recipe's counts, and name their parts. Cuts are applied only on reading."""
    mix, name = parse_mix(recipe.contexts), _terms_part(corpus, recipe)
    folder = store.get_or_create(
        name, lambda into: resolve_terms(recipe.terms, corpus, store, executor).save(into)
    )
    store.drop("candidates")  # only now, so that a stopped build need not find them again
    files, parts = cached_counts(corpus, list(mix), Terms.load(folder), store, executor, with_pairs)
    counts = Counts(CountView(files, mix, recipe.cuts))
    return counts, {"terms": name} | {part: part for part in parts}


def _terms_part(corpus: Corpus, recipe: Recipe) -> str:
    return part_name("terms", [source.key for source in shard_sources(corpus)], recipe.terms)


def space_of(counts: Counts, recipe: Recipe, executor: Executor) -> Space:
    return weigh(
        counts, recipe.weighting, select=recipe.select, reduce=recipe.reduce, threads=executor
    )


def thesaurus_of(
    space: Space,
    recipe: Recipe,
    executor: Executor,
    resume: tuple[Store, str] | None = None,
    find: FindOccurrences | None = None,
) -> Thesaurus:
    return resumable_search(space, recipe.measure, recipe.k, recipe.rerank, executor, resume, find)


def occurrence_finder(
    corpus: Corpus, summary: CorpusSummary, terms: Terms, store: Store, executor: Executor
) -> FindOccurrences | None:
    """Give a way to the corpus's passages. Triples have none."""
    if summary.annotation == "triples":
        return None
    return partial(stored_occurrences, corpus, summary.tokens, terms, store, executor)


def store_thesaurus(
    corpus: Corpus, summary: CorpusSummary, recipe: Recipe, store: Store, executor: Executor
) -> Manifest:
    """Count, weigh and search."""
    weighed = part_name("space", _terms_part(corpus, recipe), space_key(recipe))
    is_weighed = store.has(weighed)
    counts, parts = store_counts(corpus, recipe, store, executor, with_pairs=not is_weighed)
    view, name = view_of(counts), part_name("thesaurus", weighed, search_key(recipe))
    if not is_weighed:
        weigher = Weigher.of(view, recipe.weighting, recipe.select, recipe.reduce)
        store.put(weighed, partial(weigh_into, weigher, executor))
    # The pairs take twice the text's space, and only another cut or weighting would read them.
    parts = {stage: part for stage, part in parts.items() if not part.startswith("counts-")}
    parts["space"], space = weighed, load_space(store.path(weighed), one_at_a_time=True)
    entries = load_entries(store.path(weighed))
    listed = pl.concat(entries.values())
    is_distance = MEASURES.parse(recipe.measure)().is_distance
    if not store.has(name):
        space = replace(space, corpus_words=view.corpus_words(listed))
        find = occurrence_finder(corpus, summary, view.files.terms, store, executor)
        thesaurus = thesaurus_of(space, recipe, executor, (store, name), find)
        store.put(name, partial(save_thesaurus, thesaurus))
    removed = view.removed_words(listed).filter(pl.col("pos").is_in(CONTENT_TAGS))
    reasons = removed.group_by("reason").len().sort("len", "reason", descending=True)
    words_removed = reasons.collect().rows()
    return Manifest(
        recipe=recipe,
        corpus=summary,
        parts=parts | {"thesaurus": name},
        entries={tag: words.height for tag, words in entries.items()},
        removed={f"words {reason}": number for reason, number in words_removed} | space.removed,
        is_distance=is_distance,
        terms_not_found=_terms_not_found(listed_terms(recipe.terms), view, listed),
    )


def store_relations(
    manifest: Manifest, corpus: Corpus, store: Store, executor: Executor
) -> Manifest:
    """Find the kinds of pairs in a finished thesaurus, blended or not."""
    from wordkin.relations.find import find_relations  # it loads Numba

    parts = manifest.parts
    weights = weights_file(blended=bool(manifest.recipe.blend)).read_bytes()
    root = common_folder(manifest.corpus.files)
    name = part_name("relations", parts["thesaurus"], weights, root)
    if not store.has(name):
        thesaurus, blended = (
            load_thesaurus(store.path(parts["thesaurus"]), manifest.is_distance),
            None,
        )
        if "unblended" in parts:
            blended = thesaurus.lists
            thesaurus = load_thesaurus(store.path(parts["unblended"]), manifest.is_distance)
        terms = Terms.load(store.path(parts["terms"]))
        find = occurrence_finder(corpus, manifest.corpus, terms, store, executor)
        table = find_relations(corpus, thesaurus, terms, find, store, executor, blended)
        cited = table.pairs.with_columns(pl.col("document").str.strip_prefix(root))
        store.put(name, replace(table, pairs=cited).save)
    return structs.replace(manifest, parts=parts | {"relations": name})


def _terms_not_found(terms: list[str], view: CountView, entries: pl.DataFrame) -> dict[str, str]:
    """Say why each of the user's terms that leads to no entry has none."""
    if not terms:
        return {}
    asked = pl.DataFrame({"term": terms}).with_columns(key=folded(pl.col("term")))
    words = view.corpus_words(entries)
    missing = asked.join(words.spellings.collect(), "key", "anti", maintain_order="left")
    seen = words.others.filter(pl.col("count") > 0).sort("count", "reason")
    reasons = seen.unique("key", keep="last").collect()
    missing = missing.join(reasons, "key", "left", maintain_order="left")
    return dict(missing.select("term", pl.col("reason").fill_null("not in the corpus")).rows())
