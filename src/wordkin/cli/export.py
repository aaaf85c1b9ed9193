"""``wordkin export``"""

from contextlib import nullcontext
from typing import Unpack

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import working
from wordkin.exchange.options import ExportOptions, Format


def export(
    folder: options.Folder,
    output: options.OutputFile = "-",
    to: Format = None,
    **choices: Unpack[ExportOptions],
) -> None:
    """Write a thesaurus for another tool, without the pairs rejected in its review.

    The default format is tsv. `wordkin info` lists the others, under --to.
    """
    with working(None) if "words" in choices else nullcontext():  # to name words without an entry
        wk.export(folder, output, to, **choices)
