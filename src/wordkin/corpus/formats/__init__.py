"""Input formats. Importing a format's file registers it."""

from wordkin.corpus.formats import bnc, conllu, markup, rasp, tables, text, triples, vertical
from wordkin.corpus.formats.base import FORMATS, Format, ParseOptions

__all__ = [
    "FORMATS", "Format", "ParseOptions", "bnc", "conllu", "markup", "rasp", "tables", "text",
    "triples", "vertical",
]  # fmt: skip
