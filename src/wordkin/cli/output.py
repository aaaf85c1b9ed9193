"""Results go to standard output, and progress to standard error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from wordkin.core.layout import aligned, cell_text

if TYPE_CHECKING:
    from wordkin.core.executor import Executor
    from wordkin.evaluation.report import Report

# A corpus may hold control characters, which a terminal would obey.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], "\ufffd")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_line(text: str = "") -> None:
    print(text.translate(_CONTROLS))


def print_report(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json(report.to_dict())
    else:
        for line in str(report).split("\n"):
            print_line(line)


def print_table(
    rows: Iterable[Sequence[object]], header: Sequence[str] = (), digits: int = 4
) -> None:
    """Print aligned columns: numbers to the right, and text to the left."""
    rows = list(rows)
    if not rows:
        return
    numeric = [isinstance(cell, int | float) for cell in rows[0]]
    cells = [
        [cell_text(cell, digits) for cell in row] for row in ([header] if header else []) + rows
    ]
    for line in aligned(cells, numeric):
        print_line(f"  {line}".rstrip())


def print_sections(sections: Mapping[str, Iterable[Sequence[object]]]) -> None:
    for heading, rows in sections.items():
        print_line(heading)
        print_table(rows)


@contextmanager
def working(threads: int | None) -> Iterator["Executor"]:
    """Yield an executor that shows its progress. Call this before importing the API."""
    if threads and threads > 0:
        # These libraries size their own pools when they are imported.
        for variable in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(variable, str(threads))
    import logging

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

    from wordkin.core.executor import Executor
    from wordkin.core.machine import keep_freed_memory

    keep_freed_memory()
    shown = sys.stderr.isatty()
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, TaskID] = {}

    def report(stage: str, done: int, total: int | None) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=total)
            if not shown:
                print(f"{stage}...", file=sys.stderr)
        bars.update(tasks[stage], completed=done, total=total)

    class Notice(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            bars.console.print(record.getMessage(), markup=False, highlight=False)

    log = logging.getLogger("wordkin")
    log.setLevel(logging.INFO)
    log.handlers = [Notice()]
    with bars if shown else nullcontext():
        yield Executor(threads, report)
