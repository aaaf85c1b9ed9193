"""HTML and TEI: the running text, without markup or headers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from wordkin.core.errors import InputError
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.text import Record, Records
from wordkin.corpus.input_file import InputFile

DEEPEST = 256
_LONGEST_RECORD = 1 << 20
_PARAGRAPH = "\n\n"
# Tags that prose is hardly ever about, unlike <unk> or List<T>.
_HTML_TAG = re.compile(
    r"<(?:[bh]r\s*/?|p|/(?:[abipu]|em|strong|span|div|font|li|[ou]l|td|h[1-6]|su[bp]|code|pre"
    r"|blockquote|body)|(?:a|p|img|span|div|br)\s[^<>=]{1,40}=[^<>]*)>",
    re.IGNORECASE,
)
_FURNITURE = re.compile(r"cookie[-_]?(?:banner|bar|consent|notice)(?![\w-])", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\d\s,–*†‡§-]*[\d*†‡§]\s*|\s*\[[^\]]{1,30}\]\s*")


def parsing(file: InputFile, target: Any, *, html: bool = False) -> Iterator[bytes]:
    """Feed a file to an lxml target, and pass each block on once it is known to be sound.

    No tree is kept, and neither a DTD nor an external entity is ever loaded.
    """
    from lxml import etree

    make: Any = etree.HTMLParser if html else etree.XMLParser
    parser = make(target=target, encoding="utf-8", no_network=True)
    started = False
    try:
        for text in file.texts():
            # A blank line before the XML declaration is a common slip.
            if text := text if started else text.lstrip():
                started = True
                parser.feed(block := text.encode())
                yield block
        if started:
            parser.close()
        if not html and (errors := parser.feed_error_log.filter_from_errors()):
            raise InputError.at(file.name, errors[0].line, f"{errors[0].message.strip()}.")
    except etree.XMLSyntaxError as error:
        problem = re.sub(r",? (use XML_|see xmlCtxt|line \d+, column).*", "", error.msg, flags=re.S)
        raise InputError.at(file.name, error.lineno or 1, f"{problem.strip()}.") from None


def year_in(date: str) -> str:
    year = re.search(r"(?<!\d)[12]\d{3}(?!\d)", date)
    return year[0] if year else ""


class _TextCollector:
    """An lxml target that gathers text. `records` holds what is ready."""

    ignored: ClassVar[frozenset[str]]
    blocks: ClassVar[frozenset[str]]
    deepest: ClassVar[int] = DEEPEST

    def __init__(self, file: str) -> None:
        self.file = self.name = file
        self.records: list[Record] = []
        self.metadata: dict[str, str] = {}
        self.path: list[str] = []
        self.parts: list[str] = []
        self._size = 0
        self._ignored_at: int | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = tag.rpartition("}")[2]
        self.path.append(tag)
        if len(self.path) > self.deepest:
            raise InputError(f"{self.file}: elements are nested over {self.deepest} deep.")
        if self._ignored_at is None and self.is_ignored(tag, attributes):
            self._ignored_at = len(self.path)
        if self._ignored_at is None and tag in self.blocks:
            self.parts.append(_PARAGRAPH)
        self.opened(tag, attributes)

    def end(self, _: str) -> None:
        depth, tag = len(self.path), self.path.pop()
        if self._ignored_at is None:
            self.closed(tag)
        if self._ignored_at == depth:
            self._ignored_at = None

    def data(self, text: str) -> None:
        if self._ignored_at is not None:
            self.ignored_data(text)
        else:
            self.parts.append(text if "pre" in self.path else text.replace("\n", " "))
            self._size += len(text)

    def close(self) -> None:
        metadata = {key: " ".join(value.split()) for key, value in self.metadata.items()}
        self.records.append(Record(self.name, self.joined(), metadata))
        self.parts, self._size = [], 0

    def joined(self) -> str:
        return re.sub(r" [ \t]+", " ", "".join(self.parts))

    def is_ignored(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return tag in self.ignored

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None: ...

    def ignored_data(self, text: str) -> None: ...

    def closed(self, tag: str) -> None:
        if tag in self.blocks:
            self.parts.append(_PARAGRAPH)
            if self._size > _LONGEST_RECORD:
                self.close()

    def collect(self, blocks: Iterable[bytes]) -> Iterator[Record]:
        for _ in blocks:
            yield from self.records
            self.records.clear()
        yield from self.records


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


class _HtmlText(_TextCollector):
    # `head` is not among them: where its end tag is missing, it may take in the body.
    ignored = _names(
        "title script style noscript template svg math nav footer aside button select "
        "textarea iframe rt rp"
    )
    blocks = _names(
        "p div h1 h2 h3 h4 h5 h6 li dt dd td th tr table ul ol dl blockquote pre section article "
        "main figure figcaption caption address hr details summary form fieldset center"
    )
    # Old pages leave thousands of tags open.
    deepest = 40 * DEEPEST

    _roles = _names("navigation banner contentinfo search dialog doc-noteref doc-pagebreak")

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._raised = 0  # where the last superscript starts in `parts`

    def is_ignored(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag == "header":  # that of an article holds its headline
            return not any(scope in self.path for scope in ("article", "main", "section"))
        if tag in self.ignored or (tag == "code" and self.path[-2:-1] == ["pre"]):
            return True
        if not attributes:
            return False
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}" if tag == "div" else ""
        hidden = "hidden" in attributes or attributes.get("role") in self._roles
        return hidden or ("ookie" in names and bool(_FURNITURE.search(names)))

    def closed(self, tag: str) -> None:
        # A note's mark would spoil the word before it. "19th" and "14C" stay whole.
        if tag == "sup" and self._raised:
            before, raised = self.parts[self._raised - 1 :][:1], self.parts[self._raised :]
            if "".join(before)[-1:].strip() and _NOTE_MARK.fullmatch("".join(raised[:9])):
                del self.parts[self._raised :]
        super().closed(tag)

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "br":
            self.parts.append("\n")
        elif tag == "sup":
            self._raised = len(self.parts)
        elif tag == "meta" and "head" in self.path:
            key = re.split("[.:]", attributes.get("name") or attributes.get("property", ""))[-1]
            if key:
                self.metadata[key.lower()] = attributes.get("content", "")
            if key.lower() in ("date", "published_time"):
                self.metadata.setdefault("year", year_in(attributes.get("content", "")))

    def ignored_data(self, text: str) -> None:
        if self.path[-2:] == ["head", "title"]:
            self.metadata["title"] = self.metadata.get("title", "") + text


def has_html(text: str) -> bool:
    return "<" in text and _HTML_TAG.search(text) is not None


def without_html(text: str, file: str) -> str:
    """Take the running text of a fragment, such as a cell. Its own line breaks stay."""
    from lxml import etree

    fragment: Any = _HtmlText(file)
    fragment.path.append("pre")
    parser = etree.HTMLParser(target=fragment, encoding="utf-8", no_network=True)
    parser.feed(text.encode(errors="replace"))
    parser.close()
    return "".join(record.text for record in fragment.records)


class _TeiText(_TextCollector):
    ignored = _names(
        "teiHeader facsimile sourceDoc standOff note fw del figDesc desc rdg speaker castList am"
    )
    blocks = _names(
        "p ab div head lg item cell row s u sp stage trailer opener closer label byline dateline "
        "salute signed titlePart text"
    )
    # These hold only elements, so the spaces between them are layout.
    _alternatives = _names("choice subst app")
    # XML allows none of these characters: a break inside a word, a line's end, and lost letters.
    _JOIN, _LINE, _GAP = "\0", "\1", "\2"

    def __init__(self, file: str) -> None:
        super().__init__(file)
        self._texts = 0
        self._field = ""
        self._chosen: set[int] = set()  # the depths of the choices that have had their reading

    def is_ignored(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if self.path[-2:-1] == ["choice"]:
            if tag in ("sic", "abbr", "orig") or len(self.path) - 1 in self._chosen:
                return True
            self._chosen.add(len(self.path) - 1)
        if tag == "choice":
            self._chosen.discard(len(self.path))
        return tag in self.ignored or (tag == "g" and "EOL" in attributes.get("ref", ""))

    def data(self, text: str) -> None:
        if not (text.isspace() and self.path and self.path[-1] in self._alternatives):
            super().data(text)

    def opened(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("TEI", "TEI.2"):
            self.close()
            self._texts += 1
            given = attributes.get("{http://www.w3.org/XML/1998/namespace}id", "")
            self.metadata = {"id": given or attributes.get("id", "")}
            self.name = self.file if len(self.path) == 1 else f"{self.file}#{self._texts}"
        elif "teiHeader" in self.path:
            if self.path[-2:-1] == ["titleStmt"]:
                wanted = tag in ("title", "author") and tag not in self.metadata
                self._field = tag if wanted else ""
            self._dated(attributes.get("when") or attributes.get("notBefore", ""))
        elif self._ignored_at is not None:
            return
        elif tag == "gap":
            size = f"{attributes.get('unit', '')} {attributes.get('extent', '')}"
            whole_words = re.search("word|line|page|span|para", size)
            self.parts.append(
                " " if whole_words or attributes.get("reason") == "sampling" else self._GAP
            )
        elif tag in ("lb", "pb", "cb", "l", "w"):
            whole = attributes.get("break") == "no" or attributes.get("join") == "left"
            self.parts.append(self._JOIN if whole else " " if tag in ("l", "w") else self._LINE)

    def ignored_data(self, text: str) -> None:
        if self._field in self.path and "titleStmt" in self.path:
            self.metadata[self._field] = self.metadata.get(self._field, "") + text
        self._dated(text)

    def joined(self) -> str:
        """Mend the words that a line or a page broke, and leave out those that lack letters."""
        text = super().joined()
        first, *rest = re.split("([\0\1][\0\1 \t]*)", text)
        lines = [first]
        for gap, line in zip(rest[::2], rest[1::2], strict=True):
            end = lines[-1].rstrip(" \t")
            if self._JOIN in gap or end.endswith(("¬", "\xad")):
                lines[-1] = end.rstrip("-¬⸗\xad")
            elif end.endswith(("-", "⸗")):  # the tokenizer knows which words keep their hyphen
                lines[-1] = end[:-1] + "-\n"
            else:
                lines[-1] = end + " "
            lines.append(line)
        text = "".join(lines)
        if self._GAP in text:
            damaged = r"(?<![\w\x02])\w*+\x02[\w\x02]*"
            text = re.sub(damaged, lambda word: " … " if word[0].strip(self._GAP) else " ", text)
        return text

    def _dated(self, date: str) -> None:
        """Keep the work's earliest year, not that of the electronic edition."""
        own = self.path[-1] in ("date", "creation") and {"creation", "sourceDesc"} & {*self.path}
        if own and (year := year_in(date)):
            self.metadata["year"] = min(year, self.metadata.get("year", year))


@FORMATS.register("html")
class Html(Records):
    """A web page's text, without its scripts, menus, header and footer."""

    suffixes = (".html", ".htm", ".xhtml")

    def records(self, file: InputFile) -> Iterator[Record]:
        page = _HtmlText(file.name)
        return page.collect(parsing(file, page, html=True))


@FORMATS.register("tei")
class Tei(Records):
    """The text of TEI, or of any other XML, without its header and notes."""

    suffixes = (".tei",)

    def records(self, file: InputFile) -> Iterator[Record]:
        target = _TeiText(file.name)
        return target.collect(parsing(file, target))
