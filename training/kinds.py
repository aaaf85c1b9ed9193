"""Learn the weights of the model of kinds. The same inputs give the same weights.

    python training/kinds.py DATA WORK

DATA and WORK are as for ranker.py. A pair is of the kinds that WordNet gives it. Only pairs of
tuning words, whose CRC-32 is even, are seen. Measure new weights with benchmarks/relations.py.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from adam import Adam
from ranker import scale_for
from ranker_examples import corpora, for_tuning, occurrences_in
from scipy.special import expit

import wordkin as wk
from wordkin.annotation.language import language
from wordkin.core.arrays import Array
from wordkin.evaluation.gold.kinds import kinds
from wordkin.pipeline.blend import without_blend
from wordkin.relations.candidates import pair_rows
from wordkin.relations.network import OUTPUTS, Inputs, Network, weights_file
from wordkin.relations.survey import Survey
from wordkin.similarity.evidence import Evidence

# Several small networks are learnt, and their mean is one network with all their units.
NETWORKS, UNITS = 3, 32
EPOCHS, PAIRS_PER_STEP, RATE, DECAY = 7, 512, 0.01, 0.3
# What an error in each of `OUTPUTS` costs. The rare kinds would otherwise get few units.
COSTS = np.float32([3, 6, 1, 1, 0.5])
# These depend on the scale of the measure.
UNUSED = ("score", "hubness", "other_hubness")
ENCODER = "encoder(model=sentence-transformers/all-MiniLM-L6-v2)"
# Corpora that are built again with other options, since the model serves every recipe.
OTHER_RECIPES = {"wikipedia-small": {"rerank": "none", "measure": "lin", "k": 20}}
BLENDS = [
    *((name, ENCODER) for name in ("wikipedia", "novels", "technical-government", "addresses")),
    ("technical-biomed", "encoder"),
]


def examples_of(build: wk.Build, passages: bool = True) -> pl.DataFrame:
    """List the evidence about the candidates that can be learnt from, and WordNet's verdicts."""
    thesaurus, executor = build.thesaurus, wk.Executor()
    occurrences = occurrences_in(build, thesaurus.words) if passages else None
    patterns, tuning = language("en").relations, for_tuning(thesaurus.words["word"])
    own, blended = (
        without_blend(build).thesaurus.lists,
        thesaurus.lists if build.manifest.recipe.blend else None,
    )
    survey = Survey.of(
        build.corpus, own, build.terms, occurrences, patterns, executor, None, blended
    )

    def table(pairs: Array, evidence: Evidence) -> pl.DataFrame:
        rows, others = pair_rows(pairs)
        facts = {name: np.float32(fact) for name, fact in evidence.items() if name not in UNUSED}
        return pl.DataFrame({"row": rows, "other": others, **facts}).filter(
            tuning[rows] & tuning[others]
        )

    facts = pl.concat(survey.map(table, executor))
    # WordNet files names among its nouns.
    words = thesaurus.words.select("word", pl.col("pos").cast(pl.String).replace("PROPN", "NOUN"))
    first, other = words[facts["row"]], words[facts["other"]]
    pairs = first.with_columns(other=other["word"], other_pos=other["pos"])
    turned = pairs.with_columns(word="other", other="word")
    judge = kinds(held_out=False).judge
    synonym, opposite, broader, narrower, sibling = (
        judge(thesaurus, some.with_columns(group=pl.lit(group)))
        for some, group in [
            *((pairs, group) for group in ("equivalent", "opposite", "broader")),
            *((turned, "broader"), (pairs, "sibling")),
        ]
    )
    sibling &= ~(synonym | opposite | broader | narrower)
    verdicts = dict(zip(OUTPUTS, (synonym, opposite, broader, narrower, sibling), strict=True))
    facts = facts.drop("row", "other").with_columns(
        word=pairs["word"], other=pairs["other"], **verdicts
    )
    # Variants and abbreviations never reach the model.
    spelled = thesaurus.relations(kind="variant abbreviation").to_frame()
    for sides in (["entry", "other_entry"], ["other_entry", "entry"]):
        facts = facts.join(
            spelled, left_on=["word", "other"], right_on=sides, how="anti", maintain_order="left"
        )
    return facts.drop_nulls(OUTPUTS)


