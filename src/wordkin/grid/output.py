"""A grid's files: tidy CSV, LaTeX tables, plots, and one page that needs no other file."""

import base64
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

import polars as pl

from wordkin.core.executor import Executor
from wordkin.corpus.summary import CorpusSummary
from wordkin.evaluation.report import Report, Table, write_csv
from wordkin.exchange.output import open_output
from wordkin.grid.cells import Cell
from wordkin.grid.display import Section
from wordkin.grid.plan import Plan
from wordkin.grid.plots import can_plot
from wordkin.grid.results import Results

PAGE, RESULTS, TABLES, GRID = "report.html", "results.csv", "tables", "grid.toml"
_OURS = re.compile(r"\d\d+-[a-z]+\.(csv|tex|svg|pdf)")
_LONG = 24  # rows; a longer table under a plot is folded away
_NO_PLOTS = " For plots, install the `plot` extra (pip install matplotlib) and run this again."


def write_outputs(
    plan: Plan, corpus: CorpusSummary, results: Results, folder: Path, executor: Executor
) -> Report:
    quiet = Executor(executor.threads)
    report = executor.progress or (lambda *_: None)
    (folder / TABLES).mkdir(exist_ok=True)
    tables, sections, written = [], [], []
    lacks_plots = False
    for number, display in enumerate(plan.displays, 1):
        report("Drawing tables", number - 1, len(plan.displays))
        section = display.render(results, quiet)
        if section.plot and not can_plot():
            section, lacks_plots = replace(section, plot=None), True
        stem = folder / TABLES / f"{number:02}-{type(display).__name__.lower()}"
        files = section.plot.render() if section.plot else {}
        sections.append(_section_html(section, files.get("svg")))
        if section.table.rows:
            write_csv(section.data, stem.with_suffix(".csv"))
            files["tex"] = section.table.to_latex().encode()
            written += [stem.with_suffix(f".{suffix}") for suffix in ("csv", *files)]
        for suffix, data in files.items():
            _write(stem.with_suffix(f".{suffix}"), data)
        tables += [] if _folded(section) else [section.table]
    for path in (folder / TABLES).iterdir():
        if _OURS.fullmatch(path.name) and path not in written:
            path.unlink()

    figures = results.figures({})
    remarks = [(cell, f"Skipped. {reason}") for cell, reason in results.skipped.items()]
    remarks += [(cell, note) for cell in results.folders for note in results.info(cell).notes]
    notes = _notes(plan, remarks)
    about = (
        f"{len(results.folders):,} cells built and {len(results.skipped):,} skipped, "
        f"on {corpus.tokens:,} tokens.{_NO_PLOTS * lacks_plots}"
    )
    page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(plan.title),
        about=escape(about),
        sections="\n".join([*sections, _section_html(Section(notes), None)]),
        grid=escape(plan.text),
    )
    write_csv(figures, folder / RESULTS)
    _write(folder / PAGE, page.encode())
    if not (folder / GRID).exists():  # the user may have edited this copy
        _write(folder / GRID, plan.text.encode())
    skipped = [{**cell.labels, "reason": reason} for cell, reason in results.skipped.items()]
    summary = {"title": plan.title, "page": str(folder / PAGE), "skipped": skipped}
    items = pl.DataFrame(
        [{**c.labels, "skipped": results.skipped.get(c)} for c in plan.cells],
        infer_schema_length=None,
    )
    closing = Table(about, [], [], f"The whole report is in {folder / PAGE}")
    return Report(
        summary | {"built": len(results.folders)}, figures, items, [*tables, notes, closing]
    )


def _notes(plan: Plan, remarks: Sequence[tuple[Cell, str]]) -> Table:
    """List each remark once, with the number of cells that it concerns and their labels."""
    cells = defaultdict(list)
    for cell, remark in remarks:
        cells[remark].append(cell)
    rows = []
    for remark, concerned in cells.items():
        labels = {a: dict.fromkeys(cell.labels[a] for cell in concerned) for a in plan.axes}
        which = [
            f"{a} = {', '.join(some)}"
            for a, some in labels.items()
            if len(some) < len(plan.axes[a])
        ]
        rows.append([f"{len(concerned):,}", "; ".join(which) or "any", remark])
    header = ["cells", "among", "note"] if rows else []
    return Table("Notes on the cells", header, rows, "" if rows else "None.")


def _folded(section: Section) -> bool:
    return section.plot is not None and len(section.table.rows) > _LONG


def _section_html(section: Section, svg: bytes | None) -> str:
    title, body = escape(section.table.title), f'<div class="table">{section.table.to_html()}</div>'
    if _folded(section):
        body = f"<details><summary>The figures</summary>{body}</details>"
    if svg:
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        body = f'<img alt="{title}" src="{source}">{body}'
    return f"<section><h2>{title}</h2>{body}</section>"


def _write(path: Path, data: bytes) -> None:
    with open_output(path) as draft:
        draft.write_bytes(data)
