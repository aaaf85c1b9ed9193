"""``wordkin expand``"""

import sys
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table


def expand(
    folder: options.Folder,
    seeds: Annotated[
        list[str] | None, Argument(metavar="SEED...", help="Words of the class.")
    ] = None,
    negative: Annotated[
        list[str] | None, Option("--not", metavar="WORD", help="A word that does not belong.")
    ] = None,
    pos: options.Pos = None,
    n: Annotated[
        int | None, Option("-n", help="How many words. The default is ten past the suggested stop.")
    ] = None,
    name: Annotated[
        str | None, Option("--list", metavar="NAME", help="Start from a list saved in the build.")
    ] = None,
    save: Annotated[bool, Option("--save", help="Add the seeds and --not to the --list.")] = False,
    output: Annotated[
        str | None,
        Option("-o", "--output", metavar="FILE", help="Write a word list, to the stop or to -n."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Grow a few seed words into a list of their class."""
    if json and output == "-":
        raise wk.OptionError("--json and the file cannot both go to standard output. Keep one.")
    if save and name is None:
        raise wk.OptionError("--save needs the list's name. Give --list NAME.")
    build = wk.open_build(folder)
    lists = build.word_lists
    saved = None if name is None else lists.get(name, missing_ok=save)
    found = wk.expand(build, seeds or (), negative=negative or (), saved=saved, pos=pos, n=n)
    if saved and save:
        lists.decide(saved.name, accept=found.seeds, reject=found.negative, pos=found.pos)
    if found.missing:
        print(f"No entry for these words of the list: {found.missing}", file=sys.stderr)
    if saved and (lost := lists.rows.lost()):
        message = f"{lists.path} no longer has {len(lost)} of the decisions saved in it."
        print(f"{message} Restore them on the Word lists page of `wordkin serve`.", file=sys.stderr)
    for problem in lists.problems() if saved else ():
        print(f"{lists.path}, {problem}", file=sys.stderr)
    if output is not None:
        found.write(output, n)
    if json:
        print_json(found.to_dict())
    elif output != "-":
        _show(found)


def _show(found: "wk.Expansion") -> None:
    tag = "" if found.pos == "_" else f" ({found.pos})"
    unlike = f", and not {', '.join(found.negative)}" if found.negative else ""
    print_line(f"Like {', '.join(found.seeds)}{unlike}{tag}")
    rows = [
        (rank, word.word, word.score, word.count, "<- suggested stop" * (rank == found.stop))
        for rank, word in enumerate(found, 1)
    ]
    print_table(rows, ("", "word", "score", "count", ""))
    if not rows:
        print_line("  No other word is linked to these.")
    if found.stop > len(found):
        print_line(f"  The suggested stop is after {found.stop} words.")
    if found.contexts.height:
        print_line()
        print_line("Contexts that define the class")
        contexts = found.contexts.select("relation", "context", "members")
        print_table(contexts.rows(), contexts.columns)
