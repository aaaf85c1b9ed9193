"""Adding up the results of many tasks, in bounded memory and n log n time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import polars as pl

Part = TypeVar("Part")

# Rows that may wait in any case. Each early sum is work that the last one does again.
_WAITING = 1 << 21


def summed_in_turn(
    parts: Iterable[Part], total: Callable[[list[Part]], Part], rows: Callable[[Part], int]
) -> Part:
    """Give the `total` of one or more parts. Those that wait are added up as they outgrow it."""
    held: list[Part] = []
    waiting = 0
    for part in parts:
        held.append(part)
        waiting += rows(part)
        if waiting > max(_WAITING, rows(held[0])):
            held, waiting = [total(held)], 0
    return total(held)


def summed(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Add up the `count` of tables' rows that are otherwise equal."""

    def total(some: list[pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(some).group_by(pl.exclude("count")).sum().select(some[0].columns)

    return summed_in_turn(tables, total, len)
