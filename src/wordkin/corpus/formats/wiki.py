"""Wikipedia and other wikis: MediaWiki's dumps, and what WikiExtractor makes of them."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec

from wordkin.core.errors import InputError
from wordkin.corpus.converters import wikitext
from wordkin.corpus.converters.prose import PARAGRAPH, metadata_of
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.converted import LONGEST_TEXT, Converted, Unconverted
from wordkin.corpus.formats.markup import DEEPEST, parsing
from wordkin.corpus.formats.text import Record, Records
from wordkin.corpus.input_file import InputFile

# A vertical file may have the same tag, but then a tag or columns follow it.
EXTRACTED = re.compile(
    r'\s*(?:<doc id="\d+" (?:revid="\d*" )?url="[^"]*" title=".*"> *\n\s*[^<\s][^\t\n]*\n'
    r'|\{"id": ?"\d+", ?(?:"revid": ?"\d*", ?)?"url": ?"[^"]*curid=)'
)
_DOC = re.compile(r'<doc id="(?P<id>[^"]*)".*? url="(?P<url>[^"]*)" title="(?P<title>.*)">\s*$')
# What the extractor leaves of links, references, formulas and pronunciations.
_LEFT_OVER = re.compile(
    r"<ref\b[^<>]*(?<!/)>[^<]*</ref>|</?[a-z]+(?: [a-z]+=[^<>\n]*| ?/)?>|__[A-Z]+__"
    r"|Section::::|BULLET::::-?|formula_\d+|codice_\d+| \([\s,;]*\)"
)
_LONGEST_PAGE = 8 << 20  # four times what Wikipedia allows
_STANDARD_NAMES = {"6": "File", "14": "Category"}


class _Pages:
    """An lxml target that gathers each article's last revision. `ready` holds the finished ones."""

    def __init__(self, file: InputFile) -> None:
        self.ready: list[Unconverted] = []
        self._file, self._pages = file, 0
        self._path: list[str] = []
        self._parts: list[str] = []
        self._fields: dict[str, str] = {}
        self._namespaces: dict[str, str] = {}  # each one's key, by its local name
        self._key, self._size = "", 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._path.append(tag.rpartition("}")[2])
        self._parts, self._size, self._key = [], 0, attributes.get("key", "")
        if len(self._path) > DEEPEST:
            raise InputError(f"{self._file.name}: elements are nested over {DEEPEST} deep.")

    def data(self, text: str) -> None:
        self._parts.append(text)
        self._size += len(text)
        if self._size > _LONGEST_PAGE:
            raise InputError(f"{self._file.name} has a page of over {_LONGEST_PAGE >> 20} MB.")

    def end(self, _: str) -> None:
        tag, text = self._path.pop(), "".join(self._parts)
        self._parts, self._size = [], 0
        if tag == "namespace" and text:
            self._namespaces[text] = self._key
        elif tag == "page":
            self._finish(self._fields)
            self._fields = {}
        elif self._path[-1:] == ["page"] or tag in ("text", "timestamp"):
            self._fields[tag] = text

    def close(self) -> None: ...

    def _finish(self, page: dict[str, str]) -> None:
        title, text = page.get("title", ""), page.get("text", "")
        prefix, colon, _ = title.partition(":")
        other = page.get("ns", "0") != "0" or (colon and prefix in self._namespaces)
        self._pages += 1
        if other or "redirect" in page or text[:9].upper() == "#REDIRECT":
            self._file.notes.count("redirects and other pages that are no articles skipped")
            return
        for name, key in self._namespaces.items():
            if key in _STANDARD_NAMES:
                text = re.sub(
                    rf"(?i)\[\[ ?{re.escape(name)} ?:", f"[[{_STANDARD_NAMES[key]}:", text
                )
        about = metadata_of(page.get("timestamp", ""), title=title, id=page.get("id", ""))
        name = f"{self._file.name}#{title or self._pages}"
        self.ready.append(Unconverted(name, text.encode(), about))


@FORMATS.register("mediawiki")
class MediaWiki(Converted):
    """A MediaWiki dump: the prose of each article."""

    suffixes = ()
    shard_bytes = 4 << 20
    convert = staticmethod(wikitext.convert)

    def documents(self, file: InputFile) -> Iterator[Unconverted]:
        pages = _Pages(file)
        for _ in parsing(file, pages):
            yield from pages.ready
            pages.ready.clear()
        yield from pages.ready


@FORMATS.register("wikiextractor")
@dataclass(frozen=True, kw_only=True)
class WikiExtractor(Records):
    """WikiExtractor's output, as <doc> elements or JSON: an article to a document."""

    suffixes = ()
    column: str = "text"

    def records(self, file: InputFile) -> Iterator[Record]:
        articles = self._objects if file.start.lstrip().startswith("{") else self._elements
        for fields, text in articles(file):
            about = {key: html.unescape(str(fields.get(key, ""))) for key in ("id", "title", "url")}
            lines = _LEFT_OVER.sub("", html.unescape(text)).strip().split("\n")
            prose = PARAGRAPH.join(filter(None, lines[lines[0].strip() == about["title"] :]))
            yield Record(f"{file.name}#{about['title'] or about['id']}", prose, about)

    def _objects(self, file: InputFile) -> Iterator[tuple[Mapping[str, object], str]]:
        for number, line in enumerate(file.lines(), 1):
            try:
                fields = {} if line.isspace() else msgspec.json.decode(line, type=dict[str, object])
            except (msgspec.DecodeError, RecursionError):
                if not file.skip_bad:
                    raise InputError.at(file.name, number, "this is no article in JSON.") from None
                file.notes.count("bad rows skipped")
            else:
                yield fields, str(fields.get(self.column) or "")

    def _elements(self, file: InputFile) -> Iterator[tuple[Mapping[str, object], str]]:
        fields: dict[str, str] = {}
        lines, size = list[str](), 0
        for number, line in enumerate(file.lines(), 1):
            if line.startswith(("<doc ", "</doc>")):
                yield fields, "".join(lines)
                fields, lines, size = tag.groupdict() if (tag := _DOC.match(line)) else {}, [], 0
            elif (size := size + len(line)) > LONGEST_TEXT:
                raise InputError.at(
                    file.name, number, f"the article is over {LONGEST_TEXT >> 20} MB."
                )
            else:
                lines.append(line)
        yield fields, "".join(lines)
