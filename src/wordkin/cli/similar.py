"""``wordkin similar``"""

import sys
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table

_RELATIONS_SHOWN = 5


def similar(
    folder: options.Folder,
    word: Annotated[str, Argument(help="In any case or inflection, with or without accents.")],
    pos: options.Pos = None,
    k: Annotated[int, Option("-k", help="How many neighbors.")] = 10,
    senses: Annotated[bool, Option("--senses", help="Group them by sense.")] = False,
    json: options.Json = False,
) -> None:
    """Show a word's neighbors, with their kinds."""
    from wordkin.thesaurus.entry import hedged
    from wordkin.thesaurus.marks import SPELLINGS, by_kind

    build = wk.open_build(folder)
    entry, *others = build.look_up(word, pos, k)
    groups = build.thesaurus.senses(entry.word, entry.pos) if senses else []
    note, listed = build.note_on(word), build.manifest.recipe.k
    if not senses and k > listed == len(entry):
        print(
            f"This build lists {listed:,} neighbors. Build with -k {k} for more.", file=sys.stderr
        )
    has_kinds = "relations" in build.manifest.parts
    related = by_kind(build.relations(word, entry.pos), entry.word) if has_kinds else {}
    if json:
        readings = [{"word": e.word, "pos": e.pos, "count": e.count} for e in others]
        found = entry.to_dict() | {"other_readings": readings, "note": note}
        found["relations"] = [r._asdict() for group in related.values() for r in group]
        print_json(found | ({"senses": [g.to_dict() for g in groups]} if senses else {}))
        return
    tag = "" if entry.pos == "_" else f"{entry.pos}, "  # untagged text has none to show
    print_line(f"{entry.word} ({tag}seen {entry.count:,} times)")
    if note:
        print_line(f"  {note}")
    for relation in related.pop(SPELLINGS, [])[:_RELATIONS_SHOWN]:
        print_line(f"  {relation}")
    for heading, group in related.items():
        shown = (hedged(r.other, r.confidence) for r in group[:_RELATIONS_SHOWN])
        more = f" and {len(group) - _RELATIONS_SHOWN:,} more" * (len(group) > _RELATIONS_SHOWN)
        print_line(f"  {heading}: {', '.join(shown)}{more}")
    if entry.thin:
        print_line("  Little evidence: treat these neighbors as guesses.")
    for number, sense in enumerate(groups, 1):
        members = (f"{n.word} ({n.mark})" if n.kind else n.word for n in sense.neighbors[:k])
        print_line(f"  {number}. {', '.join(members)}")
        typical = sense.contexts.head(4).select("relation", "context").rows()
        print_line(f"     typically: {', '.join(map(' '.join, typical))}")
    if not senses:
        header = ("neighbor", "distance" if build.manifest.is_distance else "score", "count")
        rows = [(n.word, n.score, n.count, n.mark) for n in entry]
        print_table(rows, (*header, "kind" if any(row[-1] for row in rows) else ""))
    if not entry.neighbors:
        print_line("  No other word shares a telling context with it. More text would help.")
    for other in others:
        print_line(f"Also {other.word} with --pos {other.pos}, seen {other.count:,} times.")
