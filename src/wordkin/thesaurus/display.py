"""Tables for a notebook, with a bar for each score."""

from collections.abc import Iterable, Sequence
from html import escape

import polars as pl

from wordkin.core.layout import cell_text

ROWS_SHOWN = 10


def figures_html(figures: pl.DataFrame) -> str:
    """A plot of a report's first metric, over everything else that labels its figures."""
    if figures.is_empty() or not {"metric", "value"} <= set(figures.columns):
        return ""
    metric = figures[0, "metric"]
    shown = figures.filter(metric=metric).head(4 * ROWS_SHOWN)
    labels = [c.name for c in shown.select(pl.col(pl.String)) if c.n_unique() > 1] or ["metric"]
    return table_html(metric, [*labels, "value"], shown.select(*labels, "value").rows())


def table_html(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A table whose last column, where it holds numbers, is also plotted."""
    values = [abs(row[-1]) if isinstance(row[-1], int | float) else 0 for row in rows]
    most = max(values, default=0)
    body = "".join(
        f"<tr>{_cells('td', row)}<td>{bar_html(value / most) if most else ''}</td></tr>"
        for row, value in zip(rows, values, strict=True)
    )
    head = (
        f"<caption>{escape(title)}</caption><thead><tr>{_cells('th', [*header, ''])}</tr></thead>"
    )
    return f"<table>{head}<tbody>{body}</tbody></table>"


def bar_html(share: float) -> str:
    return f'<div style="width:{8 * share:.2f}em;height:.6em;background:#2b8a9c"></div>'


def _cells(tag: str, values: Iterable[object]) -> str:
    return "".join(
        f'<{tag} style="text-align:{"left" if isinstance(value, str) else "right"}">'
        f"{escape(cell_text(value))}</{tag}>"
        for value in values
    )
