"""Decisions on pairs of words, and which of a thesaurus's pairs they settle."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from wordkin.thesaurus.filters import word_key, word_keys
from wordkin.thesaurus.marks import pair_id
from wordkin.thesaurus.relations import CONVERSES, EQUIVALENTS, KINDS
from wordkin.thesaurus.thesaurus import Thesaurus

DECISIONS = ACCEPT, REJECT, ONE_WAY = ("accept", "reject", "one-way")
# A pair's state is told from one of its words, so a one-way decision may also point towards it.
INVERSE, UNDECIDED = "inverse", "undecided"
# The state of an accepted pair is its kind, unless its words mean the same.
OTHER_KINDS = tuple(kind for kind in KINDS if kind not in EQUIVALENTS)
STATES = (*DECISIONS, INVERSE, UNDECIDED, *OTHER_KINDS)

KIND_SPELLINGS = {kind + ending: kind for kind in KINDS for ending in ("", "s")} | {
    "equivalent": "synonym",
    "acronym": "abbreviation",
    "antonym": "opposite",
    "hypernym": "broader",
    "hyponym": "narrower",
    "cohyponym": "sibling",
}
_SPELLINGS = {
    **dict.fromkeys(["accept", "accepted", "yes", "y"], ACCEPT),
    **dict.fromkeys(["reject", "rejected", "no", "n"], REJECT),
    "oneway": ONE_WAY,
    UNDECIDED: UNDECIDED,
    **KIND_SPELLINGS,
}

Pair = tuple[str, str]


class Decision(NamedTuple):
    """A decided row of a review file. `pos` and `kind` are "" if it names none.

    `kind` is what the neighbor is to the word. An accepted pair without one is an equivalent.
    """

    word: str
    neighbor: str
    decision: str
    note: str = ""
    pos: str = ""
    kind: str = ""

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
            the neighbor to the word) or "undecided". A kind accepts the pair as that kind.
        seen: What `Review.state` gave when the change was chosen. If the file has since got
            another decision, the change is refused. None replaces whatever is there.
        note: Replaces the row's note.
        pos: The part of speech, for a pair that has no row yet.
        kind: What the neighbor is to the word, such as "broader". None keeps the row's kind.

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
    kind: str | None = None


def rows_after(change: Change, shown: str) -> tuple[Decision, ...]:
    """Make the decided rows that a pair has after a change: one, or none.

    `shown` is the kind that the file gives the pair now.
    """
    word, neighbor, decision = change[:3]
    kind = shown if change.kind is None else change.kind
    if decision == INVERSE:
        word, neighbor, decision, kind = neighbor, word, ONE_WAY, CONVERSES.get(kind, kind)
    row = Decision(word, neighbor, decision, change.note or "", change.pos, kind)
    return () if decision == UNDECIDED else (row,)


def kind_from(word: str, first: str, kind: str) -> str:
    """Tell the kind of a row that begins with `first`, as seen from one of its words."""
    return kind if _word_key(word) == _word_key(first) else CONVERSES.get(kind, kind)


def pair_key(word: str, neighbor: str) -> Pair:
    """Identify a pair, whatever the order and the letter case of its words."""
    first, second = _word_key(word), _word_key(neighbor)
    return (first, second) if first <= second else (second, first)


_word_key = lru_cache(1 << 17)(word_key)


@lru_cache(256)
def parse_decision(typed: str) -> str:
    """Give the standard spelling of a decision or a kind, as "accept" for "Yes", or the text."""
    return _SPELLINGS.get(re.sub(r"[\W_]+", "", typed.lower()), typed)


def state_of(rows: Iterable[Decision], word: str) -> str:
    """Sum up a pair's decided rows, as seen from one of its words.

    The result is one of `STATES`, unless a cell is not a decision or the rows disagree.
    """

    def said(row: Decision) -> str:
        if row.decision == ONE_WAY and _word_key(row.word) != _word_key(word):
            return INVERSE
        if row.decision == ACCEPT and row.kind in OTHER_KINDS:
            return kind_from(word, row.word, row.kind)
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
        **{kind: f"accepted: {word} {KINDS[kind]} {neighbor}" for kind in OTHER_KINDS},
    }
    return phrases.get(state, f"marked {state}")


def verdicts(thesaurus: Thesaurus, pairs: pl.DataFrame, decisions: Sequence[Decision]) -> pl.Series:
    """Judge rows of `Lists.pairs`: true if accepted, false if rejected, null if undecided."""
    if not decisions:
        return pl.repeat(None, pairs.height, dtype=pl.Boolean, eager=True)
    keys = word_keys(thesaurus.words["word"]).to_list()
    numbers = {key: number for number, key in enumerate(keys)}
    of_row = pl.Series([numbers[key] for key in keys], dtype=pl.Int32)
    keyed = pl.DataFrame({"a": of_row[pairs["row"]], "b": of_row[pairs["neighbor_row"]]})
    settled = {
        (numbers[word] << 32) + numbers[neighbor]: verdict
        for decision in decisions
        for (word, neighbor), verdict in decision.verdicts().items()
        if word in numbers and neighbor in numbers
    }
    verdict = pair_id("a", "b").replace_strict(settled, default=None, return_dtype=pl.Boolean)
    return keyed.select(verdict).to_series()
