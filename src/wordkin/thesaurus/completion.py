"""The entries that a half-typed word may become."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
import polars as pl

from wordkin.core.errors import UnknownWordError
from wordkin.core.strings import normalize
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.thesaurus import Thesaurus


class Completer:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus

    def complete(self, typed: str, most: int = 8) -> list[Entry]:
        """Entries that start so, whatever their case and accents: the word itself, then by count.

        If none does, they are the entries that it is an inflection or a misspelling of. Each has
        its first three neighbors.
        """
        index, typed = self._thesaurus.resolver, " ".join(normalize(typed).split())
        if not typed:
            return []
        prefix = _folded(pl.Series([typed])).item()
        keys, by_key, counts = self._sorted
        start, end = bisect_left(keys, prefix), bisect_left(keys, prefix + "\U0010ffff")
        commonest = start + np.argsort(-counts[start:end], kind="stable")[:most]
        rows = [*index.rows(typed), *by_key[commonest].tolist()]
        if not rows:
            try:
                rows = index.candidates(typed)
            except UnknownWordError as missing:
                rows = [row for word in missing.suggestions for row in index.rows(word)]
        return [self._thesaurus.lists.entry(row, 3) for row in list(dict.fromkeys(rows))[:most]]

    @cached_property
    def _sorted(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        words = self._thesaurus.words
        table = words.select("count", key=_folded(words["word"])).with_row_index("row")
        table = table.sort("key", "row")
        return table["key"].to_list(), table["row"].to_numpy(), table["count"].to_numpy()


def _folded(words: pl.Series) -> pl.Series:
    return words.str.to_lowercase().str.normalize("NFD").str.replace_all("[\u0300-\u036f]", "")
