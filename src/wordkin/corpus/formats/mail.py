"""Mail: one message to a file, or many in an mbox."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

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
        start = file.stream.peek()
        # Each part names its own encoding, unless an editor has saved the whole file anew.
        resaved = b"\0" in start[:8] or b"\n" not in start
        blocks = file.blocks() if resaved else iter(partial(file.stream.read, _BLOCK), b"")
        first = next(blocks, b"").removeprefix(BOM_UTF8).lstrip()
        boxed = _FROM_LINE.match(first) is not None
        for number, data in enumerate(self._messages(file, chain([first], blocks), boxed), 1):
            if boxed:
                yield Unconverted(f"{file.name}#{number}", data.replace(b"\n>From ", b"\nFrom "))
            elif data := data.lstrip():
                yield Unconverted(file.name, data)

    def _messages(self, file: InputFile, blocks: Iterable[bytes], boxed: bool) -> Iterator[bytes]:
        """Cut an mbox apart as it streams by. The `mailbox` module needs a file on the disk."""
        held = bytearray(b"\n")
        for block in blocks:
            start, searched = 0, max(0, len(held) - _OVERLAP)
            held += block
            for found in _NEXT_MESSAGE.finditer(held, searched) if boxed else ():
                if found.start() > start:
                    yield bytes(held[start : found.start()])
                start = found.end()
            held = held[start:] if start else held
            if len(held) > self.largest:
                raise InputError(f"{file.name} has a message of over {self.largest >> 20} MB.")
        yield bytes(held)
