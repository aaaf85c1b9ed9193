"""The pages of a concordance and a word sketch. The docstrings are those of the JSON API."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response

from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.downloads import download
from wordkin.explorer.terminology import Start
from wordkin.explorer.views import Data, Depth, Text
from wordkin.queries import concordance as lines
from wordkin.queries import sketch as sketches
from wordkin.queries.sentences.index import why_no_text

Sort = Literal["corpus", "left", "match", "right"]
Width = Annotated[int, Query(ge=1, le=lines.WIDEST)]
Condition = Annotated[str, Query(max_length=2000)]
SAVED_LINES = 100_000
_PAGE_TOKENS = 50_000


def concordance(
    build: LoadedBuild,
    q: Text = "",
    pos: Text = "",
    where: Condition = "",
    document: Condition = "",
    match_case: bool = False,
    entry: bool = False,
    relation: Text = "",
    collocate: Text = "",
    collocate_pos: Text = "",
    sort: Sort = "corpus",
    sample: Start = 0,
    seed: Start = 0,
    width: Width = lines.WIDTH,
    most: Depth = 20,
    start: Start = 0,
    to: Literal["csv"] | None = None,
) -> Data | Response:
    """The exact `count` of a word or phrase, and `most` of the `total` `lines`, from `start`.

    With `to=csv`, the answer is a file of up to 100,000 lines.
    """
    options: dict[str, Any] = {
        "pos": pos,
        "where": where.strip(),
        "document": document,
        "match_case": match_case,
        "entry": entry,
        "relation": relation,
        "collocate": collocate,
        "collocate_pos": collocate_pos,
        "sort": sort,
        "sample": sample or None,
        "seed": seed,
        "width": width,
        "start": start,
    }
    if to:
        found = lines.concordance(build.opened, q, n=SAVED_LINES, **options)
        return download("concordance.csv", found.write, "text/csv")
    most = min(most, _PAGE_TOKENS // width)
    asked = options | {"most": most, "no_sentences": why_no_text(build.opened)}
    if not q.strip():
        return asked | {"query": "", "count": 0, "total": 0, "lines": []}
    return asked | lines.concordance(build.opened, q, n=most, **options).to_dict()


def sketch(
    build: LoadedBuild,
    word: Text,
    other: Text = "",
    pos: Text = "",
    relation: Text = "",
    where: Condition = "",
    most: Depth = 10,
    min_count: Start = 0,
) -> Data:
    """A word's collocations by relation, with counts and logDice; with `other`, two words'."""
    found = sketches.sketch(
        build.opened,
        word,
        other.strip() or None,
        pos=pos or None,
        relation=relation or None,
        where=where.strip() or None,
        n=most,
        min_count=min_count or None,
    )
    return found.to_dict() | {"relation": relation, "where": where.strip(), "most": most}
