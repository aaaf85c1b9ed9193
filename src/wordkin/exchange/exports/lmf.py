"""WN-LMF 1.1 (globalwordnet.github.io/schemas), the XML format for wordnets."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import msgspec
import numpy as np
import polars as pl

from wordkin.core.errors import OptionError
from wordkin.exchange.exports.base import EXPORTS, Export, ExportData
from wordkin.exchange.exports.skos import Language
from wordkin.exchange.exports.synonyms import thesaurus_links
from wordkin.thesaurus.relations import CONVERSES, EQUIVALENTS

Name = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][A-Za-z0-9_.-]*$")]
# A lemma and the letter of its part of speech.
Word = tuple[str, str]
# Each pair's confidence, which an accepted pair lacks.
WordPairs = dict[tuple[Word, Word], float | None]

_LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
# The wn package tells the version by these two lines, letter for letter.
_START = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
"""
_DUBLIN_CORE = {"xmlns:dc": "https://globalwordnet.github.io/schemas/dc/"}


@EXPORTS.register("lmf")
@dataclass(frozen=True, kw_only=True)
class Lmf(Export):
    """A wordnet in WN-LMF: synsets of equivalents, with hypernyms, hyponyms and antonyms.

    With `reviewed`, only accepted pairs count. The other settings describe the lexicon.
    """

    suffixes = (".xml",)

    id: Name = "wordkin"
    lang: Language = ""
    reviewed: bool = False
    version: str = "1"
    email: str = ""
    license: str = ""

    def write(self, data: ExportData, path: Path) -> None:
        links = thesaurus_links(data, self.reviewed)
        equivalent, opposite, broader = (
            _pairs(links, kinds) for kinds in (EQUIVALENTS, ("opposite",), tuple(CONVERSES))
        )
        words = dict.fromkeys(w for pair in (*equivalent, *opposite, *broader) for w in pair)
        if not words:
            raise OptionError(
                "A wordnet needs equivalents, opposites or broader words, and no such pair is "
                "accepted or confident. Accept some in the review, or lower --min-confidence."
            )
        synsets, senses = _synsets(list(words), equivalent)
        numbers = {word: number for number, word in enumerate(words)}

        def sense_id(word: Word, synset: int) -> str:
            return f"{self.id}-w{numbers[word]}-s{synset}"

        root = Element("LexicalResource", _DUBLIN_CORE)
        lexicon = SubElement(
            root,
            "Lexicon",
            {name: getattr(self, name) for name in ("id", "version", "email", "license")},
            label=self.id,
            language=self.lang or data.thesaurus.origin.language or "en",
        )
        # Pairs are of words, not of senses, so their links go to each word's first sense.
        first: dict[Word, Element] = {}
        for word, number in numbers.items():
            entry = SubElement(lexicon, "LexicalEntry", id=f"{self.id}-w{number}")
            SubElement(entry, "Lemma", writtenForm=word[0], partOfSpeech=word[1])
            for at in senses[word]:
                sense = SubElement(entry, "Sense", id=sense_id(word, at), synset=f"{self.id}-s{at}")
                first.setdefault(word, sense)
        for pair, confidence in opposite.items():
            for a, b in (pair, pair[::-1]):
                _relate(first[a], "SenseRelation", "antonym", first[b], confidence)
        elements = [
            SubElement(
                lexicon,
                "Synset",
                id=f"{self.id}-s{at}",
                ili="",
                partOfSpeech=members[0][1],
                members=" ".join(sense_id(word, at) for word in members),
            )
            for at, members in enumerate(synsets)
        ]
        from wordkin.relations.cycles import acyclic  # which loads SciPy

        up: dict[tuple[int, int], float | None] = {}
        for (a, b), confidence in broader.items():
            if senses[a][0] != senses[b][0]:
                up.setdefault((senses[a][0], senses[b][0]), confidence)
        kept = acyclic(*np.array(list(up), np.int64).reshape(-1, 2).T)
        for ((low, high), confidence), is_kept in zip(up.items(), kept, strict=True):
            if is_kept:
                _relate(elements[low], "SynsetRelation", "hypernym", elements[high], confidence)
                _relate(elements[high], "SynsetRelation", "hyponym", elements[low], confidence)
        indent(root)
        path.write_bytes(f"{_START}{tostring(root, 'unicode')}\n".encode())


def _pairs(links: pl.DataFrame, kinds: tuple[str, ...]) -> WordPairs:
    """List the pairs of some kinds once each, best first. A broader word comes second."""
    pairs: WordPairs = {}
    chosen = links.filter(pl.col("kind").is_in(kinds)).drop("neighbor_pos")
    for word, pos, neighbor, kind, confidence in chosen.rows():
        letter = _LETTERS.get(pos, "u")
        a, b = (word, letter), (neighbor, letter)
        if a != b and (b, a) not in pairs:
            pairs.setdefault((b, a) if kind == "narrower" else (a, b), confidence)
    return pairs


def _synsets(
    words: list[Word], equivalent: WordPairs
) -> tuple[list[list[Word]], dict[Word, list[int]]]:
    """Group words into synsets, and number each word's, best first.

    Every two members of a synset are a pair, so bank-shore and bank-lender give two senses of
    "bank", and never join "shore" to "lender".
    """
    alike: dict[Word, dict[Word, None]] = defaultdict(dict)
    for a, b in equivalent:
        alike[a][b] = alike[b][a] = None
    synsets: list[list[Word]] = []
    senses: dict[Word, list[int]] = defaultdict(list)

    def add(members: list[Word]) -> None:
        for member in members:
            senses[member].append(len(synsets))
        synsets.append(members)

    for a, b in equivalent:
        if set(senses[a]).isdisjoint(senses[b]):
            members = [a, b]
            for word in alike[a]:
                if all(word in alike[member] for member in members):
                    members.append(word)
            add(members)
    for word in words:
        if word not in alike:
            add([word])
    return synsets, senses


def _relate(
    source: Element, tag: str, name: str, target: Element, confidence: float | None
) -> None:
    link = SubElement(source, tag, relType=name, target=target.attrib["id"])
    if confidence is not None:
        link.set("confidenceScore", str(confidence))
