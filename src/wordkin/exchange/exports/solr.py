"""The synonym file of Solr, Elasticsearch and OpenSearch, as Lucene's SolrSynonymParser reads it.

Each line is an explicit mapping. A plain list, ``shore, bank, lender``, would make all its terms
alike. A mapping replaces its left side, so each repeats the word on its right.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from wordkin.exchange.exports.base import (
    EXPORTS,
    Export,
    ExportData,
    capitalized,
    inflections,
    write_lines,
)
from wordkin.exchange.exports.synonyms import synonym_links, term
from wordkin.review.decisions import ACCEPT, ONE_WAY, state_of
from wordkin.thesaurus.filters import word_key
from wordkin.thesaurus.relations import EQUIVALENTS

# What a search for a word finds besides. One for a narrower word never finds the broader.
_FOUND = (*EQUIVALENTS, ONE_WAY, "narrower")


@EXPORTS.register("opensearch")
@EXPORTS.register("elasticsearch")
@EXPORTS.register("solr")
@dataclass(frozen=True, kw_only=True)
class Solr(Export):
    """Accepted pairs as a search engine's synonyms. `inflect` adds the forms in the corpus.

    A word finds its equivalents and its narrower words.
    """

    inflect: bool = False

    def write(self, data: ExportData, path: Path) -> None:
        pairs = synonym_links(data, _FOUND).drop("kind", "confidence")
        if self.inflect:
            pairs = _inflected(data, pairs)
        pairs = pairs.filter(pl.col("word") != pl.col("neighbor"))
        rules = pairs.group_by("word").agg(pl.col("neighbor").unique(maintain_order=True))
        word = _escaped(pl.col("word"))
        neighbors = pl.col("neighbor").list.eval(_escaped(pl.element())).list.join(", ")
        with path.open("wb") as file:
            write_lines(file, rules.sort("word"), word, " => ", word, ", ", neighbors)


def _escaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"[\\,]|=>|^#", r"\$0")


def _inflected(data: ExportData, pairs: pl.DataFrame) -> pl.DataFrame:
    """Map every form of each word to its other forms, and to every form of its neighbors."""
    seen = inflections(data.thesaurus).select(term(pl.col("word", "form")), "pos").drop_nulls()
    # A typed "Sofa" has the forms of "sofa", unless it is an entry itself. "NO" has none of "no".
    typed = pl.concat([seen.with_columns(form="word"), seen]).with_columns(capitalized("word"))
    seen = pl.concat([seen, typed.join(data.thesaurus.words, on="word", how="anti")])
    itself = pairs.select("word", "pos", neighbor="word", neighbor_pos="pos").unique(
        maintain_order=True
    )
    pairs = pl.concat([itself, pairs])
    for side, tag in (("neighbor", "neighbor_pos"), ("word", "pos")):
        lemmas = pairs.select(word=side, pos=tag, form=side).unique()
        forms = pl.concat([lemmas, seen.select(lemmas.columns)]).rename({"word": side, "pos": tag})
        pairs = pairs.join(forms, on=[side, tag], maintain_order="left_right")
        pairs = pairs.with_columns(pl.col("form").alias(side)).drop("form")
    # A form may be another word's spelling too, as "saw" is, and so bring a rejected pair back.
    rejected = [
        f"{word_key(word)}\t{word_key(neighbor)}"
        for row in data.decisions
        for word, neighbor in (row[:2], row[1::-1])
        if state_of([row], word) not in (ACCEPT, *_FOUND)
    ]
    pair = pl.concat_str("word", "neighbor", separator="\t").str.to_lowercase()
    return pairs.filter(~pair.is_in(rejected)) if rejected else pairs
