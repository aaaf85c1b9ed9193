"""The pairs that have a kind, as a table."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, ExportData, on_one_line


@EXPORTS.register("relations")
@dataclass(frozen=True, kw_only=True)
class RelationsTsv(Export):
    """Word, pos, other, other_pos, kind and confidence, separated by tabs, most confident first.

    `sentences` adds the corpus's sentence for each pair, and its document.
    """

    sentences: bool = False

    def write(self, data: ExportData, path: Path) -> None:
        columns = ["word", "pos", "other", "other_pos", "kind", "confidence"]
        table = data.relations.select(*columns, *["sentence", "document"] * self.sentences)
        with path.open("wb") as file:
            table = table.with_columns(on_one_line(pl.col(pl.String)))
            table.write_csv(file, separator="\t", quote_style="never")
