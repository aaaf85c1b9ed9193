"""``wordkin parse``"""

import sys
from contextlib import redirect_stdout
from typing import Unpack

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_sections, working
from wordkin.corpus.options import ReadingOptions


def parse(
    inputs: options.Inputs,
    output: options.OutputFile,
    threads: options.Threads = None,
    **reading: Unpack[ReadingOptions],
) -> None:
    """Tag and parse raw text, and write it as CoNLL-U."""
    with working(threads) as executor:
        from wordkin.pipeline.corpora import open_corpus

        summary = wk.write_conllu(open_corpus(inputs, **reading)[0], output, threads=executor)
    with redirect_stdout(sys.stderr):
        print_sections(summary.describe())
