"""LaTeX that needs no package, to ``\\input`` into a paper."""

from pathlib import Path

import polars as pl

from wordkin.core.latex import escape
from wordkin.exchange.exports.base import EXPORTS, Export, Selection, printable, write_lines


@EXPORTS.register("latex")
class Latex(Export):
    """A paragraph for each word and its neighbors."""

    suffixes = (".tex",)

    def write(self, selection: Selection, path: Path) -> None:
        tag = (r" \textsc{" + pl.col("pos").str.to_lowercase() + "}").replace(r" \textsc{_}", "")
        with path.open("wb") as file:
            write_lines(
                file,
                selection.entries(escape, ", "),
                *(r"\noindent\hangindent=1em\textbf{", printable(pl.col("word")), "}", tag),
                *(r"\quad ", printable(pl.col("neighbors")), r"\par"),
            )
