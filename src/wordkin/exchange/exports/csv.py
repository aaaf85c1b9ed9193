"""CSV as RFC 4180 has it, with the byte-order mark by which Excel knows UTF-8."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from wordkin.core.spreadsheets import guarded
from wordkin.exchange.exports.base import EXPORTS, Export, Selection


@dataclass(frozen=True, kw_only=True)
class Spreadsheet(Export):
    """With `semicolons`, for the countries where a comma is the decimal mark."""

    semicolons: bool = False

    def write_table(self, table: pl.DataFrame, path: Path) -> None:
        with path.open("wb") as file:
            table.write_csv(
                file,
                include_bom=True,
                line_terminator="\r\n",
                separator=";" if self.semicolons else ",",
                decimal_comma=self.semicolons,
            )


@EXPORTS.register("csv")
class Csv(Spreadsheet):
    """The columns of tsv, for spreadsheets: accents survive, and no word becomes a formula."""

    suffixes = (".csv",)

    def write(self, selection: Selection, path: Path) -> None:
        self.write_table(selection.frame(guarded(pl.col("word"))), path)
