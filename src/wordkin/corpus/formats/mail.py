"""Mail: one message to a file, or many in an mbox."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

from wordkin.core.errors import InputError
from wordkin.corpus.converters import mail
from wordkin.corpus.formats.base import FORMATS
from wordkin.corpus.formats.converted import Converted, Unconverted
from wordkin.corpus.input_file import InputFile

# Not every program escapes a "From " in the text, so the date and a header must follow it.
_FROM_LINE = re.compile(
    rb"From (?:.{0,300}(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .{5,16}\d:\d\d.{0,40}|\r?)\n"
    rb"(?=[!-9;-~]+:|>From )"
)
_NEXT_MESSAGE = re.compile(rb"\n" + _FROM_LINE.pattern)
_HEADERS = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++")
# People type From, To and Subject at the top of a memo, but only programs write these.
_BY_A_PROGRAM = re.compile(rb"(?im)^(?:message-id|mime-version|received|newsgroups|lines):")
_BLOCK, _OVERLAP = 1 << 20, 1 << 10


def looks_like_mail(start: bytes) -> bool:
    headers = _HEADERS.match(start := start.removeprefix(BOM_UTF8))
    sent = headers and re.search(rb"(?im)^from:", headers[0]) and _BY_A_PROGRAM.search(headers[0])
    return bool(sent or _FROM_LINE.match(start))


@FORMATS.register("mail")
class Mail(Converted):
    """Messages or an mbox, without quoted replies, signatures or attachments."""

    suffixes, binary = (".eml", ".mbox", ".mbx"), True
    convert = staticmethod(mail.convert)

    def cleaned(self, text: str) -> str:
        return mail.own_words(text)

    def documents(self, file: InputFile) -> Iterator[Unconverted]:
        if not _FROM_LINE.match(file.stream.peek().removeprefix(BOM_UTF8).lstrip()):
            for document in super().documents(file):
                yield Unconverted(document.name, document.data.removeprefix(BOM_UTF8).lstrip())
            return
        for number, data in enumerate(self._messages(file), 1):
            yield Unconverted(f"{file.name}#{number}", data.replace(b"\n>From ", b"\nFrom "))

    def _messages(self, file: InputFile) -> Iterator[bytes]:
        """Cut an mbox apart as it streams by. The `mailbox` module needs a file on the disk."""
        held = bytearray(b"\n" + file.stream.read(_BLOCK).removeprefix(BOM_UTF8).lstrip())
        searched = 0
        while True:
            start = 0
            for found in _NEXT_MESSAGE.finditer(held, searched):
                if found.start() > start:
                    yield bytes(held[start : found.start()])
                start = found.end()
            held = held[start:] if start else held
            if len(held) > self.largest:
                raise InputError(f"{file.name} has a message of over {self.largest >> 20} MB.")
            if not (block := file.stream.read(_BLOCK)):
                yield bytes(held)
                return
            searched = max(0, len(held) - _OVERLAP)
            held += block
