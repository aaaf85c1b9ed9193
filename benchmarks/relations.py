"""The kinds of pairs against a wordnet, beside the order of scores and an encoder alone.

    python benchmarks/relations.py BUILD... [--wordnet FILE]

The first table has the percent that the wordnet confirms among the first 100 / 500 pairs, and the
second the percent in each band of confidence, over all the builds. Against WordNet 3.0 only
held-out words are judged. The encoder is that of a blended build.
"""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from timing import heading, row

import wordkin as wk
from wordkin.evaluation.gold.kinds import kinds
from wordkin.pipeline.blend import without_blend
from wordkin.relations.candidates import pair_keys, pair_rows
from wordkin.similarity.blend_scorer import Blend

GROUPS = [("NOUN", "equivalent"), ("VERB", "equivalent"), ("ADJ", "opposite"), ("NOUN", "broader")]
DEPTHS = (100, 500)
BANDS = [0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.01]
# The encoder orders the pairs of each word and so many of its nearest.
NEAREST = 20


def kind_figures(report, column):
    figures = report.to_frame().select("group", "metric", column)
    values = {(group, metric): value for group, metric, value in figures.rows()}
    return [
        " / ".join(f"{values.get((f'{pos} {group}', f'precision_at_{n}'), 0):.0f}" for n in DEPTHS)
        for pos, group in GROUPS
    ]


def encoder_figures(thesaurus, blend, judge, pairs_of):
    """Score the equivalent nouns and verbs, in the order of their pretrained cosine."""
    for pos, group in GROUPS[:2]:
        own = np.flatnonzero(thesaurus.words["pos"] == pos)
        rows, others = pair_rows(np.unique(pair_keys(*pairs_of(own))))
        order = np.argsort(-np.nan_to_num(blend.cosines(rows, others)), kind="stable")
        word, other = (thesaurus.words["word"].gather(side[order]) for side in (rows, others))
        pairs = pl.DataFrame({"word": word, "other": other, "pos": pos, "other_pos": pos})
        # WordNet has "Earth" and "earth" as one word.
        pairs = pairs.filter(
            pl.col("word").str.to_lowercase() != pl.col("other").str.to_lowercase()
        )
        right = judge(thesaurus, pairs.with_columns(group=pl.lit(group))).drop_nulls()
        yield " / ".join(f"{100 * right[:n].sum() / n:.0f}" for n in DEPTHS)


def encoder_rows(build, judge):
    """Let the encoder find its own pairs, and then order the corpus's."""
    thesaurus = build.thesaurus
    if not (blend := Blend.from_profiles(thesaurus.lists.profiles)):
        return

    def its_own(rows):
        space = wk.Space.from_matrix(np.float32(blend.vectors[rows]), list(map(str, rows)))
        pairs = wk.search(space, k=NEAREST).to_frame()
        return pairs.select(pl.col("word", "neighbor").cast(pl.Int64)).to_numpy().T

    def listed(rows):
        pairs = without_blend(build).thesaurus.lists.pairs()
        pairs = pairs.filter(pl.col("rank") <= NEAREST, pl.col("row").is_between(rows[0], rows[-1]))
        return pairs["row", "neighbor_row"].to_numpy().T

    for name, pairs_of in (("encoder alone", its_own), ("encoder, of our neighbors", listed)):
        yield name, *encoder_figures(thesaurus, blend, judge, pairs_of), "", ""


def calibration(items):
    heading("Confidence", *(f"{low:.1f} to {high:.1f}" for low, high in pairwise(BANDS)))
    for (kind,), some in (
        items.drop_nulls("right").sort("kind").group_by("kind", maintain_order=True)
    ):
        bands = (
            some.filter(pl.col("confidence").is_between(*ends, "left")) for ends in pairwise(BANDS)
        )
        row(kind, *(f"{b['right'].mean():.0%} of {len(b):,}" if len(b) else "" for b in bands))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    parser.add_argument("--wordnet", default="")
    options = parser.parse_args()
    gold = f"kinds({options.wordnet})" if options.wordnet else "kinds"
    heading("Build", "Ordered by", *(f"{pos} {group}" for pos, group in GROUPS))
    items = []
    for folder in options.builds:
        build = wk.open_build(folder)
        report = wk.evaluate(build.thesaurus, gold)
        items.append(report.items)
        row(folder.name, "score", *kind_figures(report, "by_score"))
        row(folder.name, "confidence", *kind_figures(report, "value"))
        for cells in encoder_rows(build, kinds(file=options.wordnet).judge):
            row(folder.name, *cells)
    print()
    calibration(pl.concat(items))


if __name__ == "__main__":
    main()
