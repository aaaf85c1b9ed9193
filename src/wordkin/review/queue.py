"""Candidate pairs in a fixed order, so that each has a place to step to and come back to."""

from typing import Any

from wordkin.review.decisions import Decision, undecided
from wordkin.thesaurus.filters import Filter, word_key
from wordkin.thesaurus.thesaurus import Thesaurus

Decided = dict[tuple[str, str], Decision]


def by_pair(decisions: list[Decision]) -> Decided:
    """Each decision under both orders of its words."""
    return {pair: decision for decision in decisions for pair in decision.verdicts()}


class Queue:
    """Every candidate of `Review.candidates`, decided or not."""

    def __init__(self, thesaurus: Thesaurus, wanted: Filter) -> None:
        self._pairs = undecided(thesaurus, wanted, [])

    def __len__(self) -> int:
        return self._pairs.height

    def stretch(self, start: int, length: int, decided: Decided) -> list[dict[str, Any]]:
        """Some candidates, each with its place (`at`) and its `decision`, or None."""
        pairs = self._pairs.slice(start, length).with_row_index("at", start).to_dicts()
        for pair in pairs:
            made = decided.get((word_key(pair["word"]), word_key(pair["neighbor"])))
            pair["decision"] = made and made._asdict()
        return pairs

    def next_undecided(self, start: int, decided: Decided) -> int | None:
        """The first open place from `start` on, and failing that, before it."""
        for first, end in ((start, len(self)), (0, start)):
            pairs = self._pairs[first:end].select("word", "neighbor").iter_rows()
            for at, (word, neighbor) in enumerate(pairs, first):
                if (word_key(word), word_key(neighbor)) not in decided:
                    return at
        return None
