"""Reading a wordnet: Princeton's database files, WN-LMF, or an Open Multilingual Wordnet table."""

import io
import re
import zipfile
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
_PRINCETON_IDS = {"omw-en", "pwn"}  # WordNet 3.0, as a WN-LMF file requires it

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
    """Read the wordnet in a folder, a zip or a file. The default is Princeton WordNet 3.0."""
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
    ilis: dict[str, str] = {}
    opposed, stated, required = [], [], set()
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
                ilis[synset] = element.get("ili", "")
                for link in element.iterfind("SynsetRelation"):
                    kind = re.sub(r"^(holo|mero)_.*", r"\1", link.attrib["relType"])
                    stated.append((synset, link.attrib["target"], kind))
                element.clear()
            elif element.tag == "Requires":
                required.add(element.get("id"))
    except ElementTree.ParseError as error:
        raise InputError.at(path, error.position[0], "this is not well-formed XML.") from None
    except KeyError as error:
        raise InputError(f"{path} is not WN-LMF: an element has no attribute {error}.") from None
    only_lemmas = not stated and all(_OFFSET.search(synset) for synset, _ in senses.values())
    borrowed: dict[str, str] = {}
    if required or only_lemmas:
        synsets = {synset: ilis.get(synset, "") for synset in letters}
        borrowed = _in_princeton(synsets, by_offset=required <= _PRINCETON_IDS)

    def named(synset: str) -> str:
        return borrowed.get(synset) or _synset(synset, letters.get(synset, "x"))

    stated += [(senses[a][0], senses[b][0], "antonym") for a, b in opposed if b in senses]
    links: Rows = [
        (named(a), named(b), _FORWARD[kind]) for a, b, kind in stated if kind in _FORWARD
    ]
    links += [(named(b), named(a), _BACKWARD[kind]) for a, b, kind in stated if kind in _BACKWARD]
    lemmas: Rows = [(named(synset), lemma) for synset, lemma in senses.values()]
    return _wordnet(path, lemmas, links + (princeton().links.rows() if borrowed else []))


def _in_princeton(ilis: dict[str, str], by_offset: bool) -> dict[str, str]:
    """Find WN-LMF synsets in WordNet 3.0, by the offset that ends their id or else by their ILI."""
    # The Interlingual Index numbers WordNet 3.0's synsets by part of speech and then by offset.
    ordered = sorted(princeton().synsets, key=lambda synset: "arvn".index(synset[-1]))
    of_ili = {f"i{number}": synset for number, synset in enumerate(ordered, 1)}
    known, found = set(ordered) if by_offset else set(), {}
    for synset, ili in ilis.items():
        offset = _synset(synset[-10:-2], synset[-1:])
        if match := offset if offset in known else of_ili.get(ili):
            found[synset] = match
    return found


def _table(path: Path, text: str) -> WordNet:
    senses: Rows = []
    for line, entry in enumerate(text.split("\n"), 1):
        if entry.strip() and not entry.startswith("#"):
            cells = [cell.strip() for cell in entry.split("\t")]
            if len(cells) < 2 or not _OFFSET.fullmatch(cells[0]):
                expected = "an Open Multilingual Wordnet row, such as 02084071-n<tab>lemma<tab>cão"
                raise InputError.at(path, line, f"expected {expected}.")
            if cells[1].rpartition(":")[2] == "lemma":
                senses += [(_synset(*cells[0].split("-")), lemma) for lemma in cells[2:3]]
    return WordNet(_wordnet(path, senses, []).senses, princeton().links)


def _synset(name: str, letter: str) -> str:
    return f"{name}-{'a' if letter == 's' else letter}"  # a satellite is an adjective


def _wordnet(path: Path, senses: Rows, links: Rows) -> WordNet:
    if not senses:
        raise InputError(f"{path} holds no lemmas of a wordnet.")
    lemmas = pl.DataFrame(senses, ["synset", "lemma"], orient="row").with_columns(key("lemma"))
    schema = dict.fromkeys(("source", "target", "relation"), pl.String)
    ends = pl.DataFrame(links, schema, orient="row")
    return WordNet(*(table.unique().sort(table.columns) for table in (lemmas, ends)))
