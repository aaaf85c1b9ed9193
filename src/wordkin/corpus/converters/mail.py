"""A mail message: what its sender wrote, without quotations, signature or attachments."""

import io
import re
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from html import escape

from wordkin.core.errors import InputError
from wordkin.core.text import Utf8Blocks
from wordkin.corpus.converters.prose import PARAGRAPH, Prose, metadata_of

# Below these is a signature, a list's footer, or an earlier message that has no marks.
_END = re.compile(
    r"\n(?=[-_ \t*BFVD])(?:-- \n|_{30,}\n.* mailing list|-----BEGIN PGP SIGNATURE"
    r"|[ \t]*-{2,} ?(?i:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original"
    r"|Forwarded (?:message|by))|Begin forwarded message:|-{9,} next part -"
    r"|[ \t*]*(?:From|Von|De|Van|Da) ?:.*\n\s{0,9}\*?"
    r"(?:Sent|Date|To|Gesendet|Envoyé|Enviado|Verzonden|Inviato)(?: el)? ?:)"
)
_QUOTED = re.compile(r"\n[ \t]{0,9}>.*(?:\n[ \t]{0,9}>.*)*+")
# The "On ... wrote:" before a quotation has a date or an address, or says so. It may wrap.
_ATTRIBUTION = re.compile(
    r"\n(?:(?:On|Am|Le|El|In article) .*\d.*\n.{0,80}|(?=.*?(?:@|\d:\d\d|wrote:|writes:)).*):\Z"
)
_PADDED_BREAK = re.compile(rb"= +(?=\r?\n)")  # RFC 2045 has a decoder ignore these spaces
_SPLITS_WORDS = re.compile('(?i)delsp="?yes')  # RFC 3676
_QUOTED_IN_HTML = (
    "//blockquote[@type='cite']|//*[contains(@class, 'gmail_quote') or @class='yahoo_quoted' or "
    "@class='moz-cite-prefix' or contains(@class, 'gmail_signature') or @class='moz-signature']"
)


def convert(data: bytes) -> Prose:
    # The newer policy would parse each header at each use, which takes five times as long.
    message = message_from_bytes(_PADDED_BREAK.sub(b"=", data) if b"= " in data else data)
    headers = {name.lower(): value for name, value in message.raw_items()}
    if not headers:
        raise InputError("it has no headers, so it is not mail")

    def header(name: str) -> str:
        value = headers.get(name, "")
        plain = value.isascii() and "=?" not in value
        return value if plain else str(policy.default.header_fetch_parse("subject", value))

    date = ""
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(header("date")).isoformat()
    address = header("from")  # which a list's archive spells with "at"
    address = address if "@" in address else address.replace(" at ", "@")
    author, sender = [*getaddresses([address]), ("", "")][0]
    about = metadata_of(
        date,
        subject=header("subject"),
        author=author or sender,
        sender=sender.lower(),
        to=header("to"),
    )
    bodies = _bodies(message)
    if all(kind == "plain" for kind, _ in bodies):
        return Prose([text for _, text in bodies], about)
    # A list adds its footer to a message in HTML as a part in plain text.
    pages = [
        _unquoted_html(text) if kind == "html" else f"<pre>{escape(text)}</pre>"
        for kind, text in bodies
    ]
    return Prose(pages, about, html=True)


def own_words(text: str) -> str:
    """Leave out what a message's text quotes, and its signature."""
    *replies, last = _QUOTED.split(_END.split("\n" + text, 1)[0])
    ends = ((reply[:-400], reply[-400:].rstrip()) for reply in replies)
    return PARAGRAPH.join([*(start + _ATTRIBUTION.sub("", end) for start, end in ends), last])


def _bodies(part: Message) -> list[tuple[str, str]]:
    """List the kind and the text of each part that is shown as the message itself."""
    kind, subtype = part.get_content_type().split("/")
    if part.get_content_disposition() == "attachment":
        return []
    if kind == "multipart" and part.is_multipart():
        inner = (inner for inner in part.get_payload() if isinstance(inner, Message))
        found = list(filter(None, map(_bodies, inner)))
        if subtype == "alternative":  # one is enough, and plain text is preferred
            return min(found, key=lambda bodies: bodies[0][0] != "plain", default=[])
        return [body for bodies in found for body in bodies]
    if kind not in ("text", "multipart") or (kind == "text" and subtype not in ("plain", "html")):
        return []
    text = _decoded(part).replace("\r\n", "\n")
    if _SPLITS_WORDS.search(str(part["content-type"])):
        text = re.sub(r"(?m)^(?!>|-- $)(.*) \n", r"\1", text)
    return [("html" if subtype == "html" else "plain", text)] if text.strip() else []


def _decoded(part: Message) -> str:
    # The library would not see past spaces after the encoding's name.
    if (coding := str(part.get("content-transfer-encoding", ""))) != coding.strip():
        part.replace_header("content-transfer-encoding", coding.strip())
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    with suppress(LookupError, ValueError):
        return data.decode(part.get_content_charset("utf-8"))
    # Mail often names no encoding, or a wrong one. It is then read as a file would be.
    with suppress(InputError):  # a stray byte should not stop a whole mailbox
        data = b"".join(Utf8Blocks(io.BytesIO(data), ""))
    return data.decode(errors="replace")


def _unquoted_html(page: str) -> str:
    from lxml import etree

    root = etree.fromstring(page.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return ""
    for quoted in root.xpath(_QUOTED_IN_HTML):
        quoted.clear(keep_tail=True)
    return etree.tostring(root, method="html", encoding="unicode")
