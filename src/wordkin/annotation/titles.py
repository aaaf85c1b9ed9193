"""Finding headings and titles, in which a capital letter is no sign of a name."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordkin.core.tokens import TAGS, among

# The parts of speech that a title may leave in lower case.
MINOR = among(TAGS, "ADP", "CCONJ", "DET", "PART", "SCONJ")
# With fewer capitalised words, or with under the second number and a full stop, it is a sentence
# such as "Oh, Rose!".
_LEAST, _LEAST_WITH_STOP = 2, 5
_CAPITAL, _LOWER, _STOP = 1, 2, 3


def capitals_in_titles(
    forms: pl.Series,
    minor: NDArray[np.bool_],
    word: NDArray[np.integer],
    sentence: NDArray[np.uint32],
) -> NDArray[np.int64]:
    """List the rows of capitalised words in sentences that have only `minor` words in lower case.

    `minor` is a mask over the tokens, and `word` gives their indexes into `forms`.
    """
    kinds = np.zeros(len(forms), np.uint8)
    kinds[forms.str.contains(r"^\p{Lu}").to_numpy()] = _CAPITAL
    kinds[forms.str.contains(r"^\p{Ll}{2}").to_numpy()] = _LOWER
    kinds[forms.str.contains(r"^[.!?]+$").to_numpy()] = _STOP
    kind = kinds.take(word)
    has_lower = np.zeros(int(sentence[-1]) + 1 if len(sentence) else 0, np.bool_)
    has_lower.put(np.compress((kind == _LOWER) & ~minor, sentence), True)
    rows = np.flatnonzero(~has_lower.take(sentence))
    capitals, stops = rows[kind[rows] == _CAPITAL], rows[kind[rows] == _STOP]
    least = np.full(len(has_lower), _LEAST)
    least[sentence[stops]] = _LEAST_WITH_STOP
    is_title = np.bincount(sentence[capitals], minlength=len(least)) >= least
    return np.compress(is_title[sentence[capitals]], capitals)
