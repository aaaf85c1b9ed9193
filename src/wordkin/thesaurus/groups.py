"""An index of a table's rows by key, for look-ups that cannot afford a query each."""

from collections.abc import Hashable
from itertools import count
from typing import Any

import polars as pl


class Groups:
    """The rows that have each value of a table's first column, in which equal values are adjacent.

    It holds a Python list for each column. A tuple or list for each row or key would take several
    times as long to make, mostly in the garbage collector.
    """

    def __init__(self, table: pl.DataFrame) -> None:
        keys, *columns = table
        starts = keys.ne_missing(keys.shift()).arg_true()
        self._numbers = dict(zip(keys.gather(starts).to_list(), count()))
        self._edges = [*starts.to_list(), table.height]
        self.columns: list[list[Any]] = [column.to_list() for column in columns]

    def rows(self, key: Hashable) -> slice:
        """Find a key's stretch of the other `columns`, which is empty for an unknown key."""
        at = self._numbers.get(key)
        return slice(0) if at is None else slice(self._edges[at], self._edges[at + 1])

    def values(self, key: Hashable) -> list[Any]:
        """List a key's values in the second column."""
        return self.columns[0][self.rows(key)]

    @classmethod
    def of_pairs(cls, table: pl.LazyFrame) -> "Groups":
        """Index a table of a key and a value, in any order."""
        grouped = table.group_by(pl.first()).agg(pl.last()).collect()
        return cls(grouped.explode(grouped.columns[1]))
