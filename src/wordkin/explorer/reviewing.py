"""The views that read and write review decisions."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Annotated, Literal

from fastapi import Body, Query, Response
from pydantic import BeforeValidator

import wordkin as wk
from wordkin.core.errors import UnknownWordError
from wordkin.explorer import views
from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.downloads import download
from wordkin.explorer.guard import LONGEST_ADDRESS
from wordkin.explorer.views import Data, Depth, Text
from wordkin.review.contents import Contents
from wordkin.review.decisions import (
    ACCEPT,
    DECISIONS,
    UNDECIDED,
    Change,
    pair_key,
)
from wordkin.review.tracker import tracker_of
from wordkin.thesaurus.filters import Filter, find_words
from wordkin.thesaurus.relations import CONFIDENT, KINDS

State = Literal["accept", "reject", "one-way", "inverse", "undecided"]
Word = Annotated[str, Body(max_length=300)]

_BLANK = BeforeValidator(lambda text: text or None)  # as a form sends an empty field
_BEHIND, _AHEAD, _LONGEST_BATCH = 4, 8, 500
_PROBLEMS_SHOWN, _LOST_SHOWN = 20, 500
_REST_OF_ADDRESS = 5000  # for a pair and the other filters


def review(
    build: LoadedBuild,
    words: str = "",
    pos: Text = "",
    k: Annotated[Depth | None, _BLANK] = None,
    mutual: bool = False,
    kind: Text = "",
    min_confidence: Annotated[float | None, _BLANK] = None,
    word: Text = "",
    neighbor: Text = "",
    onward: bool = False,
    at: Annotated[int | None, Query(ge=0, le=1 << 31)] = None,
    after: Annotated[int, Query(ge=-1, le=1 << 31)] = -1,
    batch: Annotated[int, Query(ge=0, le=_LONGEST_BATCH)] = 0,
) -> Data:
    """Show a candidate pair with its evidence. By default it is the first undecided one.

    `word` and `neighbor` choose a pair, or with `onward` the next undecided one after it. `at` and
    `after` do the same by places in the queue, which a rebuild changes. `words`, separated by
    commas or line ends, limits the candidates to those words' pairs. `batch` lists so many
    undecided pairs from there on, in place of one pair's evidence.
    """
    wanted = Filter(
        k=k, mutual=mutual, pos=pos or None, kind=kind or None, min_confidence=min_confidence
    )
    queue, file = build.queue(words, wanted), build.opened.review.path
    is_named = bool(word and neighbor)
    if is_named:
        at = queue.place_of(word, neighbor)
        if onward:
            at, after, is_named = None, -1 if at is None else at, False
    with tracker_of(file).reading() as now:
        contents = now.contents
        if not is_named and (at is None or at >= len(queue)):
            at = next(queue.undecided(after + 1, contents), None)
        start = max((len(queue) if at is None else at) - _BEHIND, 0)
        places = list(range(start, min(start + _BEHIND + 1 + _AHEAD, len(queue))))
        nearby = [_with_state(pair, contents) for pair in queue.rows(places)]
        current = None if at is None else nearby[at - start]
        if is_named and not current:  # a rebuild or a filter has taken it out of the queue
            pair = {"at": None, "word": word, "neighbor": neighbor, "kind": None}
            current = _with_state(pair, contents)
        summary = {
            "batch": queue.rows(list(islice(queue.undecided(at or 0, contents), batch))),
            "tally": {decision: contents.tally[decision] for decision in DECISIONS},
            "problems": [problem._asdict() for problem in contents.problems(_PROBLEMS_SHOWN)],
            "problem_count": len(contents.unclear),
            "lost": [change._asdict() for change in now.restoring(_LOST_SHOWN)],
            "lost_count": len(now.lost),
        }
    evidence = None
    if current and not batch:
        with suppress(UnknownWordError):
            tag = current.get("pos", pos)
            evidence = views.pair(build, current["word"], current["neighbor"], tag)
        current.setdefault("pos", evidence["pos"] if evidence else "")
    return summary | {
        "filters": {
            "words": words,
            "pos": pos,
            "k": k,
            "mutual": mutual,
            "kind": kind,
            "min_confidence": min_confidence,
        },
        "batch_size": batch,
        "room_for_words": LONGEST_ADDRESS - _REST_OF_ADDRESS,
        "missing": queue.missing,
        "tags": list(build.opened.manifest.entries),
        "kinds": KINDS,
        "confident": CONFIDENT,
        "has_kinds": bool(build.thesaurus.relation_table),
        "candidates": len(queue),
        "file": file.name,
        "nearby": nearby,
        "current": current,
        "evidence": evidence,
    }


def _with_state(pair: Data, contents: Contents) -> Data:
    """Add a pair's decision, its state, and the kind that it is `accepted_as`, if any."""
    word, neighbor = pair["word"], pair["neighbor"]
    rows = contents.rows(pair_key(word, neighbor))
    is_accepted = rows and rows[0].decision == ACCEPT
    return pair | {
        "decision": rows[0]._asdict() if rows else None,
        "state": contents.state(word, neighbor),
        "accepted_as": (contents.kind(word, neighbor) or "synonym") if is_accepted else None,
    }


def decide(
    build: LoadedBuild,
    word: Word,
    neighbor: Word,
    decision: Annotated[State, Body()],
    seen: Annotated[str | None, Body()] = None,
    pos: Word = "",
    kind: Annotated[str | None, Body(max_length=30)] = None,
) -> Data:
    """Record a decision on two of the build's words. It is on the disk before the answer is sent.

    `seen` is the pair's `state` when it was shown. If that has changed, nothing is saved.
    `kind` is what the neighbor is to the word.
    """
    missing = find_words(build.thesaurus, [word, neighbor])[1]
    if missing and decision != UNDECIDED:
        raise UnknownWordError(f"Not saved: this build has no entry for {missing[0]!r}.")
    write = build.opened.review.apply([Change(word, neighbor, decision, seen, pos=pos, kind=kind)])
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
