"""The loops of counting that arrays would need many passes for."""

import numpy as np

from wordkin.core.arrays import Array, frozen
from wordkin.core.jit import leaf

U = np.uint64


def find_near(
    is_entry: Array, takes_place: Array, is_context: Array, sentence: Array, size: int
) -> tuple[Array, Array, Array]:
    """Pair each entry with the contexts within `size` places of it in its sentence.

    An entry that takes no place has a window all the same.

    Returns:
        The entries' tokens, the places in their windows from 0, and the contexts' tokens.
    """
    entries = np.flatnonzero(is_entry)
    # The places beyond either end, and those of tokens that are no context, are in no sentence.
    placed = np.full((len(sentence) + 2 * size + 1, 2), -1, np.int32)
    before = np.empty(len(sentence) + 1, np.int32)
    _place(frozen(takes_place), frozen(is_context), frozen(sentence), size, placed, before)
    tokens, step, near = (np.empty(2 * size * len(entries), t) for t in (int, np.uint8, int))
    count = _near(entries, frozen(sentence), size, placed, before, tokens, step, near)
    return tokens[:count], step[:count], near[:count]


@leaf
def _place(
    takes_place: Array, is_context: Array, sentence: Array, size: int, placed: Array, before: Array
) -> None:
    """List each place's token and sentence, and count the places `before` each token."""
    place = U(size)
    for token in range(U(len(sentence))):
        before[token], placed[place, 0] = place, token
        placed[place, 1] = np.int32(sentence[token]) if is_context[token] else -1
        place += U(takes_place[token])
    before[-1], placed[place, 1] = place, -1


@leaf
def _near(
    entries: Array,
    sentence: Array,
    size: int,
    placed: Array,
    before: Array,
    tokens: Array,
    steps: Array,
    near: Array,
) -> int:
    count = U(0)
    for token in entries:
        for step in range(2 * size):
            place = U(before[U(token + (step >= size))] + step - size)
            tokens[count], steps[count], near[count] = token, step, placed[place, 0]
            count += U(placed[place, 1] == sentence[U(token)])
    return np.int64(count)  # type: ignore[return-value]


@leaf
def add_rows(
    offsets: Array,
    columns: Array,
    counts: Array,
    order: Array,
    edges: Array,
    places: Array,
    ends: Array,
    all_columns: Array,
    sums: Array,
) -> None:
    """Add up the sparse rows ``order[edges[i]:edges[i + 1]]`` into row i, which ends at `ends[i]`.

    `places` has -1 for each column, and `sums` has zeros.
    """
    filled = 0
    for group in range(len(ends)):
        start = filled
        for row in order[edges[group] : edges[group + 1]]:
            for i in range(U(offsets[row]), U(offsets[row + 1])):
                column = U(columns[i])
                place = max(places[column], (places[column] < start) * filled)
                places[column], all_columns[U(place)] = place, column
                sums[U(place)] += counts[i]
                filled += place == filled
        ends[group] = filled
