"""PDF: the lines of each page and their places, from pdfium."""

import re
from collections.abc import Iterator
from ctypes import c_double
from functools import partial
from math import hypot
from typing import Any

from wordkin.core.errors import InputError
from wordkin.corpus.converters.layout import Line, running_text
from wordkin.corpus.converters.prose import Prose, metadata_of

_SCANNED = "no text, as in a scan. Add it with: ocrmypdf --force-ocr FILE NEW.pdf"
_LOCKED = "locked. Unlock it with: qpdf --decrypt --password=PASSWORD FILE NEW.pdf"
# pdfium puts U+FFFE for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_MAYBE_NOTE_MARK = re.compile(r"""[0-9](?:(?<=[a-z]{2}\d)|(?<=\D[.,;:?!)"'”’]\d))[\d,–]*+(?<=\d)""")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def convert(data: bytes, most_pages: int | None = None) -> Prose:
    """Read a PDF, or only some pages from its middle."""
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            return Prose(skipped=_LOCKED)
        raise InputError("it is damaged or cut short, or no PDF") from None
    with document:
        numbers = range(len(document))
        if most_pages:
            numbers = numbers[max(0, len(numbers) - most_pages) // 2 :][:most_pages]
        pages, scanned = [], 0
        for number in numbers:
            page = document[number]
            lines = list(_lines(page.get_textpage()))
            text = "".join(line.text for line in lines[:100])
            # A font without a table of its characters gives codes, which are not text.
            garbled = 4 * len(_UNREADABLE.findall(text, 0, 400)) > len(text[:400])
            pages.append([] if garbled else lines)
            scanned += garbled or (len(text) < 100 and _is_picture(page))
            page.close()
        field = document.get_metadata_value
        about = metadata_of(field("CreationDate"), title=field("Title"), author=field("Author"))
    text = running_text(pages)
    if scanned == len(pages) or not text.strip():
        return Prose(skipped=_SCANNED)
    return Prose([text], about, counts={"scanned pages of PDFs skipped": scanned})


def _is_picture(page: Any) -> bool:
    """Tell whether images cover half of a page."""
    from pypdfium2 import raw

    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(2 * covered > page.get_width() * page.get_height())


def _lines(page: Any) -> Iterator[Line]:
    """Yield a page's lines. Only a few characters of each are measured, which is what costs."""
    from pypdfium2 import raw

    handle, x, y, matrix = page.raw, c_double(), c_double(), raw.FS_MATRIX()
    text = page.get_text_range(errors="replace")
    # pdfium counts in UTF-16, and leaves some characters out of the text.
    text = _ASTRAL.sub(lambda c: c[0] + "\0", text) if _ASTRAL.search(text) else text
    aligned = len(text) == page.count_chars()
    index = int if aligned else partial(raw.FPDFText_GetCharIndexFromTextIndex, handle)

    def origin(at: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(handle, index(at), x, y)
        return x.value, y.value

    def size(at: int) -> float:
        raw.FPDFText_GetMatrix(handle, at := index(at), matrix)
        nominal: float = raw.FPDFText_GetFontSize(handle, at)
        return round(abs(nominal) * hypot(matrix.c, matrix.d), 1)

    for found in _LINE.finditer(text):
        start, line = found.start(), found[0].rstrip()
        middle = start + len(line[: len(line) // 2 + 1].rstrip()) - 1
        (left, first), (right, baseline) = origin(start), origin(start + len(line) - 1)
        height = size(middle)
        if first != baseline:  # one end is raised
            baseline = origin(middle)[1]
        if _MAYBE_NOTE_MARK.search(line):
            for mark in reversed(list(_MAYBE_NOTE_MARK.finditer(line))):
                if origin(start + mark.start())[1] > baseline + height / 5:
                    line = line[: mark.start()] + line[mark.end() :]
        line = line.replace("\ufffe", "-").replace("\0", "")
        yield Line(line, left, right + height / 2, round(baseline), height)
