"""``wordkin relations``"""

from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table


def relations(
    folder: options.Folder,
    word: Annotated[str | None, Argument(help="Without one, all words' relations.")] = None,
    kind: Annotated[
        list[str] | None, Option(help="Only this kind, such as abbreviation or variant.")
    ] = None,
    pos: options.Pos = None,
    n: Annotated[int | None, Option("-n", help="The most pairs. The default is all.")] = None,
    json: options.Json = False,
) -> None:
    """Show pairs of words with their kinds, most confident first."""
    found = wk.open_build(folder).relations(word, pos, kind=",".join(kind or ()) or None, n=n)
    if json:
        print_json(found.to_dict())
        return
    if not found:
        print_line("No relations were found.")
    rows = [(r.word, r.other, r.kind, f"{r.confidence:.2f}", r.count) for r in found]
    print_table(rows, ("word", "other", "kind", "confidence", "count"))
    for relation in found if word else ():
        if relation.sentence:
            print_line(f"{relation}: {relation.sentence} ({relation.document})")
