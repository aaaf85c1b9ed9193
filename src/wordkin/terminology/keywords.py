"""Ranking a corpus's words and terms: against general language, or against another corpus."""

from pathlib import Path

import polars as pl

from wordkin.core.files import load_table

_FREQUENCIES = Path(__file__).with_name("data") / "frequencies.parquet"
# How much keyness and cohesion weigh beside frequency.
KEYNESS_POWER, COHESION_POWER = 0.6, 0.25
# What is left of a score for each function word or symbol, for each content word after the second,
# and if the term is never a whole phrase.
MINOR_WORD_FACTOR, LENGTH_FACTOR, NESTED_FACTOR = 0.25, 0.7, 0.1
_SPELLED = r"\p{L}[\p{L}\p{M}]{2}|\p{Lo}"
# Nothing but a function word has so many uses in a million words of general language.
_FUNCTION_WORD_RATE = 2000


def keyness(rate: pl.Expr, reference: pl.Expr) -> pl.Expr:
    """Compare two rates of uses in a million. Adding 1 keeps rare words from ranking first."""
    return (rate + 1) / (reference + 1)


def general_rates(lang: str | None, words: pl.DataFrame) -> pl.DataFrame:
    """Give a language's common words as `lemma`, with their `general` uses in a million.

    If the language is not known, take the one that has most of some words' uses, if any has half.
    """
    table = load_table(_FREQUENCIES).rename({"word": "lemma"})
    if lang is None:
        known = words.join(table, "lemma").group_by("lang").agg(pl.sum("count"))
        most = known.filter(2 * pl.col("count") > words["count"].sum()).sort("count", "lang")
        lang = most["lang"][-1] if most.height else ""
    return table.filter(lang=lang).select("lemma", general=10 ** (pl.col("zipf_tenths") / 10 - 3))


def termhood(
    terms: pl.DataFrame, words: pl.DataFrame, general: pl.DataFrame, tokens: int
) -> pl.Series:
    """Score terms, which have a `key` of lemmas, a `count` and their `free` uses.

    A term scores high if it is frequent, often a whole phrase, and made of words that seldom occur
    apart and are all more common here than in `general` language. `words` has the corpus's count of
    each `lemma`, and whether it `is_content`. Without `general` words, none has keyness.
    """
    lemma = pl.col("key").str.split(" ")
    parts = terms.select(term=pl.int_range(pl.len()), lemma=lemma, own="count").explode("lemma")
    for table in (words, general):
        parts = parts.join(table, "lemma", "left", maintain_order="left")
    count, usual = pl.max_horizontal("count", "own"), pl.col("general").fill_null(0)
    content = pl.col("is_content").fill_null(True) & (usual < _FUNCTION_WORD_RATE)
    parts = parts.select(
        "term",
        content=content,
        minor=~(content & pl.col("lemma").str.contains(_SPELLED)),
        inverse=1 / keyness(count * 1e6 / tokens, usual) if general.height else pl.lit(1.0),
        share=pl.col("own") / count.clip(1),
    )
    # The harmonic mean is near the least of the words' keyness.
    mean = (1 / pl.col("inverse").filter("content").mean()).fill_null(1)
    factor = mean**KEYNESS_POWER * pl.max("share") ** COHESION_POWER
    factor *= MINOR_WORD_FACTOR ** pl.sum("minor") * LENGTH_FACTOR ** (
        pl.sum("content").clip(2) - 2
    )
    factors = parts.group_by("term", maintain_order=True).agg(factor=factor)["factor"]
    free = pl.min_horizontal("free", "count")
    uses = (pl.col("count") + free) / 2 * pl.when(free > 0).then(1).otherwise(NESTED_FACTOR)
    return terms.select(uses).to_series() * factors
