"""``wordkin sketch``"""

from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table
from wordkin.explorer.wording import gloss

_RELATIONS_SHOWN = 12


def sketch(
    folder: options.Folder,
    word: Annotated[str, Argument(help="In any case or inflection. It need not have an entry.")],
    other: Annotated[str | None, Argument(help="A second word, to see how the two differ.")] = None,
    pos: Annotated[str | None, Option(help="Its part of speech, such as NOUN or VERB.")] = None,
    relation: Annotated[str | None, Option(help="Only this relation, such as object-of.")] = None,
    where: Annotated[
        str | None, Option(metavar="EXPR", help="Only in documents whose metadata meets this.")
    ] = None,
    n: Annotated[int, Option("-n", help="How many collocations in each relation.")] = 10,
    min_count: Annotated[
        int | None,
        Option(help="List those seen so often. The default grows with the word's count."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Show a word's collocations by relation, or how two words' differ."""
    found = wk.sketch(
        folder, word, other, pos=pos, relation=relation, where=where, n=n, min_count=min_count
    )
    if json:
        print_json(found.to_dict())
        return
    words = [
        (found.word, found.pos, found.count),
        (found.other, found.other_pos, found.other_count),
    ]
    words, groups = words[: 2 if other else 1], found.to_dict()["relations"]
    prefixes = ("", "other_")[: len(words)]
    tags = ("" if tag == "_" else f"{tag}, " for _, tag, _ in words)
    print_line(" and ".join(f"{w} ({next(tags)}seen {count:,} times)" for w, _, count in words))
    header = ["collocate", *(x for w, _, _ in words for x in (w if other else "count", "logDice"))]
    for group in groups[:_RELATIONS_SHOWN]:
        print_line()
        totals = (group[f"{prefix}count"] for prefix in prefixes)
        meaning = gloss(group["relation"], "/".join(str(w) for w, _, _ in words))
        print_line(f"{group['relation']} ({meaning}): {' and '.join(f'{t:,}' for t in totals)}")
        rows = [
            [c["collocate"], *(c[p + name] for p in prefixes for name in ("count", "logdice"))]
            for c in group["collocations"]
        ]
        print_table(rows, list(map(str, header)), digits=1)
    print_line()
    if rest := [group["relation"] for group in groups[_RELATIONS_SHOWN:]]:
        print_line(f"With --relation: {', '.join(rest)}.")
    if groups:
        print_line("`wordkin concordance` with --relation and --collocate shows a count's lines.")
    else:
        print_line("It has no collocations. `wordkin concordance` shows its uses.")
