"""Decides where sentences begin, from punctuation, capitals and the layout of lines."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.annotation.characters import Bytes
from wordkin.annotation.language import Language
from wordkin.annotation.scanner import GLUED, NEW_LINE, NEW_PARAGRAPH, Pieces
from wordkin.core.jit import kernel

LONGEST_SENTENCE = 250  # pieces; text without punctuation is cut here
_WIDEST_WRAP = 160  # bytes; a longer line is a paragraph

_WORD, _LOWER, _NUMBER, _FUNCTION, _OPENER, _ABBREVIATION = range(6)
_FULL_STOP, _STOP, _QUOTE, _CLOSER, _COMMA = range(6, 11)
_ROLES = {
    _FULL_STOP: r"^\.$",
    _STOP: r"^[\p{Sentence_Terminal}…]+$",
    _QUOTE: r"""^["'_]$""",
    _CLOSER: r"^[\p{Pe}\p{Pf}]$",
    _COMMA: r"^[,;:]$",
    _ABBREVIATION: r".\.$",
}


def sentence_numbers(pieces: Pieces, language: Language) -> NDArray[np.uint32]:
    """Each piece's sentence, counted from 0."""
    spellings, function_words = pieces.spellings, language.function_words.split()
    roles = np.full(len(spellings), _WORD, np.uint8)
    # "p53" and "mRNA" are spelled so at the start of a sentence too.
    roles[spellings.str.contains(r"^\p{Ll}[^\p{Lu}\d]*$").to_numpy()] = _LOWER
    roles[spellings.str.contains(r"^\d").to_numpy()] = _NUMBER
    roles[spellings.is_in(function_words).to_numpy()] = _FUNCTION
    roles[spellings.is_in([word.capitalize() for word in function_words]).to_numpy()] = _OPENER
    marks = spellings.str.contains(r"\p{P}$").arg_true()
    for role, pattern in reversed(_ROLES.items()):
        roles[marks.filter(spellings.gather(marks).str.contains(pattern)).to_numpy()] = role
    sizes = spellings.str.len_bytes().cast(pl.Int64).to_numpy()
    gap, number = pieces.gap.copy(), pieces.number
    if language.ordinal_stop:
        # Such a full stop gets a number of its own, and ends a sentence as an abbreviation's does.
        small = spellings.str.contains(r"^\d\d?$").to_numpy()
        stops = (roles == _FULL_STOP)[number] & (gap == GLUED) & np.roll(small[number], 1)
        number = np.where(stops, len(roles), number).astype(np.int32)
        roles, sizes = np.append(roles, np.uint8(_ABBREVIATION)), np.append(sizes, 1)
    _end_unwrapped_lines(number, gap, pieces.offset, roles, sizes)
    return _number(number, gap, roles, sizes)


@kernel
def _end_unwrapped_lines(
    number: NDArray[np.int32],
    gap: Bytes,
    offset: NDArray[np.int64],
    roles: Bytes,
    sizes: NDArray[np.int64],
) -> None:
    """Make a paragraph break of each line break that was not forced by the page's width."""
    start = previous_width = width = 0
    for stop in range(1, len(number) + 1):
        if stop < len(number) and gap[stop] < NEW_LINE:
            continue
        next_width = offset[stop - 1] + sizes[number[stop - 1]] - offset[start]
        if gap[start] == NEW_LINE:
            page = max(previous_width, width, next_width)
            last, first = roles[number[start - 1]], roles[number[start]]
            had_room = width + sizes[number[start]] < 0.75 * page
            runs_on = first in (_LOWER, _FUNCTION) or last in (_FUNCTION, _COMMA, _ABBREVIATION)
            if width > _WIDEST_WRAP or (had_room and not runs_on):
                gap[start] = NEW_PARAGRAPH
        previous_width = width if gap[start] == NEW_LINE else 0
        start, width = stop, next_width


@kernel
def _number(
    number: NDArray[np.int32], gap: Bytes, roles: Bytes, sizes: NDArray[np.int64]
) -> NDArray[np.uint32]:
    sentences = np.empty(len(number), np.uint32)
    sentence, start, ending = -1, 0, _WORD  # `ending` is the role of the last piece but closers
    for at in range(len(number)):
        role = roles[number[at]]
        # A number that touches a full stop is a footnote's.
        closes = role == _CLOSER or (role in (_QUOTE, _NUMBER) and gap[at] == GLUED)
        begins = gap[at] == NEW_PARAGRAPH or at - start >= LONGEST_SENTENCE
        if _ABBREVIATION <= ending <= _STOP and not (begins or closes):
            if ending == _ABBREVIATION:
                begins = role == _OPENER
            elif role in (_LOWER, _FUNCTION):  # only in text that does without capitals
                begins = ending == _FULL_STOP and roles[number[start]] in (_LOWER, _FUNCTION)
            elif role == _NUMBER:  # not in "No. 5"
                begins = at - start > 1 and sizes[number[at - 2]] > 3
            else:
                begins = role not in (_FULL_STOP, _STOP, _COMMA)
        if begins:
            sentence, start = sentence + 1, at
        if begins or not closes:
            ending = role
        sentences[at] = sentence
    return sentences
