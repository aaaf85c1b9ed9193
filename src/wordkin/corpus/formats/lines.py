"""Whether a text's lines are separate items, or prose that was wrapped to a page's width."""

import re
from typing import Literal

from wordkin.annotation.language import all_function_words

LineMode = Literal["auto", "separate", "wrapped"]

_FINISHED = re.compile(r"""[.!?…:।。！？：]["'”’»)\]」』）]*$""")
_INNER_END = re.compile(r"\w\w(?:[.!?।] |[。！？])\S")
# Chinese and Japanese characters are two columns wide, and a line may end after any of them.
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff01-\uff60]")
_WORD = re.compile(f"^(?:{_WIDE.pattern}|[^ ]+)")
_SAMPLED = 100  # lines, so that a corpus of many files is not slow to open
_NARROWEST_PAGE, _WIDEST_PAGE = 50, 200  # characters, for text that is judged by its widths alone


def line_mode(start: str) -> LineMode:
    """Judge a text by its start. It stays "auto" if no line break there is in question."""
    lines = start.split("\n")
    step = len(lines) // _SAMPLED | 1  # odd, as every other line may be blank
    pairs = zip(map(str.strip, lines[::step]), map(str.strip, lines[1::step]), strict=False)
    breaks = [(line, _WORD.findall(after)[0]) for line, after in pairs if line and after]
    unfinished = [line for line, _ in breaks if not _FINISHED.search(line[-8:])]
    if not unfinished:
        return "auto"

    # Wrapping leaves about a third of the lines hanging on a word such as "the", or on a comma.
    function_words = all_function_words()
    ends = (line.rpartition(" ")[2] for line in unfinished)
    hanging = sum(end in function_words or end[-1] in ",;-¬\xad" for end in ends) / len(breaks)
    if hanging >= 0.25:
        return "wrapped"
    page = sorted(_width(line) for line, _ in breaks)[len(breaks) * 9 // 10]

    def filled(share: float) -> float:
        """The share of lines that the next word would have taken past so much of the page."""
        return sum(_width(line) + 1 + len(word) > share * page for line, word in breaks) / len(
            breaks
        )

    has_sentences = sum(bool(_INNER_END.search(line)) for line, _ in breaks) > 0.1 * len(breaks)
    is_prose = hanging >= 0.1 or (has_sentences and len(unfinished) > len(breaks) / 2)
    fits = (is_prose and filled(0.75) >= 0.5) or (page >= _NARROWEST_PAGE and filled(0.95) > 0.8)
    return "wrapped" if fits and page <= _WIDEST_PAGE else "separate"


def _width(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
