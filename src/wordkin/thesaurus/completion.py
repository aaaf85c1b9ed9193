"""The entries that a half-typed word may become."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
import polars as pl

from wordkin.core.errors import UnknownWordError
from wordkin.core.strings import fold, folded
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.thesaurus import Thesaurus


class Completer:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus

    def complete(self, typed: str, most: int = 8) -> list[Entry]:
        """List the word's own readings, and then the commonest entries that start so.

        If there are none, list those that it may be a misspelling of. Each has three neighbors.
        """
        resolver, prefix = self._thesaurus.resolver, fold(typed)
        if not prefix:
            return []
        keys, by_key, counts = self._sorted
        start, end = bisect_left(keys, prefix), bisect_left(keys, prefix + "\U0010ffff")
        commonest = start + np.argsort(-counts[start:end], kind="stable")[:most]
        starting = by_key[commonest].tolist()
        try:
            rows = resolver.matches(typed) + starting or resolver.readings(typed)
        except UnknownWordError as missing:
            rows = [row for word in missing.suggestions for row in resolver.rows(word)]
        return [self._thesaurus.lists.entry(row, 3) for row in list(dict.fromkeys(rows))[:most]]

    @cached_property
    def _sorted(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        table = self._thesaurus.words.select("count", key=folded(pl.col("word")))
        table = table.with_row_index("row").sort("key", "row")
        return table["key"].to_list(), table["row"].to_numpy(), table["count"].to_numpy()
