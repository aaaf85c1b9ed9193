"""Cuts text into pieces (words, numbers, addresses, punctuation) and numbers the distinct ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import (
    APOSTROPHE,
    DIGIT,
    HYPHEN,
    LOWER,
    NEWLINE,
    SPACE,
    UPPER,
    Bytes,
    character,
    character_classes,
    digest,
    packed,
)
from wordkin.core.jit import helper, kernel

# What stands before a piece.
GLUED, SPACED, NEW_LINE, NEW_PARAGRAPH = range(4)

_DOT, _COMMA, _COLON, _SLASH, _AMPERSAND, _AT, _UNDERSCORE, _RETURN, _FEED, _I, _W = (
    b".,:/&@_\r\nIw"
)
_REPEATING = tuple(b".-*=_!?")
_AROUND_ADDRESS = tuple(b"\"'.,;:!?)]>")
_PADDING = b"\0" * 8  # lets the loops look ahead without testing for the end


class Pieces(NamedTuple):
    """The pieces of some documents, in order."""

    spellings: pl.Series
    number: NDArray[np.int32]  # into `spellings`
    gap: Bytes
    offset: NDArray[np.int64]  # in bytes
    document: NDArray[np.uint32]


def scan(documents: Sequence[str], abbreviations: Sequence[str]) -> Pieces:
    """Find the pieces. An abbreviation keeps its final full stop or apostrophe."""
    encoded = [document.encode(errors="replace") for document in documents]
    text = np.frombuffer(b"\n\n".join([*encoded, _PADDING]), np.uint8)
    kept = np.sort(_digests(*packed(pl.Series(abbreviations, dtype=pl.String))))
    starts, stops, gap = _cut(text, character_classes(), kept)
    slots = 1 << 18
    while not len((numbered := _number(text, starts, stops, slots))[1]):
        slots *= 4
    number, pool = numbered
    spellings = pl.Series([pool.tobytes().decode()]).str.split("\0").explode()[1:]
    spellings = spellings if len(number) else spellings.clear()
    ends = np.searchsorted(starts, np.cumsum([len(document) + 2 for document in encoded]))
    document = np.repeat(np.arange(len(encoded), dtype=np.uint32), np.diff(ends, prepend=0))
    return Pieces(spellings, number, gap, starts, document)


@kernel
def _digests(text: Bytes, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    digests = np.empty(len(bounds) - 1, np.int64)
    for i in range(len(digests)):
        digests[i] = digest(text, bounds[i], bounds[i + 1])
    return digests


@kernel
def _cut(
    text: Bytes, classes: Bytes, abbreviations: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], Bytes]:
    # Pages of these arrays that are never written cost nothing.
    starts, stops = np.empty(len(text), np.int64), np.empty(len(text), np.int64)
    gaps = np.empty(len(text), np.uint8)
    count, at, gap = 0, 0, NEW_PARAGRAPH
    while at < len(text) - len(_PADDING):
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
                if text[stop] != 32:
                    stop = _word_end(text, at, classes, abbreviations)
            elif text[at] in _REPEATING:
                while text[stop] == text[at]:
                    stop += 1
            starts[count], stops[count], gaps[count] = at, stop, gap
            count, gap = count + 1, GLUED
        at = stop
    return starts[:count], stops[:count], gaps[:count]


@helper
def _word_end(text: Bytes, start: int, classes: Bytes, abbreviations: NDArray[np.int64]) -> int:
    """Where a word ends that is not simply ASCII up to a space."""
    at, last, run, dotted = start, SPACE, 0, False
    while True:
        kind, after = character(text, at, classes)
        if kind >= LOWER:
            at, last, run = after, kind, run + 1
            continue
        mark = text[at]
        following, beyond = character(text, after, classes)
        if mark == _COLON and text[after] == _SLASH and text[beyond] == _SLASH:
            return _address_end(text, at)
        if mark == _DOT and at == start + 3 and text[start] == text[at - 2] == text[at - 1] == _W:
            return _address_end(text, at)
        if kind == HYPHEN and following == NEWLINE and last == LOWER:  # broken at a line's end
            after = beyond + 1 if text[after] == _RETURN and text[beyond] == _FEED else beyond
            joins = character(text, after, classes)[0] == LOWER
        elif following < LOWER:
            joins = False
        elif mark == _DOT:  # "3.14", "e.g" and "example.org", but not "ended.Then"
            joins = following != UPPER or run <= 2
            dotted = joins and last != DIGIT
        elif mark in (_COMMA, _COLON, _SLASH):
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
        if mark == _DOT and (initial or (dotted and run <= 2 and at - start <= 9)):
            return after
        wanted, low, high = digest(text, start, after), 0, len(abbreviations)
        while low < high:
            middle = (low + high) // 2
            if abbreviations[middle] == wanted:
                return after
            low, high = (middle + 1, high) if abbreviations[middle] < wanted else (low, middle)
    return at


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
