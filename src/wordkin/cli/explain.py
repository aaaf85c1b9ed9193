"""``wordkin explain``"""

from itertools import groupby
from typing import Annotated

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table


def explain(
    folder: options.Folder,
    word: str,
    other: str,
    pos: options.Pos = None,
    contexts: Annotated[int | None, Option("-n", min=1, help="Contexts in each table.")] = None,
    sentences: Annotated[int, Option(min=0, help="Shared contexts to quote; 0 is quickest.")] = 3,
    json: options.Json = False,
) -> None:
    """Show what kind of pair two words are, why they are alike, and what sets them apart."""
    from wordkin.thesaurus.explanation import kind_lines

    build = wk.open_build(folder)
    why, quoter = build.thesaurus.explain(word, other, pos), wk.Quoter(build)
    quotes = quoter.evidence(why, sentences)
    if json:
        print_json(why.to_dict(contexts) | {"sentences": [quote.to_dict() for quote in quotes]})
        return
    shown = contexts or 10
    print_line(f"{why.word} and {why.other}" + ("" if why.pos == "_" else f" ({why.pos})"))
    for line in kind_lines(why.relation):
        print_line(f"  {line}")
    print_table([(step.name, step.value, step.meaning) for step in why.steps])
    print_line()
    print_line(f"They share {why.shared.height:,} contexts")
    header = ("relation", "context", why.word, why.other, "part")
    print_table(why.shared.drop("context_pos")[:shown].rows(), header)
    for name, table in ((why.word, why.only_word), (why.other, why.only_other)):
        print_line()
        print_line(f"Typical of {name} alone: {table.height:,}")
        print_table(table.drop("context_pos")[:shown].rows(), ("relation", "context", "weight"))
    if sentences and quoter.unavailable_reason:
        print_line()
        print_line(quoter.unavailable_reason)
    for (relation, context), found in groupby(quotes, lambda q: (q.use.relation, q.use.context)):
        print_line()
        print_line(f"Sentences with {relation} {context}")
        for quote in found:
            text = "".join(f"*{text}*" if role else text for text, role in quote.parts)
            print_line(f"  {text}  [{quote.source}]")
