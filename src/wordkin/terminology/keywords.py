"""Ranking a corpus's words and terms: against general language, or against another corpus."""

from pathlib import Path

import polars as pl

from wordkin.core.files import load_table

_FREQUENCIES = Path(__file__).with_name("data") / "frequencies.parquet"
# How much keyness weighs beside frequency, and what is left of a score for each function word.
KEYNESS_POWER, FUNCTION_WORD_FACTOR = 0.8, 0.35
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

    A term scores high if it is frequent, mostly a whole phrase, and made of words that are all
    more common here than in `general` language. `words` has the corpus's count of each `lemma`,
    and whether it `is_content`. Where nothing is known of the language, no word has keyness.
    """
    parts = terms.select(
        term=pl.int_range(pl.len()), lemma=pl.col("key").str.split(" "), own="count"
    )
    parts = parts.explode("lemma").join(words, "lemma", "left", maintain_order="left")
    parts = parts.join(general, "lemma", "left", maintain_order="left")
    rate, usual = pl.max_horizontal("count", "own") * 1e6 / tokens, pl.col("general").fill_null(0)
    content = pl.col("is_content").fill_null(True) & (usual < _FUNCTION_WORD_RATE)
    ratio = keyness(rate, usual) if general.height else rate * 0 + 1
    # The harmonic mean is near the least of the words' keyness.
    factors = (
        parts.with_columns(content=content, inverse=1 / ratio)
        .group_by("term")
        .agg(
            mean=(1 / pl.col("inverse").filter("content").mean()).fill_null(1),
            minor=(~pl.col("content")).sum(),
        )
        .sort("term")
    )
    uses = (terms["count"] + terms["free"].clip(0, terms["count"])) / 2
    return uses * factors["mean"] ** KEYNESS_POWER * FUNCTION_WORD_FACTOR ** factors["minor"]
