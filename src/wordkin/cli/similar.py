"""``wordkin similar``"""

from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table


def similar(
    folder: options.Folder,
    word: Annotated[str, Argument(help="In any letter case or inflection.")],
    pos: options.Pos = None,
    k: Annotated[int, Option("-k", help="How many neighbors.")] = 10,
    json: options.Json = False,
) -> None:
    """Show a word's neighbors."""
    thesaurus = wk.load(folder)
    row, *others = thesaurus.index.candidates(word, pos)
    entry = thesaurus.entry(row, k)
    if json:
        print_json(entry.to_dict())
        return
    print_line(f"{entry.word} ({entry.pos}, seen {entry.count:,} times)")
    header = ("neighbor", "distance" if thesaurus.is_distance else "score", "count")
    print_table([(n.word, n.score, n.count) for n in entry], header)
    if not entry.neighbors:
        print_line("  No other word shares a context with it.")
    for other in (thesaurus.entry(row, 1) for row in others):
        print_line(f"Also {other.word} with --pos {other.pos}, seen {other.count:,} times.")
