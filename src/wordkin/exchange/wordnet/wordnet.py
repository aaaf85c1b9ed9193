"""A wordnet as three tables, and the sparse matrices that its uses need."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import polars as pl
from scipy import sparse

from wordkin.core.tokens import NONE
from wordkin.thesaurus.matching import Links, key, links

DATA = Path(__file__).with_name("data")
TABLES = ("senses", "links")
HYPERNYM = "hypernym"
ONE_WAY = ("entails", "causes")  # the only links for which WordNet lists no inverse
LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", NONE: "nvar"}


@dataclass(frozen=True, eq=False)
class WordNet:
    """Lemmas and links. A synset's name ends in its part of speech: n, v, a or r.

    `senses` has synset and lemma (see `matching.key`). `links` has source, target and relation,
    without inverses. A `HYPERNYM` link points upwards, also from an instance.
    """

    senses: pl.DataFrame
    links: pl.DataFrame

    @cached_property
    def synsets(self) -> pl.Series:
        named = [self.senses["synset"], self.links["source"], self.links["target"]]
        return pl.concat(named).unique().sort().alias("synset")

    @cached_property
    def _numbering(self) -> pl.Enum:
        return pl.Enum(self.synsets)

    @cached_property
    def _ends(self) -> pl.DataFrame:
        return self.links.with_columns(self.number("source"), self.number("target"))

    def number(self, column: str) -> pl.Expr:
        """Turn a column of synsets into positions in `synsets`."""
        return pl.col(column).cast(self._numbering).to_physical().cast(pl.Int64)

    def senses_of(self, words: pl.Series, pos: str) -> Links:
        """Make a matrix of words by synsets. Look-up is exact: "found" has no sense of "find"."""
        fitting = self.senses.filter(pl.col("synset").str.tail(1).is_in(list(LETTERS.get(pos, ""))))
        lemmas = words.to_frame("word").select(lemma=key("word")).with_row_index("row")
        found = lemmas.join(fitting, on="lemma")
        return links(found.select("row", self.number("synset")), len(words), len(self.synsets))

    def linked(self, chosen: pl.Expr) -> Links:
        """Make a matrix of synsets by synsets, for the chosen rows of `links`."""
        ends = self._ends.filter(chosen).select("source", "target")
        return links(ends, len(self.synsets), len(self.synsets))

    def related(self, words: pl.Series, pos: str) -> Links:
        """Relate words to words: synonyms, words one link apart, and co-hyponyms."""
        senses = self.senses_of(words, pos)
        inverses = self.linked(~pl.col("relation").is_in(ONE_WAY)).T
        reached = senses + senses @ (self.linked(pl.lit(True)) + inverses)
        parents = senses @ self.linked(pl.col("relation") == HYPERNYM)
        return sparse.csr_array(reached @ senses.T + parents @ parents.T)


@cache
def princeton() -> WordNet:
    """Princeton WordNet 3.0, which ships with the package."""
    return WordNet(*(pl.read_parquet(DATA / f"wordnet-{name}.parquet") for name in TABLES))
