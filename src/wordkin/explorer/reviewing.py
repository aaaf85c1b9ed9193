"""The views that read and write review decisions."""

import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Body, Query, Response

import wordkin as wk
from wordkin.core.errors import UnknownWordError
from wordkin.explorer import views
from wordkin.explorer.builds import LoadedBuild
from wordkin.explorer.views import Data, Depth, Text
from wordkin.review.decisions import CANDIDATES_PER_WORD, DECISIONS
from wordkin.review.queue import by_pair
from wordkin.thesaurus.filters import Filter

Word = Annotated[str, Body(max_length=300)]

_BEHIND, _AHEAD = 4, 8


def review(
    build: LoadedBuild,
    words: Annotated[str, Query(max_length=4000)] = "",
    pos: Text = "",
    k: Depth = CANDIDATES_PER_WORD,
    mutual: bool = False,
    at: Annotated[int | None, Query(ge=0, le=1 << 31)] = None,
    after: Annotated[int, Query(ge=-1, le=1 << 31)] = -1,
) -> Data:
    """A candidate pair with its evidence: the one `at` a place, or the next undecided `after` one.

    `words`, separated by commas, limits the candidates to those words' neighbors.
    """
    index = build.thesaurus.resolver
    typed = filter(str.strip, words.split(","))
    chosen = tuple(
        build.thesaurus.lists.columns[0][index.find(word, pos or None)] for word in typed
    )
    queue = build.queue(Filter(k=k, mutual=mutual, words=chosen or None, pos=pos or None))
    decisions = build.opened.review.decisions()
    decided = by_pair(decisions)
    if at is None or at >= len(queue):
        at = queue.next_undecided(after + 1, decided)
    start = max((len(queue) if at is None else at) - _BEHIND, 0)
    nearby = queue.stretch(start, _BEHIND + 1 + _AHEAD, decided)
    current = None if at is None else nearby[at - start]
    return {
        "filters": {"words": words, "pos": pos, "k": k, "mutual": mutual},
        "tags": list(build.opened.manifest.entries),
        "candidates": len(queue),
        "tally": {kind: sum(d.decision == kind for d in decisions) for kind in DECISIONS},
        "file": build.opened.review.path.name,
        "nearby": nearby,
        "current": current,
        "evidence": current
        and views.pair(build, current["word"], current["neighbor"], current["pos"]),
    }


def decide(
    build: LoadedBuild,
    word: Word,
    neighbor: Word,
    decision: Annotated[Literal["accept", "reject", "one-way", "undecided"], Body()],
) -> Data:
    """Record a decision, or take one back. It is on the disk before the answer is sent."""
    if decision == "undecided":
        build.opened.review.undo(word, neighbor)
    elif missing := [typed for typed in (word, neighbor) if typed not in build.thesaurus]:
        raise UnknownWordError(f"No entry for {missing[0]!r}. The decision is not saved.")
    else:
        build.opened.review.decide(word, neighbor, decision)
    return {"word": word, "neighbor": neighbor, "decision": decision}


def synonyms(build: LoadedBuild) -> Response:
    """The accepted pairs, as a synonym file for Solr, Elasticsearch or OpenSearch."""
    with tempfile.TemporaryDirectory(prefix="wordkin-") as folder:
        file = Path(folder, "synonyms.txt")
        wk.export(build.thesaurus, file, "solr")
        saving = {"content-disposition": f'attachment; filename="{file.name}"'}
        return Response(file.read_bytes(), headers=saving, media_type="text/plain")
