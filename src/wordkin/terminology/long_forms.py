"""Finding the long form of an abbreviation in the words beside it, by aligning their letters.

The idea is Schwartz and Hearst's (2003). Here every alignment gets a score and the best one wins,
so that a letter may go unmatched and a poor fit can be refused. The scores know no language.
"""

import unicodedata

import numpy as np

from wordkin.core.arrays import Array
from wordkin.core.jit import kernel
from wordkin.core.strings import fold

_MARK, _SPACE, _DIGIT, _LOWER, _UPPER = range(5)

# What a letter of the short form gains by where it is found, and what it costs if it is not.
_AT_START, _NEXT_TO_LAST, _INSIDE = 2.0, 0.6, 0.3
_MISSING_LETTER, _MISSING_DIGIT = 3.5, 1.5
# What it costs to pass over something in the long form.
_WORD, _FUNCTION_WORD, _WORD_PART, _COMMA, _CLAUSE = 1.75, 0.2, 0.3, 1.2, 6.0
# What it costs to begin the long form badly.
_BEGIN_INSIDE, _BEGIN_FUNCTION_WORD = 4.5, 2.8
_NEVER = -1e9


def align(text: str, is_function_word: Array, spans: Array) -> tuple[Array, Array]:
    """Score each candidate's best alignment, and find where its long form then begins.

    A row of `spans` has the start and end in `text` of a short form, and then of the words that
    end in its long form. `is_function_word` has a value for each character.
    """
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    seen = np.flatnonzero(np.bincount(points))
    table = np.zeros((2, seen[-1] + 1), np.int32)
    table[:, seen] = np.transpose([_describe(chr(point)) for point in seen.tolist()])
    letters, kinds = table[0].take(points), table[1].take(points)
    return _align(letters, kinds, is_function_word, np.ascontiguousarray(spans, np.int64))


def _describe(character: str) -> tuple[int, int]:
    """Give the plain letter that a character matches, and its kind. Beta's letter is b."""
    if not character.isalnum():
        return ord(character), _SPACE if character.isspace() else _MARK
    plain = fold(character)[:1] or character
    if (name := unicodedata.name(plain, "")).startswith("GREEK"):
        plain = name.split()[-1][0].lower()
    return ord(plain), _DIGIT if character.isdigit() else _UPPER if character.isupper() else _LOWER


@kernel
def _align(letters: Array, kinds: Array, minor: Array, spans: Array) -> tuple[Array, Array]:
    scores, begins = np.empty(len(spans)), np.empty(len(spans), np.int64)
    longest = 1
    for row in range(len(spans)):
        longest = max(longest, spans[row, 1] - spans[row, 0] + 1)
    short, missing = np.empty(longest, np.int64), np.empty(longest)
    # For the first i letters: the best score so far, and the best that ends in a match just now.
    best, matched = np.empty(longest), np.empty(longest)
    best_begin, matched_begin = np.empty(longest, np.int64), np.empty(longest, np.int64)
    for row in range(len(spans)):
        size, first, end = 0, spans[row, 2], spans[row, 3]
        for at in range(spans[row, 0], spans[row, 1]):
            if kinds[at] >= _DIGIT:
                size += 1
                short[size] = letters[at]
                missing[size] = _MISSING_DIGIT if kinds[at] == _DIGIT else _MISSING_LETTER
        last = spans[row, 1] - 1
        if size > 2 and letters[last] == ord("s") and kinds[last] == _LOWER < kinds[last - 1]:
            size -= 1  # a plural
        for i in range(size + 1):
            best[i], matched[i], best_begin[i], matched_begin[i] = _NEVER, _NEVER, first, first
        begin = last_word = first
        for at in range(first, end):
            kind, before = kinds[at], kinds[at - 1] if at > first else _SPACE
            previous = letters[at - 1]
            starts = kind >= _DIGIT and (
                before < _DIGIT or (kind != before and not (before == _UPPER and kind == _LOWER))
            )
            cost = 0.0
            elided = previous == ord("'") and at == last_word + 2 and minor[last_word]  # "l'eau"
            if before == _SPACE or elided:
                begin = last_word = at
                cost = _FUNCTION_WORD if minor[at] else _WORD
                cost += _COMMA if at > first + 1 and letters[at - 2] == ord(",") else 0
            elif starts:
                cost = _WORD_PART
                # A long form may begin within "anti-tumor", but not "non-human" or "N-acetyl".
                after_word = at > begin + 4 and kinds[at - 2] == kinds[at - 3] == _LOWER
                apart = previous == ord("/") or previous == letters[at - 2]
                if before == _MARK and (after_word or apart) and kind != _DIGIT:
                    begin = at
            elif kind == _SPACE and (previous == ord(";") or previous == ord(":")):
                cost = _CLAUSE
            elif kind == _SPACE and (previous == ord(")") or previous == ord("]")):
                cost = _CLAUSE / 2
            gain = _AT_START if starts or kind == _UPPER else _INSIDE
            opening = (_BEGIN_FUNCTION_WORD if minor[at] else 0) + (0 if starts else _BEGIN_INSIDE)
            opening += _WORD_PART if at > last_word else 0
            for i in range(size, 0, -1):
                score, origin = _NEVER, begin if i == 1 else last_word
                if kind >= _DIGIT and letters[at] == short[i]:
                    score = gain - opening
                    for earlier in range(1, i):
                        score -= missing[earlier]
                    if best[i - 1] + gain >= score:
                        score, origin = best[i - 1] + gain, best_begin[i - 1]
                    if matched[i - 1] + _NEXT_TO_LAST > score:
                        score, origin = matched[i - 1] + _NEXT_TO_LAST, matched_begin[i - 1]
                matched[i], matched_begin[i] = score, origin
                best[i] -= cost
                if score >= best[i]:
                    best[i], best_begin[i] = score, origin
            for i in range(2, size + 1):
                if best[i - 1] - missing[i] > best[i]:
                    best[i], best_begin[i] = best[i - 1] - missing[i], best_begin[i - 1]
        scores[row], begins[row] = best[size], best_begin[size]
    return scores, begins
