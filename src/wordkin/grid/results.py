"""What a grid keeps of each cell, so that a run can resume and its tables can be drawn again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from wordkin.core.files import load_table, save_table
from wordkin.evaluation.statistics import OVERALL
from wordkin.grid.cells import Axes, Cell, Where
from wordkin.thesaurus.thesaurus import Thesaurus
from wordkin.thesaurus.thesaurus_files import load_thesaurus, save_thesaurus

FIGURES = {
    **dict.fromkeys(("gold", "group", "metric"), pl.String),
    **dict.fromkeys(("value", "low", "high"), pl.Float64),
    "n": pl.Int64,
    **dict.fromkeys(("chance", "most_frequent"), pl.Float64),
}
SIZES = ("words", "neighbors_mean", "neighbors_sd")


class CellInfo(msgspec.Struct):
    is_distance: bool
    golds: list[str]
    notes: list[str]


def save_cell(
    thesaurus: Thesaurus,
    evaluated: Mapping[str, tuple[pl.DataFrame, pl.DataFrame]],
    notes: Sequence[str],
    folder: Path,
) -> None:
    """Keep a thesaurus, and each gold standard's items and figures."""
    save_thesaurus(thesaurus, folder)
    frames = [pl.DataFrame(schema=FIGURES)]
    for number, (gold, (items, figures)) in enumerate(evaluated.items()):
        save_table(items, folder / f"items-{number}.parquet")
        frames.append(figures.with_columns(gold=pl.lit(gold)))
    lengths = np.diff(thesaurus.lists.offsets)
    sizes = [float(len(lengths)), lengths.mean(), lengths.std()]
    frames.append(pl.DataFrame({"group": OVERALL, "metric": SIZES, "value": sizes}))
    save_table(pl.concat(frames, how="diagonal"), folder / "figures.parquet")
    about = CellInfo(thesaurus.is_distance, list(evaluated), list(notes))
    (folder / "about.json").write_bytes(msgspec.json.encode(about))


@dataclass(frozen=True, eq=False)
class Results:
    """The folder of each cell that was built, and the reason for each that was not."""

    axes: Axes
    folders: dict[Cell, Path]
    skipped: dict[Cell, str]

    def built(self, where: Where) -> list[Cell]:
        return [cell for cell in self.folders if cell.fits(where)]

    def info(self, cell: Cell) -> CellInfo:
        return msgspec.json.decode((self.folders[cell] / "about.json").read_bytes(), type=CellInfo)

    def thesaurus(self, cell: Cell) -> Thesaurus:
        return load_thesaurus(self.folders[cell], self.info(cell).is_distance)

    def items(self, cell: Cell) -> dict[str, pl.DataFrame]:
        return {
            gold: load_table(self.folders[cell] / f"items-{number}.parquet")
            for number, gold in enumerate(self.info(cell).golds)
        }

    def figures(self, where: Where) -> pl.DataFrame:
        """Tidy rows: a cell's labels, and then the columns of `FIGURES`."""
        empty = pl.DataFrame(schema=dict.fromkeys(self.axes, pl.String) | FIGURES)
        return pl.concat([empty, *(self._figures[cell] for cell in self.built(where))])

    def overall(self, where: Where, metrics: Sequence[str]) -> pl.DataFrame:
        """Give metrics over all items: by default, the first of each gold standard."""
        figures = self.figures(where).filter(group=OVERALL).drop("group")
        if metrics:
            return figures.filter(pl.col("metric").is_in(metrics))
        first = pl.struct(*self.axes, "gold").is_first_distinct()
        return figures.filter(first, pl.col("gold").is_not_null())

    @cached_property
    def _figures(self) -> dict[Cell, pl.DataFrame]:
        return {
            cell: load_table(folder / "figures.parquet").select(
                *(pl.lit(label).alias(axis) for axis, label in cell.labels.items()), pl.all()
            )
            for cell, folder in self.folders.items()
        }
