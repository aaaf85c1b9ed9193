"""Learn the default ranker's weights. The same inputs give the same weights.

    python training/ranker.py DATA WORK [--without novels technical]

DATA holds wiki-text/, novels/ and technical/, and WORK keeps their builds between runs. A pair is
right if WordNet relates its words. Only pairs of tuning words, whose CRC-32 is even, are seen.
For each genre after --without, WORK also gets weights that were learnt without it, to measure with.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from adam import Adam
from ranker_examples import Examples, corpora, examples_of, plain_build

from wordkin.core.arrays import Array
from wordkin.similarity.evidence import KINDS, PASSAGES
from wordkin.similarity.factors import Factor, Model, Scale
from wordkin.similarity.ranking import SHORTLIST
from wordkin.similarity.reranking import WEIGHTS, Neighborhood

UNITS = 8  # in each factor
EPOCHS, LISTS_PER_STEP, RATE, DECAY = 6, 128, 0.01, 0.02
# A pair's log-odds change so many times as fast as its ln x. This spreads the scores about as
# `neighborhood` does, so that a threshold on them means much the same.
SHARPNESS = 3.0
# The penalty that keeps each factor near 1, so that it takes no credit for what another undoes.
PENALTY = 0.001
# Dividing by both words' hubness makes x the same for a measure of any scale.
SCALING = {"hubness": -0.5, "other_hubness": -0.5}


def both(*names: str) -> list[str]:
    return [side + name for name in names for side in ("", "other_")]


# How much a fact is worth depends on how often the words were seen, and on how close they are.
SETTING = both("count", "closeness")
LISTS = {
    "scaling": Factor(
        "by how near each is to the other, beside its other neighbors and for its frequency",
        inputs=both("rank", "share_of_best", "relative_hubness", "mentions"),
    ),
    "overlap": Factor("their nearest neighbors are {overlap:.0%} the same", inputs=["overlap"]),
    "frequency": Factor(
        "they are seen {count:,.0f} and {other_count:,.0f} times", inputs=["commoner"]
    ),
    "spelling": Factor(
        "by their lengths, and shared letters: {prefix:.0f} at the start, {suffix:.0f} at the end",
        inputs=["prefix", "suffix", *both("length", "spelling_shared")],
    ),
}
PASSAGE = Factor(
    "{shared_sentences:,.0f} sentences have both, as do {shared_stretches:,.0f} stretches of four "
    "sentences and {shared_sections:,.0f} documents or sections",
    inputs=[
        *(f"{name}_lift" for name in PASSAGES),
        *both("burstiness", *(f"{name}_share" for name in PASSAGES)),
    ],
)


def context_factors(kinds: Sequence[str]) -> dict[str, Factor]:
    cosines = [f"{name}_cosine" for name in (*kinds, "rare", "usual", "common")]
    return {
        "contexts": Factor(
            "by the kinds of context that they share, which hold {covered:.0%} and "
            "{other_covered:.0%} of their weight",
            inputs=[*cosines, "largest_part", "shared_contexts", *both("covered", "contexts")],
        ),
        "usage": Factor(
            "by the kinds of context that each is used in, which differ by {profile_gap:.1%}",
            inputs=["profile_gap", *both("rare_weight", *(f"{kind}_weight" for kind in kinds))],
        ),
    }


ANY_TAG = LISTS | context_factors(("window", "before", "after", "syntax"))
ONE_TAG = LISTS | context_factors((*KINDS, "syntax")) | {"passages": PASSAGE}
PARSED = ["passages", "window", "before", "subject", "object"]
# The models without their units. The first that suits is used, and the last serves any pair.
PLANS = [
    Model(ONE_TAG, {}, ["NOUN"], PARSED),
    Model(ONE_TAG, {}, ["VERB"], PARSED),
    Model(ANY_TAG | {"passages": PASSAGE}, {}, [], ["contexts", "passages"]),
    Model(ANY_TAG, {}, [], ["contexts"]),
    Model(LISTS, {}),
]
(USUAL,) = Neighborhood().models({})


def learn(plan: Model, examples: Sequence[Examples], contrasts: Sequence[Examples]) -> Model:
    """Learn a model from the examples that it suits."""
    chosen = [*examples, *contrasts]
    if plan.needs:
        # Only every other word is for tuning, so these reach somewhat beyond a shortlist.
        suited = (some for some in examples if plan.suits(some.tag, some.available))
        chosen = [best_of(some, USUAL, SHORTLIST * 3 // 4) for some in suited]
    return msgspec.structs.replace(fit(plan.factors, chosen), tags=plan.tags, needs=plan.needs)


def log_x(model: Model, examples: Examples) -> Array:
    return np.log(examples.similarity) + model.logarithms(examples.evidence).sum(axis=0)


def best_of(examples: Examples, model: Model, most: int) -> Examples:
    order = np.lexsort((-log_x(model, examples), examples.lists))
    rank = np.arange(len(order)) - np.searchsorted(examples.lists, examples.lists)
    return examples[order[rank < most]]


def fit(plan: dict[str, Factor], examples: list[Examples]) -> Model:
    """Fit the units of the plan's factors."""
    inputs = {name: [*SETTING, *factor.inputs] for name, factor in plan.items()}
    names = list(dict.fromkeys(name for own in inputs.values() for name in own))
    scaling = Model({"scaling": Factor("", SCALING)}, dict.fromkeys(SCALING, Scale()))
    model, columns = Model({}, scaling.scales.copy()), []
    # Candidates have evidence `available`, and contrasts do not.
    listed = np.concatenate([np.full(len(some.lists), bool(some.available)) for some in examples])
    for name in names:
        fact = np.concatenate([some.evidence[name] for some in examples]).astype(np.float32)
        model.scales[name] = scale_for(fact)
        if name not in SETTING:
            model.typical[name] = float(f"{np.median(fact[listed]):.3g}")
        columns.append(model.scaled(name, fact))
    table = np.stack(columns, axis=1)
    mean, spread = table.mean(axis=0, dtype=float), table.std(axis=0, dtype=float).clip(min=0.01)
    table -= mean
    table /= spread
    wired = np.array([[name in own for own in inputs.values()] for name in names])
    start = np.concatenate([log_x(scaling, some) for some in examples])
    weights, biases, outputs = descend(table, wired.repeat(UNITS, axis=1), start, examples)

    # Among candidates each factor's mean logarithm is 0, but the first gives x its usual level.
    means = np.maximum(table[listed] @ weights + biases, 0).mean(axis=0, dtype=float)
    means = (means * outputs).reshape(-1, UNITS)
    constants = -means.sum(axis=1, dtype=float)
    constants[0] += (np.concatenate([log_x(USUAL, e) for e in examples]) - start)[listed].mean()
    weights = weights / spread[:, None]
    units = np.vstack([weights, biases - mean @ weights, outputs]).T.reshape(len(plan), UNITS, -1)
    for (name, own), some, constant in zip(inputs.items(), units, constants, strict=True):
        kept = some[:, [*map(names.index, own), -2, -1]].round(4).tolist()
        fixed = SCALING if name == "scaling" else {}
        model.factors[name] = Factor(
            plan[name].meaning, fixed, round(float(constant), 4), own, kept
        )
    return model


