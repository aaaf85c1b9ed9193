"""``wordkin export``"""

from contextlib import nullcontext
from typing import Annotated

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import working

Text = str | None
Score = float | None


def export(
    folder: options.Folder,
    output: Annotated[
        str, Option("-o", "--output", metavar="FILE", help="The file to write; - is stdout.")
    ] = "-",
    to: Annotated[Text, Option(help="The format, if the file's name does not say.")] = None,
    k: Annotated[int | None, Option("-k", help="Keep each word's first neighbors.")] = None,
    mutual: Annotated[bool, Option("--mutual", help="Keep words that list each other.")] = False,
    min_score: Annotated[Score, Option(help="Keep pairs that score so much.")] = None,
    max_score: Annotated[Score, Option(help="The same, for distances.")] = None,
    words: Annotated[Text, Option(metavar="FILE", help="Keep these words' entries.")] = None,
    pos: Annotated[Text, Option(help="Parts of speech, such as NOUN,VERB.")] = None,
    review: Annotated[Text, Option(metavar="FILE", help="In place of DIR/review.csv.")] = None,
    unreviewed: Annotated[
        bool, Option("--unreviewed", help="Put undecided pairs in a synonym file too.")
    ] = False,
) -> None:
    """Write a thesaurus for another tool, without the pairs rejected in its review.

    The default format is tsv. `wordkin info` lists the others, under --to.
    """
    choices = dict(locals())
    with working(None) if words else nullcontext():  # to show which words have no entry
        wk.export(choices.pop("folder"), choices.pop("output"), **choices)
