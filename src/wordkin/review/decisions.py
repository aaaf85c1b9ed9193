"""Decisions on pairs of words, and which of a thesaurus's pairs they settle."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from wordkin.thesaurus.filters import Filter, pair_id, word_key, word_keys
from wordkin.thesaurus.thesaurus import Thesaurus

DECISIONS = ACCEPT, REJECT, ONE_WAY = ("accept", "reject", "one-way")
# A pair's state is told from one of its words, so a one-way decision may also point towards it.
INVERSE, UNDECIDED = "inverse", "undecided"
STATES = (*DECISIONS, INVERSE, UNDECIDED)
CANDIDATES_PER_WORD = 10

_SPELLINGS = {
    **dict.fromkeys(["accept", "accepted", "yes", "y"], ACCEPT),
    **dict.fromkeys(["reject", "rejected", "no", "n"], REJECT),
    "oneway": ONE_WAY,
    UNDECIDED: UNDECIDED,
}

Pair = tuple[str, str]


class Decision(NamedTuple):
    """A decided row of a review file. `pos` is its part of speech, or "" if it names none."""

    word: str
    neighbor: str
    decision: str
    note: str = ""
    pos: str = ""

    def verdicts(self) -> dict[Pair, bool]:
        """Tell whether each direction that this settles is accepted.

        Returns:
            A verdict for each order of the two words, which are in lower case.

        Example:
            >>> wk.Decision("dog", "poodle", "one-way").verdicts()
            {('poodle', 'dog'): False, ('dog', 'poodle'): True}
        """
        word, neighbor = word_key(self.word), word_key(self.neighbor)
        return {
            (neighbor, word): self.decision == ACCEPT,
            (word, neighbor): self.decision in (ACCEPT, ONE_WAY),
        }


class Change(NamedTuple):
    """A new state for a pair of words, for `Review.apply`.

    Args:
        word: One word, in any letter case.
        neighbor: The other.
        decision: "accept", "reject", "one-way" (from the word to the neighbor), "inverse" (from
            the neighbor to the word) or "undecided".
        seen: What `Review.state` gave when the change was chosen. If the file has since got
            another decision, the change is refused. None replaces whatever is there.
        note: Replaces the row's note.
        pos: The part of speech, for a pair that has no row yet.

    Example:
        >>> wk.Change("car", "van", "accept", seen="undecided").decision
        'accept'
    """

    word: str
    neighbor: str
    decision: str
    seen: str | None = None
    note: str | None = None
    pos: str = ""


def rows_after(change: Change) -> tuple[Decision, ...]:
    """Make the decided rows that a pair has after a change: one, or none."""
    word, neighbor, decision = change[:3]
    if decision == INVERSE:
        word, neighbor, decision = neighbor, word, ONE_WAY
    row = Decision(word, neighbor, decision, change.note or "", change.pos)
    return () if decision == UNDECIDED else (row,)


def pair_key(word: str, neighbor: str) -> Pair:
    """Identify a pair, whatever the order and the letter case of its words."""
    first, second = _word_key(word), _word_key(neighbor)
    return (first, second) if first <= second else (second, first)


_word_key = lru_cache(1 << 17)(word_key)


@lru_cache(256)
def parse_decision(typed: str) -> str:
    """Give the standard spelling of a decision, such as "accept" for "Yes". Other text stays."""
    return _SPELLINGS.get(re.sub(r"[\W_]+", "", typed.lower()), typed)


def state_of(rows: Iterable[Decision], word: str) -> str:
    """Sum up a pair's decided rows, as seen from one of its words.

    The result is one of `STATES`, unless a cell is not a decision or the rows disagree.
    """

    def said(row: Decision) -> str:
        if row.decision == ONE_WAY and _word_key(row.word) != _word_key(word):
            return INVERSE
        return row.decision if row.decision in DECISIONS else repr(row.decision)

    return " and ".join(sorted(set(map(said, rows)))) or UNDECIDED


def describe(state: str, word: str, neighbor: str) -> str:
    """Put a pair's state in words that can follow "is"."""
    phrases = {
        ACCEPT: "accepted",
        REJECT: "rejected",
        ONE_WAY: f"one-way, {word} → {neighbor}",
        INVERSE: f"one-way, {neighbor} → {word}",
        UNDECIDED: "undecided",
    }
    return phrases.get(state, f"marked {state}")


def verdicts(thesaurus: Thesaurus, pairs: pl.DataFrame, decisions: Sequence[Decision]) -> pl.Series:
    """Judge rows of `Lists.pairs`: true if accepted, false if rejected, null if undecided."""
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
    """List the pairs that pass a filter and have no decision, as `Review.candidates` does."""
    pairs = replace(wanted, k=wanted.k or CANDIDATES_PER_WORD).pairs(thesaurus)
    pairs = pairs.filter(verdicts(thesaurus, pairs, decisions).is_null())
    pairs = pairs.with_columns(count=thesaurus.words["count"].gather(pairs["row"]))
    pairs = pairs.sort("count", descending=True, maintain_order=True)
    either_way = pair_id(pl.min_horizontal("a", "b"), pl.max_horizontal("a", "b"))
    first = either_way.is_first_distinct() & (pl.col("a") != pl.col("b"))
    pairs = pairs.filter(_keyed(thesaurus, pairs)[1].select(first).to_series())
    return thesaurus.lists.to_frame(pairs).with_columns(pairs["rank"])


def _keyed(thesaurus: Thesaurus, pairs: pl.DataFrame) -> tuple[dict[str, int], pl.DataFrame]:
    """Number the words whatever their case, and give the pairs in those numbers, as a and b."""
    keys = word_keys(thesaurus.words["word"]).to_list()
    numbers = {key: number for number, key in enumerate(keys)}
    of_row = pl.Series([numbers[key] for key in keys], dtype=pl.Int32)
    return numbers, pl.DataFrame({"a": of_row[pairs["row"]], "b": of_row[pairs["neighbor_row"]]})
