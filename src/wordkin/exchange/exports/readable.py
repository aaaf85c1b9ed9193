"""The thesaurus to read: a web page that stands alone, and LaTeX to ``\\input``."""

from collections.abc import Callable
from html import escape
from pathlib import Path

import polars as pl

from wordkin.core import latex
from wordkin.exchange.exports.base import (
    EXPORTS,
    Export,
    ExportData,
    printable,
    spelled,
    write_lines,
)

_HTML_START = b"""<!doctype html>
<meta charset="utf-8">
<meta name="generator" content="wordkin">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Thesaurus</title>
<style>body { font: 1rem/1.5 system-ui; max-width: 45rem; margin: auto; padding: 1rem }</style>
<dl>
"""


@EXPORTS.register("html")
class Html(Export):
    """A page that lists each word and its neighbors."""

    suffixes = (".html", ".htm")

    def write(self, data: ExportData, path: Path) -> None:
        with path.open("wb") as file:
            file.write(_HTML_START)
            write_lines(
                file,
                _entries(data, escape),
                *("<dt><b>", printable(pl.col("word")), "</b> <small>"),
                *(pl.col("pos").replace("_", ""), "</small></dt>"),
                *("<dd>", printable(pl.col("neighbors")), "</dd>"),
            )
            file.write(b"</dl>\n")


@EXPORTS.register("latex")
class Latex(Export):
    """A paragraph for each word and its neighbors. Beyond ASCII, it needs lualatex."""

    suffixes = (".tex",)

    def write(self, data: ExportData, path: Path) -> None:
        tag = (r" \textsc{" + pl.col("pos").str.to_lowercase() + "}").replace(r" \textsc{_}", "")
        with path.open("wb") as file:
            if not latex.escape("".join(data.words["word"])).isascii():
                file.write(latex.UNICODE_NOTE.encode())
            write_lines(
                file,
                _entries(data, latex.escape),
                *(r"\noindent\hangindent=1em\textbf{", printable(pl.col("word")), "}", tag),
                *(r"\quad ", printable(pl.col("neighbors")), r"\par"),
            )


def _entries(data: ExportData, escape: Callable[[str], str]) -> pl.DataFrame:
    """List each word that has neighbors, with its pos and its neighbors in one string."""
    words, tags = spelled(data.thesaurus.words["word"], escape), data.thesaurus.words["pos"]
    listed = data.pairs.select("row", neighbors=words[data.pairs["neighbor_row"]])
    joined = listed.group_by("row", maintain_order=True).agg(pl.col("neighbors").str.join(", "))
    return joined.with_columns(word=words[joined["row"]], pos=tags[joined["row"]].cast(pl.String))
