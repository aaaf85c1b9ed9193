"""``wordkin terms``"""

from pathlib import Path
from typing import Annotated, Unpack

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table, working
from wordkin.queries.options import TermOptions

_SHOWN = 50
_EXAMPLE_WIDTH = 60


def terms(
    folder: options.Folder,
    n: Annotated[
        int | None, Option("-n", help=f"How many terms. The default is {_SHOWN}, or all in a file.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="DIR", help="Rank by keyness against this build.")
    ] = None,
    output: Annotated[
        str | None, Option("-o", "--output", metavar="FILE", help="Write a .csv or .tbx file.")
    ] = None,
    to: Annotated[str | None, Option(help="csv or tbx, if the file's name does not say.")] = None,
    threads: options.Threads = None,
    json: options.Json = False,
    **choices: Unpack[TermOptions],
) -> None:
    """List the corpus's single and multiword terms, best first."""
    writes = output is not None or to is not None
    if json and writes and output in (None, "-"):
        raise wk.OptionError("--json and the file cannot both go to standard output. Keep one.")
    most = _SHOWN if n is None and not writes else n
    with working(threads) as executor:
        found = wk.terms(folder, n=most, against=against, threads=executor, **choices)
    if writes:
        found.write(output or "-", to)
    if json:
        print_json(found.to_dict())
    elif not writes:
        rows = [(t.term, t.count, t.score, ", ".join(t.forms[:3]), _excerpt(t)) for t in found]
        print_table(rows, ("term", "count", "keyness" if against else "score", "forms", "example"))
        if not rows:
            print_line("This build has no such terms.")


def _excerpt(term: "wk.RankedTerm") -> str:
    """Cut the example down to the words around the term."""
    text = term.example or ""
    places = [text.lower().find(form.lower()) for form in term.forms]
    start = max(0, max(places) - (_EXAMPLE_WIDTH - len(term.term)) // 2)
    start = text.find(" ", start - 1) + 1 if start else 0
    end = start + _EXAMPLE_WIDTH
    shown = text[start:] if end >= len(text) else text[start:end].rpartition(" ")[0] + " …"
    return f"… {shown}" if start else shown
