"""The contexts that mark each of a word's senses."""

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, row_sums
from wordkin.space.space import Vectors

MOST_CONTEXTS = 20


def typical_contexts(vectors: Vectors, row: int, groups: list[Array]) -> list[pl.DataFrame]:
    """For each group of rows: the word's contexts that are strong for it, strong for that group and
    not for the others, and that few words have, unlike "the".
    """
    plain = vectors.unreduced or vectors
    own = sparse.csr_array(plain.matrix[[row]])
    means = []
    for group in groups:
        members = sparse.csr_array(plain.matrix[group])
        lengths = np.sqrt(row_sums(members, members.data**2)).clip(min=1e-12)
        means.append(((1 / lengths / len(group)) @ members)[own.indices].clip(min=0))
    rarity = np.log1p(plain.words.height / plain.context_words[own.indices]) ** 2
    tables = []
    for mean in means:
        weight = own.data * rarity * mean * mean / np.sum(means, axis=0).clip(min=1e-12)
        best = np.argsort(-weight, kind="stable")[:MOST_CONTEXTS]
        best = best[weight[best] > 0]
        named = plain.context_table[own.indices[best]].cast(pl.String)
        tables.append(named.with_columns(weight=weight[best]))
    return tables
