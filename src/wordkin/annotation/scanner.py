"""Cuts text into pieces (words, numbers, addresses, punctuation) and numbers the distinct ones."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import (
    APOSTROPHE,
    DIGIT,
    HYPHEN,
    LETTER,
    LOWER,
    NEWLINE,
    OTHER,
    PADDING,
    SPACE,
    UPPER,
    Bytes,
    Text,
    character,
    character_classes,
    digest,
    packed,
)
from wordkin.annotation.language import Language
from wordkin.core.jit import helper, kernel

# What stands before a piece.
GLUED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

_DOT, _COMMA, _COLON, _SLASH, _AMPERSAND, _AT, _UNDERSCORE, _RETURN, _FEED, _I, _W = (
    b".,:/&@_\r\nIw"
)
_PLUS, _HASH = b"+#"
_BEFORE_WORD = tuple(b"(/=<")
_ACRONYM = 4  # the most capitals on either side of a slash within a word
_REPEATING = tuple(b".-*=_!?")
_AROUND_ADDRESS = tuple(b"\"'.,;:!?)]>")


class Pieces(NamedTuple):
    """The pieces of some documents, in order."""

    spellings: pl.Series
    number: NDArray[np.int32]  # into `spellings`
    gap: Bytes
    offset: NDArray[np.int64]  # in bytes
    document: NDArray[np.uint32]


class Listed(NamedTuple):
    """The sorted digests of the words that decide what a mark belongs to."""

    abbreviations: NDArray[np.int64]  # these keep their final full stop or apostrophe
    function_words: NDArray[np.int64]  # these are never joined to a mark before them

    @classmethod
    def of(cls, language: Language) -> "Listed":
        def cased(words: str) -> list[str]:
            return [s for w in words.split() for s in (w, w.capitalize(), w.upper())]

        abbreviations = [w.replace("'", a) for w in cased(language.abbreviations) for a in "'’"]
        # The shortest are also initials, or the endings of files and addresses.
        function_words = [w for w in cased(language.function_words) if len(w) > 1 + w.islower()]
        lists = (pl.Series(words, dtype=pl.String) for words in (abbreviations, function_words))
        return cls(*(np.sort(_digests(*packed(words))) for words in lists))


def scan(text: Text, language: Language) -> Pieces:
    """Find the pieces."""
    starts, stops, gap = _cut(text.data, character_classes(), Listed.of(language))
    sizes = np.diff(np.searchsorted(starts, text.ends), prepend=0)
    document = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)
    return Pieces(*distinct_spans(text.data, starts, stops), gap, starts, document)


def distinct_spans(
    text: Bytes, starts: NDArray[np.int64], stops: NDArray[np.int64]
) -> tuple[pl.Series, NDArray[np.int32]]:
    """The distinct spellings of some stretches of text, and each stretch's index into them."""
    slots = 1 << 18
    while not len((numbered := _number(text, starts, stops, slots))[1]):
        slots *= 4
    number, pool = numbered
    spellings = pl.Series([pool.tobytes().decode()]).str.split("\0").explode()[1:]
    return spellings if len(number) else spellings.clear(), number


