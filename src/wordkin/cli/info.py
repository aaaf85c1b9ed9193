"""``wordkin info``"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_sections


def info(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="A build folder.")] = None,
    verify: Annotated[bool, Option("--verify", help="Check every stored byte.")] = False,
    json: options.Json = False,
) -> None:
    """Show how a build was made or, alone, the variants on offer."""
    if folder is not None:
        build = wk.open_build(folder)
        build.verify(thorough=verify)
        if json:
            print_json(build.manifest.to_dict())
        else:
            print_sections(build.manifest.describe())
    elif json:
        print_json(wk.variants())
    else:
        for flag, choices in wk.variants().items():
            print_line(flag)
            for text, summary in choices.items():
                print_line(f"  {text}")
                print_line(f"      {summary}")
