"""Headings, titles and codes, which treebanks have few of, made from their sentences."""

import string

import numpy as np
import polars as pl

from wordkin.annotation.tagger import FINE_TAGS
from wordkin.annotation.titles import MINOR
from wordkin.training.treebank import joined

# The shares of noun phrases that become headings, of short sentences that become titles, and of
# nouns that become codes.
HEADINGS, TITLES, CODES = 0.12, 0.15, 0.006
LONGEST = 14  # words
# A and a stand for any letter, and 9 for any digit.
CODE_SHAPES = "a99 A99 A9 9A AA-9 AA9 AAA9 AA99 Aaa9 Aaa-9 AAA-9 A9A9 aAA9 AAA9A AA999 A++ A#"


def with_derived(words: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Add sentences that are marked as `derived`. Each keeps the fold of its source."""
    random = np.random.default_rng(seed)
    phrases = _sample(_noun_phrases(words), HEADINGS, random)
    in_title_case = pl.col("sentence") % 2 == 0
    parts = [
        words,
        phrases.filter(~in_title_case),
        _title_case(phrases.filter(in_title_case)),
        _title_case(_sample(_short_sentences(words), TITLES, random)),
        _with_codes(words, random),
    ]
    return joined([part.with_columns(derived=i > 0) for i, part in enumerate(parts)])


def _tagged(*tags: str) -> pl.Expr:
    named = [i for i, tag in enumerate(FINE_TAGS) if {tag, tag.split(".")[0]} & set(tags)]
    return pl.col("tag").is_in(named)


def _sample(words: pl.DataFrame, share: float, random: np.random.Generator) -> pl.DataFrame:
    sentence = words["sentence"].to_numpy()
    return words.filter((random.random(sentence.max(initial=0) + 1) < share)[sentence])


def _noun_phrases(words: pl.DataFrame) -> pl.DataFrame:
    """Make a sentence of each run of words such as "early history of the Roman army"."""
    noun = _tagged("NOUN", "PROPN")
    opens = noun | _tagged("ADJ", "VERB.Mod")
    inside = opens | _tagged("ADP.Noun", "CCONJ.Near", "DET")
    runs = words.with_columns(sentence=pl.struct("sentence", inside).rle_id().cast(pl.UInt32))
    runs = runs.filter(inside)
    run = pl.col("sentence")
    started = pl.when(opens).then(run).forward_fill() == run
    unfinished = pl.when(noun).then(run).backward_fill() == run
    runs = runs.filter(started, unfinished)
    return runs.filter(pl.len().over("sentence").is_between(2, LONGEST))


def _short_sentences(words: pl.DataFrame) -> pl.DataFrame:
    stop = pl.col("sentence").is_last_distinct() & _tagged("PUNCT")
    return words.filter(pl.len().over("sentence") <= LONGEST, ~stop)


def _title_case(words: pl.DataFrame) -> pl.DataFrame:
    form = pl.col("form")
    minor = pl.lit(pl.Series(MINOR[words["upos"].to_physical()])) & (form.str.len_chars() <= 4)
    # A third of the titles capitalise every word.
    plain = minor & ~pl.col("sentence").is_first_distinct() & (pl.col("sentence") % 3 != 0)
    capitalised = form.str.head(1).str.to_uppercase() + form.str.slice(1)
    return words.with_columns(pl.when(plain).then(form).otherwise(capitalised))


def _with_codes(words: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Copy some sentences with a made-up code in the place of a singular noun."""
    singular = words.select(_tagged("NOUN") & ~pl.col("form").str.ends_with("s")).to_series()
    rows = np.flatnonzero(singular.to_numpy() & (random.random(words.height) < CODES))
    choices = {"A": string.ascii_uppercase, "a": string.ascii_lowercase, "9": string.digits}
    codes = [
        "".join(random.choice(list(choices.get(sign, sign))) for sign in shape)
        for shape in random.choice(CODE_SHAPES.split(), len(rows))
    ]
    changed = words.with_columns(
        words["form"].clone().scatter(rows, pl.Series(codes, dtype=pl.String))
    )
    return changed.filter(pl.col("sentence").is_in(words["sentence"].gather(rows).implode()))
