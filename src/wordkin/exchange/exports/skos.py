"""SKOS (w3.org/TR/skos-reference), in Turtle."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import msgspec
import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, ExportData, spelled, write_lines
from wordkin.exchange.exports.synonyms import thesaurus_links
from wordkin.thesaurus.marks import pair_id
from wordkin.thesaurus.relations import CONVERSES, EQUIVALENTS

Uri = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][\w+.-]*:[^\x00-\x20<>\"{}|^`\\]*$")]
Language = Annotated[str, msgspec.Meta(pattern=r"^([A-Za-z]+(-[A-Za-z0-9]+)*)?$")]


@EXPORTS.register("skos")
@dataclass(frozen=True, kw_only=True)
class Skos(Export):
    """A concept for each word and part of speech, with its labels and its links to others.

    Equivalents are skos:altLabel, broader and narrower words skos:broader and skos:narrower, and
    other neighbors skos:related. With `reviewed`, only accepted pairs have a kind.

    A concept's URI is `base`, the tag, a hyphen and the percent-encoded word, whatever the build.
    Labels are in the build's language, unless `lang` names one.
    """

    suffixes = (".ttl",)

    base: Uri = "urn:wordkin:"
    lang: Language = ""
    reviewed: bool = False

    def write(self, data: ExportData, path: Path) -> None:
        links = thesaurus_links(data, self.reviewed)
        is_label = pl.col("kind").is_in(EQUIVALENTS)
        labels, links = _labels(links.filter(is_label), data), links.filter(~is_label)
        ends = [labels, links, links.with_columns(word="neighbor", pos="neighbor_pos")]
        entries = data.thesaurus.words.select("word", pl.col("pos").cast(pl.String))
        # Entries keep their row numbers, and the words that only a link has follow them.
        words = pl.concat([entries, *(end.select("word", "pos") for end in ends)])
        words = words.unique(maintain_order=True).with_row_index("row").cast({"row": pl.Int32})
        labels = labels.join(words, ["word", "pos"], maintain_order="left")
        links = links.join(words, ["word", "pos"], maintain_order="left").join(
            words.select(neighbor="word", neighbor_pos="pos", neighbor_row="row"),
            ["neighbor", "neighbor_pos"],
            maintain_order="left",
        )
        broader, related = _links(links, data.pairs)
        names = ":" + words["pos"] + "-" + spelled(words["word"], _local_name)
        lang = self.lang or data.thesaurus.origin.language

        def literals(texts: pl.Series) -> pl.Series:
            return spelled(texts, _literal) + (f"@{lang}" if lang else "")

        used = (
            pl.concat([labels["row"], *broader, *(end.unique() for end in related)]).unique().sort()
        )
        statements = {
            "a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel": (
                used,
                literals(words["word"][used]),
            ),
            "skos:altLabel": (labels["row"], literals(labels["neighbor"])),
            "skos:broader": (broader["row"], names[broader["neighbor_row"]]),
            "skos:narrower": (broader["neighbor_row"], names[broader["row"]]),
            "skos:related": (related["row"], names[related["neighbor_row"]]),
        }
        start = (
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
            f"@prefix : <{self.base}> .\n\n:scheme a skos:ConceptScheme .\n"
        )
        with path.open("wb") as file:
            file.write(start.encode())
            for verb, (rows, objects) in statements.items():
                lines = pl.DataFrame({"row": rows, "object": objects})
                lines = lines.group_by("row", maintain_order=True).agg(
                    pl.col("object").str.join(", ")
                )
                lines = lines.with_columns(name=names[lines["row"]])
                write_lines(file, lines, pl.col("name"), f" {verb} ", pl.col("object"), " .")


def _labels(equivalents: pl.DataFrame, data: ExportData) -> pl.DataFrame:
    """Give each entry its equivalents. Of two words without one, the longer gets a concept."""
    word, neighbor = pl.col("word"), pl.col("neighbor")
    entries = data.thesaurus.words["word"].implode()
    is_longer = word.str.len_chars() >= neighbor.str.len_chars()
    has_concept = word.is_in(entries) | (~neighbor.is_in(entries) & is_longer)
    # No label may be both preferred and alternative (S13).
    labels = equivalents.filter(has_concept, word != neighbor)
    return labels.unique(["word", "pos", "neighbor"], maintain_order=True)


def _links(links: pl.DataFrame, listed: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Find the rows of the broader links, which have no cycle, and of the related ones."""
    from wordkin.relations.cycles import acyclic  # which loads SciPy

    ends, kind = ["row", "neighbor_row"], pl.col("kind")
    down = links.filter(kind="narrower").with_columns(row="neighbor_row", neighbor_row="row")
    up = pl.concat([links.filter(kind="broader"), down]).sort(
        "confidence", descending=True, maintain_order=True
    )  # accepted links, which have none, come first
    up = up.select(ends).unique(maintain_order=True)
    up = up.filter(pl.Series(acyclic(*up.to_numpy().T)))
    others = links.filter(~kind.is_in(list(CONVERSES))).select(ends).unique(maintain_order=True)
    related = pl.concat(
        [listed.select(ends), others.join(listed, ends, "anti", maintain_order="left")]
    )
    # Concepts of which one is above the other, however far, may not be related too (S27).
    above = _closure(up)
    chained = pl.concat([above.select(id=pair_id(*way)) for way in (ends, ends[::-1])])
    return up, related.filter(~pair_id(*ends).is_in(chained["id"].implode()))


def _closure(links: pl.DataFrame) -> pl.DataFrame:
    """Pair each row with all those that some links lead to from it."""
    found = last = links
    while not last.is_empty():
        last = last.join(links, left_on="neighbor_row", right_on="row")
        last = last.select("row", neighbor_row="neighbor_row_right").unique()
        last = last.join(found, found.columns, "anti")
        found = pl.concat([found, last])
    return found


def _local_name(word: str) -> str:
    # A prefixed name cannot hold a tilde or end in a full stop, and parsers differ on escapes.
    return quote(word, safe="").replace(".", "%2E").replace("~", "%7E")


def _literal(word: str) -> str:
    return json.dumps(word, ensure_ascii=False)  # JSON's escapes are all Turtle's too
