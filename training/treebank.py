"""Reads CoNLL-U for training: every word with its lemma, tree and fine tag."""

import gzip
import lzma
from pathlib import Path

import polars as pl

from wordkin.annotation.schemes import to_universal
from wordkin.annotation.tagger import FINE_TAGS
from wordkin.annotation.tokenizer import standard_spellings
from wordkin.core.errors import InputError
from wordkin.core.strings import encode
from wordkin.core.tokens import TAGS, UPOS

FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "relation", "deps", "misc")


def read_lines(path: Path) -> pl.Series:
    opener = {".xz": lzma.open, ".gz": gzip.open}.get(path.suffix, open)
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return pl.Series("line", [file.read()]).str.split("\n").explode()


def read_words(path: Path) -> pl.DataFrame:
    """The words of a file, with heads as offsets and trees in the Universal style."""
    lines = read_lines(path)
    lines = lines.filter(lines.str.contains(r"^\d+\t"))
    words = lines.str.split_exact("\t", 9).struct.rename_fields(FIELDS).struct.unnest()
    if words.is_empty() or words["misc"].has_nulls() or not words["upos"].is_in(TAGS).all():
        raise InputError(f"{path} is not CoNLL-U with ten columns and Universal parts of speech.")
    position, head = pl.col("id").cast(pl.Int32), pl.col("head").cast(pl.Int32, strict=False)
    words = words.with_columns(
        form=standard_spellings(words["form"]),
        lemma=standard_spellings(words["lemma"]),
        upos=pl.col("upos").cast(UPOS),
        head=pl.when(head > 0).then(head - position).otherwise(0),
        relation=encode(words["relation"]),
        sentence=((position == 1).cum_sum() - 1).cast(pl.UInt32),
        space=~pl.col("misc").str.contains("SpaceAfter=No"),
    )
    return to_universal(words).drop("id", "deps", "misc")


def with_fine_tags(words: pl.DataFrame) -> pl.DataFrame:
    """Add `tag`, an index into `FINE_TAGS`, from the words' features and their places in trees."""
    row = pl.int_range(pl.len())

    def above(value: pl.Expr) -> pl.Expr:
        return value.gather(row + pl.col("head"))

    def has(feature: str) -> pl.Expr:
        return pl.col("feats").str.contains(feature)

    upos, relation, head = pl.col("upos"), pl.col("relation"), pl.col("head")
    heads = words.select(row + head).to_series()
    clause = upos.is_in(["VERB", "AUX"]) | row.is_in(
        heads.filter(words["relation"] == "cop").implode()
    )
    # Parsers differ on which conjunct a conjunction hangs from, so look at the one that follows.
    conjunct = pl.when(relation == "conj").then(row).backward_fill().fill_null(0)
    previous = row - 1 - (upos.shift(1) == "PUNCT").fill_null(False).cast(pl.Int64)
    ends_conjunct = (relation == "conj").gather(previous.clip(0))
    ends_conjunct |= previous == (row + head).gather(conjunct)
    subtypes = {
        "VERB.Mod": (relation == "amod") & (head > 0),
        "VERB.Ger": has("VerbForm=Ger") | (has("VerbForm=Part") & has("Tense=Pres")),
        "VERB.Part": has("VerbForm=Part"),
        "VERB.Inf": has("VerbForm=Inf"),
        "VERB.Fin": pl.lit(True),
        "AUX.Fin": ~has("VerbForm=(Ger|Part|Inf)"),
        "ADP.Prt": relation == "compound:prt",
        "ADP.Noun": (relation == "case") & (above(relation) == "nmod"),
        "PRON.Poss": has("Poss=Yes"),
        "PRON.Rel": has("PronType=[^|]*Rel"),
        "CCONJ.Clause": clause.gather(conjunct),
        "CCONJ.Near": ends_conjunct,
        "ADV.Mod": (head == 1) & above(upos).is_in(["ADJ", "ADV", "NUM"]),
        "PART.Poss": relation == "case",
    }
    choices = [
        pl.when((upos == name.split(".")[0]) & holds).then(FINE_TAGS.index(name))
        for name, holds in subtypes.items()
    ]
    return words.with_columns(tag=pl.coalesce(*choices, upos.to_physical()).cast(pl.UInt8))
