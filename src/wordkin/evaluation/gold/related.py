"""Gold standards that say which words are related, and the metrics of a ranked list."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from wordkin.core.arrays import Array, Floats
from wordkin.core.tables import SmallTable, read_table
from wordkin.evaluation.gold.task import GOLDS, Gold, Task
from wordkin.exchange.wordnet.files import read_wordnet
from wordkin.thesaurus.matching import Links, key, links
from wordkin.thesaurus.thesaurus import Thesaurus

PLACES = Path(__file__).parent.parent / "data" / "places.tsv"


class Related(NamedTuple):
    """A gold standard's relation among the words of one part of speech.

    `known` marks the words that it has, `relatives` counts the words related to each, and
    `holds` tests pairs of rows.
    """

    known: NDArray[np.bool_]
    relatives: Array
    holds: Callable[[Array, Array], Array]

    @classmethod
    def of(cls, known: NDArray[np.bool_], pairs: Links) -> "Related":
        pairs.sort_indices()
        relatives = np.diff(pairs.indptr) - pairs.diagonal()
        return cls(known, relatives, lambda rows, others: np.asarray(pairs[rows, others]))


Relation = Callable[[pl.Series, str], Related]

_SETS_AT_ONCE = 256
_WORD = ("name", "term", "lemma", "target", "headword", "entry", "item", "word1")


@GOLDS.register("wordnet")
def wordnet(*, file: str = "") -> Gold:
    """Synonyms, words one link away and co-hyponyms, in WordNet 3.0 or in a wordnet file."""
    net = read_wordnet(file)

    def relation(words: pl.Series, pos: str) -> Related:
        return Related.of(np.diff(net.senses_of(words, pos).indptr) > 0, net.related(words, pos))

    return partial(_task, relation)


@GOLDS.register("places")
def places() -> Gold:
    """Countries, capitals and English towns: two names are related if they are of one kind."""
    relation = _classes(PLACES)

    def gold(words: pl.DataFrame, k: int) -> Task:
        # Where names are tagged, the nouns "turkey" and "bath" are not places.
        return _task(relation, words, k, only="PROPN" if "PROPN" in words["pos"] else None)

    return gold


@GOLDS.register("classes")
def classes(*, file: str) -> Gold:
    """A file of a word and its classes on each row: words that share a class are related."""
    return partial(_task, _classes(Path(file)))


@GOLDS.register("related")
def related(*, file: str) -> Gold:
    """A file of a word and the words related to it on each row."""
    others = ("related words", "synonym", "synonyms", "neighbor", "neighbors", "word2")
    listed = _listed(read_table(file, {"word": _WORD, "related": others}, required=2), "related")

    def relation(words: pl.Series, _: str) -> Related:
        rows = _numbered(words)
        heads = rows.join(listed, on="word")
        ends = heads.join(rows, left_on="other", right_on="word").select("row", "row_right")
        return Related.of(np.isin(rows["row"], heads["row"]), links(ends, len(words), len(words)))

    return partial(_task, relation)


def _classes(path: Path) -> Relation:
    others = ("classes", "tag", "tags", "category", "type", "kind", "label", "group")
    listed = _listed(read_table(path, {"word": _WORD, "class": others}, required=2), "class")
    listed = listed.with_columns(pl.col("other").rank("dense"))

    def relation(words: pl.Series, _: str) -> Related:
        ends = _numbered(words).join(listed, on="word").select("row", "other")
        members = links(ends, len(words), listed.height + 1)

        def share(rows: Array, others: Array) -> Array:
            return np.asarray(members[rows].multiply(members[others]).sum(axis=1) > 0)

        return Related(np.diff(members.indptr) > 0, _count_relatives(members), share)

    return relation


def _count_relatives(members: Links) -> Array:
    """Count the words that share a class with each, without listing a large class's pairs."""
    classes = [members.indices[a:b].tobytes() for a, b in pairwise(members.indptr.tolist())]
    _, first, set_of, sizes = np.unique(
        np.array(classes, object), return_index=True, return_inverse=True, return_counts=True
    )
    sets = members[first]  # words with the same classes are counted together
    holders = sparse.csr_array(sets.T)
    starts = range(0, len(first), _SETS_AT_ONCE)
    reached = np.concatenate([(sets[at : at + _SETS_AT_ONCE] @ holders) @ sizes for at in starts])
    return np.asarray(np.maximum(reached[set_of] - 1, 0))


