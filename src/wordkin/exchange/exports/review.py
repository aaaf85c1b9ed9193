"""The sheet of pairs to decide, which is a review file as soon as it is filled in."""

from pathlib import Path

import polars as pl

from wordkin.core.spreadsheets import guarded
from wordkin.exchange.exports.base import EXPORTS, ExportData, printable
from wordkin.exchange.exports.tables import Spreadsheet
from wordkin.review.candidates import undecided
from wordkin.review.contents import COLUMNS


@EXPORTS.register("review")
class ReviewSheet(Spreadsheet):
    """The undecided pairs, best first, with a column to fill in: accept, reject or one-way."""

    def write(self, data: ExportData, path: Path) -> None:
        pairs = undecided(data.thesaurus, data.filter, data.decisions)
        words, blank = (
            guarded(printable(pl.col("word", "neighbor", "reasons"))),
            pl.lit(None, pl.String),
        )
        sheet = pairs.with_columns(words, decision=blank, note=blank)
        self.write_table(sheet.select(COLUMNS), path)
