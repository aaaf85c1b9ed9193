"""Text as the compiled loops see it: UTF-8 bytes, and a class for each character."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.jit import helper

Bytes = NDArray[np.uint8]

# Classes from LOWER on make up words. Letters without case, and combining marks, are LETTER.
SPACE, NEWLINE, OTHER, HYPHEN, APOSTROPHE, LOWER, UPPER, LETTER, DIGIT = range(9)

_CATEGORIES = {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "No": DIGIT, "Nl": DIGIT}
_CATEGORIES |= dict.fromkeys(("Lo", "Lm", "Mn", "Mc", "Me"), LETTER)
_CATEGORIES |= dict.fromkeys(("Zs", "Cc", "Cf"), SPACE)
_SPECIAL = {
    "\n\r\f\x85\u2028\u2029": NEWLINE,
    "-\u2010\u2011\ufffd": HYPHEN,  # a lost character must not make two words of one
    "'’": APOSTROPHE,
    "\u200c\u200d": LETTER,  # joiners stand inside words
}
_LAST = 0x20000  # later planes hold ideographs, so they share this character's class
PADDING = b"\0" * 8  # lets the loops look ahead without testing for the end


class Text(NamedTuple):
    """Documents end to end, each followed by a blank line, and then `PADDING`."""

    data: Bytes
    ends: NDArray[np.int64]

    @classmethod
    def of(cls, documents: Sequence[str]) -> "Text":
        encoded = [document.encode(errors="replace") for document in documents]
        ends = np.cumsum([len(document) + 2 for document in encoded], dtype=np.int64)
        return cls(np.frombuffer(b"\n\n".join([*encoded, PADDING]), np.uint8), ends)

    def documents(self) -> list[str]:
        return [part[:-2].tobytes().decode() for part in np.split(self.data, self.ends)[:-1]]


@cache
def character_classes() -> Bytes:
    """Each code point's class."""
    categories = map(unicodedata.category, map(chr, range(_LAST + 1)))
    classes = np.array([_CATEGORIES.get(category, OTHER) for category in categories], np.uint8)
    for characters, kind in _SPECIAL.items():
        classes[[ord(character) for character in characters]] = kind
    return classes


@helper
def character(text: Bytes, at: int, classes: Bytes) -> tuple[int, int]:
    """The class of the character that starts at a byte, and where the next one starts."""
    point: Any = np.int64(text[at])
    if point < 0x80:
        return classes[point], at + 1
    size = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    point &= 0x7F >> size
    for following in range(at + 1, at + size):
        point = point << 6 | text[following] & 0x3F
    return classes[min(point, _LAST)], at + size


@helper
def wrapping(number: Any, factor: int, plus: Any) -> int:
    """number · factor + plus, in 64 bits. The compiler may assume that signed ones never wrap."""
    return np.int64(np.uint64(number) * np.uint64(factor) + np.uint64(plus))  # type: ignore[return-value]


@helper
def mix(state: int, value: int) -> int:
    """One step of a hash that is the same on every machine. Trained models depend on it."""
    state = wrapping(np.int64(state) ^ np.int64(value), 0x2545F4914F6CDD1D, 0)
    return state ^ (state >> 29)


@helper
def digest(text: Bytes, start: int, stop: int) -> int:
    """The hash of some bytes."""
    state = 1
    for at in range(start, stop):
        state = wrapping(state, 1099511628211, text[at])
    return mix(state, stop - start)


def packed(strings: pl.Series) -> tuple[Bytes, NDArray[np.int64]]:
    """The strings' bytes end to end, and their bounds: string i is ``[bounds[i]:bounds[i+1]]``."""
    bounds = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(strings.str.len_bytes().to_numpy(), out=bounds[1:])
    return np.frombuffer(strings.str.join("").cast(pl.Binary).item(), np.uint8), bounds
