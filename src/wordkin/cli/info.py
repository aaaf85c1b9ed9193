"""``wordkin info``"""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_sections


def info(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="A build folder.")] = None,
    verify: Annotated[bool, Option("--verify", help="Check every stored byte.")] = False,
    json: options.Json = False,
) -> None:
    """Show how a build was made or, alone, the variants and languages on offer."""
    if folder is not None:
        build = wk.open_build(folder)
        build.verify(thorough=verify)
        if json:
            print_json(build.manifest.to_dict())
        else:
            print_sections(build.manifest.describe())
    elif json:
        print_json(wk.variants())
    else:
        for flag, choices in wk.variants().items():
            print_line(flag)
            for text, summary in (_by_support(choices) if flag == "--lang" else choices).items():
                print_line(f"  {text}")
                for line in textwrap.wrap(summary, 94, break_on_hyphens=False):
                    print_line(f"      {line}")


def _by_support(languages: dict[str, str]) -> dict[str, str]:
    """List the languages under what they get, the best served first."""
    groups: dict[str, list[str]] = {}
    for code, summary in languages.items():
        name, _, gets = summary.partition(": ")
        groups.setdefault(gets, []).append(f"{code} ({name})")
    groups.setdefault("words as written", []).append("and any other code")
    order = sorted(groups, key=lambda gets: ("trees" not in gets, "written" in gets, gets))
    return {gets: ", ".join(groups[gets]) for gets in order}
