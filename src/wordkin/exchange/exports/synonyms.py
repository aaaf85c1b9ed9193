"""The pairs that a synonym file may hold.

Neighbors are not synonyms: "hot" and "cold" share their contexts. So these are the pairs that
somebody accepted, whether or not this build lists them, and undecided ones only on request.
"""

from dataclasses import replace

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.tokens import NONE
from wordkin.exchange.exports.base import ExportData, printable
from wordkin.review.decisions import ACCEPT, CANDIDATES_PER_WORD, REJECT
from wordkin.thesaurus.filters import word_key

_COLUMNS = {"word": pl.String, "pos": pl.String, "neighbor": pl.String}


def synonyms(data: ExportData) -> pl.DataFrame:
    """Word, pos and neighbor: the accepted pairs, then any undecided ones, best first."""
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
    """Null for a word without a letter or a digit, of which an analyser would leave nothing."""
    plain = printable(word).str.replace_all(r"\s+", " ").str.strip_chars()
    return pl.when(word.str.contains(r"[\p{L}\p{N}]")).then(plain).name.keep()


def _accepted(data: ExportData) -> pl.DataFrame:
    """In the corpus's own spelling, and in each part of speech that both words have."""
    entries: dict[str, dict[str, list[str]]] = {}
    by_count = data.thesaurus.words.sort("count", descending=True, maintain_order=True)
    for word, tag in by_count.select("word", "pos").rows() if data.decisions else ():
        entries.setdefault(word_key(word), {}).setdefault(word, []).append(tag)

    def entry(typed: str) -> tuple[str, list[str]]:
        spellings = entries.get(word_key(typed), {typed: [NONE]})
        word = typed if typed in spellings else next(iter(spellings))
        return word, spellings[word]

    rows = []
    for decision in (d for d in data.decisions if d.decision != REJECT):
        ends = entry(decision.word), entry(decision.neighbor)
        both_ways = decision.decision == ACCEPT
        for (word, tags), (neighbor, others) in (ends, ends[::-1]) if both_ways else (ends,):
            rows += [(word, tag, neighbor) for tag in [t for t in tags if t in others] or tags[:1]]
    return pl.DataFrame(rows, schema=_COLUMNS, orient="row")
