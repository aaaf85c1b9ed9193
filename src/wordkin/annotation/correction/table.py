"""The table of corrections: learning it from a corpus's usage, and applying it to tokens."""

import numpy as np
import polars as pl

from wordkin.annotation.correction import entries
from wordkin.annotation.correction.inflections import checked_lemmas
from wordkin.annotation.correction.usage import Usage, beside
from wordkin.annotation.language import Language
from wordkin.core.arrays import Array
from wordkin.core.strings import codes, distinct, from_codes
from wordkin.core.tokens import DICTIONARY, RELATION, RELATIONS, TAGS, UPOS, is_among

VERSION = 4  # raised with any change to the code that changes a correction


def learn_corrections(usage: Usage, language: Language) -> pl.DataFrame:
    """List the new lemma and upos for a form and the tag that it `was` given.

    A name beside another stays as it is, if that one has no correction or is `in_names` in prose.
    But a correction for `anywhere` always holds.
    """
    count = pl.col("count")
    lower = pl.col("form").str.to_lowercase()
    words = usage.uses.with_columns(lower=lower, was="upos", guess="lemma")
    acronyms, words = entries.split_acronyms(words, language.code)
    words = entries.without_plain_names(words)
    words = entries.without_false_verbs(checked_lemmas(words, language))
    words = entries.without_case_splits(words, language.code)
    parts = [entries.without_slips(words), entries.joined_acronyms(acronyms, usage.company)]
    changed = (pl.col("lemma") != pl.col("guess")) | (pl.col("upos") != pl.col("was"))
    in_names = count > pl.col("alone")
    return pl.concat(
        part.filter(changed).select(
            "form", "was", "lemma", "upos", anywhere=anywhere, in_names=in_names
        )
        for part, anywhere in zip(parts, (False, True), strict=True)
    ).sort("form", "was")


def apply_corrections(tokens: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """Give tokens their corrected lemmas and tags. The result is not to be corrected again."""
    tokens = tokens.drop(DICTIONARY)
    forms = distinct(tokens["form"])
    own = corrections.join(forms.to_frame("form").with_row_index("code"), "form")
    row_of = np.full(len(forms) * len(TAGS), -1, np.int32)
    row_of[own["code"].to_numpy() * len(TAGS) + codes(own["was"])] = np.arange(own.height)
    tag = codes(tokens["upos"])
    row = row_of.take(codes(tokens["form"]).astype(np.uint32) * np.uint32(len(TAGS)) + tag)
    at = np.flatnonzero(row >= 0)
    anywhere, in_names = (own[name].to_numpy()[row[at]] for name in ("anywhere", "in_names"))
    name = is_among(tag, TAGS, "PROPN")
    firm = name.copy()
    firm[at] &= in_names
    at = at[anywhere | ~(name & beside(firm, tokens))[at]]
    if not len(at):
        return tokens
    lemmas = distinct(tokens["lemma"])
    lemma, tag = codes(tokens["lemma"]).astype(np.uint32), tag.copy()
    lemma[at] = len(lemmas) + row[at]
    tag[at] = codes(own["upos"])[row[at]]
    return tokens.with_columns(
        lemma=from_codes(lemma, pl.concat([lemmas, own["lemma"]])),
        upos=pl.Series(tag).cat.to(UPOS),
        relation=_with_modifiers(tokens["relation"], at, tag[at]),
    )


def _with_modifiers(relations: pl.Series, at: Array, tags: Array) -> pl.Series:
    """Let the modifiers among the corrected rows have the relation that suits their tag."""
    relation = codes(relations).copy()
    modifies = is_among(relation[at], RELATIONS, "amod", "compound", "nummod")
    relation[at[modifies & is_among(tags, TAGS, "ADJ")]] = RELATIONS.index("amod")
    relation[at[modifies & is_among(tags, TAGS, "NOUN", "PROPN")]] = RELATIONS.index("compound")
    return pl.Series(relation).cat.to(RELATION)
