"""SKOS (w3.org/TR/skos-reference), in Turtle."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import msgspec
import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, ExportData, spelled, write_lines

Uri = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][\w+.-]*:[^\x00-\x20<>\"{}|^`\\]*$")]
Language = Annotated[str, msgspec.Meta(pattern=r"^([A-Za-z]+(-[A-Za-z0-9]+)*)?$")]


@EXPORTS.register("skos")
@dataclass(frozen=True, kw_only=True)
class Skos(Export):
    """A concept for each word and part of speech, with its neighbors as skos:related.

    A concept's URI is `base`, the tag, a hyphen and the percent-encoded word, whatever the build.
    Labels are in the build's language, unless `lang` names one.
    """

    suffixes = (".ttl",)

    base: Uri = "urn:wordkin:"
    lang: Language = ""

    def write(self, data: ExportData, path: Path) -> None:
        words, pairs = data.thesaurus.words, data.pairs
        lang = self.lang or data.thesaurus.origin.language
        names = ":" + words["pos"].cast(pl.String) + "-" + spelled(words["word"], _local_name)
        related = pairs.select("row", related=names[pairs["neighbor_row"]])
        related = related.group_by("row", maintain_order=True).agg(pl.col("related").str.join(", "))
        concepts = data.words.with_columns(spelled(data.words["word"], _literal))
        start = (
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
            f"@prefix : <{self.base}> .\n\n:scheme a skos:ConceptScheme .\n"
        )
        with path.open("wb") as file:
            file.write(start.encode())
            write_lines(
                file,
                concepts.with_columns(name=names[concepts["row"]]),
                *(pl.col("name"), " a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "),
                *(pl.col("word"), f"@{lang} ." if lang else " ."),
            )
            write_lines(
                file,
                related.with_columns(name=names[related["row"]]),
                *(pl.col("name"), " skos:related ", pl.col("related"), " ."),
            )


def _local_name(word: str) -> str:
    # A prefixed name cannot hold a tilde or end in a full stop, and parsers differ on escapes.
    return quote(word, safe="").replace(".", "%2E").replace("~", "%7E")


def _literal(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)  # JSON's escapes are all Turtle's too
