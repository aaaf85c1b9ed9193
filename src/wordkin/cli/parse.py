"""``wordkin parse``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import working


def parse(
    inputs: options.Inputs,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The file to write.")],
    format: options.Format = None,
    encoding: options.Encoding = None,
    column: options.Column = None,
    layout: options.Layout = None,
    lang: options.Lang = None,
    parser: options.Parser = None,
    skip_bad: options.SkipBad = False,
    metadata: options.Metadata = None,
    where: options.Where = None,
    drop_duplicates: options.DropDuplicates = False,
    threads: options.Threads = None,
) -> None:
    """Tag and parse raw text, and write it as CoNLL-U."""
    reading = dict(locals())
    del reading["output"], reading["threads"]
    with working(threads) as executor:
        from wordkin.pipeline.corpora import open_corpus

        wk.write_conllu(open_corpus(**reading)[0], output, threads=executor)
