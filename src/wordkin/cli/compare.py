"""``wordkin compare``"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_line, print_report, working


def compare(
    thesauri: Annotated[
        list[str],
        Argument(metavar="THESAURUS THESAURUS...", help="Build folders, or other tools' files."),
    ],
    k: Annotated[str, Option("-k", help="Depths, such as 10 or 10,100,all.")] = "10",
    pos: options.Pos = None,
    changes: Annotated[
        bool, Option("--changes", help="List the words that changed most between two builds.")
    ] = False,
    items: options.Items = None,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Measure how far thesauri agree, overall and for each word."""
    if changes and len(thesauri) != 2:
        raise wk.OptionError("--changes compares exactly two build folders.")
    with working(threads) as executor:
        opened = map(wk.open_thesaurus, thesauri)
        report = wk.compare(*opened, k=k, pos=pos, names=thesauri, threads=executor)
        builds = map(wk.open_build, thesauri)
        changed = wk.changes(*builds, pos=pos, threads=executor) if changes else None
    if changed:
        summary = report.summary | {
            "changes": changed.summary | {"words": changed.items.to_dicts()}
        }
        report = replace(report, summary=summary, tables=[*changed.tables, *report.tables])
    if items:
        report.write_items(items)
    print_report(report, json)
    if not (changes or json) and len(thesauri) == 2 and all(Path(t).is_dir() for t in thesauri):
        print_line()
        print_line("--changes lists the words that changed by more than chance.")
