"""The contexts behind a pair's score, and behind each of a word's senses."""

import numpy as np
import polars as pl
from scipy import sparse

from wordkin.core.arrays import Array, row_sums
from wordkin.core.registry import Variant
from wordkin.similarity.formulas import can_divide, divisor
from wordkin.similarity.measures import AnyMeasure
from wordkin.similarity.operands import Operands, operands_of
from wordkin.space.space import Vectors
from wordkin.thesaurus.explanation import Explanation, Step

_FIRST, _SECOND = np.array([0]), np.array([1])
_TYPICAL_CONTEXTS = 20


def heaviest(weights: Array, most: int | None) -> Array:
    """Find the places of the `most` largest weights, largest first and then in their order."""
    threshold = np.partition(weights, -most)[-most] if most and len(weights) > most else -np.inf
    top = np.flatnonzero(weights >= threshold)
    return top[np.argsort(-weights[top], kind="stable")[:most]]


def explain_pair(
    vectors: Vectors, variant: Variant[AnyMeasure], rows: Array, most: int | None = None
) -> Explanation:
    """Show how a pair's score comes about, and list the contexts that its words have."""
    word, other = (vectors.words[row, "word"] for row in rows.tolist())
    both_rows = vectors.matrix[rows]
    operands, contributions = operands_of(both_rows, variant()), None
    if isinstance(operands, Operands):
        steps, contributions = _working(operands, str(variant), word, other)
    else:
        score = float(operands.scores(_FIRST, _SECOND)[0])
        steps = [Step(str(variant), "a function of the two whole vectors", score)]

    plain = vectors.unreduced or vectors
    pair = sparse.csr_array(plain.matrix[rows] if vectors.unreduced else both_rows)
    (x_columns, y_columns), (x, y) = (
        np.split(v, [pair.indptr[1]]) for v in (pair.indices, pair.data)
    )
    shared, in_x, in_y = np.intersect1d(x_columns, y_columns, True, return_indices=True)

    def table(listed: Array, order: Array, **weights: Array) -> pl.DataFrame:
        # A frame's queries have a fixed cost that the explorer's pages would feel.
        places = pl.Series(listed[order].astype(np.uint32))
        named = [column[places].cast(pl.String) for column in plain.context_table]
        values = [pl.Series(n, w[order], pl.Float64, nan_to_null=True) for n, w in weights.items()]
        return pl.DataFrame(named + values)

    def alone(listed: Array, weights: Array, common: Array) -> pl.DataFrame:
        own = np.delete(np.arange(len(listed)), common)
        return table(listed, own[heaviest(weights[own], most)], weight=weights)

    x_shared, y_shared, part = x[in_x], y[in_y], np.full(len(shared), np.nan)
    if contributions and not vectors.unreduced:
        columns, shares = contributions
        # A measure may have made a column of each sign, and a shared context may add nothing.
        columns = columns % pair.shape[1]
        adds = np.isin(columns, shared, kind="table")
        part = np.bincount(np.searchsorted(shared, columns[adds]), shares[adds], len(shared))
    order = np.lexsort((-x_shared * y_shared, -part))
    both = table(shared, order, weight=x_shared, other_weight=y_shared, part=part)
    only = alone(x_columns, x, in_x), alone(y_columns, y, in_y)
    return Explanation(word, other, vectors.words[0, "pos"], str(variant), steps, both, *only)


def _working(
    operands: Operands, name: str, word: str, other: str
) -> tuple[list[Step], tuple[Array, Array]]:
    """List the steps of two rows' score, and each shared column beside its share of that score."""
    measure, closing = operands.measure, operands.measure.closing
    columns, terms = operands.terms(0, 1)
    s, (a, b) = float(terms.sum()), operands.sizes.tolist()
    steps = [
        Step("s", f"the sum of {measure.term.formula} over what they share", s),
        Step("a", f"{measure.size_meaning}, for {word}", a),
        Step("b", f"the same for {other}", b),
        Step(name, measure.formula, float(operands.close(np.array([s]), _FIRST, _SECOND)[0])),
    ]
    shares = closing.shared * terms
    if not closing.distance:
        below = divisor(closing, s, a, b)
        shares = shares / below if can_divide(closing, s, below) else 0 * terms
    return steps, (columns, shares)


def typical_contexts(vectors: Vectors, row: int, groups: list[Array]) -> list[pl.DataFrame]:
    """Find the contexts that mark each group of a word's neighbors as one of its senses.

    They are strong for the word, strong for that group and not the others, and rare among words.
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
        best = heaviest(weight, _TYPICAL_CONTEXTS)
        best = best[weight[best] > 0]
        named = plain.context_table[own.indices[best]].cast(pl.String)
        tables.append(named.with_columns(weight=weight[best]))
    return tables
