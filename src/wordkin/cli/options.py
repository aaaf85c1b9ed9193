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
    str | None, Option(metavar="FILE", help="Write each item's result as CSV; - prints only that.")
]
Pos = Annotated[str | None, Option(help="NOUN, VERB, ADJ, ADV or PROPN.")]
Threads = Annotated[int | None, Option(help="The default is every core.")]
OutputFolder = Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")]
OutputFile = Annotated[
    str,
    Option("-o", "--output", metavar="FILE", help="The file to write, or - for standard output."),
]
