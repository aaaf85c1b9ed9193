"""Displays of the neighbors of chosen words."""

from dataclasses import replace
from itertools import zip_longest

import polars as pl

from wordkin.core.errors import UnknownWordError
from wordkin.core.executor import Executor
from wordkin.core.registry import Positive
from wordkin.evaluation.report import MISSING, figure
from wordkin.grid.cells import varying
from wordkin.grid.display import Display, Section
from wordkin.grid.plots import Line, Lines
from wordkin.grid.results import Results

_COLUMNS = {"word": str, "cell": str, "rank": int, "neighbor": str, "score": float}


class _WordDisplay(Display, kw_only=True):
    words: list[str]

    def listed(self, results: Results, k: int | None) -> tuple[pl.DataFrame, str]:
        """List the words' neighbors in each cell, with a note on those that have none."""
        cells = results.built(self.where)
        rows, missing = [], []
        for word in dict.fromkeys(self.words):
            lacking = []
            for cell in cells:
                thesaurus, name = results.thesaurus(cell), cell.name(varying(cells) or None)
                try:
                    entry = thesaurus.similar(word, k=k or len(thesaurus)).neighbors
                except UnknownWordError:
                    entry = []
                rows += [(word, name, rank, n.word, n.score) for rank, n in enumerate(entry, 1)]
                lacking += [] if entry else [name]
            if lacking:
                where = "any cell" if len(lacking) == len(cells) else "; ".join(lacking)
                missing.append(f'"{word}" has no neighbors in {where}.')
        return pl.DataFrame(rows, _COLUMNS, orient="row"), " ".join(missing)

    def nothing(self, note: str) -> Section:
        table = self.table([], [])
        return Section(replace(table, note=note or table.note))


class Neighbors(_WordDisplay, kw_only=True):
    """Each word's first neighbors, with a column for each cell."""

    k: Positive = 10

    def render(self, results: Results, executor: Executor) -> Section:
        data, note = self.listed(results, self.k)
        if data.is_empty():
            return self.nothing(note)
        cells = data["cell"].unique(maintain_order=True)
        rows = []
        for part in data.partition_by("word", maintain_order=True):
            lists = zip_longest(
                *(part.filter(cell=c)["neighbor"] for c in cells), fillvalue=MISSING
            )
            rows += [[part["word"][0] * (r == 1), str(r), *row] for r, row in enumerate(lists, 1)]
        return Section(self.table(["word", "rank", *cells], rows, note), data)


class Profile(_WordDisplay, kw_only=True):
    """How each word's scores fall with rank."""

    def render(self, results: Results, executor: Executor) -> Section:
        data, note = self.listed(results, None)
        if data.is_empty():
            return self.nothing(note)
        ranks = [10**power for power in range(len(str(data["rank"].max())))]
        rows = []
        panels: dict[str, dict[str, Line]] = {word: {} for word in data["word"]}
        for part in data.partition_by("word", "cell", maintain_order=True):
            (word, cell, *_), scores = part.row(0), part["score"].to_list()
            panels[word][cell] = part["rank"].to_list(), scores
            values = (figure(scores[r - 1] if r <= len(scores) else None, 3) for r in ranks)
            rows.append([word, cell, *values, f"{len(scores):,}"])
        header = ["word", "cell", *(f"rank {rank:,}" for rank in ranks), "neighbors"]
        return Section(self.table(header, rows, note), data, Lines("rank", panels, "score"))
