"""The thesaurus to read: a web page that stands alone, and LaTeX to ``\\input``."""

from html import escape
from pathlib import Path

import polars as pl

from wordkin.core import latex
from wordkin.exchange.exports.base import EXPORTS, Export, Selection, printable, write_lines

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

    def write(self, selection: Selection, path: Path) -> None:
        with path.open("wb") as file:
            file.write(_HTML_START)
            write_lines(
                file,
                selection.entries(escape, ", "),
                *("<dt><b>", printable(pl.col("word")), "</b> <small>"),
                *(pl.col("pos").replace("_", ""), "</small></dt>"),
                *("<dd>", printable(pl.col("neighbors")), "</dd>"),
            )
            file.write(b"</dl>\n")


@EXPORTS.register("latex")
class Latex(Export):
    """A paragraph for each word and its neighbors. Beyond ASCII, it needs lualatex."""

    suffixes = (".tex",)

    def write(self, selection: Selection, path: Path) -> None:
        tag = (r" \textsc{" + pl.col("pos").str.to_lowercase() + "}").replace(r" \textsc{_}", "")
        with path.open("wb") as file:
            if not latex.escape("".join(selection.words["word"])).isascii():
                file.write(latex.UNICODE_NOTE.encode())
            write_lines(
                file,
                selection.entries(latex.escape, ", "),
                *(r"\noindent\hangindent=1em\textbf{", printable(pl.col("word")), "}", tag),
                *(r"\quad ", printable(pl.col("neighbors")), r"\par"),
            )
