"""A LibreOffice extension: a MyThes thesaurus (``.dat`` and ``.idx``), zipped with its manifest."""

import re
from dataclasses import dataclass
from locale import locale_alias
from pathlib import Path
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
import polars as pl

from wordkin.exchange.exports.base import EXPORTS, Export, ExportData
from wordkin.exchange.exports.synonyms import synonym_links
from wordkin.review.decisions import ONE_WAY
from wordkin.thesaurus.relations import EQUIVALENTS

Locales = Annotated[str, msgspec.Meta(pattern=r"^([a-z]{2,3}([-_][A-Za-z0-9]+)*( +|$))*$")]

_ENCODING = "UTF-8\n"
# MyThes reads a line of the index into 200 bytes, and one of the data into 16,384.
_LONGEST_WORD, _LONGEST_LIST = 180, 16_000
_LABELS = {"NOUN": "(noun)", "VERB": "(verb)", "ADJ": "(adj)", "ADV": "(adv)", "PROPN": "(name)"}
# In the order shown. Writer leaves a remark in brackets out of the text that it inserts.
_REMARKS = dict.fromkeys([*EQUIVALENTS, ONE_WAY], "") | {
    "broader": " (generic term)",
    "narrower": " (narrower term)",
    "sibling": " (related term)",
    "opposite": " (antonym)",
}

_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
  <manifest:file-entry manifest:full-path="dictionaries.xcu"
    manifest:media-type="application/vnd.sun.star.configuration-data"/>
</manifest:manifest>
"""
_DESCRIPTION = """<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="wordkin.thesaurus.{name}"/>
  <version value="1.0"/>
  <display-name><name lang="en">wordkin thesaurus ({locale})</name></display-name>
</description>
"""
_CONFIGURATION = """<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
    xmlns:xs="http://www.w3.org/2001/XMLSchema"
    oor:name="Linguistic" oor:package="org.openoffice.Office">
  <node oor:name="ServiceManager">
    <node oor:name="Dictionaries">
      <node oor:name="ThesDic_wordkin_{name}" oor:op="fuse">
        <prop oor:name="Locations" oor:type="oor:string-list">
          <value>%origin%/th_wordkin.dat %origin%/th_wordkin.idx</value>
        </prop>
        <prop oor:name="Format" oor:type="xs:string"><value>DICT_THES</value></prop>
        <prop oor:name="Locales" oor:type="oor:string-list"><value>{locale}</value></prop>
      </node>
    </node>
  </node>
</oor:component-data>
"""


@EXPORTS.register("libreoffice")
@dataclass(frozen=True, kw_only=True)
class LibreOffice(Export):
    """Accepted pairs as a thesaurus for Writer, in these locales or the build's language."""

    suffixes = (".oxt",)
    kind = "binary"

    locale: Locales = ""

    def write(self, data: ExportData, path: Path) -> None:
        entries = _entries(synonym_links(data, _REMARKS))
        sizes = pl.col("entry").str.len_bytes().cast(pl.Int64)
        offsets = sizes.cum_sum() - sizes + len(_ENCODING)
        index = entries.select(pl.format("{}|{}\n", "word", offsets)).to_series()
        locales = self.locale.replace("_", "-").split() or _locales(data.thesaurus.origin.language)
        about = {"name": locales[0], "locale": " ".join(locales)}
        files = {
            "META-INF/manifest.xml": _MANIFEST,
            "description.xml": _DESCRIPTION.format(**about),
            "dictionaries.xcu": _CONFIGURATION.format(**about),
            "th_wordkin.dat": _ENCODING + "".join(entries["entry"]),
            "th_wordkin.idx": f"{_ENCODING}{len(index)}\n" + "".join(index),
        }
        with ZipFile(path, "w") as archive:
            for name, text in files.items():
                member = ZipInfo(name)  # has no date, so that the same pairs give the same bytes
                member.external_attr = 0o644 << 16
                archive.writestr(member, text, ZIP_DEFLATED, compresslevel=1)


def _locales(language: str | None) -> list[str]:
    """List a language's locales, as Writer matches a language only with its country."""
    if language is None or language == "en":
        return ["en-US", "en-GB"]
    countries = re.findall(rf"\b{language}_([A-Z]{{2}})\b", " ".join(locale_alias.values()))
    return [f"{language}-{country}" for country in sorted(set(countries))] or [language]


def _entries(pairs: pl.DataFrame) -> pl.DataFrame:
    """Make each lower-case word's lines, sorted by UTF-8 bytes for MyThes's binary search."""
    words, neighbor = pl.col("word", "neighbor"), pl.col("neighbor")
    pairs = pairs.with_columns(pl.col("word").str.to_lowercase()).filter(
        pl.col("word") != neighbor.str.to_lowercase(),
        # The format has no way to escape its separator.
        pl.all_horizontal(~words.str.contains("|", literal=True)),
        pl.all_horizontal(words.str.len_bytes() <= _LONGEST_WORD),
    )
    remark = pl.col("kind").replace_strict(_REMARKS, return_dtype=pl.String)
    order = remark.cast(pl.Enum(dict.fromkeys(_REMARKS.values()).keys()))
    pairs = pairs.with_columns(neighbor + remark).sort(order, maintain_order=True)
    listed = neighbor.unique(maintain_order=True)
    fitting = listed.filter((listed.str.len_bytes() + 1).cum_sum() <= _LONGEST_LIST)
    meanings = pairs.group_by("word", "pos", maintain_order=True).agg(fitting.str.join("|"))
    label = pl.col("pos").replace_strict(_LABELS, default="-")
    meanings = meanings.select("word", line=label + "|" + neighbor + "\n")
    entries = meanings.group_by("word").agg(pl.len(), pl.col("line").str.join("")).sort("word")
    return entries.select("word", entry=pl.format("{}|{}\n{}", "word", "len", "line"))
