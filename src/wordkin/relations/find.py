"""Finding a build's relations: abbreviations and variants first, and then the other kinds."""

from functools import partial
from itertools import chain

import polars as pl

from wordkin.annotation.language import Language, VariantPatterns, language
from wordkin.core.executor import Executor
from wordkin.core.store import Store
from wordkin.core.sums import summed_in_turn
from wordkin.corpus.corpus import Corpus, shard_sources
from wordkin.corpus.shard import Annotation
from wordkin.corpus.sources import Source
from wordkin.relations.equivalents import abbreviation_rows, variant_rows, vocabulary
from wordkin.relations.kinds import kind_rows
from wordkin.relations.survey import Survey
from wordkin.similarity.reranking import FindOccurrences
from wordkin.terminology import abbreviations, variants
from wordkin.terminology.function_words import likeliest_language
from wordkin.terminology.terms import Terms
from wordkin.thesaurus.lists import Lists
from wordkin.thesaurus.relations import PAIRS, RelationTable
from wordkin.thesaurus.thesaurus import Thesaurus

_TELLING_FORMS = 2000


def find_relations(
    corpus: Corpus,
    thesaurus: Thesaurus,
    terms: Terms,
    find_occurrences: FindOccurrences | None,
    store: Store,
    executor: Executor,
    blended: Lists | None = None,
) -> RelationTable:
    """Find the relations among a corpus's words, given its own thesaurus and any blend of that."""
    own = corpus.language or _likeliest_language(thesaurus)
    pairs, forms = _spelled_otherwise(corpus, thesaurus, own.variants, store, executor)
    occurrences = find_occurrences(thesaurus.words, 0) if find_occurrences else None
    survey = Survey.of(
        corpus, thesaurus.lists, terms, occurrences, own.relations, executor, store, blended
    )
    spelled = pl.concat([PAIRS.to_frame(), *pairs], how="diagonal_relaxed")
    return RelationTable.of([spelled, kind_rows(survey, corpus, spelled, executor)], forms)


def _likeliest_language(thesaurus: Thesaurus) -> Language:
    """Tell a corpus's language by its function words, or else take it for English."""
    assert thesaurus.corpus_words
    every = pl.concat([thesaurus.corpus_words.spellings, thesaurus.corpus_words.others])
    common = every.select("count", word="form").top_k(_TELLING_FORMS, by=["count", "word"])
    likeliest = likeliest_language(common.collect())
    return likeliest if likeliest.code else language("en")


def _spelled_otherwise(
    corpus: Corpus,
    thesaurus: Thesaurus,
    patterns: VariantPatterns,
    store: Store,
    executor: Executor,
) -> tuple[list[pl.DataFrame], list[pl.DataFrame]]:
    """Find the pairs and forms of abbreviations and variants."""
    spellings = variants.propose(vocabulary(thesaurus), patterns)
    task = partial(_search, store, spellings["spelling"])
    found = executor.map(task, shard_sources(corpus), "Finding variants", corpus.shard_count)
    results = filter(None, found)
    if not (first := next(results, None)):
        return [], []
    definitions, contexts = summed_in_turn(
        chain([first], results), _added, lambda tables: sum(map(len, tables))
    )
    rows = [
        abbreviation_rows(abbreviations.meanings(definitions), thesaurus),
        variant_rows(variants.judge(spellings, contexts, patterns), thesaurus),
    ]
    return [pairs for pairs, _ in rows], [forms for _, forms in rows]


def _search(
    store: Store, spellings: pl.Series, source: Source
) -> tuple[pl.DataFrame, pl.DataFrame] | None:
    """Find a shard's definitions, and the contexts of some spellings. Triples have neither."""
    shard = source.load()
    if shard.annotation is Annotation.TRIPLES:
        return None
    found = abbreviations.stored_definitions(store, source.key, shard.tokens)
    documents = shard.documents["name"].gather(shard.tokens.document[found["start"].to_numpy()])
    found = found.with_columns(document=documents, count=pl.lit(1, pl.Int64))
    return abbreviations.summarize(found), variants.count_contexts(shard.tokens, spellings)


def _added(results: list[tuple[pl.DataFrame, pl.DataFrame]]) -> tuple[pl.DataFrame, pl.DataFrame]:
    definitions, contexts = (pl.concat(tables) for tables in zip(*results, strict=True))
    return abbreviations.summarize(definitions), contexts.group_by("spelling", "context").sum()
