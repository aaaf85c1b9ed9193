"""``wordkin grid``"""

from typing import Annotated, Unpack

from typer import Argument

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_report, working
from wordkin.pipeline.options import GridOptions


def grid(
    grid: Annotated[str, Argument(metavar="gamallo|padro|FILE", help="A paper, or a TOML file.")],
    inputs: options.Inputs,
    output: options.OutputFolder,
    threads: options.Threads = None,
    json: options.Json = False,
    **choices: Unpack[GridOptions],
) -> None:
    """Build and measure every combination of some choices.

    The same command goes on after an interruption.
    """
    with working(threads) as executor:
        report = wk.run_grid(grid, inputs, output, threads=executor, **choices)
    print_report(report, json)
