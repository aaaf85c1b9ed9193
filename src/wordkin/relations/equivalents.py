"""Abbreviations and spelling variants as rows of the relation table, tied to their entries."""

import polars as pl

from wordkin.core.tokens import NONE
from wordkin.thesaurus.relations import form_keys
from wordkin.thesaurus.thesaurus import Thesaurus

# WordNet confirms so many of the variants that it has among tuning words, however sure they seem.
_SUREST_VARIANT = 0.98
_WORD = (pl.col("word"), pl.col("pos").cast(pl.String), pl.col("count").cast(pl.Int64))


def vocabulary(thesaurus: Thesaurus) -> pl.DataFrame:
    """List the corpus's words as word, pos, count and listed (whether it has an entry)."""
    assert thesaurus.corpus_words
    removed = thesaurus.corpus_words.removed.select(*_WORD, listed=False).collect()
    return pl.concat([thesaurus.words.select(*_WORD, listed=True), removed])


def abbreviation_rows(
    meanings: pl.DataFrame, thesaurus: Thesaurus
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Turn `abbreviations.meanings` into pairs and forms."""
    assert thesaurus.corpus_words
    uses = thesaurus.corpus_words.spellings.filter(pl.col("reason").is_null()).collect()
    uses = uses.group_by("form", "word", "pos").agg(uses=pl.col("count").sum())
    meanings = meanings.with_row_index()

    def entries(spellings: str, fits: pl.Expr) -> pl.DataFrame:
        """Find the entry that most uses of one side's spellings have."""
        written = meanings.select("index", written=spellings).explode("written")
        found = written.join(uses, left_on=pl.col("written").str.to_lowercase(), right_on="form")
        found = (
            found.filter(fits).sort(-pl.col("uses"), "word", "pos").unique("index", keep="first")
        )
        return meanings.select("index").join(found, "index", "left", maintain_order="left")

    word, written = pl.col("word"), pl.col("written")
    # "CAT" is not "cat", unless all its uses were counted so, as they are in untagged text.
    every = pl.concat([thesaurus.corpus_words.spellings, thesaurus.corpus_words.others])
    kept = every.filter(word.is_in(meanings["shorts"].explode().implode())).select(word).collect()
    lowered = (word == written.str.to_lowercase()) & ~written.is_in(kept["word"].implode())
    short = entries("shorts", (word == written) | (word + "s" == written) | lowered)
    long = entries("longs", (pl.col("pos") != "VERB") | (word == written))
    same_letters = pl.col("long").str.to_lowercase() == long["word"]
    noun = NONE if (thesaurus.words["pos"] == NONE).all() else "NOUN"
    pairs = meanings.select(
        *("count", "sentence", "document"),
        # A single letter keeps its meaning only in the passage that defines it.
        confidence=pl.col("confidence") / (1 + (pl.col("short").str.len_chars() == 1)),
        word="short",
        pos=short["pos"].fill_null(noun),
        # A capital may only be that of a sentence's first word.
        other=pl.when(same_letters).then(long["word"]).otherwise("long"),
        other_pos=long["pos"].fill_null(noun),
        kind=pl.lit("abbreviation"),
        reasons=pl.lit("defined in brackets"),
        entry=short["word"],
        other_entry=long["word"],
    )
    sides = ((pairs["word"], "shorts"), (pairs["other"], "longs"))
    forms = pl.concat(meanings.select(word=side, key=keys).explode("key") for side, keys in sides)
    return pairs, forms.with_columns(form_keys(pl.col("key")))


def variant_rows(variants: pl.DataFrame, thesaurus: Thesaurus) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Turn the result of `variants.judge` into pairs, and the rare spellings into forms."""
    assert thesaurus.corpus_words
    pairs = variants.with_columns(
        confidence=_SUREST_VARIANT * pl.col("confidence"),
        kind=pl.lit("variant"),
        entry=pl.when("listed").then("word"),
        other_entry="other",
    )
    rare = variants.filter(~pl.col("listed")).select("word", entry="other")
    every = pl.concat([thesaurus.corpus_words.spellings, thesaurus.corpus_words.others])
    inflected = every.select("word", key="form").join(rare.lazy(), "word").collect()
    forms = pl.concat([rare.with_columns(key="word"), inflected], how="diagonal")
    return pairs, forms.with_columns(form_keys(pl.col("key")))
