"""DOCX, ODT and EPUB, which are XML in a zip file."""

import io
import posixpath
import re
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote
from zipfile import BadZipFile

from wordkin.core.errors import InputError
from wordkin.core.text import Utf8Blocks
from wordkin.corpus.archives import open_zip
from wordkin.corpus.converters.prose import PARAGRAPH, Prose, metadata_of

LARGEST_PART = 64 << 20
_OLE = b"\xd0\xcf\x11\xe0"
_LOCKED = "locked. Save a copy without the password"
_EPUB = {"epub": "http://www.idpf.org/2007/ops"}
# In an EPUB: the marks of notes and of printed pages, and the pages that list the others.
_BOOK_APPARATUS = {"noteref", "pagebreak", "backlink", "toc", "landmarks", "index"}

# A text box stands in the middle of some sentence, so it comes last. A paragraph whose own mark
# is deleted runs on into the next. Field codes and deleted words are not in a w:t.
_WORD_RULES = """
<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform" xmlns:w="{}">
  <output method="text" encoding="utf-8"/>
  <template match="/">
    <apply-templates/><apply-templates select="/descendant::w:txbxContent/*"/>
  </template>
  <template match="w:p">
    <if test="not(starts-with(w:pPr/w:pStyle/@w:val, 'TOC'))"><apply-templates/></if>
    <if test="not(w:pPr/w:rPr/w:del or w:pPr/w:rPr/w:moveFrom)"><text>&#10;&#10;</text></if>
  </template>
  <template match="w:r">
    <if test="not(w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false' or @w:val = 'off')])">
      <apply-templates/>
    </if>
  </template>
  <template match="w:t"><value-of select="."/></template>
  <template match="w:tab|w:ptab"><text> </text></template>
  <template match="w:br|w:cr"><text>&#10;</text></template>
  <template match="w:noBreakHyphen">-</template>
  <template match="text()|w:pPr|w:rPr|w:del|w:moveFrom|w:rt|w:txbxContent"/>
</stylesheet>"""


class _Package:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"PK"):
            raise InputError("it is not what its ending says")
        try:
            self._zip = open_zip(io.BytesIO(data), "it")
        except BadZipFile:
            raise InputError("it is damaged or cut short") from None
        self.names = set(self._zip.namelist())

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise InputError(f"it is damaged, as it has no {name}")
        if self._zip.getinfo(name).file_size > LARGEST_PART:
            raise InputError(f"its {name} is over {LARGEST_PART >> 20} MB. Split the document")
        return self._zip.read(name)

    def xml(self, name: str, *, optional: bool = False) -> Any:
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        absent = optional and name not in self.names
        return etree.fromstring(b"<none/>" if absent else self.read(name), parser)


def docx(data: bytes) -> Prose:
    """Read a Word document as it would be with its changes accepted, and then its notes."""
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return Prose(skipped=_LOCKED)
        return Prose(skipped="an old .doc file. Convert it with: soffice --convert-to docx FILE")
    package = _Package(data)
    links = package.xml("_rels/.rels", optional=True)
    main = (link.get("Target") for link in links if link.get("Type").endswith("/officeDocument"))
    parts = [package.xml(next(main, "word/document.xml").lstrip("/"))]
    parts += (package.xml(f"word/{n}.xml", optional=True) for n in ("footnotes", "endnotes"))
    core = package.xml("docProps/core.xml", optional=True)
    about = metadata_of(_field(core, "created"), **_title_and_author(core, "creator"))
    return Prose([_word_text(part) for part in parts], about)


def _word_text(root: Any) -> str:
    from lxml import etree

    # A fallback repeats a text box for older programs.
    etree.strip_elements(root, "{*}Fallback", "{*}oMath")
    return str(_word_rules(etree.QName(root).namespace)(root)) if len(root) else ""


