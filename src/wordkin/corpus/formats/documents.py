"""The formats that have a document to a file: PDF, DOCX, ODT, EPUB and Markdown."""

from functools import partial

from wordkin.core.processes import map_apart
from wordkin.corpus.converters import markdown, pdf, zipped
from wordkin.corpus.converters.prose import Prose
from wordkin.corpus.formats import gutenberg
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.converted import Converted, unconverted
from wordkin.corpus.shard import Piece


@FORMATS.register("pdf")
class Pdf(Converted):
    """A PDF's text, without running headers or page numbers."""

    suffixes, binary = (".pdf",), True
    convert = staticmethod(pdf.convert)

    def sampled(self, piece: Piece) -> list[Prose | str]:
        return map_apart(partial(pdf.convert, most_pages=3), [unconverted(piece)[0].data])


class _Zipped(Converted):
    binary = True
    shard_bytes = 3 << 20  # it is compressed


@FORMATS.register("docx")
class Docx(_Zipped):
    """A Word document, with its tracked changes accepted."""

    suffixes = (".docx", ".docm")
    convert = staticmethod(zipped.docx)


@FORMATS.register("odt")
class Odt(_Zipped):
    """An OpenDocument text, with its tracked changes accepted."""

    suffixes = (".odt",)
    convert = staticmethod(zipped.odt)


@FORMATS.register("epub")
class Epub(_Zipped):
    """An e-book's chapters."""

    suffixes = (".epub",)
    convert = staticmethod(zipped.epub)

    def cleaned(self, text: str) -> str:
        return gutenberg.without_license(text)


@FORMATS.register("markdown")
class Markdown(Converted):
    """Markdown's prose, without front matter, code blocks or marks."""

    suffixes = (".md", ".markdown")
    convert = staticmethod(markdown.convert)
    shard_bytes, largest = 2 << 20, 16 << 20

    def sampled(self, piece: Piece) -> list[Prose | str]:
        start = unconverted(piece)[0].data[: 1 << 15].decode(errors="ignore")
        return map_apart(markdown.convert, [start.encode()])
