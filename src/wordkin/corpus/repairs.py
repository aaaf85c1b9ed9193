"""Filling what annotated input leaves out: lemmas, tags and trees."""

from collections import Counter

import numpy as np
import polars as pl

from wordkin.core.strings import from_codes, normalized
from wordkin.core.tokens import NONE
from wordkin.corpus.columns import Column
from wordkin.corpus.formats.base import Reading


def lemmas_or_forms(lemma: Column, form: Column, upos: pl.Series, notes: Counter[str]) -> pl.Series:
    """A missing lemma's form stands in for it, in lower case unless it is a name."""
    missing = lemma.each(lambda s: s.is_in([NONE, ""])) & form.each(lambda s: s != NONE)
    if not missing.any():
        return lemma.coded()
    notes["missing lemmas replaced by their forms"] += int(np.count_nonzero(missing))
    strings = pl.concat([lemma.strings, form.strings, form.strings.str.to_lowercase()])
    stand_ins = form.codes + len(lemma.strings) + (upos != "PROPN").to_numpy() * len(form.strings)
    return from_codes(np.where(missing, stand_ins, lemma.codes), normalized(strings))


def completed(table: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """Give trees to the tagged sentences that have none, and leave the others as they are."""
    if not (table["relation"] == NONE).any():
        return table
    bare = table.select(
        ((pl.col("relation") == NONE).all() & (pl.col("upos") != NONE).any()).over("sentence")
    ).to_series()
    if not bare.any():
        return table
    tagged = table.filter(bare).with_columns(pl.col("sentence").rle_id())
    parsed, rows = reading.parser.attach(tagged), bare.arg_true()
    return table.with_columns(
        table[name].clone().scatter(rows, parsed[name]) for name in ("head", "relation")
    )
