"""Decisions on pairs of words, and which of a thesaurus's pairs they settle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from wordkin.thesaurus.filters import Filter, pair_id, word_key, word_keys
from wordkin.thesaurus.thesaurus import Thesaurus

DECISIONS = ACCEPT, REJECT, ONE_WAY = ("accept", "reject", "one-way")
CANDIDATES_PER_WORD = 10


class Decision(NamedTuple):
    word: str
    neighbor: str
    decision: str
    note: str = ""

    def verdicts(self) -> dict[tuple[str, str], bool]:
        """Whether each direction that this settles is accepted."""
        word, neighbor = word_key(self.word), word_key(self.neighbor)
        return {
            (neighbor, word): self.decision == ACCEPT,
            (word, neighbor): self.decision != REJECT,
        }


def verdicts(thesaurus: Thesaurus, pairs: pl.DataFrame, decisions: Sequence[Decision]) -> pl.Series:
    """For rows of `Lists.pairs`: true if accepted, false if rejected, null if undecided."""
    if not decisions:
        return pl.repeat(None, pairs.height, dtype=pl.Boolean, eager=True)
    numbers, keyed = _keyed(thesaurus, pairs)
    settled = {
        (numbers[word] << 32) + numbers[neighbor]: verdict
        for decision in decisions
        for (word, neighbor), verdict in decision.verdicts().items()
        if word in numbers and neighbor in numbers
    }
    verdict = pair_id("a", "b").replace_strict(settled, default=None, return_dtype=pl.Boolean)
    return keyed.select(verdict).to_series()


def undecided(thesaurus: Thesaurus, wanted: Filter, decisions: Sequence[Decision]) -> pl.DataFrame:
    """See `Review.candidates`."""
    pairs = replace(wanted, k=wanted.k or CANDIDATES_PER_WORD).pairs(thesaurus)
    pairs = pairs.filter(verdicts(thesaurus, pairs, decisions).is_null())
    pairs = pairs.with_columns(count=thesaurus.words["count"].gather(pairs["row"]))
    pairs = pairs.sort("count", descending=True, maintain_order=True)
    either_way = pair_id(pl.min_horizontal("a", "b"), pl.max_horizontal("a", "b"))
    first = either_way.is_first_distinct() & (pl.col("a") != pl.col("b"))
    pairs = pairs.filter(_keyed(thesaurus, pairs)[1].select(first).to_series())
    return thesaurus.lists.to_frame(pairs).with_columns(pairs["rank"])


def _keyed(thesaurus: Thesaurus, pairs: pl.DataFrame) -> tuple[dict[str, int], pl.DataFrame]:
    """A number for each word's key, and the pairs in those numbers, as a and b."""
    keys = word_keys(thesaurus.words["word"]).to_list()
    numbers = {key: number for number, key in enumerate(keys)}
    of_row = pl.Series([numbers[key] for key in keys], dtype=pl.Int32)
    return numbers, pl.DataFrame({"a": of_row[pairs["row"]], "b": of_row[pairs["neighbor_row"]]})
