"""The candidate pairs of a review, in the order in which a person is shown them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wordkin.review.candidates import candidates, key_of
from wordkin.review.contents import Contents
from wordkin.thesaurus.filters import Filter, find_words
from wordkin.thesaurus.thesaurus import Thesaurus

_ROWS_AT_ONCE = 256


class Queue:
    """Every candidate of `Review.candidates`, decided or not.

    `words` is a list as a person types or pastes it, of which the `missing` ones have no entry.
    A rebuild changes the pairs' places, so only a pair's words identify it for long.
    """

    def __init__(self, thesaurus: Thesaurus, words: str, wanted: Filter) -> None:
        typed = _split_list(words, thesaurus)
        chosen, self.missing = find_words(thesaurus, typed, wanted.pos)
        self._pairs = candidates(thesaurus, replace(wanted, words=chosen if typed else None))
        self._keys = self._pairs.drop_in_place("key")

    def __len__(self) -> int:
        return self._pairs.height

    def place_of(self, word: str, neighbor: str) -> int | None:
        return self._keys.index_of(key_of(word, neighbor))

    def rows(self, places: list[int]) -> list[dict[str, Any]]:
        """List some candidates, each with its place as `at`."""
        rows = self._pairs[places].to_dicts()
        return [{"at": at, **row} for at, row in zip(places, rows, strict=True)]

    def undecided(self, start: int, contents: Contents) -> Iterator[int]:
        """Find the places of the undecided pairs from `start` on, and then of those before it."""
        for first, end in ((start, len(self)), (0, start)):
            keys = self._keys[first:end].to_frame().iter_rows(buffer_size=_ROWS_AT_ONCE)
            for at, (key,) in enumerate(keys, first):
                if not contents.rows(tuple(key.split("\t"))):
                    yield at


def _split_list(text: str, thesaurus: Thesaurus) -> list[str]:
    """Split a list at line ends and tabs, and at commas or semicolons outside an entry's word."""
    lines = [line.strip() for line in re.split(r"[\r\n\t]", text)]
    rows = thesaurus.resolver.rows
    words = (
        w.strip() for line in lines for w in ([line] if rows(line) else re.split("[,;]", line))
    )
    return list(dict.fromkeys(filter(None, words)))
