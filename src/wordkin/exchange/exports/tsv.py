"""The plain table, which scripts rely on."""

from pathlib import Path

import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, Selection, on_one_line


@EXPORTS.register("tsv")
class Tsv(Export):
    """Word, pos, neighbor, neighbor_pos and score, separated by tabs and never quoted."""

    suffixes = (".tsv", ".tab", ".txt", "")

    def write(self, selection: Selection, path: Path) -> None:
        with path.open("wb") as file:
            table = selection.frame(on_one_line(pl.col("word")))
            table.write_csv(file, separator="\t", quote_style="never")