def scale_for(fact: Array) -> Scale:
    """Shift a fact that can be 0 by one of its small values, and bound it by the usual ones."""
    sample = fact[::7]
    shift = float(f"{np.quantile(sample[sample > 0], 0.1):.2g}") if sample.any() else 1
    low, high = np.log(np.quantile(sample, [0.0005, 0.9995]) + shift).astype(float).round(3)
    return Scale(shift, float(low), float(high))


def descend(table: Array, wired: Array, start: Array, examples: list[Examples]) -> list[Array]:
    """Find the units' weights, biases and own weights, by Adam's steps over whole lists.

    The loss is that of a softmax within each list, which should fall on the pairs of worth.
    """
    numbers = np.concatenate(
        [some.lists.astype(int) + (n << 32) for n, some in enumerate(examples)]
    )
    edges = np.flatnonzero(np.diff(numbers, prepend=-1, append=-1))
    worth = np.concatenate([some.worth for some in examples])
    # A list without a related pair teaches nothing.
    useful = np.flatnonzero(np.add.reduceat(worth, edges[:-1]))
    random, size, start = np.random.default_rng(0), wired.shape[1], start.astype(np.float32)
    weights = random.normal(size=wired.shape) * wired / np.sqrt(wired.sum(axis=0))
    first = weights, np.zeros(size), random.normal(size=size) * 0.01
    weights, biases, outputs = learnt = [values.astype(np.float32) for values in first]
    order = np.concatenate([random.permutation(useful) for _ in range(EPOCHS)])
    steps = np.array_split(order, -(-len(order) // LISTS_PER_STEP))
    adam = Adam(learnt, RATE, len(steps))
    for words in steps:
        lengths = edges[words + 1] - edges[words]
        firsts = np.cumsum(lengths) - lengths
        pairs = np.arange(lengths.sum()) + np.repeat(edges[words] - firsts, lengths)
        batch, right = table[pairs], worth[pairs]
        units = np.maximum(batch @ weights + biases, 0)
        factors = np.einsum(
            "pfu,fu->pf", units.reshape(len(pairs), -1, UNITS), outputs.reshape(-1, UNITS)
        )
        odds = SHARPNESS * (start[pairs] + factors.sum(axis=1))
        shares = np.exp(odds.clip(-30, 30))
        expected = np.add.reduceat(right, firsts) / np.add.reduceat(shares, firsts)
        error = shares * np.repeat(expected, lengths) - right
        by_factor = SHARPNESS * (error[:, None] + PENALTY * SHARPNESS * (factors - factors.mean(0)))
        by_unit = by_factor.astype(np.float32).repeat(UNITS, axis=1)
        inner = by_unit * outputs * (units > 0)
        gradients = [
            batch.T @ inner * wired,
            inner.sum(axis=0),
            np.einsum("pu,pu->u", by_unit, units),
        ]
        rate = adam.step(gradients)
        weights *= 1 - rate * DECAY
    return learnt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--without", nargs="*", default=[], choices=["novels", "technical"])
    options = parser.parse_args()
    examples = [
        (name.split("-")[0], pair)
        for name, (inputs, choices) in corpora(options.data).items()
        for pair in examples_of(plain_build(inputs, options.work / name, **choices))
    ]
    files = {genre: options.work / f"without-{genre}.json" for genre in options.without}
    for left_out, file in {None: WEIGHTS, **files}.items():
        candidates, contrasts = zip(*(e for genre, e in examples if genre != left_out), strict=True)
        models = [learn(plan, candidates, contrasts) for plan in PLANS]
        file.write_bytes(msgspec.json.encode(models) + b"\n")


if __name__ == "__main__":
    main()