def _listed(table: SmallTable, role: str) -> pl.DataFrame:
    """Pair each row's word with each value in a role's cell, or in cells without a heading."""
    unheaded = len(table.header) if table.header else 2
    rows = [
        (table.cell(row, "word"), value.strip())
        for row in table.rows
        for cell in (table.cell(row, role), *row.cells[unheaded:])
        for value in cell.replace(";", ",").split(",")
        if value.strip()
    ]
    listed = pl.DataFrame(rows, {"word": pl.String, "other": pl.String}, orient="row")
    return listed.select(key("word"), key("other"))


def _numbered(words: pl.Series) -> pl.DataFrame:
    return words.to_frame("word").select(key("word")).with_row_index("row")


def _task(relation: Relation, words: pl.DataFrame, k: int, only: str | None = None) -> Task:
    parts = words.partition_by("pos", maintain_order=True)
    golds = [relation(part["word"], part["pos"][0]) for part in parts]
    tag = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    wanted = True if only is None else (words["pos"] == only).to_numpy()
    targets = np.flatnonzero(np.concatenate([gold.known for gold in golds]) & wanted)
    relatives = np.concatenate([gold.relatives for gold in golds])[targets]
    sizes = np.bincount(tag)
    starts = np.cumsum(sizes) - sizes
    others = sizes[tag[targets]] - 1
    ranks = np.arange(1, min(k, int(sizes.max())) + 1)

    def metrics(hits: Floats, precision_at_hits: Floats) -> pl.DataFrame:
        total = precision_at_hits.sum(axis=1)
        usual = np.where(relatives > 0, total / np.clip(relatives, 1, k), np.nan)
        columns = {"mean_ap": total / k, "map": usual, "precision_at_1": hits[:, 0]}
        columns[f"precision_at_{k}"] = hits.sum(axis=1) / k
        return pl.DataFrame({name: 100 * values for name, values in columns.items()}).fill_nan(None)

    def score_lists(lists: NDArray[np.int64]) -> pl.DataFrame:
        hits = np.zeros(lists.shape)
        for part, (gold, start) in enumerate(zip(golds, starts, strict=True)):
            item, rank = np.nonzero((lists >= 0) & (tag[targets] == part)[:, None])
            if len(item):
                hits[item, rank] = gold.holds(targets[item] - start, lists[item, rank] - start)
        return metrics(hits, hits * hits.cumsum(axis=1) / ranks)

    def score(thesaurus: Thesaurus) -> pl.DataFrame:
        lists = _lists(thesaurus, tag, len(ranks))[targets]
        return score_lists(lists).with_columns(covered=pl.Series(lists[:, 0] >= 0))

    # A vocabulary has each tag's words together, most frequent first.
    frequent = starts[tag[targets], None] + ranks - 1
    frequent += frequent >= targets[:, None]
    within = ranks <= others[:, None]
    first = (relatives / np.maximum(others, 1))[:, None] * within
    again = ((relatives - 1) / np.maximum(others - 1, 1))[:, None]
    baselines = {
        "chance": metrics(first, first * (1 + (ranks - 1) * again) / ranks),
        "most_frequent": score_lists(np.where(within, frequent, -1)),
    }
    note = f"The gold standard has {len(targets):,} of the {words.height:,} words."
    return Task(words[targets], score, baselines["chance"].columns, baselines, note)


def _lists(thesaurus: Thesaurus, tag: NDArray[np.int64], depth: int) -> NDArray[np.int64]:
    """Each word's first neighbors of its own part of speech, and then -1."""
    rows = np.repeat(np.arange(len(thesaurus)), np.diff(thesaurus.lists.offsets))
    alike = tag[rows] == tag[thesaurus.lists.neighbors]
    rows, neighbors = rows[alike], thesaurus.lists.neighbors[alike]
    rank = np.arange(len(rows)) - np.searchsorted(rows, np.arange(len(thesaurus)))[rows]
    lists = np.full((len(thesaurus), depth), -1)
    lists[rows[rank < depth], rank[rank < depth]] = neighbors[rank < depth]
    return lists
