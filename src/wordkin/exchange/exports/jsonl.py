"""JSON Lines."""

from pathlib import Path

import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, Selection
from wordkin.thesaurus.thesaurus import THIN_COUNT


@EXPORTS.register("jsonl")
class JsonLines(Export):
    """A line for each word, in the shape that `wordkin similar --json` prints."""

    suffixes = (".jsonl", ".ndjson")

    def write(self, selection: Selection, path: Path) -> None:
        words, pairs = selection.thesaurus.words.select("word", "pos", "count"), selection.pairs
        neighbors = words[pairs["neighbor_row"]].with_columns(pairs["row"], pairs["score"])
        lists = neighbors.group_by("row", maintain_order=True).agg(
            neighbors=pl.struct("word", "pos", "score", "count")
        )
        thin = pl.col("count").is_between(0, THIN_COUNT, closed="none")
        with path.open("wb") as file:
            words[lists["row"]].with_columns(lists["neighbors"], thin=thin).write_ndjson(file)
