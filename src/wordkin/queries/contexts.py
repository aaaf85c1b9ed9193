"""A word's strongest contexts in its vector, and two words' side by side, by relation."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.errors import OptionError
from wordkin.core.options import checked
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.pipeline.folder import Build
from wordkin.similarity.explain import heaviest
from wordkin.space.space import vectors_at
from wordkin.thesaurus.explanation import Explanation

Rows = list[dict[str, Any]]
Groups = dict[str, list[tuple[Any, ...]]]

# A sketch is drawn from so many of the strongest contexts, which bounds its time.
DEPTH = 200


@checked
def strongest_contexts(
    build: Build, word: str, pos: str | None = None, most: int = DEPTH
) -> pl.DataFrame:
    """List the contexts that weigh most in a word's vector.

    Args:
        build: An open build.
        word: The word, in any form that `similar` accepts.
        pos: Its part of speech. The default is its commonest reading.
        most: The most contexts to return.

    Returns:
        A data frame of relation, context, context_pos and weight, strongest first.

    Example:
        >>> wk.strongest_contexts(build, "soup", most=3).shape
        (3, 4)
    """
    if most < 1:
        raise OptionError(f"Ask for at least 1 context, not {most}.")
    row = build.thesaurus.resolver.find(word, pos)
    vectors, first = vectors_at(build.space, row)
    vectors = vectors.unreduced or vectors
    matrix = vectors.matrix
    assert isinstance(matrix, sparse.csr_array)
    own = slice(*matrix.indptr[row - first : row - first + 2])
    weights = matrix.data[own]
    top = heaviest(weights, most)
    places = pl.Series(matrix.indices[own][top].astype(np.uint32))
    named = [column[places] for column in vectors.context_table]
    return pl.DataFrame([*named, pl.Series("weight", weights[top], pl.Float64)])


def by_relation(contexts: pl.DataFrame, relations: int = 12, each: int = 7) -> Rows:
    """Take the first few contexts of each relation from a table that is sorted strongest first.

    Relations come in the order of their strongest context, but those of function words come last.
    """
    groups = _grouped(contexts, each)
    return [
        {"relation": name, "contexts": _named(contexts, groups[name])}
        for name in _function_words_last(groups, [groups])[:relations]
    ]


def sketch_difference(why: Explanation, relations: int = 10, each: int = 6) -> Rows:
    """List by relation the strongest contexts that have a weight for both words, and for one."""
    sides = {"only_word": why.only_word, "shared": why.shared, "only_other": why.only_other}
    groups = {side: _grouped(table, each) for side, table in sides.items()}
    # Shared relations lead, but leave room for those that tell the words apart.
    order = dict.fromkeys([*list(groups["shared"])[:relations], *_interleaved(groups.values())])
    return [
        {"relation": name, **{s: _named(sides[s], groups[s].get(name, [])) for s in sides}}
        for name in _function_words_last(order, groups.values())[:relations]
    ]


def _grouped(contexts: pl.DataFrame, each: int) -> Groups:
    groups = defaultdict(list)
    for row in zip(*(column.to_list() for column in contexts.head(DEPTH)), strict=True):
        groups[row[0]].append(row)
    return {relation: rows[:each] for relation, rows in groups.items()}


def _named(contexts: pl.DataFrame, rows: list[tuple[Any, ...]]) -> Rows:
    names = contexts.columns[1:]
    return [dict(zip(names, row[1:], strict=True)) for row in rows]


def _function_words_last(relations: Iterable[str], tables: Collection[Groups]) -> list[str]:
    def is_grammar(relation: str) -> bool:
        tags = [row[2] for groups in tables for row in groups.get(relation, ())]
        return 2 * sum(tag in CONTENT_TAGS for tag in tags) < len(tags)

    return sorted(relations, key=is_grammar)


def _interleaved(lists: Iterable[Iterable[str]]) -> list[str]:
    ranked = [(rank, name) for names in lists for rank, name in enumerate(names)]
    return list(dict.fromkeys(name for _, name in sorted(ranked, key=lambda pair: pair[0])))
