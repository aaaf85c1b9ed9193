"""``wordkin export``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import wordkin as wk
from wordkin.cli import options


def export(
    folder: options.Folder,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")],
    to: Annotated[str, Option(help="The format.")] = "tsv",
) -> None:
    """Write a thesaurus for another tool."""
    wk.export(wk.load(folder), output, to)
