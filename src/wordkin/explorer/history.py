"""The views of a word's timeline. The docstrings are those of the JSON API."""

from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Annotated, Literal

from fastapi import Query, Response

from wordkin.core.errors import OptionError
from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.downloads import download
from wordkin.explorer.views import Data, Text
from wordkin.queries import timeline as timelines

# As text, because a form sends its empty fields too.
Step = Annotated[str, Query(max_length=9)]
Condition = Annotated[str, Query(max_length=1000)]

_NO_COLUMNS = (
    "This build's documents have no metadata, such as a year or an author, to part them by. Add it "
    "without parsing again: wordkin build DIR -o DIR --metadata FILE, or --name-pattern PATTERN."
)


def timeline(
    build: LoadedBuild,
    word: Text = "",
    pos: Text = "",
    by: Text = "",
    step: Step = "",
    where: Condition = "",
) -> Data:
    """A word's frequency, neighbors and sentences in each period, and its shifts.

    `by` is one of the `columns` of metadata, by default the first. Until the periods are counted,
    the answer is 202 and `pending`.
    """
    by = by or next(iter(build.columns), "")
    unavailable = timelines.why_no_timeline(build.opened) or (None if by else _NO_COLUMNS)
    asked: Data = {"word": word, "pos": pos, "by": by, "step": step, "where": where}
    asked |= {
        "columns": build.columns,
        "unavailable": unavailable,
        "tags": list(build.opened.manifest.entries),
    }
    if unavailable or not word:
        return asked
    with suppress(TimeoutError):
        found = _traced(build, word, pos, by, step, where).result(timeout=1)
        return asked | found.to_dict() | {"plot": found.to_svg()}
    return asked | {"pending": True}


def timeline_file(
    build: LoadedBuild,
    word: Text,
    by: Text,
    pos: Text = "",
    step: Step = "",
    where: Condition = "",
    to: Literal["svg", "csv"] = "csv",
) -> Response:
    """Give a timeline's plot, or its table for a spreadsheet."""
    if reason := timelines.why_no_timeline(build.opened):
        raise OptionError(reason)
    found = _traced(build, word, pos, by, step, where).result()
    return download(f"timeline.{to}", found.write, "application/octet-stream")


def _traced(
    build: LoadedBuild, word: str, pos: str, by: str, step: str, where: str
) -> Future[timelines.Timeline]:
    if step and not step.isdecimal():
        raise OptionError("“step” must be a whole number.")
    entry = build.thesaurus.similar(word, pos or None, 1)
    trace = partial(
        timelines.timeline,
        build.opened,
        entry.word,
        entry.pos,
        by=by,
        step=int(step) if step else None,
        where=where,
    )
    return build.in_background(("timeline", entry.word, entry.pos, by, step, where), trace)