def learn(examples: pl.DataFrame) -> Network:
    facts = {fact.name: fact.to_numpy() for fact in examples.drop("word", "other", *OUTPUTS)}
    inputs = inputs_for(facts)
    table, verdicts = inputs.of(facts).T.copy(), np.float32(examples.select(OUTPUTS).to_numpy())
    weights, biases, outputs, constants = zip(
        *(descend(table, verdicts, seed) for seed in range(NETWORKS)), strict=True
    )
    hidden = np.vstack([np.hstack(weights), np.hstack(biases)]).T
    return Network(inputs, hidden, np.vstack([*outputs, sum(constants)]).T / NETWORKS)


def inputs_for(facts: Evidence) -> Inputs:
    """Scale each fact by its known values. One that never varies is left out."""
    rows = {}
    for name, fact in facts.items():
        known = fact[~np.isnan(fact)]
        if len(known) and np.ptp(known):
            shift = scale_for(known).shift
            logs = np.log(known + shift)
            rows[name] = shift, logs.min(), logs.max(), logs.mean(), max(logs.std(), 0.2)
    return Inputs(np.array(list(rows)), *np.float32(list(rows.values())).T)


def descend(table: Array, verdicts: Array, seed: int) -> list[Array]:
    """Learn one network. The loss is each output's cross-entropy, so that it gives a chance."""
    random, size = np.random.default_rng(seed), table.shape[1]
    first = (
        random.normal(size=(size, UNITS)) * 0.5 / np.sqrt(size),
        np.zeros(UNITS),
        random.normal(size=(UNITS, len(OUTPUTS))) * 0.05,
        np.log(verdicts.mean(axis=0)),
    )
    weights, biases, outputs, constants = learnt = [values.astype(np.float32) for values in first]
    order = np.concatenate([random.permutation(len(table)) for _ in range(EPOCHS)])
    steps = np.array_split(order, -(-len(order) // PAIRS_PER_STEP))
    adam = Adam(learnt, RATE, len(steps))
    for pairs in steps:
        batch = table[pairs]
        units = np.maximum(batch @ weights + biases, 0)
        error = COSTS * (expit(units @ outputs + constants) - verdicts[pairs])
        inner = error @ outputs.T * (units > 0)
        rate = adam.step([batch.T @ inner, inner.sum(axis=0), units.T @ error, error.sum(axis=0)])
        weights *= 1 - rate * DECAY
        outputs *= 1 - rate * DECAY
    return learnt


def builds(data: Path, work: Path) -> Iterator[tuple[str, wk.Build]]:
    """Make each build, unless its folder already holds it."""
    plans = {name: (inputs, options) for name, (inputs, options) in corpora(data).items()}
    plans |= {f"{name}-other": (work / name, options) for name, options in OTHER_RECIPES.items()}
    plans |= {f"{name}-blended": (work / name, {"blend": blend}) for name, blend in BLENDS}
    for name, (inputs, options) in plans.items():
        wk.build(inputs, work / name, **options)
        yield name, wk.open_build(work / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    examples: dict[bool, list[pl.DataFrame]] = {False: [], True: []}
    for name, build in builds(options.data, options.work / "kinds"):
        # Counted triples have no passages.
        found = examples_of(build, passages=name != "wikipedia-syntax")
        examples[bool(build.manifest.recipe.blend)].append(found)
    for blended, tables in examples.items():
        learn(pl.concat(tables, how="diagonal")).save(weights_file(blended))


if __name__ == "__main__":
    main()
