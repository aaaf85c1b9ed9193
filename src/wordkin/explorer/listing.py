"""The views that grow and save word lists. The docstrings are those of the JSON API."""

import re
from collections.abc import Callable
from typing import Annotated

from fastapi import Body, Query, Response

from wordkin.core.errors import OptionError
from wordkin.exchange.word_list import write_word_list
from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.downloads import download
from wordkin.explorer.views import Data, Text
from wordkin.queries import expansion
from wordkin.review.decisions import Change
from wordkin.review.word_lists import SavedList

Words = Annotated[str, Query(max_length=5000)]
Changes = Annotated[list[Change], Body(embed=True)]

_PROBLEMS_SHOWN, _LOST_SHOWN = 20, 500


def expand(
    build: LoadedBuild,
    seeds: Words = "",
    negative: Words = "",
    name: Text = "",
    pos: Text = "",
    n: Annotated[int | None, Query(ge=1, le=1000)] = None,
) -> Data:
    """Grow the saved list of some `name`, with any further `seeds` and `negative` words.

    Words are separated by commas. Without a name, a list is called after its first seeds.
    """
    lists = build.opened.word_lists
    saved, found = _grown(build, seeds, negative, name, pos, n)
    lost = lists.rows.lost()
    unsaved = [
        Change(word, saved.name, decision, pos=found.pos)._asdict()
        for decision, words in (("accept", found.seeds), ("reject", found.negative))
        for word in words
        if (seeds or negative) and lists.rows.state(word, saved.name) != decision
    ] if found is not None else []  # fmt: skip
    return {
        "saved": saved._asdict(),
        "unsaved": unsaved,
        "expansion": None if found is None else found.to_dict(),
        "lists": [{"name": each.name, "words": each.accepted} for each in lists.all()],
        "tags": list(build.opened.manifest.entries),
        "file": lists.path.name,
        "problems": lists.problems()[:_PROBLEMS_SHOWN],
        "lost": [change._asdict() for change in lost[:_LOST_SHOWN]],
        "lost_count": len(lost),
    }


def word_list(
    build: LoadedBuild,
    seeds: Words = "",
    negative: Words = "",
    name: Text = "",
    pos: Text = "",
    suggested: bool = False,
) -> Response:
    """Give a list's accepted words, and if asked the `suggested` ones, as a file for --words."""
    saved, found = _grown(build, seeds, negative, name, pos, None)
    if found is not None:
        return download(
            "words.txt", lambda to: found.write(to, None if suggested else 0), "text/plain"
        )
    if not saved.accepted:
        raise OptionError("This list has no accepted words yet.")
    return download("words.txt", lambda to: write_word_list(saved.accepted, to), "text/plain")


def _grown(
    build: LoadedBuild, seeds: str, negative: str, name: str, pos: str, n: int | None
) -> tuple[SavedList, expansion.Expansion | None]:
    typed, refused = (_split(build, words) for words in (seeds, negative))
    saved = build.opened.word_lists.get(name.strip() or ", ".join(typed[:3]), missing_ok=True)
    tag = pos or saved.pos
    # A list can still be read and changed when a rebuild has left none of its words an entry.
    if not typed and not any(build.thesaurus.resolver.matches(w, tag) for w in saved.accepted):
        return saved, None
    return saved, expansion.expand(
        build.thesaurus, typed, negative=refused, saved=saved, pos=tag, n=n
    )


def _split(build: LoadedBuild, text: str) -> list[str]:
    """Split at commas, and at spaces where they part words of the build rather than a term."""
    words: list[str] = []
    for piece in [text] if text in build.thesaurus else re.split(r"[,;\n]", text):
        is_several = piece not in build.thesaurus and all(
            w in build.thesaurus for w in piece.split()
        )
        words += piece.split() if is_several else [piece.strip()]
    return words


def decide(build: LoadedBuild, changes: Changes) -> Data:
    """Accept, reject or forget some words, as one write. A change's `neighbor` names its list."""
    return {"write": build.opened.word_lists.apply(changes)}


def dismiss(build: LoadedBuild, changes: Changes) -> Data:
    """Keep the file of word lists as it is for some of the `lost` decisions."""
    build.opened.word_lists.rows.dismiss(changes)
    return {}


def revert(build: LoadedBuild, write: Annotated[str, Body(embed=True, max_length=64)]) -> Data:
    """Take back a write. The words that anyone has decided since are `left` as they are."""
    return {"left": [word for word, _ in build.opened.word_lists.rows.revert(write)]}


WRITES: dict[str, Callable[..., Data]] = {
    "list-decisions": decide,
    "list-dismiss": dismiss,
    "list-undo": revert,
}
