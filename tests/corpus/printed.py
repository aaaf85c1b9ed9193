"""Small documents in the formats of word processors, e-readers and printers."""

from corpus.samples import zipped

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_ABOUT = "<title>Mills</title><creator>A. Miller</creator><{0}>1999-05-04T10:00:00Z</{0}>"


def pdf(*pages, trailer=""):
    """Make a PDF. A page is a list of (x, y, size, text), or else its drawing commands."""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids["
        + " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
        + "]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier>>",
        "<</Title(Mills)/Author(A. Miller)/CreationDate(D:19990504100000Z)>>",
    ]
    for page in pages:
        if not isinstance(page, str):
            page = "\n".join("BT /F {2} Tf {0} {1} Td ({3}) Tj ET".format(*line) for line in page)
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    text, places = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        places += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{text}xref\n0 {size}\n{places}trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R{trailer}>>\n"
        f"startxref\n{len(text)}\n%%EOF\n"
    ).encode("latin-1")


def column(text, x=50, y=700, size=10):
    """Set lines one below another. In Courier, a letter is 0.6 of the size wide."""
    return [(x, y - 1.2 * size * n, size, line) for n, line in enumerate(text.split("\n"))]


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, **parts):
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "docProps/core.xml": f"<core>{_ABOUT.format('created')}</core>",
            **{f"word/{name}.xml": f"<w:{name} {WORD}>{x}</w:{name}>" for name, x in parts.items()},
        }
    )


def odt(body, manifest=""):
    return zipped(
        {
            "content.xml": f'<document xmlns="urn:x"><body><text>{body}</text></body></document>',
            "meta.xml": f"<meta>{_ABOUT.format('creation-date')}</meta>",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )


def epub(*chapters, locked=""):
    """Make a book whose files are named against the order of its chapters."""
    names = [f"part {9 - n}.xhtml" for n in range(len(chapters))]
    items = "".join(
        f'<item id="{n}" href="{n.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n in sorted(names)
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    page = (
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        "<head><title/></head><body>{}</body></html>"
    )
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="a/book.opf"/></container>',
            "META-INF/encryption.xml": f'<locks><CipherReference URI="{locked}"/></locks>',
            "a/book.opf": f"<package>{_ABOUT.format('date')}{items}{spine}</package>",
            **{f"a/{name}": page.format(x) for name, x in zip(names, chapters, strict=True)},
        }
    )
