"""Reading a wordnet: Princeton's database files, WN-LMF, or an Open Multilingual Wordnet table."""

import io
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from wordkin.core.errors import InputError
from wordkin.core.text import read_text
from wordkin.exchange.wordnet.wordnet import HYPERNYM, WordNet, princeton
from wordkin.thesaurus.matching import key

_DATA_FILE = re.compile(r"data\.(noun|verb|adj|adv)")
_MARKER = re.compile(r"\((a|p|ip)\)$")  # where an adjective may stand
_OFFSET = re.compile(r"\d{8}-[nvasr]$")

# Pointer symbols of wndb(5WN). Their inverses would add nothing.
_POINTERS = {
    "@": HYPERNYM, "@i": HYPERNYM, "#m": "holonym", "#s": "holonym", "#p": "holonym",
    "*": "entails", ">": "causes", "$": "similar", "&": "similar", "!": "antonym",
}  # fmt: skip
# WN-LMF's relations. A file may state a link from either end, so inverses are read too.
_FORWARD = {
    "hypernym": HYPERNYM, "instance_hypernym": HYPERNYM, "holo": "holonym", "holonym": "holonym",
    "entails": "entails", "causes": "causes", "similar": "similar", "antonym": "antonym",
}  # fmt: skip
_BACKWARD = {
    "hyponym": HYPERNYM, "instance_hyponym": HYPERNYM, "mero": "holonym", "meronym": "holonym",
    "is_entailed_by": "entails", "is_caused_by": "causes",
}  # fmt: skip

Rows = list[tuple[str, ...]]


def read_wordnet(file: str | Path = "") -> WordNet:
    """The wordnet in a folder, a zip or a file. Without one, Princeton WordNet 3.0."""
    if not file:
        return princeton()
    path = Path(file).expanduser()
    if path.is_dir():
        found = (p for p in sorted(path.rglob("data.*")) if _DATA_FILE.fullmatch(p.name))
        return _database(path, {p: read_text(p) for p in found})
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if _DATA_FILE.fullmatch(Path(n).name)]
            texts = {path / n: archive.read(n).decode("utf-8", "replace") for n in names}
        return _database(path, texts)
    text = read_text(path).lstrip()
    return _lmf(path, text) if text.startswith("<") else _table(path, text)


def _database(path: Path, texts: dict[Path, str]) -> WordNet:
    if len({file.parent for file in texts}) != 1:
        raise InputError(
            f"{path} should hold one WordNet database (data.noun, data.verb and so on), "
            f"but holds {'several' if texts else 'none'}. For another format, name the file itself."
        )
    senses: Rows = []
    links: Rows = []
    for file, text in texts.items():
        for line, entry in enumerate(text.split("\n"), 1):
            if not entry[:1].strip():  # the licence is indented
                continue
            try:
                offset, _, letter, size, *rest = entry.partition("|")[0].split()
                synset, end = _synset(offset, letter), 2 * int(size, 16)
                senses += [(synset, _MARKER.sub("", word)) for word in rest[:end:2]]
                for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4):
                    symbol, offset, letter, _ = rest[at : at + 4]
                    if symbol in _POINTERS:
                        links.append((synset, _synset(offset, letter), _POINTERS[symbol]))
            except (ValueError, IndexError):
                raise InputError.at(file, line, "this is not a WordNet synset.") from None
    return _wordnet(path, senses, links)


def _lmf(path: Path, text: str) -> WordNet:
    senses: dict[str, tuple[str, str]] = {}
    letters: dict[str, str] = {}
    opposed, stated = [], []
    try:
        for _, element in ElementTree.iterparse(io.StringIO(text)):
            if element.tag == "LexicalEntry":
                for lemma in element.iterfind("Lemma"):
                    for sense in element.iterfind("Sense"):
                        name, synset = sense.attrib["id"], sense.attrib["synset"]
                        senses[name] = synset, lemma.attrib["writtenForm"]
                        letters.setdefault(synset, lemma.attrib["partOfSpeech"])
                        antonyms = sense.iterfind("SenseRelation[@relType='antonym']")
                        opposed += [(name, other.attrib["target"]) for other in antonyms]
                element.clear()
            elif element.tag == "Synset":
                synset = element.attrib["id"]
                letters.setdefault(synset, element.get("partOfSpeech", "x"))
                for link in element.iterfind("SynsetRelation"):
                    kind = re.sub(r"^(holo|mero)_.*", r"\1", link.attrib["relType"])
                    stated.append((synset, link.attrib["target"], kind))
                element.clear()
    except ElementTree.ParseError as error:
        raise InputError.at(path, error.position[0], "this is not well-formed XML.") from None
    except KeyError as error:
        raise InputError(f"{path} is not WN-LMF: an element has no attribute {error}.") from None
    if not stated and all(_OFFSET.search(synset) for synset, _ in senses.values()):
        return _translated(path, [(synset[-10:], lemma) for synset, lemma in senses.values()])

    def named(synset: str) -> str:
        return _synset(synset, letters.get(synset, "x"))

    stated += [(senses[a][0], senses[b][0], "antonym") for a, b in opposed if b in senses]
    links: Rows = [
        (named(a), named(b), _FORWARD[kind]) for a, b, kind in stated if kind in _FORWARD
    ]
    links += [(named(b), named(a), _BACKWARD[kind]) for a, b, kind in stated if kind in _BACKWARD]
    return _wordnet(path, [(named(synset), lemma) for synset, lemma in senses.values()], links)


def _table(path: Path, text: str) -> WordNet:
    senses = []
    for line, entry in enumerate(text.split("\n"), 1):
        if entry.strip() and not entry.startswith("#"):
            cells = [cell.strip() for cell in entry.split("\t")]
            if len(cells) < 2 or not _OFFSET.fullmatch(cells[0]):
                expected = "an Open Multilingual Wordnet row, such as 02084071-n<tab>lemma<tab>cão"
                raise InputError.at(path, line, f"expected {expected}.")
            if cells[1].rpartition(":")[2] == "lemma":
                senses += [(cells[0], lemma) for lemma in cells[2:3]]
    return _translated(path, senses)


def _translated(path: Path, senses: Iterable[tuple[str, str]]) -> WordNet:
    """Another language's lemmas on the synsets and links of WordNet 3.0."""
    rows: Rows = [(_synset(*synset.split("-")), lemma) for synset, lemma in senses]
    return WordNet(_wordnet(path, rows, []).senses, princeton().links)


def _synset(name: str, letter: str) -> str:
    return f"{name}-{'a' if letter == 's' else letter}"  # a satellite is an adjective


def _wordnet(path: Path, senses: Rows, links: Rows) -> WordNet:
    if not senses:
        raise InputError(f"{path} holds no lemmas of a wordnet.")
    lemmas = pl.DataFrame(senses, ["synset", "lemma"], orient="row").with_columns(key("lemma"))
    schema = dict.fromkeys(("source", "target", "relation"), pl.String)
    ends = pl.DataFrame(links, schema, orient="row")
    return WordNet(*(table.unique().sort(table.columns) for table in (lemmas, ends)))
