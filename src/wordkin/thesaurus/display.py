"""How thesauri, entries and explanations look in a notebook: tables, with a bar for each score."""

from collections.abc import Iterable, Sequence
from html import escape

import polars as pl

from wordkin.core.layout import cell_text
from wordkin.thesaurus.explanation import Explanation
from wordkin.thesaurus.neighborhood import sample_rows
from wordkin.thesaurus.thesaurus import Entry, Thesaurus

_ROWS = 10


def thesaurus_html(thesaurus: Thesaurus) -> str:
    entries = (thesaurus.entry(row, 6) for row in sample_rows(thesaurus))
    rows = [(e.word, e.pos, ", ".join(n.word for n in e), e.count) for e in entries]
    return table_html(repr(thesaurus).strip("<>"), ("word", "pos", "neighbors", "count"), rows)


def entry_html(entry: Entry) -> str:
    title = f"{entry.word} ({entry.pos}, seen {entry.count:,} times)"
    rows = [(n.word, n.count, n.score) for n in entry]
    return table_html(title, ("neighbor", "count", "score"), rows)


def explanation_html(why: Explanation) -> str:
    steps = [(step.name, step.meaning, cell_text(step.value)) for step in why.steps]
    names = ("relation", "context")
    shared = f"They share {why.shared.height:,} contexts"
    tables = [
        (shared, (*names, why.word, why.other, "part"), why.shared),
        (f"Only {why.word} has {why.only_word.height:,}", (*names, "weight"), why.only_word),
        (f"Only {why.other} has {why.only_other.height:,}", (*names, "weight"), why.only_other),
    ]
    working = table_html(f"{why.word} and {why.other} ({why.pos})", ("step", "", "value"), steps)
    return working + "".join(
        table_html(title, header, table.head(_ROWS).drop("context_pos").rows())
        for title, header, table in tables
    )


def figures_html(figures: pl.DataFrame) -> str:
    """A plot of a report's first metric, over everything else that labels its figures."""
    if figures.is_empty() or not {"metric", "value"} <= set(figures.columns):
        return ""
    metric = figures[0, "metric"]
    shown = figures.filter(metric=metric).head(4 * _ROWS)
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
