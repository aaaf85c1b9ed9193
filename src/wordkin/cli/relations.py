"""``wordkin relations``"""

from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table

_KINDS = "synonym, opposite, broader, narrower, sibling, variant, abbreviation or equivalent"


def relations(
    folder: options.Folder,
    word: Annotated[str | None, Argument(help="Without one, all words' relations.")] = None,
    kind: Annotated[list[str] | None, Option(help=f"Only this kind: {_KINDS}.")] = None,
    pos: options.Pos = None,
    n: Annotated[int | None, Option("-n", help="The most pairs. The default is all.")] = None,
    json: options.Json = False,
) -> None:
    """Show synonyms, opposites, broader words and other kinds of pair, with a confidence."""
    found = wk.open_build(folder).relations(word, pos, kind=",".join(kind or ()) or None, n=n)
    if json:
        print_json(found.to_dict())
    elif not found:
        print_line("No relations were found.")
    elif word is None:
        rows = [(r.word, r.other, r.pos, r.kind, f"{r.confidence:.2f}", r.count) for r in found]
        print_table(rows, ("word", "other", "pos", "kind", "confidence", "count"))
    else:
        for r in found:
            print_line(f"{r.confidence:.2f}  {r} ({r.kind}, {r.pos})")
            quoted = r.sentence and f"“{r.sentence}” ({r.document})"
            for line in filter(None, (r.reasons, quoted)):
                print_line(f"      {line}")
