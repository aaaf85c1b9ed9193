"""Writing a list of terms: CSV for spreadsheets, and TBX for translation tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import polars as pl

from wordkin.core.errors import OptionError
from wordkin.core.registry import Registry
from wordkin.core.spreadsheets import guarded
from wordkin.exchange.exports import tables
from wordkin.exchange.exports.base import printable
from wordkin.exchange.exports.skos import Language
from wordkin.exchange.guard import File, check_target
from wordkin.exchange.output import open_output, target_of

# The values that TBX-Basic has for a part of speech, beside "other".
_TBX_TAGS = {
    "NOUN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PROPN": "properNoun",
}
_TBX_START = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">\n'
)


class Glossary(Protocol):
    def write(self, terms: pl.DataFrame, language: str | None, path: Path) -> None:
        """Write a table with the fields of `RankedTerm`."""


GLOSSARIES: Registry[Glossary] = Registry("format for terms")


def write_glossary(
    terms: pl.DataFrame, language: str | None, name: File, to: str | None, inputs: Sequence[str]
) -> None:
    """Write terms to a file that is none of the `inputs`, or to standard output."""
    target = target_of(name)
    ending = target.suffix.lower().removeprefix(".") if target else "csv"
    if not to and ending not in GLOSSARIES:
        raise OptionError(
            f"End the file's name in .csv or .tbx, or give --to: {name} says neither."
        )
    writer = GLOSSARIES.parse(to or ending)()
    if target:
        check_target(target, inputs)
    with open_output(target) as draft:
        writer.write(terms, language, draft)


@GLOSSARIES.register("csv")
@dataclass(frozen=True, kw_only=True)
class Csv:
    """A row for each term, in which no text becomes a formula. `--terms` reads it back."""

    semicolons: bool = False

    def write(self, terms: pl.DataFrame, language: str | None, path: Path) -> None:
        table = terms.with_columns(pl.col("forms").list.join(" | "))
        sheet = tables.Csv(semicolons=self.semicolons)
        sheet.write_table(table.with_columns(guarded(pl.col(pl.String))), path)


@GLOSSARIES.register("tbx")
@dataclass(frozen=True, kw_only=True)
class Tbx:
    """TBX-Basic (ISO 30042:2008), a concept for each term, in `lang` or the build's language."""

    lang: Language = ""

    def write(self, terms: pl.DataFrame, language: str | None, path: Path) -> None:
        if terms.is_empty():
            raise OptionError("A TBX file needs at least one term, and this list has none.")
        lang = {"xml:lang": self.lang or language or "und"}
        root = Element("martif", {"type": "TBX-Basic", **lang})
        header = SubElement(root, "martifHeader")
        source = SubElement(SubElement(header, "fileDesc"), "sourceDesc")
        _add(source, "p", "Terms that wordkin found in a corpus, best first.")
        _add(SubElement(header, "encodingDesc"), "p", "TBXBasicXCSV02.xcs", type="XCSURI")
        body = SubElement(SubElement(root, "text"), "body")
        table = terms.with_columns(pl.col("forms").list.join(", "))
        for rank, term in enumerate(table.with_columns(printable(pl.col(pl.String))).to_dicts(), 1):
            entry = SubElement(body, "termEntry", id=f"term-{rank}")
            group = SubElement(SubElement(entry, "langSet", lang), "tig")
            _add(group, "term", term["term"])
            _add(group, "termNote", _TBX_TAGS.get(term["pos"], "other"), type="partOfSpeech")
            if term["example"]:
                context = SubElement(group, "descripGrp")
                _add(context, "descrip", term["example"], type="context")
                _add(context, "admin", term["document"], type="source")
            _add(group, "note", f"Seen {term['count']:,} times, as: {term['forms']}")
        indent(root)
        path.write_bytes(f"{_TBX_START}{tostring(root, 'unicode')}\n".encode())


def _add(parent: Element, name: str, text: str, *, type: str = "") -> None:
    SubElement(parent, name, {"type": type} if type else {}).text = text
