"""``wordkin grid``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_report, working


def grid(
    grid: Annotated[str, Argument(metavar="gamallo|padro|FILE", help="A paper, or a TOML file.")],
    inputs: options.Inputs,
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
    format: options.Format = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    layout: options.Layout = None,
    lang: options.Lang = None,
    parser: options.Parser = None,
    skip_bad: options.SkipBad = False,
    metadata: options.Metadata = None,
    where: options.Where = None,
    drop_duplicates: options.DropDuplicates = False,
    threads: options.Threads = None,
    memory: options.Memory = None,
    cluster: options.Cluster = None,
    json: options.Json = False,
) -> None:
    """Build and measure every combination of some choices.

    The same command goes on after an interruption.
    """
    choices = dict(locals())
    del choices["threads"], choices["json"]
    with working(threads) as executor:
        report = wk.run_grid(**choices, threads=executor)
    print_report(report, json)
