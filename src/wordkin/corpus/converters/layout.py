"""From the lines of printed pages to paragraphs, which run on across pages and columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from wordkin.corpus.converters.prose import PARAGRAPH

_NUMBER = re.compile(r"[0-9]+")
_PAGE_NUMBER = re.compile(r"\W*(\d+|[ivxlc]+)\W*")
_NOTE_MARK = re.compile(r"[\d,–*†‡ ]+")
_CONTENTS = re.compile(r"(?:\. ?){5} ?\d+$")
_FULL_STOP = re.compile(r"""[.!?:]["'”’)\]]*$""")
_HYPHENS = tuple("-\xad‐¬")
_BULLETS = tuple("•◦▪■●‣\uf0b7")


class Line(NamedTuple):
    """A line of print, measured in points. `y` is its baseline's height above the page's foot."""

    text: str
    left: float
    right: float
    y: int
    size: float


def running_text(pages: Sequence[Sequence[Line]]) -> str:
    """Join the pages' lines. Small print, such as footnotes, comes last so as to break nothing."""
    lines = [line for page in _without_margins(pages) for line in _whole_lines(page)]
    lines = [
        line for line in lines if not (line.text[-1].isdigit() and _CONTENTS.search(line.text))
    ]
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    least = 0.93 * max(sizes, key=sizes.__getitem__, default=0)
    body = [line for line in lines if line.size >= least]
    small = [line for line in lines if line.size < least and not _NOTE_MARK.fullmatch(line.text)]
    return "".join([*_joined(body), *_joined(small)])


def _without_margins(pages: Sequence[Sequence[Line]]) -> Iterator[list[Line]]:
    """Leave out running headers, footers and page numbers.

    They are among a page's outermost lines, at a height where most lines recur from page to page.
    """
    heights = Counter(line.y for page in pages for line in page)
    outer = [
        {line: _marks(line, number) for line in _outermost(page, 3)}
        for number, page in enumerate(pages)
    ]
    uses = Counter(mark for page in outer for mark in set().union(*page.values()))
    recurring = Counter(
        line.y
        for page in outer
        for line, marks in page.items()
        if any(uses[mark] > 1 for mark in marks)
    )
    margins = {y for y, count in recurring.items() if 2 * count > heights[y]}
    # In a scan with a layer of text, the height varies. A page's very first or last line is enough.
    edges = [{line: outer[n][line] for line in _outermost(p, 1)} for n, p in enumerate(pages)]
    anywhere = Counter(mark[1] for page in edges for mark in set().union(*page.values()))
    often = max(3, len(pages) // 4)
    for page, candidates, edge in zip(pages, outer, edges, strict=True):
        unwanted = {line for line in candidates if line.y in margins}
        for line, marks in edge.items():
            if _PAGE_NUMBER.fullmatch(line.text) or any(anywhere[m[1]] >= often for m in marks):
                unwanted.add(line)
        yield [line for line in page if line not in unwanted]


def _outermost(page: Sequence[Line], rows: int) -> list[Line]:
    heights = sorted({line.y for line in page})
    wanted = {*heights[:rows], *heights[-rows:]}
    return [line for line in page if line.y in wanted]


def _marks(line: Line, page: int) -> set[tuple[int, object]]:
    """List what would recur in a header: its words, or a number that keeps step with the page's."""
    ends = line.text.partition(" ")[0], line.text.rpartition(" ")[2]
    steps = (int(end) - page for end in ends if end.isdecimal() and len(end) < 5)
    return {(line.y, mark) for mark in (_NUMBER.sub("0", line.text), *steps)}


def _whole_lines(page: Sequence[Line]) -> list[Line]:
    """Mend the lines that a raised or lowered character broke, and leave out marks of notes."""
    lines: list[Line] = []
    for line in page:
        if not lines or line.left <= (last := lines[-1]).left:
            lines.append(line)
            continue
        size = max(last.size, line.size)
        if abs(line.left - last.right) >= size or abs(line.y - last.y) >= 0.6 * size:
            lines.append(line)
        elif line.y > last.y + size / 5 and _NOTE_MARK.fullmatch(line.text):
            lines[-1] = last._replace(right=line.right)
        elif last.y > line.y + size / 5 and _NOTE_MARK.fullmatch(last.text):
            lines[-1] = line
        else:
            longer = max(last, line, key=lambda part: len(part.text))
            text = last.text + " " * (line.left - last.right > size / 5) + line.text
            lines[-1] = Line(text, last.left, line.right, longer.y, longer.size)
    return [line for line in lines if line.text]


def _joined(lines: Sequence[Line]) -> Iterator[str]:
    if not lines:
        return
    pairs = islice(pairwise(lines), 0, None, 1 + len(lines) // 500)
    drops = Counter(round((a.y - b.y) / (a.size or 1), 1) for a, b in pairs if a.y > b.y)
    # The closest spacing that is at all common: in dialogue, most lines start a paragraph.
    spacing = min((d for d, n in drops.items() if d >= 1 and 6 * n >= drops.total()), default=1.3)
    for before, line, after in zip([lines[0], *lines], lines, lines[1:], strict=False):
        text = line.text
        if _ends_paragraph(before, line, after, spacing):
            yield text + PARAGRAPH
        elif text.endswith(_HYPHENS) and text[-2:-1].isalnum() and after.text[0].isalnum():
            yield text[:-1] + "\ufffe"  # the tokenizer decides whether the word keeps its hyphen
        else:
            yield text + " "
    yield lines[-1].text + PARAGRAPH


def _ends_paragraph(before: Line, line: Line, after: Line, spacing: float) -> bool:
    # Most lines are settled here. In print that is ragged, a line may be a few words short.
    full = line.right + 8 * line.size > max(before.right, after.right)
    if full and after.size == line.size and line.text[-1].islower() and after.text[0].islower():
        return False
    stopped = _FULL_STOP.search(line.text[-6:]) is not None
    if abs(after.size - line.size) > 0.1 * line.size or after.text.startswith(_BULLETS):
        return True
    below = after.y < line.y and after.left < line.right and line.left < after.right
    if below and line.y - after.y > (spacing + 0.25) * line.size and stopped:
        return True
    # A line is short if the next word would have fitted in it.
    column = [other for other in (before, after) if abs(other.left - line.left) < 4 * line.size]
    room = max((other.right for other in column), default=0) - line.right
    word = len(after.text.partition(" ")[0]) + 2
    if room > 0.6 * line.size * word:
        return stopped or not after.text[0].islower() or room > (line.right - line.left) / 2
    if not stopped:
        apart = below and line.y - after.y > (spacing + 0.25) * line.size
        return apart and not after.text[0].islower()
    return below and after.left > line.left + 0.8 * line.size
