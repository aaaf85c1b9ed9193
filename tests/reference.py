"""Every formula of docs/methods.md, written naively, for the tests to hold the product against."""

import math
from collections import Counter
from decimal import Decimal, getcontext

import numpy as np

getcontext().prec = 50


def g_squared(o, r, c, n):
    o, r, c, n = map(Decimal, (o, r, c, n))
    cells = [
        (o, r * c),
        (r - o, r * (n - c)),
        (c - o, (n - r) * c),
        (n - r - c + o, (n - r) * (n - c)),
    ]
    return max(0.0, float(2 * sum(x * (x * n / e).ln() for x, e in cells if x > 0 and e > 0)))


def chi_squared(o, r, c, n):
    below = r * c * (n - r) * (n - c)
    return n * (o * n - r * c) ** 2 / below if below > 0 else 0.0


def pmi(o, r, c, n):
    return math.log(o * n / (r * c))


WEIGHTINGS = {
    "count": lambda o, r, c, n: o,
    "log": lambda o, r, c, n: math.log(1 + o),
    "ppmi": lambda *cell: max(0, pmi(*cell)),
    "npmi": lambda o, r, c, n: 0 if o == n else pmi(o, r, c, n) / -math.log(o / n),
    "lmi": lambda o, r, c, n: max(0, o * pmi(o, r, c, n)),
    "llr": lambda o, r, c, n: g_squared(o, r, c, n) if o * n > r * c else 0,
    "log-llr": lambda o, r, c, n: math.log1p(g_squared(o, r, c, n)) if o * n > r * c else 0,
    "t-score": lambda o, r, c, n: (o - r * c / n) / math.sqrt(o),
    "chi2": lambda o, r, c, n: chi_squared(o, r, c, n) if o * n > r * c else 0,
    "logdice": lambda o, r, c, n: max(0, 14 + math.log2(2 * o / (r + c))),
}


def weights(triples, formula, by_relation=False, smoothing=1):
    """{(word, relation, context): count} to the same keys' weights."""
    rows, columns, totals = Counter(), Counter(), Counter()
    for (word, relation, context), count in triples.items():
        group = relation if by_relation else None
        rows[word, group] += count
        columns[group, relation, context] += count
        totals[group] += count
    if smoothing != 1:
        flat = Counter()
        for (group, *_), count in columns.items():
            flat[group] += count**smoothing
        columns = {key: totals[key[0]] * c**smoothing / flat[key[0]] for key, c in columns.items()}
    found = {}
    for (word, relation, context), count in triples.items():
        group = relation if by_relation else None
        column = columns[group, relation, context]
        found[word, relation, context] = formula(count, rows[word, group], column, totals[group])
    return found


def _over(above, below):
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)


def _shared(x, ys):
    return ((x != 0) & (ys != 0)).sum(1)


def _lin(x, ys):
    above = ((x + ys) * ((x > 0) & (ys > 0))).sum(1)
    return _over(above, x.clip(0).sum() + ys.clip(0).sum(1))


def _jensen_shannon(x, ys):
    p, q = x / (x.sum() or 1), ys / np.where(ys.sum(1) > 0, ys.sum(1), 1)[:, None]

    def entropy(v):
        return -(v * np.log(np.where(v > 0, v, 1))).sum(-1)

    divergence = entropy((p + q) / 2) - (entropy(p) + entropy(q)) / 2
    return np.where(_shared(x, ys) > 0, divergence.clip(0), math.log(2))


# Each takes one vector and a matrix of others.
MEASURES = {
    "overlap-bin": lambda x, ys: _shared(x, ys) * 1.0,
    "dice-bin": lambda x, ys: _over(2 * _shared(x, ys), (x != 0).sum() + (ys != 0).sum(1)),
    "jaccard-bin": lambda x, ys: _over(_shared(x, ys), ((x != 0) | (ys != 0)).sum(1)),
    "cosine-bin": lambda x, ys: _over(_shared(x, ys), np.sqrt((x != 0).sum() * (ys != 0).sum(1))),
    "cosine": lambda x, ys: _over(ys @ x, np.linalg.norm(x) * np.linalg.norm(ys, axis=1)),
    "dice-min": lambda x, ys: _over(2 * np.minimum(x, ys).sum(1), x.sum() + ys.sum(1)),
    "jaccard-min": lambda x, ys: _over(np.minimum(x, ys).sum(1), np.maximum(x, ys).sum(1)),
    "lin": _lin,
    "cityblock": lambda x, ys: np.abs(x - ys).sum(1),
    "euclidean": lambda x, ys: np.linalg.norm(x - ys, axis=1),
    "sketch": lambda x, ys: _over(
        ((x + ys - (x - ys) ** 2 / 50) * ((x != 0) & (ys != 0))).sum(1), x.sum() + ys.sum(1)
    ),
    "jensen-shannon": _jensen_shannon,
}
DISTANCES = {"cityblock", "euclidean", "jensen-shannon"}
UNSIGNED_ONLY = {"dice-min", "jaccard-min", "sketch", "jensen-shannon"}
