"""Dekang Lin's ``simN.lsp``, ``simV.lsp`` and ``simA.lsp``, which NLTK reads."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from wordkin.core.tokens import NONE
from wordkin.exchange.exports.base import (
    EXPORTS,
    Export,
    ExportData,
    on_one_line,
    spelled,
    write_lines,
)
from wordkin.exchange.imports.lists import lin_tag


@EXPORTS.register("lin")
class Lin(Export):
    """Lin's lists. The name simN.lsp, simV.lsp or simA.lsp chooses the part of speech.

    The format has no tags, so a word of several parts of speech gets its most frequent one's list.
    """

    suffixes = (".lsp",)

    def write(self, data: ExportData, path: Path) -> None:
        if data.filter.pos is None and (tag := lin_tag(data.name)) != NONE:
            data = replace(data, filter=replace(data.filter, pos=(tag, NONE)))
        words, pairs = data.thesaurus.words, data.pairs
        names = spelled(words.select(on_one_line(pl.col("word"))).to_series(), _quoted)
        scores = pairs["score"].cast(pl.String)
        lines = pairs.select("row", line=names[pairs["neighbor_row"]] + "\t" + scores)
        lists = lines.group_by("row", maintain_order=True).agg(pl.col("line").str.join("\n"))
        lists = lists.with_columns(word=names[lists["row"]], count=words["count"][lists["row"]])
        lists = lists.sort("count", descending=True, maintain_order=True)
        with path.open("wb") as file:
            write_lines(
                file,
                lists.unique("word", keep="first").sort("row"),
                *("(", pl.col("word"), " (desc ", pl.col("count"), ") (sims\n"),
                *(pl.col("line"), "\n))"),
            )


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w-]+", word) else f'"{word}"'
