"""The table of corrections: learning it from a corpus's usage, and applying it to tokens."""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.correction import entries
from wordkin.annotation.correction.inflections import checked_lemmas
from wordkin.annotation.correction.usage import Usage, beside
from wordkin.annotation.language import Language
from wordkin.core.coded_tokens import Tokens
from wordkin.core.packed import Packed
from wordkin.core.strings import codes
from wordkin.core.tokens import RELATIONS, TAGS, UPOS, is_among

VERSION = 5  # raised with any change to the code that changes a correction


def learn_corrections(usage: Usage, language: Language) -> pl.DataFrame:
    """List the new lemma and upos for a form and the tag that it `was` given.

    A name beside another stays as it is, if that one has no correction or is `in_names` in prose.
    But a correction for `anywhere` always holds.
    """
    count = pl.col("count")
    lower = pl.col("form").str.to_lowercase()
    words = usage.uses.with_columns(lower=lower, was="upos", guess="lemma")
    acronyms, words = entries.split_acronyms(words, language.code)
    words = entries.without_plain_names(entries.without_false_inflections(words))
    if language.inflections.endings:  # or else the model's lemmas cannot be bettered
        words = checked_lemmas(words, language)
        words = entries.without_false_verbs(words, language.inflections.participle)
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


def apply_corrections(tokens: Tokens, corrections: pl.DataFrame) -> Tokens:
    """Give the types their corrected lemmas and tags. The result is not to be corrected again."""
    before, packed = tokens.types, tokens.type_codes
    keys = before.select("form", was="upos").with_row_index("type")
    listed = pl.col("form").hash().is_in(corrections["form"].hash().implode())  # few are
    own = keys.filter(listed).join(corrections, ["form", "was"])
    changed, name = own["type"].to_numpy(), (before["upos"] == "PROPN").to_numpy()

    # The names that stay as they are move to copies of their types.
    firm, stays = name.copy(), np.zeros_like(name)
    firm[changed] &= own["in_names"].to_numpy()
    stays[changed] = name[changed] & ~own["anywhere"].to_numpy()
    rare = packed.rare.copy()
    moved = stays[rare] & beside(firm[rare], packed.rare_rows, tokens)
    copied, numbers, counts = np.unique(rare[moved], return_inverse=True, return_counts=True)
    rare[moved] = before.height + numbers

    left, tag = before["count"].to_numpy().copy(), codes(before["upos"]).copy()
    left[copied] -= counts
    tag[changed] = codes(own["upos"])
    corrected = np.zeros_like(name)
    corrected[changed] = True
    after = before.with_columns(
        lemma=before["lemma"].clone().scatter(changed, own["lemma"]),
        upos=pl.Series(tag).cat.to(UPOS),
        count=left,
        corrected=corrected,
    )
    types = pl.concat(
        [after, before[copied].with_columns(count=counts, corrected=False)], rechunk=True
    )
    rest = tokens.arcs, tokens.arc_codes, tokens.sentence_starts, tokens.sentence_documents
    return _CorrectedTokens(types, Packed(packed.codes, rare), *rest)


class _CorrectedTokens(Tokens):
    """Tokens whose types say whether they were `corrected`."""

    @cached_property
    def relation(self) -> NDArray[np.uint8]:
        """Give a corrected modifier the relation that suits its tag."""
        relation = super().relation
        rows = np.flatnonzero(is_among(relation, RELATIONS, "amod", "compound", "nummod"))
        rows = rows[self.types["corrected"].to_numpy()[self.type[rows]]]
        relation[rows[is_among(self.tag[rows], TAGS, "ADJ")]] = RELATIONS.index("amod")
        nouns = is_among(self.tag[rows], TAGS, "NOUN", "PROPN")
        relation[rows[nouns]] = RELATIONS.index("compound")
        return relation

    def save(self, folder: Path) -> None:
        Tokens.of(self.table).save(folder)