@kernel
def _digests(text: Bytes, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    digests = np.empty(len(bounds) - 1, np.int64)
    for i in range(len(digests)):
        digests[i] = digest(text, bounds[i], bounds[i + 1])
    return digests


@kernel
def _cut(
    text: Bytes, classes: Bytes, listed: Listed
) -> tuple[NDArray[np.int64], NDArray[np.int64], Bytes]:
    # Pages of these arrays that are never written cost nothing.
    starts, stops = np.empty(len(text), np.int64), np.empty(len(text), np.int64)
    gaps = np.empty(len(text), np.uint8)
    count, at, gap = 0, 0, NEW_PARAGRAPH
    while at < len(text) - len(PADDING):
        kind, stop = character(text, at, classes)
        if kind == SPACE:
            gap = max(gap, SPACED)
        elif kind == NEWLINE:
            if text[at] != _RETURN or text[stop] != _FEED:
                gap = NEW_LINE if gap < NEW_LINE else NEW_PARAGRAPH
        else:
            if kind >= LOWER:
                while classes[min(text[stop], 0x80)] >= LOWER:
                    stop += 1
                goes_on = text[stop] != 32
            else:
                goes_on = text[at] == _DOT and _opens_word(text, at, classes, listed)
            if goes_on:
                stop = _word_end(text, at if kind >= LOWER else stop, classes, listed)
            elif text[at] in _REPEATING:
                while text[stop] == text[at]:
                    stop += 1
            starts[count], stops[count], gaps[count] = at, stop, gap
            count, gap = count + 1, GLUED
        at = stop
    return starts[:count], stops[:count], gaps[:count]


@helper
def _word_end(text: Bytes, start: int, classes: Bytes, listed: Listed) -> int:
    """Where a word ends that is not simply ASCII up to a space."""
    # `run` counts the letters and digits since the last mark, and `capitals` those of the word.
    at, last, run, longest, capitals, dotted = start, SPACE, 0, 0, 0, False
    while True:
        kind, after = character(text, at, classes)
        if kind >= LOWER:
            at, last, run, capitals = after, kind, run + 1, capitals + (kind == UPPER)
            continue
        mark, longest = text[at], max(longest, run)
        following, beyond = character(text, after, classes)
        if mark == _COLON and text[after] == _SLASH and text[beyond] == _SLASH:
            return _address_end(text, at)
        if mark == _DOT and at == start + 3 and text[start] == text[at - 2] == text[at - 1] == _W:
            return _address_end(text, at)
        if mark == _PLUS and text[after] == _PLUS:  # "C++", "g++" and "C++17"
            joins, after, last = run > 0 and (capitals > 0 or last != DIGIT), beyond, OTHER
        elif mark == _PLUS:  # "Na+" and both of "CD4+CD25+", but not "A+B" or "50+"
            if capitals and last == DIGIT and following == UPPER:
                return after
            joins, last = run > 0 and capitals > 0 and following < LOWER, OTHER
        elif mark == _HASH:  # "C#"
            joins, last = at == start + 1 and last != DIGIT and following < LOWER, OTHER
        elif following < LOWER:
            joins = False
        elif mark == _DOT:
            if following == DIGIT:  # "3.14" and "H.264", but not the footnote of "pain.12"
                joins = last not in (LOWER, LETTER, OTHER)
            elif following == UPPER:  # "Ph.D" and "ASP.NET", but not "ended.Then" or "Mr.Brown"
                in_capitals = last == UPPER and character(text, beyond, classes)[0] == UPPER
                joins = in_capitals or (run <= 2 and last not in (DIGIT, OTHER))
                joins &= run == 1 or not _is_listed(text, start, after, listed.abbreviations)
            else:  # "e.g" and "main.rs"
                joins = True
            joins = joins and not _is_function_word(text, after, classes, listed)
            dotted = joins and last != DIGIT
        elif mark == _SLASH and last == UPPER:  # "OS/2" and "TCP/IP", but not "AND/OR" or "C/C++"
            joins = following == DIGIT or (run <= _ACRONYM and _is_acronym(text, after, classes))
            joins = joins and not _is_function_word(text, after, classes, listed)
        elif mark in (_COMMA, _COLON, _SLASH):  # "3,000" and "1/2"
            joins = last == DIGIT and following == DIGIT
        elif mark == _AMPERSAND:
            joins = last == UPPER and following == UPPER
        else:
            middle_dot = mark == 0xC2 and text[at + 1] == 0xB7
            joins = kind >= HYPHEN or mark in (_AT, _UNDERSCORE) or middle_dot
        if not joins:
            break
        at, run = after, 0
    if (mark == _DOT and text[at + 1] != _DOT) or kind == APOSTROPHE:
        after = character(text, at, classes)[1]
        initial = run == 1 and last == UPPER and text[start] != _I and at - start <= 2
        if mark == _DOT and (initial or (dotted and run <= 2 and longest <= 3 - (capitals == 0))):
            return after
        if _is_listed(text, start, after, listed.abbreviations):
            return after
    return at


@helper
def _opens_word(text: Bytes, at: int, classes: Bytes, listed: Listed) -> bool:
    """Whether a full stop is the first character of a word, as in ".NET" and ".05"."""
    return (
        (at == 0 or text[at - 1] <= 32 or text[at - 1] in _BEFORE_WORD)
        and character(text, at + 1, classes)[0] >= LOWER
        and not _is_function_word(text, at + 1, classes, listed)
    )


@helper
def _is_acronym(text: Bytes, start: int, classes: Bytes) -> bool:
    """Whether a few capitals start here, and are a whole word."""
    at = start
    for _ in range(_ACRONYM + 1):
        kind, after = character(text, at, classes)
        if kind != UPPER:
            numbered = kind == HYPHEN and character(text, after, classes)[0] == DIGIT
            return at > start and kind < LOWER and not (numbered or text[at] in (_PLUS, _HASH))
        at = after
    return False


@helper
def _is_function_word(text: Bytes, start: int, classes: Bytes, listed: Listed) -> bool:
    at = start
    while character(text, at, classes)[0] >= LOWER:
        at = character(text, at, classes)[1]
    return _is_listed(text, start, at, listed.function_words)


@helper
def _is_listed(text: Bytes, start: int, stop: int, digests: NDArray[np.int64]) -> bool:
    wanted, low, high = digest(text, start, stop), 0, len(digests)
    while low < high:
        middle = (low + high) // 2
        if digests[middle] == wanted:
            return True
        low, high = (middle + 1, high) if digests[middle] < wanted else (low, middle)
    return False


@helper
def _address_end(text: Bytes, at: int) -> int:
    stop = at
    while 32 < text[at] < 0x80:
        at += 1
        if text[at - 1] not in _AROUND_ADDRESS:
            stop = at
    return stop


@kernel
def _number(
    text: Bytes, starts: NDArray[np.int64], stops: NDArray[np.int64], slots: int
) -> tuple[NDArray[np.int32], Bytes]:
    """Each piece's number, and the distinct pieces between NULs: none if the slots are too few."""
    table = np.empty(slots, np.int32)
    table[:] = -1
    numbers, bounds = np.empty(len(starts), np.int32), np.empty(slots, np.int64)
    pool = np.empty(2 * len(text), np.uint8)
    count, pool[0], bounds[0] = 0, 0, 1
    for piece in range(len(starts)):
        start, size = starts[piece], stops[piece] - starts[piece]
        slot = digest(text, start, start + size) & (slots - 1)
        while table[slot] >= 0:
            first, same = bounds[table[slot]], 0
            while same < size and pool[first + same] == text[start + same]:
                same += 1
            if same == size and pool[first + size] == 0:
                break
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            if count > slots * 0.7:
                return numbers, pool[:0]
            for i in range(size):
                pool[bounds[count] + i] = text[start + i]
            pool[bounds[count] + size] = 0
            table[slot], bounds[count + 1] = count, bounds[count] + size + 1
            count += 1
        numbers[piece] = table[slot]
    return numbers, pool[: max(bounds[count] - 1, 1)]
