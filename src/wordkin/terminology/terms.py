"""Multiword terms, such as "circuit breaker", and their uses among a shard's tokens."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.coded_tokens import Tokens
from wordkin.core.files import fingerprint, load_table, save_table
from wordkin.core.strings import codes
from wordkin.core.tokens import UPOS
from wordkin.terminology.spans import Spans, find_phrases, phrase_hashes, word_hashes

TERMS = pl.Schema(
    {
        "key": pl.String(),
        "word": pl.String(),
        "pos": UPOS,
        "head": pl.String(),
        "place": pl.Int64(),
        "free": pl.Int64(),
        "listed": pl.Boolean(),
    }
)
FORMS = pl.Schema({"form": pl.String(), "word": pl.String(), "pos": UPOS, "count": pl.Int64()})


@dataclass(frozen=True, eq=False)
class Terms:
    """A corpus's terms. `table` has a row for each sequence of lemmas that is one:

    key        the lemmas in lower case, parted by spaces
    word, pos  its entry, which several keys may share
    head       the lemma of its head, in lower case, which is in this `place` of the key
    free       how often it is a whole noun phrase, and not a part of a longer one
    listed     whether the user gave it

    `forms` counts the other ways in which the entries are written, in lower case.
    """

    table: pl.DataFrame
    forms: pl.DataFrame

    @classmethod
    def none(cls) -> "Terms":
        return cls(pl.DataFrame(schema=TERMS), pl.DataFrame(schema=FORMS))

    @classmethod
    def load(cls, folder: Path) -> "Terms":
        return cls(load_table(folder / "terms.parquet"), load_table(folder / "forms.parquet"))

    def save(self, folder: Path) -> None:
        save_table(self.table, folder / "terms.parquet")
        save_table(self.forms, folder / "forms.parquet")

    def __bool__(self) -> bool:
        return not self.table.is_empty()

    @cached_property
    def key(self) -> str:
        """Changes whenever what is counted would."""
        return fingerprint(self.table.select("key", "word", "pos", "place", "listed").rows())

    @cached_property
    def _hashes(self) -> pl.DataFrame:
        return phrase_hashes(self.table["key"])

    def spans(self, tokens: Tokens) -> Spans:
        """Find every run of a key's lemmas, overlapping or not. Its `phrase` is the key's row."""
        if not self:
            return Spans.concat([])
        lemmas = word_hashes(tokens, "lemma")
        return find_phrases(self._hashes, tokens.sentence, lemmas, lemmas, lemmas)

    def find(self, tokens: Tokens) -> tuple[Spans, Array]:
        """Find the `spans` that are uses of terms, and the head of each."""
        spans = self.spans(tokens)
        head = spans.first + self.table["place"].to_numpy()[spans.phrase]
        # "The wind blows" is no use of the noun "wind blow".
        fits = tokens.tag[head] == codes(self.table["pos"])[spans.phrase]
        chosen = np.flatnonzero(fits | self.table["listed"].to_numpy()[spans.phrase])
        return spans.take(chosen), head[chosen]
