"""The candidate pairs of a review, in the order in which a person is shown them."""

import re
from typing import Any

import polars as pl

from wordkin.review.contents import Contents
from wordkin.review.decisions import pair_key, undecided
from wordkin.thesaurus.filters import Filter, word_key
from wordkin.thesaurus.thesaurus import Thesaurus

_ROWS_AT_ONCE = 64


class Queue:
    """Every candidate of `Review.candidates`, decided or not.

    `words` is a list as a person types or pastes it, of which the `missing` ones have no entry.
    A rebuild changes the pairs' places, so only a pair's words identify it for long.
    """

    def __init__(self, thesaurus: Thesaurus, words: str, pos: str, k: int, mutual: bool) -> None:
        typed = _split_list(words, thesaurus)
        rows, self.missing = thesaurus.resolver.find_all(typed, pos or None)
        chosen = thesaurus.words["word"].gather(rows).to_list() if typed else None
        wanted = Filter(k=k, mutual=mutual, words=chosen, pos=pos or None)
        self._pairs = undecided(thesaurus, wanted, [])
        keys = {word: word_key(word) for word in thesaurus.words["word"]}
        ends = pl.col("word", "neighbor").replace_strict(keys, return_dtype=pl.String)
        self._keys = self._pairs.select(first=pl.min_horizontal(ends), last=pl.max_horizontal(ends))

    def __len__(self) -> int:
        return self._pairs.height

    def place_of(self, word: str, neighbor: str) -> int | None:
        first, last = pair_key(word, neighbor)
        places = ((self._keys["first"] == first) & (self._keys["last"] == last)).arg_true()
        return places[0] if len(places) else None

    def slice(self, start: int, length: int) -> list[dict[str, Any]]:
        """List some candidates, each with its place as `at`."""
        return self._pairs.slice(start, length).with_row_index("at", start).to_dicts()

    def next_undecided(self, start: int, contents: Contents) -> int | None:
        """Find the first undecided pair from `start` on, or else the first before it."""
        for first, end in ((start, len(self)), (0, start)):
            pairs = self._keys[first:end].iter_rows(buffer_size=_ROWS_AT_ONCE)
            for at, pair in enumerate(pairs, first):
                if not contents.rows(pair):
                    return at
        return None


def _split_list(text: str, thesaurus: Thesaurus) -> list[str]:
    """Split a list at line ends and tabs, and at commas or semicolons outside an entry's word."""
    lines = [line.strip() for line in re.split(r"[\r\n\t]", text)]
    rows = thesaurus.resolver.rows
    words = (
        w.strip() for line in lines for w in ([line] if rows(line) else re.split("[,;]", line))
    )
    return list(dict.fromkeys(filter(None, words)))
