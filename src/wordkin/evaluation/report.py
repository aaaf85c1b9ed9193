"""What `evaluate` and `compare` return, and the tables in which figures are shown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import polars as pl

from wordkin.core import latex
from wordkin.core.layout import aligned
from wordkin.core.spreadsheets import guarded
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.output import open_output, target_of
from wordkin.thesaurus.display import figures_html

MISSING = "–"
_FIGURE = re.compile(rf"[-+<]?[\d,.]+( \[.*|\*)?|{MISSING}\*?|")


@dataclass(frozen=True)
class Table:
    """Cells of text under a title. `best` marks cells, as (row, column), for emphasis."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    best: frozenset[tuple[int, int]] = frozenset()

    def __str__(self) -> str:
        body = aligned([self.header, *self.rows], [side == "right" for side in self._sides()])
        lines = (self.title, *(body if self.rows else ()), self.note)
        return "\n".join(line.rstrip() for line in lines if line)

    def to_html(self) -> str:
        """Write the table as HTML.

        Returns:
            A table element, and a paragraph for the note.

        Example:
            >>> wk.compare(thesaurus, thesaurus).tables[0].to_html()
            '<table><caption>thesaurus 1 and thesaurus 2</caption>...'
        """
        sides = self._sides()

        def line(cells: Sequence[str], tag: str) -> str:
            shown = (
                f'<{tag} style="text-align:{side}">{cell}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
            return f"<tr>{''.join(shown)}</tr>"

        head = line([escape(cell) for cell in self.header], "th")
        body = "\n".join(line(row, "td") for row in self._cells(escape, "<b>%s</b>"))
        note = f"<p>{escape(self.note)}</p>" if self.note else ""
        caption = f"<caption>{escape(self.title)}</caption>"
        table = f"<table>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>"
        return table * bool(self.rows) + note

    def to_latex(self) -> str:
        """Write the table as LaTeX.

        Returns:
            A table environment. If it has letters beyond ASCII, a comment first says how to
            compile it.

        Example:
            >>> "tabular" in wk.compare(thesaurus, thesaurus).tables[0].to_latex()
            True
        """
        plain = latex.escape
        rows = [list(map(plain, self.header)), *self._cells(plain, r"\textbf{%s}")]
        head, *body = (" & ".join(row) + r" \\" for row in rows)
        columns = "".join(side[0] for side in self._sides())
        table = "\n".join(
            [
                r"\begin{table}",
                r"\centering\small",
                rf"\begin{{tabular}}{{{columns}}}",
                *(r"\hline", head, r"\hline", *body, r"\hline"),
                r"\end{tabular}",
                rf"\caption{{{plain(f'{self.title}. {self.note}'.strip())}}}",
                "\\end{table}\n",
            ]
        )
        return table if table.isascii() else latex.UNICODE_NOTE + table

    def _cells(self, plain: Callable[[str], str], emphasis: str) -> list[list[str]]:
        return [
            [emphasis % plain(c) if (i, j) in self.best else plain(c) for j, c in enumerate(row)]
            for i, row in enumerate(self.rows)
        ]

    def _sides(self) -> list[str]:
        return [
            "right" if at and all(_FIGURE.fullmatch(row[at]) for row in self.rows) else "left"
            for at in range(len(self.header))
        ]


@dataclass(frozen=True, eq=False)
class Report:
    """Results that print as tables, in a terminal or a notebook.

    `items` has the result for each word, pair or question, from which the figures are derived.
    """

    summary: dict[str, Any]
    figures: pl.DataFrame
    items: pl.DataFrame
    tables: Sequence[Table]
    inputs: Sequence[str] = ()  # the files behind it, which `write_items` will not replace

    def __getitem__(self, name: str) -> Any:
        """Get an overall figure, such as ``report["mean_ap"]``."""
        return self.summary[name]

    def __repr__(self) -> str:
        return "\n\n".join(map(str, self.tables))

    def _repr_html_(self) -> str:
        return "\n".join([*(table.to_html() for table in self.tables), figures_html(self.figures)])

    def to_frame(self) -> pl.DataFrame:
        """Give the figures as a data frame.

        Returns:
            A row for each metric in each group of words, with its interval and baselines.

        Example:
            >>> wk.evaluate(thesaurus, "pairs(SimLex-999.txt)").to_frame().columns[:5]
            ['group', 'metric', 'value', 'low', 'high']
        """
        return self.figures

    def to_dict(self) -> dict[str, Any]:
        """Give the report as ``--json`` prints it.

        Returns:
            The summary, with the rows of `to_frame` under "figures".

        Example:
            >>> wk.evaluate(thesaurus, "pairs(SimLex-999.txt)").to_dict()["n"]
            3
        """
        return {**self.summary, "figures": self.figures.to_dicts()}

    def write_items(self, path: File) -> None:
        """Write each item's result as CSV.

        Args:
            path: The file to write, or "-" for standard output. It may not be an input.

        Returns:
            None.

        Example:
            >>> wk.evaluate(thesaurus, "pairs(SimLex-999.txt)").write_items("each-pair.csv")
        """
        if target := target_of(path):
            check_target(target, self.inputs)
        write_csv(self.items, target)


def write_csv(frame: pl.DataFrame, target: Path | None) -> None:
    """Write CSV that spreadsheets read as UTF-8, and in which no word is taken for a formula."""
    text = pl.col(pl.String)
    # A label such as a threshold or a depth is meant as a number.
    cells = pl.when(text.str.contains(r"^\d+(\.\d+)?$")).then(text).otherwise(guarded(text))
    with open_output(target) as draft:
        frame.with_columns(cells).write_csv(draft, include_bom=True)


def figure(value: float | None, digits: int = 2) -> str:
    return MISSING if value is None else f"{value:,.{digits}f}"


def with_interval(row: dict[str, Any], digits: int = 2, column: str = "value") -> str:
    value, low, high = (figure(row[name], digits) for name in (column, "low", "high"))
    return value if row[column] is None else f"{value} [{low}, {high}]"
