"""How one word's neighbors differ between two thesauri."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from wordkin.core.errors import UnknownWordError
from wordkin.core.options import checked
from wordkin.thesaurus.entry import Entry
from wordkin.thesaurus.thesaurus import Thesaurus


class Shift(NamedTuple):
    """A word's entries in two thesauri, and the neighbors that it kept, lost and gained."""

    first: Entry
    second: Entry
    kept: list[str]
    lost: list[str]
    gained: list[str]


class OnlyInOneError(UnknownWordError):
    """A word has an `entry` only in the thesaurus on one `side`."""

    side: Literal["first", "second"]
    entry: Entry


@checked
def shift(
    first: Thesaurus, second: Thesaurus, word: str, pos: str | None = None, k: int = 20
) -> Shift:
    """Compare a word's nearest neighbors in two thesauri.

    Args:
        first: The earlier thesaurus.
        second: The later one.
        word: The word, in any form that `similar` accepts.
        pos: Its part of speech. The default is its commonest reading in either thesaurus.
        k: How many neighbors of each list to compare.

    Returns:
        Both entries, and the neighbors that were `kept`, `lost` and `gained`.

    Raises:
        UnknownWordError: One thesaurus, or each, has no entry. The message says which, and why.

    Example:
        >>> "van" in wk.shift(thesaurus, wk.load("other-thesaurus"), "cars").kept
        True
    """
    reading = readings_in_either(first, second, word, pos)[0]
    before, after = (
        next((each.lists.entry(row, k) for row in each.resolver.rows(*reading)), None)
        for each in (first, second)
    )
    if before is None or after is None:
        lacking, name = (first, "first") if before is None else (second, "second")
        error = OnlyInOneError(f"In the {name} build: {_why_missing(lacking, *reading)}", word=word)
        error.side = "second" if before is None else "first"
        error.entry = next(entry for entry in (before, after) if entry is not None)
        raise error
    old, new = ([neighbor.word for neighbor in entry] for entry in (before, after))
    kept = [neighbor for neighbor in old if neighbor in new]
    return Shift(before, after, kept, *lost_and_gained(old, new))


def lost_and_gained(first: Sequence[str], second: Sequence[str]) -> tuple[list[str], list[str]]:
    """List the neighbors that only the first list has, and those that only the second has."""
    return [w for w in first if w not in second], [w for w in second if w not in first]


def readings_in_either(
    first: Thesaurus, second: Thesaurus, typed: str, pos: str | None = None
) -> list[tuple[str, str]]:
    """List the words and parts of speech that a query may mean, likeliest first."""
    found, misses = [], []
    for thesaurus in (first, second):
        words, tags, counts = thesaurus.lists.columns
        try:
            rows = thesaurus.resolver.readings(typed, pos)
        except UnknownWordError as missing:
            misses.append(missing)
        else:
            found += [(at, -counts[row], words[row], tags[row]) for at, row in enumerate(rows)]
    if not found:
        a, b = misses
        message = f"In the first build: {a} In the second: {b}"
        suggestions = dict.fromkeys([*a.suggestions, *b.suggestions])
        message = f"In both builds: {a}" if str(a) == str(b) else message
        raise UnknownWordError(message, suggestions, typed)
    # With a part of speech, the exact spelling is meant, even if only one thesaurus has it.
    found.sort(key=lambda reading: (bool(pos) and reading[2] != typed, reading))
    return list(dict.fromkeys((word, tag) for _, _, word, tag in found))


def _why_missing(thesaurus: Thesaurus, word: str, pos: str) -> str:
    try:
        other = thesaurus.similar(word, pos, 1).word
    except UnknownWordError as missing:
        return str(missing)
    return f"No entry for {word!r} as {pos}. That spelling leads to {other!r}."
