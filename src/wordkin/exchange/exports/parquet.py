"""Parquet."""

from pathlib import Path

import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, Selection


@EXPORTS.register("parquet")
class Parquet(Export):
    """The columns of tsv and the rank, for data frames."""

    suffixes = (".parquet",)
    kind = "binary"

    def write(self, selection: Selection, path: Path) -> None:
        tags = pl.col("pos", "neighbor_pos").cast(pl.String)
        with path.open("wb") as file:
            selection.frame().with_columns(tags, selection.pairs["rank"]).write_parquet(file)
