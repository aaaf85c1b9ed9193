"""``wordkin evaluate``"""

from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_report

Text = str | None


def evaluate(
    thesaurus: Annotated[
        str, Argument(metavar="THESAURUS", help="A build folder, or another tool's file.")
    ],
    gold: Annotated[str, Option(help="Such as wordnet, places, wbst or pairs(FILE).")] = "wordnet",
    pos: options.Pos = None,
    k: Annotated[int, Option("-k", help="How many neighbors of each word count.")] = 10,
    words: Annotated[Text, Option(metavar="FILE", help="Only these words count.")] = None,
    against: Annotated[Text, Option(metavar="THESAURUS", help="Test the difference.")] = None,
    items: options.Items = None,
    json: options.Json = False,
) -> None:
    """Score a thesaurus against a gold standard.

    `wordkin info` lists the gold standards, and the files that can stand for a thesaurus.
    """
    first, second = wk.open_thesaurus(thesaurus), wk.open_thesaurus(against) if against else None
    report = wk.evaluate(first, gold, pos=pos, k=k, words=words, against=second)
    if items:
        report.write_items(items)
    print_report(report, json)
