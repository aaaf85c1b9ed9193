"""The pairs that a synonym file may hold.

Neighbors are not synonyms: "hot" and "cold" share their contexts. So these are the pairs that
somebody accepted, whether or not this build lists them, and undecided ones only on request.
"""

from dataclasses import replace

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.tokens import CONTENT_TAGS, NONE
from wordkin.exchange.exports.base import ExportData, printable
from wordkin.review.decisions import ACCEPT, CANDIDATES_PER_WORD, ONE_WAY
from wordkin.thesaurus.filters import word_key

_COLUMNS = {"word": pl.String, "pos": pl.String, "neighbor": pl.String}


def synonyms(data: ExportData) -> pl.DataFrame:
    """List word, pos and neighbor for the accepted pairs, then any undecided ones, best first."""
    pairs = _accepted(data)
    if pairs.is_empty() and not data.unreviewed:
        raise OptionError(
            "No pair is accepted yet, and neighbors are not synonyms: hot is like cold. Either "
            "accept pairs in the review file (`--to review` writes the sheet to fill in), or add "
            "--unreviewed to export the candidates as they are."
        )
    # The parts of speech of a word that this build lacks are unknown, so --pos leaves it out.
    pairs = pairs.filter(data.filter.entries(pairs))
    pairs = pairs.with_columns(term(pl.col("word", "neighbor")))
    if data.unreviewed:
        capped = replace(data.filter, k=data.filter.k or CANDIDATES_PER_WORD)
        listed = replace(data, filter=capped).to_frame(term(pl.col("word")))
        pairs = pl.concat([pairs, listed.select(*_COLUMNS).cast(pl.String)])
    return pairs.drop_nulls()


def term(word: pl.Expr) -> pl.Expr:
    """Tidy a word, or give null if it has no letter or digit: an analyser would drop it."""
    plain = printable(word).str.replace_all(r"\s+", " ").str.strip_chars()
    return pl.when(word.str.contains(r"[\p{L}\p{N}]")).then(plain).name.keep()


def _accepted(data: ExportData) -> pl.DataFrame:
    """List the accepted pairs as typed, in the row's part of speech or each that both have."""
    tags_of: dict[str, list[str]] = {}
    by_count = data.thesaurus.words.sort("count", descending=True, maintain_order=True)
    for word, tag in by_count.select("word", "pos").rows() if data.decisions else ():
        tags_of.setdefault(word_key(word), []).append(tag)

    def tags(word: str, other: str, reviewed: str) -> list[str]:
        if reviewed in CONTENT_TAGS:
            return [reviewed]
        own, others = (tags_of.get(word_key(each), [NONE]) for each in (word, other))
        return [tag for tag in dict.fromkeys(own) if tag in others] or own[:1]

    rows = []
    for decision in (d for d in data.decisions if d.decision in (ACCEPT, ONE_WAY)):
        pair = decision.word, decision.neighbor
        for word, neighbor in (pair, pair[::-1]) if decision.decision == ACCEPT else (pair,):
            rows += [(word, tag, neighbor) for tag in tags(word, neighbor, decision.pos.upper())]
    return pl.DataFrame(rows, schema=_COLUMNS, orient="row")
