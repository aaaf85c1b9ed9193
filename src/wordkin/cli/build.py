"""``wordkin build``"""

from pathlib import Path
from typing import Annotated

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.info import print_summary
from wordkin.cli.output import working

Text = str | None
Number = int | None


def build(
    inputs: options.Inputs,
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The folder to write.")],
    recipe: Annotated[str, Option(help="A recipe's name, or a TOML file.")] = "default",
    contexts: Annotated[Text, Option(help="Such as syntax, or window(size=2).")] = None,
    weighting: Annotated[Text, Option(help="Such as log-llr, or ppmi(by=relation).")] = None,
    select: Annotated[Text, Option(help="Such as top(200), or none.")] = None,
    reduce: Annotated[Text, Option(help="Such as svd(300), or none.")] = None,
    measure: Annotated[Text, Option(help="Such as cosine, or lin.")] = None,
    rerank: Annotated[Text, Option(help="neighborhood, or none.")] = None,
    k: Annotated[Number, Option("-k", help="Neighbors for each word.")] = None,
    pos: Annotated[Text, Option(help="Parts of speech, such as NOUN,VERB.")] = None,
    words: Annotated[Text, Option(metavar="FILE", help="Only these words get entries.")] = None,
    terms: Annotated[Text, Option(help="Multiword entries: a list's file, or discover.")] = None,
    wordlike: Annotated[bool | None, Option(help="Leave out numbers, marks and fragments.")] = None,
    min_count: Annotated[Number, Option(help="Keep words seen so often.")] = None,
    max_words: Annotated[Number, Option(help="Keep so many for each part of speech.")] = None,
    min_pair: Annotated[Number, Option(help="Keep word-context pairs seen so often.")] = None,
    max_contexts: Annotated[Number, Option(help="Keep the most frequent contexts.")] = None,
    marginals: Annotated[Text, Option(help="Take totals after the cuts, or before.")] = None,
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
    memory: options.Memory = None,
    cluster: options.Cluster = None,
    json: options.Json = False,
) -> None:
    """Build a thesaurus from a corpus.

    Options override the recipe. `wordkin info` lists every choice.
    """
    choices = dict(locals())
    del choices["threads"], choices["json"]
    with working(threads) as executor:
        wk.build(**choices, threads=executor)
    print_summary(wk.open_build(output), json)
