"""``wordkin compare``"""

from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_report


def compare(
    thesauri: Annotated[
        list[str],
        Argument(metavar="THESAURUS THESAURUS...", help="Build folders, or other tools' files."),
    ],
    k: Annotated[str, Option("-k", help="Depths, such as 10 or 10,100,all.")] = "10",
    pos: options.Pos = None,
    items: options.Items = None,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Measure how far thesauri agree, overall and for each word."""
    opened = map(wk.open_thesaurus, thesauri)
    report = wk.compare(*opened, k=k, pos=pos, names=thesauri, threads=threads)
    if items:
        report.write_items(items)
    print_report(report, json)
