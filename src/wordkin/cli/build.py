"""``wordkin build``"""

from typing import Annotated, Unpack

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.info import print_summary
from wordkin.cli.output import working
from wordkin.pipeline.options import BuildOptions


def build(
    inputs: options.Inputs,
    output: options.OutputFolder,
    recipe: Annotated[str, Option(help="A recipe's name, or a TOML file.")] = "default",
    threads: options.Threads = None,
    json: options.Json = False,
    **choices: Unpack[BuildOptions],
) -> None:
    """Build a thesaurus from a corpus.

    Options override the recipe. `wordkin info` lists every choice.
    """
    with working(threads) as executor:
        wk.build(inputs, output, recipe=recipe, threads=executor, **choices)
    print_summary(wk.open_build(output), json)