@cache
def _word_rules(namespace: str | None) -> Any:
    """Compile the rules for one of Word's two namespaces: the usual, or the strict one."""
    from lxml import etree

    if "wordprocessingml" not in (namespace or ""):
        raise InputError("it is not a Word document")
    rules = etree.XML(_WORD_RULES.format(escape(namespace or "")))
    return etree.XSLT(rules, access_control=etree.XSLTAccessControl.DENY_ALL)


def odt(data: bytes) -> Prose:
    """Read an OpenDocument text as it would be with its changes accepted, and then its notes."""
    from lxml import etree

    package = _Package(data)
    locks = _all(package.xml("META-INF/manifest.xml", optional=True), "encryption-data")
    if locks:
        return Prose(skipped=_LOCKED)
    body = package.xml("content.xml").find("{*}body")
    unwanted = (
        "tracked-changes annotation note-citation table-of-content alphabetical-index ruby-text "
        "desc binary-data script"
    )
    pictures = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"
    etree.strip_elements(body, pictures, *(f"{{*}}{n}" for n in unwanted.split()), with_tail=False)
    for aside in _all(body, "note-body", "text-box", "custom-shape"):
        etree.SubElement(body, "aside").extend(aside)
    for element in _all(body, "s", "tab", "line-break"):
        element.text = "\u2028" if _name(element) == "line-break" else " "
    for element in _all(body, "p", "h"):
        element.tail = "\u2029"
    # A line feed in the XML is only a space.
    text = etree.tostring(body, method="text", encoding="unicode").replace("\n", " ")
    meta = package.xml("meta.xml", optional=True)
    about = _title_and_author(meta, "initial-creator")
    text = text.replace("\u2028", "\n").replace("\u2029", PARAGRAPH)
    return Prose([text], metadata_of(_field(meta, "creation-date"), **about))


def epub(data: bytes) -> Prose:
    """Read a book's chapters in their order."""
    package = _Package(data)
    roots = _all(package.xml("META-INF/container.xml"), "rootfile")
    path = roots[0].get("full-path") if roots else "package file"
    book = package.xml(path)
    files = {
        item.get("id"): posixpath.normpath(
            posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))
        )
        for item in _all(book, "item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    order = (item.get("idref") for item in _all(book, "itemref"))
    chapters = dict.fromkeys(files[key] for key in order if key in files)
    locks = _all(package.xml("META-INF/encryption.xml", optional=True), "CipherReference")
    if any(unquote(lock.get("URI", "")) in chapters for lock in locks):  # not only its fonts
        return Prose(skipped="locked by its publisher")
    about = _title_and_author(book, "creator") | {"language": _field(book, "language")}
    pages = [_chapter(package.read(name), name) for name in chapters]
    return Prose(pages, metadata_of(_field(book, "date"), **about), html=True)


def _chapter(data: bytes, name: str) -> str:
    """Spell XHTML as HTML, in which ``<title/>`` would take in all that follows."""
    from lxml import etree

    try:
        root: Any = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:  # books have faulty pages, which e-readers show as HTML
        text = b"".join(Utf8Blocks(io.BytesIO(data), name)).decode()
        return re.sub(r"<(title|script|style)\b[^<>]*/>", "", text)
    for marked in root.xpath("//@epub:type|//@role", namespaces=_EPUB):
        if _BOOK_APPARATUS & {*marked.replace("doc-", "").split()}:
            marked.getparent().clear(keep_tail=True)
    for element in _all(root, "header", "aside"):  # a chapter's title and notes, not a site's
        element.tag = element.tag.replace(_name(element), "div")
    return str(etree.tostring(root, method="html", encoding="unicode"))


def _all(root: Any, *names: str) -> list[Any]:
    """List the elements with these names, in any namespace, since each format has several."""
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def _name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])


def _field(root: Any, name: str) -> str:
    return str(root.findtext(f".//{{*}}{name}") or "")


def _title_and_author(root: Any, author: str) -> dict[str, str]:
    return {
        "title": _field(root, "title"),
        "author": _field(root, author) or _field(root, "creator"),
    }
