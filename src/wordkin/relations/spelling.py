"""What the spelling of two words says about their kind."""

import numpy as np
import polars as pl
from rapidfuzz import distance, process

from wordkin.annotation.language import RelationPatterns
from wordkin.core.arrays import Array
from wordkin.similarity.evidence import Evidence
from wordkin.terminology.terms import Terms

_STEM = 5  # so many letters at the start unite "begin" and "beginning"
# A number or a letter that tells one of a series from the next: IL-6, group II, vitamin C, TNFα.
_LABEL = r"\d+|\b(?:[IVX]+|[A-Zα-ω])\b|[A-Za-z][α-ω]"
_SHORTEST = 3  # the fewest letters to which an affix is added


def spellings(words: pl.DataFrame, terms: Terms, language: RelationPatterns) -> pl.DataFrame:
    """Describe each entry's spelling, in `lower` case without hyphens, and `spaced` into words.

    `head` is the row of a term's head, `positive` that of the word without its negative prefix, and
    `opposite` that of the word with the opposite affix; or else they are -1. `stem`, `labels` and
    `first_word` are numbers that are equal where those parts are.
    """
    lower, row = pl.col("lower"), pl.col("row")
    table = words.select("word", "pos", lower=_plain(pl.col("word"))).with_row_index("row")
    named = table.select("pos", made="lower", found="row").unique(["pos", "made"], keep="first")

    def rows(made: list[pl.DataFrame]) -> Array:
        """Find the commonest other entry among the spellings that were made from each."""
        found = pl.concat(made).join(named, ["pos", "made"]).filter(row != pl.col("found"))
        found = found.group_by("row").agg(pl.min("found"))
        numbers = np.full(words.height, -1, np.int32)
        numbers[found["row"].to_numpy()] = found["found"].to_numpy()
        return numbers

    def changed(changes: list[list[str]]) -> Array:
        """Replace a prefix, or a suffix that is written with a hyphen first."""
        made = [table.clear().select("row", "pos", made=lower)]
        for old, new in changes:
            if old.startswith("-"):
                rest = table.filter(lower.str.ends_with(old[1:]))
                spelled = lower.str.strip_suffix(old[1:]) + new[1:]
            else:
                rest = table.filter(lower.str.starts_with(old))
                spelled = new + lower.str.strip_prefix(old)
            rest = rest.filter(lower.str.len_chars() >= len(old) + _SHORTEST)
            made.append(rest.select("row", "pos", made=spelled))
        return rows(made)

    heads = table.join(terms.table, ["word", "pos"]).select(
        "row", "pos", made=_plain(pl.col("head"))
    )
    parts = {
        "stem": pl.when(~lower.str.contains(" ")).then(lower.str.strip_suffix("e").str.head(_STEM)),
        "labels": pl.col("word").str.extract_all(_LABEL).list.join(" "),
        "first_word": pl.when(lower.str.contains(" ")).then(lower.str.split(" ").list.first()),
    }
    return table.select(
        lower,
        spaced=" " + pl.col("word").str.to_lowercase().str.replace_all("[-/]", " ") + " ",
        head=rows([heads]),
        positive=changed([[prefix, ""] for prefix in language.negative_prefixes.split()]),
        opposite=changed([pair.split("/") for pair in language.opposed_affixes.split()]),
        **{name: part.rank("dense").fill_null(0) for name, part in parts.items()},
    )


def _plain(words: pl.Expr) -> pl.Expr:
    return words.str.to_lowercase().str.replace_all("-", "", literal=True)


def spelling_evidence(spelled: pl.DataFrame, rows: Array, others: Array) -> Evidence:
    """Compare the `spellings` of pairs."""
    pairs = spelled["lower", "spaced"][rows].with_columns(
        spelled.select(other_lower="lower", other_spaced="spaced")[others]
    )
    a, b, own, other = map(pl.col, ("lower", "other_lower", "spaced", "other_spaced"))
    within = own.str.contains(other, literal=True) | other.str.contains(own, literal=True)
    compared = pairs.select(
        ends_with=a.str.ends_with(b),
        other_ends_with=b.str.ends_with(a),
        starts_with=a.str.starts_with(b),
        other_starts_with=b.str.starts_with(a),
        # The same words, with and without hyphens, are no part of each other.
        has_part=within & (own != other),
    )
    sides = pairs["lower"].to_list(), pairs["other_lower"].to_list()
    alike = distance.Indel.normalized_similarity
    head, positive, opposite, labels, first_word = (
        spelled[name].to_numpy()
        for name in ("head", "positive", "opposite", "labels", "first_word")
    )
    return {
        "spelled_alike": process.cpdist(*sides, scorer=alike),
        **{fact.name: fact.to_numpy() for fact in compared},
        "negative": positive[rows] >= 0,
        "other_negative": positive[others] >= 0,
        "negated": (positive[rows] == others) | (positive[others] == rows),
        "opposed": (opposite[rows] == others) | (opposite[others] == rows),
        "labels_differ": labels[rows] != labels[others],
        "same_first_word": (first_word[rows] == first_word[others]) & (first_word[rows] > 0),
        "has_head": head[rows] == others,
        "other_has_head": head[others] == rows,
        "same_head": (head[rows] == head[others]) & (head[rows] >= 0),
    }
