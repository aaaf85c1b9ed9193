"""Writing a list of words, as ``--words`` reads it."""

from collections.abc import Sequence

import polars as pl

from wordkin.core.spreadsheets import guarded
from wordkin.exchange.exports.tables import Csv
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.output import open_output, target_of


def write_word_list(words: Sequence[str], name: File, inputs: Sequence[File] = ()) -> None:
    """Write a word on each line, or in a .csv or .tsv file a column for a spreadsheet."""
    if target := target_of(name):
        check_target(target, inputs)
    with open_output(target) as draft:
        if target and target.suffix.lower() in (".csv", ".tsv"):
            table = pl.DataFrame({"word": words}, {"word": pl.String})
            Csv().write_table(table.select(guarded(pl.col("word"))), draft)
        else:
            draft.write_bytes("".join(f"{word}\n" for word in words).encode())
