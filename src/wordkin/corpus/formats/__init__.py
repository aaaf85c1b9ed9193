"""Input formats. Each file defines and registers one."""

from wordkin.corpus.formats import conllu, text, triples
from wordkin.corpus.formats.base import FORMATS, Format, Reading

__all__ = ["FORMATS", "Format", "Reading", "conllu", "text", "triples"]
