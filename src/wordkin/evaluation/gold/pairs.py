"""Word pairs that people have rated, such as SimLex-999, SimVerb-3500, MEN and WordSim-353."""

import re
from functools import partial

import numpy as np
import polars as pl

from wordkin.core.dialects import number
from wordkin.core.tables import read_table
from wordkin.core.tokens import CONTENT_TAGS
from wordkin.evaluation.gold.task import GOLDS, Gold, Task, closeness
from wordkin.evaluation.statistics import SPEARMAN
from wordkin.thesaurus.matching import locate
from wordkin.thesaurus.thesaurus import Thesaurus

_ROLES = {
    "word1": ("word", "w1", "first", "term1", "lemma1"),
    "word2": ("other", "w2", "second", "term2", "lemma2"),
    "rating": ("simlex999", "score", "similarity", "sim", "relatedness", "human (mean)", "mean"),
    "pos": ("tag", "part of speech"),
}
_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV", "adjective": "ADJ"}
_TAGS |= {"adverb": "ADV"} | {tag.lower(): tag for tag in CONTENT_TAGS}
_SUFFIXED = re.compile(r".+-[nvajr]", re.IGNORECASE)
_RATING = re.compile(r"\d|^(nan|inf|#?n/?a|-?)$", re.IGNORECASE)  # even a bad one is no heading
_MIXED = "mixed"


@GOLDS.register("pairs")
def pairs(*, file: str) -> Gold:
    """A file of two words and a rating on each row, scored by Spearman's ρ."""
    return partial(_task, read_pairs(file))


def read_pairs(file: str) -> pl.DataFrame:
    """Read rows of word, other, rating and pos (null if the file gives none)."""

    def is_data(cells: list[str]) -> bool:
        return bool(_RATING.search(cells[2])) or cells[2].lower() in _TAGS

    table = read_table(file, _ROLES, required=3, is_data=is_data)
    rows = []
    for row in table.rows:
        word, other, rating, tag = (table.cell(row, role) for role in _ROLES)
        if table.header is None and rating.lower() in _TAGS:  # as in SimVerb
            rating, tag = tag, rating
        elif table.header is None and tag.isdigit() and rating.isdigit():
            raise table.error(row, f"is the rating {rating}, or {rating}.{tag}? Add a header.")
        if (value := number(rating)) is None:
            raise table.error(row, f"the rating {rating!r} is not a number.")
        if tag and "pos" in table.columns and table.header and tag.lower() not in _TAGS:
            raise table.error(row, f"{tag!r} is not a part of speech, such as N or NOUN.")
        rows.append((word, other, value, _TAGS.get(tag.lower())))
    if all(_SUFFIXED.fullmatch(word) for row in rows for word in row[:2]):  # as in MEN
        rows = [
            (a[:-2], b[:-2], value, _TAGS[a[-1].lower()] if a[-1] == b[-1] else _MIXED)
            for a, b, value, _ in rows
        ]
    schema = {"word": pl.String, "other": pl.String, "rating": pl.Float64, "pos": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def _task(rated: pl.DataFrame, words: pl.DataFrame, _: int) -> Task:
    items = locate(rated, ("word", "other"), words)
    rows = items["rows"].to_numpy().reshape(-1, 2)

    def score(thesaurus: Thesaurus) -> pl.DataFrame:
        covered = ((rows >= 0) & thesaurus.words["known"].to_numpy()[rows]).all(axis=1)
        scores = closeness(thesaurus, *rows.T)
        scores[rows[:, 0] == rows[:, 1]] = np.inf  # no list holds its own word
        results = pl.DataFrame({"score": scores, "covered": covered})
        return results.with_columns(score=pl.when("covered").then("score"))

    baselines = {"most_frequent": items.select(score=pl.col("count").cast(pl.Float64))}
    note = f"{rated.height:,} rated pairs"
    if items.height < rated.height:
        note += f", {items.height:,} of them within the parts of speech evaluated"
    return Task(items.drop("rows"), score, [SPEARMAN], baselines, f"{note}. Chance gives 0.")
