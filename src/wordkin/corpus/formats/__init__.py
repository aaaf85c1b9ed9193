"""Input formats. Importing a format's file registers it."""

from wordkin.corpus.formats import bnc, conllu, markup, rasp, tables, text, triples, vertical
from wordkin.corpus.formats.base import FORMATS, Format, ParseOptions

# isort: split
from wordkin.corpus.formats import documents, gutenberg, mail, subtitles, wiki

__all__ = [
    "FORMATS", "Format", "ParseOptions", "bnc", "conllu", "documents", "gutenberg", "mail",
    "markup", "rasp", "subtitles", "tables", "text", "triples", "vertical", "wiki",
]  # fmt: skip
