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

Format = Annotated[str | None, Option(help="The input's format, if its name does not say.")]
Encoding = Annotated[str | None, Option(help="If it is not UTF-8, UTF-16 or Windows-1252.")]
Lang = Annotated[
    str | None, Option(help="The text's language, such as es or en-mixed. The default is en.")
]
Parser = Annotated[str | None, Option(help="What tags and parses raw text. The default is rules.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Skip and count faulty sentences and rows.")]
Column = Annotated[str | None, Option(help="A table's column of text, by heading or number.")]
Layout = Annotated[
    str | None, Option(help="The columns of a vertical file or triples, such as word,tag,lemma.")
]
Metadata = Annotated[
    str | None, Option(metavar="FILE", help="A table of metadata, with a row for each file.")
]
Where = Annotated[
    str | None, Option(metavar="EXPR", help='Keep documents by metadata, as in "year < 1900".')
]
DropDuplicates = Annotated[
    bool, Option("--drop-duplicates", help="Keep one copy of repeated documents and paragraphs.")
]
Threads = Annotated[int | None, Option(help="The default is every core.")]
Memory = Annotated[
    str | None, Option(metavar="SIZE", help="Such as 4GB. The default is 3/4 of the machine's.")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.")]
