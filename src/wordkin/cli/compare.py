"""``wordkin compare``"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Unpack

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_line, print_report, working
from wordkin.evaluation.options import CompareOptions


def compare(
    thesauri: Annotated[
        list[str],
        Argument(metavar="THESAURUS THESAURUS...", help="Build folders, or other tools' files."),
    ],
    changes: Annotated[
        bool, Option("--changes", help="List the words that changed most between two builds.")
    ] = False,
    items: options.Items = None,
    threads: options.Threads = None,
    json: options.Json = False,
    **choices: Unpack[CompareOptions],
) -> None:
    """Measure how far thesauri agree, overall and for each word."""
    if changes and len(thesauri) != 2:
        raise wk.OptionError("--changes compares exactly two build folders.")
    with working(threads) as executor:
        report = wk.compare(*thesauri, threads=executor, **choices)
        pos = choices.get("pos")
        changed = wk.changes(*thesauri, pos=pos, threads=executor) if changes else None
    if changed:
        summary = report.summary | {
            "changes": changed.summary | {"words": changed.items.to_dicts()}
        }
        report = replace(report, summary=summary, tables=[*changed.tables, *report.tables])
    if items:
        report.write_items(items)
    if items == "-":
        return
    print_report(report, json)
    if not (changes or json) and len(thesauri) == 2 and all(Path(t).is_dir() for t in thesauri):
        print_line()
        print_line("--changes lists the words that changed by more than chance.")
