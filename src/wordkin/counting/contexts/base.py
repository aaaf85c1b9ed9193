"""What a kind of context must give: the meetings of words with contexts in one shard."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.registry import Registry
from wordkin.counting.words import Words


@dataclass(frozen=True, eq=False)
class Meetings:
    """The token at `rows[i]` met the context ``(relations[relation[i]], other[i])``.

    `other` numbers a word in the shard's vocabulary, or else one of `labels`, which are sorted.
    """

    rows: Array
    relation: Array
    other: Array
    relations: Sequence[str]
    labels: pl.Series | None = None


class Contexts(ABC):
    needs_trees: ClassVar[bool] = False

    @abstractmethod
    def meetings(self, words: Words) -> Meetings: ...


CONTEXTS: Registry[Contexts] = Registry("context")
