"""Repairs raw text before it is scanned, as a damaged character can hide where a word ends."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import Bytes, Text, packed
from wordkin.annotation.scanner import distinct_spans
from wordkin.core.jit import helper, kernel
from wordkin.core.strings import LONGEST_REPAIRED, repaired

_BLANK, _PLAIN, _SUSPECT = range(3)
_BYTES = np.full(256, _SUSPECT, np.uint8)
_BYTES[0x21:0x7F] = _PLAIN
_BYTES[list(b"&_`\\:")] = _SUSPECT
_BYTES[list(b"\0\t\n\v\f\r\x1c\x1d\x1e\x1f ")] = _BLANK

_RAISED = "¹²³⁰⁴-⁹"
# The codes that TeX's fonts give their ligatures, which PDF converters print for want of a name.
_LIGATURES = {11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl"}
_MARKUP = {
    **{rf"(?<=[a-z])\(cid:{n}\)|\(cid:{n}\)(?=[a-z])": to for n, to in _LIGATURES.items()},
    r"(?:\(cid:\d+\))+": "\ufffd",
    r"(?<!\w)__?(?=[^_])|(?<=[^_])__?(?!\w)": "",  # _italics_
    # A footnote's raised number, but not the power in "km²".
    rf"(?<=[^\W\d{_RAISED}]{{3}})([.,;:)]?)[{_RAISED}][{_RAISED},⁻\u2013]*(?<!,)": r"\1",
}
_HAS_MARKUP = rf"\(cid:|\b_|_\b|[{_RAISED}]"


def repair_text(documents: Sequence[str]) -> Text:
    """Join documents, with their characters repaired and without a typesetter's marks."""
    text = Text.of(documents)
    starts, stops = _suspect_spans(text.data, _BYTES)
    before, number = distinct_spans(text.data, starts, stops)
    after = repaired(before)
    marked = after.str.contains(_HAS_MARKUP).arg_true()
    after.scatter(marked, pl.Series(map(_without_markup, after.gather(marked)), dtype=pl.String))
    changed = np.flatnonzero((after != before).to_numpy()[number])
    if not len(changed):
        return text
    starts, stops = starts[changed], stops[changed]
    new, bounds = packed(after.gather(number[changed]))
    growth = bounds - np.append(0, np.cumsum(stops - starts))
    data = _replaced(text.data, starts, stops, new, bounds, len(text.data) + growth[-1])
    data.flags.writeable = False  # as it was, or the scanner would be compiled a second time
    return Text(data, text.ends + growth[np.searchsorted(starts, text.ends)])


def _without_markup(spelling: str) -> str:
    for pattern, plain in _MARKUP.items():
        spelling = re.sub(pattern, plain, spelling)
    return spelling


@kernel
def _suspect_spans(text: Bytes, kinds: Bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Find the stretches between blanks that are not simply ASCII words and punctuation."""
    starts, stops = np.empty(len(text), np.int64), np.empty(len(text), np.int64)
    count = stop = 0
    for at in range(len(text)):
        if kinds[text[np.uint64(at)]] == _SUSPECT and at >= stop:
            start = at
            while start > stop and kinds[text[start - 1]] != _BLANK:
                start -= 1
            # A long stretch is taken in parts, of whole characters.
            stop, limit = at + 1, start + LONGEST_REPAIRED - 1
            while kinds[text[stop]] != _BLANK and (stop < limit or text[stop] >> 6 == 0b10):
                stop += 1
            starts[count], stops[count] = start, stop
            count += 1
    return starts[:count], stops[:count]


@kernel
def _replaced(
    text: Bytes,
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    new: Bytes,
    bounds: NDArray[np.int64],
    size: int,
) -> Bytes:
    result, filled, done = np.empty(size, np.uint8), 0, 0
    for span in range(len(starts)):
        filled = _copied(text[done : starts[span]], result, filled)
        filled = _copied(new[bounds[span] : bounds[span + 1]], result, filled)
        done = stops[span]
    _copied(text[done:], result, filled)
    return result


@helper
def _copied(source: Bytes, target: Bytes, start: int) -> int:
    part = target[start:]
    for at in range(len(source)):  # several times as fast as Numba's assignment to a slice
        part[at] = source[at]
    return start + len(source)
