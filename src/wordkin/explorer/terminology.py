"""The pages that list a build's terms. The docstrings are those of the JSON API."""

from typing import Annotated, Literal

from fastapi import Query, Response

from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.downloads import download
from wordkin.explorer.views import Data, Depth, Text
from wordkin.queries import terms as lists

Start = Annotated[int, Query(ge=0, le=1 << 31)]


def terms(
    build: LoadedBuild,
    pos: Text = "",
    multiword: bool | None = None,
    most: Depth = 50,
    start: Start = 0,
) -> Data:
    """The corpus's terms, best first, after the first `start` of their `total`."""
    return _page(build, None, pos, multiword, most, start)


def keywords(
    build: LoadedBuild,
    against: LoadedBuild,
    pos: Text = "",
    multiword: bool | None = None,
    most: Depth = 50,
    start: Start = 0,
) -> Data:
    """The terms of one build, ranked by their keyness against another."""
    return _page(build, against, pos, multiword, most, start)


def glossary(
    build: LoadedBuild,
    to: Literal["csv", "tbx"] = "csv",
    pos: Text = "",
    multiword: bool | None = None,
    most: Depth = 1000,
) -> Response:
    """Give the first terms as a file for a spreadsheet or a translation tool."""
    found = lists.terms(build.opened, n=most, pos=pos, multiword=multiword)
    return download(f"terms.{to}", found.write, "application/octet-stream")


def _page(
    build: LoadedBuild,
    against: LoadedBuild | None,
    pos: str,
    multiword: bool | None,
    most: int,
    start: int,
) -> Data:
    ranked = lists.chosen_terms(build.ranked_terms(against), pos=pos, multiword=multiword)
    shown = lists.with_examples(build.opened, ranked.slice(start, most), build.quoter)
    asked = {"pos": pos, "multiword": multiword, "most": most, "start": start}
    return asked | {"total": ranked.height, "terms": shown.to_dicts()}
