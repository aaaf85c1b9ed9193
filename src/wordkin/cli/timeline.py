"""``wordkin timeline``"""

from typing import Annotated, Unpack

from typer import Option

import wordkin as wk
from wordkin.cli import options
from wordkin.cli.output import print_json, print_line, print_table, working
from wordkin.corpus.options import DocumentOptions

_BAR = 16  # characters
_EIGHTHS = " ▏▎▍▌▋▊▉"


def timeline(
    folder: options.Folder,
    word: str,
    by: Annotated[
        str, Option(metavar="COLUMN", help="The metadata to go by, such as year or author.")
    ] = "year",
    step: Annotated[
        int | None, Option(help="The years in a period. The default gives up to 12 periods.")
    ] = None,
    pos: options.Pos = None,
    k: Annotated[int, Option("-k", help="Neighbors for each period.")] = 5,
    sentences: Annotated[int, Option(help="Sentences from each period.")] = 1,
    output: Annotated[
        list[str] | None,
        Option("-o", "--output", metavar="FILE", help="Write the plot (.svg) or the table (.csv)."),
    ] = None,
    threads: options.Threads = None,
    json: options.Json = False,
    **documents: Unpack[DocumentOptions],
) -> None:
    """Trace a word's frequency and neighbors through time, or across categories."""
    names = output or []
    if json and "-" in names:
        raise wk.OptionError("--json and the file cannot both go to standard output. Keep one.")
    with working(threads) as executor:
        from wordkin.queries.timeline import output_kind

        for name in names:
            output_kind(name)
        found = wk.timeline(
            folder,
            word,
            pos,
            threads=executor,
            by=by,
            step=step,
            k=k,
            sentences=sentences,
            **documents,
        )
    for name in names:
        found.write(name)
    if json:
        print_json(found.to_dict())
    elif "-" not in names:
        _show(found)


def _show(found: "wk.Timeline") -> None:
    print_line(f"{found.word}{'' if found.pos == '_' else f' ({found.pos})'} by {found.by}")
    most = max(period.per_million or 0 for period in found) or 1
    rows = [
        (
            period.period,
            period.count,
            round(period.per_million or 0),
            _bar((period.per_million or 0) / most),
            "*" * bool(period.differs_from) + "?" * bool(period.thin),
            ", ".join(neighbor.word for neighbor in period.neighbors),
        )
        for period in found
    ]
    print_table(rows, (found.by, "count", "per million", "", "", "neighbors"))
    for reason in dict.fromkeys(period.thin for period in found if period.thin):
        thin = ", ".join(period.period for period in found if period.thin == reason)
        print_line(f"? Too little text to judge alone ({reason}): {thin}")
    if found.left_out:
        print_line(f"Documents left out for lack of a {found.by}: {found.left_out:,}")

    confident = found.shifts.filter("confident")
    print_line()
    if found.shifts.is_empty():
        print_line("No two periods have enough text to tell a shift from chance.")
    else:
        total = f"{confident.height} of {found.shifts.height}"
        print_line(f"* The neighbors differ by more than chance in {total} comparisons")
    print_table(
        [
            (first, second, f"{change:.2f}", f"{z:.1f}", ", ".join(lost[:3]), ", ".join(gained[:3]))
            for first, second, _, _, lost, gained, change, z, _ in confident.rows()
        ],
        ("from", "to", "change", "z", "lost", "gained"),
    )
    if quoted := [(period, quote) for period in found for quote in period.sentences]:
        print_line()
        print_line("Sentences")
    for period, quote in quoted:
        text = "".join(f"*{text}*" if role else text for text, role in quote.parts)
        print_line(f"  {period.period}  {text}  [{quote.source}]")


def _bar(share: float) -> str:
    whole, rest = divmod(round(8 * _BAR * share), 8)
    return "█" * whole + _EIGHTHS[rest]
