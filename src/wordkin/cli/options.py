"""Options that several verbs share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Folder = Annotated[Path, Argument(metavar="DIR", help="A build folder.")]
Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files, folders, URLs, - or an earlier build.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Items = Annotated[
    Path | None, Option(metavar="FILE", help="Also write each word's or item's result as CSV.")
]
Pos = Annotated[str | None, Option(help="NOUN, VERB, ADJ, ADV or PROPN.")]
Threads = Annotated[int | None, Option(help="The default is every core.")]
OutputFolder = Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")]
