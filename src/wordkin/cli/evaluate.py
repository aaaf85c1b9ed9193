"""``wordkin evaluate``"""

from typing import Annotated, Unpack

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_report
from wordkin.evaluation.options import EvaluateOptions


def evaluate(
    thesaurus: Annotated[
        str, Argument(metavar="THESAURUS", help="A build folder, or another tool's file.")
    ],
    gold: Annotated[str, Option(help="Such as wordnet, kinds, review or pairs(FILE).")] = "wordnet",
    against: Annotated[str | None, Option(metavar="THESAURUS", help="Test the difference.")] = None,
    items: options.Items = None,
    json: options.Json = False,
    **choices: Unpack[EvaluateOptions],
) -> None:
    """Score a thesaurus against a gold standard.

    `wordkin info` lists the gold standards, and the files that can stand for a thesaurus.
    """
    report = wk.evaluate(thesaurus, gold, against=against, **choices)
    if items:
        report.write_items(items)
    if items != "-":
        print_report(report, json)
