"""Synonym questions: which of four candidates is nearest to the target?"""

from functools import partial
from typing import Annotated

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from wordkin.core.tables import read_table
from wordkin.evaluation.gold.task import GOLDS, Gold, Task, closeness
from wordkin.exchange.wordnet.files import read_wordnet
from wordkin.thesaurus.matching import Links, locate
from wordkin.thesaurus.thesaurus import Thesaurus

_ROLES = {
    "target": ("word", "question", "stem"),
    "answer": ("synonym", "correct"),
    **{f"decoy{n}": (f"distractor{n}", f"wrong{n}") for n in (1, 2, 3)},
}
COLUMNS = tuple(_ROLES)
_DRAWS = 50  # a tiny vocabulary may have no three decoys for a question


@GOLDS.register("questions")
def questions(*, file: str) -> Gold:
    """A file of a target, its synonym and three decoys on each row."""

    def is_data(cells: list[str]) -> bool:
        return [cell.lower() for cell in cells[:2]] != ["target", "answer"]

    table = read_table(file, _ROLES, required=len(COLUMNS), is_data=is_data)
    for row in table.rows:
        if len(row.cells) > len(table.header or COLUMNS):
            raise table.error(row, f"{len(row.cells)} cells; expected {' '.join(COLUMNS)}.")
    rows = [[table.cell(row, role) for role in COLUMNS] for row in table.rows]
    asked = pl.DataFrame(rows, COLUMNS, orient="row").with_columns(pos=pl.lit(None, pl.String))
    return partial(_task, asked, f"{asked.height:,} questions.")


@GOLDS.register("wbst")
def wbst(*, file: str = "", seed: Annotated[int, msgspec.Meta(ge=0)] = 0) -> Gold:
    """Synonym questions drawn from a wordnet, as in the WordNet-Based Synonymy Test."""
    net = read_wordnet(file)

    def gold(words: pl.DataFrame, k: int) -> Task:
        parts = []
        for part in words.partition_by("pos", maintain_order=True):
            names, pos = part["word"].sort(), part["pos"][0]
            drawn = draw(net.senses_of(names, pos), np.random.default_rng(seed))
            columns = dict(zip(COLUMNS, map(names.gather, drawn.T), strict=True))
            parts.append(pl.DataFrame(columns).with_columns(pos=pl.lit(pos)))
        asked = pl.concat(parts)
        note = f"{asked.height:,} questions, generated from seed {seed}: not the original WBST."
        return _task(asked, note, words, k)

    return gold


def draw(senses: Links, random: np.random.Generator) -> NDArray[np.int64]:
    """Draw a question (target, answer and decoys) for each sense that has a synonym.

    A decoy is any word of the wordnet that shares no synset with the target or the answer.
    """
    members = sparse.csc_array(senses)
    members.sort_indices()
    sizes = np.diff(members.indptr)
    size, start = np.repeat(sizes, sizes), np.repeat(members.indptr[:-1], sizes)
    at = np.flatnonzero(size > 1)
    mate = start[at] + (at - start[at] + random.integers(1, size[at])) % size[at]
    asked = np.zeros((len(at), len(COLUMNS)), np.int64)
    asked[:, 0], asked[:, 1] = members.indices[at], members.indices[mate]
    asked = np.unique(asked, axis=0)
    synonyms = sparse.csr_array(senses @ senses.T)
    pool = np.unique(members.indices)
    unsettled = np.arange(len(asked))
    for _ in range(_DRAWS):
        if not len(unsettled):
            break
        decoys = asked[unsettled, 2:] = random.choice(pool, (len(unsettled), 3))
        clash = (decoys == np.roll(decoys, 1, axis=1)).any(axis=1)
        for word in asked[unsettled, :2].T:
            clash |= synonyms[np.repeat(word, 3), decoys.ravel()].reshape(-1, 3).any(axis=1)
        unsettled = unsettled[clash]
    return np.delete(asked, unsettled, axis=0)


def _task(asked: pl.DataFrame, note: str, words: pl.DataFrame, _: int) -> Task:
    items = locate(asked, COLUMNS, words)
    rows = items["rows"].to_numpy().reshape(-1, len(COLUMNS))

    def score(thesaurus: Thesaurus) -> pl.DataFrame:
        scores = closeness(thesaurus, np.repeat(rows[:, 0], 4), rows[:, 1:].ravel()).reshape(-1, 4)
        present = scores > (-np.inf if thesaurus.is_distance else 0)
        right = _correct(np.where(present, scores, -np.inf))
        return pl.DataFrame(
            {
                "strict": np.where(present.all(axis=1), right, np.nan),
                "flexible": np.where(present.any(axis=1), right, np.nan),
                "covered": present.any(axis=1),
            }
        ).fill_nan(None)

    counts = np.append(words["count"].to_numpy(), 0)[rows]
    guesses = {"chance": np.full(len(rows), 25.0), "most_frequent": _correct(counts[:, 1:])}
    baselines = {n: pl.DataFrame({"strict": g, "flexible": g}) for n, g in guesses.items()}
    items = items.drop("rows").with_columns(count=pl.Series(counts[:, 0]))
    return Task(items, score, ["strict", "flexible"], baselines, note)


def _correct(scores: NDArray[np.number]) -> NDArray[np.float64]:
    """Give 100 where the answer, in the first column, scores highest. A tie is wrong."""
    return np.asarray(100.0 * (scores[:, 0] > scores[:, 1:].max(axis=1)))
