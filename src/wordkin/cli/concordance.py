"""``wordkin concordance``"""

import shutil
import sys
from typing import Annotated, Unpack

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line
from wordkin.core.layout import aligned
from wordkin.queries.options import ConcordanceOptions

_SHOWN = 20
_NARROWEST = 20  # characters on each side


def concordance(
    folder: options.Folder,
    query: Annotated[
        str,
        Argument(help="""A word or phrase: car, "cars" (this form), car*, run/VERB, 'hot soup'."""),
    ],
    n: Annotated[
        int | None,
        Option("-n", help=f"How many lines. The default is {_SHOWN}, or all of a sample or file."),
    ] = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="Write CSV; - prints it.")
    ] = None,
    semicolons: Annotated[bool, Option("--semicolons", help="Part CSV's cells by them.")] = False,
    json: options.Json = False,
    **choices: Unpack[ConcordanceOptions],
) -> None:
    """Show every use of a word or phrase, in its context."""
    if json and output == "-":
        raise wk.OptionError("--json and the file cannot both go to standard output. Keep one.")
    most = _SHOWN if n is None and not output and not choices.get("sample") else n
    found = wk.concordance(folder, query, n=most, **choices)
    if output:
        found.write(output, semicolons=semicolons)
    if json:
        print_json(found.to_dict())
    elif output:
        print(f"Wrote {len(found):,} of {found.count:,} lines.", file=sys.stderr)
    else:
        sampled = f", sample of {found.total:,}" if found.total < found.count else ""
        print_line(f"{query}: {found.count:,} {'use' if found.count == 1 else 'uses'}{sampled}")
        (_print_passages if choices.get("width") else _print_columns)(found)
        if (end := found.start + len(found)) < found.total and len(found):
            print_line(f"Lines {found.start + 1:,} to {end:,}. --start {end} shows the next.")


def _print_columns(found: "wk.Concordance") -> None:
    """Print the matches under each other, with as much context as a terminal has room for."""
    if not found.lines:
        return
    room = sys.maxsize
    if sys.stdout.isatty():
        taken = sum(max(len(getattr(x, n)) for x in found.lines) for n in ("match", "document"))
        room = max((shutil.get_terminal_size().columns - taken - 8) // 2, _NARROWEST)
    rows = [(x.left[-room:], x.match, x.right[:room], x.document) for x in found.lines]
    for line in aligned(rows, (True, False, False, False)):
        print_line(f"  {line}")


def _print_passages(found: "wk.Concordance") -> None:
    for line in found:
        text = "".join(f"*{text}*" if role else text for text, role in line.parts)
        print_line(f"  {text}  [{line.document}]")
