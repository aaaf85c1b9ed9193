"""Places in the corpus, and the text around them with its words marked."""

from collections.abc import Iterator

import numpy as np

from wordkin.core.coded_tokens import Array
from wordkin.queries.sentences.index import Index, ranges

# A hit has the first and last token of a word or phrase. If they are `apart`, as in "picked it up",
# the tokens between them are not part of it. The same follows for its context, or -1 for none.
HIT = np.dtype(
    [
        *(("first", np.intp), ("last", np.intp), ("apart", np.bool_)),
        *(("other_first", np.intp), ("other_last", np.intp), ("other_apart", np.bool_)),
    ]
)
# Stretches of text, each with its role: "word", "context" or "".
Parts = list[tuple[str, str]]
_GAPS = np.array(["", " "], object)


def hits_of(first: Array, last: Array, apart: Array | bool = False) -> Array:
    """Make hits that have no context."""
    hits = np.zeros(len(first), HIT)
    hits["first"], hits["last"], hits["apart"] = first, last, apart
    hits["other_first"] = hits["other_last"] = -1
    return hits


def joined(batches: list[Array]) -> Array:
    return np.concatenate(batches, dtype=HIT) if batches else np.zeros(0, HIT)


def extent(hits: Array) -> tuple[Array, Array]:
    """Give the first token of each hit with its context, and the token after the last."""
    other = np.where(hits["other_first"] < 0, hits["first"], hits["other_first"])
    return np.minimum(hits["first"], other), np.maximum(hits["last"], hits["other_last"]) + 1


def passages(index: Index, hits: Array, starts: Array, ends: Array) -> Iterator[Parts]:
    """Cut out the text from each start up to its end, and mark the hit that is in it."""
    if not len(hits):
        return
    written, space = index.text_at(ranges(starts, ends))
    pieces = [""] * (2 * len(written))
    pieces[::2], pieces[1::2] = written, _GAPS[space.view(np.uint8)].tolist()
    text, sizes = "".join(pieces), np.fromiter(map(len, written), np.intp, len(written))
    edges = np.append(0, (sizes + space).cumsum(dtype=np.intp))
    stops = (ends - starts).cumsum()
    # A contraction is written by its first word, so that is marked for any of them.
    spells = sizes > 0
    spells[stops - (ends - starts)] = True
    writer = np.maximum.accumulate(np.arange(len(sizes)) * spells)
    shift, marks = stops - ends, []
    for prefix in ("", "other_"):
        tokens = np.array([hits[f"{prefix}first"], hits[f"{prefix}last"]])
        at = writer.take(tokens + shift, mode="clip")
        columns = [*edges[at], *(edges[at] + sizes[at]), hits[f"{prefix}apart"], tokens[0] >= 0]
        marks.append(np.array(columns).T.tolist())
    bounds = zip(edges[starts + shift].tolist(), edges[stops].tolist(), strict=True)
    for (start, end), word, context in zip(bounds, *marks, strict=True):
        own = _marks(word, "word")
        yield _parts(
            text, start, end, sorted(own + _marks(context, "context")) if context[-1] else own
        )


def _marks(span: list[int], role: str) -> list[tuple[int, bool, int, str]]:
    first, last, first_end, last_end, apart, _ = span
    ends = [(first, first_end), (last, last_end)] if apart else [(first, last_end)]
    return [(start, role != "word", end, role) for start, end in ends]


def _parts(text: str, at: int, stop: int, marks: list[tuple[int, bool, int, str]]) -> Parts:
    parts = []
    for start, _, end, role in marks:
        if start >= at or role == "word":  # both may be in one contraction
            parts += [(text[at:start], ""), (text[max(at, start) : end], role)]
            at = max(at, end)
    parts.append((text[at:stop].rstrip(" "), ""))
    return [part for part in parts if part[0] or part[1] == "word"]


def sides(parts: Parts) -> tuple[Parts, Parts, Parts]:
    """Split a passage into what is left of its word, the word, and what is right of it."""
    marked = [at for at, (_, role) in enumerate(parts) if role == "word"]
    return parts[: marked[0]], parts[marked[0] : marked[-1] + 1], parts[marked[-1] + 1 :]


def plain(parts: Parts) -> str:
    return "".join([text for text, _ in parts])
