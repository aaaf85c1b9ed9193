"""What a kind of context must give: the co-occurrences of words and contexts in one shard."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl

from wordkin.core.arrays import Array
from wordkin.core.errors import OptionError
from wordkin.core.registry import Registry
from wordkin.core.strings import codes, distinct, encode
from wordkin.counting.words import Words

_COLUMNS = ({"token", "context"}, {"token", "other_token"})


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

    def of_tokens(self, tokens: Array) -> tuple[Array, Array]:
        """Pair each of some tokens, which may repeat, with its co-occurrences, both by number."""
        if not len(tokens):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        order = np.argsort(tokens, kind="stable")
        firsts = np.flatnonzero(np.diff(tokens.take(order), prepend=-1))
        run = np.full(int(max(tokens.max(), self.tokens.max(initial=0))) + 1, -1, np.int32)
        run[tokens.take(order.take(firsts))] = np.arange(len(firsts))
        numbers = np.flatnonzero((run >= 0).take(self.tokens))
        own = run.take(self.tokens.take(numbers))
        repeats = np.diff(firsts, append=len(tokens)).take(own)
        starts = firsts.take(own) + repeats - repeats.cumsum()
        places = np.repeat(starts, repeats) + np.arange(repeats.sum())
        return order.take(places), np.repeat(numbers, repeats)


class Context(ABC):
    """A kind of context. The built-in ones work on arrays; a user's is a `FunctionContext`."""

    needs_trees: ClassVar[bool] = False

    @abstractmethod
    def cooccurrences(self, words: Words) -> Cooccurrences: ...

    def of_terms(self, words: Words, found: Cooccurrences) -> tuple[Array, Array]:
        """Pair uses of terms with the co-occurrences that hold for them, both by number.

        A term has its head's contexts, except its own words.
        """
        terms = words.terms
        use, number = found.of_tokens(terms.head)
        if found.other_tokens is None:
            return use, number
        other = found.other_tokens.take(number)
        outside = (other < terms.first.take(use)) | (other > terms.last.take(use))
        return use[outside], number[outside]


@dataclass(frozen=True)
class FunctionContext(Context):
    """Calls a function on each shard's `token_table`.

    The function returns a frame with a row for each co-occurrence: the `token`, and either a
    `context` (any text) or an `other_token`, whose word is then the context. A `relation` is
    optional. Rows with a null, and those of tokens that are not content words, are left out.
    """

    function: Callable[[pl.DataFrame], pl.DataFrame | pl.LazyFrame]

    def cooccurrences(self, words: Words) -> Cooccurrences:
        found = self.function(token_table(words))
        found = found.collect() if isinstance(found, pl.LazyFrame) else found
        if not isinstance(found, pl.DataFrame) or {*found.columns} - {"relation"} not in _COLUMNS:
            given = found.columns if isinstance(found, pl.DataFrame) else type(found).__name__
            raise OptionError(
                "A context must return a Polars frame with the columns token and either context "
                f"or other_token, and optionally relation. This one returns {given}."
            )
        found = found if "relation" in found else found.with_columns(relation=pl.lit("with"))
        found = found.drop_nulls()
        found = found.filter(words.content[_token_numbers(found["token"], words)])
        tokens, relation = _token_numbers(found["token"], words), _coded(found["relation"])
        kinds, relations = codes(relation), distinct(relation).to_list()
        if "context" in found:
            labels = _coded(found["context"])
            return Cooccurrences(tokens, kinds, codes(labels), relations, distinct(labels))
        others = _token_numbers(found["other_token"], words)
        return Cooccurrences(tokens, kinds, words.word[others], relations, other_tokens=others)


def token_table(words: Words) -> pl.DataFrame:
    """List a shard's tokens in order. A name of several tokens has one row, its head's."""
    table, rows = words.shard.table, np.flatnonzero(words.word >= 0)
    head = words.head[rows]
    has_head = (head != rows) & (words.word[head] >= 0)
    listed = words.vocabulary.select("word", pl.col("pos").cast(pl.String))[words.word[rows]]
    return pl.select(
        pl.Series("token", rows),
        *listed,
        form=table["form"].gather(rows).cast(pl.String),
        head=pl.Series(head, dtype=pl.Int64).scatter(np.flatnonzero(~has_head), None),
        dependency=table["relation"].gather(rows).cast(pl.String),
        sentence=table["sentence"].gather(rows),
        document=words.shard.documents["name"].gather(table["document"].gather(rows)),
        is_content=pl.Series(words.content[rows]),
    )


def _token_numbers(column: pl.Series, words: Words) -> Array:
    if column.dtype.is_integer() or column.is_empty():
        numbers = column.cast(pl.Int64).to_numpy()
        if ((numbers >= 0) & (numbers < len(words.word))).all() and (
            words.word[numbers] >= 0
        ).all():
            return numbers
    raise OptionError(
        f"A context's {column.name} must be taken from the columns token or head. Their numbers "
        'have gaps, so write pl.col("token").shift(-1), not pl.col("token") + 1.'
    )


def _coded(column: pl.Series) -> pl.Series:
    return encode(column.cast(pl.String))


CONTEXTS: Registry[Context] = Registry("context", from_function=FunctionContext)
