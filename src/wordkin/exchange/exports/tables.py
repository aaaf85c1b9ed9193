"""The pairs as a table: TSV, CSV, JSON Lines and Parquet."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from wordkin.core.spreadsheets import guarded
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData, on_one_line
from wordkin.thesaurus.entry import THIN_COUNT
from wordkin.thesaurus.marks import marks
from wordkin.thesaurus.relations import MARKED


@EXPORTS.register("tsv")
class Tsv(Export):
    """Word, pos, neighbor, neighbor_pos and score, separated by tabs and never quoted."""

    suffixes = (".tsv", ".tab", ".txt", "")

    def write(self, data: ExportData, path: Path) -> None:
        with path.open("wb") as file:
            table = data.to_frame(on_one_line(pl.col("word")))
            table.write_csv(file, separator="\t", quote_style="never")


@dataclass(frozen=True, kw_only=True)
class Spreadsheet(Export):
    """CSV as in RFC 4180, with the byte-order mark by which Excel knows UTF-8.

    `semicolons` serves the countries where a comma is the decimal mark.
    """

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

    def write(self, data: ExportData, path: Path) -> None:
        self.write_table(data.to_frame(guarded(pl.col("word"))), path)


@EXPORTS.register("jsonl")
class JsonLines(Export):
    """A line for each word, in the shape that `wordkin similar --json` prints."""

    suffixes = (".jsonl", ".ndjson")

    def write(self, data: ExportData, path: Path) -> None:
        words, pairs = data.thesaurus.words.select("word", "pos", "count"), data.pairs
        marked = marks(data.thesaurus.relation_table, data.thesaurus.words, MARKED)
        pairs = pairs.join(marked, ["row", "neighbor_row"], "left", maintain_order="left")
        neighbors = words[pairs["neighbor_row"]].with_columns(
            pairs["row", "score", "kind", "confidence"]
        )
        lists = neighbors.group_by("row", maintain_order=True).agg(
            neighbors=pl.struct("word", "pos", "score", "count", "kind", "confidence")
        )
        thin = pl.col("count").is_between(0, THIN_COUNT, closed="none")
        with path.open("wb") as file:
            words[lists["row"]].with_columns(lists["neighbors"], thin=thin).write_ndjson(file)


@EXPORTS.register("parquet")
class Parquet(Export):
    """The columns of tsv and the rank, for data frames."""

    suffixes = (".parquet",)
    kind = "binary"

    def write(self, data: ExportData, path: Path) -> None:
        tags = pl.col("pos", "neighbor_pos").cast(pl.String)
        with path.open("wb") as file:
            data.to_frame().with_columns(tags, data.pairs["rank"]).write_parquet(file)
