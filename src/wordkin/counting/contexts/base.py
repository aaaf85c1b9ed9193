"""What a kind of context must give: the co-occurrences of words and contexts in one shard."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.registry import Registry
from wordkin.counting.words import Words


@dataclass(frozen=True, eq=False)
class Cooccurrences:
    """The token in row `tokens[i]` has the context ``(relations[relation[i]], other[i])``.

    `other` numbers a word in the shard's vocabulary, or else one of `labels`, which are sorted.
    `other_tokens` are the rows of those words, which quoted sentences then mark.
    """

    tokens: Array
    relation: Array
    other: Array
    relations: Sequence[str]
    labels: pl.Series | None = None
    other_tokens: Array | None = None


class Context(ABC):
    needs_trees: ClassVar[bool] = False

    @abstractmethod
    def cooccurrences(self, words: Words) -> Cooccurrences: ...


CONTEXTS: Registry[Context] = Registry("context")
