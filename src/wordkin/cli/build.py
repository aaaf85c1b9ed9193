"""``wordkin build``"""

from typing import Annotated, Unpack

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_sections, working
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
        built = wk.build(inputs, output, recipe=recipe, threads=executor, **choices)
    from wordkin.pipeline.differences import describe_differences

    manifest, found = wk.open_build(output).manifest, built.origin.differences
    if json:
        print_json(manifest.to_dict() | ({"differences": found} if found else {}))
        return
    print_sections(manifest.describe())
    if found:
        print_sections({"Changed since the build that this replaced": describe_differences(found)})
