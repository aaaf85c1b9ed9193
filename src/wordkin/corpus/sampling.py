"""The language of a corpus's raw text is judged once, before any parsing, on a sample."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from wordkin.core.errors import InputError
from wordkin.corpus.formats import ParseOptions

# After a language's code, this says that the user knows of other languages in the corpus.
MIXED = "-mixed"
_PLACES, _STRETCH = 40, 500
_BYTES_PER_PLACE = 32 << 10


def sample(sizes: Sequence[int], texts_of: Callable[[int, int], Sequence[str]]) -> str:
    """Take stretches from all over, so that neither a foreign preface nor many tiny files decide.

    `texts_of` is given a part's number, and how many of its bytes are worth reading.
    """
    if not any(sizes):
        return ""
    ends = np.cumsum(sizes)
    parts = np.searchsorted(ends, (np.arange(_PLACES) + 0.5) * ends[-1] / _PLACES)
    stretches: list[str] = []
    for part, places in Counter(parts.tolist()).items():
        text = "\n".join(texts_of(part, places * _BYTES_PER_PLACE))
        step = max(_STRETCH, -(-len(text) // places))
        stretches += (text[start : start + _STRETCH] for start in range(0, len(text), step))
    return " ".join(stretches)


def check_sample(text: str, stated: str, options: ParseOptions) -> None:
    options.parser.check_spacing(text)
    if stated.strip().lower().endswith(MIXED):
        return
    try:
        options.parser.check_language(text)
    except InputError as error:
        advice = f"To read a mixed corpus as it is, pass --lang {options.lang}{MIXED}."
        raise InputError(f"{error} {advice}") from None
