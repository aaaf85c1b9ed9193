"""The views that read and write review decisions."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import Body, Query, Response

import wordkin as wk
from wordkin.core.errors import UnknownWordError
from wordkin.explorer import views
from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.downloads import download
from wordkin.explorer.guard import LONGEST_ADDRESS
from wordkin.explorer.views import Data, Depth, Text
from wordkin.review.contents import Contents
from wordkin.review.decisions import (
    CANDIDATES_PER_WORD,
    DECISIONS,
    UNDECIDED,
    Change,
    pair_key,
)
from wordkin.review.tracker import tracker_of

State = Literal["accept", "reject", "one-way", "inverse", "undecided"]
Word = Annotated[str, Body(max_length=300)]

_BEHIND, _AHEAD = 4, 8
_PROBLEMS_SHOWN, _LOST_SHOWN = 20, 500
_REST_OF_ADDRESS = 5000  # for a pair and the other filters


def review(
    build: LoadedBuild,
    words: str = "",
    pos: Text = "",
    k: Depth = CANDIDATES_PER_WORD,
    mutual: bool = False,
    word: Text = "",
    neighbor: Text = "",
    onward: bool = False,
    at: Annotated[int | None, Query(ge=0, le=1 << 31)] = None,
    after: Annotated[int, Query(ge=-1, le=1 << 31)] = -1,
) -> Data:
    """Show a candidate pair with its evidence. By default it is the first undecided one.

    `word` and `neighbor` choose a pair, or with `onward` the next undecided one after it. `at` and
    `after` do the same by places in the queue, which a rebuild changes. `words`, separated by
    commas or line ends, limits the candidates to those words' neighbors.
    """
    queue, file = build.queue(words, pos, k, mutual), build.opened.review.path
    is_named = bool(word and neighbor)
    if is_named:
        at = queue.place_of(word, neighbor)
        if onward:
            at, after, is_named = None, -1 if at is None else at, False
    with tracker_of(file).reading() as now:
        contents = now.contents
        if not is_named and (at is None or at >= len(queue)):
            at = queue.next_undecided(after + 1, contents)
        start = max((len(queue) if at is None else at) - _BEHIND, 0)
        nearby = [_with_state(pair, contents) for pair in queue.slice(start, _BEHIND + 1 + _AHEAD)]
        current = None if at is None else nearby[at - start]
        if is_named and not current:  # a rebuild or a filter has taken it out of the queue
            current = _with_state({"at": None, "word": word, "neighbor": neighbor}, contents)
        summary = {
            "tally": {decision: contents.tally[decision] for decision in DECISIONS},
            "problems": [problem._asdict() for problem in contents.problems(_PROBLEMS_SHOWN)],
            "problem_count": len(contents.unclear),
            "lost": [change._asdict() for change in now.restoring(_LOST_SHOWN)],
            "lost_count": len(now.lost),
        }
    evidence = None
    if current:
        with suppress(UnknownWordError):
            tag = current.get("pos", pos)
            evidence = views.pair(build, current["word"], current["neighbor"], tag)
        current.setdefault("pos", evidence["pos"] if evidence else "")
    return summary | {
        "filters": {"words": words, "pos": pos, "k": k, "mutual": mutual},
        "room_for_words": LONGEST_ADDRESS - _REST_OF_ADDRESS,
        "missing": queue.missing,
        "tags": list(build.opened.manifest.entries),
        "candidates": len(queue),
        "file": file.name,
        "nearby": nearby,
        "current": current,
        "evidence": evidence,
    }


def _with_state(pair: Data, contents: Contents) -> Data:
    word, neighbor = pair["word"], pair["neighbor"]
    rows = contents.rows(pair_key(word, neighbor))
    decision = rows[0]._asdict() if rows else None
    return pair | {"decision": decision, "state": contents.state(word, neighbor)}


def decide(
    build: LoadedBuild,
    word: Word,
    neighbor: Word,
    decision: Annotated[State, Body()],
    seen: Annotated[str | None, Body()] = None,
    pos: Word = "",
) -> Data:
    """Record a decision on two of the build's words. It is on the disk before the answer is sent.

    `seen` is the pair's `state` when it was shown. If that has changed, nothing is saved.
    """
    missing = [typed for typed in (word, neighbor) if typed not in build.thesaurus]
    if missing and decision != UNDECIDED:
        raise UnknownWordError(f"Not saved: this build has no entry for {missing[0]!r}.")
    write = build.opened.review.apply([Change(word, neighbor, decision, seen, pos=pos)])
    return {"word": word, "neighbor": neighbor, "decision": decision, "write": write}


def apply(build: LoadedBuild, changes: Annotated[list[Change], Body(embed=True)]) -> Data:
    """Make several changes as one write, all of them or none, such as those that are `lost`."""
    return {"write": build.opened.review.apply(changes)}


def dismiss(build: LoadedBuild, changes: Annotated[list[Change], Body(embed=True)]) -> Data:
    """Keep the file as it is for some of the `lost` decisions."""
    build.opened.review.dismiss(changes)
    return {}


def revert(build: LoadedBuild, write: Annotated[str, Body(embed=True, max_length=64)]) -> Data:
    """Take back a write. The pairs that anyone has decided since are `left` as they are."""
    left = build.opened.review.revert(write)
    return {"left": [{"word": word, "neighbor": neighbor} for word, neighbor in left]}


def synonyms(build: LoadedBuild) -> Response:
    """Give the accepted pairs as a synonym file for Solr, Elasticsearch or OpenSearch."""
    return download("synonyms.txt", lambda to: wk.export(build.thesaurus, to, "solr"), "text/plain")


WRITES: dict[str, Callable[..., Data]] = {
    "decision": decide,
    "decisions": apply,
    "dismiss": dismiss,
    "undo": revert,
}
